"""The night's steps in words. Every pause is fixed: nothing here depends on anyone or waits for them."""

from dataclasses import replace

from narrator.dialogue.words import Words
from narrator.game.night import Step, steps
from narrator.game.roles import ROLES
from narrator.script import Cue

SETTLE = 2.0  # seconds to move a hand, or to shut one's eyes
RAISE, LOOK, REST, MORNING = 1, 2, 3, 5  # thumps


def night(say: Words, first_leader: int | None = None) -> list[Cue]:
    cues = _timed(say, say(f"night.dusk.{say.table.rules.night_signal}"), SETTLE + 1, REST)
    for step in steps(say.table):
        watchers = _evil(say, step.eyes) if step.name == "evil" else _cards(say, step.eyes)
        cues += _timed(say, _signs(say, step, first_leader), SETTLE, RAISE)
        cues += _timed(
            say, say("night.open", group=watchers) + _sight(say, step), say.preferences.pause, LOOK
        )
        # Eyes shut before thumbs go down, and the reset names nobody, so that no one moves alone.
        cues += _timed(say, say("night.close", group=watchers), SETTLE / 2, REST)
        cues += reset(say)
    return cues + _timed(say, say("night.dawn"), 0, MORNING)


def reset(say: Words) -> list[Cue]:
    return _timed(say, say("night.reset"), SETTLE, 0)


def thumps_explained(say: Words) -> list[Cue]:
    order = [say.phrase(f"night.steps.{step.name}") for step in steps(say.table)]
    return say("deal.thumps", steps=order)


def _timed(say: Words, cues: list[Cue], pause: float, thumps: int) -> list[Cue]:
    if cues:
        cues[0] = replace(cues[0], thumps=thumps if say.preferences.thumps else 0)
        cues[-1] = replace(cues[-1], pause=pause)
    return cues


def _cards(say: Words, cards: tuple[str, ...]) -> str:
    return say.format_field(cards, "called")


def _evil(say: Words, cards: tuple[str, ...]) -> str:
    """Exceptions come before the verb, so that nobody moves before hearing that they are not meant."""
    left_out = [card for card in say.table.deck if ROLES[card].side == "evil" and card not in cards]
    if "oberon" in cards:
        return say.phrase(
            "night.evil_with_oberon_except" if left_out else "night.evil_with_oberon", roles=left_out
        )
    return say.phrase("night.evil_except" if left_out else "night.evil_all", roles=left_out)


def _signs(say: Words, step: Step, first_leader: int | None) -> list[Cue]:
    if step.name == "cleric":
        cues = say("night.leader_checked")
        cues += say("night.leader_named", leader=first_leader) if first_leader else []
        liars = [role for role in ("troublemaker", "trickster") if role in say.table.roles]
        return cues + [cue for role in liars for cue in say(f"night.leader_{role}")] + say("night.leader")
    if step.name == "merlin":
        good = tuple(card for card in step.signs if ROLES[card].side == "good")
        groups = [_evil(say, step.signs), *([_cards(say, good)] if good else [])]
        return [cue for group in groups for cue in say("night.raise", group=group)]
    if step.signs:
        return say("night.raise", group=_cards(say, step.signs))
    # Someone who goes by thumps counts them, so every step needs all three.
    return say("night.still") if say.preferences.thumps else []


def _sight(say: Words, step: Step) -> list[Cue]:
    if step.name == "cleric":
        return say("night.see_leader")
    cues = say("night.awake", count=len(step.eyes)) if len(step.eyes) > 1 else []
    if step.name == "evil" and len(step.eyes) == 1:
        cues = say("night.alone")
    if step.signs:
        cues += say("night.see", signs=say.format_field(len(step.signs), say.table.rules.night_signal))
    if step.name == "percival" and len(step.signs) == 2:
        cues += say("night.see_percival")
    return cues
