"""Moves that bring the record back in line with the table."""

from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

from narrator.game.illegal import require
from narrator.game.moves import Move, after_approval, check_seats, fresh_proposal
from narrator.game.rules import MAX_REJECTIONS, QUESTS, TO_WIN
from narrator.game.state import Game, PlayedQuest


@dataclass(frozen=True)
class SetLeader(Move):
    leader: int

    def apply(self, game: Game) -> Game:
        check_seats(game, self.leader)
        game = replace(game, leader=self.leader)
        if game.excalibur == self.leader:
            game = replace(game, excalibur=None, switched=None)
        if game.going:
            sent = replace(game.proposals[-1], leader=self.leader)
            game = replace(game, proposals=(*game.proposals[:-1], sent))
        first = not game.quests and not game.rejections and len(game.proposals) == game.going
        return replace(game, first_leader=self.leader) if first else game


@dataclass(frozen=True)
class SetRejections(Move):
    rejections: int

    def apply(self, game: Game) -> Game:
        require(0 <= self.rejections < MAX_REJECTIONS, "rejection_count")
        game = replace(game, rejections=self.rejections)
        if game.forced and game.team:  # the team named so far was not named as a forced one
            return replace(game, team=None, excalibur=None)
        return game


@dataclass(frozen=True)
class SetScore(Move):
    """Keeps the earliest quests that fit the score, and marks any further ones unknown."""

    good: int
    evil: int
    leader: int | None = None

    def apply(self, game: Game) -> Game:
        possible = 0 <= self.good <= TO_WIN and 0 <= self.evil <= TO_WIN
        require(possible and self.good + self.evil <= len(QUESTS), "impossible_score")
        if (self.good, self.evil) != (game.successes, game.failures):
            game = fresh_proposal(self._with_quests(game))
        return game if self.leader is None else SetLeader(self.leader).apply(game)

    def _with_quests(self, game: Game) -> Game:
        left = {True: self.good, False: self.evil}
        kept = []
        for played in game.quests:
            if left[played.succeeded]:
                left[played.succeeded] -= 1
                kept.append(played)
        free = [quest for quest in QUESTS if all(played.quest != quest for played in kept)]
        if game.quest_picked:
            free.sort(key=lambda quest: quest != game.quest)
        # The side that reaches three must have won the last quest.
        gap = sorted([True] * left[True] + [False] * left[False], reverse=self.good < TO_WIN)
        kept += [PlayedQuest(quest, succeeded) for quest, succeeded in zip(free, gap, strict=False)]
        if "targeting" not in game.table.modules:
            kept.sort(key=lambda played: played.quest)
            kept = [
                played if played.quest == quest else PlayedQuest(quest, played.succeeded)
                for quest, played in zip(QUESTS, kept, strict=False)
            ]
        return replace(
            game,
            quests=tuple(kept),
            quest=kept[-1].quest if kept else 1,
            rejections=after_approval(game),
            targets=(),
            servant_guess=None,
            servant_found=None,
        )


@dataclass(frozen=True)
class Rename(Move):
    seat: int
    name: str

    def apply(self, game: Game) -> Game:
        check_seats(game, self.seat)
        names = list(game.table.names)
        names[self.seat - 1] = self.name
        return replace(game, table=replace(game.table, names=tuple(names)))


_SEAT_FIELDS = {
    *("first_leader", "leader", "excalibur", "switched", "holder", "checked", "revealer", "servant_guess"),
    *("team", "rejecters", "targets"),
}


@dataclass(frozen=True)
class SwapSeats(Move):
    """The crown, the tokens and the record all follow the two people to their new seats."""

    swap: tuple[int, int]

    def apply(self, game: Game) -> Game:
        check_seats(game, *self.swap)
        names = tuple(game.table.names[self._moved(seat) - 1] for seat in game.table.seats)
        cast = tuple(sorted((self._moved(seat), role) for seat, role in game.cast))
        swapped: Game = self.reseated(game)
        return replace(swapped, table=replace(game.table, names=names), cast=cast)

    def _moved(self, seat: int) -> int:
        return sum(self.swap) - seat if seat in self.swap else seat

    def reseated(self, record: Any) -> Any:
        """A game, one of its records or a move, with the two seats exchanged."""
        changes: dict[str, Any] = {}
        for name in (each.name for each in fields(record)):
            value = getattr(record, name)
            if name in _SEAT_FIELDS and value:
                many = isinstance(value, tuple)
                changes[name] = tuple(sorted(map(self._moved, value))) if many else self._moved(value)
            elif isinstance(value, tuple) and value and is_dataclass(value[0]):
                changes[name] = tuple(map(self.reseated, value))
        return replace(record, **changes)


@dataclass(frozen=True)
class Abandon(Move):
    def apply(self, game: Game) -> Game:
        return replace(game, reason="abandoned")
