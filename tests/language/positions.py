"""Positions to understand callouts at."""

from dataclasses import replace

from narrator.dialogue.position import Position
from narrator.game.machine import play
from narrator.game.modules import INTERLUDES, Skip
from narrator.game.moves import Assassination, Dawn, Quest, StartNight, Team, Vote
from narrator.game.rules import Rules
from narrator.game.state import Game, deal
from narrator.game.table import Table

NAMES = ("Alice", "Ben", "Carol", "David", "Emma", "Frank", "Grace", "Hugo", "Iris", "Jack")
# The quests played before each phase, unless a test gives its own.
_RESULTS = {
    "lady": "SF",
    "loyalty": "SF",
    "reveal": "FF",
    "recruitment": "SSS",
    "assassination": "SSS",
    "over": "SSS",
}
_EXTRAS = {
    "lady": ("lady",),
    "loyalty": ("lancelot_variant_1",),
    "reveal": ("revealer",),
    "recruitment": ("untrustworthy_servant",),
}


def at(phase, players=7, extras=(), results=None, rules=None, question=None, so_far=()):
    """By default: seven players, quest one won, seat 1 leading quest two, and seats 1, 2, 3 the team."""
    if phase == "setup":
        return Position(Game(Table()), question)
    names = NAMES[:players] if isinstance(players, int) else tuple(players)
    table = Table(names, rules=rules or Rules()).choosing(extras or _EXTRAS.get(phase, ()))
    game = deal(table, 1)
    if phase != "deal":
        game = play(game, StartNight())
    if phase not in ("deal", "night"):
        game = _day(play(game, Dawn()), phase, _RESULTS.get(phase, "S") if results is None else results)
    assert game.phase == phase
    return Position(game, question, so_far)


def _day(game, phase, results):
    for result in results:
        game = _past_interludes(game)
        game = play(play(replace(game, quest_picked=True), Vote(True)), Quest(result == "S"))
    game = replace(_past_interludes(game, until=phase), leader=1)
    if phase in ("vote", "quest"):
        game = play(game, Team(tuple(range(1, game.team_size + 1)), game.quest))
    if phase == "quest":
        game = play(game, Vote(True))
    return play(game, Assassination(merlin_found=False)) if phase == "over" else game


def _past_interludes(game, until=None):
    while game.phase in INTERLUDES and game.phase != until:
        game = play(game, Skip())
    return game
