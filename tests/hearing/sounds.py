"""Synthetic speech, and real ears to hear it with."""

from dataclasses import replace
from functools import cache, lru_cache
from unittest.mock import patch

import numpy as np
import onnxruntime
import soxr

from narrator.hearing.block import RATE
from narrator.hearing.ears import Ears
from narrator.hearing.recording import cut
from narrator.speaking import piper_engine, voices
from narrator.speaking.pronunciation import pronounceable
from narrator.storage import models
from scripts.hearing import corpus

NAMES = ["Alice", "Ben", "Carol", "David", "Emma", "Frank", "Grace"]
BOTH = ("vosk", "moonshine")


def position(phase, names=NAMES, **fields):
    return replace(corpus.position(phase, names, []), **fields)


@cache
def _piper(voice):
    return piper_engine._load(str(models.find(voice)))


@cache
def speech(text, voice="ljspeech"):
    """Without Piper's random variation, so that every run hears the same sound."""
    with patch.multiple(piper_engine, NOISE=0, RHYTHM_NOISE=0):
        sound = piper_engine._say(_piper(voice), pronounceable(text, voice), 1, onnxruntime.RunOptions())
    return soxr.resample(voices._polished(sound), voices.RATE, RATE)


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
