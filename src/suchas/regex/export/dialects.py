r"""Python's meaning in the syntax of other engines.

No other engine's `\w`, `\s` or `\b` is Python's in every version and mode, so they are spelt out.
"""

import re
from collections.abc import Sequence
from itertools import count

from suchas.errors import SuchasError
from suchas.regex import ast
from suchas.regex.ast import SHORTHANDS, Chars, Edge, Greed, Look, Node, Repeat, concat, items_of, walk
from suchas.regex.charset import ASTRAL, EVERYTHING, NOTHING, as_chars, charset_of
from suchas.regex.export import limits
from suchas.regex.export.rewrites import EDGE_LOOKS, choice, has_capture, parts_of
from suchas.regex.printer import PYTHON, Printer
from suchas.regex.properties import properties_of
from suchas.renderings import Export

_MAX_RE2_COUNT = 1000
_FIRST_GROUP = "The value is group 1; the rest of the match is context."
# What a negated shorthand such as \W leaves out is some of these.
_KINDS = {
    r"\w": Chars((r"\w",)),
    r"\p{L}\p{N}": Chars((r"\W", "_"), negated=True),
    r"\p{L}\p{Nl}\p{No}": Chars((r"\W", r"\d", "_"), negated=True),
    r"\d": ast.DIGIT,
    "_": Chars(("_",)),
    r"\s": ast.SPACE,
}


class Python(Printer):
    """Python's own dialect, and how every dialect joins branches. A printer prints one regex."""

    group_opening = "(?P<value{}>"
    nothing = "(?!)"
    outer_flags = ""

    def __init__(self) -> None:
        self.notes: list[str] = []

    def export(self, branches: Sequence[Node]) -> Export:
        # A space at either end would be lost in copying.
        regex = re.sub(r"^ | $", "[ ]", self.regex(branches))
        if any(
            properties_of(parts_of(branch).value).shortest == 0
            for branch in branches
            if has_capture([branch])
        ):
            self.notes.append("Skip a match whose group is empty: it is no value.")
        return Export(regex, self.outer_flags, notes=tuple(dict.fromkeys(self.notes)))

    def regex(self, patterns: Sequence[Node]) -> str:
        if not patterns:
            return self.nothing
        nodes = {node for branch in patterns for node in walk(branch)}
        return self.flags(nodes) + self.branches(patterns)

    def flags(self, nodes: set[Node]) -> str:
        return "(?m)" if nodes & {ast.LINE_START, ast.LINE_END} else ""

    def branches(self, branches: Sequence[Node]) -> str:
        if not has_capture(branches):
            return "|".join(map(self.branch, branches))
        if len(branches) > 1:
            return self.named(branches)
        self.notes.append(_FIRST_GROUP)
        return self.grouped(branches[0], "(")

    def named(self, branches: Sequence[Node]) -> str:
        self.notes.append("The value is the group that took part in the match: value1, value2 and so on.")
        openings = map(self.group_opening.format, count(1))
        return "|".join(map(self.grouped, branches, openings))

    def grouped(self, branch: Node, opening: str) -> str:
        before, value, after = parts_of(branch)
        return f"{self.node(before)}{opening}{self.branch(value)}){self.node(after)}"


class Foreign(Python):
    """What the other engines have in common."""

    group_opening = "(?<value{}>"
    dot = "."
    digit = r"\p{Nd}"
    space = r"\t-\r\x1c-\x1f\x85\p{Z}"
    text_end = r"\z"

    def edge(self, node: Edge) -> str:
        if node == ast.WORD_EDGE:
            return self.node(EDGE_LOOKS[node])
        return self.text_end if node == ast.TEXT_END else node.spelling

    def chars(self, node: Chars) -> str:
        if node == ast.DOT:
            return self.dot
        if node == ast.DIGIT:
            return self.digit
        if character := ast.character_of(node):
            return self.character(character, self.special)
        if charset_of(node) in (NOTHING, EVERYTHING):
            return r"[\s\S]" if charset_of(node) else r"[^\s\S]"
        members, negated = self.set_of(node)
        return f"[{'^' * negated}{members}]"

    def set_of(self, node: Chars) -> tuple[str, bool]:
        """What stands between the brackets, and whether it is negated."""
        if not any(member in SHORTHANDS and member.isupper() for member in node.members):
            members = "".join(self.member(member) for member in node.members if member != "-")
            return members + "-" * ("-" in node.members), node.negated
        left_out = charset_of(Chars(node.members, negated=True))
        kinds: list[str] = []
        for kind, chars in _KINDS.items():
            if charset_of(chars) <= left_out:
                kinds.append(self.member(kind) if kind in SHORTHANDS else kind)
                left_out -= charset_of(chars)
        if left_out:
            return self.set_of(as_chars(charset_of(node)))
        return "".join(kinds), not node.negated

    def member(self, member: str) -> str:
        return {r"\d": self.digit, r"\w": r"\p{L}\p{N}_", r"\s": self.space}.get(member) or super().member(
            member
        )

    def code_point(self, code: int) -> str:
        return f"\\x{{{code:x}}}"


class Perlish(Foreign):
    """PCRE2 and Java, whose `^` does not match at the very end of the text."""

    def regex(self, patterns: Sequence[Node]) -> str:
        return super().regex([self._with_sure_line_starts(branch) for branch in patterns])

    def _with_sure_line_starts(self, node: Node) -> Node:
        items = items_of(node)
        return concat(
            ast.map_children(item, self._with_sure_line_starts)
            if item != ast.LINE_START or properties_of(concat(items[index:])).shortest
            else EDGE_LOOKS[item]
            for index, item in enumerate(items)
        )


