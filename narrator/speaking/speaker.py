"""Says cues aloud, in order, and reports how far it has got.

Every call becomes a message to one thread. That thread cuts each rendered cue into 20 ms pieces and keeps the
sound card's process a little ahead. A piece carries its events, which are reported when the card says that it
has played it; with no card, the clock plays the pieces instead.
"""

import itertools
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from queue import Empty, SimpleQueue
from typing import NamedTuple

import numpy as np
import soxr

from narrator.devices.link import Link
from narrator.devices.messages import STALL, Absent, Lost, Message, Opened, Written
from narrator.devices.notices import notice
from narrator.hearing import block
from narrator.preferences import Preferences
from narrator.script import Cue
from narrator.speaking import mix, played
from narrator.speaking.events import Began, Ended, Event
from narrator.speaking.studio import Studio, Take
from narrator.speaking.voices import RATE, Samples

PIECE_SECONDS = mix.PIECE / RATE
AHEAD = 100  # pieces given to the card: enough to ride out a model being loaded


class _Piece(NamedTuple):
    sound: bytes
    echo: Samples  # the same at the microphone's rate
    words: str
    begins: int | None  # the index of a cue
    ends: bool  # the whole saying


@dataclass
class _Saying:
    cues: Sequence[Cue]
    tag: int
    night: bool
    takes: list[Take] = field(default_factory=list)
    passages: Iterator[mix.Passage] | None = None  # of a night
    laid_out: int = 0  # cues
    unsent: deque[_Piece] = field(default_factory=deque)
    begun: bool = False


