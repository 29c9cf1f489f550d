"""The template language of the callouts files, and the matching of a template against a line.

    a | b            either; a new line does the same, unless it is indented
    a ; b ; c        either, in three tiers: plain, also spoken, typed only
    (a | b)  [a]     a group; an optional group
    a*  a+           any number; at least one
    <rule>           a rule. <rule:name> gives that name to the values that the rule yields
    {name=value}     a fact; {name} is true, and {=value} is a value for the caller to name
    {?condition}     the listeners expect this alternative only under that condition
    @player          a kind of word that the line itself supplies (see `line`)

A match gives the facts met on the way, in order. Rules may not refer to themselves.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

PLAIN, SPOKEN, TYPED = range(3)
Facts = tuple[tuple[str, Any], ...]
Matches = Sequence[tuple[int, Facts]]  # where each match ends, and what it found
Edges = list[dict[str, Matches]]  # at each place in a line, the ways to read on

_PIECE = re.compile(r"<[^>]+>|\{[^}]+\}|[@\w']+|\n(?! )|\S")
_NO_WORDS: frozenset[str] = frozenset()
_MAX_MATCHES = 150


class TooAmbiguous(Exception):
    """A line can be read in so many ways that it is not worth the time."""


class Scan:
    """The state of matching one line."""

    def __init__(self, edges: Edges, end: int) -> None:
        self.edges = edges
        self.end = end  # only fillers follow
        self.known: dict[tuple[Node, int], Matches] = {}
        self.cut_short = False  # some template fitted to the end of the line, and wanted more


class Node:
    first: frozenset[str] = _NO_WORDS  # the words that a match can begin with
    optional = True  # it can match no words at all

    def match(self, scan: Scan, at: int) -> Matches:
        return ((at, ()),)


class Word(Node):
    optional = False

    def __init__(self, text: str) -> None:
        self.text = text
        self.key = text.replace("'", "")
        self.first = frozenset((self.key,))

    def match(self, scan: Scan, at: int) -> Matches:
        return scan.edges[at].get(self.key, ())


class Fact(Node):
    def __init__(self, text: str) -> None:
        name, _, value = text.partition("=")
        known = {"": True, "true": True, "false": False}
        self.facts = ((name, int(value) if value.isdigit() else known.get(value, value)),)

    def match(self, scan: Scan, at: int) -> Matches:
        return ((at, self.facts),)


class Guard(Node):
    def __init__(self, condition: str) -> None:
        self.condition = condition


class Chain(Node):
    def __init__(self, parts: Sequence[Node]) -> None:
        self.parts = parts
        for part in parts:
            self.first = self.first | part.first if self.first else part.first
            if not part.optional:
                self.optional = False
                break

    def match(self, scan: Scan, at: int) -> Matches:
        found = self.parts[0].match(scan, at)
        for part in self.parts[1:]:
            if not found:
                break
            so_far, found = found, _continued(found, part, scan)
            if not found and so_far[-1][0] >= scan.end:
                scan.cut_short = True
        return found


class Choice(Node):
    def __init__(self, options: Sequence[tuple[int, Node]]) -> None:
        self.options = options
        self.first = _NO_WORDS.union(*[option.first for _, option in options])
        self.optional = any(option.optional for _, option in options)

    def match(self, scan: Scan, at: int) -> Matches:
        words = scan.edges[at].keys()
        if not self.optional and words.isdisjoint(self.first):
            return ()
        found = scan.known.get((self, at))
        if found is None:
            found = scan.known[self, at] = [
                match
                for _, option in self.options
                if option.optional or not option.first.isdisjoint(words)
                for match in option.match(scan, at)
            ]
        return found


class Repeat(Node):
    """One or more."""

    def __init__(self, part: Node) -> None:
        assert not part.optional, "what repeats must take a word"
        self.part, self.first, self.optional = part, part.first, False

    def match(self, scan: Scan, at: int) -> Matches:
        found: dict[tuple[int, Facts], None] = {}
        latest = self.part.match(scan, at)
        while latest := [match for match in latest if match not in found]:
            found.update(dict.fromkeys(latest))
            latest = _continued(latest, self.part, scan)
        return list(found)


class Named(Node):
    def __init__(self, part: Node, name: str) -> None:
        self.part, self.name, self.first, self.optional = part, name, part.first, part.optional

    def match(self, scan: Scan, at: int) -> Matches:
        return [
            (end, tuple([(name or self.name, value) for name, value in facts]))
            for end, facts in self.part.match(scan, at)
        ]


NOTHING = Node()


def _continued(found: Matches, part: Node, scan: Scan) -> Matches:
    if len(found) == 1 and not found[0][1]:
        return part.match(scan, found[0][0])
    longer = [(end, facts + more) for at, facts in found for end, more in part.match(scan, at)]
    if len(longer) > _MAX_MATCHES:
        raise TooAmbiguous
    return list(dict.fromkeys(longer)) if len(longer) > 1 else longer


def maybe(part: Node, tier: int = PLAIN) -> Node:
    return Choice([(PLAIN, NOTHING), (tier, part)])


class Compiler:
    """Turns templates into nodes. A contraction stands for its long form too."""

    def __init__(self, rules: Mapping[str, str], contractions: Mapping[str, str]) -> None:
        self._rules = rules
        self._contractions = contractions
        self._pieces: dict[str, Node] = {}

    def compile(self, template: str) -> Node:
        return self._choice(iter(_PIECE.findall(template)), "")

    def vocabulary(self) -> frozenset[str]:
        """Every word of the templates compiled so far."""
        return frozenset(piece.replace("'", "") for piece in self._pieces if piece[0].isalpha())

    def _choice(self, pieces: Iterator[str], closer: str) -> Node:
        options: list[tuple[int, Node]] = [(PLAIN, NOTHING)] if closer == "]" else []
        parts: list[Node] = []
        tier = PLAIN
        while True:
            piece = next(pieces, "")
            if piece in self._pieces:
                parts.append(self._pieces[piece])
            elif piece in ("|", "\n", ";", closer):
                if parts:
                    options.append((tier, parts[0] if len(parts) == 1 else Chain(parts)))
                    parts = []
                tier += piece == ";"
                if piece == closer:
                    return options[0][1] if len(options) == 1 and not options[0][0] else Choice(options)
            elif piece in ("(", "["):
                parts.append(self._choice(pieces, ")" if piece == "(" else "]"))
            elif piece in ("+", "*"):
                parts[-1] = Repeat(parts[-1]) if piece == "+" else maybe(Repeat(parts[-1]))
            elif piece in ("", ")", "]") or tier > TYPED:
                raise ValueError(f"a template has unbalanced brackets or too many tiers, at {piece!r}")
            else:
                parts.append(self._pieces.setdefault(piece, self._piece(piece)))

    def _piece(self, piece: str) -> Node:
        inner = piece[1:-1]
        if piece[0] == "{":
            return Guard(inner[1:]) if inner[0] == "?" else Fact(inner)
        if piece[0] == "<":
            rule, _, name = inner.partition(":")
            return Named(self.compile(f"<{rule}>"), name) if name else self.compile(self._rules[rule])
        if piece in self._contractions:
            return Choice([(PLAIN, Word(piece)), (PLAIN, self.compile(self._contractions[piece]))])
        return Word(piece)
