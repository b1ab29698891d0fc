"""An aligned table's columns, from its header and from the white space that all its rows share."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from suchas.spellings import Span
from suchas.text.rows.cells import DIGIT, PHRASE, PLACEHOLDER, WORD, shown
from suchas.text.rows.learn.alignment import Piece, aligned, by_turns
from suchas.text.rows.learn.evidence import NO_ROW, Evidence, Line
from suchas.text.rows.learn.row import Row
from suchas.text.rows.learn.search import Search
from suchas.text.rows.table import RULER, TOTAL, Column, Cut, Table
from suchas.text.rows.template import Template, line_end

_HEADER_LINES = 4
_UNDER_TITLES = 0.7
_LIKE_A_ROW = -0.15


def tables(evidence: Evidence, blank_fields: Sequence[str]) -> Iterator[Table]:
    """By the nearest line above the rows that can be their header, or else by the rows alone."""
    rows = [first for row in evidence.rows if len((first := _first_line(row)).cells) == len(row.cells)]
    own = [shown(row.content)[0].rstrip() for row in rows]
    values = [span for row in rows for span in _on_screen(row)]
    if not rows:
        return
    text = evidence.rows[0].text
    like = [line for line in evidence.lines if line.weight > _LIKE_A_ROW]
    body = own + [
        shown(line.content)[0].rstrip() for line in like if line.text is text or "\n" not in line.text
    ]
    above = text[: evidence.rows[0].start].split("\n")[-2 * _HEADER_LINES :]
    # The rule quotes a header's titles, and must not quote a value.
    above = [line for line in above if line.strip() and line.rstrip() not in evidence.filled]
    headers = [shown(line)[0] for line in above[::-1][:_HEADER_LINES] if _may_be_a_header(line)]
    # Words with single spaces between them are titles only right above rows that have gaps.
    headers = [h for n, h in enumerate(headers) if "  " in h or (not n and any("  " in line for line in own))]
    layouts = [_titled(header, own, body, values) for header in headers]
    layouts = sorted(
        filter(None, layouts), key=lambda columns: -_lined_up([c for c in columns if c.title], own)
    )
    layouts = [columns for columns in layouts if _lined_up(columns, own) > max(1, len(columns) * 0.4)]
    if all("  " in line for line in own) or any("   " in line for line in own):
        layouts += [_untitled(body, values), _untitled(own, values), _by_fields(rows)]
    # Before habits are known: by position, and if the labelled rows are out of line, a word for each column.
    tries = (tuple(replace(column, words=words) for column in own) for own in layouts for words in (0, 1))
    for columns in dict.fromkeys(tries):
        if len(columns) > 1 and (table := _table(columns, Evidence(rows, evidence.lines), blank_fields)):
            for variant in dict.fromkeys([_with_wraps(table, evidence), table]):
                yield from (variant, replace(variant, ends_at_blank=True))
            return


def _may_be_a_header(line: str) -> bool:
    words = line.split()
    return (
        not RULER.fullmatch(line)
        and words[-1][-1] != ":"
        and 4 * sum(word[0].isdigit() for word in words) < len(words)
    )


def _first_line(row: Row) -> Row:
    end = line_end(row.text, row.start)
    end = row.start + len(row.text[row.start : end].rstrip())
    return Row(
        row.text, {name: (start, min(stop, end)) for name, (start, stop) in row.cells.items() if start < end}
    )


def _on_screen(row: Row) -> Iterator[Span]:
    for start, end in row.cells.values():
        yield len(shown(row.text[row.start : start])[0]), len(shown(row.text[row.start : end])[0])


def _titled(
    header: str, own: Sequence[str], body: Sequence[str], values: Sequence[Span]
) -> tuple[Column, ...]:
    """A single space parts two titles only if it parts the rows too, and both have text below them."""

    def is_parted(left: Span, start: int, end: int) -> bool:
        crossing = [line for line in body if " " not in line[start - 2 : start + 1].ljust(3)]
        apart = [line for line in body if line not in crossing]
        is_in_a_value = any(first < start - 1 and start < last for first, last in values)
        is_filled = any(line[slice(*left)].strip() for line in body)
        return (
            is_filled
            and not is_in_a_value
            and sum(bool(line[start:end].strip()) for line in apart) > len(crossing)
        )

    spans: list[Span] = []
    for start, end in (word.span() for word in WORD.finditer(header)):
        if spans and spans[-1][1] + 1 == start and not is_parted(spans[-1], start, end):
            spans[-1] = spans[-1][0], end
        else:
            spans.append((start, end))
    columns = [Column(header[start:end].replace("·", ""), start, end) for start, end in spans]
    margin = [column for column in _untitled(own, values) if column.end < spans[0][0]]
    is_a_sentence = not re.search(r"[^\s.]  +\S", header) and any(c.title.count(" ") > 1 for c in columns)
    return (*margin, *columns) if len(columns) > 1 and not is_a_sentence else ()


def _lined_up(columns: Sequence[Column], lines: Sequence[str]) -> int:
    """How many titles line up with the rows' words, as those of a sentence above the table do not."""
    phrases = {
        found.span() for line in lines for pattern in (WORD, PHRASE) for found in pattern.finditer(line)
    }
    return sum(
        any(
            start == c.start or end == c.end or abs(start + end - c.start - c.end) <= 2
            for start, end in phrases
        )
        for c in columns
    )


