"""The host's policy: for each thing that it hears, it records, asks, refuses or answers.

It holds the state of the conversation (a question pending, a pause, a night under way); the `Clerk`
holds the record. It touches no device and reads no clock: `now` is set by whoever calls it.
"""

import random
from collections.abc import Callable
from dataclasses import replace

from narrator.dialogue import adjustments, night_script
from narrator.dialogue.answers import answer
from narrator.dialogue.clerk import Clerk, Keeper
from narrator.dialogue.floor import Floor
from narrator.dialogue.language import find_seat, strip_wake, understand
from narrator.dialogue.meaning import Ask, Do, Meaning, Order, SetUp, Timer
from narrator.dialogue.next_step import recap
from narrator.dialogue.position import Position, Problem, Reading, weigh
from narrator.dialogue.read_back import keep_hidden
from narrator.dialogue.refusals import refuse, suggest
from narrator.dialogue.reply import Asking, Reply
from narrator.dialogue.second_reports import FirstReport
from narrator.dialogue.setup import Setup, Wishes
from narrator.dialogue.teaching import goal
from narrator.dialogue.words import Words
from narrator.game.evening import Evening, Undo
from narrator.game.illegal import Illegal, require
from narrator.game.machine import play
from narrator.game.moves import Dawn, Move, PickQuest, StartNight
from narrator.game.repairs import SetScore
from narrator.game.state import Game
from narrator.preferences import Preferences
from narrator.script import Cue

MAX_LINE = 1000
ANSWER_WINDOW = 6.0  # seconds after a question in which its answer needs no wake word
SETUP_WINDOW = 30.0  # nobody knows the wake word yet, and there is no game to spoil
QUESTION_LIFE = 60.0  # after this a spoken question is forgotten, so a stray "yes" records nothing

_STOPS_NIGHT = {Do("stop"), Do("pause"), Do("undo"), Do("redeal"), Do("new_game"), Do("abandon"), Do("quit")}


