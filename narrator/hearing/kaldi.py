"""Vosk, the listener that hears sounds: it spots the wake word, times each word and offers alternatives.

A Vosk grammar is only a list of likely word pairs. Any order of its words can come back, so whatever
it returns is a suggestion, to be checked against the language.
"""

import json
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import vosk
from numpy.typing import NDArray

from narrator.hearing.block import RATE
from narrator.hearing.spelling import Words, spellings

Pair = tuple[str, str]

UNKNOWN = "[unk]"
_ALTERNATIVES = 40
_SETTINGS = {
    "model.conf": "--beam=13\n--lattice-beam=6.5\n--max-active=1500\n--frames-per-chunk=42\n",
    "mfcc.conf": "--dither=0\n",  # the same sound always gives the same words
}
_SPOT_EVERY = 3  # blocks
_FST_MAGIC = bytes.fromhex("d6fdb27e")


@dataclass(frozen=True)
class Word:
    text: str
    start: float
    end: float


@dataclass(frozen=True)
class Guess:
    words: tuple[Word, ...]
    behind: float  # in log likelihood, behind the best guess


class Vosk:
    def __init__(self, folder: Path) -> None:
        vosk.SetLogLevel(-2)
        # Beams can be set only in the model's own files, so it is loaded from a folder of links.
        with tempfile.TemporaryDirectory() as scratch:
            tuned = Path(scratch, "model")
            shutil.copytree(folder, tuned, copy_function=_link)
            for name, settings in _SETTINGS.items():
                (tuned / "conf" / name).unlink()
                (tuned / "conf" / name).write_text(f"{(folder / 'conf' / name).read_text()}\n{settings}")
            self._model = vosk.Model(str(tuned))
        self.spell = lru_cache(maxsize=4096)(self._spell)

    def _spell(self, word: str) -> list[Words]:
        if word == UNKNOWN:
            return [(word,)]
        return spellings(word, lambda piece: self._model.vosk_model_find_word(piece) >= 0)

    def recogniser(self, phrases: Iterable[Words]) -> vosk.KaldiRecognizer:
        grammar = [" ".join(phrase) for phrase in phrases] or [UNKNOWN]  # an empty one crashes Vosk
        return vosk.KaldiRecognizer(self._model, RATE, json.dumps(grammar))


def _link(source: str, target: str) -> None:
    try:
        Path(target).symlink_to(Path(source).resolve())
    except OSError:  # Windows may refuse
        shutil.copyfile(source, target)


class Spotter:
    """Runs all the time. Its grammar has nothing but the wake word, so it misses few and cries wolf often."""

    def __init__(self, model: Vosk, wake: Words) -> None:
        ways = [sum(way, ()) for way in product(*map(model.spell, wake))]
        self._recogniser = model.recogniser(ways)
        self._openers = {way[0] for way in ways}
        self._waiting: list[bytes] = []
        self._seen = self._blocks = 0

    def spots(self, samples: NDArray[np.int16]) -> bool:
        self._waiting.append(samples.tobytes())
        if len(self._waiting) < _SPOT_EVERY:
            return False
        ended = self._recogniser.AcceptWaveform(b"".join(self._waiting))
        self._waiting.clear()
        words = json.loads(self._recogniser.PartialResult())["partial"].split()
        before, self._seen = self._seen, sum(word in self._openers for word in words)
        spotted = self._seen > before
        if ended:
            self._recogniser.Reset()
            self._seen = 0
        return spotted


class Decoder:
    """Listens afresh to one stretch of sound, expecting some pairs of words, each with a weight."""

    def __init__(self, model: Vosk, pairs: Mapping[Pair, int]) -> None:
        words = {word for pair in pairs for word in pair if word}
        self._respelt = {way: word for word in sorted(words) for way in model.spell(word) if way != (word,)}
        self._respelt = {way: word for way, word in self._respelt.items() if way[1:] or way[0] not in words}
        phrases: Counter[Words] = Counter({(UNKNOWN,): 1 + sum(pairs.values()) // 200})
        for (first, second), weight in pairs.items():
            before = {way[-1:] for way in model.spell(first)} if first else {()}
            after = model.spell(second) if second else [()]
            for left, right in product(sorted(before), after):
                phrases[left + right] += weight
        self._recogniser = model.recogniser(phrases.elements())
        self._recogniser.SetMaxAlternatives(_ALTERNATIVES)
        self._recogniser.SetWords(True)
        self._heard = 0.0  # Vosk's times run on from one stretch to the next

    def guesses(self, samples: NDArray[np.int16], start: float) -> list[Guess]:
        """The best first. `start` is the time of the first sample."""
        shift = start - self._heard
        self._heard += len(samples) / RATE
        self._recogniser.AcceptWaveform(samples.tobytes())
        found = json.loads(self._recogniser.FinalResult()).get("alternatives", [])
        guesses = []
        for guess in found:
            words = [Word(w["word"], w["start"] + shift, w["end"] + shift) for w in guess.get("result", [])]
            guesses.append(Guess(self._joined(words), found[0]["confidence"] - guess["confidence"]))
        return guesses

    def _joined(self, words: list[Word]) -> tuple[Word, ...]:
        """Puts each respelt word together again."""
        texts = tuple(word.text for word in words)
        for way in sorted(self._respelt, key=len, reverse=True):
            for at, text in enumerate(texts):
                if text == way[0] and texts[at : at + len(way)] == way:
                    whole = Word(self._respelt[way], words[at].start, words[at + len(way) - 1].end)
                    return (*self._joined(words[:at]), whole, *self._joined(words[at + len(way) :]))
        return tuple(words)


def pairs_of(sentence: Words) -> list[Pair]:
    return list(pairwise(("", *sentence, "")))
