"""Plain news of a speaker, microphone or voice, in the locale's words."""

import sys
from dataclasses import dataclass

from narrator import locales


@dataclass(frozen=True)
class Notice:
    text: str  # trouble with a device or voice and its fix, or that the trouble is over
    spoken: str = ""  # a few words to say aloud as well, where the table would not otherwise notice


def notice(subject: str, what: str, **details: object) -> Notice:
    words = locales.load("devices")[subject]
    fixes = locales.load("devices")["fix"]["voice" if subject == "voice" else "library"]
    text = words[what].format(fix=fixes.get(sys.platform, fixes["other"]), **details)
    return Notice(text, words.get("spoken", {}).get(what, ""))
