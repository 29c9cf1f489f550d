"""The microphone as an endless run of blocks.

The link keeps a device open whenever there is one. Its thread removes the narrator's own voice from each
block and queues it; while there is no device, `blocks` simply waits.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue

import numpy as np
from numpy.typing import NDArray

from narrator.devices.link import Link
from narrator.devices.messages import Absent, Captured, Lost, Message, Opened
from narrator.devices.notices import Notice, notice
from narrator.hearing.block import BLOCK, RATE, Block
from narrator.hearing.echo import Canceller
from narrator.preferences import Preferences
from narrator.speaking.played import Played
from narrator.speaking.speaker import Speaker

BLOCKS_A_SECOND = RATE / BLOCK
ZEROS = round(5 * BLOCKS_A_SECOND)  # a working microphone always has some hiss
BACKLOG = round(10 * BLOCKS_A_SECOND)  # a callout older than this is better lost than acted on
OVERFLOWS = 3  # one or two come with every start and wake
FLOOR = -60  # decibels below full scale at which the level shows nothing


def decibels(samples: NDArray[np.int16]) -> float:
    """Loudness, where 0 is full scale."""
    return float(10 * np.log10(np.mean((samples / 32768) ** 2) + 1e-12))


class Microphone:
    def __init__(
        self, preferences: Preferences, speaker: Speaker | None, report: Callable[[Notice], None]
    ) -> None:
        self.level = 0.0  # 0 to 1, on a scale of decibels
        self.device: Opened | None = None
        self.settled = threading.Event()  # it is known whether there is a device
        self._report = report
        self._canceller = Canceller(speaker.played if speaker else Played())
        self._blocks: SimpleQueue[Block | None] = SimpleQueue()
        self._read = False  # whether anyone is taking blocks yet
        self._ever_heard = False
        self._zeros = self._overflows = 0
        self._told: set[str] = set()
        self._link = Link("microphone", preferences.microphone, (RATE, BLOCK), self._on_card, report)

    def blocks(self) -> Iterator[Block]:
        """Waits for each block, and ends on `close`."""
        self._read = True
        while block := self._blocks.get():
            yield block
        self._blocks.put(None)

    def configure(self, preferences: Preferences) -> None:
        self._link.choose(preferences.microphone)

    def close(self) -> None:
        self._link.close()
        self._discard()
        self._blocks.put(None)

    def _on_card(self, message: Message) -> None:
        match message:
            case Captured():
                self._capture(message)
            case Opened():
                self.device = message
            case Lost() | Absent():
                self.device, self.level = None, 0.0
        self.settled.set()

    def _capture(self, captured: Captured) -> None:
        samples = np.frombuffer(captured.samples, np.int16)
        self.level = max(1 - decibels(samples) / FLOOR, 0.9 * self.level - 0.001, 0.0)

        self._zeros = 0 if samples.any() else self._zeros + 1
        self._ever_heard = self._ever_heard or not self._zeros
        told = self._told & {"zeros", "deaf"}
        if self._zeros == ZEROS and not told:
            # One that has worked may only be gated by its driver, which is not worth saying aloud.
            self._tell_once("zeros" if self._ever_heard else "deaf")
        elif not self._zeros and told:
            self._tell_once("sound")

        self._overflows += captured.overflowed
        behind = self._blocks.qsize() >= BACKLOG
        if behind:
            self._discard()
        if self._overflows >= OVERFLOWS or (behind and self._read):
            self._tell_once("overflow")
        self._blocks.put(self._canceller.clean(samples, captured.at))

    def _discard(self) -> None:
        with suppress(Empty):
            while self._blocks.get_nowait():
                pass
            self._blocks.put(None)  # the end is not to be discarded

    def _tell_once(self, what: str) -> None:
        if what not in self._told:
            self._told.add(what)
            self._report(notice("microphone", what))
