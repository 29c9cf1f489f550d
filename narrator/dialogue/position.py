"""What is needed to understand a callout, and the verdict on its words."""

from dataclasses import dataclass, field
from typing import Any, Literal

from narrator.dialogue.meaning import Ask, Do, Fix, Meaning
from narrator.game.illegal import Illegal, require
from narrator.game.machine import play
from narrator.game.moves import Move, Quest
from narrator.game.state import Game, Seats

# What the narrator has just asked, and so which short answers make sense.
Question = Literal[
    "yes_no",  # Do yes, no or insist
    "count",  # Players: "seven"
    "names",  # Players with typed names; Do no for "no names", "use seat numbers"
    "roles",  # Extras; Do yes for the suggested set
    "rules",  # Preset or HouseRule; Do yes for the rulebook
    "fails",  # Quest: "two"
    "which_way",  # Vote: "approved", "against"; the larger count is in `so_far`
    "which_quest",  # PickQuest: "three", "the third"
    "rest_of_team",  # Team: "and Carol" joins the seats in `so_far`
    "found",  # Assassination or Recruit, by phase: "yes", "no"
    "leader",  # SetLeader: "Ben"
    "direction",  # Do clockwise or counterclockwise
    "speaking",  # Do next_speaker: "next", "done"
]


@dataclass(frozen=True)
class Position:
    game: Game  # in the phase "setup" its table may have no seats yet
    question: Question | None = None
    so_far: Seats = ()
    open: bool = False  # an answer to `question` needs no wake word just now


@dataclass(frozen=True)
class Problem:
    """Why words that were addressed to the narrator change nothing.

    `reason` is an `Illegal` reason, or one of: not_understood, not_a_report (a wish, a guess, old
    news), unfinished, which_way (details: more, fewer), unknown_player (word), contradiction.
    """

    reason: str
    details: dict[str, Any] = field(default_factory=dict, compare=False)
    meaning: Meaning | None = None  # what was said, where that is clear but not allowed


@dataclass(frozen=True)
class Reading:
    meaning: Meaning | None = None
    problem: Problem | None = None

    @property
    def action(self) -> Literal["record", "answer", "unclear"]:
        if self.meaning is None:
            return "unclear"
        if isinstance(self.meaning, Do):
            return "record" if self.meaning.order in _CHANGING else "answer"
        return "record" if not isinstance(self.meaning, Ask) else "answer"


_CHANGING = {"undo", "redo", "new_game", "redeal", "abandon"}


def weigh(meaning: Meaning, position: Position) -> Reading:
    """Holds a meaning to the rules. An impossible report is refused, never bent into a legal one."""
    game = position.game
    try:
        if isinstance(meaning, Move):
            play(game, meaning)
        if isinstance(meaning, Quest):
            # Tables often forget that this quest survives one Fail.
            require(meaning.succeeded or meaning.fails or game.fails_needed == 1, "how_many_fails")
        if isinstance(meaning, Fix):
            require(game.begun or game.team, "nothing_to_fix")
    except Illegal as illegal:
        return Reading(problem=Problem(illegal.reason, illegal.details, meaning))
    return Reading(meaning)
