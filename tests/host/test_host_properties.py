"""Whatever is said, in whatever order, the host replies in whole sentences and the save matches the game."""

import random
import re
import tempfile
from contextlib import closing
from pathlib import Path
from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st

from narrator.dialogue.foresight import likely_sentences
from narrator.dialogue.host import Host
from narrator.dialogue.meaning import (
    AddPlayer,
    Ask,
    Do,
    DropPlayer,
    Extras,
    Fix,
    Order,
    Players,
    Preset,
    Timer,
    Topic,
)
from narrator.dialogue.position import weigh
from narrator.dialogue.setup import Wishes
from narrator.dialogue.words import text_of
from narrator.game.moves import Quest, StartNight, Team, Vote
from narrator.game.roles import CHOOSABLE
from narrator.game.table import MODULES, Table
from narrator.preferences import Preferences
from narrator.storage import journal
from narrator.storage.keeper import SaveKeeper
from tests.strategies import any_move, tables


def any_meaning(chance, game):
    roll, extra = chance.random(), chance.choice([*CHOOSABLE, *MODULES])
    if roll < 0.2:
        quest, seat = (
            chance.choice([None, chance.randint(1, 6)]),
            chance.choice([None, chance.randint(1, 11)]),
        )
        return Ask(chance.choice(get_args(Topic)), quest, seat, chance.choice([None, extra]))
    if roll < 0.35:
        return Do(chance.choice([*get_args(Order), *["yes", "resume"] * 8]))
    if roll < 0.4 or game.phase == "setup":
        players = Players(chance.choice([chance.randint(4, 11), tuple("ABCDEFG")]))
        seats = [AddPlayer(chance.choice(["", "Sam"])), DropPlayer(chance.randint(1, 10)), players]
        return chance.choice(
            [*seats, Extras((extra,)), Extras(remove=(extra,)), Preset("chinese"), Timer(30)]
        )
    if game.phase in ("deal", "night") or roll < 0.41:
        return StartNight()
    move = any_move(chance, game, repairs=True)
    fix = roll < 0.46 and isinstance(move, Team | Vote | Quest)
    return Fix(move, chance.choice([None, 1, 2, 3])) if fix else move


@given(st.one_of(tables(), st.just(Table())), st.integers(0, 10**6))
@settings(max_examples=150)
def test_the_host_copes_with_any_evening(table, seed):
    chance = random.Random(seed)
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(SaveKeeper(Path(folder, "save"), "narrator")) as keeper,
    ):
        host = Host(keeper, Preferences(), chance)
        host.open(Wishes(table))
        for _ in range(250):
            host.now += chance.choice([1, 30])
            host.audible = chance.random() < 0.3
            before, reading = host.game, weigh(any_meaning(chance, host.game), host.position)
            reply = host.hear("", reading, doubtful=chance.random() < 0.1)
            said = text_of(reply.cues) if reply else ""
            assert not re.search(r"None|\{(?!wake)|  | [.,]|^[a-z]", said), said
            assert reading.meaning or host.game == before
            assert "Good wins" not in said or host.game.winner == "good"
            if before.successes < 3 == host.game.successes and host.game.phase != "over":
                assert "Keep your cards hidden" in said[:100], said
            if chance.random() < 0.05:
                assert all(likely_sentences(host.say, host.game))
            host.said(whole=chance.random() < 0.8)
            host.tick()
        assert journal.read(keeper.journal.path).evening.game == keeper.evening.game
