"""Lays rendered sentences out in time, with their thumps, pauses and cover sound."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from narrator.preferences import Preferences
from narrator.script import Cue
from narrator.speaking import effects
from narrator.speaking.voices import RATE, Samples

PIECE = RATE // 50  # the 20 ms in which sound is sent to the speaker
BREATH = 0.2  # seconds between two sentences with no pause of their own
UNDER_SPEECH = 0.6  # of the cover's loudness, so that it does not mask the words as well
RAMP = RATE // 20
LETTERS_A_SECOND = 15  # reading speed, for when nothing can be heard


class Passage(NamedTuple):
    """One cue's sound, a whole number of pieces long."""

    samples: Samples
    speech: range  # the samples in which words are said


def passage(cue: Cue, speech: Samples | None, preferences: Preferences, last: bool) -> Passage:
    """Thumps come first, so that they do not drown the words. With no speech, it leaves time to read."""
    beats = effects.thumps(cue.thumps if preferences.thumps else 0)
    spoken = range(0) if speech is None else range(len(beats), len(beats) + len(speech))
    if speech is None:
        speech = np.zeros(round(RATE * len(cue.text) / LETTERS_A_SECOND / preferences.speed), np.float32)
    rest = round(RATE * (cue.pause or (0 if last else BREATH / preferences.speed)))
    samples = np.concatenate([beats, speech, np.zeros(rest, np.float32)])
    return Passage(preferences.volume * np.pad(samples, (0, PIECE - len(samples) % PIECE)), spoken)


def night(
    cues: Sequence[Cue], takes: Sequence[Samples | None], preferences: Preferences
) -> Iterator[Passage]:
    """If any sentence is missing none is said, since half a night shows roles to the wrong eyes."""
    whole, start = all(speech is not None for speech in takes), 0
    for number, (cue, speech) in enumerate(zip(cues, takes, strict=True), 1):
        samples, spoken = passage(cue, speech if whole else None, preferences, last=False)
        cover = effects.cover(start, len(samples), last=number == len(cues))
        if spoken:
            corners = (spoken.start, spoken.start + RAMP, spoken.stop + RAMP, spoken.stop + 2 * RAMP)
            cover *= np.interp(np.arange(len(cover)), corners, (1, UNDER_SPEECH, UNDER_SPEECH, 1))
        yield Passage(np.clip(samples + preferences.volume * cover, -1, 1), spoken)
        start += len(samples)
