"""Set-up as a few short questions. Each has a default, and those that the flags answer are not asked."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from narrator.dialogue import seating
from narrator.dialogue.meaning import Extras, HouseRule, Order, Players, Preset, SetUp
from narrator.dialogue.position import Question
from narrator.dialogue.words import Words
from narrator.game.illegal import Illegal
from narrator.game.roles import FILLERS
from narrator.game.state import Game
from narrator.game.table import MODULES, Table
from narrator.script import Cue

Stage = Literal["resume", "same_table", "count", "names", "newcomers", "rules", "roles"]
_QUESTIONS: dict[Stage, Question] = {
    "resume": "yes_no",
    "same_table": "yes_no",
    "count": "count",
    "names": "names",
    "newcomers": "yes_no",
    "rules": "rules",
    "roles": "roles",
}


@dataclass(frozen=True)
class Wishes:
    """What the flags ask for."""

    table: Table
    first_leader: str = ""
    roles_given: bool = False
    rules_given: bool = False

    @property
    def given(self) -> bool:
        return self.table != Table() or self.roles_given or self.rules_given


@dataclass(frozen=True)
class Setup:
    wishes: Wishes
    table: Table
    stages: tuple[Stage, ...]
    earlier: Game | None = None  # the last game of the last evening
    declined: bool = False  # the default was turned down, so the question is "which?"
    style: Literal["brisk", "teaching"] | None = None

    @staticmethod
    def start(wishes: Wishes, earlier: Game | None) -> Setup:
        unfinished = earlier and earlier.phase not in ("deal", "over")
        asked = {
            "resume": unfinished and not wishes.given,
            "same_table": earlier,
            "rules": not wishes.rules_given,
            "roles": not wishes.roles_given and wishes.table.rules.roles == "basic",
        }
        return Setup(
            wishes, wishes.table, tuple(stage for stage in _QUESTIONS if asked.get(stage, True)), earlier
        )

    @cached_property
    def game(self) -> Game:
        return Game(self.table)

    @property
    def question(self) -> Question:
        return _QUESTIONS[self.stages[0]]

    def ask(self, say: Words) -> list[Cue]:
        stage = self.stages[0]
        if self.earlier and stage == "resume":
            game = self.earlier
            return say("setup.resume", players=game.table.players, good=game.successes, evil=game.failures)
        if self.earlier and stage == "same_table":
            table = self.earlier.table
            key = "setup.same_table" if any(table.names) else "setup.same_count"
            return replace(say, table=table)(key, seats=table.seats, players=table.players)
        if self.declined:
            return say(f"setup.{stage}_which")
        if stage == "roles":
            return say(
                "setup.roles", roles=[card for card in self._suggested().deck if card not in FILLERS.values()]
            )
        return say(f"setup.{stage}")

    def answered(self, yes: bool) -> Setup:
        """Raises `Illegal`. A yes to "resume" is not handled here."""
        match self.stages[0], yes:
            case "same_table", True:
                return replace(self, table=self._same_table(), stages=(), style="brisk")
            case "count", _:
                return self
            case ("names", True) | ("rules" | "roles", False):
                return replace(self, declined=True)
            case "newcomers", True:
                return self.styled("teaching")
            case "roles", True:
                return replace(
                    self._without("roles"), table=self.table if self.declined else self._suggested()
                )
        return self._without(self.stages[0])

    def told(self, change: SetUp) -> Setup:
        """Any part may be given at any time, and is then not asked for. Raises `Illegal`."""
        table, done = self.table, self._without("resume")
        if isinstance(change, Players):
            table = replace(table, names=("",) * table.players)
            done = done._without("same_table", "count")
            done = done._without("names") if isinstance(change.players, tuple) else done
        elif self.stages[0] == "same_table" and not isinstance(change, Preset | HouseRule | Extras):
            table, done = self._same_table(), replace(done, stages=(), style="brisk")  # "add Sam"
        elif isinstance(change, Extras):
            # "No Oberon" and "add the Lady" speak of the suggestion; a list of roles replaces it.
            amends = self.stages[0] == "roles" and not self.declined
            if amends and (change.remove or set(change.add) <= set(MODULES)):
                table = self._suggested()
            done = done._without("roles")
        elif isinstance(change, Preset | HouseRule):
            done = done._without("rules")
        return replace(done, table=seating.changed(table, change))

    def styled(self, order: Order) -> Setup:
        """Asking for a style answers the question about newcomers."""
        if order == "teaching":
            return replace(self._without("newcomers", "rules"), style="teaching")
        return replace(self._without("newcomers"), style=None) if order in ("brisk", "normal") else self

    def _without(self, *done: Stage) -> Setup:
        stages = tuple(stage for stage in self.stages if stage not in done)
        return replace(self, stages=stages, declined=self.declined and stages[:1] == self.stages[:1])

    def _suggested(self) -> Table:
        """The classic set, unless the table is new or its modules leave no room for it."""
        if self.style != "teaching":
            with suppress(Illegal):
                return seating.changed(self.table, Extras(add=("classic", *self.table.modules)))
        return self.table

    def _same_table(self) -> Table:
        assert self.earlier
        table = self.earlier.table
        if self.table.rules != Table().rules or self.wishes.rules_given:
            table = seating.under(table, self.table.rules)
        if self.table.roles != Table().roles or self.wishes.roles_given:
            table = replace(self.table, rules=table.rules).seating(table.names)
        table = table.choosing(self.table.modules)
        table.check()
        return table
