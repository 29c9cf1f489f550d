"""The demo's game. All that the table and the narrator say is played, and is fed to the ears as well.

Only what the ears decide reaches the host. Like people, the table says yes when it is asked "did you
say …?", and says a callout again when nothing came of it.
"""

import random
from dataclasses import replace
from itertools import cycle

import numpy as np
import soxr

from narrator import locales
from narrator.demo.outlets import Outlet
from narrator.dialogue.host import Host
from narrator.dialogue.language import understand
from narrator.dialogue.reply import Reply
from narrator.dialogue.setup import Wishes
from narrator.dialogue.words import text_of
from narrator.errors import UserError
from narrator.game.evening import Entry, Evening
from narrator.game.table import Table
from narrator.hearing import block
from narrator.hearing.ears import Decision, Ears
from narrator.hearing.recording import cut
from narrator.preferences import Preferences
from narrator.speaking import mix, voices
from narrator.speaking.voices import RATE, Samples
from narrator.storage import models

_TRIES = 3
_PATIENCE = 1.8  # seconds that the table waits for a reply
_BREATH = 0.6
_HISS = 0.001  # no microphone is silent
_PITCHES = (1.0, 0.92, 1.08)  # more players from few voices


class _Unkept:
    """The demo leaves nothing in the history."""

    def __init__(self) -> None:
        self.evening = Evening()

    def add(self, *added: Entry, unsaved: bool = False) -> bool:
        for entry in added:
            self.evening.add(entry)
        return True

    def earlier(self) -> None:
        return None

    def take_up_earlier(self) -> bool:
        return False


class Demo:
    def __init__(self, preferences: Preferences, outlet: Outlet) -> None:
        self._words, self._outlet = locales.load("demo"), outlet
        self._preferences = replace(preferences, wake=Preferences.wake, pause=1.0, style="brisk")
        self._ears = Ears(Preferences.wake, models.find("vosk"), models.find("moonshine"))
        if not self._ears.listeners:
            raise UserError(locales.load("hearing")["hear"]["no_listener"])
        self._host = Host(_Unkept(), self._preferences, random.Random(1))
        self._host.audible = True
        self._voice = voices.candidates(preferences.voice)[0]
        others = [name for name in models.VOICES if name != self._voice and name in voices.candidates(name)]
        self._players = cycle([(voice, pitch) for pitch in _PITCHES for voice in others or [self._voice]])
        self._hiss = np.random.default_rng(1)

    def play(self) -> None:
        names = tuple(self._words["players"])
        self._narrate(self._host.open(Wishes(Table(names), names[0], True, True)))
        for line in self._words["script"]:
            [(manner, words)] = line.items()
            if manner == "talk":
                self._say(words)
            else:
                self._call(words, addressed=manner == "call")

    def _call(self, words: str, addressed: bool) -> None:
        callout, wake = self._words["callout"], Preferences.wake.title()
        meant = understand(words, self._host.position)
        for attempt in range(_TRIES):
            decision = self._say(callout.format(wake=wake, words=words) if addressed or attempt else words)
            if decision and decision.reading == meant:
                if decision.action != "confirm":
                    return None
                if self._host.position.question == "yes_no":
                    return self._call(self._words["yes"], addressed=True)
        raise UserError(self._words["screen"]["lost"].format(words=words))

    def _say(self, words: str) -> Decision | None:
        """A player speaks, and the narrator does whatever it makes of that."""
        voice, pitch = next(self._players)
        speech = soxr.resample(voices.render(words, voice, 1 / pitch), RATE * pitch, RATE)
        decisions = self._sound(np.pad(self._preferences.volume * speech, (int(_BREATH * RATE), 0)))
        self._show("table", words)
        ended = self._host.now
        while not decisions and self._host.now < ended + _PATIENCE:
            decisions = self._listen(np.zeros(2 * block.BLOCK * RATE // block.RATE, np.float32))
        delay = decisions[-1].at + decisions[-1].took - ended if decisions else _PATIENCE
        self._outlet(np.zeros(int(max(delay, 0.1) * RATE), np.float32))
        for decision in decisions:
            self._show("heard", decision.heard or "?", seconds=delay)
            self._narrate(self._host.hear(decision.heard, decision.reading, decision.action == "confirm"))
        return decisions[-1] if decisions else None

    def _narrate(self, reply: Reply | None) -> None:
        while reply and reply.cues:
            cues, preferences = reply.cues, self._preferences
            takes = [voices.render(cue.text, self._voice, preferences.speed) for cue in cues]
            passages = [mix.passage(*said, preferences, last=False) for said in zip(cues, takes, strict=True)]
            passages = list(mix.night(cues, takes, preferences)) if reply.night else passages
            self._show("narrator", text_of(cues))
            self._sound(np.concatenate([passage.samples for passage in passages]), text_of(cues))
            reply = self._host.said(whole=True)

    def _sound(self, samples: Samples, own_words: str = "") -> list[Decision]:
        self._outlet(samples)
        return self._listen(samples, own_words)

    def _listen(self, samples: Samples, own_words: str = "") -> list[Decision]:
        sound = soxr.resample(samples, RATE, block.RATE)
        sound = np.pad(sound, (0, -len(sound) % block.BLOCK))
        self._ears.expect(self._host.position)
        decisions = []
        for heard in cut([sound + _HISS * self._hiss.standard_normal(len(sound), np.float32)]):
            decisions += self._ears.feed(replace(heard, own_words=own_words))
            self._host.now += block.BLOCK / block.RATE
        return decisions

    def _show(self, who: str, words: str, seconds: float = 0) -> None:
        print(self._words["screen"][who].format(words=words, seconds=seconds), flush=True)
