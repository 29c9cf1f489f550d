"""The controls up front: answers to the narrator's question, then the next step of the game."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations

from narrator.dialogue.meaning import Do
from narrator.dialogue.position import Position
from narrator.display.scene import Scene
from narrator.display.taps import reports, setting_up
from narrator.display.taps.controls import TAP, Control, Group, Pick, Tap, allowed, each_seat, legal, order
from narrator.display.words import WORDS, extra, name, names
from narrator.game.modules import (
    INTERLUDES,
    SWITCH_CARDS,
    Claim,
    Lady,
    Loyalty,
    Recruit,
    Reveal,
    Skip,
    UseExcalibur,
    loyalty_deck,
)
from narrator.game.moves import Assassination, Cast, GiveExcalibur, Move, PickQuest, StartNight, Team, Vote
from narrator.game.repairs import SetLeader
from narrator.game.roles import FILLERS
from narrator.game.rules import QUESTS
from narrator.game.state import Game, Phase


def controls(scene: Scene) -> list[Control]:
    game = scene.position.game
    if game.phase == "night":
        return [
            Tap(TAP["night_again"], Do("resume")) if scene.paused else Tap(TAP["stop_night"], Do("pause"))
        ]
    if scene.paused:
        return [Group("", [order("resume", "main")], look="big")]
    found = _answers(scene.position)
    if scene.speaker:
        found.append(Group("", [order("next_speaker", "main")], look="big"))
    if game.phase == "deal":
        start = Group("", [Tap(TAP["start_night"], StartNight(), "main")], look="big")
        found += [start, Group("", [setting_up.thumps(scene.thumps)])]
    if game.phase != "setup":
        found += _STEPS[game.phase](game)
    if scene.deadline is not None:
        found.append(Group("", [order("stop_timer")]))
    if game.phase in INTERLUDES:
        found.append(Group("", [Tap(TAP["skip"], Skip())]))
    if game.phase in ("proposal", "loyalty") and game.lady_checks and not game.lady_checks[-1].claim:
        found.append(claims(game))
    return found


def _answers(position: Position) -> list[Control]:
    """The other questions are answered by the step's own controls."""
    game = position.game
    match position.question:
        case "yes_no":
            return [Group(TAP["answer"], [order("yes", "main"), order("no")], look="big")]
        case "count":
            return [setting_up.counts()]
        case "names":
            return [Group("", [setting_up.names(), Tap(TAP["no_names"], Do("no"))])]
        case "roles":
            usual, *further = setting_up.extras(game.table)
            return [_agree("suggested"), replace(usual, folded=False), *further]
        case "rules":
            return [_agree("these_rules"), setting_up.presets(game.table), setting_up.house_rules(game.table)]
        case "leader":
            return [Group(TAP["leader"], each_seat(game, SetLeader))]
        case "direction":
            return [Group(TAP["direction"], [order("clockwise"), order("counterclockwise")], look="big")]
    return []


def _agree(label: str) -> Group:
    return Group("", [Tap(TAP[label], Do("yes"), "main")], look="big")


def _quests(game: Game) -> Group:
    taps = [
        Tap(str(quest), PickQuest(quest), on=game.quest_picked and quest == game.quest)
        for quest in game.open_quests
    ]
    return Group(TAP["which_quest"], taps if len(taps) > 1 else [], look="row")


def _team(game: Game, on_ring: bool) -> Pick:
    quests = [game.quest] if game.quest_picked else game.open_quests
    sizes = sorted({game.table.team_size(quest) for quest in quests})
    return Pick(TAP["propose"], game.table.seats, sizes, Team, on_ring)


def _proposal(game: Game) -> list[Control]:
    team = Group(TAP["pick_team"], [_team(game, on_ring=True)], look="big")
    if game.forced:
        cards = legal(game, reports.cards(game.table, game.quest))
        return [_quests(game), team, Group(TAP["unnamed_forced"], cards)]
    verdicts = Group(TAP["unnamed_team"], legal(game, reports.verdicts()), look="even")
    return [_quests(game), team, verdicts, *([_tallies(game)] if allowed(game, Vote(True)) else [])]


def _tallies(game: Game) -> Group:
    return Group(TAP["tally"], reports.tallies(game.table), folded=game.phase == "proposal")


def _vote(game: Game) -> list[Control]:
    table = game.table
    rejecters = Pick(
        TAP["rejecters"], table.seats, table.seats, lambda seats: reports.rejected_by(table, seats), True
    )
    return [
        _excalibur_holder(game),
        Group(TAP["vote"], legal(game, reports.verdicts()), look="big"),
        _tallies(game),
        Group(TAP["pick_rejecters"], [rejecters]),
        Group(TAP["change_team"], [_quests(game), _team(game, on_ring=False)], folded=True),
    ]


