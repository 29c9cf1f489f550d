"""Show the remembered settings, or change one."""

import argparse
from dataclasses import asdict

from narrator.errors import UserError
from narrator.storage import settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", nargs="?", help="wake, microphone, speaker, voice, speed, volume, pause, thumps or style"
    )
    parser.add_argument("value", nargs="*", help='its new value; "" for the default device or voice')


def run(args: argparse.Namespace) -> int:
    preferences, path = settings.read_preferences(), settings.preferences_path()
    if args.name:
        name, equals, value = args.name.partition("=")
        if not equals and not args.value:
            raise UserError(f"Give {name} a value too: narrator settings {name} VALUE")
        preferences = settings.changed(preferences, name, " ".join([value, *args.value]).lstrip("= "))
        try:
            settings.write_preferences(preferences)
        except OSError as error:
            raise UserError(f"Cannot write {path}: {error.strerror}.") from error
    for name, value in asdict(preferences).items():
        shown = ("off", "on")[value] if isinstance(value, bool) else value or "(default)"
        print(f"{name:11}{shown}")
    print(f"Kept in {path}")
    return 0
