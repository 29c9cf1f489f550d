"""The microphone in the virtual room, on good evenings and bad, and the echo canceller."""

import threading
import time

import numpy as np
import pytest

from narrator.hearing import microphone
from narrator.hearing.block import BLOCK, RATE
from narrator.preferences import Preferences
from narrator.script import Cue
from narrator.speaking import voices
from scripts import bench_echo
from scripts.room import Room
from tests.sound.tools import transcribe, until

CALLOUT = "narrator two fails"

# A real stream, behind a driver that takes nothing but its own rate in stereo.
FUSSY_DRIVER = """
import sys
if "narrator.devices.card" in sys.orig_argv:
    import sounddevice as sd

    def fussy(stream):
        def open_stream(samplerate, channels, **options):
            if (samplerate, channels) != (44100, 2):
                raise sd.PortAudioError("Invalid sample rate")
            return stream(samplerate, channels=channels, **options)
        return open_stream

    sd.RawInputStream, sd.RawOutputStream = fussy(sd.RawInputStream), fussy(sd.RawOutputStream)
"""


def hears(ear, room):
    callout = voices.render("Narrator, two fails.", "john")
    samples = ear.during(lambda: room.play(0.8 * callout, voices.RATE))
    return CALLOUT in transcribe(samples, phrases=bench_echo.CALLOUTS)


def test_it_hears_the_table_in_whole_blocks_and_ends_on_close(room, ear):
    listening = ear()
    assert hears(listening, room)
    assert {(block.samples.shape, block.own_words) for block in listening.blocks} == {((BLOCK,), "")}
    listening.microphone.close()
    until(lambda: not listening.thread.is_alive())


def test_a_device_that_refuses_our_rate_is_opened_at_its_own(room, ear, speaker, log, replace_module):
    replace_module("sitecustomize", FUSSY_DRIVER)
    listening, voice = ear(), speaker(voice="")
    assert hears(listening, room)
    heard = listening.during(lambda: (voice.say([Cue("Narrator, stop.")], 1), log.ended(1)))
    assert "narrator stop" in transcribe(heard, phrases=bench_echo.CALLOUTS)
    assert listening.microphone.device.rate == voice.device.rate == 44100


def test_an_unplugged_microphone_comes_back_without_disturbing_the_speaker(room, ear, speaker, log):
    with Room() as table:
        room.offer(
            table.device("usb"),
            room.device("built_in"),
            default="type asym capture.pcm usb playback.pcm built_in",
        )
        voice = speaker()
        listening = ear(voice)
        listening.more()
        voice.say([Cue("Close your eyes.", 60)], 1, night=True)
        table.shut()
        until(lambda: not listening.microphone.device or listening.microphone.device.name == "built_in")
        table.open()
        until(lambda: listening.microphone.device)
        listening.more()
        assert log.began(1) == [0] and not log.notices("speaker")


def test_the_only_microphone_goes_and_comes_back(room, ear, log):
    listening = ear()
    listening.more()
    room.shut()
    until(lambda: log.notices("microphone has gone"))
    assert listening.microphone.level == 0
    room.open()
    until(lambda: log.notices("microphone is back"))
    assert hears(listening, room)


def test_the_default_stands_in_until_the_chosen_one_is_plugged_in(room, ear, log):
    listening = ear(microphone="USB")
    assert hears(listening, room) and log.notices("'USB' is not there")
    with Room() as table:
        room.offer(table.device("usb_microphone"))
        until(lambda: log.notices("microphone is back"))
        assert hears(listening, table)


def test_with_no_microphone_it_says_so_once(room, ear, log):
    room.shut()
    listening = ear()
    time.sleep(2.5)
    until(log.notices)
    assert log.notices() == log.notices("No microphone found") and len(log) == 1
    listening.microphone.close()
    until(lambda: not listening.thread.is_alive())


def test_only_zeros_is_said_once_and_is_not_the_end(room, ear, log, monkeypatch):
    monkeypatch.setattr(microphone, "ZEROS", 20)
    listening = ear()
    until(lambda: log.notices("only silence"))
    assert listening.microphone.level == 0
    assert hears(listening, room)
    listening.more(30)
    assert len(log.notices()) == 2 and log.notices("gives sound now")
    assert [bool(notice.spoken) for notice in log] == [True, False]


def test_the_level_follows_the_sound(room, ear):
    listening = ear()
    tone = np.sin(np.arange(2 * RATE, dtype=np.float32) / 5) / 22  # 30 dB below full scale
    threading.Thread(target=room.play, args=(tone, RATE)).start()
    until(lambda: 0.45 < listening.microphone.level < 0.55)
    until(lambda: listening.microphone.level == 0)


def test_a_listener_that_falls_behind_is_told_and_skips_ahead(room, log, monkeypatch):
    monkeypatch.setattr(microphone, "BACKLOG", 15)
    slow = microphone.Microphone(Preferences(), None, log.append)
    blocks = slow.blocks()
    next(blocks)
    room.play(np.full(RATE // 10, 0.5, np.float32), RATE)
    until(lambda: log.notices("too busy"))
    time.sleep(1)
    assert not any(next(blocks).samples.any() for _ in range(15))
    slow.close()


def test_a_player_is_heard_over_the_narrator_at_equal_loudness(room, ear, speaker, log):
    callout = 0.8 * voices.render("Narrator, stop.", "john")
    voice = speaker(voice="")
    listening = ear(voice)
    listening.more()
    voice.say([Cue(bench_echo.LINES[0])], 1)
    until(lambda: log.began(1))
    listening.more(50)
    start = len(listening.blocks)
    heard = listening.during(lambda: room.play(callout, voices.RATE))
    assert "narrator stop" in transcribe(heard, phrases=bench_echo.CALLOUTS)
    assert listening.blocks[start].own_words == bench_echo.LINES[0]
    assert log.ended(1)
    listening.more(40)
    assert listening.blocks[-1].own_words == ""
    assert all(block.own_words for block in listening.blocks if np.abs(block.samples).max() > 300)


@pytest.mark.parametrize("seed", [1, 2, 4])
def test_echo_is_removed_in_a_ringing_room_and_silence_is_untouched(seed):
    sent, heard, callouts = bench_echo.scene(seed)
    cleaned = bench_echo.cancelled(sent, heard)
    words, span = callouts[1]
    assert words in transcribe(cleaned[span], phrases=bench_echo.CALLOUTS)
    assert cleaned[span].std() < 0.75 * heard[span].std()
    assert np.array_equal(cleaned[-2 * RATE :], heard[-2 * RATE :])


def test_the_lag_is_found_again_when_a_buffer_slips():
    sent = np.tile(bench_echo.speech(bench_echo.LINES[0], "ljspeech", 1.0), 3)[: 12 * RATE]
    heard = np.concatenate([np.roll(sent, 1000)[: 6 * RATE], np.roll(sent, 2345)[6 * RATE :]])
    heard = (heard * 16000).astype(np.int16)
    cleaned = bench_echo.cancelled(sent, heard)
    assert cleaned[8 * RATE :].std() < heard[8 * RATE :].std() / 10
