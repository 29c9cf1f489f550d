"""All that Vosk may hear at one position, as a network of words with the cost of each.

    talk → wake word → a callout, most cheaply a plain one, or any words at all → talk

A cost is a negative log probability. Each way round a callout is open at a price, so a sentence wins only
by fitting the sound better than talk does. A callout may also break off, since the caller may not be done.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from narrator import locales
from narrator.dialogue.language import WordGraph
from narrator.hearing.spelling import Words, numbers

UNKNOWN = "[unk]"  # Vosk's word for any noise, and the label of all talk

_NOISE, _TALK = 2.0, 6.0  # each word
_UNADDRESSED = 3.0
_PLAIN_SHARE = 0.7  # of the cost of an even choice between the words that can come next
_NOT_PLAIN, _TOO_MANY = 1.5, 2.0
_ANY_WORDS, _ANY_WORD = 3.0, 7.0
_BREAKING_OFF = 3.0


class Arc(NamedTuple):
    source: int
    target: int
    word: str  # empty for none
    label: str  # what the word is reported as
    cost: float


@dataclass
class Network:
    """It starts at state 0."""

    arcs: list[Arc] = field(default_factory=list)
    endings: list[float] = field(default_factory=list)  # the cost of the sound ending at each state

    def state(self, ending: float = 0) -> int:
        self.endings.append(ending)
        return len(self.endings) - 1

    def add(self, source: int, target: int, word: str = "", cost: float = 0) -> None:
        self.arcs.append(Arc(source, target, word, word, cost))

    def add_talk(self, state: int, words: Iterable[str]) -> None:
        self.add(state, state, UNKNOWN, _NOISE)
        self.arcs += [Arc(state, state, word, UNKNOWN, _TALK) for word in words]


class _Place(NamedTuple):
    """How far a callout has got."""

    full: int
    plain: int | None  # None once it is no longer a plain one
    players: str = ""  # whether it has used names or numbers


def _add_callouts(
    net: Network, plain: WordGraph, full: WordGraph, seats: int, source: int, target: int
) -> None:
    kinds = dict.fromkeys(numbers()[1 : (seats or 10) + 1], "numbers") | dict.fromkeys(plain.names, "names")
    too_many = set(numbers()[1:]) - kinds.keys()
    waiting = [_Place(full.start, plain.start)]
    states = {waiting[0]: source}
    for place in waiting:
        options = full.after(place.full)
        usual = {} if place.plain is None else plain.after(place.plain)
        straying = 0 if place.plain is None else _NOT_PLAIN
        if full.ends(place.full):
            net.add(states[place], target, cost=0 if place.plain and plain.ends(place.plain) else straying)
        for word, after in options.items():
            kind = kinds.get(word, place.players)
            if word in usual and word not in too_many and place.players in ("", kind):
                step, cost = _Place(after, usual[word], kind), _PLAIN_SHARE * math.log(len(usual))
            else:
                step, cost = _Place(after, None), straying + math.log(len(options))
            if step not in states:
                states[step] = net.state(_BREAKING_OFF)
                waiting.append(step)
            net.add(states[place], states[step], word, cost + _TOO_MANY * (word in too_many))


def _add_wake(net: Network, wake: Words, before: int, woken: int) -> None:
    at = before
    for word in wake:
        net.add(at, at := net.state(math.inf), word)
    net.add(at, woken)
    net.add(before, woken, cost=_UNADDRESSED)


def open_network(plain: WordGraph, full: WordGraph, seats: int, wake: Words) -> Network:
    common = locales.load("hearing")["common_words"].split()
    net = Network()
    before, woken, anything, after = (net.state() for _ in range(4))
    net.add_talk(before, common)
    net.add_talk(woken, ())
    net.add_talk(after, common)
    _add_wake(net, wake, before, woken)
    _add_callouts(net, plain, full, seats, woken, after)
    net.add(woken, anything, cost=_ANY_WORDS)
    for word in sorted({arc.word for arc in net.arcs} - {"", *wake}):
        net.add(anything, anything, word, _ANY_WORD)
    return net


def plain_network(plain: WordGraph, seats: int, wake: Words) -> Network:
    """It always finds a plain callout, so it can say which fits best, but not whether one was said."""
    net = Network()
    before, woken, after = net.state(math.inf), net.state(math.inf), net.state()
    net.add(woken, woken, UNKNOWN, _ANY_WORD)
    net.add_talk(after, ())
    _add_wake(net, wake, before, woken)
    _add_callouts(net, plain, plain, seats, woken, after)
    net.endings[after + 1 :] = [math.inf] * len(net.endings[after + 1 :])
    return net
