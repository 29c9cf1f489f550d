import pytest

from narrator.errors import UserError
from narrator.game.rules import PRESETS, Rules
from narrator.preferences import Preferences
from narrator.storage import settings


def rules_from(tmp_path, data):
    (tmp_path / "rules.toml").write_bytes(data)
    return settings.read_rules(str(tmp_path / "rules.toml"))


@pytest.mark.parametrize(
    "data",
    [
        b'forced_fifth = true\nspeaking_round = "leader-last"\nspeaking_seconds = 45\n',
        b'\xef\xbb\xbfForced-Fifth = "Yes"\r\nSPEAKING_ROUND = " Leader Last "\r\n"speaking seconds" = "45"',
        "forced_fifth\xa0= true\nspeaking_round ＝ “leader last”\nspeaking_seconds=45".encode(),
        b"speaking_seconds = 45.0\rspeaking_round = 'leader_last'\r  preset = 'Forced fifth'  # ours\r",
    ],
)
def test_rules_read_the_same_however_they_were_saved(tmp_path, data):
    expected = Rules(forced_fifth=True, speaking_round="leader-last", speaking_seconds=45)
    assert rules_from(tmp_path, data) == expected


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (
            b"\n# ours\nforced_fith = true",
            "line 3: 'forced_fith' is not a setting. Did you mean forced_fifth",
        ),
        (b'night_order = "random"', "line 1: .* Choose from evil-first, merlin-first"),
        (b"speaking_seconds = -5", "line 1: .* from 0 to 3600"),
        (b"speaking_seconds = true", "whole number"),
        (b"forced_fifth = true\nForced-fifth = false", "line 2: .* set twice"),
        (b"forced_fifth = yes", "line 1"),
        (b"\n[rules]\nforced_fifth = true", "line 2: .* heading"),
        (b"version = 2", "version 1"),
        ("forced_fifth = true".encode("utf-16"), "UTF-8"),
        (b"#" * 70_000, "limit"),
    ],
)
def test_a_bad_rules_file_names_the_line_and_the_cause(tmp_path, data, cause):
    with pytest.raises(UserError, match=cause):
        rules_from(tmp_path, data)


def test_a_preset_is_found_however_it_is_typed():
    assert settings.read_rules(" Forced Fifth") == PRESETS["forced-fifth"]


def test_a_change_by_voice_is_remembered_and_a_flag_is_not():
    settings.remember_change(Preferences(wake="computer"), Preferences(wake="computer", speed=1.1))
    assert settings.read_preferences() == Preferences(speed=1.1)
