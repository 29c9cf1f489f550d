"""Keeps a speaker or microphone open, for as long as there is one to open.

A thread starts the process in card.py and passes its messages on. When the stream ends or falls silent it
starts another at once, and keeps trying. The table is told when a device goes and when it is back, once each.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from narrator.devices.messages import STALL, Absent, Device, Kind, Lost, Message, Opened, matching
from narrator.devices.notices import Notice, notice
from narrator.devices.worker import Worker

OPENING = 10.0  # seconds that a driver may take to open or list devices
RETRY = 2.0
_CARD = "narrator.devices.card"


def devices() -> list[Device] | Absent:
    """What is plugged in now."""
    worker = Worker(_CARD, "list")
    try:
        found: list[Device] | Absent = worker.receive(OPENING)
    except EOFError, TimeoutError:
        found = Absent("no_device")
    worker.close()
    return found


class Link:
    def __init__(
        self,
        kind: Kind,
        name: str,
        shape: tuple[int, int],  # the rate, and the frames in one message
        deliver: Callable[[Message], None],
        report: Callable[[Notice], None],
    ) -> None:
        self._kind, self._name, self._shape = kind, name, shape
        self._deliver, self._report = deliver, report
        self._state = "new"  # or: open, stand_in, absent
        self._closed = threading.Event()
        self._worker = self._start()
        threading.Thread(target=self._keep_open, name=kind, daemon=True).start()

    def send(self, message: object) -> None:
        self._worker.send(message)

    def choose(self, name: str) -> None:
        if name != self._name:
            self._name, self._state = name, "new"
            self._worker.close()

    def close(self) -> None:
        self._closed.set()
        self._worker.close()

    def _start(self) -> Worker:
        return Worker(_CARD, self._kind, self._name, *map(str, self._shape))

    def _keep_open(self) -> None:
        while not self._closed.is_set():
            began = time.monotonic()
            self._hold(self._worker)
            self._worker.close()
            if not self._closed.wait(began + RETRY - time.monotonic()):
                self._worker = self._start()
        self._worker.close()

    def _hold(self, worker: Worker) -> None:
        name = self._name
        try:
            opened: Opened | Absent = worker.receive(OPENING)
        except EOFError, TimeoutError:
            opened = Absent("refused")
        if self._closed.is_set() or name != self._name:
            return
        self._tell(opened)
        self._deliver(opened)
        if isinstance(opened, Absent):
            return
        if opened.stand_in:
            threading.Thread(target=self._await_chosen, args=(worker,), daemon=True).start()
        with suppress(EOFError, TimeoutError):
            while True:
                self._deliver(worker.receive(2 * STALL))
        self._deliver(Lost())

    def _await_chosen(self, stand_in: Worker) -> None:
        while not self._closed.wait(2 * RETRY) and self._worker is stand_in:
            found = devices()
            if isinstance(found, list) and matching(self._name, self._kind, found):
                stand_in.close()

    def _tell(self, news: Opened | Absent) -> None:
        was = self._state
        self._state = "absent" if isinstance(news, Absent) else "stand_in" if news.stand_in else "open"
        if self._state == was:
            return
        if isinstance(news, Absent):
            self._report(notice(self._kind, news.reason if was == "new" else "gone"))
        elif news.stand_in:
            self._report(notice(self._kind, "stand_in", wanted=self._name, name=news.name))
        elif was != "new":
            self._report(notice(self._kind, "back"))
