"""The night as a sound file."""

import io
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import soundfile

from narrator.devices.notices import Notice, notice
from narrator.errors import UserError
from narrator.preferences import Preferences
from narrator.script import Cue
from narrator.speaking import mix
from narrator.speaking.studio import Studio
from narrator.speaking.voices import RATE


def write_night(cues: Sequence[Cue], path: Path, preferences: Preferences) -> None:
    """The file's ending chooses FLAC, Ogg or MP3; any other gives WAV."""
    notices: list[Notice] = []
    with closing(Studio(preferences, notices.append)) as studio:
        takes = [studio.order(cue.text).result() for cue in cues]
    if any(speech is None for speech in takes):
        raise UserError(notice("voice", "none").text)
    for news in notices:
        print(news.text, file=sys.stderr)
    ending = path.suffix[1:].upper()
    kind = ending if ending in ("FLAC", "OGG", "MP3") else "WAV"
    file = io.BytesIO()
    with soundfile.SoundFile(file, "w", RATE, 1, format=kind) as sound:
        for samples, _ in mix.night(cues, takes, preferences):
            sound.write(samples)
    try:
        path.write_bytes(file.getvalue())
    except OSError as error:
        raise UserError(notice("voice", "unwritable", path=path, reason=error.strerror).text) from error
