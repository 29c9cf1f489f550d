"""Keeps the record: queries a meaning where that is due, turns it into journal entries and reads it back."""

import random
from typing import Protocol

from narrator.dialogue import dealing, fixes, seating
from narrator.dialogue.meaning import Do, Fix, Meaning, SetUp
from narrator.dialogue.next_step import next_step, recap
from narrator.dialogue.read_back import awaits_leader, keep_hidden, read_back, told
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

    def record(self, say: Words, meaning: Meaning, agreed: bool = False) -> list[Cue]:
        """Raises `Illegal` or `OSError`, changing nothing. What was `agreed` is not spelt out again."""
        before, was_saved = self.keeper.evening, self.saved
        entries = self._entries(meaning)
        self.add(*entries, harmless=isinstance(meaning, Dawn))
        cues = self._announce(Words(self.game.table, say.preferences), before, meaning, entries[-1], agreed)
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

    def _announce(
        self, say: Words, before: Evening, meaning: Meaning, entry: Entry, agreed: bool
    ) -> list[Cue]:
        was, game, evening = before.game, self.game, self.keeper.evening
        if isinstance(entry, Deal):
            return _new_deal(say, was, meaning) + dealing.announce(say, game, was)
        if isinstance(entry, Move):
            return read_back(say, was, entry, game) + self._asides(say, was, entry)
        if isinstance(entry, Amend):
            changes = [] if agreed else fixes.consequences(say, before.current, entry, evening.current)
            return keep_hidden(say, was, game) + say("told.fixed") + changes + next_step(say, game)
        step = before.done[-1] if isinstance(entry, Undo) else evening.done[-1]
        what = say.phrase(f"what.{type(step).__name__}")
        cues = say("told.undone" if isinstance(entry, Undo) else "told.redone", what=what)
        if game.phase == "deal" == was.phase:
            return cues + dealing.announce(say, game, was)
        return keep_hidden(say, was, game) + cues + recap(say, game)

    def _asides(self, say: Words, was: Game, move: Move) -> list[Cue]:
        game = self.game
        if isinstance(move, Rename):
            return dealing.clashes(say, was.table)
        moved_on = game.phase != was.phase or game.rejections > was.rejections
        ends_in_question = game.phase != "over" and (game.targets or awaits_leader(was, move, game))
        if not moved_on or ends_in_question:
            return []
        dawn = self.teacher.hint(say, "dawn") if isinstance(move, Dawn) and not game.begun else []
        return dawn + self.teacher.lessons(say, game)


def _new_deal(say: Words, was: Game, meaning: Meaning) -> list[Cue]:
    if not isinstance(meaning, SetUp):
        return say("deal.redeal" if meaning == Do("redeal") else "deal.again")
    table = say.table
    cues = say("deal.again" if was.phase == "over" and table.deck == was.table.deck else "setup.noted")
    reseated = any(table.names) and table.names != was.table.names
    return cues + (say("answer.seating", seats=table.seats) if reseated else [])
