"""Set up whatever is missing, then host a game. Flags and subcommands go to `narrator`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    from scripts import prepare

    prepare.for_play()
    prepare.hand_over(prepare.NARRATOR, *sys.argv[1:])
