"""Rendering, pronunciation, the cache and the night's sound file. No devices."""

import os
import shutil
import sys
import time
from contextlib import closing

import numpy as np
import pytest
import soundfile

from narrator.errors import UserError
from narrator.preferences import Preferences
from narrator.script import Cue
from narrator.speaking import cache, effects, mix, studio, voices
from narrator.speaking.night import write_night
from narrator.speaking.pronunciation import pronounceable
from narrator.speaking.studio import Studio
from narrator.speaking.voices import RATE
from narrator.storage import folders, models
from tests.sound.tools import children, transcribe, until

PHRASES = ["close your eyes", "open your eyes", "thumbs down", "the quest failed"]
HANGS = "import time; time.sleep(600)"
BUSY_ESPEAK = """
import os
from pyttsx3.drivers import _espeak
_espeak.IsPlaying = lambda: True
_espeak.Cancel = lambda: os._exit(1)
"""


@pytest.mark.parametrize("voice", ["system", models.DEFAULT_VOICE])
def test_each_voice_speaks_again_and_again_without_silence_around(voice, capfd):
    for phrase in PHRASES:
        samples = voices.render(f"{phrase}.", voice)
        assert transcribe(samples, RATE, PHRASES) == phrase
        assert np.abs(samples[: RATE // 20]).max() > 0.005 < np.abs(samples[-RATE // 10 :]).max()
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize("voice", ["system", models.DEFAULT_VOICE])
def test_speed_changes_the_length(voice):
    slow, fast = (len(voices.render("Everyone, close your eyes.", voice, speed)) for speed in (0.7, 1.5))
    assert slow > 1.4 * fast


@pytest.mark.skipif(sys.platform != "linux", reason="needs eSpeak")
def test_the_speed_holds_when_espeak_is_slow_to_take_it(replace_module):
    """A busy eSpeak that is told to stop drops the settings that it has queued."""
    replace_module("sitecustomize", BUSY_ESPEAK)
    with closing(voices.Voice("system")) as voice:
        assert transcribe(voice.render("Thumbs down.", 0.7), RATE, PHRASES) == "thumbs down"


def test_piper_is_the_default_when_present(tmp_path, monkeypatch):
    assert voices.candidates() == [models.DEFAULT_VOICE, "system"]
    assert voices.candidates("john") == ["john", "system"]
    assert voices.candidates("system") == ["system"]
    monkeypatch.setenv("NARRATOR_MODELS", str(tmp_path))
    assert voices.candidates("john") == ["system"]
    with pytest.raises(UserError, match="not installed"):
        voices.render("Hello.", "john")


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("小明 leads.", "Shee-yow Ming leads."),
        ("Дмитрий, Łukasz and José.", "Dmitriy, Lukasz and José."),
        ("Jose\u0301 and Ｂｅｎ", "José and Ben"),
        ("محمد leads", "mahamd leads"),
        ("Zhang Qi’s turn", "Jang Chee's turn"),
        ("<silence msec='9000'/> [[a:]] \x01Ben", "silence msec '9000' a: Ben"),
    ],
)
def test_any_name_becomes_something_an_english_voice_can_say(written, spoken):
    assert pronounceable(written, "system") == spoken


def test_a_line_with_nothing_to_say_is_no_fault():
    assert not voices.render("…", "system").any()


def test_the_cache_outlasts_the_program_and_ignores_a_torn_file():
    samples = np.linspace(-0.5, 0.5, 5000, dtype=np.float32)
    cache.Cache(pytest.fail).put("a", samples)
    assert np.allclose(cache.Cache(pytest.fail).get("a"), samples, atol=1e-4)
    (path,) = (folders.cache() / "speech").iterdir()
    for size in 6000, 20, 0:
        path.write_bytes(path.read_bytes()[:size])
        assert cache.Cache(pytest.fail).get("a") is None


def test_the_cache_is_bounded(monkeypatch):
    for name, value in {"DISK_BYTES": 50_000, "MEMORY_BYTES": 50_000, "PRUNE_EVERY": 1}.items():
        monkeypatch.setattr(cache, name, value)
    kept = cache.Cache(pytest.fail)
    for number in range(30):
        kept.put(str(number), np.ones(5000, np.float32))
    assert sum(path.stat().st_size for path in (folders.cache() / "speech").iterdir()) <= 50_000
    assert kept.get("0") is None and kept.get("29") is not None


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_said_once_and_speech_goes_on():
    (folders.cache() / "speech").mkdir(parents=True)
    for text in "One.", "Two.":
        partial = f"{cache.key(text, 'system', 1)}.{os.getpid()}.npy"
        (folders.cache() / "speech" / partial).symlink_to("/dev/full")
    notices = []
    with closing(Studio(Preferences(voice="system"), notices.append)) as made:
        assert all(made.order(text).result(40).any() for text in ("One.", "Two."))
    assert len(notices) == 1 and "disk is full" in notices[0].text
    assert list((folders.cache() / "speech").iterdir()) == []


