"""Past games, found in the saves without replaying them.

The line that ends a game carries its outcome, so a list needs only those lines. One game is
replayed only to be shown, and then only from the nearest deal.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from narrator.errors import UserError
from narrator.game.evening import Evening, Playthrough
from narrator.game.illegal import Illegal
from narrator.game.roles import FILLERS
from narrator.game.rules import TEAM_SIZES
from narrator.storage import entries, journal, saves

_HEADER = b'{"narrator": "journal", "version": %d' % journal.VERSION
_ENTRY = b'\n{"do": "'
_DEAL = _ENTRY + b'Deal"'
# Quotes inside a name are escaped, so no name can look like this.
_OUTCOME = re.compile(rb'game": (\d+), "outcome": ')
_RESULT = re.compile(rb'\n\{"do": "Quest", "succeeded": (true|false)')
_REPAIR = re.compile(rb'\n\{"do": "(?:Undo|Amend|SetScore|Rename|SwapSeats)"')
_BEGUN = _ENTRY + b'Vote"'
_ONE_EVENING = 65_536  # bytes; anything longer is read on only if it is a save
_YEAR_3000 = 32_503_680_000
_DAMAGE = (ValueError, KeyError, TypeError, AttributeError, IndexError, RecursionError, Illegal)


@dataclass(slots=True)
class PastGame:
    path: Path
    end: int  # where its last line ends in the save
    at: int  # when that was written
    names: list[str]
    roles: list[str]
    modules: list[str]
    results: list[bool]
    winner: str | None = None
    reason: str | None = None  # None for a game that is unfinished
    cast: Sequence[tuple[int, str]] = ()
    servant_found: bool | None = None
    loyalty: Sequence[bool | None] = ()

    def checked(self) -> PastGame:
        """Raises one of `_DAMAGE` where a value is not of its kind."""
        "".join([*self.names, *self.roles, *self.modules, self.reason or "", *dict(self.cast).values()])
        fits = len(self.names) in TEAM_SIZES and self.winner in (None, *FILLERS) and 0 <= self.at < _YEAR_3000
        if not (fits and {*self.results, *self.loyalty} <= {True, False, None}):
            raise ValueError(self)
        return self


def past_games() -> tuple[list[PastGame], list[str]]:
    """The games, oldest first, and a message for each save that is damaged."""
    games: list[PastGame] = []
    problems = []
    for path in saves.known():
        try:
            _scan(path, games)
        except UserError as error:
            problems.append(str(error))
    games.sort(key=lambda game: game.at)
    return games, problems


def replay(game: PastGame) -> Playthrough:
    """Raises `UserError`."""
    try:
        return _replay(_read(game.path)[: game.end])
    except _DAMAGE:
        raise _damaged(game.path) from None


def _read(path: Path) -> bytes:
    try:
        with path.open("rb", buffering=0) as file:
            head = file.read(_ONE_EVENING)
            if len(head) < _ONE_EVENING:
                return head
            if head.startswith(_HEADER):
                file.seek(0)
                return file.readall()
    except OSError:
        pass
    raise _damaged(path)


def _damaged(path: Path) -> UserError:
    """The journal's own reader is slow, and names the line."""
    try:
        journal.read(path)
    except UserError as error:
        return error
    return UserError(f"{path} is damaged. It was left as it is.")


def _scan(path: Path, games: list[PastGame]) -> None:
    """Adds what it can read before it raises `UserError`."""
    data = _read(path)
    if not data.startswith(_HEADER) or data[len(_HEADER) :][:1].isdigit():
        if _HEADER.startswith(data):  # cut off before any game
            return
        raise _damaged(path)
    if not data.endswith(b"}\n"):
        data = _whole_lines(data)
    last_words = {found[1]: found.start() for found in _OUTCOME.finditer(data)}
    for end in [*(data.index(b"\n", at) + 1 for at in last_words.values()), None]:
        try:
            games.extend(_unfinished(path, data) if end is None else _finished(path, data, end))
        except _DAMAGE:
            raise _damaged(path) from None
    if data.count(b"}" + _ENTRY) + 1 != data.count(b"\n"):  # some line does not look like an entry
        journal.read(path)


def _whole_lines(data: bytes) -> bytes:
    """Without a last write that a crash tore, as the journal would read it."""
    kept, _, last = data.rstrip().rpartition(b"\n")
    try:
        json.loads(last)
    except _DAMAGE:
        return kept + b"\n" if b"\0" in last or not data.endswith(b"\n") else data
    return data.rstrip() + b"\n"


def _line(data: bytes, end: int) -> dict[str, Any]:
    stored: dict[str, Any] = json.loads(data[data.rfind(b"\n", 0, end - 1) + 1 : end].decode())
    return stored


def _finished(path: Path, data: bytes, end: int) -> Iterator[PastGame]:
    stored = _line(data, end)
    if outcome := stored["outcome"]:  # None once the ending was undone
        yield PastGame(path, end, stored["at"], **outcome).checked()


def _unfinished(path: Path, data: bytes) -> Iterator[PastGame]:
    """Only a save's last game can be: a new deal ends the one before. A bare deal is not yet a game."""
    start = data.rfind(_DEAL)
    if start < 0 or b', "outcome": {' in data[data.rfind(b"\n", 0, -1) :]:
        return
    if _REPAIR.search(data, start):
        game = _replay(data).game
        table, results, begun = vars(game.table), game.results, game.begun
    else:
        table = _line(data, data.index(b"\n", start + 1) + 1)["table"]
        results = [result == b"true" for result in _RESULT.findall(data, start)]
        begun = bool(results) or data.find(_BEGUN, start) > 0
    if begun:
        seating = list(table["names"]), sorted(table["roles"]), sorted(table["modules"])
        yield PastGame(path, len(data), _line(data, len(data))["at"], *seating, results).checked()


def _replay(data: bytes) -> Playthrough:
    """The game that `data` ends in. Where an undo reaches back past a deal, so does the replay."""
    start = len(data)
    while True:
        start, evening = data.rindex(_DEAL, 0, start), Evening()
        try:
            for line in data[start:].splitlines():
                if line.strip():
                    evening.restore(entries.decode(json.loads(line)))
        except Illegal:
            continue
        return evening.current
