"""A sound file as the blocks that a microphone would deliver. It is read a second at a time."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from narrator import locales
from narrator.errors import UserError
from narrator.hearing.block import BLOCK, RATE, Block

_RATES = range(4_000, 768_001)


def blocks(path: Path) -> Iterator[Block]:
    """Raises UserError at once if the file is not a recording. One that is cut short just ends there."""
    words = locales.load("hearing")["recording"]
    try:
        with path.open("rb") as stream:
            if not stream.read(1):
                raise UserError(words["empty"].format(path=path))
        recording = soundfile.SoundFile(path)
    except OSError as error:
        raise UserError(words["unreadable"].format(path=path, reason=error.strerror)) from error
    except (soundfile.SoundFileError, TypeError) as error:  # TypeError: a .raw file has no header
        raise UserError(words["not_audio"].format(path=path)) from error
    if recording.samplerate not in _RATES:
        recording.close()
        raise UserError(words["odd_rate"].format(path=path, rate=recording.samplerate))
    return cut(_mono(recording))


def _mono(recording: soundfile.SoundFile) -> Iterator[NDArray[np.float32]]:
    resampler = soxr.ResampleStream(recording.samplerate, RATE, 1)
    with recording, suppress(soundfile.SoundFileError):
        while len(frames := recording.read(recording.samplerate, "float32", always_2d=True)):
            yield resampler.resample_chunk(np.nan_to_num(frames).clip(-1, 1).mean(axis=1))
    yield resampler.resample_chunk(np.zeros(BLOCK, np.float32), last=True)


def cut(pieces: Iterable[NDArray[np.float32]]) -> Iterator[Block]:
    rest = np.zeros(0, np.int16)
    for piece in pieces:
        rest = np.concatenate([rest, (piece * 32768).round().clip(-32768, 32767).astype(np.int16)])
        while len(rest) >= BLOCK:
            yield Block(rest[:BLOCK])
            rest = rest[BLOCK:]
