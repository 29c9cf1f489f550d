"""Gets sentences rendered: those to be said now first, then those that may be needed soon.

One thread takes each sentence from the cache or the best voice that works. A voice that fails is restarted
once, then set aside and tried again in the background until it is well.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import closing, suppress

from narrator.devices.notices import Notice, notice
from narrator.preferences import Preferences
from narrator.speaking import cache, effects, voices
from narrator.speaking.voices import Interrupted, Samples, Voice, VoiceError

REVIVE = 20.0  # seconds between tries of a voice that was set aside

Take = Future[Samples | None]  # None if no voice could say it


class Studio:
    def __init__(self, preferences: Preferences, report: Callable[[Notice], None]) -> None:
        self.preferences = preferences
        self._report = report
        self._cache = cache.Cache(report)
        self._orders: deque[tuple[str, Take]] = deque()
        self._wishes: deque[str] = deque()
        self._broken: set[str] = set()
        self._news = threading.Event()
        self._closed = threading.Event()
        self._voice: Voice | None = None
        threading.Thread(target=self._work, name="studio", daemon=True).start()

    @property
    def voiced(self) -> bool:
        return not self._broken.issuperset(voices.candidates(self.preferences.voice))

    def order(self, text: str) -> Take:
        take: Take = Future()
        self._orders.append((text, take))
        self._wake()
        return take

    def wish(self, texts: Iterable[str]) -> None:
        self._wishes = deque(texts)
        self._news.set()

    def close(self) -> None:
        self._closed.set()
        self._wake()
        self._dismiss()

    def _wake(self) -> None:
        self._news.set()
        if voice := self._voice:
            voice.wake()

    def _work(self) -> None:
        self._engage(voices.candidates(self.preferences.voice)[0])  # so that it loads before it is needed
        rested = 0.0
        while not self._closed.is_set():
            self._news.clear()
            wishes, now = self._wishes, time.monotonic()
            if self._orders:
                text, take = self._orders.popleft()
                if take.set_running_or_notify_cancel():
                    take.set_result(self._sentence(text, lambda: False))
            elif wishes and now >= rested:
                self._grant(wishes)
                rested = 2 * time.monotonic() - now  # rest as long as it took: half a core at most
            else:
                self._news.wait(rested - now if wishes else None)
        self._dismiss()

    def _grant(self, wishes: deque[str]) -> None:
        with suppress(Interrupted):
            self._sentence(wishes[0], lambda: bool(self._orders) and self._orders[0][0] != wishes[0])
            wishes.popleft()
            effects.loop()  # made once, and better now than when the night is called for

    def _sentence(self, text: str, unwanted: Callable[[], bool]) -> Samples | None:
        speed = self.preferences.speed
        for name in voices.candidates(self.preferences.voice):
            key = cache.key(text, name, speed)
            if (samples := self._cache.get(key)) is not None:
                return samples
            if (samples := self._render(name, text, speed, unwanted)) is not None:
                self._cache.put(key, samples)
                return samples
        return None

    def _render(self, name: str, text: str, speed: float, unwanted: Callable[[], bool]) -> Samples | None:
        for tries_left in 1, 0:
            if name in self._broken or self._closed.is_set():
                break
            try:
                return self._engage(name).render(text, speed, unwanted)
            except VoiceError as error:
                self._dismiss()
                if not tries_left:
                    self._set_aside(name)
                elif isinstance(error.__cause__, TimeoutError):
                    self._report(notice("voice", "hung"))
        return None

    def _engage(self, name: str) -> Voice:
        voice = self._voice
        if voice is None or voice.name != name:
            self._dismiss()
            voice = self._voice = Voice(name)
        return voice

    def _dismiss(self) -> None:
        voice, self._voice = self._voice, None
        if voice:
            voice.close()

    def _set_aside(self, name: str) -> None:
        self._broken.add(name)
        self._report(notice("voice", "none" if name == voices.SYSTEM else "fallback", name=name))
        threading.Thread(target=self._revive, args=(name,), daemon=True).start()

    def _revive(self, name: str) -> None:
        back = notice("voice", "back")
        while not self._closed.wait(REVIVE):
            with suppress(VoiceError), closing(Voice(name)) as voice:
                voice.render(back.text, 1.0)
                self._broken.discard(name)
                self._report(back)
                return
