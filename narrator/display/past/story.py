"""One game in words: its table, then every move that stands."""

import time
from dataclasses import asdict

from narrator.display import board
from narrator.display.sentences import SEAT_FIELDS
from narrator.display.words import WORDS, counted, extra, name, names
from narrator.game.evening import Playthrough
from narrator.game.modules import Claim, Loyalty, Recruit, Skip, UseExcalibur
from narrator.game.moves import Assassination, Cast, Move, Quest, Team, Vote
from narrator.game.rules import Rules
from narrator.game.state import Game

_HISTORY, _MOVE = WORDS["history"], WORDS["move"]


def date(at: int) -> str:
    return time.strftime(_HISTORY["date"], time.localtime(at))


def ending(winner: str | None, reason: str | None) -> str:
    if not winner:
        return str(WORDS["winner"]["abandoned" if reason else "unfinished"])
    why = WORDS["reason"].get(reason, reason)
    return str(_HISTORY["ending"].format(winner=WORDS["winner"][winner], reason=why))


def house_rules(rules: Rules) -> list[str]:
    """One line, or none under the rulebook."""
    changed = []
    for rule, value in asdict(rules).items():
        if rule in WORDS["rule"] and value != getattr(Rules(), rule):
            words = WORDS["rule"][rule]
            label = (
                words[str(value)][0] if str(value) in words else WORDS["tap"]["seconds"].format(count=value)
            )
            changed.append(_HISTORY["house_rule"].format(title=words["title"], value=label))
    return [_HISTORY["house_rules"].format(rules=WORDS["dot"].join(changed))] if changed else []


def moves(played: Playthrough) -> list[str]:
    """A line for each move."""
    return [
        " ".join(_told(move, before, after))
        for move, before, after in zip(played.moves, played.games, played.games[1:], strict=False)
    ]


def opening(played: Playthrough) -> str:
    dealt = played.games[0]
    return str(_HISTORY["opening"].format(leader=name(dealt.table, dealt.leader)))


def _told(move: Move, before: Game, after: Game) -> list[str]:
    table = before.table
    fields = {
        field: names(table, [value] if isinstance(value, int) else value)
        if field in SEAT_FIELDS and value
        else value
        for field, value in vars(move).items()
    }
    fields |= {"led": name(table, before.leader), "now": after.quest}
    keys = [type(move).__name__]
    match move:
        case Team(excalibur=holder):
            keys += ["GiveExcalibur"] * bool(holder) + ["forced"] * after.going
        case Vote(approved, rejecters=rejecters):
            approvals = after.proposals[-1].approvals
            fields["count"] = _aside("" if approvals is None else board.tally(table, approvals))
            keys = ["approved" if approved else "rejected"] + ["rejecters"] * bool(rejecters)
        case Quest(succeeded, fails):
            count = _aside("" if fails is None else counted(WORDS["board"]["fails"], fails))
            fields |= {"count": count, "now": after.quests[-1].quest}
            fields |= {"good": after.successes, "evil": after.failures}
            keys = ["succeeded" if succeeded else "failed", "score"]
        case Assassination(target, found):
            fields["targets"] = names(table, after.targets)
            keys = ["target"] * bool(target) + _verdict(found)
        case Recruit(guess, found):
            keys = ["servant_guess"] * bool(guess) + _verdict(found)
        case Cast(cast):
            told = (_HISTORY["cast"].format(name=name(table, seat), role=extra(role)) for seat, role in cast)
            fields["cast"] = WORDS["comma"].join(told)
        case Claim(side):
            fields["claim"] = extra(side)
        case Loyalty(cards):
            fields["switches"] = WORDS["comma"].join(map(board.loyalty_card, cards))
        case UseExcalibur(0):
            keys = ["excalibur_unused"]
        case Skip():
            fields["step"] = _MOVE["steps"][before.phase]
    return [_MOVE[key].format_map(fields) for key in keys]


def _aside(text: str) -> str:
    return f"{WORDS['comma']}{text}" if text else ""


def _verdict(found: bool | None) -> list[str]:
    return [] if found is None else ["found" if found else "missed"]
