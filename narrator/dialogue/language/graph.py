"""What can be said at a position, word by word, for the listeners.

The templates are first pruned to the tier, the position and the table's names. The automaton is then
made as it is walked: a state is the set of things that may still have to be said.
"""

import threading
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from narrator.dialogue.language.grammar import GRAMMAR, conditions
from narrator.dialogue.language.line import name_words
from narrator.dialogue.language.templates import (
    NOTHING,
    PLAIN,
    SPOKEN,
    TYPED,
    Chain,
    Choice,
    Guard,
    Named,
    Node,
    Repeat,
    Word,
    maybe,
)
from narrator.dialogue.position import Position

_ToSay = tuple[Node, ...]
_Words = frozenset[str]


class WordGraph:
    """A deterministic automaton over spoken words. Lists of names and cards make it loop."""

    start = 0

    def __init__(self, sentences: Node, names: _Words) -> None:
        self.names = names
        self._states: list[frozenset[_ToSay]] = [frozenset({(sentences,)})]
        self._numbers = {self._states[0]: 0}
        self._after: dict[int, dict[str, int]] = {}
        self._lock = threading.Lock()

    def after(self, state: int) -> Mapping[str, int]:
        """The words that can come next, each with the state that it leads to."""
        if state not in self._after:
            with self._lock:
                steps = _steps(self._states[state])
                self._after[state] = {word: self._number(frozenset(steps[word])) for word in sorted(steps)}
        return self._after[state]

    def ends(self, state: int) -> bool:
        return any(all(node.optional for node in rest) for rest in self._states[state])

    def _number(self, state: frozenset[_ToSay]) -> int:
        if state not in self._numbers:
            self._numbers[state] = len(self._states)
            self._states.append(state)
        return self._numbers[state]


def _steps(state: frozenset[_ToSay]) -> dict[str, set[_ToSay]]:
    steps: dict[str, set[_ToSay]] = defaultdict(set)
    waiting = list(state)
    while waiting:
        if not (to_say := waiting.pop()):
            continue
        node, rest = to_say[0], to_say[1:]
        if isinstance(node, Word):
            steps[node.text].add(rest)
        elif isinstance(node, Chain):
            waiting.append((*node.parts, *rest))
        elif isinstance(node, Choice):
            waiting += [(option, *rest) for _, option in node.options]
        elif isinstance(node, Repeat):
            waiting += [(node.part, *rest), (node.part, node, *rest)]
        else:
            waiting.append(rest)
    return steps


class _Pruner:
    """Keeps what is spoken at one tier, under some conditions. None stands for "can't be said"."""

    def __init__(self, tier: int, holding: frozenset[str], names: list[tuple[str, ...]]) -> None:
        self._tier, self._holding = tier, holding
        self._players = _either([Chain([Word(word) for word in name]) for name in names])
        self._known: dict[Node, Node | None] = {}

    def prune(self, node: Node) -> Node | None:
        if node not in self._known:
            self._known[node] = self._pruned(node)
        return self._known[node]

    def _pruned(self, node: Node) -> Node | None:
        if isinstance(node, Word):
            return self._players if node.text == "@player" else None if node.text[0] == "@" else node
        if isinstance(node, Guard):
            return NOTHING if node.condition in self._holding else None
        if isinstance(node, Named):
            return self.prune(node.part)
        if isinstance(node, Repeat):
            part = self.prune(node.part)
            return part and Repeat(part)
        if isinstance(node, Choice):
            return _either([self.prune(option) for tier, option in node.options if tier <= self._tier])
        if isinstance(node, Chain):
            parts = [self.prune(part) for part in node.parts]
            said = [part for part in parts if part and part is not NOTHING]
            return None if None in parts else Chain(said) if len(said) > 1 else (*said, NOTHING)[0]
        return NOTHING


def _either(options: list[Node | None]) -> Node | None:
    kept = [option for option in dict.fromkeys(options) if option]
    return Choice([(PLAIN, option) for option in kept]) if len(kept) > 1 else next(iter(kept), None)


def word_graph(
    position: Position, plain: bool = False, answers: bool = False, wide: bool = False
) -> WordGraph:
    """What the listeners should expect.

    `plain` keeps to the plain forms, and `answers` to the short answers to the narrator's question.
    `wide` adds every typed way to make a report: too many to write out for Vosk, but Moonshine walks it.
    """
    tier = PLAIN if plain else TYPED if wide else SPOKEN
    return _word_graph(conditions(position), position.game.table.names, tier, answers)


@lru_cache(maxsize=48)
def _word_graph(holding: frozenset[str], names: tuple[str, ...], tier: int, answers: bool) -> WordGraph:
    spoken = [words for name in names if (words := name_words(name))]
    pruner, for_reports = _Pruner(min(tier, SPOKEN), holding, spoken), _Pruner(tier, holding, spoken)
    sentences: list[Node | None] = []
    for callout in GRAMMAR.callouts:
        if callout.expected(holding) and (callout.is_answer or not answers):
            again = maybe(Chain([GRAMMAR.parts["correction"], callout.say]), SPOKEN)
            say = Chain([callout.say, again]) if callout.mends else callout.say
            sentences.append((for_reports if callout.mends else pruner).prune(say))
    said = _either(sentences)
    lead, tail = (pruner.prune(GRAMMAR.parts[name]) or NOTHING for name in ("lead", "tail"))
    whole = Chain([lead, said, tail]) if said else Choice([])
    return WordGraph(whole, frozenset(word for name in spoken for word in name))
