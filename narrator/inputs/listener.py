"""Runs the ears on their own thread, on the microphone or on a recording that stands in for it."""

import threading
from collections.abc import Iterable

from narrator import locales
from narrator.dialogue.position import Position
from narrator.hearing.block import BLOCK, RATE, Block
from narrator.inputs.inbox import Closed, Heard, Inbox
from narrator.speaking.events import Notice
from narrator.storage import models

LISTENERS = ("vosk", "moonshine")


class Listener:
    """A recording is heard as fast as the machine allows, and waits while the narrator speaks."""

    def __init__(self, inbox: Inbox, wake: str, blocks: Iterable[Block], recording: bool) -> None:
        self.recording = recording
        self.seconds = 0.0  # of audio heard
        self._inbox, self._wake, self._blocks = inbox, wake, blocks
        self._position: Position | None = None
        self._downloading = {name for name in LISTENERS if not models.find(name)}
        self._news = threading.Event()  # a download has ended
        self._told: set[str] = set()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="listener", daemon=True)

    def expect(self, position: Position) -> None:
        first, self._position = self._position is None, position
        if first:
            self._thread.start()

    def download_ended(self, name: str) -> None:
        if name in self._downloading:
            self._downloading = self._downloading - {name}
            self._news.set()

    def close(self) -> None:
        """Native decoders must not be at work while Python shuts down."""
        self._closed = True
        if self._thread.is_alive():
            self._thread.join(timeout=0.1 if self.recording else 3)

    def _run(self) -> None:
        try:
            self._listen()
        except Exception as error:
            self._inbox.put(error)
        if self.recording:
            self._inbox.put(Closed("recording"))

    def _listen(self) -> None:
        from narrator.hearing.ears import Decision, Ears

        def load() -> Ears:
            self._news.clear()
            ears = Ears(self._wake, *map(models.find, LISTENERS))
            self._report(len(ears.listeners))
            return ears

        def deliver(decisions: list[Decision], position: Position) -> None:
            for decision in decisions:
                self._inbox.put(Heard(decision, position))
                if self.recording:
                    self._inbox.wait_turn(quiet=True)

        while self.recording and self._downloading == set(LISTENERS):
            self._news.wait(0.1)
        ears, expected = load(), None
        if self.recording:
            self._inbox.wait_turn(quiet=True)
        for block in self._blocks:
            if self._closed:
                return
            if self._news.is_set():
                ears, expected = load(), None
            position = self._position
            assert position
            if position is not expected:
                ears.expect(expected := position)
            self.seconds += BLOCK / RATE
            deliver(ears.feed(block), position)
        if expected and not self._closed:
            deliver(ears.finish(), expected)

    def _report(self, listeners: int) -> None:
        """Says each shortfall once, and not while a download may still mend it."""
        key = ("none", "one", "both")[listeners]
        if self._downloading:
            key = "" if listeners else "coming"
        if key and key not in self._told and (key != "both" or self._told):
            self._told.add(key)
            text = locales.load("lines")["listening"][key]
            self._inbox.put(Notice(text, spoken=text))
