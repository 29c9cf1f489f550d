"""Changes to the table between games: players, roles, modules and rules."""

from dataclasses import fields, replace
from typing import Any, get_args

from narrator.dialogue.language import read_players
from narrator.dialogue.meaning import AddPlayer, DropPlayer, Extras, HouseRule, Players, Preset, SetUp
from narrator.game.illegal import require
from narrator.game.rules import EVIL_SEATS, PRESETS, Rules
from narrator.game.table import Table


def changed(table: Table, change: SetUp) -> Table:
    """Raises `Illegal`."""
    names = list(table.names)
    match change:
        case Players(int(count)):
            require(count in EVIL_SEATS, "player_count", count=count)
            # Names are kept where they can be: a table that shrinks must say who left.
            require(count >= len(names) or not any(names), "who_left", players=len(names))
            table = table.seating((names + [""] * count)[:count])
        case Players(tuple(given)):
            table = table.seating(given)
        case AddPlayer(name, after):
            require(after in (None, *table.seats), "no_such_seat", players=table.players)
            names.insert(after or len(names), name)
            table = table.seating(names)
        case DropPlayer(seat):
            require(seat in table.seats, "no_such_seat", players=table.players)
            table = table.seating(names[: seat - 1] + names[seat:])
        case Extras(add, remove):
            table = table.choosing(add, remove)
        case Preset(name):
            table = under(table, PRESETS[name])
        case HouseRule(rule, value):
            require(_allowed(rule, value), "rule_value")
            setting: dict[str, Any] = {rule: value}
            table = replace(table, rules=replace(table.rules, **setting))
            table = table.choosing([table.rules.roles]) if rule == "roles" else table
    if table.names:
        check_names(table.names)
        table.check()
    return table


def under(table: Table, rules: Rules) -> Table:
    """Rules that come with a role set bring it along."""
    return replace(table, rules=rules).choosing(["classic"] if rules.roles == "classic" else [])


def check_names(names: tuple[str, ...]) -> None:
    if any(names):
        read_players(",".join(filter(None, names)) + ",")


def _allowed(rule: str, value: bool | int | str) -> bool:
    setting = next(each for each in fields(Rules) if each.name == rule)
    if "range" in setting.metadata:
        low, high = setting.metadata["range"]
        return isinstance(value, int) and bool(low <= value <= high)
    return value in (get_args(setting.type) or (True, False))
