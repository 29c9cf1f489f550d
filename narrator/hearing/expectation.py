"""What may be said at one position, in the forms that the listeners need."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from narrator.dialogue.language import WordGraph, understand, word_graph
from narrator.dialogue.position import Position, Reading
from narrator.hearing.kaldi import Pair, pairs_of
from narrator.hearing.spelling import Words

_PLAIN_WEIGHT = 12  # how much likelier a pair of words is in a plain callout
_RIVAL_WEIGHT = 20  # and in a sentence that a listener has already put forward
_VAGUE = ("not_understood", "not_a_report", "unfinished", "unknown_player")


class Expectation:
    def __init__(self, position: Position) -> None:
        self.position = position
        self.plain = word_graph(position, plain=True)
        self.full = word_graph(position)
        self.answers = word_graph(position, answers=True)
        self.read = lru_cache(maxsize=2048)(self._read)

    def _read(self, words: Words) -> Reading:
        return understand(" ".join(words), self.position)

    def says_something(self, words: Words) -> bool:
        """Whether the words are a callout, even an impossible one."""
        problem = self.read(words).problem
        return problem is None or problem.reason not in _VAGUE


def grammar(
    plain: WordGraph, full: WordGraph | None, wake: Words, sentences: Iterable[Words] = ()
) -> Counter[Pair]:
    """Weighted word pairs for Vosk: the wake word, then any plain callout, or less often any other."""
    weights: Counter[Pair] = Counter(dict.fromkeys(plain.pairs(), _PLAIN_WEIGHT if full else 1))
    weights.update(full.pairs() if full else ())
    weights.update(pair for sentence in sentences for pair in pairs_of(sentence) * _RIVAL_WEIGHT)
    pairs = Counter({(first or wake[-1], second): n for (first, second), n in weights.items() if second})
    pairs.update(dict.fromkeys(pairs_of(wake)[:-1], pairs.total() // 10))
    return pairs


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


def trimmed(graph: WordGraph, words: Words) -> Words:
    """The longest sentence of the graph that is left when noise is struck out between the words."""
    longest: dict[int, Words] = {graph.start: ()}
    for word in words:
        for state, kept in list(longest.items()):
            after = graph.after(state).get(word)
            if after is not None and len(kept) >= len(longest.get(after, ())):
                longest[after] = (*kept, word)
    return max((kept for state, kept in longest.items() if graph.ends(state)), key=len, default=())