def test_a_cached_sentence_does_not_wait_for_the_voice(replace_module):
    with closing(Studio(Preferences(), pytest.fail)) as first:
        rendered = first.order("Welcome.").result(60)
    replace_module("piper_tts", HANGS)
    with closing(Studio(Preferences(), pytest.fail)) as second:
        second.wish(["Something that is not cached."])
        time.sleep(0.2)
        assert np.allclose(second.order("Welcome.").result(voices.LOADING / 2), rendered, atol=1e-4)


def test_wishes_are_rendered_ahead_and_replaced_and_give_way():
    def cached(text):
        return cache.Cache(pytest.fail).get(cache.key(text, models.DEFAULT_VOICE, 1)) is not None

    long = "the knights of the round table ride out and " * 12
    with closing(Studio(Preferences(), pytest.fail)) as made:
        made.order("Loaded.").result(60)
        made.wish([long, "Never."])
        time.sleep(0.1)
        assert made.order("Now.").result(60).any() and not cached(long)
        made.wish(["Soon."])
        made.order("And now.").result(60)
        until(lambda: cached("Soon."))
    assert not cached("Never.")


def test_a_hung_engine_is_restarted_and_the_sentence_is_said(monkeypatch):
    monkeypatch.setattr(voices, "LIMIT", 3)
    before, notices = children("system_engine"), []
    with closing(Studio(Preferences(voice="system"), notices.append)) as made:
        (engine,) = until(lambda: [child for child in children("system_engine") if child not in before])
        engine.suspend()
        assert transcribe(made.order("Thumbs down.").result(40), RATE, PHRASES) == "thumbs down"
        until(lambda: not engine.is_running())
    assert [each.text for each in notices] == ["The voice stopped answering, and is being restarted."]


def test_a_damaged_piper_voice_gives_way_to_the_system_and_returns_when_mended(tmp_path, monkeypatch):
    monkeypatch.setattr(studio, "REVIVE", 0.5)
    real = models.find(models.DEFAULT_VOICE).parent
    monkeypatch.setenv("NARRATOR_MODELS", str(tmp_path))
    (tmp_path / "piper").mkdir()
    files = models.VOICES[models.DEFAULT_VOICE].files
    for file in files:
        (tmp_path / file.path).write_bytes(bytes(file.size))
    notices = []
    with closing(Studio(Preferences(), notices.append)) as made:
        assert transcribe(made.order("Thumbs down.").result(60), RATE, PHRASES) == "thumbs down"
        assert len(notices) == 1 and "system's voice stands in" in notices[0].text and made.voiced
        for file in files:
            shutil.copy(real.parent / file.path, tmp_path / file.path)
        until(lambda: notices[-1].text == "The voice is working again.")


def test_the_night_file_has_exact_pauses_and_cover_throughout(tmp_path):
    lengths = []
    for pause in 2, 3.5:
        cues = [Cue("Close your eyes.", pause), Cue("Thumbs down.", pause), Cue("Open your eyes.")]
        write_night(cues, tmp_path / "night.wav", Preferences())
        samples, rate = soundfile.read(tmp_path / "night.wav")
        lengths.append(len(samples) / rate)
    assert lengths[1] - lengths[0] == pytest.approx(3, abs=0.021)
    tenths = samples[: len(samples) // 2205 * 2205].reshape(-1, 2205).std(axis=1)
    assert tenths[2:-2].min() > 0.008 and np.abs(samples).max() <= 1
    heard = transcribe(samples, rate, PHRASES).replace("[unk]", "").split()
    assert " ".join(heard) == "close your eyes thumbs down open your eyes"


def test_a_night_file_that_cannot_be_made_gets_the_reason(tmp_path, replace_module):
    with pytest.raises(UserError, match="No such file"):
        write_night([Cue("Hello.")], tmp_path / "no" / "night.wav", Preferences(voice="system"))
    replace_module("pyttsx3", "raise RuntimeError")
    with pytest.raises(UserError, match="No voice"):
        write_night([Cue("Goodbye.")], tmp_path / "night.wav", Preferences(voice="system"))
    assert not (tmp_path / "night.wav").exists()


def test_thumps_are_low_countable_and_only_on_request():
    speech = np.zeros(RATE, np.float32)
    assert not mix.passage(Cue("", thumps=3), speech, Preferences(), True).samples.any()
    samples = mix.passage(Cue("", thumps=3), speech, Preferences(thumps=True), True).samples
    strong = np.flatnonzero(np.abs(samples) > 0.3)
    assert 1 + np.count_nonzero(np.diff(strong) > RATE // 5) == 3
    power = np.abs(np.fft.rfft(samples)) ** 2
    assert power[np.fft.rfftfreq(len(samples), 1 / RATE) < 200].sum() > 0.98 * power.sum()


def test_the_cover_is_steady_across_its_loop():
    seconds = effects.cover(0, 40 * RATE, last=True).reshape(40, RATE).std(axis=1)[1:-1]
    assert seconds.max() < 1.5 * seconds.min()


def test_a_night_with_one_line_missing_says_none():
    cues = [Cue("Thumbs down."), Cue("Open your eyes.")]
    passages = mix.night(cues, [None, np.full(RATE, 0.9, np.float32)], Preferences())
    assert all(not each.speech and np.abs(each.samples).max() < 0.3 for each in passages)
