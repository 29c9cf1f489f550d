"""Decides whether a report is recorded now or asked about first."""

from narrator.dialogue.clerk import Clerk
from narrator.dialogue.meaning import Ask, Meaning
from narrator.dialogue.read_back import awaits_leader, keep_hidden
from narrator.dialogue.reply import Asking, Reply
from narrator.dialogue.words import Words
from narrator.game.machine import play
from narrator.game.moves import Move
from narrator.game.state import Game
from narrator.script import Cue


def record(clerk: Clerk, say: Words, meaning: Meaning, spoken: bool, sure: bool) -> Reply:
    """Raises `Illegal`."""
    before = clerk.game
    if not sure and (query := clerk.query(say, meaning, spoken)):
        return Reply(query, asks=Asking("yes_no", then=(meaning,)))
    try:
        cues = clerk.record(say, meaning, agreed=sure)
    except OSError as error:
        cues = _guard(say, before, meaning) + say("confirm.unsaved", cause=(error.strerror or "").lower())
        return Reply(cues, asks=Asking("yes_no", then=(meaning,), unsaved=True))
    asks_leader = isinstance(meaning, Move) and awaits_leader(before, meaning, clerk.game)
    return Reply(cues, meaning, Asking("leader") if asks_leader else None)


def doubt(clerk: Clerk, say: Words, meaning: Meaning, heard: str) -> Reply:
    """Where the report would be queried anyway, that one question serves for both."""
    cues = [] if isinstance(meaning, Ask) else clerk.query(say, meaning, spoken=True)
    cues = cues or _guard(say, clerk.game, meaning) + say("confirm.heard", heard=heard)
    return Reply(cues, asks=Asking("yes_no", then=(meaning,)))


def _guard(say: Words, game: Game, meaning: Meaning) -> list[Cue]:
    """The table knows of its third success whether or not it is recorded."""
    return keep_hidden(say, game, play(game, meaning)) if isinstance(meaning, Move) else []
