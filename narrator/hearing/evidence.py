"""All that the listeners make of one callout: rival sentences, each with its measurements.

A first hearing has Moonshine score Vosk's best few sentences. If that leaves doubt, a second lets
Moonshine suggest its own, has Vosk listen again to cleaned sound for plain callouts alone, and
scores them all.
"""

from dataclasses import asdict, dataclass, field

from rapidfuzz.distance import Levenshtein

from narrator.dialogue.position import Reading
from narrator.game.moves import Assassination, Quest, Team, Vote
from narrator.hearing.cleaning import cleaned
from narrator.hearing.expectation import Expectation, holds
from narrator.hearing.listeners import Listeners
from narrator.hearing.moonshine import Fit, Passage
from narrator.hearing.network import UNKNOWN
from narrator.hearing.search import search
from narrator.hearing.sketch import Sketch, sketches
from narrator.hearing.spelling import Words, numbers
from narrator.hearing.tape import STEP, Tape
from narrator.hearing.wake import Features

_FIRST, _SECOND = 7, 6  # how many sentences each of Vosk's passes may put forward
_LETTER = 1.2  # what a letter's difference from one of Vosk's guesses costs, in its log likelihood
_FARTHEST, _UNHEARD = 25.0, 9.0
_FAIR, _CLEAR = 17.0, 20.0  # decibels above the talk: Moonshine can tell any wording; levels show each word


