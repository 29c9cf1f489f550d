"""The optional modules' moves, and the interludes that they add between quests.

An interlude is a phase that opens whenever it is due. Adding one takes an entry in `INTERLUDES`,
its moves and its lines.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from narrator.game.illegal import require
from narrator.game.moves import Move, check_seats
from narrator.game.roles import Side
from narrator.game.rules import QUESTS, TO_WIN
from narrator.game.state import Game, LadyCheck, Phase

SWITCH_CARDS = 2


@dataclass(frozen=True)
class LoyaltyDeck:
    blanks: int
    first_quest: int  # the first quest with a card
    face_up: bool = False  # all are shown at the start


LOYALTY_DECKS = {
    "lancelot_variant_1": LoyaltyDeck(blanks=3, first_quest=3),
    "lancelot_big_box": LoyaltyDeck(blanks=4, first_quest=1),
    "lancelot_variant_2": LoyaltyDeck(blanks=5, first_quest=1, face_up=True),
}


def loyalty_deck(game: Game) -> LoyaltyDeck | None:
    return LOYALTY_DECKS.get(game.table.switching or "")


def loyalty_in_force(game: Game) -> tuple[bool | None, ...]:
    """The cards whose quest has begun."""
    deck = loyalty_deck(game)
    begun = len(game.quests) + (TO_WIN not in (game.successes, game.failures))
    return game.loyalty[: max(0, begun + 1 - deck.first_quest)] if deck else ()


@dataclass(frozen=True)
class Lady(Move):
    lady: int  # the player who is checked, and so takes her

    def apply(self, game: Game) -> Game:
        check_seats(game, self.lady)
        require(self.lady not in game.lady_holders, "held_the_lady", seat=self.lady)
        return replace(game, lady_checks=(*game.lady_checks, LadyCheck(game.lady_holders[-1], self.lady)))


@dataclass(frozen=True)
class Claim(Move):
    """What the Lady's last holder says they saw."""

    claim: Side

    def apply(self, game: Game) -> Game:
        require(game.lady_checks and game.lady_checks[-1].checked, "no_check_yet")
        *earlier, last = game.lady_checks
        return replace(game, lady_checks=(*earlier, replace(last, claim=self.claim)))


@dataclass(frozen=True)
class UseExcalibur(Move):
    switched: int  # 0 when it is not used

    def apply(self, game: Game) -> Game:
        require("excalibur" in game.table.modules, "not_in_play", extra="excalibur")
        if self.switched:
            check_seats(game, self.switched)
            on_team = game.team is None or self.switched in game.team
            require(on_team and self.switched != game.excalibur, "excalibur_target")
        return replace(game, switched=self.switched)


@dataclass(frozen=True)
class Loyalty(Move):
    """One loyalty card turned, or all five where they are dealt face up. True is a Switch."""

    switches: tuple[bool, ...]

    def apply(self, game: Game) -> Game:
        deck = loyalty_deck(game)
        assert deck  # the phase opens only with one
        require(len(self.switches) == (len(QUESTS) if deck.face_up else 1), "loyalty_cards")
        cards = game.loyalty + self.switches
        fits = cards.count(True) <= SWITCH_CARDS and cards.count(False) <= deck.blanks
        require(fits, "loyalty_deck", blanks=deck.blanks)
        return replace(game, loyalty=cards)


@dataclass(frozen=True)
class Reveal(Move):
    revealer: int

    def apply(self, game: Game) -> Game:
        check_seats(game, self.revealer)
        return replace(game, revealer=self.revealer)


@dataclass(frozen=True)
class Recruit(Move):
    """The Assassin's one guess at the Untrustworthy Servant."""

    servant_guess: int | None = None
    servant_found: bool | None = None

    def apply(self, game: Game) -> Game:
        check_seats(game, self.servant_guess)
        guess = self.servant_guess or game.servant_guess
        return replace(game, servant_guess=guess, servant_found=self.servant_found)


@dataclass(frozen=True)
class Skip(Move):
    def apply(self, game: Game) -> Game:
        return INTERLUDES[game.phase].skip(game)


@dataclass(frozen=True)
class Interlude:
    move: type[Move]
    due: Callable[[Game], bool]
    skip: Callable[[Game], Game]
    lapses: bool = False  # the next team or vote passes over it


def _reveal_due(game: Game) -> bool:
    return (
        "revealer" in game.table.roles and game.failures == 2 and game.revealer is None and not game.decided
    )


def _lady_due(game: Game) -> bool:
    return "lady" in game.table.modules and len(game.lady_checks) < len(game.quests) - 1 and not game.decided


def _loyalty_missing(game: Game) -> int:
    deck = loyalty_deck(game)
    if deck is None or game.decided:
        return 0
    return (len(QUESTS) if deck.face_up else len(game.quests) + 2 - deck.first_quest) - len(game.loyalty)


def _recruitment_due(game: Game) -> bool:
    in_play = "untrustworthy_servant" in game.table.roles
    return in_play and game.successes == TO_WIN and game.servant_found is None


# In the order in which they are played.
INTERLUDES: dict[Phase, Interlude] = {
    "reveal": Interlude(Reveal, _reveal_due, lambda game: replace(game, revealer=0), lapses=True),
    "lady": Interlude(
        Lady,
        _lady_due,
        lambda game: replace(game, lady_checks=(*game.lady_checks, LadyCheck(game.lady_holders[-1], None))),
    ),
    "loyalty": Interlude(
        Loyalty,
        lambda game: _loyalty_missing(game) > 0,
        lambda game: replace(game, loyalty=game.loyalty + (None,) * _loyalty_missing(game)),
        lapses=True,
    ),
    "recruitment": Interlude(Recruit, _recruitment_due, lambda game: replace(game, servant_found=False)),
}
