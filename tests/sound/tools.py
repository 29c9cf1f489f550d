"""What the sound tests watch and listen with."""

import json
import threading
import time
from functools import cache

import numpy as np
import psutil
import vosk

from narrator.speaking.events import Began, Ended, Notice
from narrator.storage import models


def until(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def children(word):
    """This process's workers whose command holds `word`."""
    return [
        child
        for child in psutil.Process().children()
        if child.status() != psutil.STATUS_ZOMBIE and word in " ".join(child.cmdline()[3:5])
    ]


@cache
def _vosk():
    vosk.SetLogLevel(-1)
    return vosk.Model(str(models.find("vosk")))


def transcribe(samples, rate=16_000, phrases=()):
    grammar = [json.dumps([*phrases, "[unk]"])] if phrases else []
    listener = vosk.KaldiRecognizer(_vosk(), rate, *grammar)
    if samples.dtype != np.int16:
        samples = (samples.clip(-1, 1) * 32767).astype(np.int16)
    silence = bytes(rate // 2 * 2)
    listener.AcceptWaveform(silence + samples.tobytes() + silence)
    return json.loads(listener.FinalResult())["text"]


class Log(list):
    """Reported events."""

    def ended(self, tag):
        """Waits for the saying's end, and returns whether it was whole."""
        (end,) = until(lambda: [event for event in self if isinstance(event, Ended) and event.tag == tag])
        return end.whole

    def began(self, tag):
        return [event.index for event in self if isinstance(event, Began) and event.tag == tag]

    def notices(self, words=""):
        return [event.text for event in self if isinstance(event, Notice) and words in event.text]


class Ear:
    def __init__(self, microphone):
        self.microphone = microphone
        self.blocks = []
        self.thread = threading.Thread(target=self._collect, daemon=True)
        self.thread.start()

    def _collect(self):
        for block in self.microphone.blocks():
            self.blocks.append(block)

    def more(self, count=20):
        wanted = len(self.blocks) + count
        until(lambda: len(self.blocks) >= wanted)

    def during(self, action):
        """The samples heard while `action` runs."""
        self.more(5)
        start = len(self.blocks)
        action()
        self.more()
        return np.concatenate([block.samples for block in self.blocks[start:]])
