"""Check the devices and models, try a callout, and say what to change."""

import argparse
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from narrator import locales
from narrator.commands import flags
from narrator.devices import link
from narrator.devices.messages import Absent, Kind, choose
from narrator.devices.notices import Notice, notice
from narrator.dialogue.meaning import Ask
from narrator.dialogue.position import Position
from narrator.game.state import Game
from narrator.game.table import Table
from narrator.preferences import Preferences
from narrator.script import Cue
from narrator.speaking.events import Ended, Event
from narrator.storage import folders, models

if TYPE_CHECKING:
    from narrator.hearing.ears import Decision, Ears
    from narrator.hearing.microphone import Microphone

LISTEN = 8.0  # seconds to wait for the callout
SILENT, FAINT, CLIPPED, CLEAR = -100, -42, -6, 12  # decibels; the last is of speech above the room
BAR = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_sound(parser, listens=True)


def run(args: argparse.Namespace) -> int:
    preferences = flags.preferences(args)
    _list_devices(preferences)
    advice = [*_check_models(preferences), *_try_sound(preferences)]
    print("\n" + _line("advice" if advice else "well"))
    for line in dict.fromkeys(advice):
        print(f"- {line}")
    print("\n" + _line("settings"))
    return 0


def _line(key: str, **details: object) -> str:
    return str(locales.load("devices")["doctor"][key]).format(**details)


def _advice(key: str, **details: object) -> str:
    return str(locales.load("devices")["doctor"]["advise"][key]).format(**details)


def _list_devices(preferences: Preferences) -> None:
    found = link.devices()
    devices = [] if isinstance(found, Absent) else found
    wanted: dict[Kind, str] = {"speaker": preferences.speaker, "microphone": preferences.microphone}
    for kind, name in wanted.items():
        used = choose(name, kind, devices)
        rows = [f"{'*' if each == used else ' '} {each.name}" for each in devices if each.kind == kind]
        print(_line(kind), *rows or [f"  {_line('none')}"], sep="\n  ")


def _check_models(preferences: Preferences) -> Iterator[str]:
    print(_line("models", folder=folders.models()))
    wanting = []
    for name in models.wanted(preferences.voice):
        state = "ready" if models.intact(name) else "damaged" if models.find(name) else "missing"
        print(f"    {models.MODELS[name].title}: {_line(state)}")
        wanting += [] if state == "ready" else [name]
    if wanting:
        yield _advice("models", names=" ".join(wanting))
    if not models.piper_installed():
        yield _advice("neural")


def _try_sound(preferences: Preferences) -> Iterator[str]:
    """Speak, and then listen, through the very parts that a game uses."""
    from narrator.hearing.ears import Ears
    from narrator.hearing.microphone import Microphone
    from narrator.speaking import voices
    from narrator.speaking.speaker import Speaker

    voice = voices.candidates(preferences.voice)[0]
    print(_line("voice", name=voice, speed=preferences.speed, volume=preferences.volume), flush=True)
    events: list[Event] = []
    with (
        closing(Speaker(preferences, events.append)) as speaker,
        closing(Microphone(preferences, speaker, events.append)) as microphone,
    ):
        ears = Ears(preferences.wake, models.find("vosk"), models.find("moonshine"))
        ears.expect(Position(Game(Table(("",) * 5), phase="proposal")))
        microphone.settled.wait()
        cues = [Cue(_line("greeting"))]
        if microphone.device:
            cues.append(Cue(_line("prompt", wake=preferences.wake, callout=_line("callout"))))
            print(f"\n{cues[-1].text}", flush=True)
        speaker.say(cues, 0)
        echo = 0.0
        while not any(isinstance(event, Ended) for event in events):
            echo = max(echo, microphone.level)
            time.sleep(0.02)
        # Silence is judged below, from the whole of the trial.
        silence = [notice("microphone", what) for what in ("deaf", "zeros", "sound")]
        yield from (event.text for event in events if isinstance(event, Notice) and event not in silence)
        if microphone.device:
            yield from _try_callout(ears, microphone, preferences.wake, heard_itself=echo > 0)
            if speaker.audible and echo < 0.2:
                yield _advice("own_voice")


def _try_callout(ears: Ears, microphone: Microphone, wake: str, heard_itself: bool) -> Iterator[str]:
    from narrator.hearing.microphone import decibels

    levels: list[float] = []
    decisions: list[Decision] = []
    timer = threading.Timer(LISTEN, microphone.close)  # an unplugged microphone would wait for ever
    timer.daemon = True
    timer.start()
    for block in microphone.blocks():
        levels += [] if block.own_words else [decibels(block.samples)]
        _show_level(microphone.level)
        if decisions := ears.feed(block):
            break
    timer.cancel()

    levels = sorted(levels) or [SILENT]
    quiet, loud = max(levels[len(levels) // 5], SILENT), max(levels[-1], SILENT)
    print(_line("levels", quiet=round(quiet), loud=round(loud)))
    print(_line("heard", heard=decisions[0].heard) if decisions else _line("not_heard"))
    if loud == SILENT and not heard_itself:
        yield notice("microphone", "deaf").text
    elif loud > CLIPPED:
        yield _advice("clipped")
    elif SILENT < loud < FAINT:
        yield _advice("faint")
    elif loud > SILENT and loud - quiet < CLEAR:
        yield _advice("noisy")
    if not decisions and ears.listeners:
        yield _advice("not_heard", wake=wake)
    elif decisions and (decisions[0].action != "answer" or decisions[0].reading.meaning != Ask("leader")):
        yield _advice("doubtful")


def _show_level(level: float) -> None:
    if sys.stdout.isatty():
        print(_line("level", bar=("#" * round(level * BAR)).ljust(BAR)), end="\r", flush=True)
