"""Journal entries as JSON objects, and back. docs/saves.md describes the format."""

from dataclasses import asdict
from typing import Any

from narrator.game.evening import Amend, Deal, Entry, Redo, Undo
from narrator.game.machine import MOVES
from narrator.game.moves import Move
from narrator.game.rules import Rules
from narrator.game.state import Game
from narrator.game.table import Table

_KINDS: dict[str, type[Entry]] = {**MOVES, "Undo": Undo, "Redo": Redo}
_NOTES = ("do", "at", "game", "outcome")


def encode(entry: Entry) -> dict[str, Any]:
    given = {name: value for name, value in vars(entry).items() if value is not None}
    if isinstance(entry, Deal):
        given["table"] = {
            **_seating(entry.table),
            "rules": asdict(entry.table.rules),
            "classic": entry.table.classic,
        }
    if isinstance(entry, Amend):
        given["move"] = encode(entry.move)
    return {"do": type(entry).__name__, **given}


def decode(stored: dict[str, Any]) -> Entry:
    """Raises KeyError, TypeError or AttributeError where `stored` is no entry."""
    if stored["do"] == "Deal":
        kept = stored["table"]
        roles, modules = frozenset(kept["roles"]), frozenset(kept["modules"])
        return Deal(
            Table(tuple(kept["names"]), roles, modules, Rules(**kept["rules"]), kept["classic"]),
            stored["first_leader"],
        )
    if stored["do"] == "Amend":
        move = decode(stored["move"])
        if not isinstance(move, Move):
            raise TypeError(move)
        return Amend(stored["index"], move)
    return _KINDS[stored["do"]](
        **{name: _frozen(value) for name, value in stored.items() if name not in _NOTES}
    )


def outcome(game: Game) -> dict[str, Any] | None:
    """A finished game in brief, so that the history need not replay it."""
    if game.phase != "over":
        return None
    ending = {"results": game.results, "winner": game.winner, "reason": game.reason, "cast": game.cast}
    return {**_seating(game.table), **ending, "servant_found": game.servant_found, "loyalty": game.loyalty}


def _seating(table: Table) -> dict[str, Any]:
    return {"names": table.names, "roles": sorted(table.roles), "modules": sorted(table.modules)}


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
