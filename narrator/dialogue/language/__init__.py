"""Words to meaning. The words themselves are data, in the locale's callouts files.

`templates` compiles them and `grammar` loads them. `understanding` matches a `line` against them and
has `building` make the meaning; `graph` turns the same templates into an automaton for the listeners.
"""

from narrator.dialogue.language.clashes import name_clashes
from narrator.dialogue.language.examples import examples
from narrator.dialogue.language.extras import read_extras
from narrator.dialogue.language.graph import WordGraph, word_graph
from narrator.dialogue.language.players import find_seat, read_players, strip_wake
from narrator.dialogue.language.understanding import understand

__all__ = [
    "WordGraph",
    "examples",
    "find_seat",
    "name_clashes",
    "read_extras",
    "read_players",
    "strip_wake",
    "understand",
    "word_graph",
]
