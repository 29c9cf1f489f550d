"""Show what the narrator would do on hearing a recording or typed lines. Changes nothing."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from narrator import locales
from narrator.dialogue.language import strip_wake, understand
from narrator.dialogue.meaning import as_json
from narrator.dialogue.position import Position, Reading
from narrator.errors import UserError
from narrator.storage import journal, models, settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", type=Path, required=True, metavar="FILE", help="a saved game")
    parser.add_argument("--wake", metavar="WORD", help="the wake word, if not the game's own")
    parser.add_argument("input", type=Path, metavar="INPUT", help="a recording, or a .txt file of lines")


def run(args: argparse.Namespace) -> int:
    save = journal.read(args.game)
    if not save.evening.done:
        raise UserError(locales.load("hearing")["hear"]["no_game"].format(path=args.game))
    preferences = settings.read_preferences()
    wake = save.wake or preferences.wake
    if args.wake is not None:
        wake = settings.changed(preferences, "wake", args.wake).wake
    hear = _typed if args.input.suffix.lower() == ".txt" else _spoken
    for decision in hear(args.input, Position(save.evening.game), wake):
        print(json.dumps(decision), flush=True)
    return 0


def _typed(path: Path, position: Position, wake: str) -> Iterator[dict[str, Any]]:
    words = locales.load("hearing")
    try:
        with path.open(encoding="utf-8-sig") as lines:
            for line in filter(None, map(str.strip, lines)):
                heard = strip_wake(line, wake)
                reading = understand(heard, position)
                yield _described(reading.action, heard, reading)
    except OSError as error:
        raise UserError(words["recording"]["unreadable"].format(path=path, reason=error.strerror)) from error
    except UnicodeError as error:
        raise UserError(words["hear"]["not_text"].format(path=path)) from error


def _spoken(path: Path, position: Position, wake: str) -> Iterator[dict[str, Any]]:
    from narrator.hearing.ears import Ears
    from narrator.hearing.recording import blocks

    words, recording = locales.load("hearing")["hear"], blocks(path)
    ears = Ears(wake, models.find("vosk"), models.find("moonshine"))
    if not ears.listeners:
        raise UserError(words["no_listener"])
    if len(ears.listeners) == 1:
        print(words["one_listener"].format(listener=ears.listeners[0].title()), file=sys.stderr)
    ears.expect(position)
    for decision in ears.hear(recording):
        timing = {"at": round(decision.at, 3), "took": round(decision.took, 3)}
        yield timing | _described(decision.action, decision.heard, decision.reading)


def _described(action: str, heard: str, reading: Reading) -> dict[str, Any]:
    described = {"action": action, "heard": heard, "means": reading.meaning and as_json(reading.meaning)}
    return described | ({"problem": reading.problem.reason} if reading.problem else {})
