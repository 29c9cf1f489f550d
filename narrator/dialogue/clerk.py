"""Keeps the record: queries a meaning where that is due, turns it into journal entries and reads it back."""

import random
from typing import Protocol

from narrator.dialogue import dealing, fixes, seating
from narrator.dialogue.meaning import Do, Fix, Meaning, SetUp
from narrator.dialogue.next_step import next_step, score
from narrator.dialogue.read_back import keep_hidden, read_back, told
from narrator.dialogue.teaching import Teacher
from narrator.dialogue.words import Words
from narrator.game.evening import Amend, Deal, Entry, Evening, Redo, Undo
from narrator.game.illegal import require
from narrator.game.machine import play
from narrator.game.moves import Dawn, Move, Quest
from narrator.game.repairs import Abandon, Rename
from narrator.game.state import Game
from narrator.game.table import Table
from narrator.script import Cue


class Keeper(Protocol):
    """Where the evening is kept."""

    @property
    def evening(self) -> Evening: ...

    def add(self, *added: Entry, unsaved: bool = False) -> bool:
        """Whether all is on disk. Raises `OSError` unless `unsaved` allows it not to be."""

    def earlier(self) -> Game | None:
        """The last game of the last evening."""

    def take_up_earlier(self) -> bool: ...


class Clerk:
    def __init__(self, keeper: Keeper, chance: random.Random) -> None:
        self.keeper, self._chance = keeper, chance
        self.teacher = Teacher()
        self.may_skip_saving = False
        self.saved = True

    @property
    def game(self) -> Game:
        return self.keeper.evening.game

    def query(self, say: Words, meaning: Meaning, spoken: bool) -> list[Cue]:
        """The question to ask before recording this, if any. Raises `Illegal`."""
        game, played = self.game, self.keeper.evening.current
        if isinstance(meaning, Do) and meaning.order in ("abandon", "new_game", "redeal"):
            at_stake = game.begun or meaning.order == "abandon"
            return say("confirm.abandon") if at_stake and game.phase != "over" else []
        if isinstance(meaning, Fix):
            amend = fixes.amendment(played, meaning)
            fixed = played.after(amend)
            if not spoken and not fixes.dropped(played, fixed):
                return []
            cues = (
                keep_hidden(say, game, fixed.game)
                + say("told.fix")
                + fixes.consequences(say, played, amend, fixed)
            )
            return cues + (say("confirm.ends") if fixed.game.phase == "over" else []) + say("confirm.fix")
        if not isinstance(meaning, Move):
            return []
        after = play(game, meaning)
        # Excalibur can turn one Success into a Fail.
        most = game.table.evil_count + ("excalibur" in game.table.modules)
        if isinstance(meaning, Quest) and (meaning.fails or 0) > most:
            return say("confirm.recount", fails=meaning.fails, evil=game.table.evil_count)
        if spoken and after.phase == "over" != game.phase:
            return told(say.in_full(), meaning, after) + say("confirm.ends") + say("confirm.right")
        return []

    def record(self, say: Words, meaning: Meaning) -> list[Cue]:
        """Raises `Illegal` or `OSError`, and has then changed nothing."""
        before, was_saved = self.keeper.evening, self.saved
        entries = self._entries(meaning)
        self.add(*entries, harmless=isinstance(meaning, Dawn))
        cues = self._announce(Words(self.game.table, say.preferences), before, meaning, entries[-1])
        if not self.saved:
            return cues + say("confirm.still_unsaved")
        return cues + ([] if was_saved else say("confirm.saved"))

    def add(self, *entries: Entry, harmless: bool = False) -> None:
        """A `harmless` entry is one whose loss would only repeat the night."""
        self.saved = self.keeper.add(*entries, unsaved=self.may_skip_saving or harmless)
        self.may_skip_saving = self.may_skip_saving and not self.saved

    def first_deal(self, say: Words, table: Table, first_leader: int | None) -> list[Cue]:
        self.add(Deal(table, first_leader or self._chance.choice(table.seats)), harmless=True)
        cues = dealing.announce(Words(table, say.preferences), self.game, None)
        return cues + ([] if self.saved else say("confirm.still_unsaved"))

    def _entries(self, meaning: Meaning) -> list[Entry]:
        game = self.game
        if isinstance(meaning, Rename):
            seating.check_names(play(game, meaning).table.names)
        if isinstance(meaning, Move):
            return [meaning]
        if isinstance(meaning, Fix):
            return [fixes.amendment(self.keeper.evening.current, meaning)]
        if isinstance(meaning, SetUp):
            require(game.phase in ("deal", "over"), "between_games")
            return [self._deal(seating.changed(game.table, meaning))]
        assert isinstance(meaning, Do)
        if meaning.order in ("undo", "redo"):
            return [Undo() if meaning.order == "undo" else Redo()]
        if meaning.order == "abandon":
            return [Abandon()]
        unfinished = game.begun and game.phase != "over"
        return [*([Abandon()] if unfinished else []), self._deal(game.table)]

    def _deal(self, table: Table) -> Deal:
        game, old = self.game, self.game.table
        if not game.begun and game.phase != "over":
            seat = game.leader
        elif table.rules.rematch_leader == "left-of-last":
            seat = old.after(game.leader)
        else:
            return Deal(table, self._chance.choice(table.seats))
        # The crown follows the person, or passes on if they have left.
        for step in range(old.players):
            name = old.names[old.after(seat, step) - 1]
            if name and name in table.names:
                return Deal(table, table.names.index(name) + 1)
            if not name:
                break
        return Deal(table, seat if seat in table.seats else 1)

    def _announce(self, say: Words, before: Evening, meaning: Meaning, entry: Entry) -> list[Cue]:
        game, evening = self.game, self.keeper.evening
        if isinstance(entry, Deal):
            same_cards = (game.table.deck, game.table.modules) == (
                before.game.table.deck,
                before.game.table.modules,
            )
            if isinstance(meaning, SetUp):
                opening = (
                    say("deal.again") if same_cards and before.game.phase == "over" else say("setup.noted")
                )
                opening += (
                    say("answer.seating", seats=game.table.seats) if _reseated(before.game, game) else []
                )
            else:
                opening = say("deal.redeal" if meaning == Do("redeal") else "deal.again")
            return opening + dealing.announce(say, game, before.game.table)
        if isinstance(entry, Move):
            cues = read_back(say, before.game, entry, game)
            cues += dealing.clashes(say, before.game.table) if isinstance(entry, Rename) else []
            moved_on = game.phase != before.game.phase or game.rejections > before.game.rejections
            cues += self.teacher.hint(say, "dawn") if isinstance(entry, Dawn) else []
            asks = game.targets or game.servant_guess if game.phase != "over" else False
            return cues + (self.teacher.lessons(say, game) if moved_on and not asks else [])
        if isinstance(entry, Amend):
            cues = say("told.fixed") + fixes.consequences(say, before.current, entry, evening.current)
        else:
            step = before.done[-1] if isinstance(entry, Undo) else evening.done[-1]
            what = say.phrase(f"what.{type(step).__name__}")
            cues = say("told.undone" if isinstance(entry, Undo) else "told.redone", what=what)
            if game.phase == "deal" == before.game.phase:
                return cues + dealing.announce(say, game, before.game.table)
            cues += score(say, game) if game.results != before.game.results else []
        return keep_hidden(say, before.game, game) + cues + next_step(say, game)


def _reseated(before: Game, game: Game) -> bool:
    return any(game.table.names) and game.table.names != before.table.names
