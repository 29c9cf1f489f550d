"""Stock Vosk, for comparison: the plain callouts as a phrase list, 0.1 s blocks, its best result.

Its result is parsed by the narrator's own language, which is more lenient than a fixed pattern.
"""

import json
import time
from collections.abc import Iterator
from functools import cache
from itertools import combinations

import soundfile
import soxr
import vosk

from narrator.dialogue.language import understand
from narrator.dialogue.language.line import name_words
from narrator.hearing.block import RATE
from narrator.storage import models
from scripts.hearing import corpus

_STEP = 0.1
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ANY_TIME = """whose turn is leader, who is the leader, who's the next leader, what's the score,
which quest is this, how many go on this quest, how many rejections, how many fails does this quest need,
how many evil players are there, undo, undo that, redo"""


@cache
def _model() -> vosk.Model:
    vosk.SetLogLevel(-2)
    return vosk.Model(str(models.find("vosk")))


def _phrases(phase: str, names: list[str]) -> Iterator[str]:
    yield from map(str.strip, _ANY_TIME.split(","))
    seats = _NUMBERS[1 : len(names) + 1]
    if phase == "proposal":
        for opening, players in (
            ("the team is", names),
            ("i choose", names),
            ("i propose", names),
            ("the team is seats", seats),
        ):
            yield from (f"{opening} {a} {b} and {c}" for a, b, c in combinations(players, 3))
        yield from map(" ".join, combinations(seats, 3))
    elif phase == "vote":
        for yes, no in zip(seats[:-1], reversed(seats[:-1]), strict=True):
            yield from (f"{yes} approve {no} reject", f"{no} reject {yes} approve", f"{yes} yes {no} no")
            yield from (f"{yes} approve", f"{no} reject")
        yield from ("team approved", "the team is approved", "the team is rejected")
        yield from ("everyone approves", "everyone rejects")
        yield from (f"{a} and {b} rejected" for a, b in combinations(names, 2))
    elif phase == "quest":
        yield from ("no fails", "one fail", "two fails", "three fails", "three successes")
        yield from (
            "two successes one fail",
            "one success two fails",
            "the quest succeeded",
            "the quest failed",
        )
    elif phase == "assassination":
        yield from ("merlin found", "merlin survived", *(f"the assassin picks {name}" for name in names))
    else:
        yield "start the night"


def hear(recording: corpus.Recording) -> Iterator[corpus.Heard]:
    game = recording.position.game
    names = [" ".join(name_words(name)) for name in game.table.names]
    grammar = [f"{recording.wake} {phrase}" for phrase in _phrases(game.phase, names)]
    recogniser = vosk.KaldiRecognizer(_model(), RATE, json.dumps([*grammar, "[unk]"]))
    sound, rate = soundfile.read(recording.path, dtype="int16", always_2d=True)
    samples, size = soxr.resample(sound[:, 0], rate, RATE), round(_STEP * RATE)
    for start in range(0, len(samples), size):
        began, last = time.perf_counter(), start + size >= len(samples)
        if recogniser.AcceptWaveform(samples[start : start + size].tobytes()) or last:
            text = json.loads(recogniser.Result())["text"]
            _, woken, said = text.rpartition(recording.wake)
            reading = understand(said.partition("[unk]")[0], recording.position)
            if woken and reading.meaning:
                at, took = (start + size) / RATE, time.perf_counter() - began
                yield corpus.Heard(at, took, reading.action, corpus.means(reading.meaning))
