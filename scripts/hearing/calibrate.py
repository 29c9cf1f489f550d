"""Fits the verdict's weights to labelled recordings, and writes narrator/hearing/weights.json.

    python -m scripts.hearing.calibrate --cache FOLDER CORPUS_FOLDER...

The ears listen to every recording that is not held out, with both listeners and with Moonshine alone, and
all the evidence is kept in the cache. Vosk's own weights are fitted to the joint evidence without
Moonshine's part.
"""

import argparse
import json
import pickle
from dataclasses import dataclass, replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from narrator.hearing import callout, verdict
from narrator.hearing.ears import Ears
from narrator.hearing.evidence import Evidence, Hearing, Span
from narrator.hearing.recording import blocks
from narrator.hearing.wake import Features
from narrator.storage import models
from scripts.hearing import corpus

Vector = NDArray[np.float64]
Choice = tuple[list[Features], list[bool]]  # the options, and which of them are right

_SHRINK = 1.0  # keeps the weights small where the examples say little
_SLACK = 0.35  # seconds by which a span may miss its label


@dataclass(frozen=True)
class Example:
    evidence: Evidence
    span: Span
    said: corpus.Said | None  # None if the narrator was not addressed


def gather(recording: corpus.Recording, with_vosk: bool) -> list[Example]:
    kept: list[tuple[Hearing, list[Evidence]]] = []

    class Watched(Hearing):
        def _evidence(self, stage: str) -> Evidence:
            if stage == "first" or not with_vosk:
                kept.append((self, []))
            evidence = super()._evidence(stage)
            next(found for hearing, found in kept if hearing is self).append(evidence)
            return evidence

    ears = Ears(recording.wake, models.find("vosk") if with_vosk else None, models.find("moonshine"))
    ears.expect(recording.position)
    with patch.object(callout, "Hearing", Watched):
        list(ears.hear(blocks(recording.path)))
    examples = []
    for hearing, found in kept:
        span = hearing.span
        said = next((s for s in recording.callouts if -_SLACK < span.start - s.start < 2 * _SLACK), None)
        astray = any(span.start < s.end and s.start < span.end for s in recording.callouts)
        if span.end > said.end - _SLACK if said else not astray:  # part of a callout has no label
            if found[-1].kind.endswith("first"):
                hearing.second()
            examples += [Example(evidence, span, said) for evidence in found]
    return examples


def vosk_alone(evidence: Evidence) -> Evidence:
    def own(features: Features) -> Features:
        return {name: value for name, value in features.items() if not name.startswith("moonshine")}

    offered = [rival for rival in evidence.rivals if rival.features["vosk_offered"]]
    rivals = [replace(rival, features=own(rival.features)) for rival in offered]
    return Evidence(evidence.kind.replace("_moonshine", ""), rivals, evidence.scene, own(evidence.wake))


def fit(choices: list[Choice]) -> dict[str, float]:
    """The weights under which a softmax over each choice's options best finds the right ones."""
    names = sorted({name for options, _ in choices for option in options for name in option})
    table = np.array(
        [[option.get(name, 0) for name in names] for options, _ in choices for option in options]
    )
    right = np.array([is_right for _, rights in choices for is_right in rights])
    group = np.repeat(np.arange(len(choices)), [len(rights) for _, rights in choices])
    starts = np.flatnonzero(np.diff(group, prepend=-1))
    shrink = _SHRINK * np.array([0.02 if name.endswith("always") else 1 for name in names])

    def loss(weights: Vector) -> tuple[float, Vector]:
        sums = table @ weights
        odds = np.exp(sums - np.maximum.reduceat(sums, starts)[group]) + 1e-100
        every, good = np.bincount(group, odds), np.bincount(group, odds * right)
        slope = table.T @ (odds / every[group] - odds * right / good[group])
        return np.log(every / good).sum() + shrink @ weights**2 / 2, slope + shrink * weights

    found = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 3) for name, weight in zip(names, found, strict=True)}


def _choice(evidence: Evidence, label: corpus.Means) -> Choice:
    found = [corpus.means(rival.reading.meaning) for rival in evidence.rivals]
    rights = [corpus.says_all(means, label) and corpus.says_no_more(means, label, 7) for means in found]
    rights = rights if "ask" not in label else [corpus.says_all(means, label) for means in found]
    none = not any(rights)
    if none:
        rights = [
            rival.reading.action != "record" if "nothing" in label else False for rival in evidence.rivals
        ]
    scene = {f"scene {name}": value for name, value in evidence.scene.items()}
    return [*(rival.features for rival in evidence.rivals), scene], [*rights, none]


def weights_for(examples: list[Example]) -> verdict.Weights:
    fitted = fit([_choice(one.evidence, one.said.means) for one in examples if one.said])
    weights = {
        "rival": {name: weight for name, weight in fitted.items() if not name.startswith("scene ")},
        "scene": {name[6:]: weight for name, weight in fitted.items() if name.startswith("scene ")},
    }
    choices: list[Choice] = []
    for one in examples:
        _, reading, chance = verdict.likeliest(one.evidence, weights)
        choices.append(
            ([verdict.wake_features(one.evidence, reading, chance), {}], [bool(one.said), not one.said])
        )
    return weights | {"wake": fit(choices)}


def by_kind(examples: list[Example]) -> dict[str, list[Example]]:
    kinds: dict[str, list[Example]] = {}
    for one in examples:
        views = [one.evidence, *([vosk_alone(one.evidence)] if one.evidence.kind.startswith("vosk") else [])]
        for view in views:
            kinds.setdefault(view.kind, []).append(replace(one, evidence=view))
    return kinds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument(
        "--cache", type=Path, required=True, help="empty it after changing how evidence is made"
    )
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    examples = []
    for folder in args.folders:
        for recording in corpus.recordings(folder):
            for with_vosk in () if recording.held_out else (True, False):
                kept = args.cache / f"{folder.name}-{recording.path.stem}-{with_vosk}.pickle"
                if not kept.exists():
                    kept.write_bytes(pickle.dumps(gather(recording, with_vosk)))
                examples += pickle.loads(kept.read_bytes())
    weights = {kind: weights_for(found) for kind, found in sorted(by_kind(examples).items())}
    verdict.WEIGHTS.write_text(json.dumps({"version": 1, "weights": weights}, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
