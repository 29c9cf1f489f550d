"""A table that taps at random, from set-up on, against the real host."""

import random
from contextlib import closing

import pytest

from narrator.dialogue.meaning import Do, Fix
from narrator.display.scene import Scene
from narrator.display.screen import Frame, screen
from narrator.display.taps import now
from narrator.display.taps.controls import Tap
from narrator.display.web import view
from narrator.game.moves import Move
from tests.display.test_taps import leaves, offered, sent
from tests.hosting import Sitting

TABLES = (
    "",
    "--players 5 --rules chinese --with targeting",
    "--players 8 --rules forced-fifth --with lady,excalibur,lancelot_variant_2",
    "--players 10 --roles revealer,untrustworthy_servant,tristan --with lady,targeting,lancelot_big_box",
)


@pytest.mark.parametrize("flags", TABLES)
def test_every_position_can_be_drawn_and_played_on(flags):
    chance, phases = random.Random(0), set()
    with closing(Sitting(flags)) as table:
        for _ in range(150):
            host = table.host
            shown = {"speaker": host.floor.speaker, "paused": host.paused, "deadline": host.floor.deadline}
            scene = Scene(1, host.position, "narrator", said=table.said, **shown)
            assert view.main(scene) and view.more(scene, None) and len(screen(scene, Frame(80, 23))) == 23
            up_front = [control for control, taps in leaves(now.controls(scene), 1) if taps == 1]
            control = chance.choice(
                up_front if chance.random() < 0.8 else [each for each, _ in offered(scene)]
            )
            line, meaning = chance.choice(list(sent(control, table.game.table.players)))
            if meaning == Do("quit"):
                continue
            table.type(line)
            phases.add(table.game.phase)
            if scene.position.question or not isinstance(meaning, Move | Fix):
                continue
            # A move is taken as it was meant, or else asked about. Picked seats may break a house rule.
            assert table.reply.means in (meaning, None), line
            if isinstance(control, Tap) and isinstance(meaning, Move):
                assert table.reply.means or table.reply.asks, (line, table.said)
    assert {"proposal", "quest", "over"} <= phases
