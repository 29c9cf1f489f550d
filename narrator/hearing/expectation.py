"""What may be said at one position, in the forms that the listeners need."""

from functools import lru_cache

from narrator.dialogue.language import WordGraph, understand, word_graph
from narrator.dialogue.position import Position, Reading
from narrator.hearing.spelling import Words

_VAGUE = ("not_understood", "not_a_report", "unfinished", "unknown_player")


class Expectation:
    def __init__(self, position: Position) -> None:
        self.position = position
        self.plain = word_graph(position, plain=True)
        self.full = word_graph(position)
        self.wide = word_graph(position, wide=True)
        self.answers = word_graph(position, answers=True)
        self.read = lru_cache(maxsize=2048)(self._read)

    def _read(self, words: Words) -> Reading:
        return understand(" ".join(words), self.position)

    def says_something(self, words: Words) -> bool:
        """Whether the words are a callout, even an impossible one."""
        problem = self.read(words).problem
        return problem is None or problem.reason not in _VAGUE


def walk(graph: WordGraph, words: Words) -> int | None:
    """The state after the words, if the graph has them."""
    state = graph.start
    for word in words:
        if word not in graph.after(state):
            return None
        state = graph.after(state)[word]
    return state


def holds(graph: WordGraph, words: Words) -> bool:
    state = walk(graph, words)
    return state is not None and graph.ends(state)


def goes_on(graph: WordGraph, words: Words) -> bool:
    state = walk(graph, words)
    return state is not None and bool(graph.after(state))
