"""One game as a page to share: a single file, with no script and nothing to load."""

from narrator.display.past import story
from narrator.display.web import view
from narrator.display.web.markup import STATIC, el, html
from narrator.display.web.record import record
from narrator.display.web.ring import ring
from narrator.display.words import WORDS
from narrator.game.evening import Playthrough
from narrator.locales import LANGUAGE

_HISTORY = WORDS["history"]
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def page(played: Playthrough, at: int) -> str:
    game, title = played.game, _HISTORY["title"].format(date=story.date(at))
    style = "".join((STATIC / name).read_text("utf-8") for name in ("icons.css", "board.css", "shared.css"))
    policy = el("meta", http_equiv="Content-Security-Policy", content=_POLICY)
    lines = [story.opening(played), *story.moves(played)]
    body = el(
        "main",
        el("p.date", title),
        view.heading(game) if game.reason else el("h1", el("span.title", story.ending(None, None))),
        ring(game),
        record(game),
        *(el("p.deck", line) for line in story.house_rules(game.table.rules)),
        el("h2", _HISTORY["moves"]),
        el("ol.moves", *(el("li", line) for line in lines)),
    )
    head = view.head(title, policy, el("style", style))
    return f"<!doctype html>{html(el('html', head, el('body', body), lang=LANGUAGE))}\n"
