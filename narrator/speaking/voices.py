"""Text to samples, in a Piper voice or the system's own.

Each engine runs in a child process with a time limit. What comes back is checked, trimmed of silence and
brought to one loudness, so that the voices are interchangeable.
"""

import io
import threading
from collections.abc import Callable
from functools import cache

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from narrator.devices.notices import notice
from narrator.devices.worker import Worker
from narrator.errors import UserError
from narrator.speaking.pronunciation import pronounceable
from narrator.storage import models

RATE = 22_050
SYSTEM = "system"
LOUDNESS = 0.16  # root mean square of a sentence, where its peaks allow
LIMIT = 6.0  # seconds an engine may take for a short sentence
LOADING = 20.0  # and for Piper, to load as well

Samples = NDArray[np.float32]


class VoiceError(UserError):
    """The engine is missing, crashed, hung or made no sound."""


class Interrupted(Exception):
    """The sentence was given up for a more urgent one."""


def candidates(preferred: str = "") -> list[str]:
    """The voices to try, best first: a Piper voice if there is one, then the system's."""
    names = [] if preferred == SYSTEM or not models.piper_installed() else [preferred, *models.VOICES]
    piper = next((name for name in names if name in models.VOICES and models.find(name)), None)
    return [piper, SYSTEM] if piper else [SYSTEM]


class Voice:
    """Starts loading when made. One thread renders; any thread may `wake` or `close` it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._serial = 0
        self._loaded = name == SYSTEM
        self._worker = self._start()

    def render(self, text: str, speed: float, unwanted: Callable[[], bool] = lambda: False) -> Samples:
        """`unwanted` is asked again after each `wake`."""
        spoken = pronounceable(text, self.name)
        if not any(character.isalnum() for character in spoken):
            return np.zeros(RATE // 10, np.float32)
        try:
            return _polished(self._ask(spoken, speed, unwanted))
        except (EOFError, TimeoutError, ValueError, soundfile.SoundFileError) as error:
            self.close()
            raise VoiceError(notice("voice", "failed", name=self.name).text) from error

    def wake(self) -> None:
        self._worker.wake()

    def close(self) -> None:
        self._worker.close()

    def _start(self) -> Worker:
        if self.name == SYSTEM:
            return Worker("narrator.speaking.system_engine")
        return Worker("narrator.speaking.piper_engine", str(models.find(self.name)))

    def _ask(self, spoken: str, speed: float, unwanted: Callable[[], bool]) -> bytes:
        self._serial += 1
        self._worker.send((self._serial, spoken, speed))
        limit = (LIMIT if self._loaded else LOADING) + len(spoken) / 30
        # The system's engine cannot be cut short, but it is quick.
        while self.name == SYSTEM or not unwanted():
            answer: tuple[int, bytes] | None = self._worker.receive(limit)
            if answer and answer[0] == self._serial:
                self._loaded = True
                if self.name == SYSTEM:
                    self._worker = self._start()
                return answer[1]
        raise Interrupted


def _polished(file: bytes) -> Samples:
    sound, rate = soundfile.read(io.BytesIO(file), dtype="float32", always_2d=True)
    samples: Samples = soxr.resample(sound.mean(axis=1), rate, RATE)
    peak = np.abs(samples).max(initial=0)
    if peak < 0.001:
        raise ValueError("no sound")
    loud = np.flatnonzero(np.abs(samples) > peak / 100)
    samples = samples[max(0, loud[0] - RATE // 100) : loud[-1] + RATE // 25]
    gain = min(LOUDNESS / np.sqrt(np.mean(samples**2)), 0.95 / peak)
    return np.asarray(samples * gain, np.float32)


_rendering = threading.Lock()
_voice = cache(Voice)


def render(text: str, voice: str = "", speed: float = 1.0) -> Samples:
    """Mono samples at RATE in the named voice, or the best one installed. No cache and no fallback."""
    if voice and voice not in candidates(voice):
        raise VoiceError(notice("voice", "missing", name=voice).text)
    with _rendering:
        try:
            return _voice(voice or candidates()[0]).render(text, speed)
        except VoiceError:
            _voice.cache_clear()
            raise
