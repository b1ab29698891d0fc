r"""Python's meaning in the syntax of other engines.

No other engine's `\w`, `\s` or `\b` is Python's in every version and mode, so they are spelt out.
"""

import re
from collections.abc import Sequence
from itertools import count

from suchas.errors import SuchasError
from suchas.regex import ast
from suchas.regex.ast import (
    SHORTHANDS,
    Capture,
    Chars,
    Edge,
    Greed,
    Look,
    Node,
    Repeat,
    captures_in,
    concat,
    edge_as_looks,
    items_of,
    walk,
)
from suchas.regex.charset import ASTRAL, EVERYTHING, NOTHING, SURROGATES, CharSet, charset_of, union
from suchas.regex.export import limits
from suchas.regex.export.classes import cover
from suchas.regex.export.lookaround import NOT_ASCII_WORD_EDGE
from suchas.regex.export.rewrites import choice, has_capture
from suchas.regex.groups import is_plain, parts_of, with_even_captures
from suchas.regex.linearity import backtracking
from suchas.regex.printer import BRIEF, Printer
from suchas.regex.properties import properties_of
from suchas.renderings import Export

_MAX_RE2_COUNT = 1000
_FIRST_GROUP = "The value is group 1; the rest of the match is context."
_MOST_MEMBERS_AS_WRITTEN = 24


class Python(Printer):
    """Python's own dialect, and how every dialect joins branches. A printer prints one regex."""

    group_opening = "(?P<{}>"
    nothing = "(?!)"
    outer_flags = ""
    backtracks = True

    def __init__(self, row: Sequence[str] = ()) -> None:
        """`row` names the groups, where each is a field. Otherwise they are the value of one field."""
        self.notes: list[str] = []
        self._is_row = bool(row)
        self._names = iter(row or map("value{}".format, count(1)))

    def export(self, branches: Sequence[Node]) -> Export:
        # A space at either end would be lost in copying.
        regex = re.sub(r"^ | $", "[ ]", self.regex(branches))
        if not self._is_row and any(
            properties_of(parts_of(branch).value).shortest == 0
            for branch in branches
            if has_capture([branch])
        ):
            self.notes.append("Skip a match whose group is empty: it is no value.")
        if self.backtracks and not all(backtracking(branch).is_linear for branch in branches):
            self.notes.append("On a very long line or token, this engine may take more than linear time.")
        return Export(regex, self.outer_flags, notes=tuple(dict.fromkeys(self.notes)))

    def regex(self, patterns: Sequence[Node]) -> str:
        if not patterns:
            return self.nothing
        nodes = {node for branch in patterns for node in walk(branch)}
        return self.flags(nodes) + (self.branch(*patterns) if self._is_row else self.branches(patterns))

    def flags(self, nodes: set[Node]) -> str:
        return "(?m)" if nodes & {ast.LINE_START, ast.LINE_END} else ""

    def branches(self, branches: Sequence[Node]) -> str:
        if not has_capture(branches):
            return "|".join(map(self.branch, branches))
        if ends_with_a_skip(branches):
            self.notes.append(_FIRST_GROUP)
            return "|".join(self.grouped(branch, "(") for branch in branches)
        if not all(map(is_plain, branches)):
            return self.nested(branches)
        if len(branches) > 1:
            return self.named(branches)
        self.notes.append(_FIRST_GROUP)
        return self.grouped(branches[0], "(")

    def named(self, branches: Sequence[Node]) -> str:
        self.notes.append("The value is the group that took part in the match: value1, value2 and so on.")
        return "|".join(map(self.branch, with_even_captures(branches)))

    def nested(self, branches: Sequence[Node]) -> str:
        self.notes.append(
            "The value is the first of the groups value1, value2 and so on that took part, or else the match."
        )
        return "|".join(map(self.branch, branches))

    def capture(self, node: Capture) -> str:
        return f"{self.group_opening.format(next(self._names))}{self.branch(node.item)})"

    def grouped(self, branch: Node, opening: str) -> str:
        before, value, after = parts_of(branch)
        return f"{self.node(before)}{opening}{self.branch(value)}){self.node(after)}"


def ends_with_a_skip(branches: Sequence[Node]) -> bool:
    """Whether the second of two branches only skips text, and never has a value."""
    return len(branches) == 2 and is_plain(branches[0]) and captures_in(branches[1]) == [Capture(ast.EMPTY)]


