"""The sentences that may be needed next, likeliest first, so that they can be rendered ahead."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest

from narrator.dialogue import night_script
from narrator.dialogue.answers import answer
from narrator.dialogue.meaning import Ask, Topic
from narrator.dialogue.read_back import read_back, told
from narrator.dialogue.words import Words, entry
from narrator.game.illegal import Illegal
from narrator.game.machine import play
from narrator.game.modules import Lady, Loyalty, Recruit, Reveal, Skip
from narrator.game.moves import Assassination, Dawn, Move, Quest, Team, Vote
from narrator.game.repairs import SetLeader
from narrator.game.state import Game
from narrator.script import Cue

_TOPICS: tuple[Topic, ...] = (
    *("leader", "score", "next_leader", "team_size", "quest", "rejections", "fails_needed", "evil_count"),
    *("recap", "team", "secret"),
)


def likely_sentences(say: Words, game: Game) -> list[str]:
    replies = list(_replies(say, game))
    # Every reply's opening comes before any reply's rest, which can be rendered while the opening plays.
    by_turn = (cue.text for turn in zip_longest(*replies) for cue in turn if cue)
    night = night_script.night(say, game.first_leader) if game.phase == "deal" else []
    return list(dict.fromkeys([*(cue.text for cue in night), *by_turn]))


def _replies(say: Words, game: Game) -> Iterator[list[Cue]]:
    if game.phase == "setup":
        for line in entry("setup").values():
            yield [] if "{" in line else say.sentences(line)
        return
    if game.phase == "night":
        yield night_script.reset(say)
        dawn = play(game, Dawn())
        yield read_back(say, game, Dawn(), dawn)
        game = dawn
    for move in _moves(game):
        with suppress(Illegal):
            after = play(game, move)
            yield read_back(say, game, move, after)
            yield told(say.in_full(), move, after) + say("confirm.ends") if after.phase == "over" else []
    for topic in _TOPICS:
        yield answer(say, game, Ask(topic))
    yield say("refusal.not_heard")
    for key in ("confirm.heard", "told.undone", "told.redone"):
        yield say(key, heard="", what="")[:1]
    yield say("confirm.right") + say("confirm.cancelled") + say("deal.again")


def _moves(game: Game) -> Iterator[Move]:
    players, anyone = game.table.players, game.table.after(game.leader)
    yield Team(tuple(game.table.after(game.leader, step) for step in range(game.team_size)), game.quest)
    for outcome in (True, False):
        yield from (Vote(outcome), Quest(outcome), Loyalty((outcome,)))
        yield from (Assassination(merlin_found=outcome), Recruit(servant_found=outcome))
    yield from (Vote(approvals * 2 > players, approvals) for approvals in range(players + 1))
    yield from (Quest(fails < game.fails_needed, fails) for fails in range(game.team_size + 1))
    for seat in game.table.seats:
        yield from (Assassination(seat), Lady(seat), Recruit(seat), Reveal(seat))
    yield from (Skip(), SetLeader(anyone))
