"""Who is playing, with which cards and under which rules."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from narrator.game.illegal import require
from narrator.game.roles import BASIC, CHOOSABLE, FILLERS, ROLES, classic, with_pairs
from narrator.game.rules import EVIL_SEATS, TEAM_SIZES, Rules

SWITCHING = ("lancelot_variant_1", "lancelot_big_box", "lancelot_variant_2")
MODULES = ("lady", "targeting", "excalibur", *SWITCHING)
ROLE_SETS = ("basic", "classic")


@dataclass(frozen=True)
class Table:
    names: tuple[str, ...] = ()  # clockwise; "" for a player who goes by seat number
    roles: frozenset[str] = BASIC
    modules: frozenset[str] = frozenset()
    rules: Rules = field(default_factory=Rules)
    classic: bool = False  # the roles are the classic set, and so follow the player count

    @property
    def players(self) -> int:
        return len(self.names)

    @property
    def seats(self) -> range:
        return range(1, self.players + 1)

    @property
    def evil_count(self) -> int:
        return EVIL_SEATS[self.players]

    @property
    def switching(self) -> str | None:
        """The Lancelot variant in which the two can change sides."""
        return next((module for module in SWITCHING if module in self.modules), None)

    def after(self, seat: int, steps: int = 1) -> int:
        return (seat - 1 + steps) % self.players + 1

    def team_size(self, quest: int) -> int:
        return TEAM_SIZES[self.players][quest - 1]

    def fails_needed(self, quest: int) -> int:
        two = quest == 4 or (quest == 5 and self.rules.two_fails_on_fifth)
        return 2 if two and self.players >= 7 else 1

    @cached_property
    def deck(self) -> tuple[str, ...]:
        """One card for each seat, Good first."""
        cards: list[str] = []
        for side, seats in (("good", self.players - self.evil_count), ("evil", self.evil_count)):
            chosen = [role for role in ROLES if role in self.roles and ROLES[role].side == side]
            require(len(chosen) <= seats, f"too_many_{side}", roles=chosen, seats=seats, players=self.players)
            if side == "evil" and "merlin" in self.roles and len(chosen) < seats:
                chosen.insert(0, "assassin")
            cards += chosen + [FILLERS["good" if side == "good" else "evil"]] * (seats - len(chosen))
        return tuple(cards)

    def check(self) -> None:
        require(self.players in EVIL_SEATS, "player_count", count=self.players)
        require(self.roles <= set(CHOOSABLE) and self.modules <= set(MODULES), "unknown_extra")
        require(len(self.modules.intersection(SWITCHING)) <= 1, "two_lancelot_variants")
        for role in self.deck:
            for needed in ROLES[role].needs:
                require(needed in self.deck, "role_needs", role=role, needed=needed)

    def seating(self, names: Iterable[str]) -> Table:
        """The same game for other players. The classic set follows the count."""
        names = tuple(names)
        return replace(self, names=names, roles=classic(len(names)) if self.classic else self.roles)

    def choosing(self, add: Iterable[str] = (), remove: Iterable[str] = ()) -> Table:
        """Adds and removes roles and modules. A role set replaces the roles chosen so far."""
        adding, removing = set(add), set(remove)
        roles = classic(self.players) if "classic" in adding else BASIC if "basic" in adding else self.roles
        gone = with_pairs(frozenset(removing.intersection(CHOOSABLE)))
        roles = with_pairs(roles | adding.intersection(CHOOSABLE)) - gone
        modules = set(self.modules) - removing
        if adding.intersection(SWITCHING):
            roles |= with_pairs(frozenset({"good_lancelot"}))
        if adding.intersection(SWITCHING) or "good_lancelot" not in roles:
            modules.difference_update(SWITCHING)
        modules |= adding.intersection(MODULES)
        follows = ("classic" in adding or (self.classic and "basic" not in adding)) and roles == classic(
            self.players
        )
        return replace(self, roles=roles, modules=frozenset(modules), classic=follows)

    def advice(self) -> list[str]:
        """What is odd about this set, though it can be played."""
        has = self.roles.__contains__
        odd = {
            "percival_at_five": self.players == 5
            and has("percival")
            and not (has("morgana") or has("mordred")),
            "morgana_without_percival": has("morgana") and not has("percival"),
            "percival_without_merlin": has("percival") and not has("merlin"),
            "mordred_without_merlin": has("mordred") and not has("merlin"),
            "lady_below_seven": "lady" in self.modules and self.players < 7,
            "no_loyalty_check": (has("trickster") or has("troublemaker"))
            and not (has("cleric") or "lady" in self.modules),
        }
        return [advice for advice, applies in odd.items() if applies]
