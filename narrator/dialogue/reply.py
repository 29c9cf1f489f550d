"""What the host gives back for each thing that it hears."""

from dataclasses import dataclass, field, replace

from narrator.dialogue.meaning import Meaning
from narrator.dialogue.position import Question
from narrator.game.state import Seats
from narrator.script import Cue


@dataclass(frozen=True)
class Asking:
    question: Question
    so_far: Seats = ()
    then: tuple[Meaning, ...] = ()  # what waits on the answer
    unsaved: bool = False  # a yes also means: play on without saving
    stage: int = 0  # tells one set-up question from the next


@dataclass(frozen=True)
class Reply:
    cues: list[Cue] = field(default_factory=list)
    means: Meaning | None = None
    asks: Asking | None = None
    night: bool = False  # to be performed as a night, after which the host is told
    aloud: bool = True  # else it is only shown, and whatever is being said goes on

    def after(self, cues: list[Cue]) -> Reply:
        return replace(self, cues=cues + self.cues)
