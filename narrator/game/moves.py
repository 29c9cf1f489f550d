"""The moves of the base game. Each checks itself against the rules and gives the facts that follow.

Which moves a phase allows, and the phase that comes next, are the business of `machine`.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

from narrator.game.illegal import require
from narrator.game.roles import ROLES
from narrator.game.rules import MAX_REJECTIONS, TO_WIN
from narrator.game.state import Game, PlayedQuest, Proposal, Seats


@dataclass(frozen=True)
class Move(ABC):
    @abstractmethod
    def apply(self, game: Game) -> Game:
        """Raises `Illegal`."""


def check_seats(game: Game, *seats: int | None) -> None:
    named = [seat for seat in seats if seat is not None]
    for seat in named:
        require(seat in game.table.seats, "no_such_seat", number=seat, players=game.table.players)
        require(named.count(seat) == 1, "named_twice", seat=seat)


def fresh_proposal(game: Game) -> Game:
    """Clears the team, and ends the game if the quests have."""
    game = replace(game, team=None, going=False, quest_picked=False, excalibur=None, switched=None)
    if game.failures == TO_WIN:
        return replace(game, winner="evil", reason="three_fails")
    if game.successes == TO_WIN:
        return (
            game if "merlin" in game.table.roles else replace(game, winner="good", reason="three_successes")
        )
    return replace(game, quest=game.open_quests[0])


def _next_leader(game: Game) -> Game:
    game = fresh_proposal(game)
    return game if game.decided else replace(game, leader=game.table.after(game.leader))


def after_approval(game: Game) -> int:
    """The rejection count once a team has gone."""
    return game.rejections if game.table.rules.rejection_scope == "game" else 0


def _send(game: Game, proposal: Proposal) -> Game:
    return replace(game, proposals=(*game.proposals, proposal), going=True, rejections=after_approval(game))


def _settle_quest(game: Game, size: int | None) -> Game:
    """With Targeting, a quest that was not named must follow from the team's size."""
    if game.quest_picked or len(game.open_quests) == 1:
        return game
    fitting = [quest for quest in game.open_quests if size in (None, game.table.team_size(quest))]
    require(fitting, "no_quest_of_size", given=size)
    require(len(fitting) == 1, "which_quest", quests=fitting)
    return replace(game, quest=fitting[0], quest_picked=True)


@dataclass(frozen=True)
class StartNight(Move):
    def apply(self, game: Game) -> Game:
        return game


@dataclass(frozen=True)
class Dawn(Move):
    def apply(self, game: Game) -> Game:
        return game


@dataclass(frozen=True)
class PickQuest(Move):
    quest: int

    def apply(self, game: Game) -> Game:
        if self.quest not in game.open_quests:
            require("targeting" in game.table.modules, "other_quest", quest=game.quest)
            require(self.quest in game.unplayed, "quest_not_open", quests=game.open_quests)
            require(False, "fifth_quest_locked")
        if game.team and len(game.team) != game.table.team_size(self.quest):
            game = replace(game, team=None, excalibur=None)
        return replace(game, quest=self.quest, quest_picked=True)


@dataclass(frozen=True)
class GiveExcalibur(Move):
    excalibur: int

    def apply(self, game: Game) -> Game:
        require("excalibur" in game.table.modules, "not_in_play", extra="excalibur")
        check_seats(game, self.excalibur)
        on_team = game.team is None or self.excalibur in game.team
        require(on_team and self.excalibur != game.leader, "excalibur_holder")
        return replace(game, excalibur=self.excalibur, switched=None)


@dataclass(frozen=True)
class Team(Move):
    team: Seats
    quest: int | None = None
    excalibur: int | None = None

    def apply(self, game: Game) -> Game:
        check_seats(game, *self.team)
        if self.quest is not None:
            game = PickQuest(self.quest).apply(game)
        game = _settle_quest(game, len(self.team))
        require(len(self.team) == game.team_size, "team_size", given=len(self.team), size=game.team_size)
        must_go = game.table.rules.leader_on_team == "must"
        require(game.leader in self.team or not must_go, "leader_must_go", seat=game.leader)
        game = replace(game, team=tuple(sorted(self.team)), excalibur=None)
        if self.excalibur is not None:
            game = GiveExcalibur(self.excalibur).apply(game)
        if game.forced:
            return _send(game, Proposal(game.quest, game.leader, game.team, True, forced=True))
        return game


