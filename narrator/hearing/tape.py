"""The last few seconds of sound, and how loud each block of it was. Older sound is forgotten.

Times are seconds since listening began. Levels are decibels in the band where speech is strongest, so
only their differences mean anything. Faint sound is kept turned up, because Vosk hears it worse.
"""

from collections import deque
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from narrator.hearing.block import BLOCK, RATE, Block

STEP = BLOCK / RATE
_KEPT = round(24 / STEP)
_WINDOW = np.hanning(BLOCK) ** 0.5
_SPEECH_BAND = slice(200 * BLOCK // RATE, 5000 * BLOCK // RATE)
_PEAK, _MOST_GAIN = 8000, 30  # recent peaks are brought up to this, a quarter of full scale
_FADE = 10 ** (-0.3 * STEP / 20)  # a peak is forgotten at 0.3 decibels a second


class Tape:
    def __init__(self) -> None:
        self._blocks: deque[Block] = deque(maxlen=_KEPT)
        self._levels: deque[float] = deque(maxlen=_KEPT)
        self._count = 0
        self._peak = 0.0

    @property
    def now(self) -> float:
        return self._count * STEP

    def add(self, block: Block) -> None:
        spectrum = np.fft.rfft(block.samples * _WINDOW, BLOCK)[_SPEECH_BAND]
        self._levels.append(float(10 * np.log10(1 + np.sum(np.abs(spectrum) ** 2) / BLOCK**2)))
        samples = block.samples.astype(np.float32)
        self._peak = max(self._peak * _FADE, float(np.abs(samples).max()), _PEAK / _MOST_GAIN)
        gain = max(_PEAK / self._peak, 1)
        self._blocks.append(replace(block, samples=(samples * gain).astype(np.int16)))
        self._count += 1

    def sound(self, start: float, end: float) -> NDArray[np.int16]:
        return np.concatenate([block.samples for block in self._between(self._blocks, start, end)])

    def levels(self, start: float, end: float) -> NDArray[np.float64]:
        return np.array(self._between(self._levels, start, end))

    def level(self, start: float, end: float, percentile: int) -> float:
        levels = sorted(self._between(self._levels, start, end))
        return levels[(len(levels) - 1) * percentile // 100]

    def talk(self) -> float:
        """The level of the table's talk. A microphone's first moments, often silent, don't count."""
        return self.level(max(self.now - 12, 0.6), self.now, 22)

    def own_words(self, start: float, end: float) -> str:
        """All that the narrator itself may have been saying."""
        said = dict.fromkeys(block.own_words for block in self._between(self._blocks, start, end))
        return " ".join(filter(None, said))

    def _between[T](self, items: deque[T], start: float, end: float) -> list[T]:
        """Never empty: a stretch that is off the tape gives the nearest block."""
        oldest = self._count - len(items)
        first = min(max(round(start / STEP) - oldest, 0), len(items) - 1)
        return list(islice(items, first, max(round(end / STEP) - oldest, first + 1)))
