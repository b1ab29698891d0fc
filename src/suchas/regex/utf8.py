"""Regexes over many short texts in UTF-8, with no Python object for a text or a value.

Each text is decoded to the matcher's symbols once, and searched by every pattern. What the matcher should not
be trusted with is handed back: a text that is long or slow, or where a pattern of several groups recurs.
"""

import sys
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from suchas.regex import ast, opcodes
from suchas.regex.assembler import Assembler
from suchas.regex.ast import Capture, Chars, Edge, Greed, Look, Node, Repeat, items_of, map_children, walk
from suchas.regex.charset import EVERYTHING, NOTHING, CharSet, as_chars, charset_of, partition
from suchas.regex.linearity import backtracking
from suchas.regex.native import Native
from suchas.regex.properties import properties_of

Bytes = NDArray[np.uint8]
Offsets = NDArray[np.int64]
Flags = NDArray[np.bool_]
Cells = NDArray[np.int32]

# A text of n characters can take about n ** (degree + 1) steps.
_LONGEST_BY_DEGREE = (2**14, 4000, 500, 100, 0)
_PATIENCE = 2**14
_EDGES = (ast.WORD_EDGE, ast.LINE_START, ast.LINE_END, ast.TEXT_START, ast.TEXT_END)
# These are their own symbols. NUL is not, since symbol 0 ends a text.
_PLAIN = "".join(map(chr, range(1, 0x80)))
_SEARCH = Native("suchas.regex.utf8_search", "search")


class Values(NamedTuple):
    """`cells[text, group]` is a range of `spans`, and each span is a range of `data`."""

    data: Bytes
    spans: Offsets
    cells: Cells

    @property
    def counts(self) -> Cells:
        return self.cells[:, :, 1] - self.cells[:, :, 0]

    def texts(self, row: int, group: int) -> list[str]:
        first, last = self.cells[row, group].tolist()
        return [self.data[start:end].tobytes().decode() for start, end in self.spans[first:last].tolist()]


def can_run(pattern: Node) -> bool:
    """After an empty match `re` tries again in the same place, and the matcher does not."""
    loops = (
        node for node in walk(pattern) if isinstance(node, Repeat) and node.greed is not Greed.POSSESSIVE
    )
    return not (
        properties_of(pattern).can_be_empty
        or backtracking(pattern).is_exponential
        or any(properties_of(loop.item).can_be_empty and loop.high != 1 for loop in loops)
    )


