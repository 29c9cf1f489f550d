"""Votes and quest results from their clauses: "Ben and Emma rejected", "the rest approved".

Both count a known number of things into two piles, `side` true and false. Whatever is said must add
up and agree. A clause holds `side` and one of `count`, `seat`s, `all`, `rest` or `single` (one card
or vote read out), with any exceptions as `but_count` or `but_seat`s.
"""

from dataclasses import dataclass, field

from narrator.dialogue.language.facts import agreed, clauses, every, one
from narrator.dialogue.language.templates import Facts
from narrator.game.illegal import Illegal, require
from narrator.game.moves import Quest, Vote, check_seats
from narrator.game.state import Game


@dataclass
class _Piles:
    total: int
    miscount: Illegal
    incomplete: Illegal
    counts: dict[bool, int] = field(default_factory=dict)
    seats: dict[bool, tuple[int, ...]] = field(default_factory=dict)
    whole: bool = False  # the words account for both piles

    def read(self, facts: Facts) -> None:
        singles = []
        for clause in clauses(facts):
            side = one(clause, "side")
            if side is None:
                continue
            if one(clause, "single"):
                singles.append(side)
            elif one(clause, "all") or one(clause, "rest"):
                self._all_but(clause, side)
            else:
                self._put(side, one(clause, "count"), every(clause, "seat"))
        if singles:
            self._singles(singles)
        self.whole |= len(self.counts | self.seats) == 2 or bool(one(facts, "only"))
        for side, seats in self.seats.items():
            self._put(side, len(seats), ())

    def _all_but(self, clause: Facts, side: bool) -> None:
        self.whole = True
        self.add_up(one(clause, "of") in (None, self.total))
        seats, count = every(clause, "but_seat"), one(clause, "but_count")
        if seats or count is not None or one(clause, "all"):
            self._put(not side, None if seats else count or 0, seats)
        else:  # "the rest" needs somebody to be the rest of
            require((not side) in self.counts | self.seats, "unfinished")

    def _singles(self, sides: list[bool]) -> None:
        if self.counts and len(sides) == 1 and sides[0] not in self.counts:  # "two successes and a fail"
            self._put(sides[0], 1, ())
            return
        for side in set(sides) | set(self.counts):
            self.counts[side] = self.counts.get(side, 0) + sides.count(side)
        if sum(self.counts.values()) < self.total:
            raise self.incomplete

    def _put(self, side: bool, count: int | None, seats: tuple[int, ...]) -> None:
        if count is not None:
            self.counts[side] = agreed(self.counts.get(side), count)
        if seats:
            self.seats[side] = self.seats.get(side, ()) + seats

    def add_up(self, fits: bool) -> None:
        if not fits:
            raise self.miscount

    def size(self, side: bool) -> int | None:
        said = sum(self.counts.values())
        self.add_up(said == self.total if len(self.counts) == 2 else said <= self.total)
        return self.counts.get(side, self.total - said) if self.counts else None


def vote(facts: Facts, game: Game) -> Vote:
    players = game.table.players
    piles = _Piles(players, Illegal("vote_total", players=players), Illegal("unfinished"))
    piles.read(facts)
    piles.add_up(one(facts, "of") in (None, players))
    # "Four approved, three didn't" is a count; "Ben didn't" alone is not.
    require(not one(facts, "contrast") or True in every(facts, "side"), "unfinished")
    approved = one(facts, "outcome")
    approvals = agreed(piles.size(True), _from_tally(facts, piles, approved))
    if approvals is None:
        require(approved is not None, "unfinished")
        return Vote(approved)
    carried = approvals * 2 > players
    require(approved in (None, carried), "vote_disagrees", approvals=approvals, players=players)
    return Vote(carried, approvals, _rejecters(piles, game, sure=piles.whole or approved is not None))


def _from_tally(facts: Facts, piles: _Piles, approved: bool | None) -> int | None:
    """The approvals in "five to two", "a tie", "unanimously" or "by one vote"."""
    players, tally = piles.total, every(facts, "tally")
    counts = []
    if one(facts, "tie"):
        piles.add_up(players % 2 == 0)
        counts.append(players // 2)
    if tally:
        tally *= 2 if counts and len(tally) == 1 else 1  # "four each"
        require(len(tally) == 2, "contradiction")
        require(tally[0] == tally[1] or not one(facts, "pair"), "unfinished")  # "two and five" may be seats
        piles.add_up(sum(tally) == players)
        more, fewer = max(tally), min(tally)
        known = counts[0] if counts else piles.size(True)
        if approved is None and known in tally:
            approved = known == more
        require(approved is not None or more == fewer, "which_way", more=more, fewer=fewer)
        # The winners are named first, unless the losers are the approvals: "three to four, rejected".
        counts.append((known or tally[0]) if approved else fewer)
    margin = players if one(facts, "unanimous") else one(facts, "margin")
    if margin is not None:
        if approved is None and (known := piles.size(True)) is not None:
            approved = known * 2 > players
        require(
            approved is not None, "which_way", more=(players + margin) // 2, fewer=(players - margin) // 2
        )
        if (players + margin) % 2 == 0:
            counts.append((players + (margin if approved else -margin)) // 2)
    result: int | None = agreed(*counts)
    return result


def _rejecters(piles: _Piles, game: Game, sure: bool) -> tuple[int, ...] | None:
    check_seats(game, *piles.seats.get(True, ()), *piles.seats.get(False, ()))
    if False in piles.seats:
        return tuple(sorted(piles.seats[False]))
    if True not in piles.seats:
        return None
    approvers = tuple(sorted(piles.seats[True]))
    # "Ben approves" is one vote, and the team's own names with "approved" may mean that it goes.
    the_team = approvers == game.team if game.team else len(approvers) == game.team_size
    require(sure or (len(approvers) > 1 and not the_team), "unfinished")
    return tuple(seat for seat in game.table.seats if seat not in approvers)


def quest(facts: Facts, game: Game) -> Quest:
    size, needed = game.team_size, game.fails_needed
    piles = _Piles(size, Illegal("card_count", size=size), Illegal("cards_left", size=size))
    piles.read(facts)
    piles.add_up(one(facts, "of") in (None, size))
    succeeded, fails = one(facts, "outcome"), piles.size(False)
    if fails is None:
        require(succeeded is not None, "unfinished")
        # Cards are read out one at a time, so a first "success" is not the result.
        require(not (succeeded and one(facts, "lone_card")), "cards_left", size=size)
        return Quest(succeeded)
    # "Two successes" may be only the cards turned so far.
    concluded = succeeded is not None and not one(facts, "maybe_a_card")
    sure = False in piles.counts or fails in (0, size) or piles.whole or concluded
    require(sure, "cards_left", size=size)
    require(succeeded in (None, fails < needed), "quest_disagrees", needed=needed)
    return Quest(fails < needed, fails)
