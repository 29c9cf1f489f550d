"""Sees a night through. One that is cut short is never taken up in the middle: it starts again."""

from typing import Literal

from narrator.dialogue import night_script
from narrator.dialogue.clerk import Clerk
from narrator.dialogue.reply import Reply
from narrator.dialogue.words import Words
from narrator.game.moves import Dawn, StartNight
from narrator.script import Cue


class NightWatch:
    def __init__(self, clerk: Clerk) -> None:
        self._clerk = clerk
        self.state: Literal["running", "broken"] | None = None

    def start(self, say: Words, audible: bool) -> Reply:
        """With no sound the script is shown whole, for someone to say, and the day begins."""
        if self._clerk.game.phase != "night":
            self._clerk.add(StartNight(), harmless=True)
        script = night_script.night(say, self._clerk.game.first_leader)
        self.state = "running"
        return Reply(script, night=True) if audible else self.dawn(say).after(script)

    def again(self, say: Words, audible: bool) -> Reply:
        return self.start(say, audible).after(say("night.again"))

    def dawn(self, say: Words) -> Reply:
        self.state = None
        return Reply(self._clerk.record(say, Dawn()))

    def stop(self, say: Words) -> list[Cue]:
        """Whatever comes next, no thumb is up by the time that anyone looks."""
        self.state = None
        return night_script.reset(say) + say("night.stopped")
