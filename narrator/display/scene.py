"""All that a display is told. It is public: the same for every screen at the table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from narrator.dialogue.position import Position


@dataclass(frozen=True)
class Scene:
    version: int  # grows whenever a tap could come to mean something else
    position: Position
    wake: str
    heard: str = ""  # the last words addressed to the narrator
    said: str = ""  # its last reply; at night, the sentence being spoken
    notice: str = ""  # the latest word on devices and downloads
    speaker: int | None = None  # the seat that has the floor in a speaking round
    deadline: float | None = None  # when the running timer ends, on `time.monotonic`
    paused: bool = False
    muted: bool = False
    thumps: bool = False
    can_undo: bool = False
    can_redo: bool = False


class Submit(Protocol):
    """Hands the loop a line, from any thread. A tap gives its scene's version; an old one is dropped."""

    def __call__(self, line: str, version: int | None = None) -> None: ...


Level = Callable[[], float | None]  # the microphone's, from 0 to 1; None without one


class Display(Protocol):
    def show(self, scene: Scene) -> None:
        """Returns at once."""

    def close(self) -> None: ...
