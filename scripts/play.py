"""Set up whatever is missing, then host a game. Flags and subcommands go to `narrator`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    from scripts import prepare

    prepare.for_play()
    arguments = sys.argv[1:]
    flags_only = arguments and arguments[0].startswith("-")
    prepare.hand_over(prepare.NARRATOR, *(["play"] if flags_only else []), *arguments)
