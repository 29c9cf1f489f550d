"""Respells a line so that an English voice says it well. What is shown on screen is not changed.

Names in other scripts become Latin letters; signs that an engine would take for commands are dropped; then
the locale's patterns apply.
"""

import re
import unicodedata

from anyascii import anyascii

from narrator import locales
from narrator.storage import models

_FOREIGN_WORD = re.compile(r"[^\s!-@]*[^\x00-\xff][^\s!-@]*")
_NOT_SPEECH = re.compile(r"[^\w .,;:!?'%&+-]|_")


def pronounceable(text: str, voice: str) -> str:
    rules = locales.load("pronunciation")
    text = _respelled(unicodedata.normalize("NFKC", text), rules["punctuation"])
    text = _FOREIGN_WORD.sub(lambda word: _respelled(anyascii(word[0]), rules["transliterated"]), text)
    patterns = rules["piper" if voice in models.VOICES else "system"] | rules["words"]
    return " ".join(_respelled(_NOT_SPEECH.sub(" ", text), patterns).split())


def _respelled(text: str, patterns: dict[str, str]) -> str:
    for pattern, spelling in patterns.items():
        text = re.sub(pattern, spelling, text)
    return text
