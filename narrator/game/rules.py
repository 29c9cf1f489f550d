"""The rulebook's numbers, and the house rules that a table may change."""

from dataclasses import dataclass, field
from typing import Literal

EVIL_SEATS = {5: 2, 6: 2, 7: 3, 8: 3, 9: 3, 10: 4}
TEAM_SIZES = {
    5: (2, 3, 2, 3, 3),
    6: (2, 3, 4, 3, 4),
    7: (2, 3, 3, 4, 4),
    8: (3, 4, 4, 5, 5),
    9: (3, 4, 4, 5, 5),
    10: (3, 4, 4, 5, 5),
}
QUESTS = (1, 2, 3, 4, 5)
TO_WIN = 3
MAX_REJECTIONS = 5
TIMER_RANGE = (0, 3600)


@dataclass(frozen=True)
class Rules:
    """The defaults are the rulebook's."""

    forced_fifth: bool = False
    rejection_scope: Literal["quest", "game"] = "quest"
    night_order: Literal["evil-first", "merlin-first"] = "evil-first"
    night_signal: Literal["thumbs", "hands"] = "thumbs"
    speaking_round: Literal["off", "leader-first", "leader-last"] = "off"
    speaking_direction: Literal["counterclockwise", "leader-picks"] = "counterclockwise"
    speaking_seconds: int = field(default=0, metadata={"range": TIMER_RANGE})
    discussion_seconds: int = field(default=0, metadata={"range": TIMER_RANGE})
    rematch_leader: Literal["random", "left-of-last"] = "random"
    oberon_at_assassination: Literal["confers", "hidden"] = "confers"
    leader_on_team: Literal["may", "must"] = "may"
    two_fails_on_fifth: bool = False
    roles: Literal["basic", "classic"] = "basic"  # the role set that comes with these rules


PRESETS = {
    "rulebook": Rules(),
    "forced-fifth": Rules(forced_fifth=True),
    "chinese": Rules(
        forced_fifth=True,
        night_order="merlin-first",
        night_signal="hands",
        speaking_round="leader-first",
        rematch_leader="left-of-last",
        roles="classic",
    ),
}
