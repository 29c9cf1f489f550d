"""Says why something changed nothing, and what is needed instead."""

from narrator.dialogue.language import examples
from narrator.dialogue.position import Position, Problem
from narrator.dialogue.reply import Asking, Reply
from narrator.dialogue.words import Words, entry, joined, text_of
from narrator.game.illegal import Illegal
from narrator.game.moves import Quest, Team, Vote
from narrator.game.table import Table
from narrator.preferences import Preferences
from narrator.script import Cue


def refuse(say: Words, position: Position, problem: Problem) -> Reply:
    game, reason, details, meant = position.game, problem.reason, problem.details, problem.meaning
    if reason == "vote_first" and game.phase == "vote" and isinstance(meant, Quest):
        return Reply(say("refusal.vote_first"), asks=Asking("yes_no", then=(Vote(True), meant)))
    if reason in ("wrong_phase", "vote_first"):
        return Reply(say(f"waiting.{game.phase}", quest=game.quest))
    cues = _because(say, reason, details)
    if reason == "team_size" and isinstance(meant, Team) and details["given"] < details["size"]:
        return Reply(cues + say("refusal.who_else"), asks=Asking("rest_of_team", meant.team))
    if reason == "which_way":
        return Reply(cues, asks=Asking("which_way", (details["more"],)))
    if reason in ("how_many_fails", "cards_left"):
        return Reply(cues, asks=Asking("fails"))
    if reason == "which_quest" and meant:
        return Reply(cues, asks=Asking("which_quest", then=(meant,)))
    if reason == "not_understood":
        return Reply(cues + suggest(say, position, "answer.try", most=2))
    return Reply(cues)


def suggest(say: Words, position: Position, key: str, most: int = 4) -> list[Cue]:
    quoted = [entry("answer.quoted").format(example) for example in examples(position)[:most]]
    return say(key, examples=joined(quoted, "or")) if quoted else []


def explain(illegal: Illegal) -> str:
    """For a flag that is refused before there is a table."""
    return text_of(_because(Words(Table(), Preferences()), illegal.reason, illegal.details))


def _because(say: Words, reason: str, details: dict[str, object]) -> list[Cue]:
    hint = say("refusal.nearest", **details) if details.get("nearest") else []
    return say(f"refusal.{reason}", **details) + hint
