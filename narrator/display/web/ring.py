"""The round table: the seats in a ring, with the quest and rejection tracks between them."""

import math
from collections.abc import Container

from narrator.display import board
from narrator.display.web.markup import Node, el, icon, spoken
from narrator.display.words import WORDS, extra, name
from narrator.game.rules import MAX_REJECTIONS
from narrator.game.state import Game

_BOARD = WORDS["board"]
_SQUARENESS = 0.6  # 1 is an ellipse; less pushes seats into the corners, so that ten fit on a phone
_SHORT_NAME = 9


def ring(game: Game, speaker: int | None = None, pickable: Container[int] = ()) -> Node:
    seats = [_seat(game, seat, speaker, seat in pickable) for seat in game.table.seats]
    return el(
        "div.table",
        el("div.cloth", _quests(game), _rejections(game)),
        el("ol.seats", *seats, aria_label=WORDS["page"]["seats"]),
        key="table",
    )


def _seat(game: Game, seat: int, speaker: int | None, pickable: bool) -> Node:
    angle = 2 * math.pi * (seat - 1) / game.table.players
    x, y = math.copysign(abs(math.sin(angle)) ** _SQUARENESS, math.sin(angle)), -math.cos(angle)
    marks, shown = board.marks(game, seat, speaker), name(game.table, seat)
    role = dict(game.cast).get(seat)
    tokens = [el(f"span.token.{mark}", icon(mark), el("span", f" {WORDS['mark'][mark]}")) for mark in marks]
    plaque = el(
        "button.plaque" if pickable else "div.plaque",
        el("span.number", f"{seat} ") if game.table.names[seat - 1] else None,
        el("bdi.name" + ".long" * (len(shown) > _SHORT_NAME), shown),
        el("span.role", f" {extra(role)}") if role else None,
        el("span.tokens", *tokens),
        data_seat=seat if pickable else None,
        aria_pressed="false" if pickable else None,
    )
    return el(
        ".".join(["li.seat", *(f"is-{mark}" for mark in marks)]), plaque, style=f"--x:{x:.3f};--y:{y:.3f}"
    )


def _quests(game: Game) -> Node:
    spots = [
        el(
            f"li.spot.{spot.state}",
            el("span.label", _BOARD["quest"].format(quest=spot.quest)),
            el(
                "span.disc",
                icon(spot.state) if spot.state in ("succeeded", "failed") else str(spot.size),
                aria_hidden="true",
            ),
            spoken(f"{_BOARD['size'].format(size=spot.size)}{WORDS['comma']}{_BOARD.get(spot.state, '')}"),
            el("span.note", spot.note),
        )
        for spot in board.track(game)
    ]
    return el("ol.quests", *spots, aria_label=_BOARD["quests"])


def _rejections(game: Game) -> Node:
    steps = [
        el("span.step.taken", icon("failed")) if step <= game.rejections else el("span.step", str(step))
        for step in range(1, MAX_REJECTIONS + 1)
    ]
    return el(
        "div.rejections",
        el("span.label", _BOARD["rejections"]),
        spoken(_BOARD["rejection_count"].format(count=game.rejections, most=MAX_REJECTIONS)),
        el("span.steps", *steps, aria_hidden="true"),
    )
