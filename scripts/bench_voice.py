"""Times the real `narrator play` in a virtual room: launch to first word, and callout's end to reply's start.

Both are read off a recording of the room, so they include the sound devices' own delay. The caches start
empty.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import psutil

from scripts.narration import PLAYERS, Narration
from scripts.room import Recording, Room

_TOO_SOON = 0.1  # seconds
GAME = (
    ("question", "Narrator, who is the leader?"),
    ("team", "Narrator, the team is Alice and Carol."),
    ("vote", "Narrator, two approve, three reject."),
    ("team", "Narrator, I choose David and Emma."),
    ("vote", "Narrator, Ben and Emma rejected."),
    ("quest", "Narrator, one fail."),
    ("repair", "Narrator, undo that."),
    ("quest", "Narrator, no fails."),
    ("question", "Narrator, what's the score?"),
    ("repair", "Narrator, the leader is Emma."),
    ("team", "Narrator, the team is seats one, three and five."),
    ("vote", "Narrator, team approved."),
    ("quest", "Narrator, the quest succeeded."),
    ("question", "Narrator, how many go on this quest?"),
    ("team", "Narrator, I propose Ben and David."),
    ("vote", "Narrator, everyone approves."),
    ("quest", "Narrator, two successes."),
    ("assassination", "Narrator, the assassin picks Carol."),
    ("assassination", "Narrator, Merlin survived."),
    ("yes or no", "Yes."),
)


def launches(room: Room, recording: Recording, home: Path, flags: list[str]) -> None:
    times = []
    for number in range(6):
        with Narration(room, recording, home, *flags, "--save", str(home / f"launch{number}")) as game:
            times.append(game.sound_after(game.launched) - game.launched)
        time.sleep(1)
    warm = times[1:]
    print(f"first word: cold {times[0]:.2f} s; warm {np.median(warm):.2f} s, at most {max(warm):.2f} s")


def play(game: Narration, delays: dict[str, list[float]]) -> None:
    game.sound_after(game.launched)
    game.type("start the night")
    game.until(lambda: game.replies and game.state["phase"] == "proposal")
    for kind, words in GAME:
        game.until_reply_ends(1.5)
        try:
            reply, delay = game.call(words)
        except TimeoutError:
            print(f"  not heard: {words}")
            return
        print(f"  {delay:.2f} s  {words:50} {reply['say'][:50]}")
        if delay > _TOO_SOON:
            delays[kind].append(delay)
        else:
            print("    not counted: the reply began in a pause, before the callout's end")
        if reply["say"].startswith("Did you say"):
            game.type("yes")
    processes = [psutil.Process(game.process.pid), *psutil.Process(game.process.pid).children()]
    print(f"memory, all processes: {sum(each.memory_info().rss for each in processes) / 1e6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2, help="about three minutes each")
    parser.add_argument("--voice", default="")
    args = parser.parse_args()
    flags = ["--players", PLAYERS, "--first-leader", "1", "--pause", "1", "--voice", args.voice]
    delays: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, Room() as room, Recording(room) as recording:
        home = Path(folder)
        launches(room, recording, home, flags)
        for number in range(args.games):
            with Narration(room, recording, home, *flags, "--save", str(home / f"game{number}")) as game:
                play(game, delays)
            time.sleep(1)
    if delays:
        print(f"{'callout':14} count  median  95th percentile")
        delays["all"] = [delay for each in delays.values() for delay in each]
        for kind, times in delays.items():
            print(f"{kind:14} {len(times):5}  {np.median(times):.2f} s  {np.percentile(times, 95):.2f} s")


if __name__ == "__main__":
    main()
