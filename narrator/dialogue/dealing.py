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


def announce(say: Words, game: Game, earlier: Game | None) -> list[Cue]:
    """Says only what is new since the `earlier` game or deal of this evening."""
    table, teaching = game.table, say.preferences.style == "teaching"
    old = earlier.table if earlier else Table()
    new = [extra for extra in extras_in_play(table) if not earlier or extra not in extras_in_play(old)]
    cues = goal(say) if teaching and not earlier else []
    cues += house_rules(say, old.rules) if table.rules != old.rules else []
    if table.names != old.names:
        cues += clashes(say, old) if any(table.names) else say("setup.seats")
    restated = not earlier or table.deck != old.deck
    cues += _deck(say) if restated else []
    if table.modules != old.modules:
        cues += _modules(say, game)
    advised = old.advice() if earlier else []
    cues += [cue for advice in table.advice() if advice not in advised for cue in say(f"advice.{advice}")]
    cues += [cue for extra in new if teaching for cue in explained(say, extra)]
    cues += say("deal.count", players=table.players) if restated else []
    # A change made while dealing need not repeat what the table has just heard.
    again = not earlier or earlier.phase != "deal" or table == old
    for extra in extras_in_play(table):
        due = not teaching if extra in new else again
        cues += say(f"reminder.{extra}") if due and entry(f"reminder.{extra}") else []
    if again or (earlier and say.format_field(game.leader, "who") != _leader(say, earlier)):
        cues += say("deal.leader", leader=game.leader)
    if game.lady_holders and (again or "lady" in new or table.names != old.names):
        cues += say("deal.lady", seat=game.lady_holders[0])
    cues += thumps_explained(say) if say.preferences.thumps and (again or restated) else []
    return cues + (say("deal.ready") if again else [])


def _leader(say: Words, game: Game) -> str:
    return Words(game.table, say.preferences).format_field(game.leader, "who")


def extras_in_play(table: Table) -> list[str]:
    return [*dict.fromkeys(table.deck), *(module for module in MODULES if module in table.modules)]


def house_rules(say: Words, known: Rules | None = None) -> list[Cue]:
    """Where the rules differ from the rulebook. If rules were only added to those `known`, just those."""
    rules, usual, old = asdict(say.table.rules), asdict(Rules()), asdict(known or Rules())
    changed = [rule for rule in rules if rules[rule] != old[rule]]
    only_added = all(rules[rule] != usual[rule] for rule in changed)
    cues = []
    for rule in changed if only_added else [rule for rule in rules if rules[rule] != usual[rule]]:
        if line := entry(f"house.{rule}"):
            cues += say.sentences(line[rules[rule]] if isinstance(line, dict) else line, value=rules[rule])
    if only_added and old != usual:
        return cues
    return say("house.heading") + cues if cues else say("house.rulebook")


def clashes(say: Words, earlier: Table) -> list[Cue]:
    wake = say.preferences.wake
    known = name_clashes(earlier.names, wake)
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


def _modules(say: Words, game: Game) -> list[Cue]:
    deck = loyalty_deck(game)
    return (modules(say) or say("deal.no_modules")) + (
        say("deal.loyalty_deck", blanks=deck.blanks) if deck else []
    )


def _deck(say: Words) -> list[Cue]:
    table = say.table
    good = table.players - table.evil_count
    cues = say("deal.sides", players=table.players, good=good, evil=table.evil_count) + say(
        "deal.cards", **cards(say)
    )
    if "merlin" not in table.roles:
        return cues + say("deal.no_merlin")
    return cues + ([] if "assassin" in table.deck else say("deal.doubles"))
