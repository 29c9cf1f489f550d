"""What the speaker and the microphone report."""

from dataclasses import dataclass

from narrator.devices.notices import Notice

__all__ = ["Began", "Ended", "Event", "Notice"]


@dataclass(frozen=True)
class Began:
    tag: int
    index: int  # of the cue that is now being said


@dataclass(frozen=True)
class Ended:
    tag: int
    whole: bool  # False if it was stopped or broken off


Event = Began | Ended | Notice
