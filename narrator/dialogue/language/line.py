"""Text to tokens, and tokens to the edges that templates are matched against.

Case, accents, width, punctuation and digits are evened out here. A token can then be read in several
ways, and the templates decide: as itself, as a filler to pass over, or as one of these kinds of word:

    @player   a player's name; yields the seat
    @digits   a number in figures; yields it
    @pause    no word, but a comma or the like
    @name     a few words that could be a new name; yields them as typed
    @rest     all that is left of the line; yields it as typed
"""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from anyascii import anyascii

from narrator.dialogue.language.grammar import GRAMMAR
from narrator.dialogue.language.templates import Edges, Matches, Node, Scan

_PUNCTUATION = GRAMMAR.words["punctuation"]
_BREAK = "\u200b"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0980-\u0eff"
_APOSTROPHES = "'’‘ʼ`´＇"
_WORD = rf"(?:[^\W\d_ʼ]|[{_MARKS}]|(?<=[^\W\d])[{_APOSTROPHES}](?=[a-zA-Z]))+"
_TOKEN = re.compile(rf"\d+(?:(?i:{_PUNCTUATION['ordinal_endings']})\b)?|{_WORD}|[&+#]")
_STRAIGHT = str.maketrans(dict.fromkeys(_APOSTROPHES, "'"))
_INVISIBLE = str.maketrans("", "", "\u200b\u00ad\ufeff")
_PAUSE = re.compile(r"[,;:.!?、。/\n]")
_DASH = re.compile(r"\s*[-‐‑–—−－/]\s*|[:：]")
_NAME_WORDS = 5


@dataclass(frozen=True, slots=True)
class Token:
    key: str  # the word as templates know it
    typed: str = ""
    gap: str = " "  # what follows it, up to the next token
    seat: int = 0  # the player it names

    @property
    def pause(self) -> bool:
        return self.gap != " " and bool(_PAUSE.search(unicodedata.normalize("NFKC", self.gap)))


def fold(text: str) -> str:
    """Lower-case ASCII letters and digits."""
    return "".join(filter(str.isalnum, text if text.isascii() else anyascii(text))).lower()


def split(text: str) -> list[Token]:
    """The bare words of a text."""
    text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    if not text.isascii():  # Chinese and its neighbours have no spaces, so each syllable is a word
        text = "".join(_BREAK + c + _BREAK if unicodedata.east_asian_width(c) == "W" else c for c in text)
    found = list(_TOKEN.finditer(text))
    ends = [*(match.start() for match in found[1:]), len(text)]
    return [
        Token(_key(match[0]), match[0], text[match.end() : end].replace(_BREAK, ""))
        for match, end in zip(found, ends, strict=False)
    ]


def _key(word: str) -> str:
    respell: dict[str, str] = GRAMMAR.words["respell"]
    return respell.get(word.lower().translate(_STRAIGHT)) or respell.get(folded := fold(word), folded)


def as_typed(tokens: list[Token]) -> str:
    return "".join(token.typed + token.gap for token in tokens[:-1]) + tokens[-1].typed


def name_words(name: str) -> tuple[str, ...]:
    """A name as the listeners get it: words of ASCII letters."""
    words = [token.key for token in split(name)]
    spelt = [_key(digit) for word in words for digit in (word if word.isdigit() else [word])]
    return tuple(word for word in spelt if word.isalpha())


@lru_cache(maxsize=16)
def _spellings(names: tuple[str, ...]) -> dict[str, int]:
    """Each way to type a name that fits only one player, without its spaces. The exact way wins."""
    ways: list[dict[str, set[int]]] = [defaultdict(set) for _ in range(3)]
    parts, folded, exact = ways
    for seat, name in enumerate(names, 1):
        tokens = split(name)
        exact[_exact(tokens)].add(seat)
        folded["".join(token.key for token in tokens)].add(seat)
        folded["".join(name_words(name))].add(seat)
        for token in tokens:
            if len(token.typed) > 2 and token.key not in GRAMMAR.vocabulary:
                parts[token.key].add(seat)
    merged = {spelling: seats for way in ways for spelling, seats in way.items()}
    return {spelling: min(seats) for spelling, seats in merged.items() if spelling and len(seats) == 1}


def _exact(tokens: list[Token]) -> str:
    return "=" + "".join([token.typed for token in tokens]).casefold()


@lru_cache(maxsize=16)
def _longest(names: tuple[str, ...]) -> int:
    return 1 + max((len(split(name)) for name in names), default=0)


def tokenize(text: str, names: tuple[str, ...], limit: int) -> list[Token]:
    """The first `limit` words, with each player's name as one token."""
    words = [part for token in split(text)[:limit] for part in _uncontracted(token, names)]
    tokens: list[Token] = []
    while words:
        size, seat = _name_at(words, names)
        named, words = words[:size], words[size:]
        key = named[0].key if size == 1 else ""
        tokens.append(Token(key, as_typed(named), named[-1].gap, seat) if seat else named[0])
    return _with_punctuation(tokens)


