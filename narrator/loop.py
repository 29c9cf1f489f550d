"""The one loop: it takes each input to the host, and the host's reply to the speaker and the displays.

Only this thread touches the host. Every other thread reaches it through the inbox.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty
from typing import TYPE_CHECKING

from narrator.dialogue.foresight import likely_sentences
from narrator.dialogue.host import Host
from narrator.dialogue.language import understand
from narrator.dialogue.meaning import Do
from narrator.dialogue.position import Position
from narrator.dialogue.reply import Reply
from narrator.dialogue.words import text_of
from narrator.display.scene import Display, Scene
from narrator.display.transcript import Transcript
from narrator.inputs.inbox import Closed, Heard, Inbox, Line, Message, Turn
from narrator.preferences import Preferences
from narrator.script import Cue
from narrator.speaking.events import Began, Ended, Notice
from narrator.storage.models import Arrived, Failed, Progress

if TYPE_CHECKING:
    from narrator.inputs.listener import Listener
    from narrator.speaking.speaker import Speaker

TICK = 0.25
SLEEP = 20  # seconds missing from the clock that mean the lid was shut
NOTICE = 0  # the tag of what is said outside any reply


@dataclass
class Room:
    """All that the loop is joined to. With `--text` there is no speaker or listener."""

    inbox: Inbox
    remember: Callable[[Preferences, Preferences], None]
    can_go_on: Callable[[set[str]], bool]  # given the inputs that have closed
    transcript: Transcript | None = None
    displays: list[Display] = field(default_factory=list)
    speaker: Speaker | None = None
    listener: Listener | None = None


class Loop:
    def __init__(self, host: Host, room: Room) -> None:
        self._host, self._room = host, room
        self._preferences = host.preferences
        self._tag = NOTICE
        self._saying: Reply | None = None
        self._waiting: list[Turn] = []
        self._closed: set[str] = set()
        self._heard = self._said = self._notice = ""
        self._unsaid: list[str] = []  # notices that wait for the morning
        self._version = 0
        self._board: object = None  # what the version stands for
        self._position: Position | None = None
        self._scene: Scene | None = None
        self._foreseen: object = None

    def run(self, opening: Callable[[], Reply]) -> None:
        host, room = self._host, self._room
        self._sense()
        self._give(opening())
        while True:
            self._publish()
            if not self._saying and (host.finished or not room.can_go_on(self._closed)):
                return
            wall, earlier, message = time.time(), host.now, None
            with suppress(Empty):
                message = room.inbox.get(timeout=TICK)
            self._sense()
            if room.speaker and time.time() - wall > SLEEP:
                self._give(host.awake(earlier))
            if isinstance(message, Closed) and message.source == "terminal":
                raise KeyboardInterrupt
            if message:
                self._handle(message)
            if not self._saying and (room.speaker or room.displays):
                self._give(host.tick(), written=room.speaker is not None)

    @property
    def _by_recording(self) -> bool:
        """A recording brings its own clock."""
        return bool(self._room.listener and self._room.listener.recording)

    @property
    def _at_night(self) -> bool:
        return bool(self._saying and self._saying.night)

    def _sense(self) -> None:
        host, speaker, listener = self._host, self._room.speaker, self._room.listener
        host.now = listener.seconds if listener and self._by_recording else time.monotonic()
        host.audible = bool(speaker and speaker.audible)

    def _handle(self, message: Message) -> None:
        host, room = self._host, self._room
        match message:
            case Line(text, version, piped) if version in (None, self._version):
                self._heard, self._scene = text, None
                # A program that drives `--text` counts one reply for each of its own lines.
                self._give(host.read(text), written=piped or room.speaker is not None)
            case Heard(decision, position):
                stale = position.game != host.game
                reading = understand(decision.heard, host.position) if stale else decision.reading
                if reply := host.hear(decision.heard, reading, doubtful=decision.action == "confirm"):
                    self._heard = decision.heard
                    self._give(reply, heard=decision.heard)
            case Began(tag, index) if tag == self._tag and self._saying and self._saying.night:
                self._said = self._saying.cues[index].text
            case Ended(tag, whole) if tag == self._tag and self._saying:
                self._saying = None
                self._give(host.said(whole))
            case Turn(reached, quiet=False):
                reached.set()
            case Turn():
                self._waiting.append(message)
            case Closed(source):
                self._closed.add(source)
            case Notice(text, spoken):
                self._note(text)
                self._unsaid += [spoken] if spoken else []
            case Progress(_, percent, text):
                self._note(text, written=percent % 25 == 0)
            case Arrived(name, text) | Failed(name, text):
                self._note(text)
                if room.listener:
                    room.listener.download_ended(name)
            case Exception():
                raise message

    def _give(self, reply: Reply | None, heard: str | None = None, written: bool = True) -> None:
        if reply is None:
            return
        host, speaker = self._host, self._room.speaker
        if host.preferences != self._preferences:
            if speaker:
                speaker.configure(host.preferences)
            if isinstance(reply.means, Do) and reply.means.order not in ("yes", "no"):
                self._room.remember(self._preferences, host.preferences)
            self._preferences = host.preferences
        if speaker and reply.aloud:
            speaker.stop()
            self._tag += 1
            self._saying = reply if reply.cues and host.audible else None
            if self._saying:
                speaker.say(reply.cues, self._tag, reply.night)
        if reply.cues and (reply.night or not self._at_night):
            self._said = reply.cues[0].text if reply.night else text_of(reply.cues)
        if self._room.transcript and written:
            self._room.transcript.write(text_of(reply.cues), reply.means, host.game, heard)
        if not self._saying:
            host.said(whole=True)

    def _note(self, text: str, written: bool = True) -> None:
        self._notice = text
        if self._room.transcript and written:
            self._room.transcript.note(text)

    def _publish(self) -> None:
        host, room = self._host, self._room
        position = host.position
        if room.listener and position != self._position:
            self._position = position
            room.listener.expect(position)
        if room.displays:
            self._show(position)
        if room.speaker:
            self._speak_ahead(room.speaker, position)
        while self._waiting and not self._saying:
            self._waiting.pop().reached.set()

    def _speak_ahead(self, speaker: Speaker, position: Position) -> None:
        host = self._host
        if self._unsaid and position.game.phase != "night":
            if host.audible and not host.muted:
                speaker.say([Cue(text) for text in self._unsaid], NOTICE)
            self._unsaid.clear()
        if self._foreseen != (position.game, host.preferences):
            self._foreseen = (position.game, host.preferences)
            speaker.prepare(likely_sentences(host.say, position.game))

    def _show(self, position: Position) -> None:
        host, evening = self._host, self._host.evening
        board = (
            position.game,
            len(evening.done),
            host.asking,
            host.paused,
            self._at_night,
            host.floor.speaker,
        )
        if board != self._board:
            self._board, self._version = board, self._version + 1
        scene = Scene(
            self._version,
            position,
            host.preferences.wake,
            heard=self._heard,
            said=self._said,
            notice=self._notice,
            speaker=host.floor.speaker,
            deadline=None if self._by_recording else host.floor.deadline,
            paused=host.paused or (position.game.phase == "night" and not self._at_night),
            muted=host.muted,
            thumps=host.preferences.thumps,
            can_undo=host.can_undo,
            can_redo=bool(evening.undone),
        )
        if scene != self._scene:
            self._scene = scene
            for display in self._room.displays:
                display.show(scene)
