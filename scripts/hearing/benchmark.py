"""Scores the narrator's hearing on corpus folders, beside stock Vosk.

    python -m scripts.hearing.benchmark [FOLDER...]

A folder holds recordings and `labels.jsonl`, or folders that do. With none, a small corpus is made.
"Held out" is the third of the recordings that calibration leaves out.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from narrator.hearing.ears import Ears
from narrator.hearing.recording import blocks
from narrator.storage import models
from scripts.hearing import corpus, make, stock

Hear = Callable[[corpus.Recording], Iterator[corpus.Heard]]

_LISTENERS = ("vosk", "moonshine")
_OUTCOMES = ("right", "wrong", "asked", "missed")
_COLUMNS = (
    "Corpus",
    "System",
    "Callouts",
    *_OUTCOMES,
    "Stray records",
    "Stray replies",
    "Median s",
    "95% s",
    "Core",
)


def _row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def _report(folder: str, system: str, score: corpus.Score, core: str) -> None:
    total = sum(score.counts[outcome] for outcome in _OUTCOMES)
    shares = [f"{score.counts[outcome] / total:.1%}" if total else "" for outcome in _OUTCOMES]
    delays = [f"{delay:.2f}" for delay in np.percentile(score.delays, [50, 95])] if score.delays else ["", ""]
    _row(
        folder,
        system,
        total,
        *shares,
        score.counts["stray records"],
        score.counts["stray replies"],
        *delays,
        core,
    )


def _narrator(only: str | None, recording: corpus.Recording) -> Iterator[corpus.Heard]:
    """Loads the models now, and listens when asked for the decisions."""
    wanted = [name for name in _LISTENERS if only in (None, name)]
    ears = Ears(recording.wake, *(models.find(name) if name in wanted else None for name in _LISTENERS))
    if list(ears.listeners) != wanted:
        raise SystemExit(
            f"This needs {' and '.join(wanted)}. Run `python scripts/test.py` once, to fetch them."
        )
    ears.expect(recording.position)
    decisions = ears.hear(blocks(recording.path))
    return (corpus.Heard(d.at, d.took, d.action, corpus.means(d.reading.meaning)) for d in decisions)


def _measure(folder: Path, system: str, hear: Hear) -> None:
    scores: dict[str, corpus.Score] = defaultdict(corpus.Score)
    busy = seconds = 0.0
    for recording in corpus.recordings(folder):
        listening, began = hear(recording), time.process_time()
        heard = list(listening)
        busy, seconds = busy + time.process_time() - began, seconds + recording.seconds
        found = corpus.score(recording, heard)
        for kind, score in (found | ({"held out": found["all"]} if recording.held_out else {})).items():
            scores[kind].add(score)
    _report(folder.name, system, scores.pop("all", corpus.Score()), f"{busy / max(seconds, 1):.1%}")
    for kind, score in sorted(scores.items()):
        _report(f"{folder.name}: {kind}", system, score, "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--only", choices=_LISTENERS, help="one listener alone")
    parser.add_argument("--no-stock", action="store_true", help="leave out stock Vosk")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = [labels.parent for given in args.folders for labels in sorted(given.rglob("labels.jsonl"))]
        if args.folders and not folders:
            parser.error("there is no labels.jsonl in those folders")
        folders = folders or make.make(Path(scratch), seed=1)
        _row(*(column.capitalize() for column in _COLUMNS))
        _row(*["---"] * len(_COLUMNS))
        for folder in folders:
            _measure(folder, args.only or "narrator", partial(_narrator, args.only))
            if not args.no_stock:
                _measure(folder, "stock Vosk", stock.hear)


if __name__ == "__main__":
    main()
