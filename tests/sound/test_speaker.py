"""The speaker in the virtual room, on good evenings and bad."""

import time
from types import SimpleNamespace

import numpy as np
import pytest

from narrator.devices.messages import STALL
from narrator.preferences import Preferences
from narrator.script import Cue
from narrator.speaking import speaker as speaker_module
from narrator.speaking.events import Began, Ended
from scripts.room import RECORDING_RATE, Recording, Room
from tests.sound.tools import children, transcribe, until

PHRASES = ["close your eyes", "open your eyes", "good morning"]
NIGHT = [Cue("Close your eyes.", 1.5), Cue("Open your eyes.")]


def words(recording, since=0.0):
    time.sleep(0.4)
    return " ".join(transcribe(recording.since(since), phrases=PHRASES).replace("[unk]", "").split())


@pytest.mark.parametrize("room", [{"prompt": False}], indirect=True)
def test_sayings_play_in_order_even_on_a_device_that_is_slow_to_start(room, speaker, log):
    voice = speaker()
    voice.say([Cue("One."), Cue("Two.")], 1)
    voice.say([], 2)
    voice.say([Cue("Three.")], 3)
    log.ended(3)
    assert log == [Began(1, 0), Began(1, 1), Ended(1, True), Ended(2, True), Began(3, 0), Ended(3, True)]


def test_a_night_is_heard_with_cover_in_its_pause(room, speaker, log):
    with Recording(room) as recording:
        speaker(voice="").say(NIGHT, 1, night=True)
        assert log.ended(1)
        assert words(recording) == "close your eyes open your eyes"
    sound = np.trim_zeros(recording.since())
    tenths = sound[: len(sound) // 1600 * 1600].reshape(-1, 1600).std(axis=1)
    assert len(sound) > 3 * RECORDING_RATE and tenths[3:-3].min() > 0.006


def test_stop_cuts_the_sound_and_ends_all_that_is_queued(room, speaker, log):
    voice = speaker(voice="")
    with Recording(room) as recording:
        voice.say(NIGHT, 1, night=True)
        voice.say([Cue("Open your eyes.")], 2)
        until(lambda: log.began(1))
        time.sleep(1.3)
        voice.stop()
        voice.say([Cue("Good morning.", 1.5)], 3)
        assert [log.ended(tag) for tag in (1, 2, 3)] == [False, False, True]
        assert words(recording) == "close your eyes good morning"
    assert log.began(1) == [0] and log.notices() == []


def test_closing_ends_every_saying_and_process(speaker, log):
    voice = speaker()
    voice.say(NIGHT, 1)
    until(lambda: log.began(1))
    voice.close()
    voice.say(NIGHT, 2)
    assert not log.ended(1) and not log.ended(2)
    until(lambda: not children("card"))


def test_the_volume_can_be_changed_while_it_runs(room, speaker, log):
    voice, peaks = speaker(), []
    with Recording(room) as recording:
        for tag, volume in enumerate((1.0, 0.25)):
            start = recording.seconds
            voice.configure(Preferences(voice="system", volume=volume))
            voice.say([Cue("Good morning.", 0.5)], tag)
            log.ended(tag)
            peaks.append(np.abs(recording.since(start)).max())
    assert peaks[0] / peaks[1] == pytest.approx(4, rel=0.15)


def test_a_speaker_that_vanishes_breaks_the_night_and_is_used_again(room, speaker, log):
    voice = speaker(voice="")
    voice.say(NIGHT, 1, night=True)
    until(lambda: log.began(1))
    room.shut()
    assert not log.ended(1) and not voice.audible
    until(lambda: log.notices("speaker has gone"))
    room.open()
    with Recording(room) as recording:
        until(lambda: log.notices("speaker is back") and voice.audible)
        voice.say([Cue("Good morning.")], 2)
        assert log.ended(2) and words(recording) == "good morning"
    assert log.began(1) == [0]


def test_nothing_queued_before_a_sleep_is_played_after_it(room, speaker, log):
    voice = speaker(voice="")
    with Recording(room) as recording:
        voice.say(NIGHT, 1, night=True)
        until(lambda: log.began(1))
        time.sleep(1.2)
        (card,) = children("card")
        card.suspend()
        time.sleep(STALL + 0.3)
        woke = recording.seconds
        card.resume()
        assert not log.ended(1) and log.notices("slept")
        voice.say([Cue("Good morning.")], 2)
        assert log.ended(2) and words(recording, woke) == "good morning"


def test_a_jump_of_the_wall_clock_breaks_the_night(speaker, log, monkeypatch):
    speaker().say(NIGHT, 1, night=True)
    until(lambda: log.began(1))
    later = SimpleNamespace(time=lambda: time.time() + 3600, monotonic=time.monotonic)
    monkeypatch.setattr(speaker_module, "time", later)
    assert not log.ended(1) and log.began(1) == [0]


def test_a_hung_driver_is_replaced(speaker, log):
    voice = speaker()
    voice.say(NIGHT, 1, night=True)
    until(lambda: log.began(1))
    children("card")[0].suspend()
    assert not log.ended(1)
    voice.say([Cue("Good morning.")], 2)
    assert log.ended(2)


def test_with_no_speaker_it_says_so_once_and_keeps_time(room, speaker, log):
    room.shut()
    voice, began = speaker(), time.monotonic()
    voice.say(NIGHT, 1, night=True)
    assert log.ended(1) and log.began(1) == [0, 1]
    assert time.monotonic() - began > 3.5
    assert len(log.notices()) == 1 and "No speaker found" in log.notices()[0]


def test_a_night_begun_in_silence_is_not_heard_from_its_middle(room, speaker, log):
    room.shut()
    speaker().say([Cue("Close your eyes.", 30), Cue("Open your eyes.")], 1, night=True)
    until(lambda: log.began(1))
    room.open()
    assert not log.ended(1) and log.began(1) == [0]


def test_with_no_voice_it_names_the_fix_and_goes_on(speaker, log, replace_module):
    replace_module("pyttsx3", "raise RuntimeError('no eSpeak')")
    voice = speaker()
    voice.say([Cue("One."), Cue("Two.")], 1)
    assert log.ended(1) and log.began(1) == [0, 1] and not voice.audible
    assert len(log.notices()) == 1 and "apt install espeak-ng" in log.notices()[0]


def test_without_portaudio_it_names_the_fix(speaker, log, replace_module):
    replace_module("sounddevice", "raise OSError('PortAudio library not found')")
    speaker().say([Cue("One.")], 1)
    assert log.ended(1) and log.notices("apt install libportaudio2")


def test_a_speaker_is_chosen_by_part_of_its_name(room, speaker, log):
    with Room() as kitchen, Recording(kitchen) as there, Recording(room) as here:
        room.offer(kitchen.device("kitchen_speaker"))
        speaker(speaker=" KITCHEN").say([Cue("Good morning.", 0.3)], 1)
        assert log.ended(1) and there.since().any() and not here.since().any()
