"""`narrator doctor`, in the virtual room and with nothing there."""

import subprocess
import sys
import time

from narrator.speaking import voices
from scripts.room import Recording
from tests.sound.tools import until


def doctor(*flags):
    command = [sys.executable, "-m", "narrator", "doctor", *flags]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)


def test_it_hears_a_callout_and_finds_nothing_wrong(room):
    callout = voices.render("Narrator, who is the leader?", "john")
    with Recording(room) as recording, doctor() as process:
        until(lambda: recording.since().any())
        time.sleep(1)
        until(lambda: not recording.since(recording.seconds - 1).any())
        room.play(0.6 * callout, voices.RATE)
        report = process.communicate(timeout=60)[0]
    for line in "* default", "Vosk listener: ready", "Heard: who is the leader", "All is well.":
        assert line in report


def test_a_muted_microphone_and_a_missing_speaker_are_named(room):
    room.control("set-source-mute", "room.monitor", "1")
    report = doctor("--speaker", "kitchen").communicate(timeout=60)[0]
    for line in "No callout was heard.", "Unmute it", "'kitchen' is not there":
        assert line in report


def test_with_nothing_there_it_names_each_fix_and_ends(room, tmp_path, monkeypatch):
    room.shut()
    monkeypatch.setenv("NARRATOR_MODELS", str(tmp_path))
    process = doctor()
    report = process.communicate(timeout=60)[0]
    assert process.returncode == 0
    for line in "No speaker found", "No microphone found", "narrator models vosk moonshine ljspeech":
        assert line in report
