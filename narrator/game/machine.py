"""The state machine: which move is allowed in which phase, and which phase comes next.

`play` is the only way to change a game. A move works out the new facts first, so an illegal one
leaves nothing half done; the machine then takes the first destination whose condition they meet.
"""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import get_args

from transitions import Machine

from narrator.game.illegal import require
from narrator.game.modules import INTERLUDES, Claim, Skip, UseExcalibur
from narrator.game.moves import (
    Assassination,
    Cast,
    Dawn,
    GiveExcalibur,
    Move,
    PickQuest,
    Quest,
    StartNight,
    Team,
    Vote,
)
from narrator.game.repairs import Abandon, Rename, SetLeader, SetRejections, SetScore, SwapSeats
from narrator.game.state import Game, Phase

Phases = tuple[Phase, ...]

# When each phase is the right one, most urgent first.
_CONDITIONS: dict[Phase, Callable[[Game], bool]] = {
    "night": lambda game: True,
    "over": lambda game: game.reason is not None,
    **{phase: interlude.due for phase, interlude in INTERLUDES.items()},
    "assassination": lambda game: game.decided,
    "quest": lambda game: game.going,
    "vote": lambda game: game.team is not None,
    "proposal": lambda game: True,
}
_CHOOSING: Phases = ("proposal", "vote")
_BETWEEN: Phases = (*INTERLUDES, "assassination", "proposal")
DAY: Phases = (*_BETWEEN, "vote", "quest")
_ANY: Phases = ("deal", *DAY, "over")


def _from(interlude: Phase) -> Phases:
    """The interlude itself, since it may be due again, and all that can follow it."""
    return _BETWEEN[_BETWEEN.index(interlude) :]


# A move, the phases that allow it, and those that it can lead to (none: the phase stays).
TRANSITIONS: list[tuple[type[Move], Phases, Phases]] = [
    (StartNight, ("deal", "night", *DAY), ("night",)),
    (Dawn, ("night",), DAY),
    (PickQuest, _CHOOSING, _CHOOSING),
    (Team, _CHOOSING, ("vote", "quest")),
    (Vote, _CHOOSING, ("over", "quest", "proposal")),
    (Quest, (*_CHOOSING, "quest"), ("over", *_BETWEEN)),
    (Assassination, ("assassination",), ("over", "assassination")),
    (Cast, ("over",), ()),
    (GiveExcalibur, (*_CHOOSING, "quest"), ()),
    (UseExcalibur, ("quest",), ()),
    (Claim, DAY, ()),
    *((interlude.move, (phase,), _from(phase)) for phase, interlude in INTERLUDES.items()),
    *((Skip, (phase,), _from(phase)) for phase in INTERLUDES),
    (SetLeader, ("deal", *DAY), ()),
    (SetRejections, _CHOOSING, _CHOOSING),
    (SetRejections, tuple(phase for phase in INTERLUDES), ()),
    (SetScore, DAY, ("over", *DAY)),
    (Rename, _ANY, ()),
    (SwapSeats, _ANY, ()),
    (Abandon, ("deal", "night", *DAY), ("over",)),
]
MOVES = {move.__name__: move for move, _, _ in TRANSITIONS}


class _Phases(threading.local):
    """A machine holds its current state, so each thread needs its own."""

    def __init__(self) -> None:
        self.machine = Machine(states=get_args(Phase), initial="setup", auto_transitions=False)
        for move, sources, destinations in TRANSITIONS:
            for phase, condition in _CONDITIONS.items():
                if phase in destinations:
                    self.machine.add_transition(move.__name__, list(sources), phase, condition)
            if not destinations:
                self.machine.add_transition(move.__name__, list(sources), None)

    def allows(self, phase: Phase, move: type[Move]) -> bool:
        return phase in self.machine.events[move.__name__].transitions

    def after(self, move: Move, game: Game) -> Phase:
        self.machine.set_state(game.phase)
        moved = self.machine.dispatch(type(move).__name__, game)
        assert moved, "every move has a destination"
        phase: Phase = self.machine.state
        return phase


_phases = _Phases()


def play(game: Game, move: Move) -> Game:
    """The game after `move`. Raises `Illegal`."""
    if (
        isinstance(move, Team | Vote | PickQuest)
        and game.phase in INTERLUDES
        and INTERLUDES[game.phase].lapses
    ):
        return play(play(game, Skip()), move)
    require(_phases.allows(game.phase, type(move)), "wrong_phase", move=type(move).__name__)
    game = move.apply(game)
    phase = _phases.after(move, game)
    return game if phase == game.phase else replace(game, phase=phase)
