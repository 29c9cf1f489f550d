"""Blocks of sound in, decisions out. The microphone and a recording take this same path.

A cheap spotter raises an alarm at anything like the wake word, and each alarm starts a `Callout`. Most
are dropped within half a second. After a direct question, speech that follows a silence starts one too.
"""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from narrator.devices import memory
from narrator.dialogue.language.line import name_words
from narrator.dialogue.meaning import Do
from narrator.dialogue.position import Position, Reading
from narrator.hearing.block import BLOCK, Block
from narrator.hearing.callout import Callout
from narrator.hearing.expectation import Expectation, holds
from narrator.hearing.kaldi import Spotter
from narrator.hearing.listeners import Listeners
from narrator.hearing.tape import STEP, Tape
from narrator.hearing.verdict import Action, Verdict

_MOST_CALLOUTS = 4
_RISE = 9.0  # decibels, at the start of a phrase
_ABOVE_TALK = 5.5  # decibels
_TIDY_EVERY = 5.0  # seconds
_SURE_ANSWER = 0.9
_LAST_SILENCE = 1.5  # seconds, added to a recording's end


@dataclass(frozen=True)
class Decision:
    at: float  # seconds of sound heard so far
    took: float  # how far it trails `at` in a live game, earlier unfinished work included
    action: Action
    heard: str  # only words that were addressed to the narrator
    reading: Reading


class Ears:
    def __init__(self, wake: str, vosk: Path | None, moonshine: Path | None) -> None:
        self._wake = name_words(wake)
        self._listeners = Listeners(self._wake, vosk, moonshine)
        self.listeners = self._listeners.names
        self._spotter = self._listeners.vosk and Spotter(self._listeners.vosk, self._wake)
        self._tape = Tape()
        self._expected: Expectation | None = None
        self._callouts: list[Callout] = []
        self._onset = self._rose = self._settled = self._tidied = -1.0
        self._behind = 0.0

    def expect(self, position: Position) -> None:
        if self._expected and self._expected.position == position:
            return
        self._expected = Expectation(position)
        for callout in self._callouts:
            callout.forget()
        if self._listeners.vosk:  # now, while nobody waits for a reply
            for plain in (False, True):
                self._listeners.decoder(self._expected, plain)

    def feed(self, block: Block) -> list[Decision]:
        began = time.perf_counter()
        self._tape.add(block)
        found = None
        if self._expected and self.listeners:
            self._watch(self._expected.position)
            found = self._follow(self._expected)
        if not (found or self._callouts) and self._tape.now > self._tidied + _TIDY_EVERY:
            memory.hand_back()
            self._tidied = self._tape.now
        self._behind = max(self._behind - STEP, 0) + time.perf_counter() - began
        if not found:
            return []
        action, verdict = found
        return [Decision(self._tape.now, self._behind, action, verdict.heard, verdict.reading)]

    def finish(self) -> list[Decision]:
        """The sound has ended: decides what was still being said."""
        end, silence = self._tape.now, Block(np.zeros(BLOCK, np.int16))
        late = [decision for _ in range(round(_LAST_SILENCE / STEP)) for decision in self.feed(silence)]
        self._callouts.clear()
        return [Decision(end, d.at - end + d.took, d.action, d.heard, d.reading) for d in late]

    def hear(self, blocks: Iterable[Block]) -> Iterator[Decision]:
        """A whole recording, at one position."""
        for block in blocks:
            yield from self.feed(block)
        yield from self.finish()

    def _watch(self, position: Position) -> None:
        tape, new = self._tape, []
        onset = self._phrase_began()
        if self._spotter:
            alarm = self._spotter.spots(tape.sound(tape.now - STEP, tape.now)) or self._rose_above_talk()
            if alarm and not any(callout.covers(tape.now) for callout in self._callouts):
                new.append(Callout(self._listeners, tape, self._wake))
        elif onset is not None:
            new.append(Callout(self._listeners, tape, self._wake, onset))
        answering = any(not callout.span.wake for callout in self._callouts)
        if onset is not None and position.open and not answering and not tape.own_words(onset, tape.now):
            new.append(Callout(self._listeners, tape, (), onset))
        self._callouts += new[: _MOST_CALLOUTS - len(self._callouts)]

    def _rose_above_talk(self) -> bool:
        """The spotter can miss the wake word, above all in loud talk, but a raised voice still shows."""
        tape, now = self._tape, self._tape.now
        if now - self._rose < 0.75 or any(callout.woken for callout in self._callouts):
            return False
        voice = tape.level(now - 0.36, now, 50)
        if voice < tape.level(now - 1.26, now - 0.36, 50) + _ABOVE_TALK:
            return False
        self._rose = now
        return True

    def _phrase_began(self) -> float | None:
        tape, now = self._tape, self._tape.now
        if (
            now - self._onset < 0.3
            or tape.level(now - 2 * STEP, now, 0) < tape.level(now - 0.24, now, 15) + _RISE
        ):
            return None
        self._onset = now
        return now - 4 * STEP

    def _follow(self, expected: Expectation) -> tuple[Action, Verdict] | None:
        found = None
        for callout in self._callouts:
            if callout.woken and self._redundant(callout):
                callout.over = True
            elif not found and (verdict := callout.step(expected)):
                action = self._action(callout, verdict, expected)
                if action:
                    found = action, verdict
                    self._settled = callout.span.end if action != "unclear" else callout.span.start + 0.3
        self._callouts = [callout for callout in self._callouts if not callout.over]
        if (
            not found and len(self._callouts) == 1 and self._callouts[0].woken
        ):  # two would undo each other's work
            self._callouts[0].listen_ahead(expected)
        return found

    def _redundant(self, callout: Callout) -> bool:
        """Its words have been decided already, or an earlier alarm is following them."""
        span = callout.span
        return span.start < self._settled - 0.1 or any(
            abs(other.span.start - span.start) < 0.25 or other.contains(callout)
            for other in self._callouts[: self._callouts.index(callout)]
            if other.woken and other.span.wake == span.wake and not other.over
        )

    def _action(self, callout: Callout, verdict: Verdict, expected: Expectation) -> Action | None:
        span, words = callout.span, tuple(verdict.heard.split())
        if not span.wake:
            answers = expected.position.open and holds(expected.answers, words) and verdict.reading.meaning
            alone = not self._tape.own_words(span.start, span.end)
            return verdict.reading.action if answers and alone and verdict.chance >= _SURE_ANSWER else None
        own = name_words(self._tape.own_words(span.start, span.start + 0.3))
        if set(self._wake) <= set(own):  # this may be its own help line
            new = sum(word not in own for word in words) > len(words) / 2
            if not (new and (verdict.sure or verdict.reading.meaning == Do("stop"))):
                return None
        return verdict.action
