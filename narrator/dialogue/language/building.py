"""From the facts that a callout's template found to its meaning.

Most meanings take the facts as their fields. The few that need working out have a builder here.
A builder raises `Illegal` where the words can't be true, and gives None where they don't apply.
"""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any, get_args

from narrator.dialogue.language import counting
from narrator.dialogue.language.extras import chosen, nearest_extra
from narrator.dialogue.language.facts import agreed, clauses, every, one
from narrator.dialogue.language.grammar import Callout
from narrator.dialogue.language.line import is_everyday, split
from narrator.dialogue.language.players import read_name, read_players
from narrator.dialogue.language.templates import Facts
from narrator.dialogue.meaning import (
    AddPlayer,
    Ask,
    Do,
    Extras,
    Fix,
    HouseRule,
    Meaning,
    Players,
    SetUp,
    Timer,
)
from narrator.dialogue.position import Position
from narrator.game.illegal import Illegal, require
from narrator.game.machine import MOVES
from narrator.game.modules import Loyalty, Recruit
from narrator.game.moves import Assassination, Cast, Quest, Team, Vote, check_seats
from narrator.game.repairs import SetScore, SwapSeats
from narrator.game.rules import EVIL_SEATS, QUESTS
from narrator.game.state import Game, Seats

_KINDS: dict[str, Any] = MOVES | {kind.__name__: kind for kind in (Ask, Do, Timer, Fix, *get_args(SetUp))}
_NAMES = ("name", "add_player")


def build(callout: Callout, facts: Facts, position: Position) -> Meaning | None:
    game = position.game
    require(callout.kind != "Talk", "not_a_report")
    if callout.kind in MOVES or callout.kind == "Fix":
        require(game.table.players in EVIL_SEATS, "wrong_phase", move=callout.kind)
    facts = tuple((name, _resolved(name, value, game)) for name, value in facts)
    # A report about another leader, holder or quest is old news or a guess.
    for name, now in _present(game).items():
        require(now is None or one(facts, name) in (None, now), "not_a_report")
    if callout.kind in _BUILDERS:
        return _BUILDERS[callout.kind](facts, position)
    defaults = {"ask": callout.variant, "order": callout.variant}
    kind = _KINDS[callout.kind]
    given = {each.name: one(facts, each.name) for each in fields(kind)}
    meaning: Meaning = kind(**{k: defaults.get(k) if value is None else value for k, value in given.items()})
    return meaning


def _present(game: Game) -> dict[str, int | None]:
    checker, holder = (None, None, *game.lady_holders)[-2:]
    return {
        "by_leader": game.leader,
        "on": game.quest,
        "by_holder": holder,
        "by_checker": checker,
        "checked": holder,
    }


def _resolved(name: str, value: Any, game: Game) -> Any:
    if name in _NAMES:
        return read_name(value) if value is not True else ""
    if value == "@leader":
        return game.leader
    if value == "@next":
        return min(game.quest + 1, QUESTS[-1])
    if value == "@last":
        return game.quests[-1].quest if game.quests else None
    return value


def _team(facts: Facts, position: Position) -> Team:
    game = position.game
    seats, out = every(facts, "seat"), every(facts, "out")
    check_seats(game, *out)
    if slip := one(facts, "slip"):  # "Ben and Emma, not Emma, Frank"
        require(slip in seats[:-1], "contradiction")
        seats = tuple(seat for seat in seats if seat != slip)
    if one(facts, "everyone"):
        seats += tuple(seat for seat in game.table.seats if seat not in out)
    elif one(facts, "same"):
        seats += tuple(seat for seat in _earlier_team(facts, game) if seat not in out)
    else:
        require(set(seats).isdisjoint(out), "contradiction")
    for name, step in (("to_left", 1), ("to_right", -1)):
        seats += tuple(game.table.after(game.leader, step * n) for n in range(1, (one(facts, name) or 0) + 1))
    if through := every(facts, "through"):
        seats += tuple(range(through[0], min(through[1], game.table.players + 1) + 1))
    if one(facts, "leader_too") and game.leader not in seats:
        seats += (game.leader,)
    if one(facts, "joining") and len(seats) < game.team_size:
        seats += position.so_far
    require(one(facts, "size") in (None, len(seats)), "contradiction")
    quest = one(facts, "quest")
    if quest == game.quest and "targeting" not in game.table.modules:
        quest = None
    return Team(tuple(sorted(seats)), quest, one(facts, "excalibur"))


def _earlier_team(facts: Facts, game: Game) -> Seats:
    quest = one(facts, "same_as")
    teams = [played.team for played in game.quests if played.quest == quest]
    if quest is None:
        teams = [*(proposal.team for proposal in game.proposals), *filter(None, [game.team])]
    team = teams[-1] if teams else None
    if team is None or not set(every(facts, "out")) <= set(team):
        raise Illegal("not_understood")
    return team


def _vote(facts: Facts, position: Position) -> Vote:
    team = position.game.team or ()
    require(tuple(sorted(every(facts, "of_team"))) in ((), team), "not_a_report")
    # "Only the team approved" names its members.
    require(team or not one(facts, "team_voted"), "unfinished")
    members = tuple(("seat", seat) for seat in team)
    facts = tuple(each for fact in facts for each in (members if fact[0] == "team_voted" else (fact,)))
    if one(facts, "of_tally") and position.so_far:
        more = position.so_far[0]
        facts += (("tally", more), ("tally", position.game.table.players - more))
    return counting.vote(facts, position.game)


