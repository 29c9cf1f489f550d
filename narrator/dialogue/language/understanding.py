"""Words to a reading.

Only a template that accounts for every word can change the game. A line that fits none is tried as
a slip and its correction, then as a question by its cue words. What is left gets a reason.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from narrator.dialogue.language.building import build
from narrator.dialogue.language.corrections import find_correction
from narrator.dialogue.language.grammar import GRAMMAR, Callout, conditions, ranked
from narrator.dialogue.language.line import Token, occurrences, scan, tokenize
from narrator.dialogue.language.templates import Facts, Scan, TooAmbiguous
from narrator.dialogue.meaning import Do
from narrator.dialogue.position import Position, Problem, Reading, weigh
from narrator.game.illegal import Illegal

MAX_CHARACTERS = 1000
MAX_WORDS = 60
_MAX_CORRECTIONS = 2
_STRANGER = 99  # the seat of a name that is not at the table
_MAY_BE_A_SLIP = ("contradiction", "vote_disagrees", "quest_disagrees")
_NOT_THE_MEND = ("team_size", "named_twice", "contradiction", "one_target")


def understand(text: str, position: Position) -> Reading:
    """What `text`, without the wake word, means at `position`, or why it changes nothing."""
    tokens = tokenize(text[:MAX_CHARACTERS], position.game.table.names, MAX_WORDS + 1)
    if len(text) <= MAX_CHARACTERS and len(tokens) <= MAX_WORDS:
        with suppress(TooAmbiguous):
            return _understand(tokens, position, asked="?" in text or "？" in text)
    return _refusal("not_understood")


def _understand(tokens: list[Token], position: Position, asked: bool) -> Reading:
    line = scan(tokens)
    reading = _mended(tokens, line, position, _MAX_CORRECTIONS)
    cut_short = line.cut_short
    if reading and asked and not _may_be_asked(reading, line):
        reading = _refusal("not_a_report")
    if reading and _reason(reading) != "not_a_report":
        return reading
    if (asked or occurrences(GRAMMAR.parts["asking"], line) or _opens_a_question(line)) and (
        question := _question(line, position)
    ):
        return question
    if reading or asked or occurrences(GRAMMAR.parts["doubt"], line):
        return _refusal("not_a_report")
    unfinished = cut_short or not line.end
    return _stranger(tokens, position) or _refusal("unfinished" if unfinished else "not_understood")


def _refusal(reason: str) -> Reading:
    return Reading(problem=Problem(reason))


def _reason(reading: Reading | None) -> str | None:
    return reading.problem.reason if reading and reading.problem else None


def _may_be_asked(reading: Reading, line: Scan) -> bool:
    """A request, as in "can you undo that?", may end in a question mark. A report may not."""
    if isinstance(reading.meaning, Do) and reading.meaning.order in ("yes", "no", "insist"):
        return False
    return reading.action == "answer" or bool(occurrences(GRAMMAR.parts["request"], line))


def _mended(tokens: list[Token], line: Scan, position: Position, corrections: int) -> Reading | None:
    whole = _whole(line, position)
    if not corrections or (whole and _reason(whole) not in _MAY_BE_A_SLIP):
        return whole
    correction = find_correction(tokens, line)
    if correction is None:
        return whole
    first = None
    restart = correction.restart if _begins_a_callout(correction.slip, position) else []
    for words in filter(None, (*correction.mended, restart)):
        reading = _mended(words, scan(words), position, corrections - 1)
        if reading and _reason(reading) not in _NOT_THE_MEND:
            return reading
        first = first or reading
    return first or whole


def _begins_a_callout(tokens: list[Token], position: Position) -> bool:
    line = scan(tokens)
    reading = _whole(line, position)
    return _reason(reading) != "not_a_report" if reading else line.cut_short or _starts(line)[-1] >= line.end


def _starts(line: Scan) -> list[int]:
    return sorted({0, *(end for end, _ in GRAMMAR.parts["lead"].match(line, 0))})


def _whole(line: Scan, position: Position) -> Reading | None:
    """The reading of the first callout that accounts for every word."""
    starts, holding = _starts(line), conditions(position)
    tail = GRAMMAR.parts["tail"]
    ends = {at for at in range(len(line.edges)) if any(end >= line.end for end, _ in tail.match(line, at))}
    openers = {word for start in starts for word in line.edges[start]}
    line.cut_short = cut_short = False
    for callout in ranked(holding):
        if callout.say.first.isdisjoint(openers):
            continue
        for start in starts:
            matches = [match for match in callout.say.match(line, start) if match[0] in ends]
            # A word that the callout can use is not a parting word: a player may be called Mate.
            furthest = max((end for end, _ in matches), default=0)
            found = [facts for end, facts in matches if end == furthest]
            if found and (reading := _agreed(list(_readings(callout, found, position, holding)))):
                return reading
        cut_short |= line.cut_short and callout.mends and callout.expected(holding)
        line.cut_short = False
    line.cut_short = cut_short
    return None


def _readings(
    callout: Callout, found: list[Facts], position: Position, holding: frozenset[str]
) -> Iterator[Reading]:
    for facts in dict.fromkeys(found):
        try:
            if meaning := build(callout, facts, position):
                yield weigh(meaning, position)
        except Illegal as illegal:
            out_of_turn = callout.kind in ("Vote", "Quest") and not callout.expected(holding)
            if out_of_turn and illegal.reason != "not_a_report":
                illegal = Illegal("wrong_phase", move=callout.kind)
            yield Reading(problem=Problem(illegal.reason, illegal.details))


def _agreed(readings: list[Reading]) -> Reading | None:
    """Words that can be taken in two legal ways are taken in neither."""
    legal = {reading for reading in readings if reading.meaning}
    if len(legal) > 1:
        return _refusal("contradiction")
    return legal.pop() if legal else next(iter(readings), None)


def _opens_a_question(line: Scan) -> bool:
    return any(GRAMMAR.parts["opening_a_question"].match(line, start) for start in _starts(line))


def _question(line: Scan, position: Position) -> Reading | None:
    """The first question all of whose cues occur in the line."""
    words = {word for edges in line.edges for word in edges}
    for callout in GRAMMAR.callouts:
        for cue in callout.cues:
            if not any(part.first.isdisjoint(words) for part in cue) and all(
                places := [occurrences(part, line) for part in cue]
            ):
                facts: Facts = ()
                for part, found in zip(cue, places, strict=True):
                    facts += max(part.match(line, found[0][0]), key=lambda match: match[0])[1]
                with suppress(Illegal):
                    return Reading(build(callout, facts, position))
    return None


def _stranger(tokens: list[Token], position: Position) -> Reading | None:
    """A report that would be clear if its one unknown word were a player."""
    unknown = [token for token in tokens if not token.seat and token.key not in GRAMMAR.vocabulary]
    if len(unknown) != 1 or len(tokens) == 1 or not unknown[0].typed.isalpha():
        return None
    seated = [replace(token, seat=_STRANGER) if token is unknown[0] else token for token in tokens]
    if _reason(_whole(scan(seated), position)) != "no_such_seat":
        return None
    return Reading(problem=Problem("unknown_player", {"word": unknown[0].typed}))
