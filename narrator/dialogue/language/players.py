"""Names as people type them: a list of players, one player, and the wake word."""

import re
import unicodedata

from narrator.dialogue.language.grammar import GRAMMAR
from narrator.dialogue.language.line import Token, scan, split, tokenize
from narrator.game.illegal import require

MAX_NAME = 40
_AND = re.escape(GRAMMAR.words["punctuation"]["and"])
_SEPARATOR = re.compile(rf"[,;，；、،\r\n\t\u2028]|(?<![^\s,])(?:{_AND}|&)(?!\S)", re.IGNORECASE)
_QUOTES = '"“”„«»\ufeff\u200b '
_JOINERS = "\u200c\u200d"  # the only invisible characters that some scripts need


def read_players(text: str) -> int | tuple[str, ...]:
    """A count, or names in order. Raises `Illegal`."""
    count = _whole_value("count", split(text))
    if count is not None:
        return count
    text = text.strip().rstrip("。")
    if text.endswith(".") and not re.search(r"\b\w\.$", text):  # a sentence's end, not an initial
        text = text[:-1]
    parts = [part for part in _SEPARATOR.split(text) if part.strip(_QUOTES)]
    if len(parts) <= 2 and not re.search(r"[,;，；、\n]", text):  # "Alice Ben Carol David and Emma"
        parts = [word for part in parts for word in part.split()]
    names = tuple(map(read_name, parts))
    seen = set()
    for name in names:
        same = unicodedata.normalize("NFKC", name).casefold().replace(" ", "")
        require(same not in seen, "same_name", name=name)
        seen.add(same)
    return names


def read_name(text: str) -> str:
    name = re.sub(r"[^\S\x1c-\x1f\x85]+", " ", unicodedata.normalize("NFC", text)).strip(_QUOTES)
    require(len(name) <= MAX_NAME, "name_too_long", limit=MAX_NAME)
    shown = "".join(letter for letter in name if letter.isprintable() or letter in _JOINERS)
    require(shown == name and any(map(str.isalpha, name)), "name_unusable", name=shown)
    return name


def find_seat(text: str, names: tuple[str, ...]) -> int | None:
    """The seat that a name or a number stands for."""
    tokens = tokenize(text, tuple(names), MAX_NAME)
    seat = tokens[0].seat if len(tokens) == 1 and tokens[0].seat else _whole_value("seat", tokens)
    return seat if seat and seat <= len(names) else None


def _whole_value(part: str, tokens: list[Token]) -> int | None:
    line = scan(tokens[:MAX_NAME])
    found = GRAMMAR.parts[part].match(line, 0)
    return next((facts[0][1] for end, facts in found if end == len(tokens)), None)


def strip_wake(text: str, wake: str) -> str:
    """The text without a wake word that opens or closes it."""
    words, wanted = split(text), "".join(token.key for token in split(wake))
    greetings = GRAMMAR.words["greetings"].split()
    opening = next((at for at, word in enumerate(words) if word.key not in greetings), 0)
    sizes = range(1, len(split(wake)) + 2)

    def says_wake(tokens: list[Token]) -> bool:
        return "".join(token.key for token in tokens) == wanted

    for start in range(opening + 1):
        for size in sizes:
            if says_wake(words[start : start + size]):
                return _joined(words[start + size :])
    for size in sizes:
        if len(words) > size and says_wake(words[-size:]):
            return _joined(words[:-size]).rstrip(" ,") + "?" * ("?" in words[-1].gap)
    return text


def _joined(tokens: list[Token]) -> str:
    return "".join(token.typed + token.gap for token in tokens).strip()
