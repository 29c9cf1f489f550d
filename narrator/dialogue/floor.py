"""Who has the floor, and for how long: the speaking round and the timers. None of it is recorded."""

from narrator.dialogue.meaning import Ask, Do, Meaning, Timer
from narrator.dialogue.next_step import warnings
from narrator.dialogue.position import Question
from narrator.dialogue.words import Words
from narrator.game.illegal import require
from narrator.game.rules import TIMER_RANGE
from narrator.game.state import Game
from narrator.script import Cue

USUAL_TIMER = 180
WARNING = 30  # seconds before the end of a timer that is at least three times as long


class Floor:
    def __init__(self) -> None:
        self.deadline: float | None = None
        self._needs_direction = False
        self._speakers: list[int] = []
        self._warn = False
        self._held: float | None = None  # the time left while paused

    @property
    def speaker(self) -> int | None:
        return self._speakers[0] if self._speakers else None

    @property
    def question(self) -> Question | None:
        return "direction" if self._needs_direction else "speaking" if self._speakers else None

    def take(self, say: Words, game: Game, meaning: Meaning, now: float) -> list[Cue] | None:
        """None for a meaning that is not about the floor. Raises `Illegal`."""
        left = self._held if self.deadline is None else max(0, self.deadline - now)
        match meaning:
            case Do("speaking_round"):
                return self._open_round(say, game, now)
            case Do("clockwise" | "counterclockwise" as way):
                return self._open_round(say, game, now, way == "clockwise")
            case Do("next_speaker"):
                return self._next_speaker(say, game, now)
            case Ask("speaker"):
                require(self._speakers, "no_round")
                return say("answer.speaker", speaker=self.speaker)
            case Timer(seconds):
                require(game.phase != "setup", "no_table")
                require(seconds <= TIMER_RANGE[1], "timer_too_long")
                seconds = seconds or game.table.rules.discussion_seconds or USUAL_TIMER
                self._time(seconds, now)
                return say("floor.started", seconds=seconds)
            case Do("stop_timer"):
                self._time(0, now)
                return say("floor.no_timer" if left is None else "floor.stopped")
            case Ask("time_left"):
                return say("floor.no_timer" if left is None else "floor.left", seconds=left)
        return None

    def follow(self, say: Words, before: Game, game: Game, now: float) -> list[Cue]:
        """Starts and ends rounds and timers as the game moves on."""
        rules = game.table.rules
        same_proposal = (before.quests, before.proposals) == (game.quests, game.proposals)
        choosing = {before.phase, game.phase} <= {"proposal", "vote"}
        if not (same_proposal and choosing and before.leader == game.leader):
            self._speakers, self._needs_direction = [], False
            self._time(rules.discussion_seconds if game.phase in ("proposal", "vote") else 0, now)
        named = (before.phase, game.phase) == ("proposal", "vote")
        if named and rules.speaking_round != "off" and not self._speakers:
            return self._open_round(say, game, now)
        return []

    def _open_round(self, say: Words, game: Game, now: float, clockwise: bool | None = None) -> list[Cue]:
        require(game.phase in ("proposal", "vote"), "no_round_now")
        table = game.table
        self._needs_direction = clockwise is None and table.rules.speaking_direction == "leader-picks"
        if self._needs_direction:
            return say("floor.direction", leader=game.leader)
        others = [table.after(game.leader, step if clockwise else -step) for step in range(1, table.players)]
        last = table.rules.speaking_round == "leader-last"
        self._speakers = [*others, game.leader] if last else [game.leader, *others]
        self._time_speaker(game, now)
        return say("floor.first", speaker=self.speaker)

    def _next_speaker(self, say: Words, game: Game, now: float) -> list[Cue]:
        require(self._speakers, "no_round")
        self._speakers.pop(0)
        self._time_speaker(game, now)
        if not self._speakers:
            return say("floor.done") + warnings(say, game)
        return say("floor.speaker" if len(self._speakers) > 1 else "floor.last", speaker=self.speaker)

    def hold(self, now: float) -> None:
        if self.deadline is not None:
            self._held, self.deadline = self.deadline - now, None

    def release(self, now: float) -> None:
        if self._held is not None:
            self.deadline, self._held = now + self._held, None

    def tick(self, say: Words, game: Game, now: float) -> list[Cue]:
        if self.deadline is None or now < self.deadline - WARNING * self._warn:
            return []
        if now < self.deadline:
            self._warn = False
            return say("floor.left", seconds=WARNING)
        self.deadline = None
        if self._speakers and game.table.rules.speaking_seconds:
            return say("floor.time") + self._next_speaker(say, game, now)
        due = {"proposal": "floor.time_team", "vote": "floor.time_vote"}
        return say(due.get(game.phase, "floor.time"), leader=game.leader)

    def _time_speaker(self, game: Game, now: float) -> None:
        if seconds := game.table.rules.speaking_seconds:
            self._time(seconds if self._speakers else 0, now)

    def _time(self, seconds: int, now: float) -> None:
        self.deadline, self._held = (now + seconds if seconds else None), None
        self._warn = seconds >= 3 * WARNING
