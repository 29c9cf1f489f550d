"""Download and verify the models, so that play needs no network."""

import argparse
import sys

from narrator import locales
from narrator.errors import UserError
from narrator.storage import folders, models


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        type=str.lower,
        metavar="MODEL",
        help=f"any of {', '.join(models.MODELS)} (default: both listeners and the default voice)",
    )


def run(args: argparse.Namespace) -> int:
    words = locales.load("devices")["download"]
    if unknown := [name for name in args.names if name not in models.MODELS]:
        raise UserError(words["unknown"].format(name=unknown[0], names=", ".join(models.MODELS)))
    print(words["folder"].format(folder=folders.models()))
    status = 0
    for name in args.names or models.wanted():
        try:
            if not models.intact(name):
                models.fetch(name, _show)
            print(words["arrived"].format(title=models.MODELS[name].title).ljust(_WIDTH))
        except UserError as error:
            print(str(error).ljust(_WIDTH), file=sys.stderr)
            status = 1
    return status


_WIDTH = 60 if sys.stdout.isatty() else 0  # enough to cover a progress line


def _show(progress: models.Progress) -> None:
    if sys.stdout.isatty():
        print(progress.text, end="\r", flush=True)
    elif progress.percent % 25 == 0:
        print(progress.text, flush=True)
