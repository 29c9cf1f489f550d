"""Times typed play: start-up, replies over 200 games, resuming them, and the largest night."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

NAMES = ["Alice", "Ben", "Carol", "David", "Emma", "Frank", "Grace", "Hugo", "Ines", "Jamal"]
EVERY_ROLE = "percival,cleric,untrustworthy servant,lancelot,troublemaker,morgana,mordred"
GAMES = 200


@contextmanager
def narrator(*flags: str) -> Iterator[tuple[float, IO[str], IO[str]]]:
    """Seconds until the opening, then its input and output."""
    command = [sys.executable, "-m", "narrator", "--text", "--json", *flags]
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin and process.stdout
        assert process.stdout.readline()
        yield time.perf_counter() - start, process.stdin, process.stdout


def answered(line: str, to: IO[str], back: IO[str]) -> float:
    start = time.perf_counter()
    print(line, file=to, flush=True)
    reply = back.readline()
    took = time.perf_counter() - start
    assert '"means": null' not in reply, (line, reply)
    return took * 1000


def one_game(chance: random.Random) -> Iterator[str]:
    yield "start the night"
    for size, fails in zip((3, 4, 4, 5, 5), (0, 1, 0, 2, 0), strict=True):
        for approvals in (chance.randint(0, 5), chance.randint(6, 10)):
            yield f"okay the team is {', '.join(chance.sample(NAMES, size))}"
            yield chance.choice(["whose turn is leader?", "where were we", "who went on quest one"])
            yield f"{approvals} approve, {10 - approvals} reject"
        yield from (f"{fails} fails", "undo", "redo")
    yield from (f"the assassin picks {chance.choice(NAMES)}", "Merlin survived", "new game")


def ready(*flags: str) -> str:
    times = []
    for _ in range(9):
        with narrator(*flags) as (seconds, _, _):
            times.append(seconds)
    return f"{statistics.median(times):.2f} s"


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["NARRATOR_HOME"] = home
        table, save = ["--players", ",".join(NAMES)], ["--save", str(Path(home, "evening"))]
        print("Ready:", ready(*table))
        chance = random.Random(1)
        with narrator(*table, *save) as (_, to, back):
            games = [[answered(line, to, back) for line in one_game(chance)] for _ in range(GAMES)]
        for label, times in (("Game 1", games[0]), (f"Game {GAMES}", games[-1])):
            print(f"{label}: median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms")
        every = [took for game in games for took in game]
        print(f"All {len(every)} lines: 99th percentile {statistics.quantiles(every, n=100)[-1]:.1f} ms")
        print(f"Ready, resuming {GAMES} games:", ready(*save))
        with narrator(*table, "--roles", EVERY_ROLE) as (_, to, back):
            print(f"The night with ten special roles: {answered('start the night', to, back):.1f} ms")


if __name__ == "__main__":
    main()
