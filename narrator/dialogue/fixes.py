"""Finds the earlier move that a fix is about, and says what the fix changes."""

from narrator.dialogue.meaning import Fix
from narrator.dialogue.next_step import score
from narrator.dialogue.read_back import told
from narrator.dialogue.words import Words
from narrator.game.evening import Amend, Playthrough
from narrator.game.illegal import require
from narrator.game.moves import Quest, Team, Vote
from narrator.game.repairs import SwapSeats
from narrator.script import Cue


def amendment(played: Playthrough, fix: Fix) -> Amend:
    """Raises `Illegal`."""
    found = []
    for index, move in enumerate(played.moves):
        before, after = played.games[index : index + 2]
        if type(move) is type(fix.fix):
            quest = after.quests[-1].quest if isinstance(move, Quest) else after.quest
            quest = after.proposals[-1].quest if isinstance(move, Vote) else quest
            attempt = 1 + sum(proposal.quest == quest for proposal in before.proposals)
            if fix.quest in (None, quest) and (fix.attempt in (None, attempt) or isinstance(move, Quest)):
                found.append(index)
    require(found, "nothing_to_fix")
    old, new = played.moves[found[-1]], fix.fix
    for later in reversed(played.moves[found[-1] :]):
        if isinstance(later, SwapSeats):  # the fix names today's seats
            new = later.reseated(new)
    if isinstance(old, Team) and isinstance(new, Team):
        sword = new.excalibur or (old.excalibur if old.excalibur in new.team else None)
        new = Team(new.team, new.quest or old.quest, sword)
    return Amend(found[-1], new)


def dropped(before: Playthrough, after: Playthrough) -> int:
    """How many votes and quest results no longer fit."""
    return _results(before) - _results(after)


def consequences(say: Words, before: Playthrough, amend: Amend, after: Playthrough) -> list[Cue]:
    then, was, now = after.games[amend.index + 1], before.game, after.game
    say_then = Words(then.table, say.preferences).in_full()
    cues = []
    if not isinstance(amend.move, Quest):
        quest = then.proposals[-1].quest if isinstance(amend.move, Vote) else then.quest
        cues += say("told.fixed_vote" if isinstance(amend.move, Vote) else "told.fixed_team", quest=quest)
    cues += told(say_then, amend.move, then)
    if lost := dropped(before, after):
        cues += say("told.fix_drops" if lost > 1 else "told.fix_drops_one", count=lost)
    changes = score(say, now) if now.results != was.results else []
    changes += say("told.fix_leader", leader=now.leader) if now.leader != was.leader else []
    changes += say("told.fix_reopens") if was.phase == "over" != now.phase else []
    return cues + (changes or say("told.fix_same"))


def _results(played: Playthrough) -> int:
    return sum(isinstance(move, Vote | Quest) for move in played.moves)
