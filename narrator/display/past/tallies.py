"""Wins by side, table size and role set, and each player's record. Only games with a winner count."""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from narrator.game.modules import loyalty_in_force
from narrator.game.roles import FILLERS, ROLES
from narrator.game.rules import EVIL_SEATS
from narrator.game.state import Game, PlayedQuest
from narrator.game.table import Table
from narrator.storage.history import PastGame


def wins(games: list[PastGame]) -> dict[str, Any]:
    sides: Counter[str] = Counter()
    sizes: defaultdict[int, Counter[str]] = defaultdict(Counter)
    sets: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    kinds = Counter((len(game.names), tuple(game.roles), game.winner) for game in games if game.winner)
    for (players, roles, winner), count in kinds.items():
        for won in (sides, sizes[players], sets[roles]):
            won[winner] += count
    return {
        **_split(sides),
        "by_size": [{"players": players, **_split(won)} for players, won in sorted(sizes.items())],
        "by_roles": [
            {"roles": [role for role in ROLES if role in roles], **_split(won)}
            for roles, won in sorted(sets.items(), key=lambda each: -each[1].total())
        ],
    }


def _split(won: Counter[str]) -> dict[str, int]:
    return {"games": won.total(), **{side: won[side] for side in FILLERS}}


@dataclass
class Record:
    name: str
    games: int = 0
    played: dict[str, int] = field(default_factory=lambda: dict.fromkeys(FILLERS, 0))
    won: dict[str, int] = field(default_factory=lambda: dict.fromkeys(FILLERS, 0))
    roles: Counter[str] = field(default_factory=Counter)


def records(games: list[PastGame]) -> list[Record]:
    """Those who have played most come first, under the name as it was last written."""
    found: defaultdict[str, Record] = defaultdict(lambda: Record(""))
    for game in games:
        if not game.winner:
            continue
        cast, sides = dict(game.cast), _sides(game)
        for seat, name in enumerate(game.names, 1):
            if not name:
                continue
            record = found[_person(name)]
            record.name = name
            record.games += 1
            if side := sides.get(seat):
                record.played[side] += 1
                record.won[side] += side == game.winner
            if cast.get(seat) in ROLES:
                record.roles[cast[seat]] += 1
    return sorted(found.values(), key=lambda record: (-record.games, _person(record.name)))


@cache
def _person(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _sides(game: PastGame) -> dict[int, str]:
    """The side on which each seat ended, as far as the table has told."""
    if not game.cast:
        return {}
    sides = {seat: ROLES[role].side if role in ROLES else role for seat, role in game.cast}
    players = len(game.names)
    evil, told = EVIL_SEATS[players], list(sides.values())
    # Once all of one side are named, the rest are the other.
    rest = "good" if told.count("evil") == evil else "evil" if told.count("good") == players - evil else ""
    sides = {seat: sides.get(seat, rest) for seat in range(1, players + 1)}
    for seat, role in game.cast:
        if role == "untrustworthy_servant" and game.servant_found:
            sides[seat] = "evil"
        elif role in ("good_lancelot", "evil_lancelot") and game.loyalty:
            sides[seat] = _lancelot(game, sides[seat])
    return {seat: side for seat, side in sides.items() if side in FILLERS}


def _lancelot(game: PastGame, dealt: str) -> str:
    """Nothing, where a loyalty card went unreported."""
    quests = tuple(PlayedQuest(*each) for each in enumerate(game.results, 1))
    table = Table(modules=frozenset(game.modules))
    cards = loyalty_in_force(Game(table, quests=quests, reason=game.reason, loyalty=tuple(game.loyalty)))
    if None in cards:
        return ""
    return next(side for side in FILLERS if (side != dealt) == cards.count(True) % 2)
