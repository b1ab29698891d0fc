"""An aligned table. Its lines are cut into cells under the titles of the nearest header above them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain, compress, islice, takewhile, zip_longest
from operator import attrgetter, itemgetter, methodcaller
from typing import NamedTuple

from suchas.errors import SuchasError
from suchas.matches import Match
from suchas.spellings import Span
from suchas.text.rows.cells import PHRASE, WORD, Habit, are_flush, reading_of, shown
from suchas.text.rows.matching import matches_of
from suchas.text.rows.template import (
    Part,
    Slot,
    Stretch,
    Template,
    Texts,
    flat,
    line_end,
    line_start,
    texts_in,
    written,
)

RULER = re.compile(r"(?=.*?[-=_─━═]{3})[-=_~*+|:\s\u2500-\u257f]+")
# In English and its neighbours.
_TOTAL = (
    r"(?i:(?:grand |sub-? ?)?totals?|sum(?:me|ma)?|gesamt\w*|totale|totaal"
    r"|(?:closing|ending|new) balance)(?![\w-])"
)
TOTAL = re.compile(rf"\W*{_TOTAL}")
_ESCAPE_OR_SET = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]")
_NUMBER = re.compile(r"(?<![\w-])\d")
# A first cell that makes a row by itself, as a prompt does not.
_KEY = re.compile(r"[\w/.:-]*\d")
_WHOLE_CELL = r"[^\t\n]*"
_LOOK_BACK = 20_000
_LONGEST_RUN = 500
# So much text pays for compiling a regex for its header.
_LONG_TEXT = 4000
# Each of these takes one column of the screen.
_NARROW = r"[ -\u02ff\u0370-\u0482]"


class Column(Part, frozen=True, tag="column"):
    """`start` and `end` are those of the title, and hold until a header says otherwise.

    The next three are its `Habit`. If it `wraps`, its text may go on below, where the others are blank.
    """

    title: str
    start: int
    end: int
    words: int = 1
    has_digits: bool = False
    is_filled: bool = False
    wraps: bool = False
    blank: str = ""
    """What stands for a missing value, such as `-`."""


class Edges(NamedTuple):
    """Where the titles of one header stand, and which of them is each column's. A new title is nobody's."""

    spans: Sequence[Span]
    own: Sequence[int | None]
    habits: Sequence[Habit]


class Cut(NamedTuple):
    """A line's cells, and where each of them starts in the text."""

    cells: Sequence[str]
    starts: Sequence[int]
    may_be_a_row: bool
    is_in_line: bool = True
    """Whether it follows the header or a row, with its cells under their titles."""

    @property
    def text(self) -> str:
        return "\t".join(self.cells)


class Run(NamedTuple):
    """Lines whose cells are flush with their titles. `own` has the number of each column's title."""

    lines: Sequence[re.Match[str]]
    own: Sequence[int]

    def cuts(self) -> Iterator[tuple[int, int, Cut]]:
        for found in self.lines:
            (start, end), *spans = found.regs
            cells = found.groups("")
            cut = Cut([cells[n] for n in self.own], [max(start, spans[n][0]) for n in self.own], True)
            yield start, end - found[0].endswith("\n"), cut


