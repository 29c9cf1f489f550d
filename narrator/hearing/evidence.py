"""All that the listeners make of one callout: rival sentences, each with its measurements.

A first hearing has Moonshine score Vosk's best few sentences. If that leaves doubt, a second lets
Moonshine suggest its own, has Vosk listen again expecting just those, and scores them all with both.
"""

from dataclasses import asdict, dataclass

from rapidfuzz.distance import Levenshtein

from narrator.dialogue.position import Reading
from narrator.hearing.expectation import Expectation, grammar, holds, trimmed
from narrator.hearing.kaldi import Decoder
from narrator.hearing.listeners import Listeners
from narrator.hearing.moonshine import Fit, Passage
from narrator.hearing.search import search
from narrator.hearing.sketch import Sketch, sketches
from narrator.hearing.spelling import Words
from narrator.hearing.tape import Tape

Features = dict[str, float]

_FIRST, _SECOND = 6, 7  # how many sentences each of Vosk's passes may put forward
_LETTER = 1.2  # what a letter's difference from one of Vosk's guesses costs, in its log likelihood
_FARTHEST = 25.0
_CLEAR = 20.0  # decibels above the talk, from which Vosk can afford its full grammar


@dataclass(frozen=True)
class Span:
    """Where a callout lies on the tape, and how it stands out."""

    start: float
    end: float  # of the last word
    voice: float  # the caller's level
    talk: float  # the table's level
    wake: Words  # empty for an answer that needs none

    @property
    def clear(self) -> bool:
        return self.voice - self.talk >= _CLEAR


@dataclass(frozen=True)
class Rival:
    words: Words
    reading: Reading
    features: Features


@dataclass(frozen=True)
class Evidence:
    kind: str  # which listeners, and which hearing: the name of a set of weights
    rivals: list[Rival]
    scene: Features  # for none of the rivals having been said
    wake: Features  # for the narrator having been addressed


class Hearing:
    def __init__(
        self, listeners: Listeners, expected: Expectation, tape: Tape, span: Span, heard: list[Sketch]
    ) -> None:
        self.span = span
        self._listeners, self._expected = listeners, expected
        self._opening = max(span.start - 0.06, 0)
        self._sound = tape.sound(self._opening, span.end + 0.2)
        self._lead_in = tape.level(span.start - 0.3, span.start - 0.06, 30) - span.voice
        self._passes = [heard] if listeners.vosk else []
        self._fits: dict[Words, Fit] = {}
        self._found: list[Words] = []
        self._free: Words = ()
        self._offered = self._suggested(heard, _FIRST)
        self._passage = listeners.moonshine and Passage(listeners.moonshine, self._sound, span.wake)

    def first(self) -> Evidence:
        return self._evidence("first") if self._listeners.vosk else self.second()

    def second(self) -> Evidence:
        expected, span = self._expected, self.span
        if self._passage:
            self._found, free = search(self._passage, expected)
            self._free = free[: free.index(span.wake[0])] if span.wake and span.wake[0] in free else free
        if vosk := self._listeners.vosk:
            decoder = Decoder(vosk, grammar(expected.plain, None, self._listeners.wake, self._sentences))
            again = sketches(decoder.guesses(self._sound, self._opening), span.wake, span.start + 0.3)
            self._passes.append(again)
            self._offered += self._suggested(again, _SECOND)
        return self._evidence("second")

    @property
    def _sentences(self) -> list[Words]:
        return [words for words in dict.fromkeys([*self._offered, *self._found, self._free]) if words]

    def _suggested(self, heard: list[Sketch], most: int) -> list[Words]:
        """Vosk's best guess as it stands, then the nearest callouts, no more than two for one meaning."""
        expected = self._expected
        said = list(dict.fromkeys(sketch.said(self.span.end) for sketch in heard))
        options = {
            way for words in said for way in (trimmed(expected.plain, words), trimmed(expected.full, words))
        }
        chosen = said[:1]
        for words in sorted(
            options.union(said[:8]) - {(), *chosen}, key=lambda w: (self._distance(w, heard), w)
        ):
            reading = expected.read(words)
            alike = sum(expected.read(other) == reading for other in chosen)
            if alike < (2 if holds(expected.plain, words) or reading.meaning else 1):
                chosen.append(words)
            if len(chosen) == most:
                break
        return chosen

    def _distance(self, words: Words, heard: list[Sketch]) -> float:
        text, end = " ".join(words), self.span.end
        costs = (s.behind + _LETTER * Levenshtein.distance(text, " ".join(s.said(end))) for s in heard)
        return min(min(costs, default=_FARTHEST), _FARTHEST)

    def _evidence(self, stage: str) -> Evidence:
        sentences = self._sentences
        if self._passage and (new := [words for words in sentences if words not in self._fits]):
            self._fits |= zip(new, self._passage.fits(new, self._expected.full.names), strict=True)
        span = self.span
        noise = min(max(26 - (span.voice - span.talk), 0), 20) / 10
        scene = {"always": 1, "noise": noise, "seconds": min(span.end - span.start, 5)}
        rivals = [
            Rival(words, self._expected.read(words), self._features(words, noise)) for words in sentences
        ]
        return Evidence("_".join((*self._listeners.names, stage)), rivals, scene, self._wake(noise))

    def _features(self, words: Words, noise: float) -> Features:
        expected = self._expected
        reading = expected.read(words)
        plain, empty = holds(expected.plain, words), not expected.says_something(words)
        features: Features = {
            "length": len(words),
            "plain": plain,
            "plain_in_noise": plain * noise,
            "known": holds(expected.full, words),
            "empty": empty,
            "impossible": not (empty or reading.meaning),
            "question": reading.action == "answer",
        }
        for name, heard in zip(("vosk", "vosk_again"), self._passes, strict=False):
            distance = self._distance(words, heard)
            features["vosk_offered"] = words in self._offered
            features |= {name: distance, f"{name}_in_noise": distance * noise}
            features[f"{name}_exact"] = any(sketch.said(self.span.end) == words for sketch in heard)
        if words in self._fits:
            features |= {f"moonshine_{name}": value for name, value in asdict(self._fits[words]).items()}
            features["moonshine_in_noise"] = self._fits[words].words * noise
            features["moonshine_offered"] = words in self._found or words == self._free
            features["moonshine_free"] = words == self._free
        return features

    def _wake(self, noise: float) -> Features:
        features = {"always": 1, "noise": noise, "lead_in": min(max(self._lead_in, -20), 0)}
        for name, heard in zip(("vosk", "vosk_again"), self._passes, strict=False):
            behind = [
                min((s.behind for s in heard if bool(s.wake) == has), default=8) for has in (False, True)
            ]
            features[name] = behind[0] - behind[1]
        if self._passage:
            features["moonshine"] = self._passage.wake
        return features
