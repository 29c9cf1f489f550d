"""A meaning as a plain sentence, so that a tap takes the same path as speech.

Players go by seat number here: no name, however odd, can change what a tap means.
"""

from narrator.dialogue.meaning import (
    AddPlayer,
    Ask,
    Do,
    Extras,
    Fix,
    HouseRule,
    Meaning,
    Players,
    Preset,
    Timer,
)
from narrator.display.words import WORDS, counted, extra, listed
from narrator.game.modules import Loyalty, Recruit, UseExcalibur
from narrator.game.moves import Assassination, Cast, Quest, Team, Vote
from narrator.game.table import ROLE_SETS

_SAY = WORDS["say"]
SEAT_FIELDS = {
    *("team", "rejecters", "swap", "target", "partner", "excalibur", "switched", "lady", "revealer"),
    *("servant_guess", "leader", "seat", "after", "drop_player"),
}


def sentence(meaning: Meaning, players: int) -> str:
    fields = {
        field: _seats(value) if field in SEAT_FIELDS and value else value
        for field, value in vars(meaning).items()
    }
    template, more = _template(meaning, players)
    return template.format_map(fields | more)


def _seats(seats: int | tuple[int, ...]) -> str:
    seats = (seats,) if isinstance(seats, int) else seats
    return counted(_SAY["seats"], len(seats), seats=listed(seats))


def _template(meaning: Meaning, players: int) -> tuple[str, dict[str, object]]:
    """The wording, and whatever it needs beside the meaning's own fields."""
    match meaning:
        case Do(order):
            return WORDS["order"][order][1], {}
        case Ask(topic, None, None, None):
            return WORDS["topic"][topic], {}
        case Ask(topic, extra=key):
            return WORDS["topic_of"][topic], {"extra": extra(key or "")}
        case Preset(rules):
            return WORDS["preset"][rules][1], {}
        case HouseRule(rule, value):
            return WORDS["rule"][rule][str(value)][1], {}
        case Vote(approvals=int(approvals), rejecters=None):
            return _SAY["tally"], {"rejections": players - approvals}
        case Quest(fails=int(fails)):
            return counted(_SAY["fails"], fails), {}
        case Cast(((seat, role),)):
            return _SAY["Cast"], {"seat": _seats(seat), "role": extra(role)}
        case Loyalty(switches):
            cards = (_SAY["switch" if card else "blank"] for card in switches)
            return _SAY["Loyalty"], {"cards": WORDS["comma"].join(cards)}
        case Fix(Team(team)):
            return _SAY["fix_team"], {"team": _seats(team)}
        case Fix(move, _, attempt):
            return _SAY["fix_attempt" if attempt else "Fix"], {"fix": sentence(move, players)}
        case Timer(seconds) if seconds > 60 and not seconds % 60:
            return _SAY["timer_minutes"], {"minutes": seconds // 60}
        case Players(tuple(names)):
            return _SAY["names"], {"names": WORDS["comma"].join(names)}
        case Extras((key,), ()):
            return _SAY["role_set" if key in ROLE_SETS else "add"], {"extra": extra(key)}
        case Extras((), (key,)):
            return _SAY["remove"], {"extra": extra(key)}
    return _SAY[_key(meaning)], {}


def _key(meaning: Meaning) -> str:
    match meaning:
        case Vote(approved, _, rejecters):
            return "rejecters" if rejecters else "approved" if approved else "rejected"
        case Quest(succeeded):
            return "succeeded" if succeeded else "failed"
        case Assassination(None, found):
            return "merlin_found" if found else "merlin_survived"
        case Assassination(partner=partner):
            return "targets" if partner else "target"
        case Recruit(guess, found):
            return "servant_guess" if guess else "servant_found" if found else "servant_missed"
        case UseExcalibur(0):
            return "excalibur_unused"
        case Timer(0):
            return "timer_usual"
        case Players():
            return "count"
        case AddPlayer(""):
            return "add_unnamed"
    return type(meaning).__name__
