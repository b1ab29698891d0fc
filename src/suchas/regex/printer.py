"""A pattern tree as regex text. `Printer` writes Python's dialect; other dialects override parts of it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from suchas.regex.ast import (
    DOT,
    MARKS,
    NATURAL_WORD_EDGES,
    SHORTHANDS,
    Capture,
    Chars,
    Choice,
    Concat,
    Edge,
    Look,
    Node,
    Repeat,
    edge_as_looks,
    has_line_edges,
)

CONTROL_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t"}
_WITHOUT_MARKS = {r"\i": r"\w", r"\I": r"\W"}
SHORT_QUANTIFIERS = {(0, None): "*", (1, None): "+", (0, 1): "?"}


class Printer:
    special = frozenset(r"\.^$*+?{}[]()|")
    special_in_set = frozenset(r"\]^[-")

    def regex(self, patterns: Sequence[Node]) -> str:
        """The patterns as one regex, in their order."""
        if not patterns:
            return "(?!)"
        by_lines = any(map(has_line_edges, patterns))
        return ("(?m)" if by_lines else "") + "|".join(map(self.branch, patterns))

    def branch(self, node: Node) -> str:
        """The node where it needs no brackets around its options."""
        return "|".join(map(self.node, node.options)) if isinstance(node, Choice) else self.node(node)

    def node(self, node: Node) -> str:
        match node:
            case Chars():
                return self.chars(node)
            case Concat(items):
                return "".join(map(self.node, items))
            case Choice():
                return f"(?:{self.branch(node)})"
            case Repeat():
                return self.repeat(node)
            case Look(item, behind, negated):
                return f"(?{'<' * behind}{'!' if negated else '='}{self.branch(item)})"
            case Edge():
                return self.edge(node)
            case Capture():
                return self.capture(node)
        raise TypeError(node)

    def capture(self, node: Capture) -> str:
        return f"({f'?P<{node.name}>' if node.name else ''}{self.branch(node.item)})"

    def edge(self, node: Edge) -> str:
        return self.node(edge_as_looks(node)) if node in NATURAL_WORD_EDGES else node.spelling

    def repeat(self, node: Repeat) -> str:
        item = self.node(node.item)
        if not isinstance(node.item, Chars | Choice | Capture):
            item = f"(?:{item})"
        return item + self.quantifier(node.low, node.high) + node.greed

    def quantifier(self, low: int, high: int | None) -> str:
        counted = f"{{{low}}}" if low == high else f"{{{low},{'' if high is None else high}}}"
        return SHORT_QUANTIFIERS.get((low, high), counted)

    def chars(self, node: Chars) -> str:
        if node == DOT:
            return "."
        if r"\i" in node.members or r"\I" in node.members:
            return self.with_marks(node)
        if len(node.members) == 1 and not node.negated and len(member := node.members[0]) < 3:
            return member if member in SHORTHANDS else self.character(member, self.special)
        # A hyphen needs no backslash at the end.
        members = "".join(self.member(member) for member in dict.fromkeys(node.members) if member != "-")
        return f"[{'^' * node.negated}{members}{'-' * ('-' in node.members)}]"

    def with_marks(self, node: Chars) -> str:
        r"""A set with `\i` or `\I`. No set can hold the opposite of a list, so `\I` takes a lookahead."""
        others = tuple(member for member in node.members if member not in _WITHOUT_MARKS)
        if r"\I" not in node.members:
            return self.chars(Chars((r"\w", *others, *MARKS), node.negated))
        word = self.chars(Chars((r"\i",), not node.negated))
        if not others:
            return word
        listed = self.chars(Chars(others))
        return f"(?:(?!{listed}){word})" if node.negated else f"(?:{listed}|(?!{listed}){word})"

    def member(self, member: str) -> str:
        if member in SHORTHANDS:
            return member
        return "-".join(self.character(end, self.special_in_set) for end in member[::2])

    def character(self, character: str, special: frozenset[str]) -> str:
        if character in special:
            return "\\" + character
        if character in CONTROL_ESCAPES:
            return CONTROL_ESCAPES[character]
        return character if _is_visible(character) else self.code_point(ord(character))

    def code_point(self, code: int) -> str:
        return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def _is_visible(character: str) -> bool:
    from unicodedata import category

    return character.isprintable() and not category(character).startswith("M")


class _Brief(Printer):
    """For messages, which can do without the list of combining marks."""

    def with_marks(self, node: Chars) -> str:
        members = tuple(_WITHOUT_MARKS.get(member, member) for member in node.members)
        return self.chars(Chars(members, node.negated))


PYTHON = Printer()
BRIEF = _Brief()


@lru_cache(maxsize=4096)
def compiled(node: Node) -> re.Pattern[str]:
    """The node in `re`, which has the last word on what a pattern means."""
    return re.compile(PYTHON.regex([node]))
