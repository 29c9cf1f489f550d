"""The character cards, and the sets that they come in."""

from dataclasses import dataclass
from typing import Literal

Side = Literal["good", "evil"]


@dataclass(frozen=True)
class Role:
    side: Side
    pair: str | None = None  # a role that is only ever dealt with this one
    needs: tuple[str, ...] = ()  # cards without which it cannot be played


ROLES = {
    "merlin": Role("good"),
    "percival": Role("good"),
    "good_lancelot": Role("good", pair="evil_lancelot"),
    "cleric": Role("good"),
    "troublemaker": Role("good"),
    "untrustworthy_servant": Role("good", needs=("merlin", "assassin")),
    "tristan": Role("good", pair="isolde", needs=("merlin",)),
    "isolde": Role("good", pair="tristan", needs=("merlin",)),
    "servant": Role("good"),
    "assassin": Role("evil"),
    "morgana": Role("evil"),
    "mordred": Role("evil"),
    "oberon": Role("evil"),
    "evil_lancelot": Role("evil", pair="good_lancelot"),
    "lunatic": Role("evil"),
    "brute": Role("evil"),
    "trickster": Role("evil"),
    "revealer": Role("evil"),
    "minion": Role("evil"),
}
FILLERS: dict[Side, str] = {"good": "servant", "evil": "minion"}
# The Assassin comes with Merlin, and the fillers take the seats that are left.
CHOOSABLE = tuple(role for role in ROLES if role not in ("assassin", *FILLERS.values()))

BASIC = frozenset({"merlin"})
_CLASSIC_EXTRAS = {7: ("oberon",), 9: ("mordred",), 10: ("mordred", "oberon")}


def classic(players: int) -> frozenset[str]:
    return frozenset({"merlin", "percival", "morgana", *_CLASSIC_EXTRAS.get(players, ())})


def with_pairs(roles: frozenset[str]) -> frozenset[str]:
    return roles | {pair for role in roles if (pair := ROLES[role].pair)}
