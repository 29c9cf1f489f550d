"""Controls as elements. Each carries the sentence that it sends, with gaps for seats or text."""

import json
from contextlib import suppress

from narrator.dialogue.meaning import Do, Fix, Meaning
from narrator.display.sentences import sentence
from narrator.display.taps.controls import Control, Group, Pick, Tap, Write
from narrator.display.web.markup import Node, el
from narrator.display.words import WORDS, name
from narrator.game.illegal import Illegal
from narrator.game.machine import play
from narrator.game.moves import Move, Quest, Vote
from narrator.game.rules import MAX_REJECTIONS, TO_WIN
from narrator.game.state import Game

MAX_LINE = 500
_PAGE = WORDS["page"]
_STAND_INS = tuple(range(901, 911))  # seats that no table has, and no sentence otherwise mentions


def button(control: Control, game: Game) -> Node | None:
    """None for a group with nothing in it."""
    match control:
        case Tap(label, meaning, look, on):
            return el(
                f"button.tap.{look}",
                label,
                key=label,
                data_line=sentence(meaning, game.table.players),
                data_again=_second_tap(meaning, game),
                aria_pressed=None if on is None else str(on).lower(),
            )
        case Pick():
            return _pick(control, game)
        case Write(label, send, meaning):
            return text_box(label, send, sentence(meaning("{0}"), game.table.players))
    return _group(control, game)


def text_box(label: str, send: str, line: str) -> Node:
    box = el("input", required=True, autocomplete="off", enterkeyhint="send", maxlength=MAX_LINE)
    return el(
        "form.write", el("label", el("span", label), box), el("button.tap", send), key=label, data_line=line
    )


def gapped(pick: Pick, count: int, players: int) -> str:
    """The sentence for `count` seats, with {0}, {1} and so on in their places."""
    line = sentence(pick.meaning(_STAND_INS[:count]), players)
    for gap, seat in enumerate(_STAND_INS[:count]):
        line = line.replace(str(seat), f"{{{gap}}}")
    return line


def _pick(pick: Pick, game: Game) -> Node:
    lines = {
        count: {
            "line": gapped(pick, count, game.table.players),
            "again": _second_tap(pick.meaning(tuple(pick.seats[:count])), game),
        }
        for count in pick.counts
    }
    chips = [
        el("button.tap.chip", name(game.table, seat), data_seat=seat, aria_pressed="false")
        for seat in (() if pick.on_ring else pick.seats)
    ]
    wanted = pick.counts[0] if len(pick.counts) == 1 and pick.counts[0] > 1 else None
    send = el("button.tap.main.send", pick.label, data_of=wanted, disabled=True)
    return el("div.pick", *chips, send, key=pick.label, data_lines=json.dumps(lines), data_ring=pick.on_ring)


def _group(group: Group, game: Game) -> Node | None:
    inside = [node for control in group.controls if (node := button(control, game))]
    if not inside:
        return None
    body = el(f"div.taps.{group.look}", *inside)
    if group.folded:
        return el("details", el("summary", group.title), body, key=group.title)
    title = el("legend", group.title) if group.title else None
    return el("fieldset", title, body, key=group.title or inside[0][1]["key"])


def _second_tap(meaning: Meaning, game: Game) -> str | None:
    """The prompt, where one stray finger would otherwise end the game."""
    if meaning == Do("quit"):
        return str(_PAGE["again_quit"])
    return str(_PAGE["again"]) if not game.reason and _ends(meaning, game) else None


def _ends(meaning: Meaning, game: Game) -> bool:
    match meaning:
        case Fix(Quest(succeeded), quest):
            results = [succeeded if each.quest == quest else each.succeeded for each in game.quests]
            return results != game.results and TO_WIN in (results.count(True), results.count(False))
        case Fix(Vote(approved), attempt=attempt):
            return not approved and attempt == MAX_REJECTIONS
        case Move():
            with suppress(Illegal):
                return play(game, meaning).reason is not None
    return False
