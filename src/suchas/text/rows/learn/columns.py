"""An aligned table's columns, from its header and from the white space that all its rows share."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from suchas.text.rows.learn.alignment import Piece, aligned, by_turns
from suchas.text.rows.learn.evidence import Evidence, Line
from suchas.text.rows.learn.row import Row
from suchas.text.rows.learn.search import Search
from suchas.text.rows.table import PHRASE, RULER, WORD, Column, Cut, Span, Table, shown
from suchas.text.rows.template import Template, line_end

_HEADER_LINES = 4
_LIKE_A_ROW = -0.15


def tables(evidence: Evidence) -> Iterator[Table]:
    """One for each line above the rows that may be their header, and one that needs none."""
    rows = [_first_line(row) for row in evidence.rows]
    if not all(row.cells for row in rows):
        return
    own = [shown(row.text[row.start : row.end])[0].rstrip() for row in rows]
    values = [span for row in rows for span in _on_screen(row)]
    like = [line for line in evidence.lines if line.weight > _LIKE_A_ROW]
    body = own + [
        shown(line.content)[0].rstrip() for line in like if line.text is rows[0].text or "\n" not in line.text
    ]
    above = [line for line in rows[0].text[: rows[0].start].split("\n")[-2 * _HEADER_LINES :] if line.strip()]
    headers = [shown(line)[0] for line in above[::-1][:_HEADER_LINES] if not RULER.fullmatch(line)]
    layouts = [
        _titled(header, own, body, values)
        for header in headers
        if any("  " in line for line in (header, *own))
    ]
    layouts = [columns for columns in layouts if _stand_over(columns, own)]
    if any("  " in line.strip() or line.startswith("  ") for line in own):
        layouts += [_untitled(body, values), _untitled(own, values)]
    for columns in dict.fromkeys(layouts):
        if len(columns) > 1 and (table := _table(columns, Evidence(rows, evidence.lines))):
            wrapped = _with_wraps(table, evidence)
            for variant in dict.fromkeys([wrapped, table]):
                yield from (variant, replace(variant, ends_at_blank=True))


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

    def is_filled(start: int, end: int) -> bool:
        return any(line[start:end].strip() for line in body)

    spans: list[Span] = []
    for start, end in (word.span() for word in WORD.finditer(header)):
        is_crossed = any(first < start - 1 and start < last for first, last in values) or all(
            " " not in line[start - 2 : start + 1].ljust(3) for line in own
        )
        if (
            spans
            and spans[-1][1] + 1 == start
            and (is_crossed or not (is_filled(start, end) and is_filled(*spans[-1])))
        ):
            spans[-1] = spans[-1][0], end
        else:
            spans.append((start, end))
    columns = [Column(header[start:end].replace("·", ""), start, end) for start, end in spans]
    margin = [column for column in _untitled(own, values) if column.end < spans[0][0]]
    return (*margin, *columns) if len(columns) > 1 else ()


def _stand_over(columns: Sequence[Column], lines: Sequence[str]) -> bool:
    """Whether most titles line up with the rows' words, as a sentence above the table does not."""
    phrases = {
        found.span() for line in lines for pattern in (WORD, PHRASE) for found in pattern.finditer(line)
    }
    lined_up = sum(
        any(
            start == column.start or end == column.end or abs(start + end - column.start - column.end) <= 2
            for start, end in phrases
        )
        for column in columns
    )
    return len(columns) > 1 and lined_up > max(1, len(columns) * 0.4)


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


def _table(columns: tuple[Column, ...], evidence: Evidence) -> Table | None:
    """Once lines are cut into cells, what tells a row is learned as for any delimited line."""
    table = Table(columns, Template(()))
    places = [
        *((row.text, row.start) for row in evidence.rows),
        *((line.text, line.start) for line in evidence.lines),
    ]
    cuts: dict[tuple[str, int], Cut | None] = {}
    for text in dict.fromkeys(text for text, _ in places):
        wanted = {start for own, start in places if own is text or own == text}
        cuts |= {
            (text, start): cut
            for start, _, cut in table.cuts(text, 0, line_end(text, max(wanted)))
            if start in wanted
        }
    rows = [_in_cells(row, cuts[row.text, row.start]) for row in evidence.rows]
    if None in rows:
        return None
    by_column = list(zip(*filter(None, rows), strict=True))
    if any(re.search(r"\S\s\s+\S", _blotted(cell)) for cells in by_column for cell in cells if cell.cells):
        return None
    names = [{name for cell in cells for name in cell.cells} for cells in by_column]
    if sum(map(len, names)) != len(evidence.profiles):
        return None
    pieces = [Piece(("",))]
    for number, cells in enumerate(by_column):
        filled = [cell for cell in cells if cell.cells]
        inside = (
            aligned(filled, [0] * len(filled))
            if filled
            else [Piece(tuple(cell.text for cell in cells), True)]
        )
        if inside is None:
            return None
        pieces += [Piece(("\t" if number else "",)), *inside]
    lines = [
        Line(cut.text, 0, line.weight) for line in evidence.lines if (cut := cuts[line.text, line.start])
    ]
    joined = [_joined(cells) for cells in filter(None, rows)]
    found = Search(
        by_turns([*pieces, Piece(("",))]), [0] * len(joined), Evidence(joined, lines), decoys=_decoys(table)
    ).best()
    return replace(table, row=found[0].template) if found else None


def _blotted(cell: Row) -> str:
    """The text without what its values hold."""
    text = cell.text
    for start, end in cell.cells.values():
        text = text[:start] + "x" * (end - start) + text[end:]
    return text


def _decoys(table: Table) -> list[str]:
    """Lines with a word in one column, or in each."""
    count = len(table.columns)
    return ["\t".join(["Some words"] * filled + [""] * (count - filled)) for filled in (1, 2, count)] + [
        "\t" * (count - 1) + "words"
    ]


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
        for text, start in (zip(cut.text.split("\t"), cut.starts, strict=True) if cut else ())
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
