"""`narrator hear` and `narrator demo`, as other programs run them, and the reading of recordings."""

import json
import subprocess
import sys

import numpy as np
import pytest
import soundfile
import soxr

from narrator.errors import UserError
from narrator.game.evening import Deal
from narrator.game.moves import Dawn, StartNight, Vote
from narrator.game.table import Table
from narrator.hearing.block import BLOCK, RATE
from narrator.hearing.recording import blocks
from narrator.storage.journal import Journal
from tests.hearing.sounds import NAMES, hear, position, sound


def narrator(*arguments):
    command = [sys.executable, "-m", "narrator", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)


@pytest.fixture
def save(tmp_path):
    journal = Journal(tmp_path / "game.jsonl", "narrator")
    journal.add(Deal(Table(tuple(NAMES)), 1), StartNight(), Dawn(), Vote(True))
    journal.close()
    return journal.path


def test_a_stereo_recording_at_another_rate(save, tmp_path):
    before, samples = save.read_bytes(), soxr.resample(sound("Narrator, two fails."), RATE, 44_100)
    soundfile.write(tmp_path / "table.mp3", np.stack([samples, samples], axis=1), 44_100)
    [line] = narrator("hear", "--game", save, tmp_path / "table.mp3").stdout.splitlines()
    decision = json.loads(line)
    assert (decision["action"], decision["means"]) == ("record", {"succeeded": False, "fails": 2})
    assert 1.5 < decision["at"] < len(samples) / 44_100
    assert decision["took"] >= 0
    assert save.read_bytes() == before


def test_typed_lines_get_one_object_each(save, tmp_path):
    (tmp_path / "lines.TXT").write_bytes(
        "\ufeffNarrator, 1 fail\r\n\r\nfour fails\r\nwho is the leader?".encode()
    )
    found = [
        json.loads(line)
        for line in narrator("hear", "--game", save, tmp_path / "lines.TXT").stdout.splitlines()
    ]
    assert [(line["action"], line["means"]) for line in found] == [
        ("record", {"succeeded": False, "fails": 1}),
        ("unclear", None),
        ("answer", {"ask": "leader"}),
    ]


@pytest.mark.parametrize("name", ["missing.wav", "missing.txt", "game.jsonl"])
def test_a_wrong_input_is_named(save, tmp_path, name):
    result = narrator("hear", "--game", save, tmp_path / name)
    assert (result.returncode, result.stdout) == (2, "")
    assert name in result.stderr
    assert len(result.stderr.splitlines()) == 1


@pytest.mark.parametrize(("content", "cause"), [(b"", "is empty"), (b"RIFF" + bytes(60), "not a recording")])
def test_what_is_not_audio_is_refused(tmp_path, content, cause):
    (tmp_path / "bad.wav").write_bytes(content)
    with pytest.raises(UserError, match=cause):
        blocks(tmp_path / "bad.wav")


@pytest.mark.parametrize("ending", ["wav", "flac", "mp3"])
def test_a_recording_that_is_cut_short_ends_early(tmp_path, ending):
    path = tmp_path / f"cut.{ending}"
    soundfile.write(path, np.random.default_rng(0).uniform(-0.5, 0.5, 10 * RATE), RATE)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert 3 < len(list(blocks(path))) * BLOCK / RATE < 6


@pytest.mark.parametrize(
    "samples", [np.zeros(0), np.zeros(5 * RATE), np.sign(np.sin(np.arange(5 * RATE) / 9))]
)
def test_nothing_silence_and_a_clipped_tone_give_no_decision(samples):
    assert hear(samples, position("quest", question="yes_no", open=True)) == []


def test_the_demo_plays_to_the_end_and_leaves_no_history(tmp_path):
    result = narrator("demo", "--wav", tmp_path / "demo.wav")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Good wins" in result.stdout.splitlines()[-1]
    assert soundfile.info(tmp_path / "demo.wav").duration > 60
    assert not list((tmp_path / "home").rglob("*.jsonl"))