class Table(Part, frozen=True, tag="table"):
    """A line is a row if its cells, with a tab between each two, fit the template `row`."""

    columns: tuple[Column, ...]
    row: Template
    ends_at_blank: bool = False
    """Whether no row stands between a blank line and the next header."""
    has_totals: bool = False
    """Whether a line that opens with "Total" is a row."""
    twin: Template | None = None
    """Reads the same rows from every line that was seen, without the header. It is only for exports."""

    def __post_init__(self) -> None:
        if not self.columns or max(self.column_of.values(), default=0) >= len(self.columns):
            raise SuchasError("A table has fewer columns than its row.")
        if not all(0 <= column.start < column.end and column.words >= 0 for column in self.columns):
            raise SuchasError("A column of a table has no width.")

    @cached_property
    def column_of(self) -> dict[str, int]:
        numbers, tabs = {}, 0
        for part in flat(self.row.parts):
            if isinstance(part, Slot):
                numbers[part.field] = tabs
            else:
                tabs += _ESCAPE_OR_SET.findall(part).count(r"\t")
        return numbers

    @property
    def fields(self) -> tuple[str, ...]:
        return self.row.fields

    def stretches(self, text: str, start: int, end: int) -> Iterator[Stretch]:
        return chain.from_iterable(map(self._rows_in, self.runs_and_rows(text, start, end)))

    def _rows_in(self, found: Run | Stretch) -> Iterable[Stretch]:
        if isinstance(found, Stretch):
            return [found]
        placed = ((first, last, self._placed(cut)) for first, last, cut in found.cuts())
        return (Stretch(first, last, cells) for first, last, cells in placed if cells is not None)

    def texts(self, text: str, start: int, end: int) -> Iterable[Texts]:
        """The values of `stretches`, far sooner."""
        return chain.from_iterable(
            [texts_in(each, self.fields)] if isinstance(each, Stretch) else self._texts_in(each)
            for each in self.runs_and_rows(text, start, end)
        )

    def matches(self, text: str, start: int, end: int) -> Iterator[Match]:
        """The values of `stretches` with their places, a row at a time."""
        for each in self.runs_and_rows(text, start, end):
            if isinstance(each, Run) and self._takes_whole_cells:
                yield from matches_of(each.lines, [(each.own[n] + 1, f) for f, n in self.column_of.items()])
                continue
            for row in self._rows_in(each):
                yield from (Match(f, value, first, last) for f, (first, last, value) in row.cells.items())

    def _texts_in(self, run: Run) -> Iterable[Texts]:
        cells = map(methodcaller("groups", ""), run.lines)
        if self._takes_whole_cells and self.fields[1:]:
            return map(itemgetter(*(run.own[self.column_of[field]] for field in self.fields)), cells)
        text = "\n".join("\t".join(map(own.__getitem__, run.own)) for own in cells)
        return self.row.texts(text, 0, len(text))

    def extents(self, text: str, start: int, end: int) -> Iterator[Span]:
        """Where `stretches` start and end. Those of a run are one, if all its lines are rows."""
        for each in self.runs_and_rows(text, start, end):
            if isinstance(each, Run) and (
                self._takes_whole_cells or len(list(self._texts_in(each))) == len(each.lines)
            ):
                yield each.lines[0].start(), each.lines[-1].end() - 1
            else:
                yield from ((first, last) for first, last, _ in self._rows_in(each))

    def runs_and_rows(self, text: str, start: int, end: int) -> Iterator[Run | Stretch]:
        row: Stretch | None = None
        for first, last, cut in self._lines(text, start, end):
            if row and isinstance(cut, Cut) and self._goes_on(cut):
                row = self._continued(row, cut)._replace(end=last)
                continue
            if row:
                yield row
            if isinstance(cut, Run):
                yield cut
            cells = self._placed(cut) if isinstance(cut, Cut) and cut.may_be_a_row else None
            row = None if cells is None else Stretch(first, last, cells)
        if row:
            yield row

    def cuts(self, text: str, start: int, end: int) -> Iterator[tuple[int, int, Cut | None]]:
        """Where each line starts and ends, and its cells if it is in the table.

        Where a cell was too long, so that its row goes on in the next line, the two lines are one.
        """
        for first, last, cut in self._lines(text, start, end):
            yield from cut.cuts() if isinstance(cut, Run) else [(first, last, cut)]

    def _lines(self, text: str, start: int, end: int) -> Iterator[tuple[int, int, Run | Cut | None]]:
        """`cuts`, with flush lines in runs. The last of them stays apart, as its row may go on below."""
        edges = self.edges_in(self.header_above(text, start, _LOOK_BACK).partition("\n")[0]) or self._edges
        has_ended = is_in_run = False
        last_row: Cut | None = None
        above: list[tuple[int, str]] = []
        last, is_worth_it = start - 1, end - start > _LONG_TEXT or edges.spans == self._edges.spans
        while (position := last + 1) <= end:
            if is_worth_it and is_in_run and not has_ended and (run := self._run(text, position, end, edges)):
                [(first, last, last_row)] = run._replace(lines=run.lines[-1:]).cuts()
                if run.lines[1:]:
                    yield position, first - 1, run._replace(lines=run.lines[:-1])
                yield first, last, last_row
                above = []
                continue
            line = text[position : (last := line_end(text, position, end))]
            cut, first, is_ruler = None, position, RULER.fullmatch(line)
            if found := self.edges_in(line):
                edges, last_row, has_ended, is_in_run = found, None, False, True
                is_worth_it = end - start > _LONG_TEXT or edges.spans == self._edges.spans
            elif not line.strip():
                has_ended = has_ended or (self.ends_at_blank and last_row is not None)
                is_in_run = is_in_run and not last_row
            elif is_ruler:
                dashes = [word.span() for word in WORD.finditer(line)]
                edges = edges._replace(spans=dashes) if len(dashes) == len(edges.spans) else edges
                is_in_run = is_in_run and not last_row
            elif last_row and not is_in_run and self._is_numeric and is_header(line):
                has_ended = True
            elif not has_ended and (self.has_totals or not TOTAL.match(line)):
                cut = self._cut(line, position, edges, is_in_run, above, last_row if is_in_run else None)
                if above and cut and cut.starts[0] == above[0][0]:
                    first = line_start(text, above[0][0])
                if cut and cut.may_be_a_row:
                    last_row, is_in_run = cut, True
            is_short = is_in_run and not (found or is_ruler or (cut and cut.may_be_a_row))
            above = [(position + word.start(), word[0]) for word in WORD.finditer(line)] if is_short else []
            yield first, last, cut

    def _run(self, text: str, start: int, end: int, edges: Edges) -> Run | None:
        """The flush lines from here on. One regex cuts them as `_cut` would."""
        own = [number for number in edges.own if number is not None]
        if len(own) < len(self.columns):
            return None
        blanks = dict(zip(own, (column.blank for column in self.columns), strict=True))
        regex = _flush_line(tuple(edges.spans), tuple(edges.habits), tuple(blanks.items()), self._first_words)
        lines = takewhile(attrgetter("lastindex"), regex.finditer(text, start, end))
        return Run(found, own) if (found := list(islice(lines, _LONGEST_RUN))) else None

    def _cut(
        self,
        line: str,
        position: int,
        edges: Edges,
        is_in_run: bool,
        above: Sequence[tuple[int, str]],
        last_row: Cut | None,
    ) -> Cut | None:
        screen, places = shown(line)
        reading = reading_of(screen.rstrip(), edges.spans, edges.habits)
        if reading is None:
            return None
        cells, starts = [], []
        for number in edges.own:
            start, end = (
                (0, 0) if number is None else map(places.__getitem__, reading.bounds[number : number + 2])
            )
            cell = line[start:end].lstrip()
            cells.append(cell.rstrip().replace("\t", " "))
            starts.append(position + end - len(cell))
        count = next((number for number, cell in enumerate(cells) if cell), 0) * self.columns[0].is_filled
        if count == len(above) > 0:
            starts[:count], cells[:count] = zip(*above, strict=True)
        elif count and last_row and are_flush(screen, reading.bounds, edges.spans):
            # Leading cells that are left blank repeat those above.
            rest = [
                cell
                for cell, column in zip(cells[count:], self.columns[count:], strict=True)
                if column.is_filled
            ]
            if all(rest) and len(rest) > max(count, 1):
                starts[:count], cells[:count] = last_row.starts[:count], last_row.cells[:count]
        usual = [bool(cell) for cell, habit in zip(cells, self.columns, strict=True) if habit.is_filled]
        is_full = all(usual) or (usual[0] and 2 * sum(usual) >= len(usual) and sum(usual) > 1)
        is_a_key = len(cells) == 2 and is_in_run and _KEY.fullmatch(cells[0]) is not None
        signs = [is_in_run, reading.is_lined_up]
        if reading.has_its_digits is None:
            is_like = any(signs)
        else:
            is_like = all(signs) or (reading.has_its_digits and (any(signs) or reading.is_as_usual))
        cells = [
            "" if cell == column.blank else cell for cell, column in zip(cells, self.columns, strict=True)
        ]
        return Cut(cells, starts, (is_full or is_a_key) and is_like, all(signs))

    @property
    def is_titled(self) -> bool:
        return bool(self._titles)

    @cached_property
    def _is_numeric(self) -> bool:
        return any(column.has_digits for column in self.columns) and self.is_titled

    @cached_property
    def _edges(self) -> Edges:
        habits = [Habit(column.words, column.has_digits, column.is_filled) for column in self.columns]
        return Edges([(column.start, column.end) for column in self.columns], range(len(habits)), habits)

    def header_above(self, text: str, start: int, reach: int | None = None) -> str:
        """The nearest header, with its ruler. Empty if there is none."""
        end, top = start - 1, 0 if reach is None else max(0, start - reach)
        places = [end] * len(self._first_words)
        while end > top and places:
            places = [
                place if place < end else text.rfind(word, line_start(text, top), end)
                for place, word in zip(places, self._first_words, strict=True)
            ]
            # No line below this one has enough of the titles.
            if (place := sorted(places)[-self._fewest_titles]) < 0:
                break
            first, end = line_start(text, place), line_end(text, place)
            if self.edges_in(text[first:end]):
                below = text[end + 1 : line_end(text, end + 1)]
                return text[first:end] + "\n" + (below + "\n" if RULER.fullmatch(below) else "")
            end = first - 1
        return ""

    def edges_in(self, line: str) -> Edges | None:
        """Those of a header: a line that has most of the titles."""
        may_be = sum(map(line.__contains__, self._first_words)) >= self._fewest_titles
        return self._known_edges(line) if may_be else None

    @cached_property
    def _known_edges(self) -> Callable[[str], Edges | None]:
        """Report after report has the same header."""
        return lru_cache(maxsize=16)(self._edges_of)

    def _edges_of(self, line: str) -> Edges | None:
        line, spans = shown(line)[0].replace("·", "\0"), {}
        for number, title in self._titles:
            if found := title.search(line):
                spans[number] = found.span()
                line = line[: found.start()] + " " * len(found[0]) + line[found.end() :]
        is_cut_down = not line.strip() and spans.keys() >= set(self.column_of.values())
        if len(spans) < self._fewest_titles or _NUMBER.search(line):
            return None
        if 2 * len(spans) <= len(self._titles) and not is_cut_down:
            return None
        others = [phrase.span() for phrase in PHRASE.finditer(line)]
        if len(spans) + len(others) == len(self._titles):
            # Titles that are spelt differently in this report.
            spans |= zip(sorted(n for n, _ in self._titles if n not in spans), others, strict=True)
        spans |= {n: (column.start, column.end) for n, column in enumerate(self.columns) if not column.title}
        ordered = sorted({*spans.values(), *others})
        own = [ordered.index(spans[n]) if n in spans else None for n in range(len(self.columns))]
        habits = dict(zip(own, self._edges.habits, strict=True))
        return Edges(ordered, own, [habits.get(number, Habit(0)) for number in range(len(ordered))])

    @cached_property
    def _fewest_titles(self) -> int:
        """Most of them, or just those of the fields."""
        most, own = len(self._titles) // 2 + 1, len(set(self.column_of.values()))
        return min(most, own) if own > 1 else most

    @cached_property
    def _first_words(self) -> tuple[str, ...]:
        return tuple(column.title.split()[0] for column in self.columns if column.title.strip())

    @cached_property
    def _titles(self) -> list[tuple[int, re.Pattern[str]]]:
        """The longest first, so that `Port` is not found in `Port ID`."""
        words = enumerate(shown(column.title)[0].replace("·", "\0").split() for column in self.columns)
        longest = sorted(words, key=lambda pair: -len(pair[1]))
        return [
            (n, re.compile(rf"(?<!\S){' +'.join(map(re.escape, own))}(?!\S)")) for n, own in longest if own
        ]

    def _placed(self, cut: Cut) -> dict[str, tuple[int, int, str]] | None:
        """The values, if the cells fit the template."""
        if self._takes_whole_cells:
            texts, starts, *_ = cut
            own = self.column_of.items()
            return {f: (starts[n], starts[n] + len(texts[n]), texts[n]) for f, n in own if texts[n]}
        if (found := next(self.row.stretches(cut.text), None)) is None:
            return None
        offsets = list(accumulate((len(cell) + 1 for cell in cut.cells), initial=0))
        cells = {}
        for field, (start, _, value) in found.cells.items():
            number = bisect_right(offsets, start) - 1
            start += cut.starts[number] - offsets[number]
            cells[field] = start, start + len(value), value
        return cells

    @cached_property
    def _takes_whole_cells(self) -> bool:
        """Whether the template is just cells with tabs between them, which every row fits."""
        shape = written(self.row.parts, lambda slot: None).removeprefix(" *")
        cells = shape.replace(rf"(?:{_WHOLE_CELL}[^\s])?\s*$", _WHOLE_CELL).split(r"*\t")
        is_plain = set(cells[:-1]) <= {_WHOLE_CELL[:-1]} and cells[-1] in ("", _WHOLE_CELL)
        return is_plain and len(cells) <= len(self.columns)

    def _goes_on(self, cut: Cut) -> bool:
        return not any(compress(cut.cells, self._never_wrap))

    @cached_property
    def _never_wrap(self) -> list[bool]:
        return [not column.wraps for column in self.columns]

    def _continued(self, row: Stretch, cut: Cut) -> Stretch:
        """A wrapped value is joined by single spaces, and spans from its first line to its last."""
        cells = dict(row.cells)
        for field, number in self.column_of.items():
            if more := cut.cells[number]:
                start, _, value = cells.get(field, (cut.starts[number], 0, ""))
                cells[field] = start, cut.starts[number] + len(more), f"{value} {more}".lstrip()
        return row._replace(cells=cells)

    def name_of(self, field: str) -> str:
        if field not in self.column_of:
            raise SuchasError(f"The table has no column for {field!r}.")
        column = self.columns[self.column_of[field]]
        return (
            f'the column "{column.title}"'
            if column.title
            else f"the column from character {column.start + 1}"
        )

    def __str__(self) -> str:
        return "\n".join(f"{field}: {self.name_of(field)}" for field in self.row.fields)


