"""Reads a move back with its consequence, so that anyone can object."""

from collections.abc import Callable
from typing import Any

from narrator.dialogue.next_step import next_step, score, threshold, warnings
from narrator.dialogue.words import Words
from narrator.game.modules import (
    Claim,
    Lady,
    Loyalty,
    Recruit,
    Reveal,
    Skip,
    UseExcalibur,
    loyalty_deck,
    loyalty_in_force,
)
from narrator.game.moves import Assassination, Cast, GiveExcalibur, Move, PickQuest, Quest, Team, Vote
from narrator.game.repairs import Rename, SetLeader, SetRejections, SetScore, SwapSeats
from narrator.game.rules import TO_WIN
from narrator.game.state import Game, PlayedQuest, Proposal
from narrator.script import Cue

# Notes on the record: after them the table knows what to do as well as it did before.
_ASIDES = (Cast, Claim, GiveExcalibur, UseExcalibur, Rename, SwapSeats)


def read_back(say: Words, before: Game, move: Move, game: Game) -> list[Cue]:
    cues = keep_hidden(say, before, game) + told(say, move, game)
    if isinstance(move, Quest) and game.phase != "over":
        scorer = "good" if move.succeeded else "evil"
        cues += say(f"told.score_{scorer}", good=game.successes, evil=game.failures)
    if isinstance(move, Vote) and game.phase == "proposal":
        cues += say("told.rejections", rejections=game.rejections)
    if isinstance(move, SetScore) and len(game.quests) > len(before.quests):
        cues += say("told.gap")
    if awaits_leader(before, move, game):
        return cues + say("confirm.leader")
    deck = loyalty_deck(game)
    if deck and deck.face_up and len(loyalty_in_force(game)) > len(loyalty_in_force(before)):
        cues += say("told.switch") if loyalty_in_force(game)[-1] else []
    if isinstance(move, _ASIDES):
        return cues
    if isinstance(move, SetLeader) and game.phase == "proposal" and len(game.open_quests) == 1:
        cues += say("answer.team_size", quest=game.quest, size=game.team_size) + threshold(say, game)
    if isinstance(move, SetLeader | PickQuest | SetRejections):
        return cues + (threshold(say, game) if isinstance(move, PickQuest) else []) + warnings(say, game)
    if isinstance(move, Team) and "targeting" in game.table.modules and not game.going:
        cues += threshold(say, game)
    return cues + next_step(say, game)


def awaits_leader(before: Game, move: Move, game: Game) -> bool:
    """Quests that were played unheard have moved the crown too."""
    gap = isinstance(move, SetScore) and not move.leader and len(before.quests) != len(game.quests)
    return gap and not game.decided


def keep_hidden(say: Words, before: Game, game: Game) -> list[Cue]:
    """A table that has just won three quests reaches for its cards, so this comes before all else."""
    still_secret = game.successes == TO_WIN and game.phase != "over"
    return say("told.hidden") if still_secret and before.successes < TO_WIN else []


def told(say: Words, move: Move, game: Game) -> list[Cue]:
    """The move alone, as it stands in `game`."""
    tell = _TELLERS.get(type(move))
    return tell(say, move, game) if tell else []


def tally(say: Words, proposal: Proposal) -> list[Cue]:
    if proposal.forced:
        return say("told.forced")
    way = "approved" if proposal.approved else "rejected"
    if proposal.approvals is None:
        return say(f"told.{way}")
    fewer, more = sorted((proposal.approvals, say.table.players - proposal.approvals))
    if not fewer:
        return say(f"told.{way}_all")
    named = say("told.rejecters", rejecters=proposal.rejecters) if proposal.rejecters else []
    return say(f"told.{way}_count", more=more, fewer=fewer) + named


def result(say: Words, played: PlayedQuest) -> list[Cue]:
    if played.succeeded:
        return say("told.succeeded_despite" if played.fails else "told.succeeded", quest=played.quest)
    return say("told.failed_count" if played.fails else "told.failed", quest=played.quest, fails=played.fails)


def _team(say: Words, move: Team, game: Game) -> list[Cue]:
    cues = say("told.team", team=game.team)
    cues += say("told.for_quest", quest=game.quest) if "targeting" in game.table.modules else []
    cues += say("told.excalibur", excalibur=game.excalibur) if game.excalibur else []
    return cues + (say("told.forced") if game.going else [])


def _assassination(say: Words, move: Assassination, game: Game) -> list[Cue]:
    cues = say("told.target", targets=game.targets) if move.target else []
    if move.merlin_found is None:
        return cues
    found = "told.lovers_found" if len(game.targets) == 2 else "told.merlin_found"
    return cues + say(found if move.merlin_found else "told.missed")


def _recruit(say: Words, move: Recruit, game: Game) -> list[Cue]:
    cues = say("told.servant_guess", servant_guess=move.servant_guess) if move.servant_guess else []
    if move.servant_found is None:
        return cues
    return cues + say("told.servant_found" if move.servant_found else "told.servant_missed")


def _lady(say: Words, move: Lady, game: Game) -> list[Cue]:
    liars = [role for role in ("trickster", "troublemaker") if role in game.table.roles]
    return say("told.lady", **vars(game.lady_checks[-1])) + [
        cue for role in liars for cue in say(f"reminder.{role}")
    ]


def _loyalty(say: Words, move: Loyalty, game: Game) -> list[Cue]:
    if len(move.switches) == 1:
        return say("told.switch" if move.switches[0] else "told.no_switch")
    quests = [quest for quest, switch in enumerate(move.switches, start=1) if switch]
    return say("told.switches", quests=quests) if quests else say("told.no_switches")


def _swap(say: Words, move: SwapSeats, game: Game) -> list[Cue]:
    key = "told.swapped_over" if game.decided else "told.swapped"
    return say(key, swap=move.swap, next=game.table.after(game.leader))


_TELLERS: dict[type[Move], Callable[[Words, Any, Game], list[Cue]]] = {
    Team: _team,
    PickQuest: lambda say, move, game: say("told.quest_picked", quest=game.quest, size=game.team_size),
    Vote: lambda say, move, game: tally(say, game.proposals[-1]),
    Quest: lambda say, move, game: result(say, game.quests[-1]),
    Assassination: _assassination,
    Cast: lambda say, move, game: say(
        "told.cast", cast=[say.phrase("told.cast_one", seat=seat, role=role) for seat, role in move.cast]
    ),
    GiveExcalibur: lambda say, move, game: say("told.excalibur", excalibur=move.excalibur),
    UseExcalibur: lambda say, move, game: say(
        "told.excalibur_used" if move.switched else "told.excalibur_unused", switched=move.switched
    ),
    Lady: _lady,
    Claim: lambda say, move, game: say("told.claim", **vars(game.lady_checks[-1])),
    Loyalty: _loyalty,
    Reveal: lambda say, move, game: say("told.revealer", revealer=move.revealer),
    Recruit: _recruit,
    Skip: lambda say, move, game: say("told.skipped"),
    SetLeader: lambda say, move, game: say("told.leader", leader=game.leader),
    SetRejections: lambda say, move, game: say("told.rejections_so_far", rejections=game.rejections),
    SetScore: lambda say, move, game: score(say, game),
    Rename: lambda say, move, game: say(
        "told.renamed", seat=move.seat, name=say.format_field(move.seat, "who")
    ),
    SwapSeats: _swap,
}
