"""What is said before the cards are dealt: house rules, the deck and any advice on it."""

from dataclasses import asdict

from narrator.dialogue.language import name_clashes
from narrator.dialogue.night_script import thumps_explained
from narrator.dialogue.teaching import explained, goal
from narrator.dialogue.words import Words, entry, joined
from narrator.game.modules import loyalty_deck
from narrator.game.roles import FILLERS, ROLES
from narrator.game.rules import Rules
from narrator.game.state import Game
from narrator.game.table import MODULES, Table
from narrator.script import Cue


def announce(say: Words, game: Game, earlier: Table | None) -> list[Cue]:
    """Says only what is new since the `earlier` table of this evening."""
    table, teaching = game.table, say.preferences.style == "teaching"
    cues = goal(say) if teaching and earlier is None else []
    if table.rules != (earlier.rules if earlier else Rules()):
        cues += house_rules(say)
    if earlier is None or table.names != earlier.names:
        cues += clashes(say, earlier) if any(table.names) else say("setup.seats")
    if earlier is None or (table.deck, table.modules) != (earlier.deck, earlier.modules):
        cues += _deck(say, game)
        known = extras_in_play(earlier) if earlier else []
        new = [extra for extra in extras_in_play(table) if extra not in known]
        cues += [cue for extra in new if teaching for cue in explained(say, extra)]
        cues += say("deal.count", players=table.players)
    if not (teaching and earlier is None):
        cues += [
            cue
            for extra in extras_in_play(table)
            if entry(f"reminder.{extra}")
            for cue in say(f"reminder.{extra}")
        ]
    cues += say("deal.leader", leader=game.leader)
    cues += say("deal.lady", seat=game.lady_holders[0]) if game.lady_holders else []
    cues += thumps_explained(say) if say.preferences.thumps else []
    return cues + say("deal.ready")


def extras_in_play(table: Table) -> list[str]:
    return [*dict.fromkeys(table.deck), *(module for module in MODULES if module in table.modules)]


def house_rules(say: Words) -> list[Cue]:
    cues, usual = [], asdict(Rules())
    for rule, value in asdict(say.table.rules).items():
        line = entry(f"house.{rule}")
        if line and value != usual[rule]:
            cues += say.sentences(line[value] if isinstance(line, dict) else line, value=value)
    return say("house.heading") + cues if cues else say("house.rulebook")


def clashes(say: Words, earlier: Table | None) -> list[Cue]:
    wake = say.preferences.wake
    known = name_clashes(earlier.names, wake) if earlier else []
    new = [clash for clash in name_clashes(say.table.names, wake) if clash not in known]
    return [cue for name, other in new for cue in say("setup.clash", name=name, other=other)]


def cards(say: Words) -> dict[str, str]:
    """Each side's cards in words."""
    deck, sides = say.table.deck, {}
    for side, filler in FILLERS.items():
        named = [
            say.format_field(card, "the") for card in deck if ROLES[card].side == side and card != filler
        ]
        plain = [say.format_field(deck.count(filler), filler)] if filler in deck else []
        sides[str(side)] = joined(named + plain)
    return sides


def modules(say: Words) -> list[Cue]:
    in_play = [module for module in MODULES if module in say.table.modules]
    return say("deal.modules", modules=in_play) if in_play else []


def _deck(say: Words, game: Game) -> list[Cue]:
    table = game.table
    cues = say(
        "deal.sides", players=table.players, good=table.players - table.evil_count, evil=table.evil_count
    )
    cues += say("deal.cards", **cards(say)) + modules(say)
    if "merlin" not in table.roles:
        cues += say("deal.no_merlin")
    elif "assassin" not in table.deck:
        cues += say("deal.doubles")
    if deck := loyalty_deck(game):
        cues += say("deal.loyalty_deck", blanks=deck.blanks)
    return cues + [cue for advice in table.advice() for cue in say(f"advice.{advice}")]
