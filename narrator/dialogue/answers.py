"""Answers from the public record and the rules in force. They say when they don't know, and never deduce."""

from collections.abc import Callable
from dataclasses import replace

from narrator.dialogue import dealing
from narrator.dialogue.meaning import Ask, Topic
from narrator.dialogue.next_step import recap, score, warnings
from narrator.dialogue.read_back import result, tally
from narrator.dialogue.teaching import explained, fifth_team_rule, goal
from narrator.dialogue.words import Words, entry
from narrator.game.illegal import require
from narrator.game.modules import loyalty_in_force
from narrator.game.rules import QUESTS
from narrator.game.state import Game, PlayedQuest
from narrator.script import Cue

Answer = Callable[[Words, Game, Ask], list[Cue]]


def answer(say: Words, game: Game, ask: Ask) -> list[Cue]:
    """Raises `Illegal` for a question that this table gives no ground for."""
    require(game.phase != "setup" or ask.ask in _GENERAL, "no_table")
    require(ask.quest in (None, *QUESTS), "no_such_quest")
    require(ask.seat in (None, *game.table.seats), "no_such_seat", players=game.table.players)
    return (_GENERAL | _THIS_GAME)[ask.ask](say.in_full(), game, ask)


def _line(key: str) -> Answer:
    return lambda say, game, ask: say(f"answer.{key}")


def _leader(say: Words, game: Game, ask: Ask) -> list[Cue]:
    return say("answer.leader_last" if game.decided else "answer.leader", leader=game.leader)


def _next_leader(say: Words, game: Game, ask: Ask) -> list[Cue]:
    return (
        say("answer.no_more")
        if game.decided
        else say("answer.next_leader", next=game.table.after(game.leader))
    )


def _quest(say: Words, game: Game, ask: Ask) -> list[Cue]:
    if game.decided:
        return say("answer.quests_over", count=len(game.quests))
    if len(_in_question(game, ask)) > 1:
        return say("answer.open_quests", quests=game.open_quests)
    return say("answer.quest", quest=game.quest)


def _in_question(game: Game, ask: Ask) -> list[int]:
    """The quest that was named, else the current one, else each that the leader may still pick."""
    if ask.quest:
        return [ask.quest]
    return [game.quest] if game.quest_picked or game.decided else game.open_quests


def _team_size(say: Words, game: Game, ask: Ask) -> list[Cue]:
    if game.decided and not ask.quest:
        return say("answer.no_more")
    sizes = [
        say("answer.team_size", quest=quest, size=game.table.team_size(quest))
        for quest in _in_question(game, ask)
    ]
    return [cue for line in sizes for cue in line]


def _fails_needed(say: Words, game: Game, ask: Ask) -> list[Cue]:
    quests = _in_question(game, ask)
    if len(quests) > 1 or (game.decided and not ask.quest):
        return _one_fail(say, game, ask)
    return say("answer.fails_needed", quest=quests[0], needed=game.table.fails_needed(quests[0]))


def _one_fail(say: Words, game: Game, ask: Ask) -> list[Cue]:
    sturdy = [quest for quest in QUESTS if game.table.fails_needed(quest) > 1]
    return say("answer.one_fail_except", quests=sturdy) if sturdy else say("answer.one_fail")


def _rejections(say: Words, game: Game, ask: Ask) -> list[Cue]:
    if ask.quest and ask.quest != game.quest:
        count = sum(not each.approved for each in game.proposals if each.quest == ask.quest)
        return say("answer.rejections_then", rejections=count, quest=ask.quest)
    if game.table.rules.rejection_scope == "game":
        return say("answer.rejections_game", rejections=game.rejections) + warnings(say, game)
    if game.going:  # the track has been reset, but the question is about this quest
        count = sum(not each.approved for each in game.proposals if each.quest == game.quest)
        return say("answer.rejections", rejections=count)
    return say("answer.rejections", rejections=game.rejections) + warnings(say, game)


def _team(say: Words, game: Game, ask: Ask) -> list[Cue]:
    if game.team:
        return say("told.team", team=game.team)
    if game.decided:
        return say("answer.no_more")
    return say("answer.quest_team_unknown", quest=game.quest) if game.going else say("answer.no_team")


def _about_quest(tell: Callable[[Words, PlayedQuest], list[Cue]]) -> Answer:
    def about(say: Words, game: Game, ask: Ask) -> list[Cue]:
        found = [played for played in game.quests if ask.quest in (None, played.quest)]
        if found:
            return tell(say, found[-1])
        if ask.ask == "quest_team" and ask.quest == game.quest:
            return _team(say, game, ask)
        return say("answer.not_played", quest=ask.quest) if ask.quest else say("answer.none_played")

    return about


def _quest_team(say: Words, played: PlayedQuest) -> list[Cue]:
    return say("answer.quest_team" if played.team else "answer.quest_team_unknown", **vars(played))


def _quest_result(say: Words, played: PlayedQuest) -> list[Cue]:
    if played.leader is None:
        return say("answer.gap", quest=played.quest)
    clean = played.succeeded and (played.fails == 0 or say.table.fails_needed(played.quest) == 1)
    untold = say("answer.count_unknown") if played.fails is None else []
    return result(say, played) + (say("answer.no_fails") if clean else untold)


def _quest_leader(say: Words, played: PlayedQuest) -> list[Cue]:
    return say("answer.quest_leader" if played.leader else "answer.gap", **vars(played))


