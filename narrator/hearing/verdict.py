"""Turns the evidence into chances, and the chances into what to do.

Each rival's measurements are weighted and summed, as is the case that none of them was said. A softmax
makes chances of the sums, and sentences with one meaning pool theirs. A logistic sum says whether the
narrator was addressed at all. The weights are fitted by `scripts/hearing/calibrate.py`.
"""

import json
import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Literal

from narrator.dialogue.position import Problem, Reading
from narrator.hearing.evidence import Evidence
from narrator.hearing.spelling import numbers
from narrator.hearing.wake import Features

Action = Literal["record", "answer", "confirm", "unclear"]
Weights = Mapping[str, Mapping[str, float]]

WEIGHTS = Path(__file__).with_name("weights.json")
NOT_UNDERSTOOD = Reading(problem=Problem("not_understood"))

_AT_ONCE, _AT_ONCE_PLAIN = 0.995, 0.96  # needs no second hearing
_RECORD, _ANSWER, _REFUSE, _CONFIRM = 0.9, 0.6, 0.6, 0.35
_ADDRESSED = {"record": 0.92, "record alone": 0.95, "answer": 0.75, "confirm": 0.85, "unclear": 0.9}
_HOPELESS = 0.03
_UNSAID, _GOES_ON, _HEDGE, _UNADDRESSED = 1.0, -1.0, 0.4, 1.5  # each in its feature's own unit
_LOUD = 1.1  # the noise at 15 decibels above the talk, beyond which one sign alone is often the table's


@dataclass(frozen=True)
class Verdict:
    heard: str
    reading: Reading
    chance: float  # that this is what was meant
    addressed: float  # that it was said to the narrator
    plain: bool  # and more than bare numbers, which differ by a single sound
    alone: bool  # only one listener heard it
    goes_on: bool  # it doesn't sound like the end of a sentence

    @property
    def action(self) -> Action | None:
        action: Action = self.reading.action
        needed = _RECORD if action == "record" else _ANSWER
        if action != "unclear" and self.chance < needed:
            action = "confirm"
        if action == "record" and self.addressed < _ADDRESSED["record alone" if self.alone else "record"]:
            action = "confirm"
        return action if self.addressed >= _ADDRESSED[action] else None

    def doubted(self) -> Verdict:
        return replace(self, chance=min(self.chance, _ANSWER))

    @property
    def sure(self) -> bool:
        needed = _AT_ONCE_PLAIN if self.plain or self.reading.action == "answer" else _AT_ONCE
        return bool(self.reading.meaning) and self.chance >= needed and self.addressed >= _AT_ONCE_PLAIN

    @property
    def hopeless(self) -> bool:
        return self.addressed < _HOPELESS


@cache
def _weights() -> dict[str, Weights]:
    weights: dict[str, Weights] = json.loads(WEIGHTS.read_text("utf-8"))["weights"]
    return weights


def judge(evidence: Evidence) -> Verdict:
    weights = _weights()[evidence.kind]
    heard, reading, chance = likeliest(evidence, weights)
    odds = _sum(wake_features(evidence, reading, chance), weights["wake"])
    if chance < (_CONFIRM if reading.meaning else _REFUSE):
        heard, reading = "", NOT_UNDERSTOOD
    bare = set(heard.split()) <= set(numbers())
    alone = not evidence.kind.startswith("vosk_moonshine")
    features = next((rival.features for rival in evidence.rivals if " ".join(rival.words) == heard), {})
    plain = bool(features.get("plain")) and not bare
    # Told that the wake word came first, Moonshine alone will find one before any clear callout.
    imagined = alone and features.get("moonshine_unaddressed", 0) > _UNADDRESSED
    addressed = 0 if imagined else 0.5 + 0.5 * math.tanh(odds / 2)
    loud = evidence.scene["noise"] > _LOUD
    verdict = Verdict(heard, reading, chance, addressed, plain, alone, _goes_on(features) and not loud)
    if reading.action != "record":
        return verdict
    if _leaves_words_out(features, loud):
        return verdict.doubted()
    # If Vosk's best guess is something else, this may have won only by being the one legal rival so far.
    by_default = evidence.kind.endswith("first") and evidence.rivals[0].reading != reading
    return verdict.doubted() if by_default else verdict


def _goes_on(features: Features) -> bool:
    return features.get("moonshine_end", 0) < _GOES_ON


def _leaves_words_out(features: Features, loud: bool) -> bool:
    """The best sentence may be only part of what was said: "if two fail", "no fails I hope"."""
    unsaid = features.get("vosk_unsaid", 0) >= _UNSAID
    if "moonshine_end" not in features:
        return unsaid and not loud
    trailing = _goes_on(features) and (unsaid if loud else features.get("vosk_unsaid") != 0)
    return trailing or features["moonshine_hedge"] > _HEDGE


def likeliest(evidence: Evidence, weights: Weights) -> tuple[str, Reading, float]:
    """The likeliest reading, its likeliest words and its chance."""
    sums = [_sum(rival.features, weights["rival"]) for rival in evidence.rivals]
    none = _sum(evidence.scene, weights["scene"])
    top = max([none, *sums])
    pooled: dict[Reading, float] = defaultdict(float)
    words: dict[Reading, str] = {}
    for score, rival in sorted(zip(sums, evidence.rivals, strict=True), key=lambda pair: -pair[0]):
        pooled[rival.reading] += math.exp(score - top)
        words.setdefault(rival.reading, " ".join(rival.words))
    if not pooled:
        return "", NOT_UNDERSTOOD, 0
    best = max(pooled, key=lambda reading: pooled[reading])
    return words[best], best, pooled[best] / (math.exp(none - top) + sum(pooled.values()))


def wake_features(evidence: Evidence, reading: Reading, chance: float) -> Features:
    """A clear callout after it is itself a sign that the wake word was said."""
    return evidence.wake | {"callout": chance if reading.meaning else 0}


def _sum(features: Features, weights: Mapping[str, float]) -> float:
    return sum(weight * features.get(name, 0) for name, weight in weights.items())
