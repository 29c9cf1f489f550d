"""Checks by transcription that every sentence in the stored transcripts is intelligible in each voice.

Moonshine, told nothing of the game, writes down what it hears. Night lines are said over the cover sound. A
sentence's score is the share of its letters that come back right, so that "every one" counts as "everyone".
"""

import argparse
import json
import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

import numpy as np
import soxr
from anyascii import anyascii

from narrator import locales
from narrator.hearing.block import RATE
from narrator.hearing.moonshine import END, Moonshine, Passage
from narrator.preferences import Preferences
from narrator.script import Cue
from narrator.speaking import mix, voices
from narrator.storage import models

TRANSCRIPTS = Path(__file__).parents[1] / "tests" / "transcripts"
CLEAR = 0.8
_NIGHT = re.compile(r"eyes|You should see")


def sentences() -> list[str]:
    said = [line for path in TRANSCRIPTS.glob("*.txt") for line in path.read_text("utf-8").splitlines()]
    parts = (part for line in said if line.startswith(" ") for part in re.split(r"(?<=[.?!]) ", line.strip()))
    return sorted(set(parts))


@cache
def _listener() -> tuple[Moonshine, dict[int, str]]:
    folder = models.find("moonshine")
    assert folder, "Moonshine is missing: run `narrator models`"
    vocabulary = json.loads((folder / "tokenizer.json").read_text("utf-8"))["model"]["vocab"]
    return Moonshine(folder), {token: text for text, token in vocabulary.items()}


def transcription(text: str, voice: str) -> str:
    samples = voices.render(text, voice)
    if _NIGHT.search(text):
        samples = next(mix.night([Cue(text)], [samples], Preferences())).samples
    model, spelling = _listener()
    passage = Passage(model, (soxr.resample(samples, voices.RATE, RATE) * 30_000).astype(np.int16), ())
    chances, memory, heard = passage.first, passage.memory, ""
    while chances[END] < 0.9 and len(heard) < 2 * len(text):
        token = END + 1 + int(chances[END + 1 :].argmax())
        heard += spelling.get(token, "").replace("▁", " ")
        following, memory = passage.step(np.array([[token]]), memory, [0])
        chances = following[0, -1]
    return heard.strip()


def letters(text: str) -> str:
    numbers = locales.load("lines")["words"]["numbers"]
    spelt = re.sub(r"\b(10|\d)\b", lambda figure: str(numbers[int(figure[0])]), anyascii(text).lower())
    return re.sub(r"[^a-z0-9]", "", spelt)


def score(text: str, heard: str) -> float:
    return SequenceMatcher(None, letters(text), letters(heard), autojunk=False).ratio()


def check(texts: Iterable[str], voice: str) -> None:
    heard = {text: transcription(text, voice) for text in texts}
    scores = {text: score(text, words) for text, words in heard.items()}
    unclear = sorted((text for text in scores if scores[text] < CLEAR), key=scores.__getitem__)
    for text in unclear:
        print(f"  {scores[text]:.2f}  {text}  ->  {heard[text]}")
    right, clear = np.average([*scores.values()], weights=[*map(len, scores)]), len(scores) - len(unclear)
    print(f"{voice}: {right:.1%} of letters right; {clear} of {len(scores)} sentences reach {CLEAR:.0%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voices", nargs="*", default=[models.DEFAULT_VOICE, voices.SYSTEM])
    parser.add_argument("--only", default="", metavar="PATTERN", help="just the sentences that match")
    args = parser.parse_args()
    for name in args.voices:
        check([text for text in sentences() if re.search(args.only, text)], name)
