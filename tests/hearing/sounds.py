"""Synthetic speech, and real ears to hear it with."""

from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
import soxr

from narrator.hearing.block import RATE
from narrator.hearing.ears import Ears
from narrator.hearing.recording import cut
from narrator.speaking import voices
from narrator.storage import models
from scripts.hearing import corpus

NAMES = ["Alice", "Ben", "Carol", "David", "Emma", "Frank", "Grace"]
BOTH = ("vosk", "moonshine")


def position(phase, names=NAMES, **fields):
    return replace(corpus.position(phase, names, []), **fields)


@cache
def speech(text, voice="ljspeech"):
    return soxr.resample(voices.render(text, voice), voices.RATE, RATE)


def sound(*parts):
    """Each part is words, samples or seconds of pause. A faint hiss lies under them all."""
    laid = [np.zeros(int(part * RATE)) if isinstance(part, float) else part for part in (1.0, *parts, 1.6)]
    joined = np.concatenate([speech(part) if isinstance(part, str) else part for part in laid])
    return (joined + np.random.default_rng(0).normal(0, 0.001, len(joined))).astype(np.float32)


@lru_cache(maxsize=2)
def ears(listeners=BOTH, wake="narrator"):
    loaded = Ears(wake, *(models.find(name) if name in listeners else None for name in BOTH))
    assert loaded.listeners == listeners
    return loaded


def hear(samples, at, own_words="", using=None):
    using = using or ears()
    using.expect(at)
    return list(using.hear(replace(block, own_words=own_words) for block in cut([samples])))


def acts(decisions):
    return [(decision.action, corpus.means(decision.reading.meaning)) for decision in decisions]
