"""Lays rendered sentences out in time, with their thumps, pauses and cover sound."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from narrator.preferences import Preferences
from narrator.script import Cue
from narrator.speaking import effects
from narrator.speaking.voices import RATE, Samples

PIECE = RATE // 50  # the 20 ms in which sound is sent to the speaker
BREATH = 0.2  # seconds between two sentences with no pause of their own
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


def night(cues: Sequence[Cue], takes: Sequence[Samples | None], preferences: Preferences) -> list[Passage]:
    """If any sentence is missing none is said, since half a night shows roles to the wrong eyes."""
    if any(speech is None for speech in takes):
        takes = [None] * len(cues)
    passages = [passage(cue, speech, preferences, False) for cue, speech in zip(cues, takes, strict=True)]
    cover = preferences.volume * effects.cover(sum(len(each.samples) for each in passages))
    for samples, _ in passages:
        np.clip(samples + cover[: len(samples)], -1, 1, out=samples)
        cover = cover[len(samples) :]
    return passages
