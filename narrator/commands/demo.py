"""Have a synthetic table play a short game aloud, through the real hearing path."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path

from narrator.errors import UserError
from narrator.storage import models, settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--wav", type=Path, metavar="FILE", help="write the game to a sound file instead")


def run(args: argparse.Namespace) -> int:
    from narrator.demo.game import Demo
    from narrator.demo.outlets import loudspeaker, sound_file

    preferences = settings.read_preferences()
    with sound_file(args.wav) if args.wav else loudspeaker(preferences.speaker) as outlet:
        for name in models.wanted(preferences.voice):
            if not models.find(name):
                with suppress(UserError):  # one listener and any voice will do
                    models.fetch(name, _show)
        Demo(preferences, outlet).play()
    return 0


def _show(progress: models.Progress) -> None:
    if progress.percent % 25 == 0:
        print(progress.text, file=sys.stderr)
