"""What a callout can mean. Speech, typing and taps all become one of these; all are hashable."""

from dataclasses import dataclass
from typing import Any, Literal

from narrator.game.moves import Move, Quest, Team, Vote

Topic = Literal[
    # the position
    "leader",
    "next_leader",
    "score",
    "quest",
    "team_size",
    "rejections",
    "fails_needed",
    "evil_count",
    "recap",  # where were we?
    "team",  # who is on the team?
    "roles",  # which roles or cards are in play?
    "seating",  # who sits where?
    "house_rules",
    "time_left",
    "speaker",  # whose turn is it to speak?
    # the record: of `quest`, or else the latest
    "quest_team",  # who went on quest two?
    "quest_result",  # how many Fails on the first quest? did quest two pass?
    "quest_leader",
    "rejecters",  # who rejected the last team?
    "approvers",
    "last_vote",
    "player_quests",  # which quests has `seat` been on?
    "lady",  # who has the Lady? whom did she check?
    "excalibur",
    "loyalty",  # have the Lancelots switched?
    "open_quests",
    # the rules in force
    "how_to_play",
    "explain",  # what does `extra` (a role or module) do or see?
    "leader_on_team",  # can the leader pick themselves?
    "good_can_fail",
    "evil_can_succeed",
    "tie",
    "one_fail",  # does one Fail always fail a quest?
    "three_successes",  # has Good won after three?
    "fifth_rejection",
    "voting",  # who votes? can I abstain? how many approvals do we need?
    "show_cards",  # can I show my card? may I lie?
    "assassination",
    # the narrator
    "help",  # what can I say?
    "tip",
    "secret",  # who is Merlin? is Ben lying? whom should I pick?
]

Order = Literal[
    "undo",
    "redo",
    "new_game",
    "redeal",
    "abandon",
    "repeat",
    "stop",  # stop talking
    "pause",
    "resume",  # also unmute, carry on
    "mute",  # keep listening, but reply on screen only
    "yes",
    "no",
    "insist",  # we recounted, it stands
    "speaking_round",  # start it
    "next_speaker",
    "clockwise",
    "counterclockwise",
    "stop_timer",
    "slower",
    "faster",
    "louder",
    "quieter",
    "longer_pauses",
    "shorter_pauses",
    "teaching",  # we're new; teach us
    "brisk",  # we're regulars
    "normal",
    "thumps_on",
    "thumps_off",
    "sound_check",  # can you hear me?
    "quit",
]


@dataclass(frozen=True)
class Ask:
    ask: Topic
    quest: int | None = None
    seat: int | None = None
    extra: str | None = None  # a key of ROLES or one of MODULES


@dataclass(frozen=True)
class Do:
    order: Order


@dataclass(frozen=True)
class Timer:
    timer: int  # seconds; 0 for the usual length


@dataclass(frozen=True)
class Fix:
    """What an earlier move should have been. With no quest, the latest move of that kind."""

    fix: Team | Vote | Quest
    quest: int | None = None
    attempt: int | None = None  # which proposal of that quest, from 1; else its last


@dataclass(frozen=True)
class Players:
    """A count ("seven players"), or typed names, clockwise."""

    players: int | tuple[str, ...]


@dataclass(frozen=True)
class AddPlayer:
    add_player: str  # "" for one who goes by seat number
    after: int | None = None


@dataclass(frozen=True)
class DropPlayer:
    drop_player: int


@dataclass(frozen=True)
class Extras:
    """Roles, role sets and modules, as `Table.choosing` takes them."""

    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()


@dataclass(frozen=True)
class Preset:
    rules: str  # a key of PRESETS


@dataclass(frozen=True)
class HouseRule:
    rule: str  # a field of Rules
    value: bool | int | str


ANSWERS = (Do("yes"), Do("no"), Do("insist"))

SetUp = Players | AddPlayer | DropPlayer | Extras | Preset | HouseRule
Meaning = Move | Ask | Do | Timer | Fix | SetUp


def as_json(meaning: Meaning) -> dict[str, Any]:
    """The `means` object that other programs read."""
    if isinstance(meaning, Do):
        return {meaning.order: True}
    given = {name: value for name, value in vars(meaning).items() if value is not None}
    if isinstance(meaning, Fix):
        given["fix"] = as_json(meaning.fix)
    name = "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in type(meaning).__name__)
    return given or {name[1:]: True}
