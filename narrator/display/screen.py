"""The terminal's board as lines of styled text, for a window of any size.

The narrator's reply comes first: when it is long, the hints and then the seats make way for it,
and what still does not fit is paged.
"""

import math
import time
from dataclasses import dataclass

from wcwidth import clip, ljust, width, wrap

from narrator.display import board
from narrator.display.scene import Scene
from narrator.display.words import WORDS, dotted, extra, name, printable
from narrator.game.rules import MAX_REJECTIONS
from narrator.game.state import Game

Line = list[tuple[str, str]]  # pairs of a style and its text

_BOARD, _TERMINAL = WORDS["board"], WORDS["terminal"]
_GUTTER = 7
_METER = 8
_DIM, _GOLD, _GOOD, _EVIL = "#808080", "ansiyellow bold", "ansicyan bold", "ansibrightred bold"
_SPOTS = {"succeeded": ("✓", _GOOD), "failed": ("✗", _EVIL), "current": ("▶", _GOLD), "": ("·", "")}


@dataclass(frozen=True)
class Frame:
    """What is on screen beside the scene."""

    columns: int
    rows: int
    level: float | None = None
    hints: tuple[str, ...] = ()
    page: str | None = None
    qr: str | None = None
    showing_qr: bool = False
    turned: int = 0  # pages of a long reply


def screen(scene: Scene, frame: Frame) -> list[Line]:
    """Exactly `frame.rows` lines, none wider than `frame.columns`."""
    if scene.position.game.phase == "night":
        return _night(scene, frame)
    top, bottom = _top(scene, frame), _bottom(scene, frame)
    rows = frame.rows - len(top) - len(bottom)
    body = _beside_qr(scene, frame, rows) if frame.showing_qr else _body(scene, frame, frame.columns, rows)
    return [_cut(line, frame.columns) for line in [*top, *body, *bottom][: frame.rows]]


