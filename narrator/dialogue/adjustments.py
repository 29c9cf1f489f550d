"""Orders that change how the narrator sounds."""

from dataclasses import fields, replace
from typing import Any

from narrator.dialogue.dealing import extras_in_play
from narrator.dialogue.meaning import Order
from narrator.dialogue.night_script import thumps_explained
from narrator.dialogue.teaching import explained, goal
from narrator.dialogue.words import Words
from narrator.game.state import Game
from narrator.preferences import Preferences
from narrator.script import Cue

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


def adjust(say: Words, game: Game, order: Order) -> tuple[Preferences, list[Cue]] | None:
    """The new preferences, and what to say of them. None for an order of another kind."""
    old, change = say.preferences, _CHOICES.get(order)
    if order in _STEPS:
        name, step = _STEPS[order]
        low, high = next(each for each in fields(old) if each.name == name).metadata["range"]
        change = {name: round(min(high, max(low, getattr(old, name) + step)), 2)}
    if not change:
        return None
    new = replace(old, **change)
    cues = say("order.limit" if order in _STEPS and new == old else f"order.{order}", pause=new.pause)
    if order == "teaching" and game.phase == "deal":
        cues += goal(say) + [cue for extra in extras_in_play(game.table) for cue in explained(say, extra)]
    if order == "thumps_on" and game.phase != "setup":
        cues += thumps_explained(say)
    return new, cues
