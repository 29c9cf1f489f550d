"""Vosk, the listener that hears sounds: it spots the wake word, times each word and offers alternatives.

The grammars that Vosk takes at run time are only lists of word pairs. A real one can be given only as the
model's own language file, and beams only in its own settings, so it is loaded from a folder of links.
"""

import json
import math
import shutil
import struct
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from pathlib import Path

import numpy as np
import vosk
from numpy.typing import NDArray

from narrator.hearing.block import RATE
from narrator.hearing.network import UNKNOWN, Network
from narrator.hearing.spelling import Words, spellings

_ALTERNATIVES = 40
# The lattice is tidied once, at the end: in noise, doing that piece by piece can take seconds.
_CAREFUL = "--frames-per-chunk=42 --determinize-max-delay=2000 --determinize-min-chunk-size=1000"
NARROW_BEAM = "--beam=14 --lattice-beam=5.5 --max-active=800"
WIDE_BEAM = "--beam=16 --lattice-beam=9 --max-active=1500"
_HASTY = "--beam=10 --lattice-beam=1 --max-active=1000 --frames-per-chunk=21"
_NO_DITHER = "--dither=0"  # so that the same sound always gives the same words
_RENEW_EVERY = 40  # uses: a recogniser grows faster, and larger, as it unfolds the language
_SPOT_EVERY = 3  # blocks
_PIECE = RATE // 5  # Vosk's own step, so that it makes no difference how a stretch was fed
_GOES_ON = "+"  # the label of each later piece of a respelt word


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
        self._folder = folder
        self._stock = self.load(_HASTY, {})
        self._warm, self._uses = lru_cache(self.recogniser), 0
        self.number = lru_cache(maxsize=4096)(self._stock.vosk_model_find_word)
        self.spell = lru_cache(maxsize=4096)(self._spell)

    def _spell(self, word: str) -> list[Words]:
        if word == UNKNOWN:
            return [(word,)]
        return spellings(word, lambda piece: self.number(piece) >= 0)

    def recogniser(self, phrases: Iterable[Words] = ()) -> vosk.KaldiRecognizer:
        """One that favours the phrases and knows no other words; with none, one that knows every word."""
        ways = [" ".join(sum(way, ())) for words in phrases for way in product(*map(self.spell, words))]
        return vosk.KaldiRecognizer(self._stock, RATE, *([json.dumps(ways)] if ways else []))

    def best(self, samples: NDArray[np.int16], phrases: tuple[Words, ...] = ()) -> tuple[Words, float]:
        """Its words and their log likelihood."""
        self._uses += 1
        if self._uses % _RENEW_EVERY == 0:
            self._warm.cache_clear()
        recogniser = self._warm(phrases)
        recogniser.SetMaxAlternatives(1)
        recogniser.AcceptWaveform(samples.tobytes())
        guess = json.loads(recogniser.FinalResult())["alternatives"][0]
        return tuple(guess["text"].split()), guess["confidence"]

    def load(self, settings: str, files: Mapping[str, bytes]) -> vosk.Model:
        """The model with more settings, and with some of its files replaced."""
        files = dict(files)
        for name, more in (("conf/model.conf", settings), ("conf/mfcc.conf", _NO_DITHER)):
            files[name] = "\n".join([(self._folder / name).read_text(), *more.split(), ""]).encode()
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(self._folder, Path(scratch, "model"), copy_function=_link)
            for name, content in files.items():
                (copy / name).unlink(missing_ok=True)
                (copy / name).write_bytes(content)
            return vosk.Model(str(copy))


def _link(source: str, target: str) -> None:
    try:
        Path(target).symlink_to(Path(source).resolve())
    except OSError:  # Windows may refuse
        shutil.copyfile(source, target)


class Spotter:
    """Runs all the time. It knows only the wake word and noise, so it misses few and cries wolf often."""

    def __init__(self, model: Vosk, wake: Words) -> None:
        self._recogniser = model.recogniser([wake, (UNKNOWN,)])
        self._openers = {way[0] for way in model.spell(wake[0])}
        self._waiting: list[bytes] = []
        self._seen = 0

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


def language_files(model: Vosk, network: Network) -> dict[str, bytes]:
    """The network as an OpenFst "vector" file, and the list of its labels."""
    labels = {"": 0, _GOES_ON: 1}
    endings = list(network.endings)
    arcs: list[list[tuple[int, int, float, int]]] = [[] for _ in endings]

    @cache
    def leading_to(target: int, pieces: Words) -> int:
        if not pieces:
            return target
        arcs.append([(model.number(pieces[0]), labels[_GOES_ON], 0, leading_to(target, pieces[1:]))])
        endings.append(math.inf)
        return len(arcs) - 1

    for source, target, word, label, cost in network.arcs:
        number = labels.setdefault(label, len(labels))
        if not word:
            arcs[source].append((0, 0, cost, target))
        for way in model.spell(word) if word else ():
            arcs[source].append((model.number(way[0]), number, cost, leading_to(target, way[1:])))
    # The magic number, the types, version 2, no symbols, "arcs are sorted", the start, and the sizes.
    header = (2125659606, 6, b"vector", 8, b"standard", 2, 0, 0x10000003, 0, len(arcs), 0)
    parts = [struct.pack("<ii6si8siiQqqq", *header)]
    for ending, leaving in zip(endings, arcs, strict=True):
        parts.append(struct.pack("<fq", ending, len(leaving)))
        parts += [struct.pack("<iifi", *arc) for arc in sorted(leaving)]
    listed = "".join(f"{label or '<eps>'} {number}\n" for label, number in labels.items())
    return {"graph/Gr.fst": b"".join(parts), "graph/words.txt": listed.encode()}


class Decoder:
    """Listens afresh to one stretch of sound."""

    def __init__(self, model: Vosk, language: Mapping[str, bytes], beam: str) -> None:
        self._recogniser = vosk.KaldiRecognizer(model.load(f"{_CAREFUL} {beam}", language), RATE)
        self._recogniser.SetMaxAlternatives(_ALTERNATIVES)
        self._recogniser.SetWords(True)
        self._heard = 0  # samples: Vosk's times run on from one stretch to the next
        self._fed = np.zeros(0, np.int16)  # of the stretch in hand

    def listen(self, samples: NDArray[np.int16]) -> None:
        """Gets on with a stretch that is still growing, so that little is left to do when it ends."""
        if not np.array_equal(self._fed, samples[: len(self._fed)]):
            self._finish()
        self._feed(samples[: len(samples) // _PIECE * _PIECE])

    def _feed(self, samples: NDArray[np.int16]) -> None:
        if len(samples) > len(self._fed):
            self._recogniser.AcceptWaveform(samples[len(self._fed) :].tobytes())
            self._fed = samples

    def _finish(self) -> str:
        self._heard, self._fed = self._heard + len(self._fed), self._fed[:0]
        return str(self._recogniser.FinalResult())

    def guesses(self, samples: NDArray[np.int16], start: float) -> list[Guess]:
        """The best first. `start` is the time of the first sample."""
        self.listen(samples)
        self._feed(samples)
        shift = start - self._heard / RATE
        found = json.loads(self._finish()).get("alternatives", [])
        guesses = []
        for guess in found:
            words: list[Word] = []
            for piece in guess.get("result", []):
                word = Word(piece["word"], piece["start"] + shift, piece["end"] + shift)
                if word.text == _GOES_ON:
                    word = Word(words[-1].text, words.pop().start, word.end)
                words.append(word)
            guesses.append(Guess(tuple(words), found[0]["confidence"] - guess["confidence"]))
        return guesses
