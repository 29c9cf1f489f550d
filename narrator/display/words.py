"""Small pieces of wording that every display shares."""

from collections.abc import Iterable, Sequence

from narrator import locales
from narrator.game.table import Table

WORDS = locales.load("display")


def name(table: Table, seat: int) -> str:
    return table.names[seat - 1] or str(WORDS["seat"].format(seat=seat))


def listed(items: Iterable[object]) -> str:
    """ "A, B and C"."""
    *most, last = [str(item) for item in items] or [""]
    return f"{WORDS['comma'].join(most)}{WORDS['and']}{last}" if most else last


def names(table: Table, seats: Iterable[int]) -> str:
    return listed(name(table, seat) for seat in seats)


def dotted(items: Iterable[str]) -> str:
    return str(WORDS["dot"].join(filter(None, items)))


def counted(forms: Sequence[str], count: int, **fields: object) -> str:
    """`forms` are for none, one and many."""
    return forms[min(count, 2)].format(count=count, **fields)


def extra(key: str) -> str:
    """The name of a role, a side, a role set or a module."""
    return str(WORDS["extra"].get(key, key))


def printable(text: str) -> str:
    """One line that cannot move a terminal's cursor, or turn the text around it backwards."""
    if text.isprintable():
        return text
    return "".join(" " if each.isspace() else each for each in text if each.isprintable() or each.isspace())
