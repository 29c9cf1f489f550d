"""The interface that other programs rely on, through the real command."""

import json
import os
import signal
import subprocess
import sys

import pytest

NAMES = "Alice,Ben,Carol,David,Emma,Frank,Grace"
COMMAND = [sys.executable, "-m", "narrator"]


def run(*flags, typed=b"", **options):
    return subprocess.run(
        [*COMMAND, *map(str, flags)], input=typed, capture_output=True, timeout=120, **options
    )


def play(*flags, lines=(), **options):
    done = run("play", "--text", "--json", *flags, typed="\n".join(lines).encode(), **options)
    assert (done.returncode, done.stderr) == (0, b"")
    return [json.loads(line) for line in done.stdout.splitlines()]


def started(*flags):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen([*COMMAND, "--text", "--json", *map(str, flags)], text=True, **pipes)
    process.stdout.readline()
    return process


def send(process, line):
    print(line, file=process.stdin, flush=True)
    return json.loads(process.stdout.readline())


def test_one_object_for_the_opening_and_for_each_line_that_is_not_blank():
    lines = [
        "start the night",
        "",
        "  ",
        "Narrator, 1 and 2",
        "gibberish",
        "5 approve, 2 reject\r",
        "x" * 10**6,
    ]
    opening, night, team, junk, vote, long = play("--players", NAMES, "--first-leader", "ben", lines=lines)
    assert (opening["state"]["phase"], night["state"]["phase"]) == ("deal", "proposal")
    assert (team["means"], junk["means"]) == ({"team": [1, 2]}, None)
    assert vote["means"] == {"approved": True, "approvals": 5}
    assert vote["state"] == {
        **{"phase": "quest", "quest": 1, "leader": 2, "team_size": 2, "team": [1, 2]},
        **{"rejections": 0, "results": [], "winner": None, "reason": None},
    }
    assert "1000 characters" in long["say"]


def test_a_forced_fifth_team_goes_straight_to_its_quest():
    lines = ["start the night", *["team rejected"] * 4, "seats one and two"]
    assert play("--players", "5", "--rules", "forced-fifth", lines=lines)[-1]["state"]["phase"] == "quest"


def test_the_lady_starts_to_the_first_leaders_right():
    lines = ["start the night", *["team approved", "no fails"] * 2, "the lady checks Ben"]
    replies = play("--players", NAMES, "--first-leader", "1", "--with", "lady", lines=lines)
    assert [(each["state"]["phase"], each["state"]["lady"]) for each in replies[-2:]] == [
        ("lady", 7),
        ("proposal", 2),
    ]


def test_text_mode_loads_no_audio_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--text", "--players", "5"],
        input=b"",
        capture_output=True,
    )
    loaded = {line.split(b"|")[-1].strip() for line in done.stderr.splitlines()}
    assert b"transitions" in loaded
    assert not loaded & {b"numpy", b"vosk", b"sounddevice", b"aiohttp", b"requests"}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--players", "4"], "five to ten"),
        (["--players", ""], "five to ten"),
        (["--players", "Sam,Ann,sam,Bo,Cy"], "Two players"),
        (["--players", "A" * 99 + ",B,C,D,E"], "40 characters"),
        (["--players", "\x1b[2J,B,C,D,E"], "control characters"),
        (["--players", "5", "--first-leader", "Zed"], "Zed"),
        (["--players", "5", "--roles", "morgana,mordred,oberon"], "two seats"),
        (["--players", "5", "--roles", "percivl"], "Did you mean"),
        (["--players", "5", "--roles", "no-merlin", "--with", "tristan"], "without Merlin"),
        (["--players", "7", "--with", "lancelot-variant-1,lancelot-variant-2"], "one Lancelot variant"),
        (["--rules", "nowhere.toml"], "nowhere.toml"),
        (["--wake", "123"], "wake word"),
        (["--speed", "fast"], "speed"),
        (["--save", "."], "not a file"),
        (["--nonsense"], "--nonsense"),
    ],
)
def test_a_wrong_flag_gives_status_two_and_its_cause(flags, cause):
    done = run("play", "--text", *flags)
    assert (done.returncode, done.stdout) == (2, b"")
    assert cause in done.stderr.decode()
    assert len(done.stderr.splitlines()) <= 2


def test_roles_go_by_their_chinese_names_too():
    english, chinese = (
        run("night", "--players", "7", "--text", "--roles", roles).stdout
        for roles in ("percival,morgana,oberon", "派西维尔，莫甘娜、奥伯伦")
    )
    assert chinese == english
    assert b"except Oberon" in english


def test_a_killed_game_resumes_with_a_recap(tmp_path):
    with started("--players", NAMES, "--wake", "computer", "--save", tmp_path / "game") as process:
        for line in ("start the night", "team approved", "one fail"):
            last = send(process, line)
        assert run("--text", "--save", tmp_path / "game").returncode == 2
        process.kill()
    opening, undone = play("--save", tmp_path / "game", lines=["computer, undo"])
    assert opening["state"] == last["state"]
    assert "Good zero, Evil one" in opening["say"]
    assert undone["state"]["phase"] == "quest"


@pytest.mark.skipif(os.name != "posix", reason="signals")
def test_ctrl_c_says_that_the_game_is_saved():
    with started("--players", "5") as process:
        send(process, "start the night")
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
        assert process.stderr.read().strip() == "Stopped. The game is saved: run `narrator` to pick it up."
    assert play(lines=["yes"])[-1]["state"]["phase"] == "proposal"


@pytest.mark.skipif(os.name != "posix", reason="file size limits")
def test_a_write_that_the_disk_cuts_short_loses_nothing(tmp_path):
    import resource

    save = tmp_path / "game"
    play("--players", "5", "--save", save, lines=["start the night"])
    before = save.read_bytes()

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 10,) * 2)

    refused = play("--save", save, lines=["team rejected"], preexec_fn=fill_the_disk)[-1]
    assert "can't save" in refused["say"]
    assert (refused["state"]["rejections"], save.read_bytes()) == (0, before)


def test_settings_are_remembered():
    assert run("settings", "Wake", "Merry", "Herald").returncode == 0
    assert "Merry herald, start the night" in play("--players", "5")[0]["say"]