@lru_cache(maxsize=256)
def _flush_line(
    titles: tuple[Span, ...],
    habits: tuple[Habit, ...],
    blanks: tuple[tuple[int, str], ...],
    title_words: tuple[str, ...],
) -> re.Pattern[str]:
    """A group for each title: words that start where it does, or one word that ends where it does.

    A last, empty group says that the line fits. Where it does not, or may be a header, ruler or total, the
    match is empty. The cells that may be empty are so few that the others still make the line a row.
    """
    filled = sorted((n for n, h in enumerate(habits) if h.is_filled), key=lambda n: not habits[n].has_digits)
    needed = {min(filled, default=0), *filled[: max(2, (len(filled) + 1) // 2)]}
    numbered = filled[:1] if set(filled) - needed and habits[filled[0]].has_digits else []
    no_title = f"(?!(?:{'|'.join(map(re.escape, title_words))})(?!\\S))" if title_words else ""
    regex = ""
    for number, ((start, end), following) in enumerate(zip_longest(titles, titles[1:])):
        word = rf"\S++(?<!.{{{following[0]}}})" if following else r"\S++"
        words = rf"{word}(?: {word})*+" if following else r"\S(?:.*\S)?"
        forms = [f"(?<=^.{{{start}}})", f"(?<=^.{{{end}}})"]
        cell = f"{no_title}((?>{forms[0]}{words}|{word}{forms[1]}))"
        if blank := re.escape(dict(blanks).get(number, "")):
            is_flush = f"(?=(?:{forms[0]}{blank}|{blank}{forms[1]})(?:  | *\\r?$))"
            cell = rf"(?>{is_flush}{word}|(?!{blank}(?!\S)){cell})"
        cell = r"(?=\S*\d)" * (number in numbered) + cell
        empty = "" if number in needed else rf"|(?= *+(?:\r?$|(?<=.{{{end + 1}}})))"
        regex += f"(?> ++{cell}{empty})" if regex else f" *+{cell}"
    is_plain = rf"(?=[^\w\n]*+(?!{_TOTAL})[^\W_])(?={_NARROW}*+\r?$)"
    return re.compile(rf"(?m){is_plain}{regex} *\r?(?:\n|\Z)()|")


def is_header(line: str) -> bool:
    """Whether the line looks like the header of some table: words set apart, and no number."""
    return (
        (len(PHRASE.findall(line)) > 1 or len(line.split()) > 4)
        and not _NUMBER.search(line)
        and ":" not in line
    )
