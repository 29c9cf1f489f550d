"""The `narrator` command. Each subcommand is a module in `commands`, imported only when it is needed."""

import argparse
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

from narrator.errors import UserError

COMMANDS = ("play", "night", "demo", "history", "doctor", "settings", "models", "hear")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}\nSee `{self.prog} --help`.")


def _parse(arguments: list[str]) -> argparse.Namespace:
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = ["play", *arguments]
    parser = _Parser(prog="narrator", description="Hosts The Resistance: Avalon. With no command, it plays.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in arguments[:1] if arguments[0] in COMMANDS else COMMANDS:
        module = import_module(f"narrator.commands.{name}")
        summary = str(module.__doc__).splitlines()[0]
        command = commands.add_parser(name, help=summary, description=summary)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser.parse_args(arguments)


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the console cannot show must not stop a game
    try:
        arguments = _parse(sys.argv[1:])
        return int(arguments.run(arguments))
    except UserError as error:
        shown = "".join(letter if letter.isprintable() or letter == "\n" else "?" for letter in str(error))
        print(f"narrator: {shown}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nStopped.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails too
        return 141
