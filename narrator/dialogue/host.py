"""The host's policy: for each thing that it hears, it records, asks, refuses or answers.

It holds the state of the conversation, and the `Clerk` holds the record. It touches no device and
reads no clock: whoever calls it sets `now` and `audible` first.
"""

import random
from collections.abc import Callable
from dataclasses import replace

from narrator.dialogue import adjustments, reports
from narrator.dialogue.answers import answer
from narrator.dialogue.clerk import Clerk, Keeper
from narrator.dialogue.floor import Floor
from narrator.dialogue.language import strip_wake, understand
from narrator.dialogue.meaning import ANSWERS, Ask, Do, Meaning, Order
from narrator.dialogue.next_step import recap
from narrator.dialogue.night_watch import NightWatch
from narrator.dialogue.position import Position, Problem, Reading, weigh
from narrator.dialogue.refusals import refuse, suggest
from narrator.dialogue.reply import Asking, Reply
from narrator.dialogue.second_reports import FirstReport
from narrator.dialogue.setup import Wishes
from narrator.dialogue.welcome import Welcome
from narrator.dialogue.words import Words
from narrator.game.evening import Evening, Undo
from narrator.game.illegal import Illegal
from narrator.game.moves import PickQuest, StartNight
from narrator.game.state import Game
from narrator.preferences import Preferences
from narrator.script import Cue

MAX_LINE = 1000
ANSWER_WINDOW = 6.0  # seconds after a question in which its answer needs no wake word
SETUP_WINDOW = 30.0  # nobody knows the wake word yet, and there is no game to spoil
QUESTION_LIFE = 60.0  # after this a spoken question is forgotten, so a stray "yes" records nothing

_PAUSES_NIGHT = (Do("stop"), Do("pause"))
_ENDS_NIGHT = (Do("undo"), Do("redeal"), Do("new_game"), Do("abandon"), Do("quit"))


