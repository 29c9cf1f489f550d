"""Vosk's guesses, cut down to what follows the wake word."""

from dataclasses import dataclass

from narrator.hearing.kaldi import Guess, Word
from narrator.hearing.network import UNKNOWN
from narrator.hearing.spelling import Words


@dataclass(frozen=True)
class Sketch:
    wake: Word | None
    after: tuple[Word, ...]  # up to the next wake word, if there is one
    behind: float

    @property
    def end(self) -> float:
        """Of the last word that is not mere talk, or 0."""
        return max((word.end for word in self.after if word.text != UNKNOWN), default=0)

    def said(self, until: float) -> Words:
        return tuple(word.text for word in self.after if word.start < until and word.text != UNKNOWN)


def sketches(guesses: list[Guess], wake: Words, latest: float) -> list[Sketch]:
    """`latest` is the time by which the wake word must have begun."""
    return [_sketch(guess, wake, latest) for guess in guesses]


def _sketch(guess: Guess, wake: Words, latest: float) -> Sketch:
    words = guess.words
    texts = tuple(word.text for word in words)
    places = [at for at in range(len(words)) if wake and texts[at : at + len(wake)] == wake]
    early = [at for at in places if words[at].start <= latest]
    if not early:
        return Sketch(None, words, guess.behind)
    first, last = early[-1], early[-1] + len(wake) - 1
    again = next((at for at in places if at > last), len(words))
    whole = Word(" ".join(wake), words[first].start, words[last].end)
    return Sketch(whole, words[last + 1 : again], guess.behind)
