"""The terminal's board: its layout for every scene, and the real narrator in tmux."""

import os
import shlex
import socket
import subprocess
import time
from dataclasses import replace

import pytest
import segno
from wcwidth import width

from narrator.display import qr
from narrator.display.screen import Frame, screen
from tests.display.scenes import LONG, TEACHING, scenes
from tests.display.tools import NARRATOR

SCENES = scenes()
ADDRESS = "http://192.168.100.123:54321/abcdefghijklmnop/"
USUAL = Frame(80, 23, 0.5, ("team approved", "undo"), ADDRESS, qr.text(ADDRESS))


def drawn(scene, **changes):
    return ["".join(text for _, text in line) for line in screen(scene, replace(USUAL, **changes))]


@pytest.mark.parametrize(("columns", "rows"), [(80, 23), (81, 24), (200, 59), (50, 15), (12, 4), (1, 0)])
@pytest.mark.parametrize("showing_qr", [False, True])
def test_every_scene_fits_the_window(columns, rows, showing_qr):
    for name, scene in SCENES.items():
        lines = drawn(scene, columns=columns, rows=rows, showing_qr=showing_qr)
        assert len(lines) == rows, name
        assert all(width(line) <= columns for line in lines), name


def test_ten_long_names_leave_room_for_everything():
    scene = replace(
        SCENES["excalibur"], heard="the team is us", notice="No speaker.", deadline=time.monotonic()
    )
    text = "\n".join(drawn(scene))
    for shown in (
        *(f"{seat} {name[:4]}" for seat, name in enumerate(LONG, 1)),
        *("[leader team]", "[team Lady Excalibur]", "▶ Quest 2", "✗ Quest 3", "needs 2 Fails", "0 of 5"),
        *(
            "the team is us",
            "Everyone, vote.",
            "team approved",
            "mic ████····",
            "0:00",
            "No speaker.",
            ADDRESS,
        ),
    ):
        assert shown in text


def test_all_of_a_long_reply_can_be_read():
    assert "Sentence 16" in " ".join(drawn(SCENES["teaching"]))
    scene = replace(SCENES["teaching"], said=f"{TEACHING} {TEACHING} {TEACHING} Finis.")
    assert "PgDn" in " ".join(drawn(scene))
    assert ["Finis." in " ".join(drawn(scene, turned=turned)) for turned in (0, 1, 2)] == [False, False, True]


def test_night_shows_no_board():
    text = " ".join(drawn(SCENES["night"], showing_qr=True))
    assert "close your eyes" in text
    assert not any(word in text for word in ("Alice", "Quest", "mic", "█"))


def test_text_cannot_steer_the_terminal():
    nasty = "a\x1b[2J\r\n\x07\u202eb"
    assert all(
        line.isprintable() for line in drawn(replace(SCENES["vote"], said=nasty, heard=nasty, notice=nasty))
    )


def test_the_whole_qr_code_is_on_an_80_by_24_screen():
    code = segno.make_qr(ADDRESS, error="l")
    size = code.symbol_size(border=2)[0]
    lines = [line[:size] for line in drawn(SCENES["teaching"], showing_qr=True)[2:]]
    dark = [[cell not in lit for cell in line] for line in lines for lit in ("█▀", "█▄")]
    assert dark[:size] == [list(map(bool, row)) for row in code.matrix_iter(border=2)]


class Tmux:
    def __init__(self, environment):
        self._command = ["tmux", "-u", "-f", os.devnull, "-L", f"narrator-test-{os.getpid()}"]
        subprocess.run(
            [*self._command, "new", "-d", "-x", "80", "-y", "24", "sh"], env=environment, check=True
        )

    def __call__(self, *arguments):
        return subprocess.check_output([*self._command, *arguments], encoding="utf-8")

    def type(self, line):
        self("send-keys", "-l", line)
        self("send-keys", "Enter")

    def shows(self, text):
        give_up = time.monotonic() + 60
        while text not in (shown := self("capture-pane", "-p")):
            assert time.monotonic() < give_up, shown
            time.sleep(0.1)
        return shown


@pytest.fixture
def tmux(tmp_path):
    """A shell that finds no sound devices, and whose downloads would go to a port of ours."""
    (tmp_path / "alsa.conf").touch()
    with socket.create_server(("127.0.0.1", 0)) as nowhere:
        shell = Tmux(
            os.environ
            | {
                "ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf"),
                "HF_ENDPOINT": f"http://127.0.0.1:{nowhere.getsockname()[1]}",
                "PYTHONUTF8": "1",
            }
        )
        yield shell
        shell("kill-server")


@pytest.mark.parametrize("key", ["C-c", "C-d"])
def test_a_game_in_tmux(tmux, key):
    players = ",".join(
        ("Wilhelmina Featherstonehaugh-Cholmondele", "诸葛孔明" * 10, *LONG[6:7], "Dan", "Emma")
    )
    command = shlex.join([*NARRATOR, "--players", players, "--first-leader", "1", "--page", "0"])
    tmux.type(f"{command}; echo status $?")
    tmux.shows("Deal the cards")
    tmux.type("start the night")
    tmux.shows("picks a team of 2")
    tmux.type("the team is seats 2 and 4")
    shown = tmux.shows("4 Dan [team]")
    assert "… [team]" in shown and "… [leader]" in shown and "Page  http://127.0.0.1:" in shown
    for line in ("two approve three reject", "team approved", "one fail"):
        tmux.type(line)
    assert "Heard one fail" in tmux.shows("✗ Quest 1")
    tmux("resize-window", "-x", "120", "-y", "30")
    tmux.shows("─" * 120)

    tmux("send-keys", key)
    assert "Quest 1" not in tmux.shows("status 130")
    tmux.type("stty -a | grep -o ' echo ' | tr a-z A-Z")
    tmux.shows("ECHO")
