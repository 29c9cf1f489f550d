"""How well a callout is heard over the narrator's own voice, with and without the echo canceller.

Each simulated room has its own size, reverberation, speaker lag and background hiss, and the speaker distorts
a little. The narrator speaks twice, and a synthetic player cuts in each time, as loud at the microphone as
the narrator. Plain Vosk with a list of phrases judges, so the figure is the canceller's alone.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Callable
from functools import cache

import numpy as np
import pyroomacoustics
import soxr
import vosk
from numpy.typing import NDArray

from narrator.hearing.block import BLOCK, RATE
from narrator.hearing.echo import Canceller
from narrator.speaking import played, voices
from narrator.speaking.voices import Samples
from narrator.storage import models

LINES = (
    "Good wins if three quests succeed, unless the Assassin then finds Merlin. Evil wins if three fail.",
    "Rejected, three to four. That is the second rejection. Carol leads, and picks three for quest two.",
    "Take Merlin, Percival and two loyal servants from the box, and count them face up on the table.",
)
CALLOUTS = (
    "narrator stop",
    "narrator undo that",
    "narrator two fails",
    "narrator four approve three reject",
    "narrator who is the leader",
    "narrator the quest succeeded",
)
PLAYERS = (("john", 1.0), ("john", 1.15), ("ljspeech", 1.1))
Audio = NDArray[np.int16]


@cache
def speech(text: str, voice: str, speed: float) -> Samples:
    return np.asarray(soxr.resample(voices.render(text, voice, speed), voices.RATE, RATE))


def responses(random: np.random.Generator) -> list[Samples]:
    """From a speaker within half a metre of the microphone, and from a player a metre away."""
    size = random.uniform((4, 3.5, 2.4), (7, 5, 3))
    absorption, order = pyroomacoustics.inverse_sabine(random.uniform(0.3, 0.6), size)
    room = pyroomacoustics.ShoeBox(
        size, RATE, materials=pyroomacoustics.Material(absorption), max_order=order
    )
    middle = np.array([size[0] / 2.1, size[1] / 2.2, 0.8])
    room.add_microphone(middle)
    room.add_source(middle + np.array([random.uniform(0.15, 0.5), 0.05, 0]))
    room.add_source(middle + np.array([-0.6, 0.7, 0.4]))
    room.compute_rir()
    return list(room.rir[0])


def through(samples: Samples, response: Samples) -> Samples:
    """As the microphone gets it, at one loudness."""
    size = len(samples) + len(response)
    heard = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(response, size), size)
    return np.asarray(0.05 * heard / heard[: len(samples)].std(), np.float32)


def scene(seed: int) -> tuple[Samples, Audio, list[tuple[str, slice]]]:
    """What was played, what was heard, and each callout with its span."""
    random = np.random.default_rng(seed)
    speaker, player = responses(random)
    lag = round(RATE * random.choice((0.06, 0.1, 0.45)))
    sent, heard = np.zeros(24 * RATE, np.float32), random.normal(0, 0.0005, 24 * RATE)
    callouts = []
    for start in RATE, 12 * RATE:
        line = 0.8 * speech(LINES[random.integers(len(LINES))], models.DEFAULT_VOICE, 1.0)
        sent[start : start + len(line)] = line
        echo = through(np.tanh(line), speaker)
        heard[start + lag : start + lag + len(echo)] += echo
        words = CALLOUTS[random.integers(len(CALLOUTS))]
        said = speech(words.replace(" ", ", ", 1) + ".", *PLAYERS[random.integers(len(PLAYERS))])
        at = start + lag + round(RATE * random.uniform(0.5, 3))
        callout = through(said, player)
        heard[at : at + len(callout)] += callout
        callouts.append((words, slice(start, at + len(said) + RATE)))
    return sent, (heard * 32767).astype(np.int16), callouts


def cancelled(sent: Samples, heard: Audio) -> Audio:
    history = played.Played()
    canceller, blocks, fed = Canceller(history), [], 0
    for end in range(BLOCK, len(heard) + 1, BLOCK):
        while fed < end:
            piece, fed = sent[fed : fed + played.PIECE], fed + played.PIECE
            history.add(piece if piece.any() else played.SILENCE, "", fed / RATE)
        blocks.append(canceller.clean(heard[end - BLOCK : end], end / RATE).samples)
    return np.concatenate(blocks)


def compare(methods: dict[str, Callable[[Samples, Audio], Audio]], seeds: range) -> None:
    vosk.SetLogLevel(-1)
    model = vosk.Model(str(models.find("vosk")))
    right: Counter[tuple[str, int]] = Counter()
    seconds = dict.fromkeys(methods, 0.0)
    for seed in seeds:
        sent, heard, callouts = scene(seed)
        for name, method in methods.items():
            began = time.process_time()
            audio = method(sent, heard)
            seconds[name] += time.process_time() - began
            for turn, (words, span) in enumerate(callouts):
                listener = vosk.KaldiRecognizer(model, RATE, json.dumps([*CALLOUTS, "[unk]"]))
                listener.AcceptWaveform(audio[span].tobytes())
                right[name, turn] += words in json.loads(listener.FinalResult())["text"]
    for name in methods:
        print(
            f"{name:10} first sentence {right[name, 0]}/{len(seeds)}, later {right[name, 1]}/{len(seeds)}, "
            f"{seconds[name] / len(seeds) / 24:.1%} of a core"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1000)
    args = parser.parse_args()
    compare(
        {"untouched": lambda _, heard: heard, "cancelled": cancelled},
        range(args.seed, args.seed + args.rooms),
    )
