"""Orders that change how the narrator sounds."""

from dataclasses import fields, replace
from typing import Any

from narrator.dialogue.meaning import Order
from narrator.preferences import Preferences

_STEPS: dict[Order, tuple[str, float]] = {
    "slower": ("speed", -0.1),
    "faster": ("speed", 0.1),
    "louder": ("volume", 0.2),
    "quieter": ("volume", -0.2),
    "longer_pauses": ("pause", 2),
    "shorter_pauses": ("pause", -2),
}
_CHOICES: dict[Order, dict[str, Any]] = {
    "teaching": {"style": "teaching"},
    "brisk": {"style": "brisk"},
    "normal": {"style": "normal"},
    "thumps_on": {"thumps": True},
    "thumps_off": {"thumps": False},
}


def adjusted(preferences: Preferences, order: Order) -> Preferences | None:
    """None for an order of another kind."""
    change = _CHOICES.get(order)
    if order in _STEPS:
        name, step = _STEPS[order]
        low, high = next(each for each in fields(preferences) if each.name == name).metadata["range"]
        change = {name: round(min(high, max(low, getattr(preferences, name) + step)), 2)}
    return replace(preferences, **change) if change else None


def at_limit(preferences: Preferences, order: Order) -> bool:
    return order in _STEPS and adjusted(preferences, order) == preferences