def _night(scene: Scene, frame: Frame) -> list[Line]:
    title, columns = board.headline(scene.position.game, scene.paused)[0], max(2, min(60, frame.columns))
    keys = _TERMINAL["night_paused" if scene.paused else "night"]
    texts = [title, "", *wrap(printable(scene.said), columns), "", *wrap(keys, columns)]
    lines = [[(_DIM, " " * ((frame.columns - width(text)) // 2) + text)] for text in texts]
    return _filled([*_filled([], (frame.rows - len(lines)) // 3), *lines], frame.rows)


def _top(scene: Scene, frame: Frame) -> list[Line]:
    game = scene.position.game
    title, step = board.headline(game, scene.paused)
    status: Line = [(_GOLD, f"  {_BOARD['muted']}")] if scene.muted else []
    if scene.deadline is not None:
        minutes, seconds = divmod(max(0, math.ceil(scene.deadline - time.monotonic())), 60)
        status += [("", "  "), ("reverse bold", f" {minutes}:{seconds:02} ")]
    if frame.level is None:
        status.append((_DIM, f"  {_TERMINAL['no_microphone']}"))
    else:
        lit = round(min(1, max(0, frame.level)) * _METER)
        status += [
            ("", f"  {_TERMINAL['microphone']} "),
            ("ansigreen", "█" * lit),
            (_DIM, "·" * (_METER - lit)),
        ]
    style = {"good": _GOOD, "evil": _EVIL}.get(game.winner or "", _GOLD)
    headline = [(style, f" {title}"), ("bold", f"  {printable(step)}")]
    return [_padded(headline, frame.columns - _width(status) - 1) + status, _rule(frame.columns)]


def _bottom(scene: Scene, frame: Frame) -> list[Line]:
    keys = dotted([_TERMINAL["qr_key"] if frame.qr else "", _TERMINAL["quit_key"]])
    page = _labelled(_TERMINAL["page"], frame.page, frame.columns) if frame.page else []
    rule = "─" * (frame.columns - width(keys) - 4)
    return [*page, [(_DIM, f"{rule} {keys} ──")]]


def _body(scene: Scene, frame: Frame, columns: int, rows: int) -> list[Line]:
    game = scene.position.game
    seated = board.seated(game)
    tracks = _tracks(game, columns) if seated else []
    seats = [*_seats(scene, columns), _rule(columns)] if seated else []
    facts = [[("", f" {printable(fact)}")] for fact in board.facts(game)]
    heard = _labelled(_BOARD["heard"], scene.heard[: 2 * columns], columns)[:2]
    said = _labelled(_TERMINAL["said"], scene.said, columns, "bold")
    hints = _hints(scene.wake, frame.hints, columns)
    notice = _labelled("!", scene.notice, columns, "ansiyellow")
    brief = [_cut([*notice[0], ("ansiyellow", " …")], columns)] if notice[1:] else notice
    spaced = [*tracks, *([[]] if seated else []), *seats]
    for above, below in (
        ([*spaced, *facts], [*hints, *notice]),
        ([*tracks, *seats, *facts[-2:]], [*hints, *notice]),
        ([*tracks, *seats], [*hints[:2], *notice]),
        ([*tracks, *seats], [*hints[:2], *brief]),
        ([*tracks, *seats], brief),
        ([*tracks, _rule(columns)], brief),
        ([], brief),
    ):
        room = rows - len(above) - len(heard) - len(below)
        if len(said) <= room:
            break
    return _filled([*above, *heard, *_filled(_paged(said, room, frame.turned), room), *below], rows)


def _paged(lines: list[Line], rows: int, turned: int) -> list[Line]:
    if len(lines) <= rows or rows < 2:
        return lines
    first = turned % math.ceil(len(lines) / (rows - 1)) * (rows - 1)
    return [*lines[first : first + rows - 1], [(_GOLD, " " * _GUTTER + _TERMINAL["more"])]]


def _beside_qr(scene: Scene, frame: Frame, rows: int) -> list[Line]:
    code = (frame.qr or "").splitlines()
    columns = frame.columns - len(code[0]) - 1
    if rows < len(code) or columns < len(code[0]):
        return [*_body(scene, frame, frame.columns, rows - 1), [(_GOLD, f" {_TERMINAL['qr_too_big']}")]]
    # It has its own colours, or a light terminal would invert it. It goes on the left, where no
    # disagreement with the terminal over a name's width can shift its rows.
    left: list[Line] = [[("#ffffff bg:#000000", line)] for line in code]
    left.append([("", _TERMINAL["scan"].center(len(code[0])))])
    beside = zip(_filled(left, rows), _body(scene, frame, columns, rows), strict=True)
    return [_padded(one, len(code[0]) + 1) + other for one, other in beside]


def _tracks(game: Game, columns: int) -> list[Line]:
    cell = min(15, (columns - 1) // 5)
    quests: list[Line] = [[("", " ")], [("", " ")], [("", " ")]]
    spots = board.track(game)
    for spot in spots:
        sign, style = _SPOTS[spot.state]
        played = spot.state in ("succeeded", "failed")
        title, size = _BOARD["quest"].format(quest=spot.quest), _BOARD["size"].format(size=spot.size)
        texts = [f"{sign} {title}", f"  {_BOARD[spot.state] if played else size}", f"  {spot.note}"]
        if cell < 14:
            texts = [f"{sign} {WORDS['grid']['quest'].format(quest=spot.quest)}", f"  {spot.size}", ""]
        for line, text in zip(quests, texts, strict=True):
            line += _padded([(style, text)], cell)
    steps = " ".join("✗" if step < game.rejections else "·" for step in range(MAX_REJECTIONS))
    count = _BOARD["rejection_count"].format(count=game.rejections, most=MAX_REJECTIONS)
    rejections = [
        ("", f" {_BOARD['rejections']}  "),
        (_EVIL if game.rejections else "", steps),
        ("", f"  {count}  "),
        (_EVIL, board.warning(game)),
    ]
    noted = cell >= 14 and any(spot.note for spot in spots)
    return [*quests[: 2 + noted], rejections]


def _seats(scene: Scene, columns: int) -> list[Line]:
    game = scene.position.game
    cells = []
    for seat in game.table.seats:
        marks = board.marks(game, seat, scene.speaker)
        role = [extra(role) for told, role in game.cast if told == seat]
        tokens = " ".join([*(WORDS["mark"][mark] for mark in marks), *role])
        tail: Line = [(_GOLD, f" [{tokens}]")] if tokens else []
        tail = _cut(tail, columns // 2 - 12)
        label = [(_DIM, f" {seat:>2} "), ("reverse" * ("team" in marks), printable(name(game.table, seat)))]
        cells.append(_padded(_cut(label, columns // 2 - _width(tail)) + tail, columns // 2))
    half = math.ceil(len(cells) / 2)
    return [left + right for left, right in zip(cells[:half], _filled(cells[half:], half), strict=True)]


def _hints(wake: str, hints: tuple[str, ...], columns: int) -> list[Line]:
    """As many whole examples as fit on three lines."""
    lead = _TERMINAL["say"].format(wake=wake.capitalize())
    lines = [f" {lead}"]
    for hint in map(printable, hints):
        joined = dotted([lines[-1], hint]) if lines != [f" {lead}"] else f" {lead}  {hint}"
        if width(joined) < columns:
            lines[-1] = joined
        else:
            lines.append(" " * _GUTTER + hint)
    return [[("ansigreen", line)] for line in lines[:3]] if hints else []


def _labelled(label: str, text: str, columns: int, style: str = "") -> list[Line]:
    lines = wrap(printable(text), max(2, columns - _GUTTER - 1))
    return [
        [(_DIM, ljust("" if at else f" {label}", _GUTTER)), (style, line)] for at, line in enumerate(lines)
    ]


def _rule(columns: int) -> Line:
    return [(_DIM, "─" * columns)]


def _filled(lines: list[Line], rows: int) -> list[Line]:
    return [*lines, *([] for _ in range(rows - len(lines)))][: max(0, rows)]


def _width(line: Line) -> int:
    return sum(width(text) for _, text in line)


def _cut(line: Line, columns: int) -> Line:
    if _width(line) <= columns:
        return line
    kept: Line = []
    for style, text in line:
        room = columns - 1 - _width(kept)
        if width(text) > room:
            return [*kept, (style, clip(text, 0, room) + "…")] if room >= 0 else []
        kept.append((style, text))
    return kept


def _padded(line: Line, columns: int) -> Line:
    line = _cut(line, columns)
    return [*line, ("", " " * (columns - _width(line)))]
