"""Roles and modules as they are written after `--roles` and `--with`."""

from difflib import get_close_matches

from narrator.dialogue.language.facts import every
from narrator.dialogue.language.grammar import GRAMMAR
from narrator.dialogue.language.line import as_typed, scan, split
from narrator.dialogue.language.templates import Facts
from narrator.game.illegal import Illegal
from narrator.game.roles import CHOOSABLE
from narrator.game.table import MODULES, ROLE_SETS

_KNOWN = (*CHOOSABLE, *MODULES, *ROLE_SETS)


def read_extras(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """What to add and what to remove, as `Table.choosing` takes them. Raises `Illegal`."""
    tokens = split(text)
    line, at = scan(tokens), 0
    facts: Facts = ()
    while at < len(tokens):
        found = GRAMMAR.parts["extra"].match(line, at)
        if not found:
            # A script without spaces has a token for each syllable.
            end = next(end for end in range(at, len(tokens)) if tokens[end].gap or end == len(tokens) - 1)
            word = as_typed(tokens[at : end + 1])
            raise Illegal("unknown_word", word=word, nearest=nearest_extra(word))
        at, more = max(found, key=lambda match: match[0])
        facts += more
    return chosen(facts, "add"), chosen(facts, "remove")


def chosen(facts: Facts, name: str) -> tuple[str, ...]:
    """The Assassin, servants and minions come by themselves, so naming them changes nothing."""
    return tuple(extra for extra in dict.fromkeys(every(facts, name)) if extra in _KNOWN)


def nearest_extra(word: str, likeness: float = 0.6) -> str | None:
    near = get_close_matches(word.lower(), GRAMMAR.words["extras"].split(), n=1, cutoff=likeness)
    return near[0] if near else None
