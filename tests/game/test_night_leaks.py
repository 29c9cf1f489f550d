"""Acts out the spoken night for every legal set of roles, and compares what each card sees with the rules.

The players here know nothing of the steps: they only obey the words, as a table would.
"""

import itertools
import re
from collections import Counter
from contextlib import suppress

import pytest

from narrator.dialogue.night_script import night
from narrator.dialogue.words import Words
from narrator.game.illegal import Illegal
from narrator.game.rules import PRESETS
from narrator.game.table import Table
from narrator.preferences import Preferences

EVIL = {"assassin", "minion", "morgana", "mordred", "oberon", "evil_lancelot"}
EVIL |= {"lunatic", "brute", "trickster", "revealer"}
OPTIONAL = ["merlin", "percival", "cleric", "troublemaker", "untrustworthy_servant", "tristan"]
OPTIONAL += ["morgana", "mordred", "oberon", "lunatic", "brute", "trickster", "revealer"]
NUMBERS = ["no", "one", "two", "three", "four", "five"]
ORDER = re.compile(
    r"(.+?), (open your eyes|close your eyes|eyes closed and|keep your eyes closed,? and raise)"
)


def tables(players, rules):
    for picks in itertools.product((False, True), repeat=len(OPTIONAL)):
        for lancelots in ([], ["good_lancelot"], ["lancelot_variant_1"]):
            with suppress(Illegal):
                bare = Table(("",) * players, frozenset(), rules=rules)
                table = bare.choosing([*itertools.compress(OPTIONAL, picks), *lancelots])
                table.check()
                yield table


def named(words, deck):
    cards = [name.lower().removeprefix("the ").replace(" ", "_") for name in re.split(", | and ", words)]
    assert set(cards) <= set(deck), f"a line for a role that is not in play: {words}"
    return {seat for seat, card in enumerate(deck) if card in cards}


def addressed(words, deck):
    if words == "Everyone":
        return set(range(len(deck)))
    if words == "First leader":
        return {"leader"}
    if evil := re.fullmatch(r"All Evil players(?: except (.+?))?(?:,(?: but)? including Oberon)?", words):
        assert "Oberon" not in words or "oberon" in deck
        spared = named(evil[1], deck) if evil[1] else set()
        return {seat for seat, card in enumerate(deck) if card in EVIL} - spared
    return named(words, deck)


def act_out(cues, deck):
    """For each seat, the groups of other seats that it saw, one for each time that it looked."""
    looking, raised, seen = set(range(len(deck))), set(), [Counter() for _ in deck]
    for cue in cues[:-1]:
        if promised := re.match(r"You should see (\w+) (thumb|raised)(?!.* if )", cue.text):
            assert NUMBERS.index(promised[1]) == len(raised)
        elif promised := re.match(r"There should be (\w+) of you|You are the only (one)", cue.text):
            assert NUMBERS.index(promised[1] or promised[2]) == len(looking)
        elif order := ORDER.match(cue.text):
            who = addressed(order[1], deck)
            if order[2].startswith("keep"):
                assert not looking, "someone watches a hand go up"
                raised |= who
            elif order[2] == "open your eyes":
                assert not looking
                looking = who
                for seat in who:
                    seen[seat].update([frozenset((who | raised) - {seat})])
            elif order[2] == "close your eyes":
                looking -= who
            else:
                assert not looking, "someone watches the hands go down"
                raised = set()
    assert cues[-1].text == "Everyone, open your eyes."
    assert not looking
    assert not raised
    return [sights - Counter({frozenset(): 9}) for sights in seen]


def by_the_rules(seat, deck, switching):
    def holding(cards):
        return frozenset(other for other, card in enumerate(deck) if card in cards and other != seat)

    card, lancelots = deck[seat], {"good_lancelot", "evil_lancelot"}
    sights = {
        "merlin": [holding(EVIL - {"mordred"} | {"untrustworthy_servant"})],
        "percival": [holding({"merlin", "morgana"})],
        "cleric": [frozenset({"leader"})],
        "untrustworthy_servant": [holding({"assassin"})],
        "tristan": [holding({"isolde"})],
        "isolde": [holding({"tristan"})],
    }.get(card, [])
    if card in EVIL - {"oberon"} and not (switching and card == "evil_lancelot"):
        sights.append(holding(EVIL - {"oberon"}))
    if card in lancelots and not switching:
        sights.append(holding(lancelots))
    return Counter(filter(None, sights))


@pytest.mark.parametrize("players", range(5, 11))
@pytest.mark.parametrize("rules", ["rulebook", "chinese"])
def test_every_role_sees_what_the_rules_give_it_and_nothing_else(players, rules):
    count = 0
    for table in tables(players, PRESETS[rules]):
        deck = table.deck
        seen = act_out(night(Words(table, Preferences())), deck)
        assert seen == [by_the_rules(seat, deck, table.switching) for seat in range(players)], deck
        count += 1
    assert count > 500


def test_every_look_lasts_the_chosen_pause():
    table = Table(("",) * 10).choosing(["classic", "cleric", "tristan"])
    pauses = Counter(cue.pause for cue in night(Words(table, Preferences(pause=9))))
    assert pauses[9] == 5


def test_every_step_gives_the_same_thumps():
    table = Table(("",) * 10).choosing(["classic", "cleric", "tristan"])
    cues = night(Words(table, Preferences(thumps=True)))
    assert [cue.thumps for cue in cues if cue.thumps] == [3, *[1, 2, 3] * 5, 5]
    assert act_out(cues, table.deck) == act_out(night(Words(table, Preferences())), table.deck)
