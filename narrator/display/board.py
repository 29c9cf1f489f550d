"""What lies on the table, in words: the terminal, the page and the history all draw from here."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from narrator.display.words import WORDS, counted, dotted, extra, name
from narrator.game.modules import loyalty_deck
from narrator.game.roles import FILLERS, ROLES
from narrator.game.rules import QUESTS, TEAM_SIZES
from narrator.game.state import Game, Proposal
from narrator.game.table import MODULES, Table

_BOARD = WORDS["board"]
_CHOOSING = ("proposal", "vote")


@dataclass(frozen=True)
class Spot:
    """One place on the quest track."""

    quest: int
    size: int
    state: str  # "succeeded", "failed", "current", or "" for one still to come
    note: str


def seated(game: Game) -> bool:
    """During set-up there may be no table to draw yet."""
    return game.table.players in TEAM_SIZES


def headline(game: Game, paused: bool = False) -> tuple[str, str]:
    """A title, and what the table does next."""
    if game.reason:
        return WORDS["winner"][game.winner or "abandoned"], WORDS["reason"][game.reason]
    key: str = game.phase
    deck = loyalty_deck(game)
    if paused:
        key = "paused"
    elif key == "proposal" and not _quest_known(game):
        key = "targeting"
    elif key == "proposal" and game.forced:
        key = "forced"
    elif key == "loyalty" and deck and deck.face_up:
        key = "loyalty_face_up"
    elif key == "assassination" and "tristan" in game.table.roles:
        key = "lovers"
    title, step = WORDS["headline"][key]
    if game.phase == "setup":
        return title, step
    lady = name(game.table, game.lady_holders[-1]) if game.lady_holders else ""
    leader = name(game.table, game.leader)
    return title.format(quest=game.quest), step.format(leader=leader, size=game.team_size, lady=lady)


def _quest_known(game: Game) -> bool:
    return game.quest_picked or len(game.open_quests) == 1


def track(game: Game) -> list[Spot]:
    played = {each.quest: each for each in game.quests}
    under_way = game.phase in (*_CHOOSING, "quest") and _quest_known(game)
    spots = []
    for quest in QUESTS:
        state = "current" if under_way and quest == game.quest else ""
        note = _BOARD["needs_two"] if game.table.fails_needed(quest) > 1 else ""
        if result := played.get(quest):
            state = "succeeded" if result.succeeded else "failed"
            note = counted(_BOARD["fails"], result.fails) if result.fails else ""
        spots.append(Spot(quest, game.table.team_size(quest), state, note))
    return spots


def warning(game: Game) -> str:
    if game.phase not in _CHOOSING or not game.last_chance:
        return ""
    return str(_BOARD["forced" if game.forced else "last_chance"])


def marks(game: Game, seat: int, speaker: int | None = None) -> list[str]:
    """The tokens in front of one seat, as keys of the `mark` words."""
    playing = game.phase not in ("setup", "over")
    held = {
        "leader": playing and seat == game.leader,
        "team": seat in (game.team or ()),
        "speaker": seat == speaker,
        "lady": playing and (seat,) == game.lady_holders[-1:],
        "excalibur": seat == game.excalibur,
        "revealer": seat == game.revealer,
        "servant_guess": seat == game.servant_guess,
        "target": seat in game.targets,
    }
    return [mark for mark, holds in held.items() if holds]


def cards(held: Iterable[tuple[str, int]]) -> str:
    shown = (
        _BOARD["copies"].format(role=extra(card), count=count) if count > 1 else extra(card)
        for card, count in held
    )
    return str(WORDS["comma"].join(shown))


def in_play(table: Table) -> list[str]:
    """Each side's cards, then the modules."""
    lines = []
    for side in FILLERS:
        held = Counter(card for card in table.deck if ROLES[card].side == side)
        lines.append(_BOARD["deck"].format(side=extra(side), cards=cards(held.items())))
    modules = dotted(extra(module) for module in MODULES if module in table.modules)
    return [*lines, modules] if modules else lines


def facts(game: Game) -> list[str]:
    """What the modules have put on the record."""
    table, lines = game.table, []
    for check in game.lady_checks:
        if check.checked:
            who = {"holder": name(table, check.holder), "checked": name(table, check.checked)}
            line = _BOARD["lady_claim" if check.claim else "lady_check"]
            lines.append(line.format(side=extra(check.claim or ""), **who))
    switches = [(played.quest, played.switched) for played in game.quests] + [(game.quest, game.switched)]
    for quest, seat in switches:
        if seat:
            lines.append(_BOARD["excalibur_used"].format(quest=quest, seat=name(table, seat)))
    if game.loyalty and (deck := loyalty_deck(game)):
        turned = [
            _BOARD["loyalty_card"].format(quest=quest, card=loyalty_card(card))
            for quest, card in enumerate(game.loyalty, deck.first_quest)
        ]
        lines.append(_BOARD["loyalty"].format(cards=WORDS["comma"].join(turned)))
    if game.servant_found is not None:
        lines.append(_BOARD["servant_found" if game.servant_found else "servant_missed"])
    return lines


def loyalty_card(card: bool | None) -> str:
    return str(_BOARD["unknown" if card is None else "switch" if card else "blank"])


def attempts(game: Game) -> list[tuple[int, Proposal]]:
    """Each proposal, with its number among those of its quest."""
    made: Counter[int] = Counter()
    numbered = []
    for proposal in game.proposals:
        made[proposal.quest] += 1
        numbered.append((made[proposal.quest], proposal))
    return numbered


def tally(table: Table, approvals: int) -> str:
    return str(WORDS["grid"]["tally"].format(approvals=approvals, rejections=table.players - approvals))
