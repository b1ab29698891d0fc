"""An aligned table. Its lines are cut into cells under the titles of the nearest header above them."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from suchas.text.rows.template import Part, Slot, Stretch, Template, flat, line_end, line_start, lines_of

Span = tuple[int, int]

RULER = re.compile(r"[-=_─━═~*+|:\s]*[-=_─━═]{3}[-=_─━═~*+|:\s]*")
WORD = re.compile(r"\S+")
PHRASE = re.compile(r"\S+(?: \S+)*")
_ESCAPE_OR_SET = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]")
_TAB_STOP = 8
_LOOK_BACK = 20_000


class Column(Part, frozen=True, tag="column"):
    """`start` and `end` are those of the title, and hold until a header says otherwise."""

    title: str
    start: int
    end: int
    wraps: bool = False
    """Whether its text may go on in the lines below, where all other columns are blank."""


class Edges(NamedTuple):
    """Where the titles of one header stand, and which of them is each column's. A new title is nobody's."""

    spans: Sequence[Span]
    own: Sequence[int | None]


class Cut(NamedTuple):
    """A line's cells, with a tab between each two, and where each of them starts in the text."""

    text: str
    starts: Sequence[int]


class Table(Part, frozen=True, tag="table"):
    """A line is a row if its cells, with a tab between each two, fit the template `row`."""

    columns: tuple[Column, ...]
    row: Template
    ends_at_blank: bool = False
    """Whether no row stands between a blank line and the next header."""

    @cached_property
    def column_of(self) -> dict[str, int]:
        numbers, tabs = {}, 0
        for part in flat(self.row.parts):
            if isinstance(part, Slot):
                numbers[part.field] = tabs
            else:
                tabs += _ESCAPE_OR_SET.findall(part).count(r"\t")
        return numbers

    def stretches(self, text: str, start: int, end: int) -> Iterator[Stretch]:
        row: Stretch | None = None
        for position, line, cut in self.cuts(text, start, end):
            if row and cut and self._goes_on(cut):
                row = self._continued(row, cut)._replace(end=position + len(line))
                continue
            if row:
                yield row
            found = cut and self.row.regex.match(cut.text)
            row = Stretch(position, position + len(line), self._cells(cut, found)) if cut and found else None
        if row:
            yield row

    def cuts(self, text: str, start: int, end: int) -> Iterator[tuple[int, str, Cut | None]]:
        """Each line with its start, and its cells if it can be a row."""
        edges = self._edges_above(text, start)
        has_rows = has_ended = False
        for position, line in lines_of(text, start, end):
            cut = None
            if found := self.edges_in(line):
                edges, has_rows, has_ended = found, False, False
            elif not line.strip():
                has_ended = has_rows and self.ends_at_blank
            elif RULER.fullmatch(line):
                dashes = [word.span() for word in WORD.finditer(line)]
                edges = edges._replace(spans=dashes) if len(dashes) == len(edges.spans) else edges
            elif not has_ended:
                cut = _cut(line, position, edges)
                has_rows = has_rows or cut is not None
            yield position, line, cut

    def header_above(self, text: str, start: int) -> str:
        """The nearest header, with its ruler. Empty if there is none."""
        end = start - 1
        while end > 0:
            first = line_start(text, end)
            if self.edges_in(text[first:end]):
                below = text[end + 1 : line_end(text, end + 1)]
                return text[first:end] + "\n" + (below + "\n" if RULER.fullmatch(below) else "")
            end = first - 1
        return ""

    def _edges_above(self, text: str, start: int) -> Edges:
        """A section of a table may lie below its header. The look back is bounded, for linear time."""
        for line in reversed(text[max(0, start - _LOOK_BACK) : start].split("\n")):
            if edges := self.edges_in(line):
                return edges
        return Edges([(column.start, column.end) for column in self.columns], range(len(self.columns)))

    def edges_in(self, line: str) -> Edges | None:
        """Those of a header: a line that has most of the titles, and nothing but titles."""
        if 2 * sum(title in line for title in self._first_words) <= len(self._titles):
            return None
        line, spans = shown(line)[0], {}
        for number, title in self._titles:
            if found := title.search(line):
                spans[number] = found.span()
                line = line[: found.start()] + " " * len(found[0]) + line[found.end() :]
        if 2 * len(spans) <= len(self._titles):
            return None
        spans |= {n: (column.start, column.end) for n, column in enumerate(self.columns) if not column.title}
        ordered = sorted([*spans.values(), *(phrase.span() for phrase in PHRASE.finditer(line))])
        return Edges(
            ordered, [ordered.index(spans[n]) if n in spans else None for n in range(len(self.columns))]
        )

    @cached_property
    def _first_words(self) -> list[str]:
        return [column.title.split()[0] for column in self.columns if column.title.strip()]

    @cached_property
    def _titles(self) -> list[tuple[int, re.Pattern[str]]]:
        """The longest first, so that `Port` is not found in `Port ID`."""
        words = sorted(
            enumerate(column.title.split() for column in self.columns), key=lambda pair: -len(pair[1])
        )
        return [(n, re.compile(rf"(?<!\S){' +'.join(map(re.escape, own))}(?!\S)")) for n, own in words if own]

    def _cells(self, cut: Cut, found: re.Match[str]) -> dict[str, tuple[int, int, str]]:
        offsets = list(accumulate((len(cell) + 1 for cell in cut.text.split("\t")), initial=0))
        cells = {}
        for field, (start, _, value) in self.row.cells(found).items():
            number = bisect_right(offsets, start) - 1
            start += cut.starts[number] - offsets[number]
            cells[field] = start, start + len(value), value
        return cells

    def _goes_on(self, cut: Cut) -> bool:
        return all(
            column.wraps or not cell for column, cell in zip(self.columns, cut.text.split("\t"), strict=True)
        )

    def _continued(self, row: Stretch, cut: Cut) -> Stretch:
        """A wrapped value is joined by single spaces, and spans from its first line to its last."""
        cells, texts = dict(row.cells), cut.text.split("\t")
        for field, number in self.column_of.items():
            if more := texts[number]:
                start, _, value = cells.get(field, (cut.starts[number], 0, ""))
                cells[field] = start, cut.starts[number] + len(more), f"{value} {more}".lstrip()
        return row._replace(cells=cells)

    def name_of(self, field: str) -> str:
        column = self.columns[self.column_of[field]]
        return (
            f'the column "{column.title}"'
            if column.title
            else f"the column from character {column.start + 1}"
        )

    def __str__(self) -> str:
        return "\n".join(f"{field}: {self.name_of(field)}" for field in self.row.fields)


