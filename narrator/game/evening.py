"""An evening is a list of entries, and the game is a fold over those since the last deal.

Undo, redo, resume, history and fixing an earlier move all come from this one mechanism. Only the
current game is ever folded, so the 200th game costs no more than the first.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from narrator.game.illegal import Illegal, require
from narrator.game.machine import play
from narrator.game.moves import Dawn, Move, Quest, StartNight, Team, Vote
from narrator.game.state import Game, deal
from narrator.game.table import Table


@dataclass(frozen=True)
class Deal:
    table: Table
    first_leader: int


@dataclass(frozen=True)
class Amend:
    """Puts `move` in the place of this game's move number `index`, counted from 0."""

    index: int
    move: Move


@dataclass(frozen=True)
class Undo:
    pass


@dataclass(frozen=True)
class Redo:
    pass


Step = Deal | Move | Amend
Entry = Step | Undo | Redo


@dataclass(frozen=True)
class Playthrough:
    """A game with the moves that led to it: `games[i]` is the position before `moves[i]`."""

    games: tuple[Game, ...]
    moves: tuple[Move, ...] = ()

    @property
    def game(self) -> Game:
        return self.games[-1]

    def after(self, step: Step) -> Playthrough:
        """Raises `Illegal`."""
        if isinstance(step, Deal):
            return Playthrough((deal(step.table, step.first_leader),))
        if isinstance(step, Move):
            return Playthrough((*self.games, play(self.game, step)), (*self.moves, step))
        require(0 <= step.index < len(self.moves), "nothing_to_fix")
        amended = Playthrough(self.games[: step.index + 1], self.moves[: step.index]).after(step.move)
        broken = False
        for move in self.moves[step.index + 1 :]:
            # Once one result no longer fits, later ones would land on the wrong quest.
            result = isinstance(move, Team | Vote | Quest)
            try:
                amended = amended if broken and result else amended.after(move)
            except Illegal:
                broken = broken or result
        return amended


_NO_GAME = Playthrough((Game(Table()),))


class Evening:
    def __init__(self) -> None:
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._current: Playthrough | None = _NO_GAME

    def copy(self) -> Evening:
        other = Evening()
        other.done, other.undone, other._current = self.done.copy(), self.undone.copy(), self._current
        return other

    @property
    def current(self) -> Playthrough:
        if self._current is None:
            self._current = self.playthrough(self.start)
        return self._current

    @property
    def game(self) -> Game:
        return self.current.game

    @property
    def start(self) -> int:
        """Where the current game's deal is in `done`. It tells one game of the evening from another."""
        return next((at for at in reversed(range(len(self.done))) if isinstance(self.done[at], Deal)), 0)

    def starts(self) -> Iterator[int]:
        return (at for at, step in enumerate(self.done) if isinstance(step, Deal))

    def playthrough(self, start: int) -> Playthrough:
        played = _NO_GAME
        for at in range(start, len(self.done)):
            if at > start and isinstance(self.done[at], Deal):
                break
            played = played.after(self.done[at])
        return played

    def add(self, entry: Entry) -> None:
        """Raises `Illegal`, and then changes nothing."""
        played = None if isinstance(entry, Undo | Redo) else self.current.after(entry)
        self.restore(entry)
        self._current = played

    def restore(self, entry: Entry) -> None:
        """Takes an entry that was checked when it was first added. Folding waits until it is needed."""
        self._current = None
        if isinstance(entry, Undo):
            require(len(self.done) > 1, "nothing_to_undo")
            self.undone.append(self.done.pop())
            # A night is undone whole: nobody should be left in the middle of one.
            while _nightly(self.undone[-1]) and isinstance(self.done[-1], StartNight):
                self.undone.append(self.done.pop())
        elif isinstance(entry, Redo):
            require(self.undone, "nothing_to_redo")
            self.done.append(self.undone.pop())
            while isinstance(self.done[-1], StartNight) and self.undone and _nightly(self.undone[-1]):
                self.done.append(self.undone.pop())
        else:
            self.done.append(entry)
            self.undone.clear()


def _nightly(step: Step) -> bool:
    return isinstance(step, StartNight | Dawn)
