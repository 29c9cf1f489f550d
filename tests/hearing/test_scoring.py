"""The benchmark's arithmetic."""

from pathlib import Path

import pytest

from scripts.hearing.corpus import Heard, Recording, Said, score
from tests.hearing.sounds import position

FIVE = {"approved": True, "approvals": 5}


@pytest.mark.parametrize(
    ("label", "heard", "counts"),
    [
        (FIVE, [(4.2, "record", FIVE)], {"right": 1}),
        (FIVE, [(4.2, "record", {"approved": True})], {"missed": 1}),
        (FIVE, [(4.2, "confirm", FIVE)], {"asked": 1}),
        (FIVE, [(3.5, "record", FIVE), (4.2, "record", FIVE)], {"wrong": 1}),
        ({"approved": True}, [(4.2, "record", FIVE)], {"wrong": 1}),
        ({"succeeded": True}, [(4.2, "record", {"succeeded": True, "fails": 0})], {"right": 1}),
        ({"nothing": True}, [(4.2, "unclear", {})], {"right": 1}),
        ({"nothing": True}, [(4.2, "record", FIVE)], {"wrong": 1}),
        (
            FIVE,
            [(1.0, "unclear", {}), (6.1, "record", FIVE)],
            {"missed": 1, "stray records": 1, "stray replies": 1},
        ),
    ],
)
def test_outcomes(label, heard, counts):
    recording = Recording(Path("01.flac"), 9, "narrator", position("vote"), [Said(2, 4, "", label)])
    found = score(recording, [Heard(at, 0.1, action, means) for at, action, means in heard])["all"]
    assert found.counts == counts
    assert found.delays == ([pytest.approx(0.3)] if "right" in counts and "nothing" not in label else [])
