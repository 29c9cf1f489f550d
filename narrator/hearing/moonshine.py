"""Moonshine, the listener that hears sentences: it says how likely any text is, given a stretch of sound.

It writes punctuation, figures and capitals, which say nothing about the words. So the chance of a token
is taken among word tokens only, and a word's two cases are added up.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from narrator import locales
from narrator.hearing.block import RATE
from narrator.hearing.spelling import Words, numbers
from narrator.hearing.wake import Features

Floats = NDArray[np.float32]
Tokens = tuple[int, ...]
Memory = dict[str, Floats]

END = 2
_START = 1
_HEADS, _HEAD_SIZE = 8, 52
_SILENCE = (RATE // 10, RATE * 4 // 10)  # it hears short sounds better with some around them
_WORST = -10.0  # one drowned word must not outweigh the rest


@dataclass(frozen=True)
class Fit:
    """How well a sentence fits the sound, in log probabilities."""

    words: float  # of its tokens, but for those that finish a name
    names: float  # of those: an unusual name is unlikely however clearly it is said
    name_tokens: int
    end: float  # that nothing follows
    shortfall: float  # behind Moonshine's own choice at each token
    worst: float  # the largest of those shortfalls
    hedge: float  # the plain chance that it opens with an "if" or a "not" that it lacks
    unaddressed: float  # how much likelier the sound is to open with its first word than with the wake word


class Moonshine:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        options.enable_cpu_mem_arena = False  # or the longest sentence's memory is kept for good
        options.add_session_config_entry("session.disable_quant_qdq", "1")  # unpack once, not at each step
        options.add_session_config_entry("session.disable_prepacking", "1")  # 60 MB less, and no slower
        self.encoder, self.decoder = (
            onnxruntime.InferenceSession(str(folder / f"{name}_quantized.onnx"), options)
            for name in ("encoder_model", "decoder_model_merged")
        )
        self.memories = [given.name for given in self.decoder.get_inputs() if "past" in given.name]
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self.stops = [END, *map(self._token, ".?!")]
        self.marks = [*self.stops, *map(self._token, ",:;-▁")]
        self.spell = lru_cache(maxsize=4096)(self._spell)
        hedges = [self.spell(word, False) for word in locales.load("hearing")["hedges"].split()]
        self.hedges = list({token for tokens, other in hedges for token in (tokens[0], other)})

    def _token(self, text: str) -> int:
        return int(self.tokenizer.token_to_id(text) or 0)

    def tokens(self, text: str) -> Tokens:
        return tuple(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def _spell(self, word: str, name: bool) -> tuple[Tokens, int]:
        """A word's tokens, and the token that it starts with in its other case."""
        usual, other = self.tokens(word), self.tokens(word.capitalize())
        if name or word in locales.load("hearing")["capitalised"].split():
            usual, other = other, usual
        return usual, other[0] if len(other) == len(usual) else usual[0]


