"""Loads the callouts files, and says which callouts belong at a position.

A callout is a table `[Kind.variant]`. The kind is the class of its meaning, or `Talk` for
sentences that mean nothing. Its keys:

    say        its template
    when       the phases, groups of phases or questions where it is expected (default: always)
    needs      roles or modules, one of which must be in play for it to be expected
    only       true if it means nothing where it is not expected
    mends      true if the listeners should expect a slip and its correction
    cues       for a question in other words: lines of templates joined by "&", all of which occur in it
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, get_args

from narrator.dialogue.language.templates import Compiler, Node
from narrator.dialogue.position import Position, Question
from narrator.game.machine import DAY
from narrator.game.roles import ROLES
from narrator.game.table import MODULES
from narrator.locales import load

# Where two callouts fit a line, the earlier one wins.
_FILES = ("callouts", *(f"callouts_{part}" for part in ("modules", "orders", "setup", "questions", "last")))
_BETWEEN_GAMES = ("setup", "deal", "over")
_QUESTIONS = frozenset(f"asked_{question}" for question in get_args(Question))


@dataclass(frozen=True, eq=False)
class Callout:
    kind: str
    variant: str
    say: Node
    when: frozenset[str]
    needs: frozenset[str]
    only: bool
    mends: bool
    cues: tuple[tuple[Node, ...], ...]

    @property
    def is_answer(self) -> bool:
        return self.when <= _QUESTIONS

    def expected(self, conditions: frozenset[str]) -> bool:
        in_play = not self.needs or not self.needs.isdisjoint(conditions)
        return in_play and not self.when.isdisjoint(conditions)


class Grammar:
    def __init__(self) -> None:
        self.words: dict[str, Any] = load("callouts_words")
        files = [load(name) for name in _FILES]
        rules = {name: rule for file in (self.words, *files) for name, rule in file["rules"].items()}
        compiler = Compiler(rules, self.words["contractions"])
        self.callouts = [
            _callout(kind, variant, entry, compiler)
            for file in files
            for kind, variants in file.items()
            if kind != "rules"
            for variant, entry in variants.items()
        ]
        self.parts = {name: compiler.compile(template) for name, template in self.words["parts"].items()}
        self.vocabulary = compiler.vocabulary()
        self.fillers = frozenset(self.words["fillers"].split())
        self.stutters = frozenset(self.words["stutters"].split())
        self.also_names = frozenset(self.words["also_names"].split())


def _callout(kind: str, variant: str, entry: dict[str, Any], compiler: Compiler) -> Callout:
    cues = filter(None, entry.get("cues", "").splitlines())
    return Callout(
        kind,
        variant,
        compiler.compile(entry["say"]),
        frozenset(entry.get("when", "always").split()),
        frozenset(entry.get("needs", "").split()),
        entry.get("only", False),
        entry.get("mends", False),
        tuple(tuple(map(compiler.compile, cue.split("&"))) for cue in cues),
    )


# Loaded on import, so that the first callout is answered as fast as any other.
GRAMMAR = Grammar()


def conditions(position: Position) -> frozenset[str]:
    """All that `when`, `needs` and guards can name, and that is true at this position."""
    game, table = position.game, position.game.table
    rules, between = table.rules, game.phase in _BETWEEN_GAMES
    holds = {
        "day": game.phase in DAY,
        "between_games": between,
        "awake": game.phase != "night",
        "seated": game.phase not in ("setup", "night"),
        "forced": game.forced and game.phase in ("proposal", "vote"),
        "quest_was_last": bool(game.quests) and not game.team and not game.going and _none_rejected(position),
        "with_switching": table.switching is not None,
        "with_speaking": rules.speaking_round != "off",
        f"asked_{position.question}": position.question is not None,
    }
    extras = {*table.roles, *table.modules}
    return frozenset(
        {"always", game.phase}
        | {name for name, true in holds.items() if true}
        | {f"with_{extra}" for extra in extras}
        # Between games any card may be asked for or about.
        | {f"about_{extra}" for extra in ((*ROLES, *MODULES) if between else extras)}
    )


def _none_rejected(position: Position) -> bool:
    return all(proposal.approved for proposal in position.game.proposals[-1:])


@lru_cache(maxsize=64)
def ranked(holding: frozenset[str]) -> tuple[Callout, ...]:
    """The callouts in the order to try them: answers, then the expected, then the out of place."""
    expected = [callout for callout in GRAMMAR.callouts if callout.expected(holding)]
    others = [
        each for each in GRAMMAR.callouts if not (each.expected(holding) or each.only or each.is_answer)
    ]
    return (*sorted(expected, key=lambda callout: not callout.is_answer), *others)