def shown(line: str) -> tuple[str, Sequence[int]]:
    """The line with a character for each column of the screen, and the place of each in the line."""
    if line.isascii() and "\t" not in line:
        return line, range(len(line) + 1)
    characters, places = "", []
    for place, character in enumerate(line):
        if character == "\t":
            wide = " " * (_TAB_STOP - len(characters) % _TAB_STOP)
        elif unicodedata.combining(character):
            wide = ""
        else:
            wide = character + "·" if unicodedata.east_asian_width(character) in "WF" else character
        characters += wide
        places += [place] * len(wide)
    return characters, [*places, len(line)]


def _cut(line: str, position: int, edges: Edges) -> Cut | None:
    screen, places = shown(line)
    bounds = _bounds(screen.rstrip(), edges.spans)
    if bounds is None:
        return None
    cells, starts = [], []
    for number in edges.own:
        start, end = (0, 0) if number is None else (places[bounds[number]], places[bounds[number + 1]])
        cell = line[start:end].lstrip()
        cells.append(cell.rstrip().replace("\t", " "))
        starts.append(position + end - len(cell))
    return Cut("\t".join(cells), starts)


def _bounds(line: str, spans: Sequence[Span]) -> list[int] | None:
    """Where each cell starts, and the last one ends. None if the words ignore the columns, as prose does."""
    bounds, shift, overflows = [0], 0, 0
    for number, ((_, left_end), (start, end)) in enumerate(pairwise(spans)):
        if shift and start > bounds[-1] and (_word_starts(line, start) or _word_ends(line, end)):
            shift = 0
        left_end, start, end = left_end + shift, start + shift, end + shift
        if start < len(line) and " " not in line[start - 1 : start + 1]:
            first, last = line.rfind(" ", 0, start) + 1, (line + " ").find(" ", start)
            if first > bounds[-1] and (last == end or (first >= left_end and last - start >= start - first)):
                start = first
            elif (
                not shift
                and number + 2 < len(spans)
                and _is_under(line, last, spans[number + 2 :])
                and line[last : last + 2] == "  "
                and last - start > 2
            ):
                # The value on the left was cut to its column's width: the rest of the line is in its place.
                pass
            else:
                # A value too long for its column pushes the rest of the line to the right.
                shift += last + 1 - start
                start, overflows = last, overflows + 1
        if (
            start < len(line)
            and _word_ends(line, end)
            and not _word_starts(line, spans[len(bounds)][0] + shift)
        ):
            # A right-aligned value of several words, such as `1.5 GB`.
            phrase = line.rfind("  ", 0, end - 1) + 2
            start = phrase if left_end < phrase < start else start
        bounds.append(min(max(start, bounds[-1]), len(line)))
    return None if overflows > 1 + len(spans) // 6 else [*bounds, len(line)]


def _is_under(line: str, position: int, spans: Sequence[Span]) -> bool:
    """Whether the first word after `position` lines up with the first of these titles."""
    word = WORD.search(line, position)
    return word is not None and (word.start() == spans[0][0] or word.end() == spans[0][1])


def _word_starts(line: str, column: int) -> bool:
    return column < len(line) and line[column] != " " and line[column - 1] == " "


def _word_ends(line: str, column: int) -> bool:
    return 0 < column <= len(line) and line[column - 1] != " " and line[column : column + 1] in ("", " ")
