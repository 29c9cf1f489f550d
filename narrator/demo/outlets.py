"""Where the demo's sound goes. An outlet takes a stretch of sound once the one before has been played."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile

from narrator import locales
from narrator.devices.notices import notice
from narrator.errors import UserError
from narrator.speaking.voices import RATE, Samples

Outlet = Callable[[Samples], None]


@contextmanager
def sound_file(path: Path) -> Iterator[Outlet]:
    parts: list[Samples] = []
    try:
        stream = path.open("wb")
    except OSError as error:
        raise UserError(notice("voice", "unwritable", path=path, reason=error.strerror).text) from error
    with stream:
        yield parts.append
        ending = path.suffix[1:].upper()
        with soundfile.SoundFile(
            stream, "w", RATE, 1, format=ending if ending in ("FLAC", "OGG", "MP3") else "WAV"
        ) as file:
            for part in parts:
                file.write(np.clip(part, -1, 1))


@contextmanager
def loudspeaker(name: str) -> Iterator[Outlet]:
    try:
        import sounddevice

        sounddevice.check_output_settings(name or None, channels=1, samplerate=RATE)
    except Exception:  # without PortAudio, even sounddevice's own error cannot be imported
        print(locales.load("demo")["screen"]["silent"], file=sys.stderr)
        yield lambda _: None
        return

    def play(samples: Samples) -> None:
        sounddevice.wait()
        sounddevice.play(samples, RATE, device=name or None)

    yield play
    sounddevice.wait()
