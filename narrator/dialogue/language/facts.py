"""Helpers for reading the facts that a template found."""

from typing import Any

from narrator.dialogue.language.templates import Facts
from narrator.game.illegal import require


def every(facts: Facts, name: str) -> tuple[Any, ...]:
    return tuple(value for key, value in facts if key == name)


def one(facts: Facts, name: str) -> Any:
    """The value of a fact, or None. It may be said twice, but not in two ways."""
    return agreed(*every(facts, name))


def agreed(*values: Any) -> Any:
    given = {value for value in values if value is not None}
    require(len(given) <= 1, "contradiction")
    return given.pop() if given else None


def clauses(facts: Facts) -> list[Facts]:
    """The runs of facts that each end in `{end}`, and any that are left over."""
    runs: list[Facts] = [()]
    for fact in facts:
        if fact[0] == "end":
            runs.append(())
        else:
            runs[-1] += (fact,)
    return [run for run in runs if run]
