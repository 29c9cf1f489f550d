"""The page of callouts is current, and every meaning can be said."""

from typing import get_args

from narrator.dialogue.language.grammar import GRAMMAR
from narrator.dialogue.meaning import Order, Topic
from narrator.game.machine import MOVES
from scripts.callouts_page import PAGE, render


def test_the_page_is_current():
    assert PAGE.read_text("utf-8") == render(), "run python -m scripts.callouts_page"


def test_every_topic_order_and_move_has_a_callout():
    def variants(kind):
        return {callout.variant for callout in GRAMMAR.callouts if callout.kind == kind}

    assert variants("Ask") == set(get_args(Topic))
    assert variants("Do") >= set(get_args(Order))
    # The night's end is not called out, and abandoning is an order that the host confirms.
    assert {move for move in MOVES if not variants(move)} == {"Dawn", "Abandon"}
