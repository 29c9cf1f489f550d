"""Replays recorded games through `narrator play --text --json`, and checks every leader, result and winner.

Usage: python scripts/replay_games.py GAMES.jsonl.gz

A line of the file holds `players`, `roles`, `first_leader`, `quests` (each with `proposals`, `fails` and
`succeeded`), `assassinated`, `winner` and `reason`. Games with the same cards share one run of the narrator.
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

Record = dict[str, Any]
OPTIONAL = ("percival", "morgana", "mordred", "oberon")


def callouts(game: Record) -> Iterator[tuple[str, Record]]:
    """Each line to type, with what the state must then show."""
    yield f"the leader is seat {game['first_leader']}", {"phase": "deal"}
    yield "start the night", {"phase": "proposal"}
    results: list[bool] = []
    for number, quest in enumerate(game["quests"], start=1):
        for proposal in quest["proposals"]:
            position = {"quest": number, "leader": proposal["leader"], "team": sorted(proposal["team"])}
            yield f"the team is seats {', '.join(map(str, proposal['team']))}", position
            approvals = len(proposal["approve"])
            vote = f"{approvals} approve, {game['players'] - approvals} reject"
            yield vote, {"phase": "quest"} if proposal["approved"] else {"team": None, "results": results}
        if quest["proposals"][-1]["approved"]:
            results = [*results, quest["succeeded"]]
            yield f"{quest['fails']} fails", {"results": results}
    if target := game.get("assassinated"):
        yield f"the assassin picks seat {target}", {"phase": "assassination"}
        yield "merlin found" if game["roles"][target - 1] == "merlin" else "merlin survived", {}
    yield "what's the score", {"phase": "over", "winner": game["winner"], "reason": game["reason"]}


def mismatches(games: list[Record], players: int, roles: str) -> Iterator[str]:
    script = [(at, *step) for at, game in enumerate(games) for step in (*callouts(game), ("new game", {}))]
    with tempfile.TemporaryDirectory() as home:
        replies = subprocess.run(
            [
                sys.executable,
                "-m",
                "narrator",
                "--text",
                "--json",
                "--players",
                str(players),
                "--roles",
                roles,
            ],
            input="\n".join(line for _, line, _ in script),
            env=os.environ | {"NARRATOR_HOME": home},
            capture_output=True,
            text=True,
            check=True,
        ).stdout.splitlines()[1:]
    failed = set()
    for (at, line, expected), reply in zip(script, map(json.loads, replies), strict=True):
        if at not in failed and (not reply["means"] or reply["state"] | expected != reply["state"]):
            failed.add(at)
            yield f"{players} players, {line!r}: expected {expected}, got {reply}"


def main() -> int:
    tables: defaultdict[tuple[int, str], list[Record]] = defaultdict(list)
    with gzip.open(sys.argv[1], "rt", encoding="utf-8") as lines:
        for game in map(json.loads, lines):
            roles = [role for role in OPTIONAL if role in game["roles"]]
            tables[
                game["players"], ",".join(["basic" if "merlin" in game["roles"] else "no-merlin", *roles])
            ].append(game)
    wrong = [mismatch for table, games in tables.items() for mismatch in mismatches(games, *table)]
    total = sum(map(len, tables.values()))
    print(*wrong[:10], f"{total - len(wrong)} of {total} games match.", sep="\n")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
