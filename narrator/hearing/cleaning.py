"""Turns down the room's echo and the table's talk. It helps and harms by turns: a good second opinion."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

_SIZE, _HOP = 512, 128
_WINDOW = np.hanning(_SIZE + 1)[:-1]
_ECHO = np.r_[np.zeros(6), 0.045 * 0.85 ** np.arange(20)]  # the share of each earlier frame that still rings
_TALK = 1.0
_FLOOR = 0.15


def _spectra(samples: NDArray[np.int16]) -> NDArray[np.complex128]:
    return np.fft.rfft(sliding_window_view(np.pad(samples, _SIZE), _SIZE)[::_HOP] * _WINDOW)


def _delayed(power: NDArray[np.float64], shares: NDArray[np.floating]) -> NDArray[np.float64]:
    earlier = sliding_window_view(np.pad(power, ((len(shares) - 1, 0), (0, 0))), len(shares), axis=0)
    return earlier @ shares[::-1]


def cleaned(samples: NDArray[np.int16], before: NDArray[np.int16]) -> NDArray[np.int16]:
    """`before` is the sound that led up to them, which shows what the talk is like."""
    spectra = _spectra(samples)
    power = np.abs(spectra) ** 2
    unwanted = _TALK * np.median(np.abs(_spectra(before)) ** 2, axis=0) + _delayed(power, _ECHO)
    gain = np.sqrt(np.maximum(1 - unwanted / (_delayed(power, 0.5 ** np.arange(1, 6)) + 1), _FLOOR))
    sound = np.zeros(len(samples) + 2 * _SIZE)
    for at, frame in enumerate(np.fft.irfft(spectra * gain) * _WINDOW / 1.5):
        sound[at * _HOP : at * _HOP + _SIZE] += frame
    return sound[_SIZE:-_SIZE].clip(-32768, 32767).astype(np.int16)
