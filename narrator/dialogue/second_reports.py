"""Two people often call out one result. The game has moved on, so the second is judged where the first was.

Without that, a second "it passed" for a vote would be taken for the quest's result.
"""

from dataclasses import dataclass
from typing import Literal

from narrator.dialogue.language import understand
from narrator.dialogue.meaning import ANSWERS, Meaning, as_json
from narrator.dialogue.position import Position
from narrator.game.modules import Lady, Loyalty, Recruit, Reveal
from narrator.game.moves import Assassination, Quest, Vote

SHORTEST = 3.5  # seconds in which any report is a second one
LONGEST = 8.0
CALLOUT = 1.5  # one that ends this soon after the read-back began before it was over

_RESULTS = (Vote, Quest, Assassination, Recruit, Lady, Loyalty, Reveal)


@dataclass
class FirstReport:
    meaning: Meaning
    position: Position
    at: float
    recorded: bool  # else it waits for a yes
    read_back_ended: float | None = None

    def compare(self, heard: str, meaning: Meaning | None, now: float) -> Literal["same", "different"] | None:
        """None if these words are not about the same thing. `meaning` is theirs where the game is now."""
        ended = now if self.read_back_ended is None else self.read_back_ended
        if now > min(max(self.at + SHORTEST, ended + CALLOUT), self.at + LONGEST) or meaning in ANSWERS:
            return None
        second = understand(heard, self.position).meaning
        if second == self.meaning:
            return "same"
        if second is None or type(second) is not type(self.meaning) or not isinstance(second, _RESULTS):
            return None
        first_says, second_says = as_json(self.meaning), as_json(second)
        if any(first_says.get(field, value) != value for field, value in second_says.items()):
            return "different"
        # "Merlin found" after a target is the next step; a count after a bare result is not.
        return "same" if isinstance(second, Vote | Quest) or second_says.keys() <= first_says.keys() else None
