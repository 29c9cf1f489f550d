"""The sheet behind "More": every question, repair, setting and order, by section."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from narrator.dialogue.meaning import Ask, Fix, Timer, Topic
from narrator.display import board
from narrator.display.scene import Scene
from narrator.display.taps import now, reports, setting_up
from narrator.display.taps.controls import (
    TAP,
    Control,
    Group,
    Pick,
    Tap,
    Write,
    each_seat,
    legal,
    order,
    orders,
)
from narrator.display.words import WORDS, extra, name
from narrator.game.moves import Quest, StartNight, Team, Vote
from narrator.game.repairs import Rename, SetLeader, SetRejections, SetScore, SwapSeats
from narrator.game.roles import ROLES
from narrator.game.rules import MAX_REJECTIONS, QUESTS, TO_WIN
from narrator.game.state import Game, Proposal
from narrator.game.table import MODULES, Table

_POSITION: tuple[Topic, ...] = (
    *("recap", "score", "leader", "next_leader", "quest", "team", "team_size", "fails_needed"),
    *("rejections", "evil_count", "roles", "seating"),
)
_RECORD: tuple[Topic, ...] = ("quest_team", "quest_result", "quest_leader", "rejecters", "approvers")
_RULES: tuple[Topic, ...] = (
    *("how_to_play", "tip", "help", "house_rules", "leader_on_team", "voting", "tie", "fifth_rejection"),
    *("good_can_fail", "evil_can_succeed", "one_fail", "three_successes", "assassination", "show_cards"),
    "secret",
)
_TIMERS = (30, 60, 120, 180, 300, 600)


def sections(scene: Scene) -> list[Group]:
    game = scene.position.game
    dealt = game.phase != "setup"
    between_games = game.phase in ("deal", "over")
    found: dict[str, Sequence[Control]] = {
        "setup": _set_up(game) if between_games else [],
        "repair": _repairs(game, scene.position.question == "yes_no") if dealt else [],
        "talk": _talk(game) if dealt and not between_games else [],
        "voice": _voice(scene),
        "fix": _fixes(game),
        "ask": _position(game) if dealt else [],
        "record": _record(game) if game.begun else [],
        "rules": [*_asks(_RULES), _explanations(game.table)],
    }
    return [Group(WORDS["section"][key], controls) for key, controls in found.items() if controls]


def _asks(topics: Iterable[Topic]) -> list[Control]:
    return [Tap(WORDS["topic"][topic], Ask(topic)) for topic in topics]


def _about(quest: int, topics: Iterable[Topic]) -> Group:
    taps = [Tap(WORDS["topic_of"][topic].format(quest=quest), Ask(topic, quest)) for topic in topics]
    return Group(WORDS["board"]["quest"].format(quest=quest), taps, folded=True)


def _position(game: Game) -> list[Control]:
    modules = game.table.modules
    optional: dict[Topic, object] = {
        "lady": "lady" in modules,
        "excalibur": "excalibur" in modules,
        "loyalty": game.table.switching,
        "open_quests": "targeting" in modules,
    }
    ahead = [_about(quest, ("team_size", "fails_needed")) for quest in game.unplayed]
    return [*_asks((*_POSITION, *filter(optional.get, optional))), *ahead]


def _record(game: Game) -> list[Control]:
    players = each_seat(game, lambda seat: Ask("player_quests", seat=seat))
    return [
        *_asks(("last_vote", "rejecters", "approvers")),
        *(_about(quest, _RECORD) for quest in QUESTS if quest not in game.unplayed),
        Group(WORDS["topic"]["player_quests"], players, folded=True),
    ]


def _explanations(table: Table) -> Group:
    keys = sorted((*ROLES, *MODULES), key=lambda key: key not in table.roles | table.modules)
    return Group(TAP["explain"], [Tap(extra(key), Ask("explain", extra=key)) for key in keys], folded=True)


def _talk(game: Game) -> list[Control]:
    def length(seconds: int) -> str:
        return str(TAP["seconds" if seconds % 60 else "minutes"].format(count=seconds % 60 or seconds // 60))

    timers = [Tap(TAP["usual_timer"], Timer(0)), *(Tap(length(each), Timer(each)) for each in _TIMERS)]
    return [
        *orders("speaking_round", "next_speaker", "stop_timer"),
        *_asks(("speaker", "time_left")),
        Group(TAP["timer"], timers),
    ]


def _repairs(game: Game, asked: bool) -> list[Control]:
    table = game.table
    counts = [
        Tap(str(each), SetRejections(each), on=each == game.rejections) for each in range(MAX_REJECTIONS)
    ]
    scores = [
        Tap(TAP["score_of"].format(good=good, evil=evil), SetScore(good, evil))
        for good in range(TO_WIN + 1)
        for evil in range(TO_WIN + 1)
    ]
    swap = Pick(TAP["swap_them"], table.seats, (2,), lambda seats: SwapSeats((seats[0], seats[1])))
    renames = [Write(name(table, seat), TAP["rename_them"], partial(Rename, seat)) for seat in table.seats]
    playing = game.phase != "over"
    return [
        *legal(game, [Tap(TAP["replay_night"], StartNight())] if game.phase != "deal" else []),
        *(orders("redeal", "abandon") if playing else ()),
        *(orders("insist") if asked and game.phase == "quest" else ()),
        Group(TAP["leader"], each_seat(game, SetLeader, on=(game.leader,)), folded=True),
        Group(TAP["rejections"], legal(game, counts), folded=True, look="row"),
        Group(TAP["score"], legal(game, scores), folded=True, look="row"),
        Group(TAP["swap"], [swap], folded=True),
        Group(TAP["rename"], renames, folded=True),
        replace(now.claims(game), folded=True),
    ]


def _fixes(game: Game) -> list[Group]:
    """Latest first: a slip is usually noticed soon."""
    groups = []
    for quest in dict.fromkeys(proposal.quest for proposal in game.proposals):
        for attempt, proposal in board.attempts(game):
            if proposal.quest == quest:
                groups += _fix_proposal(game.table, proposal, attempt)
        if quest not in game.unplayed:
            cards = _as_fixes(reports.cards(game.table, quest), quest, None)
            groups.append(Group(TAP["fix_quest"].format(quest=quest), cards, folded=True))
    return groups[::-1]


def _fix_proposal(table: Table, proposal: Proposal, attempt: int) -> list[Group]:
    quest = proposal.quest
    size = (table.team_size(quest),)
    team = Pick(TAP["fix"], table.seats, size, lambda seats: Fix(Team(seats), quest, attempt))
    rejecters = Pick(
        TAP["rejecters"],
        table.seats,
        table.seats,
        lambda seats: Fix(reports.rejected_by(table, seats), quest, attempt),
    )
    votes: list[Control] = [
        *_as_fixes(reports.verdicts(), quest, attempt),
        Group(TAP["tally"], reports.tallies(table, lambda vote: Fix(vote, quest, attempt))),
        Group(TAP["pick_rejecters"], [rejecters]),
    ]
    which = {"quest": quest, "attempt": attempt}
    return [
        Group(TAP["fix_team"].format(**which), [team], folded=True),
        Group(TAP["fix_vote"].format(**which), [] if proposal.forced else votes, folded=True),
    ]


def _as_fixes(taps: list[Tap], quest: int, attempt: int | None) -> list[Tap]:
    return [
        Tap(tap.label, Fix(tap.meaning, quest, attempt), tap.look)
        for tap in taps
        if isinstance(tap.meaning, Vote | Quest)
    ]


def _set_up(game: Game) -> list[Control]:
    return [*setting_up.players(game), *setting_up.extras(game.table), setting_up.house_rules(game.table)]


def _voice(scene: Scene) -> list[Control]:
    return [
        *orders("repeat", "stop", "resume" if scene.paused else "pause"),
        Tap(order("mute").label, order("resume" if scene.muted else "mute").meaning, on=scene.muted),
        *orders("slower", "faster", "louder", "quieter", "longer_pauses", "shorter_pauses"),
        setting_up.thumps(scene.thumps),
        *orders("teaching", "normal", "brisk", "sound_check", "quit"),
    ]
