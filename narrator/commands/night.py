"""Narrate the night alone: aloud, as text or to a sound file."""

import argparse
import sys
from contextlib import closing
from pathlib import Path
from queue import Empty, SimpleQueue

from narrator.commands import flags
from narrator.dialogue import night_script
from narrator.dialogue.language import find_seat
from narrator.dialogue.words import Words, text_of
from narrator.script import Cue
from narrator.speaking.events import Began, Ended, Event, Notice


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_table(parser, players_required=True)
    parser.add_argument("--text", action="store_true", help="print the script")
    parser.add_argument("--wav", type=Path, metavar="FILE", help="write it with its pauses and cover sound")
    flags.add_sound(parser, listens=False)


def run(args: argparse.Namespace) -> int:
    wishes, preferences = flags.wishes(args), flags.preferences(args)
    say = Words(wishes.table, preferences)
    cues = night_script.night(say, find_seat(wishes.first_leader, wishes.table.names))
    for advice in wishes.table.advice():
        print(text_of(say(f"advice.{advice}")), file=sys.stderr)
    if args.wav:
        from narrator.speaking.night import write_night

        write_night(cues, args.wav, preferences)
    if args.text:
        _print(cues)
    elif not args.wav:
        _speak(say, cues)
    return 0


def _print(cues: list[Cue]) -> None:
    for cue in cues:
        print(cue.text, end="\n" if cue.pause or cue is cues[-1] else " ")


def _speak(say: Words, cues: list[Cue]) -> None:
    """A night that is broken off starts again from the top."""
    from narrator.speaking.speaker import Speaker

    events: SimpleQueue[Event] = SimpleQueue()
    with closing(Speaker(say.preferences, events.put)) as speaker:
        script, begun, waiting = cues, False, True
        while begun or speaker.audible:
            if waiting and speaker.device and speaker.audible:
                speaker.say(script, 1, night=True)
                waiting = False
            try:
                event = events.get(timeout=0.05)
            except Empty:
                continue
            match event:
                case Notice(text):
                    print(text, file=sys.stderr)
                case Began(_, index):
                    begun = begun or speaker.audible
                    print(script[index].text, flush=True)
                case Ended(_, whole=True):
                    return
                case Ended():
                    script, waiting = say("night.again") + cues, True
    while not events.empty():
        if isinstance(event := events.get(), Notice):
            print(event.text, file=sys.stderr)
    _print(cues)
