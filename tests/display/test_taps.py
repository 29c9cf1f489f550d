"""Every tap sends a sentence that means what its button says, and everything sayable has a tap."""

from dataclasses import fields, replace
from typing import get_args

import pytest

from narrator.dialogue import meaning as meanings
from narrator.dialogue.language import understand
from narrator.dialogue.meaning import Ask, Do, Fix, HouseRule, Players
from narrator.display.sentences import sentence
from narrator.display.taps import now, sheet
from narrator.display.taps.controls import Group, Pick, Tap, Write, order
from narrator.display.web.buttons import button, gapped
from narrator.game.machine import MOVES
from narrator.game.moves import Quest, Vote
from narrator.game.repairs import SetScore
from narrator.game.roles import CHOOSABLE
from narrator.game.rules import Rules
from narrator.game.table import MODULES
from tests.display.scenes import SEVEN, after, dawn, scenes

SCENES = scenes()
SCENES["thumping"] = replace(SCENES["deal"], thumps=True)
TYPED = "Anne-Marie"


def leaves(controls, taps):
    """Each control, with the taps that it takes to get there and press it."""
    for control in controls:
        if isinstance(control, Group):
            yield from leaves(control.controls, taps + control.folded)
        else:
            yield control, taps


def offered(scene):
    yield from leaves(now.controls(scene), 1)
    if scene.position.game.phase != "night":
        yield from leaves([order("undo"), order("redo")], 1)
        yield from leaves(sheet.sections(scene), 2)


def sent(control, players):
    """Each line as the page would put it together, with what it should mean."""
    match control:
        case Tap(meaning=meaning):
            yield sentence(meaning, players), meaning
        case Pick():
            for count in control.counts:
                for seats in {tuple(control.seats[:count]), tuple(control.seats[-count:])}:
                    yield gapped(control, count, players).format(*seats), control.meaning(seats)
        case Write(meaning=meaning):
            names = ("Zoë", "Mary Jane", "小明", "Ben", "O'Neil")
            text = ", ".join(names) if isinstance(meaning(""), Players) else TYPED
            expected = Players(names) if isinstance(meaning(""), Players) else meaning(text)
            yield sentence(meaning("{0}"), players).format(text), expected


@pytest.mark.parametrize("name", SCENES)
def test_every_sentence_is_understood_as_its_button_means(name):
    position = SCENES[name].position
    wrong = {}
    for control, _ in offered(SCENES[name]):
        for line, meaning in sent(control, position.game.table.players):
            reading = understand(line, position)
            if reading.meaning != meaning:
                wrong[line] = reading.meaning or reading.problem.reason
    assert not wrong


def test_everything_sayable_is_within_three_taps():
    reached = set()
    for scene in SCENES.values():
        for control, taps in offered(scene):
            assert taps <= 3, control
            reached |= {meaning for _, meaning in sent(control, scene.position.game.table.players)}

    def of(kind):
        return [meaning for meaning in reached if isinstance(meaning, kind)]

    assert {each.ask for each in of(Ask)} == set(get_args(meanings.Topic))
    assert {each.order for each in of(Do)} == set(get_args(meanings.Order))
    # The narrator itself ends the night, and abandons a game on the order to.
    assert {name for name, move in MOVES.items() if not of(move)} == {"Dawn", "Abandon"}
    assert all(of(kind) for kind in get_args(meanings.Meaning))
    # `roles` only says which role set a preset brings.
    assert {each.rule for each in of(HouseRule)} == {rule.name for rule in fields(Rules)} - {"roles"}
    assert {key for each in of(meanings.Extras) for key in each.add + each.remove} >= {*CHOOSABLE, *MODULES}


@pytest.mark.parametrize("name", SCENES)
def test_there_is_always_something_to_tap_up_front(name):
    assert any(taps == 1 for _, taps in leaves(now.controls(SCENES[name]), 1))


def test_the_night_offers_only_to_pause_and_resume():
    night = SCENES["night"]
    assert [control.meaning for control, _ in offered(night)] == [Do("pause")]
    assert [control.meaning for control, _ in offered(replace(night, paused=True))] == [Do("resume")]


@pytest.mark.parametrize(
    ("meaning", "twice"),
    [
        (Quest(False, 2), True),
        (Quest(True, 1), False),
        (SetScore(1, 3), True),
        (Fix(Quest(False, 1), 1), True),
        (Fix(Quest(False, 2), 2), False),
        (Do("quit"), True),
        (Do("undo"), False),
    ],
)
def test_only_what_ends_the_game_takes_a_second_tap(meaning, twice):
    lost = (Vote(True), Quest(False))
    game = after(dawn(SEVEN), Vote(True), Quest(True), *lost, *lost, Vote(True))
    assert ("data-again" in button(Tap("", meaning), game)[1]) == twice
