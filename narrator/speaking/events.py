"""What the speaker and the microphone report."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Began:
    tag: int
    index: int  # of the cue that is now being said


@dataclass(frozen=True)
class Ended:
    tag: int
    whole: bool  # False if it was stopped or broken off


@dataclass(frozen=True)
class Notice:
    text: str  # trouble with a device or voice and its fix, or that the trouble is over


Event = Began | Ended | Notice
