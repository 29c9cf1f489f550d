"""The whole page for one scene."""

from collections.abc import Iterable, Sequence

from narrator.display import board
from narrator.display.scene import Scene
from narrator.display.taps import now, sheet
from narrator.display.taps.controls import Control, Group, Pick, order
from narrator.display.web.buttons import button, text_box
from narrator.display.web.markup import Node, el, icon
from narrator.display.web.record import record
from narrator.display.web.ring import ring
from narrator.display.words import WORDS, dotted
from narrator.game.state import Game
from narrator.locales import LANGUAGE

_PAGE = WORDS["page"]
_STYLES = ("icons.css", "board.css", "layout.css", "controls.css")
_CAPTION_SIZES = ((110, "short"), (260, "medium"), (600, "long"))


def main(scene: Scene) -> Node:
    game, controls = scene.position.game, now.controls(scene)
    buttons = el("section.controls", *(button(each, game) for each in controls), aria_label=_PAGE["controls"])
    if game.phase == "night":
        title = el("h1", icon("moon"), board.headline(game, scene.paused)[0], tabindex=-1)
        return el("main.night", title, el("p.said", scene.said), buttons, key="night")
    seated = board.seated(game)
    table = ring(game, scene.speaker, _on_ring(controls)) if seated else None
    return el(
        "main.day" + ".empty" * (not seated),
        el("div.stage", _header(scene), table, _caption(scene)),
        el("div.side", buttons, record(game) if game.phase != "setup" else None),
        _bar(scene),
        key="day",
        data_phase=game.phase,
    )


def heading(game: Game, paused: bool = False) -> Node:
    title, step = board.headline(game, paused)
    won = icon("succeeded" if game.winner == "good" else "failed") if game.winner else None
    return el(
        f"h1.{game.winner or ''}", el("span.title", won, title), " ", el("span.next", step), tabindex=-1
    )


def _header(scene: Scene) -> Node:
    game = scene.position.game
    warning = board.warning(game)
    return el(
        "header",
        heading(game, scene.paused),
        el("p.warning", warning) if warning else None,
        el("p.timer", role="timer", aria_label=_PAGE["timer"]) if scene.deadline is not None else None,
    )


def _caption(scene: Scene) -> Node:
    size = next((size for most, size in _CAPTION_SIZES if len(scene.said) <= most), "longest")
    notice = dotted([WORDS["board"]["muted"] if scene.muted else "", scene.notice])
    return el(
        "section.caption",
        el("p.heard", f"{WORDS['board']['heard']} ", el("q", scene.heard)) if scene.heard else None,
        el(f"p.said.{size}", scene.said, tabindex=0),
        el("p.notice", notice, role="status"),
        key="caption",
    )


def _bar(scene: Scene) -> Node:
    game = scene.position.game
    taps = [order("undo")] * scene.can_undo + [order("redo")] * scene.can_redo + [order("repeat")]
    more = el("button.tap.more", _PAGE["more"], key="more", aria_haspopup="dialog")
    microphone = el("span.microphone", icon("mic"), el("span.level"), aria_hidden="true", hidden=True)
    return el("footer.bar", *(button(tap, game) for tap in taps), microphone, more)


def _on_ring(controls: Iterable[Control]) -> Sequence[int]:
    for control in controls:
        if isinstance(control, Pick) and control.on_ring:
            return control.seats
        if isinstance(control, Group) and (seats := _on_ring(control.controls)):
            return seats
    return ()


def more(scene: Scene, qr: str | None) -> Node:
    """The sheet. `qr` is a picture's address."""
    game = scene.position.game
    if game.phase == "night":
        return el("div.sheet")
    sections = {
        group.title: [button(each, game) for each in group.controls] for group in sheet.sections(scene)
    }
    if qr:
        sections[_PAGE["phones"]] = [el("figure", el("img", src=qr, alt=""), el("figcaption", _PAGE["scan"]))]
    links = [el("a", title, href=f"#section-{at}") for at, title in enumerate(sections)]
    body = [
        el("section", el("h3", title), el("div.taps", *inside), id=f"section-{at}", key=title)
        for at, (title, inside) in enumerate(sections.items())
    ]
    return el(
        "div.sheet",
        el(
            "header",
            el("h2", _PAGE["sheet"]),
            el("button.tap.close", _PAGE["close"], autofocus=True),
            el("nav", *links, aria_label=_PAGE["sections"]),
        ),
        el("div.sections", text_box(_PAGE["type"], _PAGE["send"], "{0}"), *body),
    )


def shell() -> Node:
    """What is loaded once. The live regions stay put, so that screen readers hear each change."""
    return el(
        "html",
        head(_PAGE["title"], *(el("link", rel="stylesheet", href=style) for style in _STYLES)),
        el(
            "body",
            el("main"),
            el("dialog", el("div"), aria_label=_PAGE["sheet"]),
            el("p.spoken", id="announcer", aria_live="polite"),
            el("p", id="toast", role="alert"),
            el("p", _PAGE["offline"], id="offline", role="status"),
            el("script", type="module", src="page.js"),
        ),
        lang=LANGUAGE,
    )


def head(title: str, *more: Node) -> Node:
    return el(
        "head",
        el("meta", charset="utf-8"),
        el("meta", name="viewport", content="width=device-width, initial-scale=1"),
        el("meta", name="color-scheme", content="dark"),
        el("link", rel="icon", href="data:,"),
        el("title", title),
        *more,
    )
