"""The ways to report a team, a vote and a quest, whether now or to fix an earlier one."""

from collections.abc import Callable

from narrator.dialogue.meaning import Meaning
from narrator.display import board
from narrator.display.taps.controls import TAP, Group, Tap
from narrator.display.words import counted
from narrator.game.moves import Quest, Vote
from narrator.game.state import Seats
from narrator.game.table import Table


def verdicts() -> list[Tap]:
    return [Tap(TAP["approved"], Vote(True), "good"), Tap(TAP["rejected"], Vote(False), "evil")]


def tallies(table: Table, worded: Callable[[Vote], Meaning] = lambda vote: vote) -> list[Group]:
    """A line of the counts that approve, and a line of those that reject."""
    majority = table.players // 2 + 1
    lines = {True: range(majority, table.players + 1), False: reversed(range(majority))}
    return [
        Group(
            "",
            [
                Tap(board.tally(table, count), worded(Vote(approved, count)), look)
                for count in lines[approved]
            ],
            look="line",
        )
        for approved, look in ((True, "good"), (False, "evil"))
    ]


def rejected_by(table: Table, seats: Seats) -> Vote:
    approvals = table.players - len(seats)
    return Vote(approvals * 2 > table.players, approvals, seats)


def cards(table: Table, quest: int) -> list[Tap]:
    reports = [Quest(fails < table.fails_needed(quest), fails) for fails in range(table.team_size(quest) + 1)]
    return [
        Tap(counted(TAP["fails"], fails), report, "good" if report.succeeded else "evil")
        for fails, report in enumerate(reports)
    ]


def results() -> list[Tap]:
    return [Tap(TAP["succeeded"], Quest(True)), Tap(TAP["failed"], Quest(False))]
