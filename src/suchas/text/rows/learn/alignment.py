"""Lining up the labelled rows: as cells, labelled or not, and the separators between them."""

import re
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise, product
from typing import NamedTuple

from suchas.prefixes import shared_start
from suchas.spellings import signature
from suchas.text.rows.learn.row import Row

DELIMITERS = "\t|;,│"
RARE_DELIMITERS = ":~#"
"""These delimit only a line that has no other separator."""
CLOSING = dict(zip("([{<\"'", ")]}>\"'", strict=True))

_MARKS = re.escape(DELIMITERS + '"()[]{}<>=')
_TOKEN = re.compile(rf"(?:\s|[{_MARKS}])+|[^\s{_MARKS}]+")
_IS_SEPARATOR = re.compile(rf"\s|[{_MARKS}]")
_LABEL = re.compile(r"(?<!\S)[^\W\d][\w-]*[:=]? *$")
_PUNCTUATION = re.compile(r"(?:[^\w\s]|_)*")


class Piece(NamedTuple):
    """A cell or a separator, as each row has it. A cell that is no `field` is one that nobody wants."""

    texts: tuple[str, ...]
    is_cell: bool = False
    field: str | None = None


def aligned(rows: Sequence[Row], is_coarse: bool = False) -> list[Piece] | None:
    """Separators and cells by turns, with a separator at each end. None if the fields have no one order.

    If `is_coarse`, all that stands between a field and the next one's label is one cell.
    """
    orders = [sorted(row.cells, key=row.cells.__getitem__) for row in rows]
    sorter = TopologicalSorter({name: [] for order in orders for name in order})
    for order in orders:
        for earlier, later in pairwise(order):
            sorter.add(later, earlier)
    try:
        names = list(sorter.static_order())
    except CycleError:
        return None
    pieces: list[Piece] = []
    for previous, name in pairwise([None, *names, None]):
        gaps: list[tuple[bool, str]] = []
        for row, order in zip(rows, orders, strict=True):
            if name in row.cells or (name is None and previous in row.cells):
                before = ([None, *order])[order.index(name)] if name else previous
                text = row.text[
                    row.cells[before][1] if before else row.start : row.cells[name][0] if name else row.end
                ]
                gaps.append((before == previous, text if name else text.rstrip()))
        direct = [text for is_direct, text in gaps if is_direct] or [text for _, text in gaps]
        pieces += _gap(direct, previous is not None, name is not None, is_coarse)
        if name:
            pieces.append(Piece(tuple(filter(None, (row.value(name) for row in rows))), True, name))
    return by_turns(pieces)


def delimited(rows: Sequence[Row]) -> list[Piece] | None:
    """The rows as lines of CSV or the like, if each has as many cells, and each field is a whole cell."""
    for delimiter in DELIMITERS + RARE_DELIMITERS:
        cell = re.compile(
            rf'(?:^|[{delimiter}])( *)(?:"((?:[^"]|"")*)"|([^{delimiter}]*?))( *)(?=[{delimiter}]|$)'
        )
        lines = [list(cell.finditer(" " * (line[0] == delimiter) + line)) for line in map(_line, rows)]
        if len(set(map(len, lines))) > 1 or len(lines[0]) < (2 if delimiter in DELIMITERS else 4):
            continue
        numbers = set()
        for row, cells in zip(rows, lines, strict=True):
            offset = row.start - (row.text[row.start] == delimiter)
            spans = [
                tuple(offset + n for n in found.span(2 if found[2] is not None else 3)) for found in cells
            ]
            numbers |= {
                (name, spans.index(span) if span in spans else -1) for name, span in row.cells.items()
            }
        names = {number: name for name, number in numbers}
        if -1 not in names and len(names) == len(numbers) == len(set(names.values())):
            pieces, pads = [], [""] * len(rows)
            for number, column in enumerate(zip(*lines, strict=True)):
                mark = delimiter if number else ""
                pieces.append(
                    Piece(tuple(pad + mark + found[1] for pad, found in zip(pads, column, strict=True)))
                )
                pieces.append(
                    Piece(tuple(found[2] or found[3] or "" for found in column), True, names.get(number))
                )
                pads = [found[4] for found in column]
            return [*pieces, Piece(("",))]
    return None


def _line(row: Row) -> str:
    return row.content.rstrip("\r")