def _vote(say: Words, game: Game, ask: Ask) -> list[Cue]:
    found = [proposal for proposal in game.proposals if ask.quest in (None, proposal.quest)]
    if not found:
        return say("answer.no_vote")
    last = found[-1]
    if last.forced:
        return say("answer.no_vote_forced")
    if ask.ask == "last_vote":
        team = say("answer.team_was", team=last.team) if last.team else []
        return say("answer.vote_was", quest=last.quest, leader=last.leader) + team + tally(say, last)
    counts = tally(say, replace(last, rejecters=None))
    if last.approvals in (0, game.table.players):
        return counts
    if last.rejecters is None:
        return say("answer.voters_unknown") + counts
    approvers = [seat for seat in game.table.seats if seat not in last.rejecters]
    key = "told.rejecters" if ask.ask == "rejecters" else "answer.approvers"
    return say(key, rejecters=last.rejecters, approvers=approvers)


def _player_quests(say: Words, game: Game, ask: Ask) -> list[Cue]:
    seat = ask.seat or game.leader
    went = [played.quest for played in game.quests if played.team and seat in played.team]
    untold = [played.quest for played in game.quests if not played.team]
    cues = say("answer.player_quests" if went else "answer.player_no_quests", seat=seat, quests=went)
    return cues + (say("answer.teams_unknown", quests=untold) if untold else [])


def _seating(say: Words, game: Game, ask: Ask) -> list[Cue]:
    if not any(game.table.names):
        return say("answer.numbered", players=game.table.players)
    if ask.seat:
        return say("answer.seated", seat=ask.seat)
    return say("answer.seating", seats=game.table.seats)


def _lady(say: Words, game: Game, ask: Ask) -> list[Cue]:
    require(game.lady_holders, "not_in_play", extra="lady")
    cues = say("answer.lady", holder=game.lady_holders[-1])
    for check in game.lady_checks:
        cues += (
            say("answer.lady_claim" if check.claim else "answer.lady_check", **vars(check))
            if check.checked
            else []
        )
    return cues


def _excalibur(say: Words, game: Game, ask: Ask) -> list[Cue]:
    require("excalibur" in game.table.modules, "not_in_play", extra="excalibur")
    if game.excalibur and ask.quest in (None, game.quest):
        return say("answer.excalibur", excalibur=game.excalibur)
    found = [played for played in game.quests if ask.quest in (None, played.quest)]
    if not found or not found[-1].excalibur:
        return say("answer.excalibur_unknown")
    last = found[-1]
    used = "answer.excalibur_used" if last.switched else "answer.excalibur_unused"
    return say("answer.excalibur_had", **vars(last)) + (
        say(used, **vars(last)) if last.switched is not None else []
    )


def _loyalty(say: Words, game: Game, ask: Ask) -> list[Cue]:
    if not game.table.switching:
        return say("answer.loyalty_fixed")
    cards = loyalty_in_force(game)
    if None in cards:
        return say("answer.loyalty_unknown")
    return say.sentences(entry("answer.loyalty")[cards.count(True)])


def _explain(say: Words, game: Game, ask: Ask) -> list[Cue]:
    if game.phase == "setup":
        return explained(say, ask.extra) if ask.extra else goal(say)
    in_play = dealing.extras_in_play(game.table)
    cues = [cue for extra in ([ask.extra] if ask.extra else in_play) for cue in explained(say, extra)]
    return cues + (say("answer.not_in_game") if ask.extra and ask.extra not in in_play else [])


def _with_merlin(key: str) -> Answer:
    return lambda say, game, ask: say(f"answer.{key}" if "merlin" in game.table.roles else "deal.no_merlin")


def _evil_can_succeed(say: Words, game: Game, ask: Ask) -> list[Cue]:
    bound = [
        each
        for each in ("lunatic", "brute", "lancelot_variant_2")
        if each in game.table.roles | game.table.modules
    ]
    return say("answer.evil_can_succeed") + [cue for each in bound for cue in say(f"reminder.{each}")]


_GENERAL: dict[Topic, Answer] = {
    "how_to_play": lambda say, game, ask: goal(say),
    "explain": _explain,
    "house_rules": lambda say, game, ask: dealing.house_rules(say),
    "leader_on_team": lambda say, game, ask: say(f"answer.leader_on_team.{game.table.rules.leader_on_team}"),
    "fifth_rejection": lambda say, game, ask: say(f"answer.{fifth_team_rule(game)}"),
    "evil_can_succeed": _evil_can_succeed,
    "three_successes": _with_merlin("three_successes"),
    "assassination": _with_merlin("assassination"),
    "good_can_fail": _line("good_can_fail"),
    "tie": _line("tie"),
    "show_cards": _line("show_cards"),
    "secret": _line("secret"),
}
_THIS_GAME: dict[Topic, Answer] = {
    "leader": _leader,
    "next_leader": _next_leader,
    "score": lambda say, game, ask: score(say, game),
    "quest": _quest,
    "team_size": _team_size,
    "rejections": _rejections,
    "fails_needed": _fails_needed,
    "one_fail": _one_fail,
    "evil_count": lambda say, game, ask: say(
        "answer.evil_count", evil=game.table.evil_count, players=game.table.players
    ),
    "voting": lambda say, game, ask: say("answer.voting", majority=game.table.players // 2 + 1),
    "recap": lambda say, game, ask: recap(say, game),
    "team": _team,
    "roles": lambda say, game, ask: say("answer.roles", **dealing.cards(say)) + dealing.modules(say),
    "seating": _seating,
    "quest_team": _about_quest(_quest_team),
    "quest_result": _about_quest(_quest_result),
    "quest_leader": _about_quest(_quest_leader),
    "rejecters": _vote,
    "approvers": _vote,
    "last_vote": _vote,
    "player_quests": _player_quests,
    "lady": _lady,
    "excalibur": _excalibur,
    "loyalty": _loyalty,
    "open_quests": lambda say, game, ask: say(
        "answer.no_more" if game.decided else "answer.open_quests", quests=game.open_quests
    ),
}