def _untitled(lines: Sequence[str], values: Sequence[Span]) -> tuple[Column, ...]:
    """The stretches between gutters. A gutter of one space counts only where words line up beside it."""
    filled = bytearray(b" " * max(map(len, lines)))
    for start, end in {*values, *(word.span() for line in lines for word in WORD.finditer(line))}:
        filled[start:end] = b"x" * (end - start)
    spans: list[Span] = []
    edges = {edge for span in values for edge in span}
    for start, end in (run.span() for run in re.finditer(b"x+", filled)):
        is_lined_up = edges & {start, start - 1} or all(line[start : start + 1].strip() for line in lines)
        if spans and spans[-1][1] + 1 == start and not is_lined_up:
            spans[-1] = spans[-1][0], end
        else:
            spans.append((start, end))
    return tuple(Column("", start, end) for start, end in spans)


def _by_fields(rows: Sequence[Row]) -> tuple[Column, ...]:
    """For fixed widths without gutters."""
    spans: dict[str, list[Span]] = {}
    for row in rows:
        for name, span in zip(row.cells, _on_screen(row), strict=True):
            spans.setdefault(name, []).append(span)
    extents = sorted((min(own)[0], max(end for _, end in own)) for own in spans.values())
    return tuple(Column("", start, end) for start, end in extents)


def _table(columns: tuple[Column, ...], evidence: Evidence, blank_fields: Sequence[str]) -> Table | None:
    """Once lines are cut into cells, the values within them are learned as for any delimited line."""
    table = Table(columns, Template(()), has_totals=any(TOTAL.match(row.content) for row in evidence.rows))
    places = [(row.text, row.start) for row in evidence.rows]
    cuts = _cuts(table, places)
    rows = [cells for row in evidence.rows if (cells := _in_cells(row, cuts.get((row.text, row.start))))]
    by_column = list(zip(*rows, strict=True))
    names = [{name for cell in cells for name in cell.cells} for cells in by_column]
    is_mixed = any(
        len(own) > max(len(cell.cells) for cell in cells) for own, cells in zip(names, by_column, strict=True)
    )
    is_crowded = is_mixed or any(len(own) > (4 if table.is_titled else 2) for own in names)
    if len(rows) < len(places) or sum(map(len, names)) != len(evidence.profiles) or is_crowded:
        return None
    if any(re.search(r"\S\s\s+\S", _blotted(cell)) for cells in by_column for cell in cells if cell.cells):
        return None
    pieces = [Piece(("",))]
    for number, column in enumerate(by_column):
        filled = [cell for cell in column if cell.cells]
        # An empty column is a blank field's, if it has that name for its title.
        is_empty, title = not any(cell.text for cell in column), _letters(columns[number].title)
        field = next((name for name in blank_fields if is_empty and title and _letters(name) == title), None)
        whole = [Piece((*(cell.text for cell in column), ""), True, field)]
        if (inside := aligned(filled) if filled else whole) is None:
            return None
        pieces += [Piece(("\t" if number else "",)), *inside]
    blanks = {
        cell.text
        for own, cells in zip(names, by_column, strict=True)
        for cell in cells
        if own and not cell.cells
    }
    blank = max(filter(PLACEHOLDER.fullmatch, blanks), default="")
    table = replace(
        table, columns=tuple(_with_habit(*each, blank) for each in zip(columns, by_column, strict=True))
    )
    rows = [[cell if cell.cells or cell.text != blank else Row("", {}) for cell in row] for row in rows]
    cuts = _cuts(table, [(line.text, line.start) for line in evidence.lines])
    found = [(line, cuts.get((line.text, line.start))) for line in evidence.lines]
    lines = [Line(cut.text, 0, _weight(table, line, cut)) for line, cut in found if cut and cut.may_be_a_row]
    joined = list(map(_joined, rows))
    best = Search(by_turns([*pieces, Piece(("",))]), Evidence(joined, lines), decoys=()).best()
    return replace(table, row=best[0].template) if best else None


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _weight(table: Table, line: Line, cut: Cut) -> float:
    """Its place under the titles says more of a line than its looks."""
    is_sure = table.is_titled and cut.is_in_line and line.weight > NO_ROW
    return max(line.weight, _UNDER_TITLES) if is_sure else line.weight


