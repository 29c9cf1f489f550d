"""How the rules say no."""

from typing import Any


class Illegal(Exception):
    """`reason` names the rule that was broken; `details` are the figures that explain it."""

    def __init__(self, reason: str, **details: Any) -> None:
        super().__init__(reason, details)
        self.reason = reason
        self.details = details


def require(allowed: object, reason: str, **details: Any) -> None:
    if not allowed:
        raise Illegal(reason, **details)
