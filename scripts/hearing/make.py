"""Makes a small corpus: synthetic voices in simulated rooms, with four more talking in the background.

    python -m scripts.hearing.make FOLDER [--seed N]

It writes `calm/` and `noisy/` (the same kinds of callout, 22 and 11 dB above the talk), and `calm-talk/`
and `noisy-talk/`, where nobody addresses the narrator.
"""

import argparse
import json
import random
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyroomacoustics
import soundfile
import soxr
from numpy.typing import NDArray
from scipy.signal import fftconvolve

from narrator.dialogue.language import understand
from narrator.hearing.block import RATE
from narrator.speaking import voices
from scripts.hearing import corpus

Sound = NDArray[np.float64]

_SCRIPT = tomllib.loads(Path(__file__).with_name("callouts.toml").read_text("utf-8"))
_FOLDERS = {"calm": 22, "noisy": 11}
_CHATTER = {"calm-talk": 18, "noisy-talk": 9}
_NUMBERS = ("one", "two", "three", "four", "five", "six")
_OPENINGS = ("Narrator, ", "Narrator, ", "Narrator, ", "Hey narrator, ", "Narrator.|")  # | is a pause


class Room:
    def __init__(self, dice: random.Random, names: list[str]) -> None:
        self._dice, self._names = dice, names
        size, middle = [dice.uniform(4, 7), dice.uniform(4, 6), 2.6], np.array([2.0, 2.0, 0.8])
        absorption, _ = pyroomacoustics.inverse_sabine(dice.uniform(0.3, 0.55), size)
        room = pyroomacoustics.ShoeBox(
            size, RATE, materials=pyroomacoustics.Material(absorption), max_order=22
        )
        room.add_microphone(middle)
        for angle in np.arange(7) * 0.9:
            away = dice.uniform(0.7, 1.3)
            room.add_source(middle + np.array([away * np.cos(angle), away * np.sin(angle), 0.4]))
        room.compute_rir()
        self._echoes = room.rir[0]

    def fill(self, line: str) -> str:
        players = dict(zip("abcd", self._dice.sample(self._names, 4), strict=True))
        count = self._dice.randrange(6)
        return line.format(**players, n=_NUMBERS[count], m=_NUMBERS[5 - count])

    def say(self, text: str) -> tuple[Sound, float]:
        """Someone says it, at unit level. Also gives its seconds without the room's echo."""
        dice = self._dice
        voice, pitch, speed = (
            dice.choice(("ljspeech", "john")),
            dice.uniform(0.88, 1.14),
            dice.uniform(0.9, 1.15),
        )
        gap = np.zeros(int(dice.uniform(0.4, 1.1) * RATE))
        breaths = [
            soxr.resample(voices.render(breath, voice, speed / pitch), voices.RATE * pitch, RATE)
            for breath in text.split("|")
        ]
        dry = np.concatenate([part for breath in breaths for part in (gap, breath)][1:])
        wet = fftconvolve(dry, dice.choice(self._echoes))
        return wet / np.sqrt(np.sum(wet**2) / sum(map(len, breaths))), len(dry) / RATE

    def babble(self, samples: int) -> Sound:
        lines = [self.say(self.fill(line))[0] for line in self._dice.sample(_SCRIPT["talk"], 6)]
        talk = np.zeros(samples)
        for _ in range(4):
            at = self._dice.randrange(RATE // 2)
            while at < samples:
                line = self._dice.choice(lines)[: samples - at]
                talk[at : at + len(line)] += line
                at += len(line) + self._dice.randrange(RATE // 4)
        return np.asarray(talk / talk.std())


def _record(path: Path, room: Room, above: int, lines: list[dict[str, Any]], dice: random.Random) -> float:
    """Writes the recording, adds each line's start and end to it, and returns the length in seconds."""
    placed, at = [], 2.0
    for line in lines:
        sound, seconds = room.say(line.pop("spoken"))
        line |= {"start": round(at, 2), "end": round(at + seconds, 2)}
        placed.append((int(at * RATE), sound * 10 ** (dice.uniform(-2, 2) / 20)))
        at += seconds + (dice.uniform(2.4, 3.4) if "means" in line else dice.uniform(0.3, 1.0))
    mix = room.babble(int((at + 2) * RATE)) * 10 ** (-above / 20)
    for start, sound in placed:
        mix[start : start + len(sound)] += sound
    soundfile.write(path, mix * dice.uniform(0.1, 0.9) / np.abs(mix).max(), RATE)
    return len(mix) / RATE


def _lines(
    scene: dict[str, Any], room: Room, names: list[str], dice: random.Random
) -> Iterator[dict[str, Any]]:
    position = corpus.position(scene["phase"], names, scene.get("extras", []))
    for kind in sorted(scene.keys() - {"phase", "extras"}):
        for line in scene[kind]:
            tries = [room.fill(line) for _ in range(40)]  # not every player can be named in every line
            meanings = {text: understand(text.replace("|", " "), position).meaning for text in tries}
            say = next(text for text in tries if kind == "nothing" or meanings[text])
            label = {"nothing": True} if kind == "nothing" else corpus.means(meanings[say])
            yield {"spoken": dice.choice(_OPENINGS) + say, "say": say, "means": label, "kind": kind}


def _folder(folder: Path, above: int, scenes: list[dict[str, Any]], dice: random.Random) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    labels = []
    for number, scene in enumerate(scenes, 1):
        names = dice.choice(_SCRIPT["tables"])
        room = Room(dice, names)
        lines = list(_lines(scene, room, names, dice))
        remarks = dice.sample(_SCRIPT["talk"], len(lines) // 3) if lines else _SCRIPT["talk"]
        lines += [{"spoken": room.fill(remark)} for remark in remarks]
        dice.shuffle(lines)
        name = f"{number:02}.flac"
        seconds = _record(folder / name, room, above, lines, dice)
        table = {
            "wake": "narrator",
            "players": names,
            "phase": scene["phase"],
            "extras": scene.get("extras", []),
        }
        callouts = [line for line in lines if "means" in line]
        labels.append(json.dumps({"recording": name, "seconds": seconds, **table, "callouts": callouts}))
    (folder / "labels.jsonl").write_text("\n".join(labels) + "\n", "utf-8")


def make(root: Path, seed: int) -> list[Path]:
    dice = random.Random(seed)
    for name, above in _FOLDERS.items():
        _folder(root / name, above, _SCRIPT["scene"], dice)
    for name, above in _CHATTER.items():
        _folder(root / name, above, [{"phase": phase} for phase in ("proposal", "vote", "quest")], dice)
    return [root / name for name in (*_FOLDERS, *_CHATTER)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    make(args.folder, args.seed)
