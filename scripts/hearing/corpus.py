"""A corpus folder: recordings, `labels.jsonl`, and how decisions on them are scored.

A label's `phase` names a position at a table of its `players`: seat 1 leads the second quest after one
success. A label may also give `extras` (roles and modules in play) and a `kind` for each callout.
"""

import json
import zlib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from narrator.dialogue.meaning import Meaning, as_json
from narrator.dialogue.position import Position
from narrator.game.machine import play
from narrator.game.moves import Dawn, Move, Quest, StartNight, Team, Vote
from narrator.game.state import deal
from narrator.game.table import Table

Means = dict[str, Any]

_GRACE = 2.0  # seconds after a callout in which a decision still belongs to it
_WON: list[Move] = [Vote(True), Quest(True)]
_FIRST: list[Move] = [StartNight(), Dawn(), *_WON]
_MOVES: dict[str, list[Move]] = {
    "deal": [],
    "proposal": _FIRST,
    "vote": [*_FIRST, Team((1, 2, 3))],
    "quest": [*_FIRST, Team((1, 2, 3)), Vote(True)],
    "lady": _FIRST + _WON,
    "assassination": _FIRST + _WON + _WON,
}


@dataclass(frozen=True)
class Said:
    start: float
    end: float
    say: str
    means: Means
    kind: str = "all"


@dataclass(frozen=True)
class Recording:
    path: Path
    seconds: float
    wake: str
    position: Position
    callouts: list[Said]

    @property
    def held_out(self) -> bool:
        """A third of the recordings, by name, so that one callout at three noise levels stays together."""
        stem = self.path.stem
        return (int(stem) if stem.isdigit() else zlib.crc32(stem.encode())) % 3 == 0


@dataclass(frozen=True)
class Heard:
    at: float
    took: float
    action: str
    means: Means


@dataclass
class Score:
    counts: Counter[str] = field(default_factory=Counter)
    delays: list[float] = field(default_factory=list)

    def add(self, other: Score) -> None:
        self.counts += other.counts
        self.delays += other.delays


def position(phase: str, players: list[str], extras: list[str]) -> Position:
    game = deal(Table(tuple(players)).choosing(tuple(extras), ()), len(players))
    for move in _MOVES[phase]:
        game = play(game, move)
    return Position(game)


def recordings(folder: Path) -> list[Recording]:
    labels = map(json.loads, (folder / "labels.jsonl").read_text("utf-8").splitlines())
    return [
        Recording(
            folder / label["recording"],
            label["seconds"],
            label["wake"],
            position(label["phase"], label["players"], label.get("extras", [])),
            [
                Said(c["start"], c["end"], c["say"], c["means"], c.get("kind", "all"))
                for c in label["callouts"]
            ],
        )
        for label in labels
    ]


def means(meaning: Meaning | None) -> Means:
    found: Means = json.loads(json.dumps(as_json(meaning))) if meaning else {}
    return found


def says_all(found: Means, label: Means) -> bool:
    return all(found.get(key) == value for key, value in label.items())


def says_no_more(found: Means, label: Means, players: int) -> bool:
    implied = dict(label)
    if label.get("succeeded"):
        implied.setdefault("fails", 0)
    if label.get("approvals") in (0, players):
        implied.setdefault("rejecters", [] if label["approvals"] else list(range(1, players + 1)))
    return says_all(implied, found)


def outcome(said: Said, heard: list[Heard], players: int) -> tuple[str, float | None]:
    """Right, wrong, asked or missed, and the delay of a right decision."""
    records = [one for one in heard if one.action == "record"]
    if len(records) > 1 or any(not says_no_more(one.means, said.means, players) for one in records):
        return "wrong", None
    if "nothing" in said.means:
        return "right", None
    fitting = [one for one in heard if says_all(one.means, said.means)]
    for one in fitting:
        if one.action in ("record", "answer"):
            return "right", one.at + one.took - said.end
    return "asked" if any(one.action == "confirm" for one in fitting) else "missed", None


def owner(recording: Recording, at: float) -> Said | None:
    return next(
        (said for said in reversed(recording.callouts) if said.start <= at <= said.end + _GRACE), None
    )


def score(recording: Recording, heard: list[Heard]) -> dict[str, Score]:
    """By kind of callout, and under "all"."""
    scores = {"all": Score()}
    for said in recording.callouts:
        own = [one for one in heard if owner(recording, one.at) is said]
        result, delay = outcome(said, own, recording.position.game.table.players)
        for kind in {"all", said.kind}:
            scores.setdefault(kind, Score()).add(Score(Counter([result]), [] if delay is None else [delay]))
    for one in heard:
        if not owner(recording, one.at):
            scores["all"].counts["stray records" if one.action == "record" else "stray replies"] += 1
    return scores
