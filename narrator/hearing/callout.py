"""Follows one possible callout from the spotter's alarm until it is decided or dropped.

Whenever the caller's level dips, Vosk looks at all that has been said. If that is a whole sentence, the
first hearing runs at once, during the short wait that shows whether the caller goes on. A sure verdict
is given when the wait is over. Anything else waits longer and gets a second hearing.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from narrator.game.moves import Vote
from narrator.hearing.evidence import Hearing, Span
from narrator.hearing.expectation import Expectation, holds, trimmed, walk
from narrator.hearing.listeners import Listeners
from narrator.hearing.moonshine import Passage
from narrator.hearing.sketch import Sketch, sketches
from narrator.hearing.spelling import Words
from narrator.hearing.tape import STEP, Tape
from narrator.hearing.verdict import Verdict, judge

# All in seconds.
_BEFORE_ALARM = 0.75  # how long before an alarm the wake word may have begun
_AFTER_ALARM = 0.45  # and how long after it a short one is surely over
_DIP = 0.14
_CUT_OFF = 0.05  # a word that ends this near the end of the sound may not be over
_LOOK_EVERY = 0.9
_WAIT_PLAIN, _WAIT_OTHER, _WAIT_OPEN_ENDED = 0.24, 0.42, 0.6
_WAIT_DOUBT = 0.39
_WAIT_MIDWAY = 0.8
_WAIT_UNFINISHED = 1.2
_WAIT_AFTER_WAKE = 3.0
_GAP = 0.3
_LONGEST, _LONGEST_IN_NOISE, _LONGEST_ANSWER = 11.0, 7.0, 4.0

_WAKE_BEHIND = 4.0  # the wake word must be in a guess this close to Vosk's best
_WAKE_LOST = 5.0  # and stay this close as more is heard
_CLOSE = 3.0
_WAKE_ALONE = -7.0  # or, without Vosk, this likely to Moonshine


class Callout:
    def __init__(self, listeners: Listeners, tape: Tape, wake: Words, onset: float | None = None) -> None:
        """`onset` is when the speech began, if that is known."""
        self._listeners, self._tape, self._alarm = listeners, tape, tape.now
        start = tape.now - _BEFORE_ALARM if onset is None else onset
        self.span = Span(start, start, 0, 0, wake)
        self.woken = not wake
        self.over = False
        self._wake_end = start
        self._heard: list[Sketch] = []
        self._whole = False
        self._doubts = 0
        self._looked = self._loud_until = tape.now
        self._hearing: Hearing | None = None
        self._verdict: Verdict | None = None
        self._reheard = False

    def step(self, expected: Expectation) -> Verdict | None:
        """Call after each block. Sets `over` when there is a verdict, or will never be one."""
        now = self._tape.now
        if not self.woken:
            if now >= self._alarm + _AFTER_ALARM + 0.3 * (len(self.span.wake) - 1):
                self._check_wake(expected)
            return None
        longest = _LONGEST if self.span.clear or now < self._alarm + 1 else _LONGEST_IN_NOISE
        if now - self.span.start > (longest if self.span.wake else _LONGEST_ANSWER):
            self.over = True
            return None
        voice = self._tape.level(self.span.start, max(self.span.end, self._alarm + 0.3), 80)
        self.span = replace(self.span, voice=voice, talk=self._tape.talk())
        if self._tape.level(now - 2 * STEP, now, 0) > self._threshold:
            self._loud_until = now
        if self._should_look(now):
            self._look(expected)
        return self._conclude(expected, now) if self._loud_until <= self._looked and not self.over else None

    def forget(self) -> None:
        """The position has changed, so what was made of the words no longer holds."""
        self._hearing = self._verdict = None
        self._loud_until = self._tape.now

    @property
    def _threshold(self) -> float:
        """Above this level, the caller is probably speaking."""
        return self.span.voice - min(max(0.45 * (self.span.voice - self.span.talk), 3), 14)

    def _check_wake(self, expected: Expectation) -> None:
        tape, span = self._tape, self.span
        sound = tape.sound(span.start, tape.now)
        if self._listeners.vosk:
            guesses = self._listeners.decoder(expected, full=False).guesses(sound, max(span.start, 0))
            heard = sketches(guesses, span.wake, self._alarm)
            wake = next((s.wake for s in heard if s.wake and s.behind <= _WAKE_BEHIND), None)
            if wake:
                self.woken, self._wake_end = True, wake.end
                self.span = replace(span, start=wake.start, end=wake.end)
        elif self._listeners.moonshine:
            self.woken = Passage(self._listeners.moonshine, sound, span.wake).wake > _WAKE_ALONE
            self._wake_end = span.start + 0.3 + 0.05 * len("".join(span.wake))
        self.over = not self.woken
        self._looked, self._loud_until = tape.now - STEP, tape.now

    def _should_look(self, now: float) -> bool:
        since, dip = now - self._looked, now - self._loud_until >= _DIP
        if self._looked - self.span.end < _CUT_OFF and since >= _DIP and dip:
            return True
        rest = max(_DIP, (now - self.span.start) / 10)  # a long callout costs more to look at
        return self._loud_until > self._looked and since > (rest if dip else _LOOK_EVERY)

    def _look(self, expected: Expectation) -> None:
        tape, span = self._tape, self.span
        self._looked = tape.now
        end, self._whole = self._loud_until - STEP, False
        if self._listeners.vosk:
            opening = max(span.start - 0.18, 0)
            decoder = self._listeners.decoder(expected, full=span.clear)
            guesses = decoder.guesses(tape.sound(opening, tape.now), opening)
            self._heard = sketches(guesses, span.wake, span.start + 0.4)
            behind, wake = next(((s.behind, s.wake) for s in self._heard if s.wake), (_WAKE_LOST, None))
            if span.wake and behind >= _WAKE_LOST and not self._hearing:
                self._doubts += 1
                self.over = self._doubts > 1
            if wake:
                self.span, self._wake_end = replace(span, start=wake.start), wake.end
            end, self._whole = self._last_word(expected)
        if abs(end - span.end) > 0.12 or not self._hearing:
            self._hearing = self._verdict = None
            self.span = replace(self.span, end=end)
        if self._whole and tape.now - end >= _CUT_OFF:
            self._hear(expected)

    def _last_word(self, expected: Expectation) -> tuple[float, bool]:
        """When the caller's last word ended, and whether it ended a sentence.

        Vosk also makes words of the table's talk. Those are quieter and add nothing to the sentence.
        """
        heard = [sketch for sketch in self._heard if sketch.wake or not self.span.wake] or self._heard
        close = [sketch for sketch in heard[:12] if sketch.behind < heard[0].behind + _CLOSE]
        ends = [end for sketch in close if (end := _sentence_end(sketch, expected, self.span.clear))]
        end = max([self._wake_end, *ends])
        over = self._tape.levels(end, self._tape.now) > self._threshold
        loud = over & (np.convolve(over, np.ones(7))[: len(over)] >= 5)
        if not loud.any() or (ends and self._is_remark(heard[0], end, loud, expected)):
            return end, bool(ends)
        end += STEP * (int(np.flatnonzero(loud)[-1]) + 2)
        trailing = [word.end for sketch in heard[:1] for word in sketch.after if word.start < end]
        return min(max([end, *trailing]), end + 0.4), False

    def _is_remark(self, best: Sketch, end: float, loud: NDArray[np.bool_], expected: Expectation) -> bool:
        """Whether the speech after a whole sentence came after a gap and does not carry it on."""
        gap = STEP * (int(loud.argmax()) - 4)
        said, further = best.said(end), best.said(self._tape.now)
        carries_on = further != said and walk(expected.full, further[: len(said) + 2]) is not None
        return gap >= _GAP and self._tape.now - end >= gap + 0.6 and not (carries_on and self.span.clear)

    def _hear(self, expected: Expectation) -> tuple[Hearing, Verdict]:
        if not (self._hearing and self._verdict):
            self._hearing = Hearing(self._listeners, expected, self._tape, self.span, self._heard)
            self._verdict = judge(self._hearing.first())
            self._reheard = not self._listeners.vosk
        return self._hearing, self._verdict

    def _conclude(self, expected: Expectation, now: float) -> Verdict | None:
        pause = now - self.span.end
        if self.span.end <= self._wake_end + 0.1 and not self._whole:
            self.over = pause > _WAIT_AFTER_WAKE
            return None
        sure = self._verdict and self._verdict.sure
        if not sure and pause < (_WAIT_DOUBT if self._listeners.vosk else _DIP):
            return None
        if not self._whole and self._heard and self.span.clear and pause < _WAIT_MIDWAY:
            midway = walk(expected.plain, self._heard[0].said(now))
            if midway is not None and expected.plain.after(midway):
                return None
        due = not sure or (self._verdict and pause >= _wait(self._verdict, expected) > _WAIT_PLAIN)
        if due and self._looked < self.span.end + _WAIT_DOUBT - STEP and not self.span.clear:
            self._look(expected)  # in noise, a soft last word leaves no trace in the levels
            return None
        hearing, verdict = self._hear(expected)
        if not (verdict.sure or verdict.hopeless or self._reheard):
            verdict = self._verdict = judge(hearing.second())
            self._reheard = True
        self.over = verdict.hopeless or pause >= _wait(verdict, expected)
        return verdict if self.over else None


def _sentence_end(sketch: Sketch, expected: Expectation, clear: bool) -> float | None:
    """The end of the longest callout that the sketch begins with."""
    for word in reversed(sketch.after):
        said = sketch.said(word.end - 0.01)
        plain = trimmed(expected.plain, said)
        if plain[-1:] == (word.text,) and len(plain) >= max(len(said) - 1, len(said) * 0.6):
            said = plain
        elif not (clear and holds(expected.full, said)):
            continue
        if expected.read(said).meaning:
            return word.end
    return None


def _wait(verdict: Verdict, expected: Expectation) -> float:
    """How long a silence shows that the caller has finished."""
    words, meaning = tuple(verdict.heard.split()), verdict.reading.meaning
    if meaning is None:
        return _WAIT_UNFINISHED
    if not holds(expected.plain, words):
        return _WAIT_OPEN_ENDED if len(words) == 1 else _WAIT_OTHER  # "success … success … fail"
    state = walk(expected.plain, words)
    half = isinstance(meaning, Vote) and state is not None and bool(expected.plain.after(state))
    return _WAIT_OPEN_ENDED if half else _WAIT_PLAIN  # "four approve … three reject"
