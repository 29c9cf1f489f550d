"""Slips of the tongue: "Ben and Emma, sorry, Frank rejected" is "Ben and Frank rejected".

A correction runs parallel to the words that it replaces: a name for a name, a number for a number.
Failing that, the speaker has started again.
"""

from dataclasses import dataclass

from narrator.dialogue.language.grammar import GRAMMAR
from narrator.dialogue.language.line import Token, is_filler, occurrences, scan
from narrator.dialogue.language.templates import Scan

_LIKE = {word: kind for kind, words in GRAMMAR.words["alike"].items() for word in words.split()}


@dataclass(frozen=True)
class Correction:
    slip: list[Token]
    mended: list[list[Token]]  # the line with the correction in the slip's place, likeliest first
    restart: list[Token]  # the correction alone; empty where the marker is too weak for that


def find_correction(tokens: list[Token], line: Scan) -> Correction | None:
    """The last correction in the line, if there is one."""
    strong = occurrences(GRAMMAR.parts["correction"], line)
    markers = strong or occurrences(GRAMMAR.parts["weak_correction"], line)
    if not markers:
        return None
    end = max(end for _, end in markers)
    start = min(start for start, other in markers if other == end)
    slip, fix = ([token for token in part if not is_filler(token)] for part in (tokens[:start], tokens[end:]))
    if not fix or not all(token.seat or token.key in GRAMMAR.vocabulary for token in slip):
        return None
    if occurrences(GRAMMAR.parts["doubt"], scan(slip)):
        return None
    before, after = _shapes(slip), _shapes(fix)
    mended = [slip[:at] + fix for at in range(len(slip)) if before[at:] == after[: len(slip) - at]][:1]
    restated = {0, *(end for end, _ in GRAMMAR.parts["restating"].match(scan(fix), 0))}
    if len(fix) - 1 in restated and after[-1] in ("number", "name") and before.count(after[-1]) == 1:
        at = before.index(after[-1])  # "two fails, sorry, it's one"
        mended.append([*slip[:at], fix[-1], *slip[at + 1 :]])
    return Correction(slip, mended, tokens[end:] if strong else [])


def _shapes(tokens: list[Token]) -> list[str]:
    return ["name" if token.seat else _LIKE.get(token.key, token.key) for token in tokens]