@dataclass(frozen=True)
class Vote(Move):
    approved: bool
    approvals: int | None = None
    rejecters: Seats | None = None

    def apply(self, game: Game) -> Game:
        players, approvals = game.table.players, self.approvals
        if self.rejecters is not None:
            check_seats(game, *self.rejecters)
            require(approvals in (None, players - len(self.rejecters)), "vote_total", players=players)
            approvals = players - len(self.rejecters)
        if approvals is not None:
            require(0 <= approvals <= players, "vote_total", players=players)
            carried = approvals * 2 > players
            require(carried == self.approved, "vote_disagrees", approvals=approvals, players=players)
        require(self.approved or not game.forced, "team_is_forced")
        if self.approved:
            game = _settle_quest(game, None)
        proposal = Proposal(
            game.quest, game.leader, game.team, self.approved, approvals, self.rejecters, game.forced
        )
        if self.approved:
            return _send(game, proposal)
        game = replace(game, proposals=(*game.proposals, proposal), rejections=game.rejections + 1)
        if game.rejections == MAX_REJECTIONS:
            return replace(game, team=None, winner="evil", reason="five_rejections")
        return _next_leader(game)


@dataclass(frozen=True)
class Quest(Move):
    succeeded: bool
    fails: int | None = None

    def apply(self, game: Game) -> Game:
        if not game.going:  # a forced team need not be named
            require(game.forced, "vote_first")
            game = Vote(True).apply(game)
        if self.fails is not None:
            require(0 <= self.fails <= game.team_size, "card_count", size=game.team_size)
            fits = self.succeeded == (self.fails < game.fails_needed)
            require(fits, "quest_disagrees", needed=game.fails_needed)
        played = PlayedQuest(
            game.quest, self.succeeded, self.fails, game.leader, game.team, game.excalibur, game.switched
        )
        return _next_leader(replace(game, quests=(*game.quests, played)))


@dataclass(frozen=True)
class Assassination(Move):
    target: int | None = None
    merlin_found: bool | None = None  # where two are named: whether they are the lovers
    partner: int | None = None

    def apply(self, game: Game) -> Game:
        check_seats(game, self.target, self.partner)
        require(self.partner is None or "tristan" in game.table.roles, "one_target")
        if self.target is not None:
            game = replace(game, targets=tuple(seat for seat in (self.target, self.partner) if seat))
        if self.merlin_found is None:
            return game
        if not self.merlin_found:
            return replace(game, winner="good", reason="merlin_survived")
        lovers = len(game.targets) == 2
        return replace(game, winner="evil", reason="lovers_assassinated" if lovers else "merlin_assassinated")


@dataclass(frozen=True)
class Cast(Move):
    """Who was who: pairs of a seat and a role, or just "good" or "evil"."""

    cast: tuple[tuple[int, str], ...]

    def apply(self, game: Game) -> Game:
        check_seats(game, *(seat for seat, _ in self.cast))
        deck = game.table.deck
        told = dict(self.cast)
        # A card of which there is only one passes to whoever is named last.
        moved = {role for role in told.values() if deck.count(role) == 1}
        cast = {seat: role for seat, role in game.cast if role not in moved} | told
        roles = list(cast.values())
        for role in told.values():
            if role in ROLES:
                require(role in deck, "not_in_play", extra=role)
                require(roles.count(role) <= deck.count(role), "too_many_cast", role=role)
        sides = [ROLES[role].side if role in ROLES else role for role in roles]
        for side in set(sides):
            seats = sum(ROLES[card].side == side for card in deck)
            require(sides.count(side) <= seats, "too_many_cast", role=side)
        return replace(game, cast=tuple(sorted(cast.items())))