def _gap(texts: Sequence[str], after_field: bool, before_field: bool, is_coarse: bool) -> Iterator[Piece]:
    """Punctuation that touches a field is its separator, whatever word it belongs to."""
    head = _shared_punctuation(texts) if after_field else ""
    texts = [text[len(head) :] for text in texts]
    tail = _shared_punctuation([text[::-1] for text in texts])[::-1] if before_field else ""
    yield Piece((head,) * len(texts))
    texts = [text[: len(text) - len(tail)] for text in texts]
    is_coarse &= before_field and (after_field or len(set(texts)) > 1)
    if is_coarse and not any(re.search(r"[\t\n]", text) for text in texts):
        labels = {found[0] if (found := _LABEL.search(text)) else "" for text in texts}
        label = labels.pop() if len(labels) == 1 else ""
        yield from _whole([text.removesuffix(label) for text in texts])
        texts = [label] * len(texts)
    yield from _split(texts)
    yield Piece((tail,) * len(texts))


def _shared_punctuation(texts: Sequence[str]) -> str:
    shared = shared_start(texts)
    return next(_PUNCTUATION.finditer(shared))[0]


def _split(texts: Sequence[str]) -> Iterator[Piece]:
    """At line breaks, then at delimiters, then token by token from both ends. What is left is one cell."""
    for mark in "\n" + DELIMITERS + '"':
        counts = {text.count(mark) for text in texts}
        if len(counts) == 1 and counts != {0} and (mark == "\n" or counts != {1}):
            columns = list(zip(*(text.split(mark) for text in texts), strict=True))
            for number, column in enumerate(columns):
                is_inner = 0 < number < len(columns) - 1 and any(map(str.strip, column))
                yield from (
                    _whole(column) if is_inner and mark != '"' and len(set(column)) > 1 else _split(column)
                )
                if number < len(columns) - 1:
                    yield Piece((mark,) * len(texts))
            return
    rows = [_TOKEN.findall(text) for text in texts]
    is_parallel = len({tuple(map(_kind, tokens)) for tokens in rows}) == 1
    front = _shared_tokens(rows, is_parallel)
    rows = [tokens[len(front) :] for tokens in rows]
    back = _shared_tokens([tokens[::-1] for tokens in rows], is_parallel)[::-1]
    yield from front
    if any(middle := ["".join(tokens[: len(tokens) - len(back)]) for tokens in rows]):
        yield from _whole(middle)
    yield from back


def _whole(texts: Sequence[str]) -> Iterator[Piece]:
    yield Piece(tuple(text[: len(text) - len(text.lstrip())] for text in texts))
    if any(map(str.strip, texts)):
        yield Piece(tuple(map(str.strip, texts)), True)
        yield Piece(tuple(text.lstrip()[len(text.strip()) :] for text in texts))


def _shared_tokens(rows: Sequence[Sequence[str]], is_parallel: bool) -> list[Piece]:
    """In free text, words that differ line up only by chance, unless a number follows them."""
    pieces, sure = [], 0
    for tokens in zip(*rows, strict=False):
        kinds = set(map(_kind, tokens))
        if len(kinds) > 1:
            break
        pieces.append(Piece(tokens, kinds == {"word"}))
        shapes = set(map(signature, tokens))
        if kinds != {"word"}:
            sure += sure == len(pieces) - 1
        elif is_parallel or len(set(tokens)) == 1 or (len(shapes) == 1 and "9" in min(shapes)):
            sure = len(pieces)
    return pieces[:sure]


def _kind(token: str) -> str:
    return "".join(token.split()) if _IS_SEPARATOR.match(token) else "word"


def by_turns(pieces: Sequence[Piece]) -> list[Piece]:
    """Joins the separators between each two cells."""
    joined = [pieces[0]]
    for piece in pieces[1:]:
        if not piece.is_cell and not joined[-1].is_cell:
            joined[-1] = Piece(tuple(one + other for one, other in _paired(joined[-1].texts, piece.texts)))
        else:
            joined += [Piece(("",)), piece] if piece.is_cell and joined[-1].is_cell else [piece]
    return joined


def _paired(ones: Sequence[str], others: Sequence[str]) -> Iterator[tuple[str, str]]:
    return (
        zip(ones, others, strict=True)
        if len(ones) == len(others)
        else product(dict.fromkeys(ones), dict.fromkeys(others))
    )
