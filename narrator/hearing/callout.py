"""Follows one possible callout from the spotter's alarm until it is decided or dropped.

Whenever the caller's level dips, Vosk looks at all that has been said. If that is a whole sentence, the
first hearing runs at once, during the short wait that shows whether the caller goes on. A sure verdict
is given when the wait is over. Anything else waits longer and gets a second hearing.
"""

from dataclasses import replace

from narrator import locales
from narrator.game.moves import Vote
from narrator.hearing.ending import Ending, ending
from narrator.hearing.evidence import Hearing, Span
from narrator.hearing.expectation import Expectation, goes_on, holds
from narrator.hearing.listeners import Listeners
from narrator.hearing.moonshine import Passage
from narrator.hearing.sketch import Sketch, sketches
from narrator.hearing.spelling import Words
from narrator.hearing.tape import STEP, Tape
from narrator.hearing.verdict import Verdict, judge
from narrator.hearing.wake import against_any_word, lead_in

# All in seconds.
_BEFORE_ALARM, _AFTER_ALARM = 0.9, 0.45  # the wake word begins between these, and a short one is then over
_DIP = 0.12
_NEXT_WORD = 0.4
_CUT_OFF = 0.05  # a word that ends this near the end of the sound may not be over
_LOOK_EVERY, _LOOK_IN_NOISE = 1.2, 0.75
_UNSEEN = 0.2  # in noise or doubt, the most of a wait that may pass without a look
_WAIT_PLAIN, _WAIT_OTHER, _WAIT_OPEN_ENDED = 0.22, 0.42, 0.6
_WAIT_DOUBT, _WAIT_TO_ASK = 0.33, 0.75
_WAIT_MIDWAY = 0.8
_WAIT_UNFINISHED = 1.2
_WAIT_AFTER_WAKE = 3.0
_UNEXPLAINED = 1.0  # of further speech that adds no words: it may have changed their sense
_LONGEST, _LONGEST_IN_NOISE, _LONGEST_ANSWER = 11.0, 7.0, 4.0

_WAKE_BEHIND = 3.0  # the wake word must be in a guess this close to Vosk's best, and closer if it is faint
_ANOTHER_WORD = -3.5  # see `against_any_word`
_FAINT, _DISTINCT = 4.0, 10.0  # decibels above the talk
_WAKE_ALONE = -9.0  # without Vosk, it must be this likely to Moonshine
_IN_SILENCE, _SILENCE = 3.0, 28.0  # or this much less, at this many decibels above the talk


