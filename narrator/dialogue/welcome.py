"""The talk before there is a game: it puts `Setup`'s questions, then deals or picks up last time's game."""

from dataclasses import replace

from narrator.dialogue.clerk import Clerk
from narrator.dialogue.language import find_seat
from narrator.dialogue.meaning import Do, Meaning, Order, SetUp
from narrator.dialogue.position import Position, Problem
from narrator.dialogue.refusals import refuse
from narrator.dialogue.reply import Reply
from narrator.dialogue.setup import Setup, Wishes
from narrator.dialogue.words import Words
from narrator.game.illegal import Illegal, require
from narrator.preferences import Preferences
from narrator.script import Cue


class Welcome:
    def __init__(self, clerk: Clerk, wishes: Wishes) -> None:
        self._clerk = clerk
        self._heard_aloud = False
        seated = Setup(wishes, wishes.table, ())
        # The last is the current one; the others are for undo.
        self.setups = [seated if wishes.table.names else Setup.start(wishes, clerk.keeper.earlier())]

    @property
    def setup(self) -> Setup:
        return self.setups[-1]

    def ask(self, say: Words) -> list[Cue]:
        return self.setup.ask(say) if self.setup.stages else []

    def sound_check(self, say: Words) -> list[Cue]:
        """The first spoken answer is the sound check."""
        first, self._heard_aloud = not self._heard_aloud, True
        return say("setup.heard") if first else []

    def restyle(self, order: Order) -> None:
        self.setups.append(self.setup.styled(order))

    def take(self, say: Words, meaning: Meaning) -> Reply:
        """What to say before the next question. If last time's game is picked up, the clerk then has it."""
        setup = self.setup
        try:
            if meaning == Do("undo"):
                require(len(self.setups) > 1, "nothing_to_undo")
                self.setups.pop()
            elif meaning == Do("yes") and setup.stages[0] == "resume":
                if not self._clerk.keeper.take_up_earlier():
                    self.setups.append(setup.answered(False))
                    return Reply(say("setup.resume_failed"), meaning)
            elif meaning in (Do("yes"), Do("no"), Do("new_game")):
                self.setups.append(setup.answered(meaning == Do("yes")))
            elif isinstance(meaning, SetUp):
                self.setups.append(setup.told(meaning))
            else:
                raise Illegal("no_table")
        except Illegal as illegal:
            return Reply(refuse(say, Position(setup.game), Problem(illegal.reason, illegal.details)).cues)
        return Reply(means=meaning)

    def styled(self, preferences: Preferences) -> Preferences:
        """Newcomers are always taught. Regulars are brisk unless they chose another style."""
        style = self.setup.style
        suits = style == "teaching" or preferences.style == "normal"
        return replace(preferences, style=style) if style and suits else preferences

    def deal(self, say: Words) -> list[Cue]:
        table = self.setup.table
        return self._clerk.first_deal(say, table, find_seat(self.setup.wishes.first_leader, table.names))
