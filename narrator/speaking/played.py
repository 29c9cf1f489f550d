"""The last few seconds that went to the speaker, for the microphone to recognise and remove.

Positions count samples at the microphone's rate since the start, silence included, so that the distance
between a sound and its echo stays the same while both streams run.
"""

import threading
from collections import deque

import numpy as np

from narrator.hearing.block import RATE
from narrator.speaking.voices import Samples

PIECE = RATE // 50
KEPT = 500  # pieces: ten seconds
SILENCE = np.zeros(PIECE, np.float32)


class Played:
    """Written by the speaker's thread, read by the microphone's."""

    def __init__(self) -> None:
        self._pieces: deque[tuple[Samples, str]] = deque(maxlen=KEPT)
        self._count = 0
        self._at = 0.0
        self._changed = threading.Condition()

    def add(self, samples: Samples, words: str, at: float) -> None:
        with self._changed:
            self._pieces.append((samples, words))
            self._count += 1
            self._at = at
            self._changed.notify_all()

    def position(self, at: float) -> int:
        """Roughly what was being sent at that time on the monotonic clock."""
        with self._changed:
            return self._count * PIECE + round((at - self._at) * RATE)

    def wait_for(self, position: int, timeout: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._count * PIECE >= position, timeout)

    def samples(self, start: int, end: int) -> Samples:
        joined = np.concatenate([samples for samples, _ in self._between(start, end)])
        return joined[start % PIECE :][: end - start]

    def sounding(self, start: int, end: int) -> bool:
        return any(samples is not SILENCE for samples, _ in self._between(start, end))

    def words(self, start: int, end: int) -> str:
        return " ".join(dict.fromkeys(words for _, words in self._between(start, end) if words))

    def _between(self, start: int, end: int) -> list[tuple[Samples, str]]:
        with self._changed:
            first = self._count - len(self._pieces)
            return [
                self._pieces[index - first] if first <= index < self._count else (SILENCE, "")
                for index in range(start // PIECE, -(-end // PIECE))
            ]
