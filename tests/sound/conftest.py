import sys

import pytest

from narrator.hearing.microphone import Microphone
from narrator.preferences import Preferences
from narrator.speaking.speaker import Speaker
from scripts.room import Room
from tests.sound.tools import Ear, Log


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("NARRATOR_HOME", str(tmp_path / "home"))


@pytest.fixture
def room(request, monkeypatch):
    if sys.platform != "linux":
        pytest.skip("the virtual room is PulseAudio on Linux")
    with Room(**getattr(request, "param", {})) as room:
        for name, value in room.variables.items():
            monkeypatch.setenv(name, value)
        yield room


@pytest.fixture
def log():
    return Log()


@pytest.fixture
def speaker(room, log):
    """Makes a Speaker in the room; by default in the system's voice, which starts soonest."""
    made = []

    def make(**preferences):
        made.append(Speaker(Preferences(**{"voice": "system"} | preferences), log.append))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def ear(room, log):
    """Makes a Microphone in the room, and collects its blocks."""
    made = []

    def make(speaker=None, **preferences):
        made.append(Ear(Microphone(Preferences(**preferences), speaker, log.append)))
        return made[-1]

    yield make
    for each in made:
        each.microphone.close()


@pytest.fixture
def replace_module(tmp_path, monkeypatch):
    """Puts a module in front of the installed one, for child processes too. Returns its file."""
    folder = tmp_path / "modules"
    folder.mkdir()
    monkeypatch.syspath_prepend(folder)

    def replace(name, source):
        (folder / f"{name}.py").write_text(source)
        return folder / f"{name}.py"

    return replace
