"""The public record: a grid of every proposal and vote, the modules' facts and the cards in play."""

from itertools import groupby

from narrator.display import board
from narrator.display.web.markup import Node, el, icon, spoken
from narrator.display.words import WORDS, name
from narrator.game.state import Game, Proposal

_GRID = WORDS["grid"]
_KEY = {**{mark: WORDS["mark"][mark] for mark in ("leader", "team")}, **_GRID}


def record(game: Game) -> Node:
    return el(
        "section.record",
        *(_grid(game) if game.proposals else ()),
        el("ul.facts", *(el("li", fact) for fact in board.facts(game))),
        el("ul.deck", *(el("li", line) for line in board.in_play(game.table))),
        key="record",
    )


def _grid(game: Game) -> list[Node]:
    """A row for each player and a column for each proposal, since names are wider than votes."""
    attempts = board.attempts(game)
    quests = [
        el("th.first", _GRID["quest"].format(quest=quest), colspan=len(list(run)), scope="colgroup")
        for quest, run in groupby(proposal.quest for proposal in game.proposals)
    ]
    numbers = [
        el("th", spoken(_GRID["attempt"].format(attempt=attempt)), scope="col") for attempt, _ in attempts
    ]
    rows = [
        el(
            "tr",
            el("th", el("bdi", name(game.table, seat)), scope="row"),
            *(_cell(game, proposal, attempt, seat) for attempt, proposal in attempts),
        )
        for seat in game.table.seats
    ]
    outcomes = (_outcome(game, proposal, attempt) for attempt, proposal in attempts)
    grid = el(
        "table",
        el("thead", el("tr", el("th", spoken(_GRID["player"]), rowspan=2), *quests), el("tr", *numbers)),
        el("tbody", *rows),
        el("tfoot", el("tr", el("th", _GRID["outcome"], scope="row"), *outcomes)),
    )
    key = [el("span", icon(mark), f" {_KEY[mark]}") for mark in ("leader", "team", "approved", "rejected")]
    return [
        el("h2", _GRID["title"]),
        el("div.grid", grid, role="region", aria_label=_GRID["title"], tabindex=0),
        el("p.key", *key, aria_hidden="true"),
    ]


def _cell(game: Game, proposal: Proposal, attempt: int, seat: int) -> Node:
    on_team = seat in (proposal.team or ())
    marks = ["leader"] * (seat == proposal.leader) + ["team"] * on_team
    if proposal.rejecters is not None:
        marks.append("rejected" if seat in proposal.rejecters else "approved")
    elif proposal.approvals in (0, game.table.players):
        marks.append("approved" if proposal.approved else "rejected")
    return el(
        "td" + ".first" * (attempt == 1) + ".went" * on_team, *(icon(mark, _KEY[mark]) for mark in marks)
    )


def _outcome(game: Game, proposal: Proposal, attempt: int) -> Node:
    verdict = "approved" if proposal.approved else "rejected"
    count = "" if proposal.approvals is None else board.tally(game.table, proposal.approvals)
    return el(
        "td" + ".first" * (attempt == 1),
        icon(verdict, _GRID[verdict]),
        el("span.count", _GRID["forced"] if proposal.forced else count),
    )
