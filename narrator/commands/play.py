"""Host games with the microphone and speaker, asking for whatever the flags leave out."""

import argparse
import gc
import random
import signal
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from narrator import locales
from narrator.commands import flags
from narrator.dialogue.host import Host
from narrator.display.transcript import Transcript
from narrator.inputs import keyboard
from narrator.inputs.inbox import Closed, Inbox
from narrator.loop import Loop, Room
from narrator.preferences import Preferences
from narrator.storage import models, settings
from narrator.storage.keeper import SaveKeeper

if TYPE_CHECKING:
    from narrator.hearing.microphone import Microphone

DEVICE_WAIT = 3.0  # seconds that a start waits to learn whether there is a speaker


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_table(parser)
    parser.add_argument("--save", type=Path, metavar="FILE", help="where the game is kept; one there resumes")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--text", action="store_true", help="typed lines only: no devices and no models")
    source.add_argument("--audio", type=Path, metavar="FILE", help="a recording stands in for the microphone")
    parser.add_argument("--json", action="store_true", help="print JSON Lines and nothing else")
    parser.add_argument("--page", type=int, metavar="PORT", help="the table page's port; 0 for any free one")
    parser.add_argument("--phones", action="store_true", help="open the page to phones on this network")
    flags.add_sound(parser, listens=True)


def run(args: argparse.Namespace) -> int:
    wishes, preferences = flags.wishes(args), flags.preferences(args)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with closing(SaveKeeper(args.save and args.save.expanduser(), preferences.wake)) as keeper:
        if args.wake is None and keeper.journal.wake:
            preferences = replace(preferences, wake=keeper.journal.wake)
        gc.freeze()  # the grammar lives for ever, and a collection that walks it would delay a reply
        host = Host(keeper, preferences, random.Random())
        try:
            with ExitStack() as stack:
                room = _furnish(args, preferences, stack)
                Loop(host, room).run(lambda: host.open(wishes, keeper.journal.torn))
        except KeyboardInterrupt:
            if not host.evening.done:
                raise
            command = f"narrator --save {args.save}" if args.save else "narrator"
            line = locales.load("lines")["screen"][
                "stopped" if keeper.add(unsaved=True) else "stopped_unsaved"
            ]
            print("\n" + line.format(command=command), file=sys.stderr)
            return 130
        keeper.add(unsaved=True)  # whatever a full disk held back
    return 0


def _furnish(args: argparse.Namespace, preferences: Preferences, stack: ExitStack) -> Room:
    inbox = Inbox()
    room = Room(inbox, settings.remember_change, lambda closed: not closed)
    microphone = None if args.text else _add_sound(room, args.audio, preferences, stack)

    def level() -> float | None:
        return microphone.level if microphone and microphone.device else None

    address = None
    if not args.text or args.page is not None or args.phones:
        from narrator.display.page import Page

        page = stack.enter_context(closing(Page(inbox.submit, level, args.page, args.phones)))
        room.displays.append(page)
        address = page.address
    if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() and not (args.text or args.json):
        from narrator.display.terminal import Terminal

        terminal = Terminal(inbox.submit, level, lambda: inbox.put(Closed("terminal")), address, args.phones)
        room.displays.append(stack.enter_context(closing(terminal)))
    else:
        room.transcript = Transcript(args.json, address)
        if address and args.phones:
            from narrator.display import qr

            room.transcript.note(qr.text(address))
        keyboard.read_lines(inbox)
    if args.audio:
        room.can_go_on = lambda closed: "recording" not in closed
    elif microphone:
        room.can_go_on = _while_anyone_can_call(microphone, page_wanted=args.page is not None or args.phones)
    if room.speaker:
        give_up = time.monotonic() + DEVICE_WAIT
        while room.speaker.audible and not room.speaker.device and time.monotonic() < give_up:
            time.sleep(0.01)
    return room


def _add_sound(
    room: Room, audio: Path | None, preferences: Preferences, stack: ExitStack
) -> Microphone | None:
    from narrator.hearing.microphone import Microphone
    from narrator.inputs.listener import Listener
    from narrator.speaking.speaker import Speaker

    inbox, microphone = room.inbox, None
    if audio:
        from narrator.hearing import recording

        blocks = recording.blocks(audio)
        blocks = chain(list(islice(blocks, 1)), blocks)  # a bad file is refused before anything is said
    room.speaker = stack.enter_context(closing(Speaker(preferences, inbox.put)))
    if not audio:
        microphone = Microphone(preferences, room.speaker, inbox.put)
        blocks = microphone.blocks()
    room.listener = stack.enter_context(closing(Listener(inbox, preferences.wake, blocks, bool(audio))))
    if microphone:
        stack.callback(microphone.close)
    models.fetch_missing(models.wanted(preferences.voice), inbox.put)
    return microphone


def _while_anyone_can_call(microphone: Microphone, page_wanted: bool) -> Callable[[set[str]], bool]:
    """A microphone that was there may come back. With none and no more typing, waiting would be for ever."""
    give_up, seen = time.monotonic() + DEVICE_WAIT, page_wanted

    def can_go_on(closed: set[str]) -> bool:
        nonlocal seen
        seen = seen or microphone.device is not None
        return seen or not closed or time.monotonic() < give_up

    return can_go_on