class Passage:
    """One stretch of sound, encoded once, that opens with the wake word if one is given."""

    def __init__(self, model: Moonshine, samples: NDArray[np.int16], wake: Words) -> None:
        self.model = model
        self.seconds = len(samples) / RATE
        sound = samples.astype(np.float32)
        sound = np.pad(sound * 0.05 / max(float(sound.std()), 1), _SILENCE)
        self._encoded = model.encoder.run(None, {"input_values": sound[None]})[0]
        opening = (_START, *(model.tokens(" ".join(wake).capitalize()) if wake else ()))
        empty = np.zeros((1, _HEADS, 0, _HEAD_SIZE), np.float32)
        logits, self.memory = self._run(np.array([opening]), dict.fromkeys(model.memories, empty), False)
        self._heard = {name: self.memory.pop(name) for name in model.memories if "encoder" in name}
        chances = self._chances(logits)[0]
        self._opening, self.first = chances[0], chances[-1]
        self.wake: Features = {}
        if wake:
            ways = [opening[1], model.tokens(wake[0])[0]]
            rest = [log_chance(chances[at], token, token) for at, token in enumerate(opening[2:], 1)]
            self.wake = {
                "moonshine_start": max(log_chance(chances[0], *ways), _WORST),
                "moonshine_rest": max(sum(rest), _WORST),
                "moonshine_other_word": float(np.delete(chances[0], [END, *ways]).max()),
            }

    def step(self, tokens: NDArray[np.int64], memory: Memory, rows: Sequence[int]) -> tuple[Floats, Memory]:
        """Adds a row of tokens to each chosen row of `memory`, and gives the chances after each token."""
        chosen = {name: past[list(rows)] for name, past in memory.items()}
        logits, present = self._run(tokens, chosen | self._heard, True)
        return self._chances(logits), {name: present[name] for name in memory}

    def fits(self, sentences: Sequence[Words], names: frozenset[str]) -> list[Fit]:
        """Scores all the sentences in one pass."""
        spelt = [[self.model.spell(word, word in names) for word in words] for words in sentences]
        chances = self._follow([[token for tokens, _ in words for token in tokens] for words in spelt])
        return [
            self._fit([self.first, *row], words, [word in names for word in sentence])
            for row, words, sentence in zip(chances, spelt, sentences, strict=True)
        ]

    def figures(self, sentences: Sequence[Words], names: frozenset[str]) -> list[float]:
        """How likely each sentence's numbers are when written as figures, as Moonshine often prefers."""
        model, figures = self.model, {word: str(value) for value, word in enumerate(numbers())}
        spelt = [[model.spell(figures.get(w, w), w in names)[0] for w in words] for words in sentences]
        rows = [[token for tokens in words for token in tokens] for words in spelt]
        digits = {model.tokens(figure)[-1] for figure in figures.values()}
        return [
            sum(max(log_chance(chances[at], t, t), _WORST) for at, t in enumerate(row[1:]) if t in digits)
            for row, chances in zip(rows, self._follow(rows), strict=True)
        ]

    def _follow(self, rows: list[list[int]]) -> Floats:
        width = max(map(len, rows))
        padded = np.array([row + [END] * (width - len(row)) for row in rows])
        return self.step(padded, self.memory, [0] * len(rows))[0]

    def _fit(self, chances: list[Floats], words: list[tuple[Tokens, int]], are_names: list[bool]) -> Fit:
        plain, in_names, shortfalls = [], [], []
        following = iter(chances)
        for (tokens, other), name in zip(words, are_names, strict=True):
            for at, token in enumerate(tokens):
                row = next(following)
                score = max(log_chance(row, token, token if at else other), _WORST)
                if name and at:
                    in_names.append(score)
                else:
                    plain.append(score)
                    shortfalls.append(max(0.0, float(np.log(row[END + 1 :].max())) - score))
        end = max(log_chance(next(following), END, END), _WORST)
        hedge = 0 if words[0][1] in self.model.hedges else float(self.first[self.model.hedges].sum())
        opening = log_chance(self._opening, words[0][0][0], words[0][1])
        unaddressed = opening - self.wake.get("moonshine_start", 0)
        return Fit(
            sum(plain),
            sum(in_names),
            len(in_names),
            end,
            sum(shortfalls),
            max(shortfalls),
            hedge,
            unaddressed,
        )

    def _run(self, tokens: NDArray[np.int64], memory: Memory, remembering: bool) -> tuple[Floats, Memory]:
        given = {"input_ids": tokens.astype(np.int64), "encoder_hidden_states": self._encoded}
        logits, *present = self.model.decoder.run(
            None, given | memory | {"use_cache_branch": np.array([remembering])}
        )
        return logits, dict(zip(self.model.memories, present, strict=True))

    def _chances(self, logits: Floats) -> Floats:
        """Each word token's chance among word tokens. In END's place: the chance that the sentence ends."""
        logits -= logits.max(axis=-1, keepdims=True)
        odds: Floats = np.exp(logits.clip(-40, out=logits), out=logits)
        stops, marks = (odds[..., tokens].sum(axis=-1) for tokens in (self.model.stops, self.model.marks))
        odds[..., self.model.marks] = 1e-20
        words = odds.sum(axis=-1)
        odds /= words[..., None]
        odds[..., END] = stops / (words + marks)
        return odds


def log_chance(chances: Floats, token: int, other: int) -> float:
    return float(np.log(chances[token] + (chances[other] if other != token else 0)))