class Speaker:
    def __init__(self, preferences: Preferences, report: Callable[[Event], None]) -> None:
        self.played = played.Played()
        self._preferences, self._report = preferences, report
        self._inbox: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._sayings: deque[_Saying] = deque()
        self._sent: dict[int, _Piece] = {}  # of the first saying, by serial, and not yet played
        self._dropped: dict[int, _Piece] = {}  # stopped, but the card may have played them already
        self._serials = itertools.count()
        self._card: Opened | Absent | Lost | None = None  # the last news of it
        self._due = 0.0  # when the clock plays the next piece
        self._closed = False
        self._link = Link(
            "speaker",
            preferences.speaker,
            (RATE, mix.PIECE),
            partial(self._post, self._on_card),
            report,
        )
        self._studio = Studio(preferences, report)
        self._thread = threading.Thread(target=self._work, name="playback", daemon=True)
        self._thread.start()

    @property
    def audible(self) -> bool:
        """Whether there is a speaker and a voice that works. Until the first is opened, it is assumed."""
        return not isinstance(self._card, Absent | Lost) and self._studio.voiced

    @property
    def device(self) -> Opened | None:
        return self._card if isinstance(self._card, Opened) else None

    def say(self, cues: Sequence[Cue], tag: int, night: bool = False) -> None:
        """Queue cues. Exactly one Ended follows. A night is rendered whole first, so its pauses are exact."""
        if self._closed:
            self._report(Ended(tag, whole=False))
        else:
            self._post(self._queue, _Saying(tuple(cues), tag, night))

    def stop(self) -> None:
        """Drop what is being said and all that is queued."""
        self._post(self._stop)

    def prepare(self, texts: Iterable[str]) -> None:
        """Render these ahead, in order, in place of the last list."""
        self._studio.wish(texts)

    def configure(self, preferences: Preferences) -> None:
        self._preferences = self._studio.preferences = preferences
        self._link.choose(preferences.speaker)

    def close(self) -> None:
        self._closed = True
        self._post(self._stop)
        self._thread.join()
        self._link.close()
        self._studio.close()

    def _post(self, action: Callable[..., None], *arguments: object) -> None:
        self._inbox.put(partial(action, *arguments))

    def _work(self) -> None:
        while not self._closed or not self._inbox.empty():
            before = time.time()  # the monotonic clock stops while the machine sleeps
            action = None
            with suppress(Empty):
                action = self._inbox.get(timeout=PIECE_SECONDS if self._sayings else None)
            if self._at_night() and abs(time.time() - before) > STALL:
                self._break_off()
            if action:
                action()
            if self._sayings and isinstance(self._card, Opened | Absent):  # else it is being opened
                self._advance(self._sayings[0])
        self._stop()

    def _queue(self, saying: _Saying) -> None:
        saying.takes = [self._studio.order(cue.text) for cue in saying.cues]
        for take in saying.takes:
            take.add_done_callback(lambda _: self._post(lambda: None))
        self._sayings.append(saying)

    def _stop(self) -> None:
        self._link.send(None)
        self._dropped, self._sent = self._sent or self._dropped, {}
        while self._sayings:
            saying = self._sayings.popleft()
            for take in saying.takes:
                take.cancel()
            self._report(Ended(saying.tag, whole=False))

    def _at_night(self) -> bool:
        return bool(self._sayings) and self._sayings[0].night and self._sayings[0].begun

    def _break_off(self) -> None:
        self._report(notice("speaker", "broken_off"))
        self._stop()

    def _on_card(self, message: Message) -> None:
        match message:
            case Written(serial, at):
                piece = None if serial is None else self._sent.get(serial) or self._dropped.get(serial)
                self.played.add(piece.echo if piece else played.SILENCE, piece.words if piece else "", at)
                if serial in self._sent:
                    self._passed(self._sent.pop(serial))
                elif self._at_night():  # the card ran dry, so a pause was not exact
                    self._break_off()
            case Lost():
                self._card = message
                if self._sent or self._at_night():
                    self._break_off()
            case Opened() | Absent():
                if isinstance(message, Opened) and self._at_night():
                    self._stop()  # it began in silence, and a night must not be heard from its middle
                self._card = message

    def _advance(self, saying: _Saying) -> None:
        if not saying.cues:
            self._finish()
            return
        self._lay_out(saying)
        if self.device:
            while saying.unsent and len(self._sent) < AHEAD:
                serial = next(self._serials)
                piece = self._sent[serial] = saying.unsent.popleft()
                self._link.send((serial, piece.sound))
            return
        if not saying.begun:
            self._due = time.monotonic()
        while saying.unsent and self._due <= time.monotonic():
            self._due += PIECE_SECONDS
            self._passed(saying.unsent.popleft())

    def _lay_out(self, saying: _Saying) -> None:
        """Add the next cue once it is rendered, and at night all the others too. Silence need not wait."""
        index = saying.laid_out
        if index == len(saying.cues) or len(saying.unsent) > AHEAD:
            return
        needed = saying.takes if saying.night else [saying.takes[index]]
        if self.device and not all(take.done() for take in needed):
            return
        takes = [take.result() if self.device else None for take in needed]
        if saying.night:
            saying.passages = saying.passages or mix.night(saying.cues, takes, self._preferences)
            passage = next(saying.passages)
        else:
            last = index + 1 == len(saying.cues)
            passage = mix.passage(saying.cues[index], takes[0], self._preferences, last)
        saying.unsent.extend(_pieces(passage, saying.cues, index))
        saying.laid_out += 1

    def _passed(self, piece: _Piece) -> None:
        saying = self._sayings[0]
        saying.begun = True
        if piece.begins is not None:
            self._report(Began(saying.tag, piece.begins))
        if piece.ends:
            self._finish()

    def _finish(self) -> None:
        self._report(Ended(self._sayings.popleft().tag, whole=True))


def _pieces(passage: mix.Passage, cues: Sequence[Cue], index: int) -> Iterator[_Piece]:
    sounds = (passage.samples * 32767).astype(np.int16).reshape(-1, mix.PIECE)
    echoes = soxr.resample(passage.samples, RATE, block.RATE).reshape(-1, played.PIECE)
    for number, (sound, echo) in enumerate(zip(sounds, echoes, strict=True)):
        speaking = passage.speech.start - mix.PIECE < number * mix.PIECE < passage.speech.stop
        yield _Piece(
            sound.tobytes(),
            echo if sound.any() else played.SILENCE,
            cues[index].text if speaking else "",
            begins=index if number == 0 else None,
            ends=index == len(cues) - 1 and number == len(sounds) - 1,
        )
