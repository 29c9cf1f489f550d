"""List past games, show or export one, or count the wins."""

import argparse
import gc
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from narrator.display import board
from narrator.display.past import story, tallies
from narrator.display.words import WORDS, extra, name, printable
from narrator.errors import UserError
from narrator.game.evening import Playthrough
from narrator.storage import entries, history
from narrator.storage.history import PastGame

FORMAT = 1
LATEST = 20
_HISTORY = WORDS["history"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "what",
        nargs="?",
        default="",
        type=lambda text: text.strip().lstrip("#").lower(),
        metavar="GAME|last|wins|players",
        help="a game's number, to show it move by move; or the wins; or each player's record",
    )
    parser.add_argument("--all", action="store_true", help=f"list every game, not the latest {LATEST}")
    parser.add_argument("--export", type=Path, metavar="FILE", help="write the game to a .html or .json file")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> int:
    if args.export and args.what in ("wins", "players"):
        raise UserError(_HISTORY["export_what"])
    with _collector_off():
        return _answer(args)


def _answer(args: argparse.Namespace) -> int:
    games, problems = history.past_games()
    for problem in problems:
        print(f"narrator: {printable(problem)}", file=sys.stderr)
    if args.what == "wins":
        wins = tallies.wins(games)
        _show(wins if args.json else _wins(wins))
    elif args.what == "players":
        records = tallies.records(games)
        _show({"players": [vars(record) for record in records]} if args.json else _players(records))
    elif args.what or args.export:
        _one_game(games, args)
    elif args.json:
        listed = [_summary(number, game) for number, game in enumerate(games, 1)]
        _show({"games": listed, "wins": tallies.wins(games), "damaged": problems})
    else:
        _show(_games(games, len(games) if args.all else LATEST))
    return 0


@contextmanager
def _collector_off() -> Iterator[None]:
    """A long history is many small lists with no cycles. Searching them for one takes a third of the time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _show(answer: dict[str, Any] | Iterable[str]) -> None:
    print(json.dumps({"version": FORMAT, **answer}) if isinstance(answer, dict) else "\n".join(answer))


def _one_game(games: list[PastGame], args: argparse.Namespace) -> None:
    if not games:
        raise UserError(_HISTORY["empty"])
    what = args.what or "last"
    number = len(games) if what == "last" else int(what) if what.isdecimal() and len(what) < 10 else 0
    if not 1 <= number <= len(games):
        raise UserError(_HISTORY["no_such_game"].format(given=what, total=len(games)))
    game = games[number - 1]
    played = history.replay(game)
    if args.export:
        _export(args.export.expanduser(), number, game, played)
        _show(
            {"exported": str(args.export)} if args.json else [_HISTORY["exported"].format(path=args.export)]
        )
    else:
        _show(_whole(number, game, played) if args.json else map(printable, _story(game, played)))


def _export(path: Path, number: int, game: PastGame, played: Playthrough) -> None:
    from narrator.display.past import export

    if path.suffix.lower() == ".json":
        text = json.dumps({"version": FORMAT, **_whole(number, game, played)}, indent=2) + "\n"
    elif path.suffix.lower() in (".html", ".htm"):
        text = export.page(played, game.at)
    else:
        raise UserError(_HISTORY["export_kind"].format(path=path))
    try:
        with path.open("x", encoding="utf-8", errors="replace") as file:
            file.write(text)
    except OSError as error:
        raise UserError(_HISTORY["export_failed"].format(path=path, cause=error.strerror)) from error


def _summary(number: int, game: PastGame) -> dict[str, Any]:
    return {
        "number": number,
        "at": datetime.fromtimestamp(game.at, UTC).isoformat(),
        "status": "finished" if game.winner else "abandoned" if game.reason else "unfinished",
        "players": game.names,
        "roles": game.roles,
        "modules": game.modules,
        "results": game.results,
        "winner": game.winner,
        "reason": game.reason,
        "cast": dict(game.cast),
    }


def _whole(number: int, game: PastGame, played: Playthrough) -> dict[str, Any]:
    last = played.game
    return _summary(number, game) | {
        "rules": asdict(last.table.rules),
        "first_leader": last.first_leader,
        "proposals": [asdict(proposal) for proposal in last.proposals],
        "quests": [asdict(quest) for quest in last.quests],
        "moves": [
            entries.encode(move) | {"text": text}
            for move, text in zip(played.moves, story.moves(played), strict=True)
        ],
    }


def _story(game: PastGame, played: Playthrough) -> list[str]:
    table = played.games[0].table
    seats = (f"{seat} {name(table, seat)}" if table.names[seat - 1] else str(seat) for seat in table.seats)
    return [
        _HISTORY["title"].format(date=story.date(game.at)),
        _HISTORY["seats"].format(seats=WORDS["comma"].join(seats)),
        *board.in_play(table),
        *story.house_rules(table.rules),
        "",
        story.opening(played),
        *story.moves(played),
        "",
        story.ending(game.winner, game.reason),
    ]


def _games(games: list[PastGame], shown: int) -> list[str]:
    if not games:
        return [_HISTORY["empty"]]
    rows = [
        (
            str(number),
            story.date(game.at),
            "".join(_HISTORY["result"][str(bool(result))] for result in game.results),
            story.ending(game.winner, game.reason),
            WORDS["comma"].join(game.names) if all(game.names) else _some_names(game.names),
        )
        for number, game in list(enumerate(games, 1))[-shown:]
    ]
    wins = tallies.wins(games)
    return [
        *_columns([_HISTORY["games"], *rows]),
        "",
        *([_HISTORY["earlier"].format(shown=shown, total=len(games))] if shown < len(games) else []),
        *([_HISTORY["score"].format_map(wins)] if wins["games"] else []),
        _HISTORY["hint"].format(number=len(games)),
    ]


def _some_names(names: list[str]) -> str:
    shown = (each or WORDS["seat"].format(seat=seat) for seat, each in enumerate(names, 1))
    return str(WORDS["comma"].join(shown) if any(names) else _HISTORY["unnamed"].format(count=len(names)))


def _wins(wins: dict[str, Any]) -> list[str]:
    def row(won: dict[str, Any], label: str) -> list[str]:
        shares = (
            _HISTORY["share"].format(count=won[side], share=won[side] / won["games"])
            for side in ("good", "evil")
        )
        return [str(won["games"]), *shares, label]

    if not wins["games"]:
        return [_HISTORY["no_wins"]]
    sizes = [row(won, _HISTORY["unnamed"].format(count=won["players"])) for won in wins["by_size"]]
    sets = [
        row(won, WORDS["comma"].join(map(extra, won["roles"])) or _HISTORY["no_merlin"])
        for won in wins["by_roles"]
    ]
    gap = [""] * 4
    return _columns([[*_HISTORY["wins"], ""], row(wins, _HISTORY["all_games"]), gap, *sizes, gap, *sets])


def _players(records: list[tallies.Record]) -> list[str]:
    if not records:
        return [_HISTORY["no_players"]]
    rows = [
        (
            record.name,
            str(record.games),
            *(
                _HISTORY["record"].format(won=record.won[side], played=played) if played else "-"
                for side, played in record.played.items()
            ),
            board.cards(record.roles.most_common()),
        )
        for record in records
    ]
    return [*_columns([_HISTORY["players"], *rows]), "", _HISTORY["cast_hint"]]


def _columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """The last column runs on, however long it is."""
    from wcwidth import ljust, width

    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(width(row[at]) for row in cells) for at in range(len(cells[0]) - 1)]
    return ["  ".join([*map(ljust, row[:-1], widths, strict=True), row[-1]]).rstrip() for row in cells]
