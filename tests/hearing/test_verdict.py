"""The rules that overrule the weights, on evidence that the weights alone would find certain."""

import pytest

from narrator.dialogue.language import understand
from narrator.hearing.evidence import Evidence, Rival
from narrator.hearing.verdict import judge
from tests.hearing.sounds import position

QUIET, LOUD = 0.0, 1.6
FITS = {"plain": 1, "length": 8, "vosk_unsaid": 0, "moonshine_end": 0, "moonshine_hedge": 0}
FITS_BADLY = FITS | {"length": 0, "moonshine_words": -40}


def rival(text, features):
    return Rival(tuple(text.split()), understand(text, position("quest")), features)


def action(rivals, stage="second", noise=QUIET):
    scene = {"always": 1, "noise": noise}
    return judge(Evidence(f"vosk_moonshine_{stage}", rivals, scene, {"vosk_any_word": 5})).action


@pytest.mark.parametrize(
    ("signs", "noise", "expected"),
    [
        ({}, QUIET, "record"),
        ({"moonshine_hedge": 0.9}, LOUD, "confirm"),
        ({"vosk_unsaid": 0.4, "moonshine_end": -2}, QUIET, "confirm"),
        ({"vosk_unsaid": 0.4, "moonshine_end": -2}, LOUD, "record"),
        ({"vosk_unsaid": 1.2, "moonshine_end": -2}, LOUD, "confirm"),
        ({"vosk_unsaid": 1.2}, QUIET, "record"),
    ],
)
def test_a_report_that_leaves_words_out_is_asked_about(signs, noise, expected):
    assert action([rival("two fails", FITS | signs)], noise=noise) == expected


def test_what_vosk_did_not_hear_first_needs_the_second_hearing():
    rivals = [rival("five fails", FITS_BADLY), rival("two fails", FITS)]
    assert [action(rivals, stage) for stage in ("first", "second")] == ["confirm", "record"]
    assert action(rivals[::-1], "first") == "record"