class Host:
    def __init__(self, keeper: Keeper, preferences: Preferences, chance: random.Random) -> None:
        self.preferences = preferences
        self.now = 0.0
        self.audible = False  # whether a night can be spoken, or must be shown whole
        self.paused = self.muted = self.finished = False
        self.floor = Floor()
        self._clerk = Clerk(keeper, chance)
        self._setups: list[Setup] = []  # the last is the current one; the others are for undo
        self._asking: Asking | None = None
        self._asked_at: float | None = None  # when the question had been spoken
        self._invites = False  # the reply being spoken ends in a question
        self._first_report: FirstReport | None = None
        self._night: str | None = None  # "running", or "waiting" for the sound to come back
        self._last = Reply()
        self._misses = 0
        self._heard_aloud = False

    @property
    def game(self) -> Game:
        return self._setups[-1].game if self._setups else self._clerk.game

    @property
    def say(self) -> Words:
        return Words(self.game.table, self.preferences)

    @property
    def evening(self) -> Evening:
        return self._clerk.keeper.evening

    @property
    def saved(self) -> bool:
        return self._clerk.saved

    @property
    def can_undo(self) -> bool:
        return len(self._setups) > 1 or len(self.evening.done) > 1

    @property
    def question(self) -> object:
        """Changes whenever a "yes" would come to mean something else."""
        return self._setups[-1] if self._setups else (self._asking or self._standing_question())

    @property
    def position(self) -> Position:
        asking = self._asking or self._standing_question()
        if asking is None:
            return Position(self.game)
        window = SETUP_WINDOW if self._setups else ANSWER_WINDOW
        just_asked = self._asked_at is not None and self.now < self._asked_at + window
        return Position(self.game, asking.question, asking.so_far, just_asked and not self.paused)

    def open(self, wishes: Wishes, torn: bool = False) -> Reply:
        if self.evening.done:
            saved = self.game.table
            other = wishes.table.names and (wishes.table.names, wishes.table.deck) != (
                saved.names,
                saved.deck,
            )
            notes = (self.say("told.flags_ignored") if other else []) + (
                self.say("told.torn") if torn else []
            )
            return self._give(lambda: self._come_back(notes))
        if wishes.table.names:
            return self._give(lambda: self._set_up(Setup(wishes, wishes.table, ())))
        setup = Setup.start(wishes, self._clerk.keeper.earlier())
        return self._give(lambda: _after(self.say("setup.welcome"), self._set_up(setup)))

    def read(self, line: str) -> Reply:
        """A typed or tapped line."""
        reading = Reading(problem=Problem("line_too_long", {"limit": MAX_LINE}))
        if len(line) <= MAX_LINE:
            reading = understand(strip_wake(line, self.preferences.wake), self.position)
        self._first_report = None
        return self._give(lambda: self._respond(reading, spoken=False))

    def hear(self, heard: str, reading: Reading, doubtful: bool) -> Reply | None:
        """A spoken callout. None where the host stays silent."""
        meaning, position = reading.meaning, self.position
        if self.paused and meaning not in (Do("resume"), StartNight()):
            return None
        if self._night == "running" and (doubtful or meaning not in (Do("stop"), Do("pause"))):
            return None
        match self._first_report and self._first_report.compare(heard, meaning, self.now):
            case "same":
                return None
            case "different":
                return self._give(self._record_neither)
        if doubtful and meaning:
            return self._give(lambda: self._doubt(meaning, heard))
        before = self.evening
        reply = self._give(lambda: self._respond(reading, spoken=True))
        recorded = self.evening is not before
        if (
            meaning
            and position.game.phase != "setup"
            and (reading.action == "record" or meaning == Do("next_speaker"))
        ):
            self._first_report = FirstReport(meaning, position, self.now, recorded)
        elif recorded:  # by a yes
            self._first_report = None
        return reply

    def said(self, whole: bool) -> Reply | None:
        """The last reply that was to be said aloud is over."""
        if self._first_report and self._first_report.read_back_ended is None:
            self._first_report.read_back_ended = self.now
        self._asked_at = self.now if self._invites else None
        if self._night != "running":
            return None
        if whole:
            return self._give(self._dawn)
        self._night = "waiting"
        return None if self.audible else self._give(lambda: Reply(self.say("night.unheard"), aloud=False))

    def tick(self) -> Reply | None:
        if self._night == "waiting" and self.audible:
            return self._give(lambda: self._start_night(self.say("night.again")))
        if self._asked_at is not None and self.now > self._asked_at + QUESTION_LIFE:
            self._asking = self._asked_at = None
        cues = self.floor.tick(self.say, self.game, self.now)
        return self._give(lambda: Reply(cues)) if cues else None

    def awake(self, asleep_since: float) -> Reply | None:
        """The machine has slept. A night that was running is reported broken by the speaker."""
        if self.game.phase in ("setup", "night") or self.paused:
            return None
        self.floor.hold(asleep_since)
        self.floor.release(self.now)
        return self._give(lambda: self._come_back([]))

    def _give(self, make: Callable[[], Reply]) -> Reply:
        """Every reply passes through here, so that a refusal or a full disk is never an error."""
        before, was_night = self.game, self._night == "running"
        try:
            reply = make()
        except Illegal as illegal:
            reply = refuse(self.say, self.position, Problem(illegal.reason, illegal.details))
        if self.game is not before:
            self._asking = None
        if self.game is not before and not self._setups and not reply.night:
            round_ = self.floor.follow(self.say, before, self.game, self.now)
            round_ += self._clerk.teacher.hint(self.say, "round") if round_ and self.floor.speaker else []
            reply = replace(reply, cues=reply.cues + round_)
        if self._night == "running" and was_night and not reply.night:
            return replace(reply, aloud=False)
        self._asking = reply.asks or self._asking
        self._invites = bool(reply.asks or self._setups or (reply.cues and reply.cues[-1].text.endswith("?")))
        self._asked_at = None
        if reply.cues and reply.means != Do("repeat"):
            self._last = reply
        return replace(reply, aloud=False) if self.muted and reply.means != Do("mute") else reply

    def _standing_question(self) -> Asking | None:
        game = self.game
        if self._setups:
            return Asking(self._setups[-1].question)
        if self.floor.needs_direction or self.floor.speaker:
            return Asking("direction" if self.floor.needs_direction else "speaking")
        named = {"assassination": game.targets, "recruitment": game.servant_guess}
        return Asking("found") if named.get(game.phase) else None

    def _respond(self, reading: Reading, spoken: bool) -> Reply:
        meaning, problem = reading.meaning, reading.problem or Problem("not_understood")
        if self._night == "running":
            return self._at_night(meaning)
        self._misses = self._misses + 1 if meaning is None else 0
        if meaning is None:
            if spoken and problem.reason == "not_understood" and self._misses != 2:
                return Reply(self.say("refusal.not_heard"))
            refusal = refuse(self.say, self.position, problem)
            return _after(refusal.cues, self._ask_setup()) if self._setups else refusal
        if self._setups and spoken and not self._heard_aloud and meaning != Do("sound_check"):
            self._heard_aloud = True  # the first answer is the sound check
            return _after(self.say("setup.heard"), self._take(meaning, spoken))
        return self._take(meaning, spoken)

    def _take(self, meaning: Meaning, spoken: bool, sure: bool = False) -> Reply:
        if isinstance(meaning, Ask):
            again = self._ask_setup().cues if self._setups else []
            return Reply(self._answer(meaning) + again, meaning)
        if isinstance(meaning, Do) and (obeyed := self._obey(meaning.order, spoken and not sure)):
            return replace(obeyed, means=obeyed.means or meaning)
        if self._setups:
            return replace(self._during_setup(meaning), means=meaning)
        asking, self._asking = self._asking, None
        self._unpause()
        if isinstance(meaning, Timer):
            return Reply(self.floor.set_timer(self.say, self.game, meaning.timer, self.now), meaning)
        if meaning in (Do("yes"), Do("insist"), Do("no")):
            return self._confirmed(asking, meaning != Do("no"), spoken)
        if isinstance(meaning, StartNight):
            return self._start_night([])
        if isinstance(meaning, PickQuest) and asking and asking.question == "which_quest":
            return self._in_turn((meaning, *asking.then), spoken)
        # Saying it again after the question is as good as a yes.
        sure = sure or bool(asking and asking.then == (meaning,) and not asking.unsaved)
        if not sure and (query := self._clerk.query(self.say, meaning, spoken)):
            return Reply(query, asks=Asking("yes_no", then=(meaning,)))
        return self._record(meaning)

    def _record(self, meaning: Meaning) -> Reply:
        before = self.game
        try:
            cues = self._clerk.record(self.say, meaning)
        except OSError as error:
            asks = Asking("yes_no", then=(meaning,), unsaved=True)
            hidden = keep_hidden(self.say, before, play(before, meaning)) if isinstance(meaning, Move) else []
            return Reply(
                hidden + self.say("confirm.unsaved", cause=(error.strerror or "").lower()), asks=asks
            )
        self._night = None
        if self.game.phase == "over" != before.phase and self.preferences.style == "teaching":
            self.preferences = replace(self.preferences, style="normal")
        gap = (
            isinstance(meaning, SetScore)
            and not meaning.leader
            and len(before.quests) != len(self.game.quests)
        )
        if gap and not self.game.decided:
            return Reply(cues + self.say("confirm.leader"), meaning, Asking("leader"))
        return Reply(cues, meaning)

    def _confirmed(self, asking: Asking | None, yes: bool, spoken: bool) -> Reply:
        require(asking and asking.question == "yes_no", "nothing_asked")
        assert asking
        if not yes:
            return Reply(self.say("confirm.cancelled"), Do("no"))
        self._clerk.may_skip_saving |= asking.unsaved
        return self._in_turn(asking.then, spoken)

    def _in_turn(self, meanings: tuple[Meaning, ...], spoken: bool) -> Reply:
        """The first is settled. One that waited on it is weighed afresh, and only its read-back is said."""
        reply = self._take(meanings[0], spoken, sure=True)
        if len(meanings) == 1 or reply.asks:
            return reply
        second = self._respond(weigh(meanings[1], self.position), spoken)
        return second if second.means else _after(reply.cues[:1], second)

    def _doubt(self, meaning: Meaning, heard: str) -> Reply:
        game, say = self.game, self.say
        if meaning in (Do("yes"), Do("no"), Do("insist")) or self._setups:
            return Reply(say("refusal.not_heard"))
        cues = [] if isinstance(meaning, Ask) else self._clerk.query(say, meaning, spoken=True)
        if not cues:
            hidden = keep_hidden(say, game, play(game, meaning)) if isinstance(meaning, Move) else []
            cues = hidden + say("confirm.heard", heard=heard)
        return Reply(cues, asks=Asking("yes_no", then=(meaning,)))

    def _record_neither(self) -> Reply:
        if self._first_report and self._first_report.recorded:
            self._clerk.add(Undo(), harmless=True)
        self._first_report = self._asking = None
        return Reply(self.say("confirm.conflict"))

    def _answer(self, ask: Ask) -> list[Cue]:
        say = self.say
        match ask.ask:
            case "help":
                return suggest(say, self.position, "answer.help") + say("answer.help_wake")
            case "tip":
                return self._clerk.teacher.tip(say)
            case "time_left":
                return self.floor.time_left(say, self.now)
            case "speaker":
                require(self.floor.speaker, "no_round")
                return say("answer.speaker", speaker=self.floor.speaker)
        return answer(say, self.game, ask)

    def _obey(self, order: Order, spoken: bool) -> Reply | None:
        """Orders that leave the record alone. None for the others."""
        say, game, floor = self.say, self.game, self.floor
        if preferences := adjustments.adjusted(self.preferences, order):
            key = "limit" if adjustments.at_limit(self.preferences, order) else order
            self.preferences = preferences
            cues = say(f"order.{key}", pause=preferences.pause)
            if self._setups:
                return _after(cues, self._set_up(self._setups[-1].styled(order)))
            cues += goal(say) if order == "teaching" and not game.begun else []
            return Reply(cues + (night_script.thumps_explained(say) if order == "thumps_on" else []))
        match order:
            case "stop":
                return Reply()
            case "repeat" if self._last.night or any(cue.pause for cue in self._last.cues):
                return Reply(recap(say, game))  # never a part of the night, nor one unasked for
            case "repeat":
                return Reply(self._last.cues)
            case "pause":
                self.paused = True
                floor.hold(self.now)
                return Reply(say("order.paused"))
            case "mute":
                self.muted = True
                return Reply(say("order.muted"))
            case "resume":
                self.muted = False
                self._unpause()
                return self._ask_setup() if self._setups else self._come_back([], greet=False)
            case "quit" if spoken and not self._setups:
                return Reply(say("confirm.quit"), asks=Asking("yes_no", then=(Do("quit"),)))
            case "quit":
                self.finished = True
                return Reply(
                    say("order.quit" if self._clerk.saved and not self._setups else "order.quit_unsaved")
                )
            case "sound_check":
                return Reply(say("order.sound_check" if spoken else "order.typed_check"))
            case "speaking_round":
                return Reply(floor.open_round(say, game, self.now))
            case "clockwise" | "counterclockwise":
                return Reply(floor.open_round(say, game, self.now, order == "clockwise"))
            case "next_speaker":
                return Reply(floor.next_speaker(say, game, self.now))
            case "stop_timer":
                return Reply(floor.stop_timer(say))
        return None

    def _unpause(self) -> None:
        self.paused = False
        self.floor.release(self.now)

    def _come_back(self, notes: list[Cue], greet: bool = True) -> Reply:
        cues = (self.say("told.resumed") if greet else []) + notes
        if self.game.phase == "night":
            return replace(self._start_night(cues + self.say("night.again")), means=None)
        return Reply(cues + recap(self.say, self.game))

    def _start_night(self, opening: list[Cue]) -> Reply:
        if self.game.phase != "night":
            self._clerk.add(StartNight(), harmless=True)
        script = night_script.night(self.say, self.game.first_leader)
        self.muted, self._night = False, "running"
        if self.audible:
            return Reply(opening + script, StartNight(), night=True)
        return replace(_after(opening + script, self._dawn()), means=StartNight())

    def _dawn(self) -> Reply:
        self._night = None
        return Reply(self._clerk.record(self.say, Dawn()))

    def _at_night(self, meaning: Meaning | None) -> Reply:
        if isinstance(meaning, Ask):
            return Reply(self._answer(meaning), meaning)
        if meaning not in _STOPS_NIGHT:
            return Reply(self.say("night.hush"))
        # Whatever comes next, no thumb is up by the time that anyone looks.
        self._night = None
        stopped = night_script.reset(self.say) + self.say("night.stopped")
        if meaning in (Do("stop"), Do("pause")):
            return Reply(stopped + self.say("night.restart"), meaning)
        assert meaning
        return _after(stopped, self._take(meaning, spoken=False))

    def _during_setup(self, meaning: Meaning) -> Reply:
        setup = self._setups[-1]
        try:
            if meaning == Do("undo"):
                require(len(self._setups) > 1, "nothing_to_undo")
                self._setups.pop()
                return self._ask_setup()
            if meaning == Do("yes") and setup.stages[0] == "resume":
                if not self._clerk.keeper.take_up_earlier():
                    return _after(self.say("setup.resume_failed"), self._set_up(setup.answered(False)))
                self._setups.clear()
                return self._come_back([])
            if meaning in (Do("yes"), Do("no"), Do("new_game")):
                return self._set_up(setup.answered(meaning == Do("yes")))
            require(isinstance(meaning, SetUp), "no_table")
            assert isinstance(meaning, SetUp)
            return self._set_up(setup.told(meaning))
        except Illegal as illegal:
            refusal = refuse(self.say, self.position, Problem(illegal.reason, illegal.details))
            return _after(refusal.cues, self._ask_setup())

    def _set_up(self, setup: Setup) -> Reply:
        if setup.stages:
            self._setups.append(setup)
            return self._ask_setup()
        if setup.style == "teaching" or (setup.style and self.preferences.style == "normal"):
            self.preferences = replace(self.preferences, style=setup.style)
        cues = self._clerk.first_deal(
            self.say, setup.table, find_seat(setup.wishes.first_leader, setup.table.names)
        )
        self._setups.clear()
        return Reply(cues)

    def _ask_setup(self) -> Reply:
        return Reply(self._setups[-1].ask(self.say))


def _after(cues: list[Cue], reply: Reply) -> Reply:
    return replace(reply, cues=cues + reply.cues)
