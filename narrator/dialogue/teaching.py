"""Explanations for first-timers. All are the same for everyone, whatever card they hold."""

from narrator.dialogue.words import Words, entry
from narrator.game.modules import loyalty_deck
from narrator.game.state import Game
from narrator.script import Cue


def goal(say: Words) -> list[Cue]:
    return say("teach.goal") + (say("teach.goal_merlin") if "merlin" in say.table.roles else [])


def explained(say: Words, extra: str) -> list[Cue]:
    """A role or module, with whatever the other roles in play change about it."""
    twists = [f"explain.{extra}_{role}" for role in sorted(say.table.roles)]
    return [cue for key in (f"explain.{extra}", *twists) if entry(key) for cue in say(key)]


class Teacher:
    """Gives each lesson and hint once, when it first matters."""

    def __init__(self) -> None:
        self._given: set[str] = set()
        self._tips = 0

    def tip(self, say: Words) -> list[Cue]:
        tips = entry("teach.tips") + (entry("teach.tips_merlin") if "merlin" in say.table.roles else [])
        self._tips += 1
        return say.sentences(tips[(self._tips - 1) % len(tips)])

    def lessons(self, say: Words, game: Game) -> list[Cue]:
        keys = []
        if say.preferences.style == "teaching":
            if game.phase == "proposal" and game.rejections:
                keys += ["lesson.rejection", f"answer.{fifth_team_rule(game)}"]
            if game.phase == "quest" and game.fails_needed > 1:
                keys += ["lesson.two_fails"]
            keys += [f"lesson.{game.phase}"]
            if game.phase == "proposal":  # the team need not be named, so the vote may come at once
                keys += ["lesson.vote"]
        deck = loyalty_deck(game)
        face_up = game.phase == "loyalty" and deck and deck.face_up
        known = game.quests and game.phase in ("proposal", "vote", "quest")  # they got this far
        return self._once(say, keys) + (
            [] if known else self.hint(say, "loyalty_all" if face_up else game.phase)
        )

    def hint(self, say: Words, moment: str) -> list[Cue]:
        return [] if say.preferences.style == "brisk" else self._once(say, [f"hint.{moment}"])

    def _once(self, say: Words, keys: list[str]) -> list[Cue]:
        new = [key for key in keys if key not in self._given and entry(key)]
        self._given.update(new)
        return [cue for key in new for cue in say(key)]


def fifth_team_rule(game: Game) -> str:
    rules = game.table.rules
    rule = "fifth_forced" if rules.forced_fifth else "fifth_rejection"
    return f"{rule}_game" if rules.rejection_scope == "game" else rule
