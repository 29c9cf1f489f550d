"""Seeded random games under random mixes of roles, modules and house rules."""

import json
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narrator.game.evening import Deal, Evening, Redo, Undo
from narrator.game.illegal import Illegal
from narrator.game.machine import play
from narrator.game.modules import INTERLUDES
from narrator.game.moves import Dawn, Quest, StartNight, Team, Vote
from narrator.game.repairs import SwapSeats
from narrator.game.table import Table
from narrator.storage import entries
from tests.strategies import any_move, tables

seeds = st.integers(0, 10**6)


def played(table, seed, repairs):
    chance, evening = random.Random(seed), Evening()
    for entry in (Deal(table, chance.choice(table.seats)), StartNight(), Dawn()):
        evening.add(entry)
    for _ in range(3000):
        if evening.game.phase == "over":
            return evening
        with suppress(Illegal):
            evening.add(any_move(chance, evening.game, repairs))
    raise AssertionError(f"stuck in {evening.game.phase}")


def steps(evening):
    current = evening.current
    return zip(current.games, current.moves, current.games[1:], strict=False)


@given(tables(), seeds, st.booleans())
@settings(max_examples=300)
def test_every_game_ends_for_a_reason_that_the_record_shows(table, seed, repairs):
    game = played(table, seed, repairs).game
    assert {
        "three_fails": game.failures == 3 and game.winner == "evil",
        "five_rejections": game.rejections == 5 and game.winner == "evil" and not table.rules.forced_fifth,
        "three_successes": game.successes == 3 and game.winner == "good" and "merlin" not in table.roles,
        "merlin_survived": game.successes == 3 and game.winner == "good" and "merlin" in table.roles,
        "merlin_assassinated": game.successes == 3 and game.winner == "evil" and "merlin" in table.roles,
        "lovers_assassinated": game.successes == 3 and game.winner == "evil" and "tristan" in table.roles,
    }[game.reason]
    assert len({quest.quest for quest in game.quests}) == len(game.quests) <= 5


@given(tables(), seeds, st.booleans())
@settings(max_examples=200)
def test_no_module_fires_once_the_quests_are_decided(table, seed, repairs):
    for game in played(table, seed, repairs).current.games:
        if game.decided:
            assert game.phase in ("recruitment", "assassination", "over")
        assert game.phase not in INTERLUDES or game.winner is None
        assert len(set(game.lady_holders)) == len(game.lady_holders) <= 4


@given(tables(), seeds)
@settings(max_examples=200)
def test_the_crown_passes_once_for_each_rejection_and_quest(table, seed):
    for before, move, after in steps(played(table, seed, repairs=False)):
        passes = isinstance(move, Quest) or (isinstance(move, Vote) and not move.approved)
        expected = before.leader % table.players + 1 if passes and not after.decided else before.leader
        assert after.leader == expected


@given(tables(), seeds)
@settings(max_examples=200)
def test_the_record_obeys_the_rules_in_force(table, seed):
    game, rules = played(table, seed, repairs=False).game, table.rules
    for number, quest in enumerate(game.quests):
        two = table.players >= 7 and (quest.quest == 4 or (quest.quest == 5 and rules.two_fails_on_fifth))
        assert quest.fails is None or quest.succeeded == (quest.fails < 1 + two)
        assert quest.team is None or len(set(quest.team)) == table.team_size(quest.quest)
        assert quest.team is None or rules.leader_on_team == "may" or quest.leader in quest.team
        assert quest.excalibur != quest.leader
        assert "targeting" in table.modules or quest.quest == number + 1
        assert quest.quest < 5 or sum(game.results[:number]) >= 2
    count = 0
    for proposal in game.proposals:
        assert proposal.approvals is None or proposal.approved == (proposal.approvals > table.players / 2)
        assert proposal.forced == (rules.forced_fifth and count == 4)
        count = count + 1 if not proposal.approved else count * (rules.rejection_scope == "game")
    assert len(game.lady_checks) == ("lady" in table.modules) * max(
        0, len(game.quests) - 1 - game_ended(game)
    )


def game_ended(game):
    return 3 in (game.successes, game.failures)


@given(tables(), seeds)
def test_undo_and_redo_retrace_every_position(table, seed):
    evening = played(table, seed, repairs=True)
    games = [game for game in evening.current.games if game.phase != "night"]
    for game in reversed(games[:-1]):
        evening.add(Undo())
        assert evening.game == game
    with pytest.raises(Illegal):
        evening.add(Undo())
    for game in games[1:]:
        evening.add(Redo())
        assert evening.game == game


@given(tables(), seeds)
def test_every_entry_survives_the_journal(table, seed):
    done = played(table, seed, repairs=True).done
    assert [entries.decode(json.loads(json.dumps(entries.encode(step)))) for step in done] == done


@given(tables(), seeds)
def test_swapping_two_seats_twice_changes_nothing(table, seed):
    game, swap = played(table, seed, repairs=False).game, SwapSeats((1, 4))
    assert play(play(game, swap), swap) == game


def test_the_record_follows_people_to_their_new_seats():
    evening = Evening()
    moves = (StartNight(), Dawn(), Team((1, 2)), Vote(True, 4, (5,)), Quest(True), SwapSeats((2, 5)))
    for entry in (Deal(Table(tuple("ABCDE")), 1), *moves):
        evening.add(entry)
    game = evening.game
    assert game.table.names == tuple("AECDB")
    assert (game.leader, game.quests[0].team, game.proposals[0].rejecters) == (5, (1, 5), (2,))


@pytest.mark.parametrize(
    ("players", "evil"),
    [
        (5, ("assassin", "morgana")),
        (6, ("assassin", "morgana")),
        (7, ("assassin", "morgana", "oberon")),
        (8, ("assassin", "morgana", "minion")),
        (9, ("assassin", "morgana", "mordred")),
        (10, ("assassin", "morgana", "mordred", "oberon")),
    ],
)
def test_the_classic_set_follows_the_player_count(players, evil):
    deck = Table().choosing(["classic"]).seating(("",) * players).deck
    assert deck == ("merlin", "percival", *["servant"] * (players - len(evil) - 2), *evil)


def test_roles_chosen_one_by_one_stay_when_the_count_changes():
    chosen = Table(("",) * 6).choosing(["percival", "morgana"])
    assert chosen.seating(("",) * 7).roles == {"merlin", "percival", "morgana"}
