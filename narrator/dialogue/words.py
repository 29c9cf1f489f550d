"""Fills in the lines of `lines.toml` for one table, and cuts them into sentences."""

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from narrator import locales
from narrator.game.table import Table
from narrator.preferences import Preferences
from narrator.script import Cue

_BREAK = re.compile(r"(?<=[.?!]) +| *\| *")


def entry(key: str) -> Any:
    """The line, list or table at a dotted key; None if there is none."""
    found: Any = locales.load("lines")
    for part in key.split("."):
        found = found.get(part) if isinstance(found, dict) else None
    return found


def joined(items: Sequence[str], link: str = "and") -> str:
    if len(items) < 2:
        return "".join(items)
    return str(entry(f"words.{link}")).format(entry("words.comma").join(items[:-1]), items[-1])


def text_of(cues: Sequence[Cue]) -> str:
    return " ".join(cue.text for cue in cues)


def _number(number: int) -> str:
    spelt = entry("words.numbers")
    return str(spelt[number] if 0 <= number < len(spelt) else number)


def _counted(count: int, thing: str) -> str:
    return str(entry(f"counted.{thing}")[min(count, 2)]).format(_number(count))


def _time(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    parts = [_counted(minutes, "minutes")] if minutes else []
    return joined(parts + ([_counted(rest, "seconds")] if rest or not minutes else []))


@dataclass(frozen=True)
class Words(string.Formatter):
    table: Table
    preferences: Preferences

    def __call__(self, key: str, /, **details: Any) -> list[Cue]:
        return self.sentences(self._template(key), **details)

    def sentences(self, template: str, /, **details: Any) -> list[Cue]:
        # Cut before filling in, so that a name is never cut, whatever it holds.
        cues, opens = [], True
        for part in filter(None, _BREAK.split(template)):
            text = self._fill(part, details)
            cues.append(Cue(text[:1].upper() + text[1:] if opens else text))
            opens = part[-1] in ".?!"
        return cues

    def phrase(self, key: str, /, **details: Any) -> str:
        return self._fill(self._template(key), details)

    def in_full(self) -> Words:
        """For answers and recaps, which lack the context that makes a brisk line clear."""
        return Words(self.table, replace(self.preferences, style="normal"))

    def _template(self, key: str) -> str:
        brisk = entry(f"brisk.{key}") if self.preferences.style == "brisk" else None
        template = entry(key) if brisk is None else brisk
        assert isinstance(template, str), f"no line {key}"
        return template

    def _fill(self, template: str, details: dict[str, Any]) -> str:
        sign = entry(f"words.{self.table.rules.night_signal}")
        return self.vformat(
            template, (), {"wake": self.preferences.wake.capitalize(), "sign": sign, **details}
        )

    def format_field(self, value: Any, format_spec: str) -> str:
        kind, _, link = format_spec.partition("/")
        items = list(value) if isinstance(value, list | tuple | range) else [value]
        if kind == "who" and any(self.table.names[seat - 1] for seat in items):
            named = [
                self.table.names[seat - 1] or entry("words.seat").format(_number(seat)) for seat in items
            ]
            return joined(named, link or "and")
        if kind in ("who", "quest"):
            noun = "seat" if kind == "who" else "quest"
            several = len(items) > 1 and not link
            numbers = joined([_number(item) for item in items], link or "and")
            return str(entry(f"words.{noun}s" if several else f"words.{noun}")).format(numbers)
        return joined([_item(item, kind) for item in items], link or "and")


def _item(value: Any, kind: str) -> str:
    if kind == "n":
        return _number(value)
    if kind == "the":
        return str(entry(f"names.{value}"))
    if kind == "called":
        return str(entry(f"names.{value}")).removeprefix(entry("words.article"))
    if kind == "time":
        return _time(value)
    return _counted(value, kind) if kind else str(value)