def _uncontracted(token: Token, names: tuple[str, ...]) -> list[Token]:
    """Splits "Ben's", and "Bens" too, into "Ben is"."""
    straight, spellings = token.typed.translate(_STRAIGHT), _spellings(names)
    typed = straight.lower()
    if token.key in spellings or typed in GRAMMAR.words["contractions"] or typed in GRAMMAR.words["respell"]:
        return [token]
    stem, _, ending = straight.rpartition("'")
    if not stem and token.key not in GRAMMAR.vocabulary and token.key[:-1] in spellings:
        stem, ending = token.typed[:-1], typed[-1]
    word = GRAMMAR.words["endings"].get(ending.lower())
    if not (stem and word):
        return [token]
    return [Token(_key(stem), stem, ""), Token(word, token.typed[len(stem) :], token.gap)]


def _name_at(words: list[Token], names: tuple[str, ...]) -> tuple[int, int]:
    """The longest name that the words begin with: "Mary Jane" is one player, "Mary, Jane" two."""
    spellings, found = _spellings(names), (1, 0)
    for size in range(1, min(len(words), _longest(names)) + 1):
        run = words[:size]
        seat = spellings.get(_exact(run)) or spellings.get("".join([token.key for token in run]))
        # "A man" is not Aman, but "Mary Ann" is Maryann.
        everyday = size > 1 and all(token.key in GRAMMAR.vocabulary for token in run)
        if seat and not (everyday and len(split(names[seat - 1])) == 1):
            found = size, seat
        if run[-1].pause and run[-1].gap.strip() != ".":
            break
    return found


def _with_punctuation(tokens: list[Token]) -> list[Token]:
    """The three places where punctuation changes what the words mean."""
    tallies = []
    for at, (token, following) in enumerate(pairwise([*tokens, Token("")])):
        opens = at == 0 or tokens[at - 1].pause
        if (
            token.key == _PUNCTUATION["no"]
            and opens
            and (token.pause or following.key in _PUNCTUATION["after_no"])
        ):
            tokens[at] = replace(
                token, key=_PUNCTUATION["exclaimed_no"]
            )  # "no, one fail" is not "no one fail"
        elif at == 0 and token.seat and token.pause and token.key in GRAMMAR.also_names:
            tokens[at] = replace(token, key="")  # "Will, Ben and Carol go" is not a question
        elif token.typed.isdigit() and following.typed.isdigit() and _DASH.fullmatch(token.gap):
            tallies.append(at + 1)
    if len(tallies) == 1:  # "4-3" is a tally, but "1-3-5" a team
        tokens.insert(tallies[0], Token(_PUNCTUATION["tally"], gap=""))
    return tokens


def scan(tokens: list[Token]) -> Scan:
    edges: Edges = [{} for _ in range(len(tokens) + 1)]
    rest = ""
    for at in reversed(range(len(tokens))):
        token = tokens[at]
        rest = token.typed + token.gap + rest
        here: dict[str, Matches] = {token.key: [(at + 1, ())], "@rest": [(len(tokens), (("", rest),))]}
        if at and tokens[at - 1].pause:
            here["@pause"] = [(at, ())]
        if token.seat:
            here["@player"] = [(at + 1, (("", token.seat),))]
        if token.typed.isdecimal() and len(token.typed) < 6:
            here["@digits"] = [(at + 1, (("", int(token.typed)),))]
        for end in range(at + 1, min(at + _NAME_WORDS, len(tokens)) + 1):
            if not _could_be_name(tokens[end - 1], first=end == at + 1):
                break
            here["@name"] = [*here.get("@name", ()), (end, (("", as_typed(tokens[at:end])),))]
            if tokens[end - 1].pause:
                break
        negated = at and tokens[at - 1].key == _PUNCTUATION["not"]
        stutter = token.key in GRAMMAR.stutters and token.key in edges[at + 1]
        if stutter or (is_filler(token) and not negated):
            for key, matches in edges[at + 1].items():
                if key not in ("@rest", "@pause"):
                    here[key] = [*here.get(key, ()), *matches]
        edges[at] = here
    return Scan(edges, max((at + 1 for at, token in enumerate(tokens) if not is_filler(token)), default=0))


def is_filler(token: Token) -> bool:
    return token.key in GRAMMAR.fillers and not token.seat


def _could_be_name(token: Token, first: bool) -> bool:
    if token.typed.isdigit():
        return not first
    marked = not first if len(token.typed) == 1 else token.typed.istitle()  # an initial, or a capital
    return marked or bool(token.seat) or not is_everyday(token)


def is_everyday(token: Token) -> bool:
    return token.key in GRAMMAR.vocabulary and token.key not in GRAMMAR.also_names


def occurrences(part: Node, line: Scan) -> list[tuple[int, int]]:
    """Where a template occurs in a line: each start, with its furthest end."""
    return [
        (at, max(end for end, _ in matches))
        for at, words in enumerate(line.edges)
        if not part.first.isdisjoint(words) and (matches := part.match(line, at))
    ]
