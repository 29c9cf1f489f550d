"""Where the caller's words end, from Vosk's guesses and the levels together.

Neither is enough. Vosk makes words of the table's talk, and a soft last word leaves no trace in the levels.
"""

from dataclasses import dataclass

import numpy as np

from narrator.hearing.evidence import Span
from narrator.hearing.expectation import Expectation
from narrator.hearing.network import UNKNOWN
from narrator.hearing.sketch import Sketch
from narrator.hearing.tape import STEP, Tape

_CLOSE = 3.0  # in log likelihood, behind Vosk's best guess
# In seconds: the silence before someone else's remark, and how much of it shows that it is one.
_GAP_IN_NOISE, _GAP = 0.15, 0.3
_REMARK_IN_NOISE, _REMARK = 0.3, 0.6


@dataclass(frozen=True)
class Ending:
    at: float
    whole: bool = False  # the words so far are a callout, though perhaps an impossible one
    legal: bool = False


def ending(heard: list[Sketch], span: Span, wake_end: float, tape: Tape, expected: Expectation) -> Ending:
    heard = [sketch for sketch in heard if sketch.wake or not span.wake] or heard
    close = [sketch for sketch in heard[:15] if sketch.behind < heard[0].behind + _CLOSE]
    sentence_end = max((_sentence_end(sketch, expected) for sketch in close), default=0)
    agreed = min((sketch.end for sketch in close), default=0)
    end = max(wake_end, sentence_end, agreed)
    whole = end == sentence_end
    over = tape.levels(end, tape.now) > span.threshold
    loud = np.flatnonzero(over & (np.convolve(over, np.ones(7))[: len(over)] >= 5))
    if not len(loud) or (whole and _is_remark(close[0], end, STEP * (int(loud[0]) - 4), span, tape.now)):
        return Ending(end, whole, whole and any(expected.read(s.said(end)).meaning for s in close))
    end += STEP * (int(loud[-1]) + 2)
    trailing = [word.end for sketch in close[:1] for word in sketch.after if word.start < end]
    return Ending(min(max([end, *trailing]), end + 0.4))


def _sentence_end(sketch: Sketch, expected: Expectation) -> float:
    """The end of the longest callout that the sketch begins with, or 0."""
    ends = (word.end for word in reversed(sketch.after) if word.text != UNKNOWN)
    return next((end for end in ends if expected.says_something(sketch.said(end - 0.01))), 0)


def _is_remark(best: Sketch, end: float, gap: float, span: Span, now: float) -> bool:
    """Whether the speech after a whole callout came after a gap and does not carry it on."""
    least_gap, least = (_GAP, _REMARK) if span.clear else (_GAP_IN_NOISE, _REMARK_IN_NOISE)
    return gap >= least_gap and now - end >= gap + least and best.end <= end + 0.1