class Utf8Search:
    """The groups of the patterns are named by number from 1, across all. Each match must set all its own."""

    def __init__(self, patterns: Sequence[Node], are_lines: bool = False, spaces: str = "") -> None:
        """The `spaces`, beyond ASCII, are read as a space."""
        # The matcher's patience bounds one attempt, but not a search that starts again at each character.
        branches = (one for each in patterns for one in ast.options_of(each))
        floating = (each for each in branches if not _before(each) <= CharSet.of("\n"))
        degree = max((backtracking(pattern).degree for pattern in floating), default=0)
        self._longest = _LONGEST_BY_DEGREE[min(degree, len(_LONGEST_BY_DEGREE) - 1)]
        openings = [(_before(pattern), properties_of(pattern).first) for pattern in patterns]
        patterns = [_with_leaps(_with_known_edges(pattern), None) for pattern in patterns]
        nodes = [ast.WORD, *(node for pattern in patterns for node in walk(pattern))]
        kinds = partition(charset_of(node) for node in nodes if isinstance(node, Chars))
        kinds = list(filter(None, (kind - CharSet.of(_PLAIN) for kind in kinds)))
        if len(kinds) > len(_PLAIN):
            # A symbol is a byte, so every text is handed back.
            self._longest, kinds = 0, []
        self._symbols = np.zeros(sys.maxunicode + 1, np.uint8)
        self._symbols[: len(_PLAIN) + 1] = range(len(_PLAIN) + 1)
        for symbol, kind in enumerate(kinds, len(_PLAIN) + 1):
            for first, last in kind.ranges():
                self._symbols[first : last + 1] = symbol
        self._symbols[list(map(ord, spaces))] = ord(" ")
        assembler = Assembler(_PLAIN + "".join(chr(next(kind.ranges())[0]) for kind in kinds))
        programs = list(map(assembler.program, patterns))
        self._program, self._sets = np.concatenate(programs), assembler.sets
        self._openings = np.array([list(map(assembler.flags, each)) for each in openings])
        self._openings[:, 0, 0] = 1
        possible = np.delete(np.arange(self._sets.shape[1]), [0, ord("\n")] if are_lines else [0])
        for row in self._program:
            is_run = row[0] in (opcodes.GREEDY, opcodes.POSSESSIVE) and row[3] == opcodes.UNBOUNDED
            if is_run and self._sets[row[1], possible].all():
                row[3] = opcodes.ALL_THE_REST
        is_anchored = ~self._openings[:, 0, possible].any(axis=1)
        self._entries = np.column_stack([np.cumsum([0, *map(len, programs[:-1])]), is_anchored])
        owners = {int(node.name): n for n, each in enumerate(patterns) for node in ast.captures_in(each)}
        self._owners = np.array([owners[number] for number in sorted(owners)], np.int32)

    def values(self, data: Bytes, texts: Offsets) -> tuple[Values, Flags, Flags]:
        """For these spans of `data`. With which fit the first pattern, and which are handed back."""
        return self._searched(data, texts, len(texts), self._longest)

    def matches(self, data: Bytes, lines: int) -> Values | None:
        """A row for each match of one pattern that starts with a line. None if the text is handed back."""
        whole = np.array([[0, len(data)]], np.int64)
        values, matched, returned = self._searched(data, whole, lines + 2, self._longest and len(data))
        return None if returned[0] else values._replace(cells=values.cells[: np.count_nonzero(matched)])

    def _searched(self, data: Bytes, texts: Offsets, rows: int, longest: int) -> tuple[Values, Flags, Flags]:
        groups = len(self._owners)
        cells, (matched, returned) = np.zeros((rows, groups, 2), np.int32), np.zeros((2, rows), np.uint8)
        text, places = np.zeros(longest + 3, np.uint8), np.empty(longest + 3, np.int32)
        stack = np.empty((_PATIENCE + groups + 2, 3), np.int32)
        stack[-1, 2] = _PATIENCE
        machine = self._program, self._entries, self._sets, self._openings, self._owners, self._symbols
        room = (rows + 1) * groups
        while True:
            spans = np.empty((room, 2), np.int64)
            count = _SEARCH(*machine, data, texts, text, places, stack, spans, cells, matched, returned)
            if count <= room:
                return Values(data, spans[:count], cells), matched.view(bool), returned.view(bool)
            room, cells[:] = count, 0


def _with_leaps(node: Node, following: CharSet | None) -> Node:
    """`.*?:` as `[^:]*+(?::[^:]*+)*?:`, which tries what is `following` only where that can start."""
    match node:
        case ast.Concat(items):
            changed = []
            for item in reversed(items):
                changed.append(_with_leaps(item, following))
                own = properties_of(item)
                following = own.first if own.shortest else following and own.first | following
            return ast.concat(reversed(changed))
        case Repeat(ast.DOT, 0 | 1 as low, None, Greed.LAZY) if following:
            stops = charset_of(ast.DOT) & following
            if not stops or stops == charset_of(ast.DOT):
                return node
            leap = Repeat(as_chars(charset_of(ast.DOT) - stops), 0, None, Greed.POSSESSIVE)
            further = replace(node, item=ast.concat([as_chars(stops), leap]), low=0)
            return ast.concat([*[ast.DOT] * low, leap, further])
    is_open = isinstance(node, Capture | ast.Choice)
    return map_children(node, lambda child: _with_leaps(child, following if is_open else None))


def _with_known_edges(node: Node) -> Node:
    is_foreign = isinstance(node, Edge) and node not in _EDGES
    return ast.edge_as_looks(node) if is_foreign else map_children(node, _with_known_edges)


def _before(pattern: Node) -> CharSet:
    """What can stand before a match, apart from the text's start."""
    match head := next(iter(items_of(pattern)), None):
        case Capture(item):
            return _before(item) if properties_of(item).shortest else EVERYTHING
        case ast.Choice(options):
            return EVERYTHING if len(set(map(_before, options))) > 1 else _before(options[0])
        case Look(Chars() as chars, True, True):
            return ~charset_of(chars)
        case Look(item, True, False) if properties_of(item).shortest:
            return properties_of(item).last
        case Edge() if head in ast.WORDS and properties_of(pattern).first <= charset_of(ast.WORDS[head]):
            return ~charset_of(ast.WORDS[head]) if properties_of(pattern).shortest else EVERYTHING
    return NOTHING if head == ast.TEXT_START else CharSet.of("\n") if head == ast.LINE_START else EVERYTHING
