"""Sentences already rendered: the latest in memory, and more on disk for the next evening.

Both are bounded, and drop what has gone unused the longest. The disk is only a help: a file that cannot be
read is rendered again, and one that cannot be written is done without.
"""

import hashlib
import os
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from narrator.devices.notices import Notice, notice
from narrator.speaking.pronunciation import pronounceable
from narrator.speaking.voices import Samples
from narrator.storage import folders

FORMAT = 2  # raise it when the same words would be rendered differently
MEMORY_BYTES = 16_000_000
DISK_BYTES = 200_000_000
PRUNE_EVERY = 100  # files written


def key(text: str, voice: str, speed: float) -> str:
    return hashlib.sha256(f"{FORMAT} {voice} {speed:.2f} {pronounceable(text, voice)}".encode()).hexdigest()[
        :32
    ]


class Cache:
    """For one thread."""

    def __init__(self, report: Callable[[Notice], None]) -> None:
        self._report = report
        self._folder = folders.cache() / "speech"
        self._memory: OrderedDict[str, Samples] = OrderedDict()
        self._written = 0
        self._warned = False

    def get(self, key: str) -> Samples | None:
        if key not in self._memory:
            path = self._folder / f"{key}.npy"
            try:
                self._remember(key, np.load(path).astype(np.float32) / 32767)
            except OSError, ValueError, EOFError:
                return None
            with suppress(OSError):
                path.touch()
        self._memory.move_to_end(key)
        return self._memory[key]

    def put(self, key: str, samples: Samples) -> None:
        self._remember(key, samples)
        partial = self._folder / f"{key}.{os.getpid()}.npy"
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            np.save(partial, (samples * 32767).astype(np.int16))
            partial.replace(self._folder / f"{key}.npy")
        except OSError:
            with suppress(OSError):
                partial.unlink()
            if not self._warned:
                self._warned = True
                self._report(notice("voice", "no_cache", folder=self._folder))
            return
        if self._written % PRUNE_EVERY == 0:
            with suppress(OSError):  # another narrator may be pruning too
                self._prune()
        self._written += 1

    def _remember(self, key: str, samples: Samples) -> None:
        self._memory[key] = samples
        while len(self._memory) > 1 and sum(kept.nbytes for kept in self._memory.values()) > MEMORY_BYTES:
            self._memory.popitem(last=False)

    def _prune(self) -> None:
        files = {path: path.stat() for path in self._folder.glob("*.npy")}
        total = 0
        for path in sorted(files, key=lambda path: -files[path].st_mtime):
            total += files[path].st_size
            if total > DISK_BYTES:
                path.unlink()