@dataclass(frozen=True)
class Span:
    """Where a callout lies on the tape, and how it stands out."""

    start: float
    end: float  # of the last word
    voice: float  # the caller's level
    talk: float  # the table's level
    wake: Words  # empty for an answer that needs none
    signs: Features = field(default_factory=dict)  # that the wake word was said

    @property
    def above_talk(self) -> float:
        return self.voice - self.talk

    @property
    def clear(self) -> bool:
        return self.above_talk >= _CLEAR

    @property
    def threshold(self) -> float:
        """Above this level, the caller is probably speaking."""
        return self.voice - min(max(0.45 * self.above_talk, 3), 14)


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
        self._before = tape.sound(self._opening - 4, self._opening)
        self._levels = tape.levels(self._opening, span.end + 0.2) - span.voice
        self._passes = [heard] if listeners.vosk else []
        self._fits: dict[Words, Fit] = {}
        self._figures: dict[Words, float] = {}
        self._found: list[Words] = []
        self._free: Words = ()
        self._offered = self._suggested(heard, _FIRST)
        self._passage = listeners.moonshine and Passage(listeners.moonshine, self._sound, span.wake)

    def first(self) -> Evidence:
        return self._evidence("first") if self._listeners.vosk else self.second()

    def second(self) -> Evidence:
        expected, span = self._expected, self.span
        if self._passage:
            self._found, free = search(self._passage, expected, span.above_talk >= _FAIR)
            self._free = free[: free.index(span.wake[0])] if span.wake and span.wake[0] in free else free
        if self._listeners.vosk:
            sound = cleaned(self._sound, self._before)
            guesses = self._listeners.decoder(expected, plain=True).guesses(sound, self._opening)
            again = sketches(guesses, span.wake, span.start + 0.3)
            self._passes.append(again)
            self._offered += self._suggested(again, _SECOND)
        counting = [words for words in self._sentences if set(words) & set(numbers())]
        if self._passage and counting:
            self._figures = dict(
                zip(counting, self._passage.figures(counting, expected.full.names), strict=True)
            )
        return self._evidence("second")

    def end_of(self, words: Words) -> float:
        """When the last of the words ended, as far as Vosk can tell."""
        sketch = self._sketch(words)
        return min(sketch.end, self.span.end) if sketch and words else self.span.end

    def _sketch(self, words: Words) -> Sketch | None:
        return next((s for heard in self._passes for s in heard if s.said(self.span.end) == words), None)

    @property
    def _sentences(self) -> list[Words]:
        return [words for words in dict.fromkeys([*self._offered, *self._found, self._free]) if words]

    def _suggested(self, heard: list[Sketch], most: int) -> list[Words]:
        """Vosk's best few guesses, then its best callouts, with no more than two for one meaning."""
        said = [words for words in dict.fromkeys(sketch.said(self.span.end) for sketch in heard) if words]
        chosen, read = said[:2], self._expected.read
        for words in sorted(said[2:], key=lambda words: not read(words).meaning):
            if sum(read(other) == read(words) for other in chosen) < (2 if read(words).meaning else 1):
                chosen.append(words)
        return chosen[:most]

    def _distance(self, words: Words, heard: list[Sketch]) -> float:
        text, end = " ".join(words), self.span.end
        costs = (s.behind + _LETTER * Levenshtein.distance(text, " ".join(s.said(end))) for s in heard)
        return min(min(costs, default=_FARTHEST), _FARTHEST)

    def _evidence(self, stage: str) -> Evidence:
        sentences = self._sentences
        if self._passage and (new := [words for words in sentences if words not in self._fits]):
            self._fits |= zip(new, self._passage.fits(new, self._expected.full.names), strict=True)
        span = self.span
        noise = min(max(26 - span.above_talk, 0), 20) / 10
        scene = {"always": 1, "noise": noise, "seconds": min(span.end - span.start, 5)}
        rivals = [
            Rival(words, self._expected.read(words), self._features(words, noise)) for words in sentences
        ]
        return Evidence("_".join((*self._listeners.names, stage)), rivals, scene, self._wake(noise))

    def _features(self, words: Words, noise: float) -> Features:
        expected = self._expected
        reading = expected.read(words)
        plain, empty = holds(expected.plain, words), not expected.says_something(words)
        names, counts = sum(word in expected.full.names for word in words), bool(set(numbers()) & set(words))
        features: Features = {
            "length": len(words),
            "plain": plain,
            "known": holds(expected.full, words),
            "empty": empty,
            "impossible": not (empty or reading.meaning),
            "question": reading.action == "answer",
            "report": isinstance(reading.meaning, Team | Vote | Quest | Assassination),
            "one_word": len(words) == 1,
            "names": names,
            "names_and_numbers": names > 0 and counts,
            "seat_as_target": isinstance(reading.meaning, Assassination) and counts,
        }
        for name in ("plain", "length", "empty", "impossible", "report", "names"):
            features[f"{name}_in_noise"] = features[name] * noise
        for name, heard in zip(("vosk", "vosk_plain")[: 1 + plain], self._passes, strict=False):
            distance = self._distance(words, heard)
            features["vosk_offered"] = words in self._offered
            features |= {name: distance, f"{name}_in_noise": distance * noise}
            features[f"{name}_exact"] = any(sketch.said(self.span.end) == words for sketch in heard)
        if self._passes:
            features |= self._timing(words)
        if self._passes[1:] and reading.meaning:  # its meaning may have been heard in other words
            alike = (s.behind for s in self._passes[1] if expected.read(s.said(self.span.end)) == reading)
            features["vosk_meaning"] = _UNHEARD - min(min(alike, default=_UNHEARD), _UNHEARD)
            features["vosk_meaning_in_noise"] = features["vosk_meaning"] * noise
        if words in self._figures:
            features["moonshine_figures"] = self._figures[words]
            features["moonshine_figure_count"] = sum(word in numbers() for word in words)
        if words in self._fits:
            features |= {f"moonshine_{name}": value for name, value in asdict(self._fits[words]).items()}
            features["moonshine_in_noise"] = self._fits[words].words * noise
            features["moonshine_offered"] = words in self._found or words == self._free
            features["moonshine_free"] = words == self._free
        return features

    def _timing(self, words: Words) -> Features:
        """How well the words' times agree with the levels: a caller is louder than the talk throughout."""
        span, levels = self.span, self._levels
        sketch = self._sketch(words)
        if not sketch:
            return {"vosk_untimed": 1}
        spoken = [word for word in (sketch.wake, *sketch.after) if word and word.text != UNKNOWN]
        unsaid, peaks = levels > span.threshold - span.voice, []
        for word in spoken[: len(words) + bool(sketch.wake)]:
            first, last = (max(round((time - self._opening) / STEP), 0) for time in (word.start, word.end))
            unsaid[max(first - 1, 0) : last + 3] = False
            peaks.append(levels[first : last + 1].max(initial=-15))
        return {"vosk_softest": min(min(peaks) + 3, 0) / 4, "vosk_unsaid": min(int(unsaid.sum()), 15) / 5}

    def _wake(self, noise: float) -> Features:
        features = self.span.signs | (self._passage.wake if self._passage else {})
        for heard in self._passes[:1]:
            behind = [
                min((s.behind for s in heard if bool(s.wake) == has), default=7) for has in (False, True)
            ]
            features["vosk"] = (behind[0] - behind[1]) / 2
        features["always"] = 1
        return features | {f"{name}_in_noise": value * noise for name, value in features.items()}
