"""The game as lines on standard output: plain for people, or JSON for programs."""

import json
import sys
from typing import Any

from narrator import locales
from narrator.dialogue.meaning import Meaning, as_json
from narrator.display.words import printable
from narrator.game.state import Game


def state(game: Game) -> dict[str, Any]:
    seated = game.phase != "setup"
    shown = {
        "phase": game.phase,
        "quest": game.quest,
        "leader": game.leader if seated else None,
        "team_size": game.team_size if seated else None,
        "team": game.team,
        "rejections": game.rejections,
        "results": game.results,
        "winner": game.winner,
        "reason": game.reason,
    }
    return shown | ({"lady": game.lady_holders[-1]} if seated and game.lady_holders else {})


class Transcript:
    def __init__(self, as_json: bool, page: str | None) -> None:
        self._as_json, self._page = as_json, page

    def write(self, said: str, means: Meaning | None, game: Game, heard: str | None = None) -> None:
        page, self._page = self._page, None
        if self._as_json:
            reply = {"say": said, "means": means and as_json(means), "state": state(game)}
            extra = {name: value for name, value in (("heard", heard), ("page", page)) if value is not None}
            print(json.dumps(reply | extra), flush=True)
            return
        screen = locales.load("lines")["screen"]
        lines = [
            page and screen["page"].format(address=page),
            heard and screen["heard"].format(heard=heard),
            said,
        ]
        print("\n".join(map(printable, filter(None, lines))), flush=True)

    def note(self, text: str) -> None:
        """News of devices and downloads, kept out of the game's own lines."""
        print(text, file=sys.stderr, flush=True)
