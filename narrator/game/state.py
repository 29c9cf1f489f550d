"""The public record of one game. It is immutable: a move makes a new one."""

from dataclasses import dataclass
from typing import Literal

from narrator.game.illegal import require
from narrator.game.roles import Side
from narrator.game.rules import MAX_REJECTIONS, QUESTS, TO_WIN
from narrator.game.table import Table

Phase = Literal[
    "setup",
    "deal",
    "night",
    "proposal",
    "vote",
    "quest",
    "reveal",
    "lady",
    "loyalty",
    "recruitment",
    "assassination",
    "over",
]
Seats = tuple[int, ...]


@dataclass(frozen=True)
class Proposal:
    """None stands for whatever the table did not say."""

    quest: int
    leader: int
    team: Seats | None
    approved: bool
    approvals: int | None = None
    rejecters: Seats | None = None
    forced: bool = False


@dataclass(frozen=True)
class PlayedQuest:
    quest: int
    succeeded: bool
    fails: int | None = None
    leader: int | None = None  # None for a quest known only from the score
    team: Seats | None = None
    excalibur: int | None = None
    switched: int | None = None  # whose card Excalibur switched; 0 for nobody's


@dataclass(frozen=True)
class LadyCheck:
    holder: int
    checked: int | None  # None when the table skipped it
    claim: Side | None = None


@dataclass(frozen=True)
class Game:
    table: Table
    first_leader: int = 1
    leader: int = 1
    phase: Phase = "setup"
    quest: int = 1
    quest_picked: bool = False  # with Targeting, the leader has named `quest`
    team: Seats | None = None
    going: bool = False  # the team is approved or forced
    rejections: int = 0
    proposals: tuple[Proposal, ...] = ()
    quests: tuple[PlayedQuest, ...] = ()
    targets: Seats = ()  # the one named as Merlin, or the two named as the lovers
    winner: Side | None = None
    reason: str | None = None  # "abandoned" has no winner
    cast: tuple[tuple[int, str], ...] = ()  # who was who, told after the game

    excalibur: int | None = None
    switched: int | None = None
    lady_checks: tuple[LadyCheck, ...] = ()
    loyalty: tuple[bool | None, ...] = ()  # the Lancelots' cards as turned; True is a Switch
    revealer: int | None = None  # 0 once skipped
    servant_guess: int | None = None
    servant_found: bool | None = None

    @property
    def results(self) -> list[bool]:
        return [played.succeeded for played in self.quests]

    @property
    def successes(self) -> int:
        return sum(self.results)

    @property
    def failures(self) -> int:
        return len(self.quests) - self.successes

    @property
    def decided(self) -> bool:
        return self.reason is not None or TO_WIN in (self.successes, self.failures)

    @property
    def begun(self) -> bool:
        """Whether a redeal would lose anything."""
        return bool(self.proposals or self.quests)

    @property
    def team_size(self) -> int:
        return self.table.team_size(self.quest)

    @property
    def fails_needed(self) -> int:
        return self.table.fails_needed(self.quest)

    @property
    def last_chance(self) -> bool:
        return self.rejections == MAX_REJECTIONS - 1

    @property
    def forced(self) -> bool:
        return self.last_chance and self.table.rules.forced_fifth

    @property
    def unplayed(self) -> list[int]:
        played = {each.quest for each in self.quests}
        return [quest for quest in QUESTS if quest not in played]

    @property
    def open_quests(self) -> list[int]:
        """The quests that the leader may attempt now."""
        if "targeting" not in self.table.modules:
            return self.unplayed[:1]
        return [quest for quest in self.unplayed if quest != QUESTS[-1] or self.successes >= 2]

    @property
    def lady_holders(self) -> Seats:
        """Everyone who has held the Lady of the Lake; the last holds her now."""
        if "lady" not in self.table.modules:
            return ()
        first = self.lady_checks[0].holder if self.lady_checks else self.table.after(self.first_leader, -1)
        return (first, *(check.checked for check in self.lady_checks if check.checked))


def deal(table: Table, first_leader: int) -> Game:
    table.check()
    require(first_leader in table.seats, "no_such_seat", players=table.players)
    return Game(table, first_leader, first_leader, "deal")
