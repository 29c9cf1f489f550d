"""Controls for the players, the roles and the rules: at set-up, and between games."""

from dataclasses import fields
from functools import partial
from typing import get_args

from narrator.dialogue.meaning import AddPlayer, DropPlayer, Extras, HouseRule, Players, Preset
from narrator.display.taps.controls import TAP, Control, Group, Tap, Write, each_seat, order
from narrator.display.words import WORDS, extra, name
from narrator.game.roles import CHOOSABLE, classic
from narrator.game.rules import PRESETS, TEAM_SIZES, Rules
from narrator.game.state import Game
from narrator.game.table import MODULES, ROLE_SETS, Table

_IN_THE_BOX = classic(max(TEAM_SIZES))


def counts() -> Group:
    return Group(TAP["count"], [Tap(str(count), Players(count)) for count in TEAM_SIZES], look="big row")


def names() -> Write:
    return Write(TAP["names"], TAP["seat_them"], lambda text: Players((text,)))


def players(game: Game) -> list[Group]:
    table = game.table
    after = [
        Write(
            TAP["add_after"].format(name=name(table, seat)), TAP["add_them"], partial(AddPlayer, after=seat)
        )
        for seat in table.seats
    ]
    adding: list[Control] = (
        [*after, Tap(TAP["add_unnamed"], AddPlayer(""))] if table.players + 1 in TEAM_SIZES else []
    )
    dropping = each_seat(game, DropPlayer) if table.players - 1 in TEAM_SIZES else []
    return [
        Group(TAP["add"], adding, folded=True),
        Group(TAP["drop"], dropping, folded=True),
        Group(TAP["new_table"], [names(), counts()], folded=True),
    ]


def extras(table: Table) -> list[Group]:
    def switch(key: str) -> Tap:
        on = key in table.roles | table.modules
        return Tap(extra(key), Extras(remove=(key,)) if on else Extras(add=(key,)), on=on)

    sets = [Tap(extra(key), Extras(add=(key,))) for key in ROLE_SETS]
    return [
        Group(TAP["roles"], [*sets, *(switch(role) for role in CHOOSABLE if role in _IN_THE_BOX)], True),
        Group(TAP["more_roles"], [switch(role) for role in CHOOSABLE if role not in _IN_THE_BOX], True),
        Group(TAP["modules"], [switch(module) for module in MODULES], True),
    ]


def presets(table: Table) -> Group:
    taps = [
        Tap(WORDS["preset"][key][0], Preset(key), on=rules == table.rules) for key, rules in PRESETS.items()
    ]
    return Group(TAP["presets"], taps)


def house_rules(table: Table) -> Group:
    groups = []
    for rule in fields(Rules):
        if words := WORDS["rule"].get(rule.name):
            lengths = [int(key) for key in words if key.isdigit()]
            values = get_args(rule.type) or lengths or (False, True)
            chosen = getattr(table.rules, rule.name)
            taps = [
                Tap(words[str(each)][0], HouseRule(rule.name, each), on=each == chosen) for each in values
            ]
            groups.append(Group(words["title"], taps))
    return Group(TAP["house_rules"], [presets(table), *groups], folded=True)


def thumps(on: bool) -> Tap:
    return order("thumps_off" if on else "thumps_on", on=on)
