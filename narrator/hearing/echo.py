"""Takes the narrator's own voice out of the microphone, so that a player can be heard over it.

Two things are learnt from what was played. The lag from speaker to microphone comes from cross-correlation,
and is checked again and again, since buffers slip. The room's response comes from a linear Kalman filter over
blocks of frequencies (Enzner and Vary's method), which learns slowly while someone else talks. Only the
predicted echo is subtracted, so the player's voice is left as it was. No delay is added, and while the
narrator is silent, blocks pass through untouched.
"""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from narrator.hearing.block import BLOCK, RATE, Block
from narrator.speaking.played import Played
from narrator.speaking.voices import Samples

LONGEST_LAG = round(0.8 * RATE)  # a Bluetooth speaker, and the buffers on both sides
EARLY = RATE // 10  # how far wrong the clocks' estimate may be the other way
LEAD = 64  # samples of the filter that lie before the direct sound
PARTS = 12  # blocks of reverberation that the filter spans
RINGING = round(0.25 * RATE)  # how long words stay recognisable in the room
COMPARED = 32  # blocks in one cross-correlation
CHECK_EVERY = 5  # blocks
CLEAR_PEAK = 12  # times the correlation's spread
DRIFT = 0.998  # how much of the room is expected to be the same a block later


class Room:
    """The filter: predicts a block's echo from what was played."""

    def __init__(self) -> None:
        self._response = np.zeros((PARTS, BLOCK + 1), np.complex64)
        self._prior = np.float32(0.6) ** np.arange(PARTS, dtype=np.float32)[:, None]
        self._doubt = self._prior * np.ones(BLOCK + 1, np.float32)
        self._other = np.zeros(BLOCK + 1, np.float32)  # the power of all that is not echo

    def cancel(self, heard: Samples, played: Samples) -> Samples:
        """`played` is the PARTS + 1 blocks that end with this one."""
        windows = np.lib.stride_tricks.sliding_window_view(played, 2 * BLOCK)[::BLOCK]
        source = np.fft.rfft(windows[::-1])
        rest = heard - np.fft.irfft((self._response * source).sum(axis=0))[BLOCK:]
        error = np.fft.rfft(np.concatenate([np.zeros(BLOCK, np.float32), rest]))

        power = np.abs(source) ** 2
        self._other = 0.5 * self._other + 0.5 * np.abs(error) ** 2
        gain = self._doubt / ((self._doubt * power).sum(axis=0) + 2 * self._other + 1e-7)
        step = np.fft.irfft(gain * source.conj() * error)[:, :BLOCK]
        self._response += np.fft.rfft(2 * step, 2 * BLOCK)
        self._doubt *= DRIFT * (1 - 0.5 * gain * power)
        self._doubt += (1 - DRIFT) * (np.abs(self._response) ** 2 + 1e-4 * self._prior)
        return np.asarray(rest, np.float32)


class Canceller:
    def __init__(self, played: Played) -> None:
        self._played = played
        self._room = Room()
        self._recent: deque[Samples] = deque(maxlen=COMPARED)
        self._count = 0  # samples heard
        self._offset: int | None = None  # from a position in what is heard to its source in what was played

    def clean(self, samples: NDArray[np.int16], at: float) -> Block:
        """The block that ended at `at` on the monotonic clock, without the narrator's voice."""
        heard = (samples / 32768).astype(np.float32)
        self._recent.append(heard)
        self._count += BLOCK
        now = self._played.position(at)
        if not self._played.sounding(now - LONGEST_LAG - PARTS * BLOCK, now + EARLY):
            return Block(samples)
        if self._count % (CHECK_EVERY * BLOCK) == 0:
            self._align(now)
        if self._offset is None or not -EARLY <= now - self._count - self._offset <= LONGEST_LAG:
            return Block(samples, self._played.words(now - LONGEST_LAG - RINGING, now))

        end = self._count + self._offset + LEAD
        self._played.wait_for(end, timeout=0.02)  # after a hold-up, this thread may be the first to run
        source = self._played.samples(end - (PARTS + 1) * BLOCK, end)
        if source.any():
            rest = self._room.cancel(heard, source)
            if rest @ rest < 2 * (heard @ heard):  # else the room has changed, and the prediction is no use
                samples = (rest * 32768).clip(-32768, 32767).astype(np.int16)
        # Up to `now`, because the lag may just have shrunk.
        return Block(samples, self._played.words(end - BLOCK - RINGING, max(end, now)))

    def _align(self, now: int) -> None:
        heard = np.concatenate(self._recent)
        start = now - len(heard) - LONGEST_LAG
        source = self._played.samples(start, now + EARLY)
        size = 1 << len(source).bit_length()
        cross = np.fft.rfft(source, size) * np.fft.rfft(heard, size).conj()
        match = np.abs(np.fft.irfft(cross / (np.abs(cross) + 1e-9))[: LONGEST_LAG + EARLY])
        best = int(match.argmax())
        if match[best] <= CLEAR_PEAK * np.sqrt(np.mean(match**2)):
            return
        origin = start - (self._count - len(heard))
        held = -1 if self._offset is None else self._offset - origin
        # A strong reflection is no reason to move: only the old peak's fading is.
        if not 0 <= held < len(match) or match[held] < match[best] / 2:
            self._offset = origin + best
