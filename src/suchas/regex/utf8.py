"""Regexes over many short texts in UTF-8, laid out as Arrow has them, with no Python object for a text.

Each text is decoded to the matcher's symbols once, and searched by every pattern. What the matcher should not
be trusted with is handed back: a text that is long, or in which a pattern matches more than once.
"""

import sys
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from suchas.regex import ast
from suchas.regex.assembler import Assembler
from suchas.regex.ast import Capture, Chars, Edge, Greed, Look, Node, Repeat, items_of, map_children, walk
from suchas.regex.charset import EVERYTHING, NOTHING, CharSet, charset_of, partition
from suchas.regex.jit import kernel, subroutine
from suchas.regex.linearity import backtracking
from suchas.regex.matcher import NO_MATCH, Ints, Program, Sets, Symbols, match
from suchas.regex.properties import properties_of

Bytes = NDArray[np.uint8]
Offsets = NDArray[np.int64]

_LONGEST_TEXT = 4000
_MOST_STEPS = 10**8
_EDGES = (ast.WORD_EDGE, ast.LINE_START, ast.LINE_END, ast.TEXT_START, ast.TEXT_END)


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

    def __init__(self, patterns: Sequence[Node]) -> None:
        degree = max((backtracking(pattern).degree for pattern in patterns), default=0)
        self._longest = min(_LONGEST_TEXT, int(_MOST_STEPS ** (1 / (degree + 1))))
        openings = [(_before(pattern), properties_of(pattern).first) for pattern in patterns]
        patterns = list(map(_with_known_edges, patterns))
        nodes = [ast.WORD, ast.DOT, *(node for pattern in patterns for node in walk(pattern))]
        kinds = partition(charset_of(node) for node in nodes if isinstance(node, Chars))
        self._symbols = np.zeros(sys.maxunicode + 1, np.uint32)
        for symbol, kind in enumerate(kinds, 1):
            for first, last in kind.ranges():
                self._symbols[first : last + 1] = symbol
        assembler = Assembler("".join(chr(next(kind.ranges())[0]) for kind in kinds))
        programs = list(map(assembler.program, patterns))
        self._program, self._sets = np.concatenate(programs), assembler.sets
        self._firsts = np.cumsum([0, *map(len, programs[:-1])]).astype(np.int32)
        self._openings = np.array([list(map(assembler.flags, each)) for each in openings])
        self._openings[:, 0, 0] = 1
        owners = {int(node.name): n for n, each in enumerate(patterns) for node in ast.captures_in(each)}
        self._owners = np.array([owners[number] for number in sorted(owners)], np.int32)

    def values(self, data: Bytes, offsets: Offsets) -> tuple[list[tuple[Bytes, Offsets]], Bytes]:
        """For each group its values' bytes and offsets, and which texts are handed back."""
        count, groups = len(offsets) - 1, len(self._owners)
        spans = np.zeros((groups, count, 2), np.int32)
        returned = np.zeros(count, np.uint8)
        text, places = np.zeros(self._longest + 3, np.uint32), np.zeros(self._longest + 3, np.int32)
        stack = np.empty((len(self._program) * (self._longest + 1) + groups + 2, 3), np.int32)
        machine = self._program, self._firsts, self._sets, self._openings, self._owners, self._symbols
        _search(*machine, data, offsets, text, places, stack, spans, returned)
        return [_gathered(data, offsets, each) for each in spans], returned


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


def _gathered(data: Bytes, offsets: Offsets, spans: Ints) -> tuple[Bytes, Offsets]:
    values, ends = np.empty((spans[:, 1] - spans[:, 0]).sum(), np.uint8), np.zeros(len(offsets), np.int64)
    _copy(data, offsets, spans, values, ends)
    return values, ends


@kernel()
def _copy(data: Bytes, offsets: Offsets, spans: Ints, values: Bytes, ends: Offsets) -> None:
    to = 0
    for number in range(len(spans)):
        for at in range(offsets[number] + spans[number, 0], offsets[number] + spans[number, 1]):
            values[np.uint64(to)] = data[np.uint64(at)]
            to += 1
        ends[number + 1] = to


@subroutine
def _decode(data: Bytes, symbols: Symbols, text: Symbols, places: Ints) -> int:
    """Fill `text` from 1 and return where it ends. Unless all is ASCII, `places` gets each byte offset."""
    seen = 0
    for at in range(len(data)):
        seen |= data[at]
        text[at + 1] = symbols[data[at]]
    if seen < 0x80:
        return len(data) + 1
    at, end = 0, 1
    while at < len(data):
        code, places[end] = int(data[at]), at
        width = 1 if code < 0x80 else 2 if code < 0xE0 else 3 if code < 0xF0 else 4
        code &= 0x7F if width == 1 else 0x7F >> width
        for more in range(at + 1, min(at + width, len(data))):
            code = code << 6 | data[more] & 0x3F
        text[end] = symbols[min(code, len(symbols) - 1)]
        at, end = at + width, end + 1
    places[end] = len(data)
    return end


@kernel()
def _search(
    program: Program,
    firsts: Ints,
    sets: Sets,
    openings: Sets,
    owners: Ints,
    symbols: Symbols,
    data: Bytes,
    offsets: Offsets,
    text: Symbols,
    places: Ints,
    stack: Ints,
    spans: Ints,
    returned: Bytes,
) -> None:
    """`spans[group, text]` is in bytes from the text's start."""
    for number in range(len(offsets) - 1):
        size = offsets[number + 1] - offsets[number]
        if size + 3 > len(text):
            returned[number] = 1
            continue
        end = _decode(data[offsets[number] : offsets[number + 1]], symbols, text, places)
        text[end] = 0
        for pattern in range(len(firsts)):
            before, first = openings[pattern, 0], openings[pattern, 1]
            at, matches = 1, 0
            while at < end and matches < 2:
                stop = NO_MATCH
                if first[text[np.uint64(at)]] & before[text[np.uint64(at - 1)]]:
                    stop = match(program, firsts[pattern], sets, text, at, stack)
                if stop == NO_MATCH:
                    at += 1
                    continue
                at, matches = stop, matches + 1
                for group in range(len(owners)):
                    for side in range(2 if owners[group] == pattern else 0):
                        mark = stack[len(stack) - 2 - group, side]
                        spans[group, number, side] = mark - 1 if end == size + 1 else places[mark]
            returned[number] |= matches > 1