class Callout:
    def __init__(self, listeners: Listeners, tape: Tape, wake: Words, onset: float | None = None) -> None:
        """`onset` is when the speech began, if that is known."""
        self._listeners, self._tape, self._alarm = listeners, tape, tape.now
        start = tape.now - _BEFORE_ALARM if onset is None else onset
        self.span = Span(start, start, 0, 0, wake)
        self.woken = not wake
        self.over = False
        self._opening = max(start - (0 if onset is None else 0.18), 0)
        self._wake_end = start
        self._heard: list[Sketch] = []
        self._ending = Ending(start)
        self._doubt, self._weighed, self._lost = 0.0, -1.0, 0
        self._looked = self._loud_until = tape.now
        self._hearing: Hearing | None = None
        self._verdict: Verdict | None = None
        self._reheard = False
        self._first_ends: dict[str, float] = {}  # where each sentence first seemed to end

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
        self._measure()
        if self._tape.level(now - 2 * STEP, now, 0) > self.span.threshold:
            self._loud_until = now
        self.over = self.span.signs.get("vosk_any_word", 0) < _ANOTHER_WORD
        if not self.over and self._should_look(now):
            self._look(expected)
        return None if self.over else self._conclude(expected, now)

    def covers(self, alarm: float) -> bool:
        """Whether a new alarm would be for the same wake word."""
        if not self.span.wake:
            return False
        return alarm < (self._wake_end + _AFTER_ALARM if self.woken else self._alarm + 0.25)

    def contains(self, other: Callout) -> bool:
        """Whether the other's wake word is one of this callout's own words, as "Nadia" can be."""
        verdict = self._verdict
        inside = self._wake_end <= other.span.start + _CUT_OFF and other._wake_end < self.span.end
        return bool(inside and verdict and verdict.reading.meaning and verdict.action)

    def listen_ahead(self, expected: Expectation) -> None:
        """While the caller speaks, does the work that the next look would otherwise begin with."""
        if self._listeners.vosk and self._loud_until > self._looked:
            if self._distinct:
                self._weigh_wake()
            self._listeners.decoder(expected).listen(self._tape.sound(self._opening, self._tape.now))

    def forget(self) -> None:
        """The position has changed, so what was made of the words no longer holds."""
        self._hearing = self._verdict = None
        self._loud_until = self._tape.now

    @property
    def _distinct(self) -> bool:
        """Whether the wake word was clear enough to be worth some waiting and some work."""
        return self._doubt == 0 and self.span.above_talk > _DISTINCT

    def _measure(self) -> None:
        voice = self._tape.level(self.span.start, max(self.span.end, self.span.start + 0.6), 80)
        self.span = replace(self.span, voice=voice, talk=self._tape.talk())

    def _sketches(self, expected: Expectation) -> list[Sketch]:
        sound = self._tape.sound(self._opening, self._tape.now)
        guesses = self._listeners.decoder(expected).guesses(sound, self._opening)
        return sketches(guesses, self.span.wake, self._alarm + _AFTER_ALARM)

    def _check_wake(self, expected: Expectation) -> None:
        tape, span = self._tape, self.span
        if self._listeners.vosk:
            sketch = next((sketch for sketch in self._sketches(expected) if sketch.wake), None)
            if sketch and (wake := sketch.wake):
                self.span, self._doubt = replace(span, start=wake.start, end=wake.end), sketch.behind
                self._opening, self._wake_end = max(wake.start - 0.21, 0), wake.end
                self._measure()
                self.woken = self._doubt <= min(_WAKE_BEHIND, self.span.above_talk - _FAINT)
        elif self._listeners.moonshine:
            signs = Passage(self._listeners.moonshine, tape.sound(span.start, tape.now), span.wake).wake
            self._measure()
            least = _WAKE_ALONE - _IN_SILENCE * (self.span.above_talk > _SILENCE)
            self.woken = signs["moonshine_start"] + signs["moonshine_rest"] > least
            self._wake_end = span.start + 0.3 + 0.04 * len("".join(span.wake))
        self.over = not self.woken
        self._looked, self._loud_until = tape.now - STEP, tape.now

    def _weigh_wake(self) -> None:
        """Once for each place where the wake word seems to lie."""
        span, vosk = self.span, self._listeners.vosk
        if span.wake and abs(span.start - self._weighed) > 0.15:
            signs = lead_in(self._tape, span.start, self._wake_end)
            if vosk:
                signs |= against_any_word(vosk, self._tape, span.wake, span.start, self._wake_end)
                signs["vosk_at_first"] = self._doubt
            self.span, self._weighed = replace(span, signs=signs), span.start

    def _should_look(self, now: float) -> bool:
        since, dip = now - self._looked, now - self._loud_until >= _DIP
        if dip and since >= _DIP and self._ending.legal and self._looked - self.span.end < _CUT_OFF:
            return True
        if self._loud_until > self._looked and dip:
            rest = _DIP if self._ending.legal or not self._listeners.vosk else _NEXT_WORD
            return since > max(rest, (now - self.span.start) / 10)  # a long callout costs more to look at
        if self.span.clear:
            return self._loud_until > self._looked and since > _LOOK_EVERY
        return since > _LOOK_IN_NOISE

    def _look(self, expected: Expectation) -> None:
        tape, span = self._tape, self.span
        self._looked = tape.now
        self._ending = Ending(self._loud_until - STEP)
        if self._listeners.vosk:
            self._heard = self._sketches(expected)
            if wake := next((sketch.wake for sketch in self._heard if sketch.wake), None):
                self.span, self._wake_end = replace(span, start=wake.start), wake.end
            elif span.wake and not self._hearing:
                self._lost += 1
                self.over = self._lost > (self._doubt == 0)
            self._ending = ending(self._heard, self.span, self._wake_end, tape, expected)
        if abs(self._ending.at - span.end) > 0.12 or not self._hearing:
            self._hearing = self._verdict = None
            self.span = replace(self.span, end=self._ending.at)
        if self._ending.legal and tape.now - self.span.end >= _CUT_OFF and not self.over:
            self._hear(expected)

    def _hear(self, expected: Expectation) -> tuple[Hearing, Verdict]:
        if not (self._hearing and self._verdict):
            self._weigh_wake()
            self._hearing = Hearing(self._listeners, expected, self._tape, self.span, self._heard)
            self._verdict = judge(self._hearing.first())
            self._first_ends.setdefault(self._verdict.heard, self.span.end)
            self._reheard = not self._listeners.vosk
        return self._hearing, self._verdict

    def _conclude(self, expected: Expectation, now: float) -> Verdict | None:
        pause = now - self.span.end
        if self.span.end <= self._wake_end + 0.1 and not self._ending.whole:
            self.over = pause > _WAIT_AFTER_WAKE or (
                not self._distinct and self._looked > self.span.end + _WAIT_MIDWAY
            )
            return None
        wait = self._wait(expected)
        if pause < wait:
            return None
        if self._loud_until > self._looked:
            if self._verdict and now - self._looked > 0.3:
                self._look(expected)
            return None
        trusting = self.span.clear and (not self._verdict or self._verdict.action in ("record", "answer"))
        if self._listeners.vosk and not trusting and self._looked < self.span.end + wait - _UNSEEN:
            self._look(expected)
            return None
        hearing, verdict = self._hear(expected)
        if not (verdict.sure or verdict.hopeless or self._reheard):
            verdict = self._verdict = judge(hearing.second())
            self._reheard = True
        self.over = verdict.hopeless or pause >= self._wait(expected)
        first_end = self._first_ends.setdefault(verdict.heard, self.span.end)
        if self.span.end - min(first_end, hearing.end_of(tuple(verdict.heard.split()))) > _UNEXPLAINED:
            verdict = verdict.doubted()
        return verdict if self.over else None

    def _wait(self, expected: Expectation) -> float:
        """How long a silence shows that the caller has finished, or that it is time to listen harder."""
        verdict = self._verdict
        if verdict and verdict.sure:
            return _wait_after(verdict, expected)
        if not (verdict or self._heard):
            return _DIP
        said = self._heard[0].said(self._tape.now) if self._heard else ()
        midway = said and goes_on(expected.plain, said) and not expected.read(said).meaning
        if not (verdict and self._reheard):
            return _WAIT_MIDWAY if midway and not self._ending.legal else _WAIT_DOUBT
        if verdict.reading.meaning is None or (midway and verdict.action != "record"):
            return _WAIT_UNFINISHED
        return max(_wait_after(verdict, expected), _WAIT_TO_ASK if verdict.action == "confirm" else 0)


def _wait_after(verdict: Verdict, expected: Expectation) -> float:
    words = tuple(verdict.heard.split())
    if words[-1] in locales.load("hearing")["hesitations"].split():
        return _WAIT_UNFINISHED
    if verdict.goes_on:
        return _WAIT_OPEN_ENDED
    if not holds(expected.plain, words):
        return _WAIT_OPEN_ENDED if len(words) == 1 else _WAIT_OTHER  # "success … success … fail"
    half = isinstance(verdict.reading.meaning, Vote) and goes_on(expected.plain, words)
    return _WAIT_OPEN_ENDED if half else _WAIT_PLAIN  # "four approve … three reject"
