"""The one queue between the loop and every thread that has something to tell it."""

import threading
from dataclasses import dataclass
from queue import SimpleQueue
from typing import TYPE_CHECKING, Literal

from narrator.dialogue.position import Position
from narrator.speaking.events import Event
from narrator.storage.models import News

if TYPE_CHECKING:
    from narrator.hearing.ears import Decision


@dataclass(frozen=True)
class Line:
    text: str
    version: int | None = None  # of the scene, for a tap
    piped: bool = False  # from standard input


@dataclass(frozen=True)
class Heard:
    decision: Decision
    position: Position  # where it was judged


@dataclass(frozen=True)
class Closed:
    source: Literal["keyboard", "recording", "terminal"]


@dataclass(frozen=True)
class Turn:
    """Set once all that came before is handled and, with `quiet`, once nothing is being said."""

    reached: threading.Event
    quiet: bool


Message = Line | Heard | Closed | Turn | Event | News | Exception


class Inbox(SimpleQueue[Message]):
    def submit(self, line: str, version: int | None = None) -> None:
        self.put(Line(line, version))

    def wait_turn(self, quiet: bool = False) -> None:
        turn = Turn(threading.Event(), quiet)
        self.put(turn)
        turn.reached.wait()
