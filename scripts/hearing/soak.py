"""Listens to a corpus folder over and over, with a change of position every minute, and shows the memory.

python -m scripts.hearing.soak FOLDER [--hours 4]
"""

import argparse
import time
from itertools import cycle, islice
from pathlib import Path

import psutil

from narrator.hearing.ears import Ears
from narrator.hearing.recording import blocks
from narrator.hearing.tape import STEP
from narrator.storage import models
from scripts.hearing import corpus

_MINUTE = round(60 / STEP)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--hours", type=float, default=4)
    args = parser.parse_args()
    recordings = corpus.recordings(args.folder)
    ears = Ears(recordings[0].wake, models.find("vosk"), models.find("moonshine"))
    sound = (block for recording in cycle(recordings) for block in blocks(recording.path))
    positions = cycle(dict.fromkeys(recording.position for recording in recordings))
    minutes, began = round(args.hours * 60), time.process_time()
    for minute in range(1, minutes + 1):
        ears.expect(next(positions))
        for block in islice(sound, _MINUTE):
            ears.feed(block)
        if minute % max(minutes // 8, 1) == 0:
            megabytes, core = (
                psutil.Process().memory_info().rss / 1e6,
                (time.process_time() - began) / minute / 60,
            )
            print(f"{minute:4} min  {megabytes:4.0f} MB  {core:.1%} of a core", flush=True)


if __name__ == "__main__":
    main()
