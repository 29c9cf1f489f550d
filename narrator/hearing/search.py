"""Moonshine's own suggestions: a beam search held to the word graph, beside one free transcript.

Both advance a token at a time in the same batch. Words that begin with the same token share a path
until they part.
"""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from narrator.dialogue.language import WordGraph
from narrator.hearing.expectation import Expectation, walk
from narrator.hearing.moonshine import END, Floats, Passage, Tokens, log_chance
from narrator.hearing.spelling import Words

_BEAM = 5
_PLAIN_BONUS = 3.0
_SPREAD = 9.0  # paths this far behind the best are dropped
_TOKENS_A_SECOND = 7
_NAME_DISCOUNT = 0.4  # see Fit.names


@dataclass(frozen=True)
class _Thread:
    words: Words
    state: int
    rest: Tokens = ()  # of the last word


@dataclass(frozen=True)
class _Path:
    score: float
    row: int  # in the batch that it grew from
    token: int
    threads: list[_Thread]


def search(passage: Passage, expected: Expectation, wide: bool) -> tuple[list[Words], Words]:
    """The graph's best sentences, best first, and the free transcript. In noise, `wide` only misleads."""
    graph = expected.wide if wide else expected.full
    paths = [_Path(0, 0, END, [_Thread((), graph.start)])]
    finished: dict[Words, float] = {}
    free: list[int] = []
    free_row: int | None = 0
    chances, memory = passage.first[None], passage.memory
    for _ in range(int(3 + _TOKENS_A_SECOND * passage.seconds)):
        grown = []
        for row, path in enumerate(paths):
            for thread in path.threads:
                if thread.words and not thread.rest and graph.ends(thread.state) and not _loops(thread.words):
                    finished[thread.words] = path.score + log_chance(chances[row], END, END)
            grown += _grow(passage, graph, path, row, chances[row])
        best = max([*finished.values(), *(path.score for path in grown)], default=0)
        close = [path for path in grown if path.score > best - _SPREAD]
        paths = sorted(close, key=lambda path: -_promise(path, expected.plain))[:_BEAM]
        steps = [(path.row, path.token) for path in paths]
        if free_row is not None and chances[free_row, END] < 0.5:
            free.append(END + 1 + int(chances[free_row, END + 1 :].argmax()))
            steps.append((free_row, free[-1]))
            free_row = len(paths)
        else:
            free_row = None
        if not steps:
            break
        rows, tokens = zip(*steps, strict=True)
        stepped, memory = passage.step(np.array(tokens)[:, None], memory, rows)
        chances = stepped[:, 0]
    text = passage.model.tokenizer.decode(free).lower()
    return sorted(finished, key=lambda words: -finished[words])[:_BEAM], tuple(re.findall(r"[\w']+", text))


def _loops(words: Words) -> bool:
    """Once it has said a phrase, Moonshine finds it very likely again, whatever the sound."""
    lengths = range(3, len(words) // 2 + 1)
    return any(words[-n:] == words[-2 * n : -n] and len(set(words[-n:])) > 2 for n in lengths)


def _promise(path: _Path, plain: WordGraph) -> float:
    return path.score + _PLAIN_BONUS * any(walk(plain, thread.words) is not None for thread in path.threads)


def _grow(passage: Passage, graph: WordGraph, path: _Path, row: int, chances: Floats) -> list[_Path]:
    threads: dict[int, list[_Thread]] = defaultdict(list)
    scores: dict[int, float] = {}
    for thread in path.threads:
        if thread.rest:
            token = thread.rest[0]
            weight = _NAME_DISCOUNT if thread.words[-1] in graph.names else 1
            scores[token] = weight * log_chance(chances, token, token)
            threads[token].append(_Thread(thread.words, thread.state, thread.rest[1:]))
            continue
        for word, state in graph.after(thread.state).items():
            tokens, other = passage.model.spell(word, word in graph.names)
            if chances[tokens[0]] + chances[other] > 1e-6:
                scores.setdefault(tokens[0], log_chance(chances, tokens[0], other))
                threads[tokens[0]].append(_Thread((*thread.words, word), state, tokens[1:]))
    return [_Path(path.score + score, row, token, threads[token]) for token, score in scores.items()]
