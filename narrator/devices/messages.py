"""What the process that holds a sound card tells its parent."""

from typing import Literal, NamedTuple

Kind = Literal["speaker", "microphone"]
STALL = 1.5  # seconds without progress after which sound counts as broken off


class Device(NamedTuple):
    name: str
    kind: Kind
    default: bool


class Opened(NamedTuple):
    name: str
    rate: int
    stand_in: bool  # the device asked for is not there, and this is the system's default


class Absent(NamedTuple):
    reason: Literal["no_library", "no_device", "refused"]


class Lost(NamedTuple):
    """An open stream has ended: unplugged, stalled, or the machine slept."""


class Written(NamedTuple):
    serial: int | None  # of the piece that went to the speaker; None for silence between pieces
    at: float  # time.monotonic()


class Captured(NamedTuple):
    samples: bytes  # one block, mono int16
    at: float
    overflowed: bool


Message = Opened | Absent | Lost | Written | Captured


def choose(name: str, kind: Kind, devices: list[Device]) -> Device | None:
    """The named device if it is there, else the system's default."""
    default = next((device for device in devices if device.kind == kind and device.default), None)
    return (matching(name, kind, devices) if name else None) or default


def matching(name: str, kind: Kind, devices: list[Device]) -> Device | None:
    """The device called `name`, or else the first whose name contains it, in any case or spacing."""

    def fold(text: str) -> str:
        return " ".join(text.casefold().split())

    found = [device for device in devices if device.kind == kind and fold(name) in fold(device.name)]
    return min(found, key=lambda device: fold(device.name) != fold(name), default=None)
