"""The two listeners behind one door, either of which may be missing."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from narrator.dialogue.language import WordGraph
from narrator.hearing.expectation import Expectation, grammar
from narrator.hearing.kaldi import Decoder, Vosk
from narrator.hearing.moonshine import Moonshine
from narrator.hearing.spelling import Words

_Model = TypeVar("_Model")


class Listeners:
    def __init__(self, wake: Words, vosk: Path | None, moonshine: Path | None) -> None:
        self.wake = wake
        self.moonshine = _load(Moonshine, moonshine)
        self.vosk = _load(Vosk, vosk)
        self.names = tuple(name for name in ("vosk", "moonshine") if getattr(self, name))
        self._decoder = lru_cache(maxsize=6)(self._new_decoder)

    def decoder(self, expected: Expectation, full: bool) -> Decoder:
        return self._decoder(expected.plain, expected.full if full else None)

    def _new_decoder(self, plain: WordGraph, full: WordGraph | None) -> Decoder:
        assert self.vosk
        return Decoder(self.vosk, grammar(plain, full, self.wake))


def _load(kind: Callable[[Path], _Model], folder: Path | None) -> _Model | None:
    try:
        return kind(folder) if folder else None
    except Exception:  # each library has its own errors for a damaged file, and Vosk's is a bare Exception
        return None
