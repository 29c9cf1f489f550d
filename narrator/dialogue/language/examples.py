"""Things worth saying right now, with the table's own names and numbers."""

from collections.abc import Iterator
from typing import Any

from narrator.dialogue.language.grammar import GRAMMAR, conditions
from narrator.dialogue.language.understanding import understand
from narrator.dialogue.position import Position
from narrator.game.rules import EVIL_SEATS
from narrator.locales import load

_MOST = 4


def examples(position: Position) -> list[str]:
    """Two to four callouts, without the wake word. Each would be accepted as it stands."""
    holding, blanks = conditions(position), _blanks(position)
    found: list[str] = []
    for when, sentences in load("callouts_help")["now"].items():
        if holding.issuperset(when.split()):
            for sentence in _filled(sentences, blanks):
                if len(found) < _MOST and sentence not in found and understand(sentence, position).meaning:
                    found.append(sentence)
    return found


def _filled(sentences: list[str], blanks: dict[str, Any]) -> Iterator[str]:
    for sentence in sentences:
        try:
            yield sentence.format_map(blanks)
        except KeyError:  # it is about a player, and there is none to name
            continue


def _blanks(position: Position) -> dict[str, Any]:
    game, table, words = position.game, position.game.table, load("callouts_help")["words"]
    if table.players not in EVIL_SEATS:
        return {}
    numbers = GRAMMAR.words["alike"]["number"].split()

    def name(seat: int) -> str:
        return table.names[seat - 1] or str(words["seat"].format(numbers[seat]))

    def listed(seats: list[int]) -> str:
        if len(seats) == 1:
            return name(seats[0])
        unnamed = not any(table.names)
        *most, last = [numbers[seat] if unnamed else name(seat) for seat in seats]
        text: str = words["list"].format(", ".join(most), last)
        return words["seats"].format(text) if unnamed else text

    around = [table.after(game.leader, steps) for steps in range(table.players)]
    others = [seat for seat in (*around[1:], game.leader) if seat not in game.lady_holders]
    missing = [seat for seat in around if seat not in position.so_far]
    mates = [seat for seat in game.team or around if seat not in (game.leader, game.excalibur)]
    majority = table.players // 2 + 1
    return {
        "team": listed(around[: game.team_size]),
        "rest": listed(missing[: max(1, game.team_size - len(position.so_far))]),
        "player": name(others[0]),
        "mate": name((*mates, game.leader)[0]),
        "majority": numbers[majority],
        "minority": numbers[table.players - majority],
        "quest": numbers[(*game.open_quests, game.quest)[0]],
    }