class Foreign(Python):
    """What the other engines have in common."""

    group_opening = "(?<{}>"
    dot = "."
    digit = r"\p{Nd}"
    space = r"\t-\r\x1c-\x1f\x85\p{Z}"
    text_end = r"\z"
    known = EVERYTHING
    """The characters that a set can hold."""
    nests_sets = False

    def edge(self, node: Edge) -> str:
        if node in ast.WORDS:
            return self.node(edge_as_looks(node))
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
        if r"\i" in node.members and r"\I" not in node.members:
            return self.with_marks(node)
        has_opposite = any(member in SHORTHANDS and member.isupper() for member in node.members)
        if has_opposite or len(node.members) > _MOST_MEMBERS_AS_WRITTEN:
            return self.by_categories(charset_of(node))
        return self.bracketed(self.listed(node.members), node.negated)

    def by_categories(self, charset: CharSet) -> str:
        r"""The shorter of a union of categories, and the opposite of one with the exceptions put back."""
        inside, outside = cover(charset & self.known, self.known), cover(self.known - charset, self.known)
        nearly = [self.bracketed(rf"\P{{{name}}}{self.ranges(lost)}", True) for name, lost in inside.partial]
        whole = self.categories(inside.whole) + self.ranges(inside.rest)
        others = self.categories([*outside.whole, *dict(outside.partial)])
        others += self.ranges(outside.rest) + self.ranges(~self.known & SURROGATES)
        put_back = self.ranges(union(lost for _, lost in outside.partial))
        spellings = [self.united(whole, nearly)]
        if others:
            spellings.append(self.united(put_back, [self.bracketed(others, True)]))
        return min(spellings, key=len)

    def united(self, members: str, sets: Sequence[str]) -> str:
        if self.nests_sets and (members or len(sets) > 1):
            return f"[{''.join(sets)}{members}]"
        options = [self.bracketed(members, False), *sets] if members else sets
        return options[0] if len(options) == 1 else f"(?:{'|'.join(options)})"

    def categories(self, names: Sequence[str]) -> str:
        return "".join(rf"\p{{{name}}}" for name in names)

    def ranges(self, charset: CharSet) -> str:
        spaces = charset_of(ast.SPACE)
        shorthand, rest = (self.space, charset - spaces) if spaces <= charset else ("", charset)
        runs = ("-".join(map(chr, dict.fromkeys(run))) for run in rest.ranges())
        return shorthand + "".join(map(super().member, runs))

    def listed(self, members: Sequence[str]) -> str:
        return "".join(self.member(member) for member in members if member != "-") + "-" * ("-" in members)

    def bracketed(self, members: str, negated: bool) -> str:
        return f"[{'^' * negated}{members}]"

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
            else edge_as_looks(item)
            for index, item in enumerate(items)
        )


class Pcre(Perlish):
    def flags(self, nodes: set[Node]) -> str:
        # What ends a line is otherwise chosen when the library is built.
        by_lines = nodes & {ast.DOT, ast.LINE_START, ast.LINE_END}
        return "(*UTF)" + "(*LF)" * bool(by_lines) + super().flags(nodes)

    def branches(self, branches: Sequence[Node]) -> str:
        r"""With `\K` the value is the whole match, which is what `grep -o` prints."""
        if not has_capture(branches) or not all(map(is_plain, branches)):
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

    def bracketed(self, members: str, negated: bool) -> str:
        looks_like_posix = members[0] in ":.=" and members[0] in members[1:][-1:]
        return super().bracketed("\\" * looks_like_posix + members, negated)


class Java(Perlish):
    nests_sets = True
    special_in_set = Printer.special_in_set | {"&"}

    def __init__(self, row: Sequence[str] = ()) -> None:
        names = [re.sub("_+(.?)", lambda found: found[1].upper(), name) for name in row]
        if len(set(names)) < len(names):
            raise SuchasError("A group's name has no _ in Java, and without it two fields are named alike.")
        super().__init__(names)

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
    return node in ast.WORDS


class Oniguruma(Java):
    """The engine of jq, which sets it to a syntax without sets in sets."""

    nests_sets = False


class JavaScript(Foreign):
    """For the flags `gu`: without `m`, which would also break lines at a carriage return."""

    special = Printer.special | {"/"}
    dot = r"[^\n]"
    outer_flags = "gu"

    def __init__(self, row: Sequence[str] = ()) -> None:
        super().__init__(row)
        self.notes.append("Use the flags gu.")
        self._helpers = count(1)

    def flags(self, nodes: set[Node]) -> str:
        return ""

    def branches(self, branches: Sequence[Node]) -> str:
        helped = any(map(_needs_helper, (node for branch in branches for node in walk(branch))))
        if not helped or (has_capture(branches) and len(branches) > 1) or not all(map(is_plain, branches)):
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
    backtracks = False
    limit: limits.Limit
    ascii_edges: tuple[str, str]

    def node(self, node: Node) -> str:
        if node in (ast.ASCII_WORD_EDGE, NOT_ASCII_WORD_EDGE):
            return self.ascii_edges[node == NOT_ASCII_WORD_EDGE]
        return super().node(node)

    def regex(self, patterns: Sequence[Node]) -> str:
        limits.check_size(patterns, self.limit)
        return super().regex(patterns)


class Re2(Unrolling):
    limit = limits.RE2
    ascii_edges = r"\b", r"\B"

    def repeat(self, node: Repeat) -> str:
        if isinstance(node.item, Chars) and node.low <= _MAX_RE2_COUNT < (node.high or 0):
            first = Repeat(node.item, node.low, _MAX_RE2_COUNT, node.greed)
            return self.repeat(first) + self.repeat(
                Repeat(node.item, 0, limits.copies(node) - _MAX_RE2_COUNT, node.greed)
            )
        if _nested_copies(node) > _MAX_RE2_COUNT:
            raise SuchasError(f"That engine counts only to {_MAX_RE2_COUNT}: too few for {BRIEF.node(node)}.")
        return super().repeat(node)


class Rust(Unrolling):
    limit = limits.RUST
    ascii_edges = r"(?-u:\b)", r"(?-u:\B)"
    nests_sets = True
    special_in_set = Printer.special_in_set | {"&", "~"}
    digit = r"\d"
    space = r"\s\x1c-\x1f"


def _nested_copies(node: Node) -> int:
    return limits.copies(node) * max(map(_nested_copies, ast.children_of(node)), default=1)