def _fix(facts: Facts, position: Position) -> Meaning | None:
    game, kind, quest = position.game, one(facts, "report"), one(facts, "fixing")
    awaited = game.phase == kind.lower() and quest in (None, game.quest) and not one(facts, "attempt")
    if awaited and one(facts, "in_passing"):
        return _BUILDERS[kind](facts, position)  # "actually, two fails" before any result is only a report
    require(quest in (None, *QUESTS), "not_understood")
    if kind == "Quest":
        game = replace(game, quest=quest or (game.quests[-1].quest if game.quests else game.quest))
    require(not one(facts, "same"), "not_understood")
    report = _BUILDERS[kind](tuple(fact for fact in facts if fact[0] != "lone_card"), Position(game))
    assert isinstance(report, Team | Vote | Quest)
    return Fix(report, quest, one(facts, "attempt"))


def _assassination(facts: Facts, position: Position) -> Assassination | None:
    named, found = position.game.targets, one(facts, "found")
    targets = tuple(dict.fromkeys(every(facts, "target")))
    require(len(targets) <= 2, "one_target")
    merlin, other = one(facts, "merlin"), one(facts, "not_merlin")
    if merlin and (targets or named):
        found = agreed(found, (targets or named) == (merlin,))
    elif merlin and found is None:
        # "Ben is Merlin" names him; "Ben was Merlin" doesn't say whom the Assassin named.
        require(one(facts, "naming"), "unfinished")
        targets = (merlin,)
    elif merlin and found:
        targets = (merlin,)
    if other:
        require((targets or named) in ((), (other,)), "contradiction")
        targets, found = (other,), agreed(found, False)
    target, partner = (*targets, None, None)[:2]
    return Assassination(target, found, partner)


def _score(facts: Facts, position: Position) -> SetScore:
    good, evil, tally = one(facts, "good"), one(facts, "evil"), every(facts, "tally")
    if tally:
        ahead = one(facts, "ahead")
        require(ahead or tally[0] == tally[-1], "score_sides")
        require(tally[0] >= tally[-1], "contradiction")
        good, evil = (tally[0], tally[-1]) if ahead == "good" else (tally[-1], tally[0])
    require(None not in (good, evil), "unfinished")
    return SetScore(good, evil, one(facts, "leader"))


def _cast(facts: Facts, position: Position) -> Cast:
    cast = {(seat, one(clause, "role")) for clause in clauses(facts) for seat in every(clause, "seat")}
    return Cast(tuple(sorted(cast)))


def _seconds(facts: Facts) -> int:
    seconds: int = 60 * sum(every(facts, "minutes")) + sum(every(facts, "seconds"))
    return seconds


def _house_rule(facts: Facts, position: Position) -> HouseRule:
    value = one(facts, "value")
    return HouseRule(one(facts, "rule"), _seconds(facts) if value is None else value)


def _players(facts: Facts, position: Position) -> Players | None:
    count = one(facts, "count")
    if count is not None:
        return Players(count)
    text = one(facts, "names")
    if one(facts, "unannounced"):
        words = [word for word in split(text) if word.typed.isascii()]
        # With nothing to say that these are names, a sentence must not pass for them.
        if sum(map(is_everyday, words)) > max(len(words) // 3, text.count(",") // 2):
            return None
        if position.question != "names" and text.count(",") + text.count("，") < min(EVIL_SEATS) - 2:
            return None
    return Players(read_players(text))


def _add_player(facts: Facts, position: Position) -> AddPlayer:
    name = one(facts, "add_player")
    if one(facts, "or_a_role"):  # "add Percivel"
        nearest = nearest_extra(name, likeness=0.8)
        require(nearest is None, "unknown_word", word=name, nearest=nearest)
    return AddPlayer(name, one(facts, "after"))


def _extras(facts: Facts, position: Position) -> Extras:
    add, remove = chosen(facts, "add"), chosen(facts, "remove")
    require(set(add).isdisjoint(remove), "contradiction")
    return Extras(add, remove)


def _loyalty(facts: Facts, position: Position) -> Loyalty:
    quests = every(facts, "switch_on")
    return Loyalty(tuple(quest in quests for quest in QUESTS) if quests else every(facts, "switch"))


_BUILDERS: dict[str, Callable[[Facts, Position], Meaning | None]] = {
    "Team": _team,
    "Vote": _vote,
    "Quest": lambda facts, position: counting.quest(facts, position.game),
    "Fix": _fix,
    "Assassination": _assassination,
    "Recruit": lambda facts, _: Recruit(one(facts, "target"), one(facts, "found")),
    "SetScore": _score,
    "SwapSeats": lambda facts, _: SwapSeats((one(facts, "seat"), one(facts, "other"))),
    "Cast": _cast,
    "Loyalty": _loyalty,
    "Timer": lambda facts, _: Timer(_seconds(facts)),
    "HouseRule": _house_rule,
    "Players": _players,
    "AddPlayer": _add_player,
    "Extras": _extras,
}