class Host:
    def __init__(self, keeper: Keeper, preferences: Preferences, chance: random.Random) -> None:
        self.preferences = preferences
        self.now = 0.0
        self.audible = False
        self.paused = self.muted = self.finished = False
        self.floor = Floor()
        self._clerk = Clerk(keeper, chance)
        self._night = NightWatch(self._clerk)
        self._welcome: Welcome | None = None
        self._asking: Asking | None = None
        self._asked_at: float | None = None  # when the question had been spoken
        self._invites = False  # the reply being spoken asks something
        self._first_report: FirstReport | None = None
        self._last: list[Cue] = []
        self._misses = 0

    @property
    def evening(self) -> Evening:
        return self._clerk.keeper.evening

    @property
    def game(self) -> Game:
        return self._welcome.setup.game if self._welcome else self.evening.game

    @property
    def say(self) -> Words:
        return Words(self.game.table, self.preferences)

    @property
    def can_undo(self) -> bool:
        return len(self._welcome.setups if self._welcome else self.evening.done) > 1

    @property
    def asking(self) -> Asking | None:
        if self._welcome:
            return Asking(self._welcome.setup.question, stage=len(self._welcome.setups))
        named = {"assassination": self.game.targets, "recruitment": self.game.servant_guess}
        question = "found" if named.get(self.game.phase) else self.floor.question
        return self._asking or (Asking(question) if question else None)

    @property
    def position(self) -> Position:
        if (asking := self.asking) is None:
            return Position(self.game)
        window = SETUP_WINDOW if self._welcome else ANSWER_WINDOW
        just_asked = self._asked_at is not None and self.now < self._asked_at + window
        return Position(self.game, asking.question, asking.so_far, just_asked and not self.paused)

    def open(self, wishes: Wishes, torn: bool = False) -> Reply:
        if not self.evening.done:
            self._welcome = Welcome(self._clerk, wishes)
            return self._give(lambda: Reply([] if wishes.table.names else self.say("setup.welcome")))
        saved, wished = self.game.table, wishes.table
        other = wished.names and (wished.names, wished.deck) != (saved.names, saved.deck)
        notes = (self.say("told.flags_ignored") if other else []) + (self.say("told.torn") if torn else [])
        return self._give(lambda: self._come_back().after(self.say("told.resumed") + notes))

    def read(self, line: str) -> Reply:
        """A typed or tapped line."""
        reading = Reading(problem=Problem("line_too_long", {"limit": MAX_LINE}))
        if len(line) <= MAX_LINE:
            reading = understand(strip_wake(line, self.preferences.wake), self.position)
        self._first_report = None
        return self._give(lambda: self._respond(reading, spoken=False))

    def hear(self, heard: str, reading: Reading, doubtful: bool) -> Reply | None:
        """A spoken callout. None where the host stays silent."""
        meaning, position, before = reading.meaning, self.position, self.evening
        if self.paused and meaning not in (Do("resume"), StartNight()):
            return None
        if self._night.state == "running" and (doubtful or meaning not in _PAUSES_NIGHT):
            return None
        match self._first_report and self._first_report.compare(heard, meaning, self.now):
            case "same":
                return None
            case "different":
                return self._give(self._record_neither)
        if doubtful and (meaning in ANSWERS or self._welcome):
            reading = Reading()
        elif doubtful and meaning and meaning != Do("stop"):
            return self._give(lambda: reports.doubt(self._clerk, self.say, meaning, heard))
        reply = self._give(lambda: self._respond(reading, spoken=True))
        counts_once = reading.action == "record" or meaning == Do("next_speaker")
        if meaning and counts_once and position.game.phase != "setup":
            self._first_report = FirstReport(meaning, position, self.now, self.evening is not before)
        elif self.evening is not before:
            self._first_report = None
        return reply

    def said(self, whole: bool) -> Reply | None:
        """The last reply that was to be said aloud is over."""
        if self._first_report and self._first_report.read_back_ended is None:
            self._first_report.read_back_ended = self.now
        self._asked_at = self.now if self._invites else None
        if self._night.state != "running":
            return None
        if whole:
            return self._give(lambda: self._night.dawn(self.say))
        self._night.state = "broken"
        return None if self.audible else Reply(self.say("night.unheard"), aloud=False)

    def tick(self) -> Reply | None:
        """Called while nothing is being said."""
        if self._night.state == "broken" and self.audible:
            return self._give(self._come_back)
        if self._asked_at is not None and self.now > self._asked_at + QUESTION_LIFE:
            self._asking = self._asked_at = None
        cues = self.floor.tick(self.say, self.game, self.now) if self.game.phase != "night" else []
        return self._give(lambda: Reply(cues)) if cues else None

    def awake(self, asleep_since: float) -> Reply | None:
        """The machine has slept. The speaker itself reports a night that this broke."""
        if self.game.phase in ("setup", "night") or self.paused:
            return None
        self.floor.hold(asleep_since)
        self.floor.release(self.now)
        self._asking = None
        return self._give(lambda: self._come_back().after(self.say("told.resumed")))

    def _give(self, make: Callable[[], Reply]) -> Reply:
        """Every reply passes through here, to pick up whatever follows from it."""
        before, was_running = self.game, self._night.state == "running"
        try:
            reply = make()
        except Illegal as illegal:
            reply = refuse(self.say, self.position, Problem(illegal.reason, illegal.details))
        if was_running and self._night.state == "running":
            return replace(reply, aloud=False)
        if self._welcome:
            reply = self._go_on_welcoming(self._welcome, reply)
        elif self.game is not before:
            reply = replace(reply, cues=reply.cues + self._follow(before))
        self._asking = reply.asks or self._asking
        self._invites = bool(reply.asks or self._welcome or (reply.cues and reply.cues[-1].text[-1] == "?"))
        self._asked_at = None
        if reply.cues:  # a night is never repeated in part, nor unasked
            self._last = [] if any(cue.pause for cue in reply.cues) else reply.cues
        self.muted = self.muted and not reply.night
        return replace(reply, aloud=False) if self.muted and reply.means != Do("mute") else reply

    def _go_on_welcoming(self, welcome: Welcome, reply: Reply) -> Reply:
        if welcome.setup.stages and not self.evening.done:
            quiet = reply.means in (Do("stop"), Do("pause"), Do("quit"))
            return reply if quiet else replace(reply, cues=reply.cues + welcome.ask(self.say))
        self._welcome = None
        if self.evening.done:
            return replace(self._come_back().after(reply.cues + self.say("told.resumed")), means=reply.means)
        self.preferences = welcome.styled(self.preferences)
        return replace(reply, cues=reply.cues + welcome.deal(self.say))

    def _follow(self, before: Game) -> list[Cue]:
        game, self._asking = self.game, None
        if game.phase != "night":
            self._night.state = None
        cues = self.floor.follow(self.say, before, game, self.now)
        return cues + (self._clerk.teacher.hint(self.say, "round") if cues and self.floor.speaker else [])

    def _respond(self, reading: Reading, spoken: bool) -> Reply:
        meaning, problem = reading.meaning, reading.problem or Problem("not_understood")
        if self._night.state == "running" and not isinstance(meaning, Ask):
            return self._at_night(meaning)
        self._misses = self._misses + 1 if not meaning and problem.reason == "not_understood" else 0
        if meaning is None:
            # A second miss in a row gets examples; a noisy table would tire of more.
            if spoken and self._misses not in (0, 2):
                return Reply(self.say("refusal.not_heard"))
            return refuse(self.say, self.position, problem)
        checked = self._welcome.sound_check(self.say) if self._welcome and spoken else []
        return self._take(meaning, spoken).after([] if meaning == Do("sound_check") else checked)

    def _at_night(self, meaning: Meaning | None) -> Reply:
        if meaning in _PAUSES_NIGHT:
            return Reply(self._night.stop(self.say) + self.say("night.restart"), meaning)
        if meaning and meaning in _ENDS_NIGHT:
            stopped = self._night.stop(self.say)
            return self._take(meaning, spoken=False).after(stopped)
        return Reply(self.say("night.hush"))

    def _take(self, meaning: Meaning, spoken: bool, sure: bool = False) -> Reply:
        say, asking = self.say, self._asking
        if (cues := self.floor.take(say, self.game, meaning, self.now)) is not None:
            return Reply(cues, meaning)
        if isinstance(meaning, Ask):
            return Reply(self._answer(meaning), meaning)
        if isinstance(meaning, Do) and (obeyed := self._obey(meaning.order, spoken and not sure)):
            return replace(obeyed, means=meaning)
        if self._welcome:
            return self._welcome.take(say, meaning)
        self._asking = None
        self._unpause()
        if meaning in ANSWERS:
            if not asking or asking.question != "yes_no":
                raise Illegal("nothing_asked")
            if meaning == Do("no"):
                return Reply(say("confirm.cancelled"), meaning)
            self._clerk.may_skip_saving |= asking.unsaved
            return self._in_turn(asking.then, spoken)
        if isinstance(meaning, StartNight):
            return replace(self._night.start(say, self.audible), means=meaning)
        if isinstance(meaning, PickQuest) and asking and asking.question == "which_quest" and not sure:
            return self._in_turn((meaning, *asking.then), spoken)
        said_again = asking is not None and asking.then == (meaning,)  # as good as a yes
        return reports.record(self._clerk, say, meaning, spoken, sure or said_again)

    def _in_turn(self, meanings: tuple[Meaning, ...], spoken: bool) -> Reply:
        """The first is settled. One that waited on it is weighed afresh, and the two share one read-back."""
        first = self._take(meanings[0], spoken, sure=True)
        if len(meanings) == 1 or first.asks:
            return first
        second = self._respond(weigh(meanings[1], self.position), spoken)
        return second if second.means else second.after(first.cues[:1])

    def _record_neither(self) -> Reply:
        if self._first_report and self._first_report.recorded:
            self._clerk.add(Undo(), harmless=True)
        self._first_report = self._asking = None
        return Reply(self.say("confirm.conflict"))

    def _answer(self, ask: Ask) -> list[Cue]:
        if ask.ask == "help":
            return suggest(self.say, self.position, "answer.help") + self.say("answer.help_wake")
        return self._clerk.teacher.tip(self.say) if ask.ask == "tip" else answer(self.say, self.game, ask)

    def _obey(self, order: Order, spoken: bool) -> Reply | None:
        """Orders that leave the record alone. None for the others."""
        say = self.say
        if adjusted := adjustments.adjust(say, self.game, order):
            self.preferences, cues = adjusted
            if self._welcome:
                self._welcome.restyle(order)
            return Reply(cues)
        if order in ("stop", "pause"):
            self._night.state = None  # nor does a broken night start again by itself
        match order:
            case "stop":
                return Reply()
            case "repeat":
                return Reply([] if self._welcome else self._last or recap(say, self.game))
            case "pause":
                self.paused = True
                self.floor.hold(self.now)
            case "mute":
                self.muted = True
            case "resume":
                self.muted = False
                self._unpause()
                return Reply() if self._welcome else self._come_back()
            case "quit" if spoken and not self._welcome:
                return Reply(say("confirm.quit"), asks=Asking("yes_no", then=(Do("quit"),)))
            case "quit":
                self.finished = True
                saved = self._clerk.saved and self.evening.done
                return Reply(say("order.quit") + (say("order.saved") if saved else []))
            case "sound_check":
                return Reply(say("setup.heard" if spoken else "order.typed_check"))
            case _:
                return None
        return Reply(say(f"order.{order}"))

    def _unpause(self) -> None:
        self.paused = False
        self.floor.release(self.now)

    def _come_back(self) -> Reply:
        if self.game.phase == "night":
            return self._night.again(self.say, self.audible)
        return Reply(recap(self.say, self.game))
