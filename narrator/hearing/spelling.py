"""Spells a word that Vosk doesn't know with words that it does: "xiaoming" as "shao ming".

The word is cut into pieces in every way, each piece may be respelt by the language's rules, and the ways
with the fewest pieces and changes are kept. They need only be nearer to this name than to the others.
"""

import re
from collections.abc import Callable
from functools import cache

from narrator import locales

Words = tuple[str, ...]

_KEPT = 4
_LONGEST_PIECE = 12
_CHANGE = 0.4  # each cost is in pieces
_DROPPED_LETTER = 1.2


def numbers() -> list[str]:
    """From nought."""
    words: str = locales.load("callouts_words")["alike"]["number"]
    return words.split()


def spellings(word: str, known: Callable[[str], bool]) -> list[Words]:
    if known(word):
        return [(word,)]

    @cache
    def ways(start: int) -> list[tuple[float, Words]]:
        if start == len(word):
            return [(0, ())]
        options: list[tuple[int, float, Words]] = [(start + 1, _DROPPED_LETTER, ())]
        for end in range(start + 1, min(len(word), start + _LONGEST_PIECE) + 1):
            for piece, cost in _respelt(word[start:end]).items():
                if _sayable(piece) and known(piece):
                    options.append((end, 1 + cost, (piece,)))
        return sorted(
            {(cost + more, head + rest) for end, cost, head in options for more, rest in ways(end)}
        )[: 2 * _KEPT]

    return list(dict.fromkeys(words for _, words in ways(0) if words))[:_KEPT]


def _respelt(letters: str) -> dict[str, float]:
    costs = {letters: 0.0}
    for pattern, *replacements in locales.load("hearing")["respellings"]:
        for piece, cost in list(costs.items()):
            for replacement in replacements:
                costs.setdefault(re.sub(pattern, replacement, piece), cost + _CHANGE)
    return costs


def _sayable(piece: str) -> bool:
    """Vosk's short words are mostly abbreviations, which it expects letter by letter."""
    language = locales.load("hearing")
    if len(piece) < 3:
        return piece in language["short_words"].split()
    return any(letter in language["vowels"] for letter in piece)
