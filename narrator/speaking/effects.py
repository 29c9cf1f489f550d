"""The night's generated sounds: the cover, and thumps.

The cover is soft rain, which masks sleeves and chairs, under slow chords and a harp. It is one seamless loop
that knows nothing of the script, so it is the same at every step and gives nothing away.
"""

from functools import cache

import numpy as np

from narrator.speaking.voices import RATE, Samples

BAR = 4 * RATE
CHORDS = ((50, 57, 62, 65), (46, 53, 62, 65), (53, 57, 60, 65), (48, 55, 60, 64))  # MIDI: Dm, B flat, F, C
HARP = (0, 2, 1, 3, 2, 1, 3, 2)  # which note of the chord, through one bar
RAIN, PAD, PLUCK = 0.016, 0.010, 0.022
FADE = RATE // 4
THUMP_GAP = 0.45  # seconds


def _tone(note: int, seconds: Samples) -> Samples:
    phase = np.float32(2 * np.pi * 440 * 2 ** ((note - 69) / 12)) * seconds
    return np.asarray(np.sin(phase) + 0.25 * np.sin(2 * phase), np.float32)


@cache
def loop() -> Samples:
    length = BAR * len(CHORDS)
    hertz = np.fft.rfftfreq(length, 1 / RATE)
    slope = hertz / (hertz + 150) / np.sqrt(hertz + 300) / (1 + (hertz / 6000) ** 2)
    rain = np.fft.irfft(slope * np.exp(2j * np.pi * np.random.default_rng(0).random(len(hertz))))

    music = np.zeros(2 * length, np.float32)
    seconds = (np.arange(2 * BAR) / RATE).astype(np.float32)
    swell = np.hanning(2 * BAR).astype(np.float32)
    ring = seconds[: BAR // 2]
    decay = np.exp(-3 * ring) * np.minimum(ring * 100, 1) * (1 - ring / ring[-1])
    for bar, chord in enumerate(CHORDS):
        start = bar * BAR
        music[start : start + 2 * BAR] += PAD * swell * sum(_tone(note, seconds) for note in chord)
        for beat, step in enumerate(HARP):
            at = start + BAR // 2 + beat * BAR // len(HARP)
            music[at : at + len(ring)] += PLUCK * decay * _tone(chord[step] + 12, ring)
    return np.asarray(RAIN * rain / rain.std() + music[:length] + music[length:], np.float32)


def cover(start: int, length: int, last: bool) -> Samples:
    """A stretch of cover. It fades in at the night's start, and out at the end of the `last` stretch."""
    at = np.arange(start, start + length)
    fade = np.minimum(at, at[-1] - at) if last else at
    return np.asarray(loop().take(at, mode="wrap") * np.minimum(fade / FADE, 1), np.float32)


def thumps(count: int) -> Samples:
    """Drum beats that fall from 150 to 60 Hz, so that even a small speaker gives some of each."""
    seconds = np.arange(round(THUMP_GAP * RATE)) / RATE
    phase = 2 * np.pi * np.cumsum(60 + 90 * np.exp(-20 * seconds)) / RATE
    shape = np.exp(-9 * seconds) * (1 - seconds / THUMP_GAP)
    return np.tile(0.9 * np.sin(phase) * shape, count).astype(np.float32)
