"""How the narrator sounds and listens on this machine."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Preferences:
    wake: str = "narrator"
    microphone: str = ""  # part of a device's name; empty for the system's default
    speaker: str = ""
    voice: str = ""  # empty for the best one installed
    speed: float = field(default=1.0, metadata={"range": (0.6, 1.6)})
    volume: float = field(default=0.8, metadata={"range": (0.1, 1.0)})
    pause: float = field(default=5.0, metadata={"range": (1.0, 30.0)})  # seconds to look at night
    thumps: bool = False
    style: Literal["normal", "brisk", "teaching"] = "normal"
