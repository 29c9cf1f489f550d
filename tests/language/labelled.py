"""Reads the model-labelled lines in lines/.

`@ arguments` sets the position (see `positions.at`). Each other line is `words => label`. A label is
a meaning, a topic or order by name, `nothing` (no change to the game) or `!reason`.
"""

from pathlib import Path
from typing import get_args

from positions import at

from narrator.dialogue import meaning
from narrator.dialogue.language import understand
from narrator.game.machine import MOVES
from narrator.game.rules import Rules

FILES = sorted((Path(__file__).parent / "lines").glob("*.txt"))
_NAMES = {
    **vars(meaning),
    **MOVES,
    **{topic: meaning.Ask(topic) for topic in get_args(meaning.Topic)},
    **{order: meaning.Do(order) for order in get_args(meaning.Order)},
    "Rules": Rules,
    "at": at,
}


def lines(path):
    for line in filter(None, path.read_text("utf-8").splitlines()):
        if line.startswith("@"):
            position = eval(f"at({line[1:]})", _NAMES)
        else:
            words, label = line.split(" => ")
            yield position, words, label


def misread(position, words, label):
    """The reading, if it is not what the label says."""
    reading = understand(words, position)
    if label == "nothing":
        right = reading.action != "record"
    elif label.startswith("!"):
        right = reading.problem and reading.problem.reason == label[1:]
    else:
        right = reading.meaning == eval(label, _NAMES)
    return None if right else reading
