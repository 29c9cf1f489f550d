"""The two listeners behind one door, either of which may be missing."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from narrator.dialogue.language import WordGraph
from narrator.hearing.expectation import Expectation
from narrator.hearing.kaldi import NARROW_BEAM, WIDE_BEAM, Decoder, Vosk, language_files
from narrator.hearing.moonshine import Moonshine
from narrator.hearing.network import open_network, plain_network
from narrator.hearing.spelling import Words

_Key = tuple[WordGraph, WordGraph | None, int]


class Listeners:
    def __init__(self, wake: Words, vosk: Path | None, moonshine: Path | None) -> None:
        self.wake = wake
        self.moonshine = _load(Moonshine, moonshine)
        self.vosk = _load(Vosk, vosk)
        self.names = tuple(name for name in ("vosk", "moonshine") if getattr(self, name))
        self._language = lru_cache(maxsize=24)(self._new_language)
        self._decoders: dict[bool, tuple[_Key, Decoder]] = {}

    def decoder(self, expected: Expectation, plain: bool = False) -> Decoder:
        assert self.vosk
        key = expected.plain, None if plain else expected.full, expected.position.game.table.players
        if plain in self._decoders and self._decoders[plain][0] != key:
            del self._decoders[plain]  # first, because each holds a copy of the model
        if plain not in self._decoders:
            self._decoders[plain] = (
                key,
                Decoder(self.vosk, self._language(*key), WIDE_BEAM if plain else NARROW_BEAM),
            )
        return self._decoders[plain][1]

    def _new_language(self, plain: WordGraph, full: WordGraph | None, seats: int) -> dict[str, bytes]:
        assert self.vosk
        wake = self.wake
        network = open_network(plain, full, seats, wake) if full else plain_network(plain, seats, wake)
        return language_files(self.vosk, network)


def _load[Model](kind: Callable[[Path], Model], folder: Path | None) -> Model | None:
    try:
        return kind(folder) if folder else None
    except Exception:  # each library has its own errors for a damaged file, and Vosk's is a bare Exception
        return None