def _excalibur_holder(game: Game) -> Group:
    holders = each_seat(game, GiveExcalibur, on=(game.excalibur or 0,))
    return Group(TAP["give_excalibur"], holders, folded=game.excalibur is not None)


def _quest(game: Game) -> list[Control]:
    unused = legal(game, [Tap(TAP["nobody"], UseExcalibur(0), on=game.switched == 0)])
    return [
        _excalibur_holder(game),
        Group(TAP["use_excalibur"], [*unused, *each_seat(game, UseExcalibur, on=(game.switched or 0,))]),
        Group(TAP["cards"], reports.cards(game.table, game.quest), look="big"),
        Group(TAP["uncounted"], legal(game, reports.results()), look="even"),
    ]


def _one_seat(game: Game, label: str, move: Callable[[int], Move]) -> Group:
    seats = [seat for seat in game.table.seats if allowed(game, move(seat))]
    pick = Pick(TAP[label], seats, (1,), lambda chosen: move(*chosen), on_ring=True)
    return Group(TAP[f"pick_{label}"], [pick], look="big")


def claims(game: Game) -> Group:
    if not game.lady_checks:
        return Group("", [])
    last = game.lady_checks[-1]
    taps = legal(game, (Tap(extra(side), Claim(side), on=last.claim == side) for side in FILLERS))
    return Group(TAP["claim"].format(holder=name(game.table, last.holder)), taps, look="even")


def _loyalty(game: Game) -> list[Control]:
    deck = loyalty_deck(game)
    if not (deck and deck.face_up):
        cards = [Tap(TAP["blank"], Loyalty((False,))), Tap(TAP["switch"], Loyalty((True,)))]
        return [Group(TAP["loyalty"], legal(game, cards), look="big")]
    deals = [
        Tap(
            WORDS["comma"].join(map(str, switches)) or TAP["no_switch"],
            Loyalty(tuple(quest in switches for quest in QUESTS)),
        )
        for count in range(SWITCH_CARDS + 1)
        for switches in combinations(QUESTS, count)
    ]
    return [Group(TAP["switches"], deals, look="row")]


def _recruitment(game: Game) -> list[Control]:
    verdicts = [
        Tap(TAP["servant_found"], Recruit(servant_found=True), "evil"),
        Tap(TAP["servant_missed"], Recruit(servant_found=False), "good"),
    ]
    return _guess(_one_seat(game, "servant", Recruit), verdicts, made=bool(game.servant_guess))


def _assassination(game: Game) -> list[Control]:
    lovers = "tristan" in game.table.roles
    pick = Pick(
        TAP["target"],
        game.table.seats,
        (1, 2) if lovers else (1,),
        lambda seats: Assassination(seats[0], partner=seats[1] if seats[1:] else None),
        on_ring=True,
    )
    hunted = "lovers" if len(game.targets) == 2 else "merlin"
    verdicts = [
        Tap(TAP[f"{hunted}_found"], Assassination(merlin_found=True), "evil"),
        Tap(TAP[f"{hunted}_survived"], Assassination(merlin_found=False), "good"),
    ]
    naming = Group(TAP["pick_targets" if lovers else "pick_target"], [pick], look="big")
    return _guess(naming, verdicts, made=bool(game.targets))


def _guess(naming: Group, verdicts: list[Tap], made: bool) -> list[Control]:
    if made:
        return [Group(TAP["found"], verdicts, look="big"), replace(naming, look="")]
    return [naming, Group(TAP["found"], verdicts, look="even")]


def _over(game: Game) -> list[Control]:
    def who_was(role: str) -> Group:
        seats = tuple(seat for seat, told in game.cast if told == role)
        title = TAP["cast_as"].format(role=extra(role), names=names(game.table, seats)) if seats else None
        taps = each_seat(game, lambda seat: Cast(((seat, role),)), on=seats)
        return Group(title or extra(role), taps, folded=True)

    roles = [who_was(role) for role in dict.fromkeys((*game.table.deck, *FILLERS))]
    return [Group("", [order("new_game", "main")], look="big"), Group(TAP["cast"], roles)]


_STEPS: dict[Phase, Callable[[Game], list[Control]]] = {
    "deal": lambda game: [*setting_up.extras(game.table), setting_up.house_rules(game.table)],
    "proposal": _proposal,
    "vote": _vote,
    "quest": _quest,
    "reveal": lambda game: [_one_seat(game, "revealer", Reveal)],
    "lady": lambda game: [_one_seat(game, "lady", Lady)],
    "loyalty": _loyalty,
    "recruitment": _recruitment,
    "assassination": _assassination,
    "over": _over,
}
