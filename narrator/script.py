"""What the host asks the speaker to perform."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cue:
    """One sentence. Each is rendered and cached alone, so a reply starts as soon as its first is ready."""

    text: str
    pause: float = 0.0  # seconds to wait after it
    thumps: int = 0  # low thumps to give with it, to be felt through the table