class Pcre(Perlish):
    def flags(self, nodes: set[Node]) -> str:
        # What ends a line is otherwise chosen when the library is built.
        by_lines = nodes & {ast.DOT, ast.LINE_START, ast.LINE_END}
        return "(*UTF)" + "(*LF)" * bool(by_lines) + super().flags(nodes)

    def branches(self, branches: Sequence[Node]) -> str:
        r"""With `\K` the value is the whole match, which is what `grep -o` prints."""
        if not has_capture(branches):
            return super().branches(branches)
        split = [parts_of(branch) for branch in branches]
        if all(
            properties_of(after).longest == 0 and properties_of(value).shortest for _, value, after in split
        ):
            return "|".join(
                self.node(before)
                + r"\K" * (properties_of(before).longest != 0)
                + self.node(concat([value, after]))
                for before, value, after in split
            )
        return super().branches(branches)

    def named(self, branches: Sequence[Node]) -> str:
        """Under `(?|`, every branch's group is group 1."""
        self.notes.append(_FIRST_GROUP)
        return f"(?|{'|'.join(self.grouped(branch, '(') for branch in branches)})"

    def set_of(self, node: Chars) -> tuple[str, bool]:
        members, negated = super().set_of(node)
        looks_like_posix = members[0] in ":.=" and members[0] in members[1:][-1:]
        return "\\" * looks_like_posix + members, negated


class Java(Perlish):
    special_in_set = Printer.special_in_set | {"&"}

    def regex(self, patterns: Sequence[Node]) -> str:
        regex = super().regex(patterns)
        if not any(map(_looks_back_at_astral, (node for branch in patterns for node in walk(branch)))):
            return regex
        self.notes.append(
            "Keep the closing 😀{0}: it makes Java look behind by characters, not UTF-16 units."
        )
        return regex + "😀{0}"

    def flags(self, nodes: set[Node]) -> str:
        # With `d`, only a line feed ends a line.
        return "(?dm)" if super().flags(nodes) else "(?d)" * (ast.DOT in nodes)


def _looks_back_at_astral(node: Node) -> bool:
    if isinstance(node, Look) and node.behind:
        return any(isinstance(part, Chars) and charset_of(part) & ASTRAL for part in walk(node))
    return node == ast.WORD_EDGE


class JavaScript(Foreign):
    """For the flags `gu`: without `m`, which would also break lines at a carriage return."""

    special = Printer.special | {"/"}
    dot = r"[^\n]"
    outer_flags = "gu"

    def __init__(self) -> None:
        self.notes = ["Use the flags gu."]
        self._helpers = count(1)

    def flags(self, nodes: set[Node]) -> str:
        return ""

    def branches(self, branches: Sequence[Node]) -> str:
        helped = any(map(_needs_helper, (node for branch in branches for node in walk(branch))))
        if not helped or (has_capture(branches) and len(branches) > 1):
            return super().branches(branches)
        self.notes.append("The value is the group named value.")
        return self.grouped(branches[0] if len(branches) == 1 else choice(branches), "(?<value>")

    def edge(self, node: Edge) -> str:
        spellings = {"^": r"(?<=^|\n)", "$": r"(?=\n|$)", r"\A": "^", r"\Z": "$"}
        return spellings.get(node.spelling) or super().edge(node)

    def repeat(self, node: Repeat) -> str:
        if node.greed is not Greed.POSSESSIVE:
            return super().repeat(node)
        greedy = super().repeat(Repeat(node.item, node.low, node.high))
        if not _needs_helper(node):
            return f"{greedy}(?!{self.node(node.item)})"
        # A lookahead is never backtracked into, and the reference consumes what it saw.
        name = f"_{next(self._helpers)}"
        return rf"(?=(?<{name}>{greedy}))\k<{name}>"

    def code_point(self, code: int) -> str:
        return f"\\u{{{code:x}}}"


def _needs_helper(node: Node) -> bool:
    if not isinstance(node, Repeat) or node.greed is not Greed.POSSESSIVE:
        return False
    return node.high is not None or not isinstance(node.item, Chars)


class Unrolling(Foreign):
    """RE2 and Rust, which compile a counted repeat as that many copies, and limit the result's size."""

    group_opening = Python.group_opening
    nothing = r"[^\s\S]"
    limit: limits.Limit

    def regex(self, patterns: Sequence[Node]) -> str:
        limits.check_size(patterns, self.limit)
        return super().regex(patterns)


class Re2(Unrolling):
    limit = limits.RE2

    def repeat(self, node: Repeat) -> str:
        if isinstance(node.item, Chars) and node.low <= _MAX_RE2_COUNT < (node.high or 0):
            first = Repeat(node.item, node.low, _MAX_RE2_COUNT, node.greed)
            return self.repeat(first) + self.repeat(
                Repeat(node.item, 0, limits.copies(node) - _MAX_RE2_COUNT, node.greed)
            )
        if _nested_copies(node) > _MAX_RE2_COUNT:
            raise SuchasError(
                f"That engine counts only to {_MAX_RE2_COUNT}: too few for {PYTHON.node(node)}."
            )
        return super().repeat(node)


class Rust(Unrolling):
    limit = limits.RUST
    special_in_set = Printer.special_in_set | {"&", "~"}
    digit = r"\d"
    space = r"\s\x1c-\x1f"


def _nested_copies(node: Node) -> int:
    return limits.copies(node) * max(map(_nested_copies, ast.children_of(node)), default=1)
