"""The night as steps: who looks, and who gives a sign. The spoken script is worded from these sets."""

from dataclasses import dataclass

from narrator.game.roles import ROLES
from narrator.game.table import Table


@dataclass(frozen=True)
class Step:
    name: str
    eyes: tuple[str, ...]  # the cards that open their eyes, and so also see each other
    signs: tuple[str, ...] = ()  # the cards that show a thumb with their eyes shut


def steps(table: Table) -> list[Step]:
    deck = table.deck

    def cards(*roles: str) -> tuple[str, ...]:
        return tuple(card for card in deck if card in roles)

    def evil_but(*roles: str) -> tuple[str, ...]:
        return tuple(card for card in deck if ROLES[card].side == "evil" and card not in roles)

    # A Lancelot who may change sides must learn neither the Evil players nor the other Lancelot.
    blind = ("evil_lancelot",) if table.switching else ()
    evil = Step("evil", evil_but("oberon", *blind), cards(*blind))
    merlin = Step("merlin", cards("merlin"), evil_but("mordred") + cards("untrustworthy_servant"))
    seen_by_percival = cards("merlin", "morgana")
    night = [
        Step("cleric", cards("cleric")),  # the sign is the first leader's, whatever their card
        *((merlin, evil) if table.rules.night_order == "merlin-first" else (evil, merlin)),
        Step("percival", cards("percival") if seen_by_percival else (), seen_by_percival),
        Step("servant", cards("untrustworthy_servant"), cards("assassin")),
        Step("lancelots", () if table.switching else cards("good_lancelot", "evil_lancelot")),
        Step("lovers", cards("tristan", "isolde")),
    ]
    return [step for step in night if step.eyes]
