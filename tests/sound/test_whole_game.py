"""The real `narrator play` in the virtual room: it hears a synthetic table, and itself."""

import os
import re
import signal
import time
from contextlib import ExitStack, suppress

import psutil
import pytest

from narrator.devices.messages import STALL
from scripts.narration import PLAYERS, Narration
from scripts.room import Recording
from tests.sound.tools import transcribe

FLAGS = (
    "--players",
    PLAYERS,
    "--first-leader",
    "Alice",
    "--pause",
    "1",
    "--speed",
    "1.3",
    "--style",
    "brisk",
)

NIGHT = ("night falls", "close your eyes", "open your eyes")


@pytest.fixture
def recording(room):
    with Recording(room) as recording:
        yield recording


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def launch(room, recording, tmp_path, cache):
    (tmp_path / "cache").symlink_to(cache)  # so that the night is rendered once
    return lambda: Narration(room, recording, tmp_path, *FLAGS, "--save", str(tmp_path / "game"))


def tell(game, words):
    """Calls out as a table would: confirms when asked, and says it again if it was not heard."""
    for _ in range(3):
        count = len(game.replies)
        game.speak(words)
        words = words if "Narrator" in words else f"Narrator, {words}"  # the moment for a bare answer passes
        with suppress(TimeoutError):
            game.until(lambda count=count: len(game.replies) > count, 6)
            reply = game.replies[count]
            if re.search("Did you say|Is that right", reply["say"]):
                game.until_reply_ends()
                return tell(game, "Yes.")
            if reply["means"]:
                return reply
        game.until_quiet()
    pytest.fail(f"{words!r} was never heard: {game.notices} {game.replies[-1]}")


def test_a_whole_game_by_voice(launch, recording):
    with launch() as game:
        game.sound_after(game.launched)
        game.until_quiet()
        # It has just said "narrator, start the night" itself.
        assert [reply["state"]["phase"] for reply in game.replies] == ["deal"]
        dusk = recording.seconds
        assert tell(game, "Narrator, start the night.")["state"]["phase"] == "night"
        game.until(lambda: game.state["phase"] == "proposal")
        night = transcribe(recording.since(dusk), phrases=[*NIGHT, "morning comes"])
        assert night.count("close your eyes") >= 2 and "morning" in night

        for words, expected in [
            ("Narrator, the team is Alice and Carol.", {"phase": "vote", "team": [1, 3]}),
            ("Narrator, two approve, three reject.", {"rejections": 1, "leader": 2}),
            ("Narrator, team approved.", {"phase": "quest"}),
            ("Narrator, no fails.", {"results": [True], "leader": 3}),
            ("Narrator, four approve, one reject.", {"phase": "quest"}),
            ("Narrator, the quest succeeded.", {"results": [True, True]}),
            ("Narrator, everyone approves.", {"phase": "quest"}),
            ("Narrator, one fail.", {"results": [True, True, False]}),
            ("Narrator, undo that.", {"phase": "quest", "results": [True, True]}),
            ("Narrator, two successes.", {"phase": "assassination"}),
            ("Narrator, the assassin picks Emma.", {"winner": None}),
            ("Narrator, Merlin survived.", {"winner": "good", "reason": "merlin_survived"}),
        ]:
            game.until_reply_ends()
            state = tell(game, words)["state"]
            assert {key: state[key] for key in expected} == expected, (words, game.replies[-3:])

        assert game.replies[-2]["say"].endswith("?") and game.replies[-1]["heard"] == "yes"
        count = len(game.replies)
        game.until_reply_ends()
        time.sleep(1)  # it has said "narrator, new game"
        assert len(game.replies) == count


def test_it_is_interrupted_over_its_own_voice_and_ends_cleanly_on_ctrl_c(launch, recording):
    with launch() as game:
        game.sound_after(game.launched)
        game.type("explain the game")
        game.until(lambda: len(game.replies) == 2)
        assert len(game.replies[1]["say"].split()) > 70  # about twenty seconds
        began = recording.seconds
        time.sleep(3)
        game.speak("Narrator, stop.")
        game.until_quiet()
        assert recording.seconds - began < 15 and "stop" in game.replies[-1]["heard"]

        workers = psutil.Process(game.process.pid).children()
        os.killpg(game.process.pid, signal.SIGINT)
        assert game.process.wait(30) == 130
        game.until(lambda: not any(map(alive, workers)))
        assert "Traceback" not in "".join(game.notices)


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def kill(game, room):
    game.process.kill()


def sleep(game, room):
    os.killpg(game.process.pid, signal.SIGSTOP)
    time.sleep(STALL + 1)
    os.killpg(game.process.pid, signal.SIGCONT)


def lose_the_speaker(game, room):
    room.control("suspend-sink", "room", "1")
    time.sleep(2 * STALL + 1)
    room.control("suspend-sink", "room", "0")


def stop(game, room):
    tell(game, "Narrator, stop.")
    game.until_reply_ends()
    tell(game, "Narrator, start the night.")


@pytest.mark.parametrize("mishap", [kill, sleep, lose_the_speaker, stop])
def test_a_broken_night_starts_again_with_eyes_closed(launch, room, recording, mishap):
    def heard(since):
        return transcribe(recording.since(since), phrases=NIGHT)

    with ExitStack() as stack:
        game = stack.enter_context(launch())
        game.sound_after(game.launched)
        game.type("start the night")
        game.until(lambda: len(game.replies) == 2)
        dusk = recording.seconds
        game.until(lambda: time.sleep(1) or "open your eyes" in heard(dusk))
        mishap(game, room)
        broken = recording.seconds
        if mishap is kill:
            game = stack.enter_context(launch())
        game.until(lambda: time.sleep(1) or "night falls" in heard(broken))
        assert "open your eyes" not in heard(broken).split("night falls")[0]
        assert game.state["phase"] == "night"
