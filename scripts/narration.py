"""The real `narrator play --json`, hosting in a virtual room, and a synthetic table that calls out to it."""

import itertools
import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import numpy as np

from narrator.speaking import voices
from narrator.storage import models
from scripts.room import RECORDING_RATE, Recording, Room

PLAYERS = "Alice,Ben,Carol,David,Emma"
TABLE_VOICES = (("john", 1.0), ("ljspeech", 1.1), ("john", 1.1))
AUDIBLE = 0.004
PATIENCE = 120.0  # seconds

Reply = dict[str, Any]


class Narration:
    def __init__(self, room: Room, recording: Recording, home: Path, *flags: str) -> None:
        if missing := [name for name in models.wanted() if not models.find(name)]:
            raise RuntimeError(f"Missing models: {', '.join(missing)}. Run `python scripts/prepare.py`.")
        self._room, self._recording = room, recording
        self._voices = itertools.cycle(TABLE_VOICES)
        self.replies: list[Reply] = []
        self.notices: list[str] = []
        self.launched = self._replied = recording.seconds
        self.process = subprocess.Popen(
            [sys.executable, "-m", "narrator", "play", "--json", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=room.environment | {"NARRATOR_HOME": str(home)},
            text=True,
            start_new_session=True,  # so that all its processes can be signalled at once
        )
        threading.Thread(target=self._read_replies, daemon=True).start()
        threading.Thread(target=self.notices.extend, args=(self.process.stderr,), daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    @property
    def state(self) -> Reply:
        return dict(self.replies[-1]["state"])

    def until(self, condition: Callable[[], object], seconds: float = PATIENCE) -> None:
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError(f"after {self.replies[-2:]}, {self.notices}")
            time.sleep(0.02)

    def sound_after(self, seconds: float) -> float:
        """When, on the recording, the room is next not silent."""
        self.until(lambda: (np.abs(self._recording.since(seconds)) > AUDIBLE).any())
        return seconds + float(np.argmax(np.abs(self._recording.since(seconds)) > AUDIBLE)) / RECORDING_RATE

    def until_quiet(self, seconds: float = 0.8) -> None:
        def quiet() -> bool:
            return bool(np.abs(self._recording.since(self._recording.seconds - seconds)).max() < AUDIBLE)

        self.until(quiet)

    def until_reply_ends(self, seconds: float = 0.8) -> None:
        self.sound_after(self._replied)
        self.until_quiet(seconds)

    def type(self, line: str) -> None:
        print(line, file=self.process.stdin, flush=True)

    def speak(self, words: str) -> float:
        """Says it at the narrator's own loudness. Returns when it ended, if the room was silent before."""
        samples = 0.8 * voices.render(words, *next(self._voices))
        first, last = np.flatnonzero(np.abs(samples) > AUDIBLE)[[0, -1]]
        before = self._recording.seconds
        self._room.play(samples, voices.RATE)
        return self.sound_after(before) + float(last - first) / voices.RATE

    def call(self, words: str, seconds: float = 10) -> tuple[Reply, float]:
        """Calls out into a silent room. Returns the reply, and how many seconds later it began."""
        count = len(self.replies)
        ended = self.speak(words)
        self.until(lambda: len(self.replies) > count, seconds)
        return self.replies[count], self.sound_after(ended + 0.05) - ended

    def _read_replies(self) -> None:
        for line in self.process.stdout or ():
            self._replied = self._recording.seconds
            self.replies.append(json.loads(line))