def _cuts(table: Table, places: Sequence[tuple[str, int]]) -> dict[tuple[str, int], Cut | None]:
    ends = dict(sorted(places, key=lambda place: place[1]))
    return {
        (text, start): cut
        for text, end in ends.items()
        for start, _, cut in table.cuts(text, 0, line_end(text, end))
    }


def _with_habit(column: Column, cells: Sequence[Row], blank: str) -> Column:
    """`blank` stands for a missing value in some column, and so here too unless it is labelled."""
    if not any(cell.cells and cell.text == blank for cell in cells):
        column = replace(column, blank=blank)
    texts = [cell.text for cell in cells if cell.text not in ("", column.blank)]
    counts = {len(text.split()) for text in texts}
    has_digits = bool(texts) and all(map(DIGIT.search, texts))
    is_fixed = len(counts) == 1 and (has_digits or counts == {1})
    # A mark, such as the star of the current entry, is not in every row.
    is_filled = len(texts) == len(cells) and bool(column.title or re.search(r"\w", "".join(texts)))
    return replace(
        column,
        words=counts.pop() * is_fixed if counts else 0,
        has_digits=has_digits and is_filled,
        is_filled=is_filled,
    )


def _blotted(cell: Row) -> str:
    """The text without what its values hold."""
    text = cell.text
    for start, end in cell.cells.values():
        text = text[:start] + "x" * (end - start) + text[end:]
    return text


def _in_cells(row: Row, cut: Cut | None) -> list[Row] | None:
    """Each cell as a text of its own. None unless each value lies within one."""
    cells = [
        Row(
            text,
            {
                name: (s - start, e - start)
                for name, (s, e) in row.cells.items()
                if start <= s and e <= start + len(text)
            },
        )
        for text, start in (zip(cut.cells, cut.starts, strict=True) if cut else ())
    ]
    return cells if sum(len(cell.cells) for cell in cells) == len(row.cells) else None


def _joined(cells: Sequence[Row]) -> Row:
    spans: dict[str, Span] = {}
    offset = 0
    for cell in cells:
        spans |= {name: (start + offset, end + offset) for name, (start, end) in cell.cells.items()}
        offset += len(cell.text) + 1
    return Row("\t".join(cell.text for cell in cells), spans)


def _with_wraps(table: Table, evidence: Evidence) -> Table:
    """Text of several words may wrap, but not in the first column, where a new row or a footer starts."""
    plain = {
        number
        for name, number in table.column_of.items()
        if not any(re.search(r"[^\W\d]\s+\w", row.value(name) or "") for row in evidence.rows)
    }
    if plain >= set(table.column_of.values()) - {0}:
        return table
    return replace(
        table,
        columns=tuple(
            replace(column, wraps=n > 0 and n not in plain) for n, column in enumerate(table.columns)
        ),
    )
