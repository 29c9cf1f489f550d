"""Names that a listener would mix up with each other, with a game word or with the wake word.

Spellings are reduced to a rough sound by the language's own rules, which keep the first vowel:
John and Jon are one sound, Ben and Dan are two.
"""

import re
from collections.abc import Sequence

from narrator.dialogue.language.grammar import GRAMMAR
from narrator.dialogue.language.line import name_words


def _sound(text: str) -> str:
    sound = "".join(name_words(text))
    for pattern, replacement in GRAMMAR.words["sounds"]:
        sound = re.sub(pattern, replacement, sound)
    return sound


def name_clashes(names: Sequence[str], wake: str) -> list[tuple[str, str]]:
    """Each name that clashes, with what it sounds like. Of two names, the later is reported."""
    words = [word.strip() for word in GRAMMAR.words["game_words"].split(",")]
    taken = {_sound(word): word for word in (*words, wake)}
    clashes = []
    for name in names:
        if sound := _sound(name):
            if sound in taken:
                clashes.append((name, taken[sound]))
            taken.setdefault(sound, name)
    return clashes
