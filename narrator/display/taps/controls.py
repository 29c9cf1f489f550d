"""The kinds of control. Each stands for a meaning, or makes one from seats or text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from narrator.dialogue.meaning import Do, Meaning, Order
from narrator.dialogue.position import Position, weigh
from narrator.display.words import WORDS, name
from narrator.game.state import Game, Seats

TAP = WORDS["tap"]


@dataclass(frozen=True)
class Tap:
    label: str
    meaning: Meaning
    look: str = ""  # "main", "good" or "evil"
    on: bool | None = None  # for a setting: whether it is in force


@dataclass(frozen=True)
class Pick:
    """Seats are chosen, as many as one of `counts`, and then sent together."""

    label: str
    seats: Sequence[int]
    counts: Sequence[int]
    meaning: Callable[[Seats], Meaning]
    on_ring: bool = False  # chosen on the board itself


@dataclass(frozen=True)
class Write:
    label: str
    button: str
    meaning: Callable[[str], Meaning]


@dataclass(frozen=True)
class Group:
    title: str
    controls: Sequence[Control]
    folded: bool = False  # takes a tap to open
    look: str = ""  # how the page lays it out: "big", "even", "row" or "line"


Control = Tap | Pick | Write | Group


def order(order: Order, look: str = "", on: bool | None = None) -> Tap:
    return Tap(WORDS["order"][order][0], Do(order), look, on)


def orders(*given: Order) -> list[Control]:
    return [order(each) for each in given]


def allowed(game: Game, meaning: Meaning) -> bool:
    return weigh(meaning, Position(game)).meaning is not None


def legal(game: Game, taps: Iterable[Tap]) -> list[Tap]:
    return [tap for tap in taps if allowed(game, tap.meaning)]


def each_seat(game: Game, meaning: Callable[[int], Meaning], on: Seats | None = None) -> list[Tap]:
    """A tap for every player of whom it can be said."""
    taps = (
        Tap(name(game.table, seat), meaning(seat), on=None if on is None else seat in on)
        for seat in game.table.seats
    )
    return legal(game, taps)
