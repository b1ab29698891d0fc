"""CSV and TSV as a stream of rows, for examples and inputs alike.

The opening lines show the header, the separator and the style of quoting.
"""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice, tee
from typing import Literal, NamedTuple

from suchas.errors import SuchasError
from suchas.io.documents import MAX_DOCUMENT_SIZE

# The line on which a row starts, and its cells or what is wrong with it.
Row = tuple[int, list[str] | SuchasError]
HeaderTest = Callable[[Sequence[str]], bool]
_Quoting = Literal["quoted", "plain", "unknown"]

_SEPARATORS = "\t,;|"
# A table copied from a chat or a README stands between two of these.
_CODE_FENCE = "```"
_OPENING_LINES = 50
_LONGEST_HEADER = 100_000
_NUMBER = re.compile(r"\s*[-+$£€]?\d")
_SPACE_AFTER_LAST_QUOTE = re.compile(r'(?<=[^"]") +(?=[\r\n]*$)')
# A program that quotes cells doubles such a quote.
_QUOTE_AMID_TEXT = re.compile(r'[^\s"] *" *[^\s"]')
_QUOTED_CELL = re.compile(r'(?:^|\t)"(?:[^"\t]|"")*+"(?![^\t\r\n])')


class Table(NamedTuple):
    """`line` is the header's, counting from 1. An empty line is a row with no cells."""

    header: list[str]
    line: int
    separator: str
    rows: Iterator[Row]


def parse_table(lines: Iterable[str], is_header: HeaderTest, sample: int = _OPENING_LINES) -> Table:
    """The table in `lines`, which keep their ends. The first `sample` of them show how it quotes.

    Where no header passes `is_header`, the likeliest one is given, so that an error can list its names.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_SIZE))
    lines = iter(lines)
    opening = list(islice(lines, sample)) or [""]
    index, separator = _find_header([line[:_LONGEST_HEADER] for line in opening[:_OPENING_LINES]], is_header)
    is_fenced = any(line.startswith(_CODE_FENCE) for line in opening[:index])
    header, opening = _cells(opening[index], separator), opening[index:]
    body = chain(opening[1:], lines)
    if separator == "\t":
        rows = _tab_rows(body, index + 2, len(header), _quoting(opening))
    else:
        rows = _quoted_rows(body, index + 2, separator, opening)
    if is_fenced:
        rows = (row for row in rows if row[1] != [_CODE_FENCE])
    return Table([name.strip() for name in header], index + 1, separator, rows)


def cells_as_saved(row: str, separator: str, count: int) -> list[str]:
    """The text of a row of `count` cells, cut at its separators. Quotes and padding stay."""
    cells = row.split(separator)
    return cells if len(cells) == count else _cell_as_saved(separator).findall(row + separator)


@cache
def _cell_as_saved(separator: str) -> re.Pattern[str]:
    return re.compile(rf'( *"[^"]*+(?:""[^"]*+)*+" *|[^{separator}]*)[{separator}]')


def quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def header_index(rows: Sequence[Sequence[object]], is_header: HeaderTest) -> int | None:
    """Of a sheet's header, if nothing but titles stands above it."""
    above: list[list[str]] = []
    for row in rows:
        if is_header(cells := ["" if cell is None else str(cell).strip() for cell in row]):
            return len(above) if _header_above(above, cells) is None else None
        above.append(cells)
    return None


def _header_above(rows: Sequence[Sequence[str]], candidate: Sequence[str]) -> int | None:
    """Which of the rows above a would-be header is the true one, if any is more than a title.

    `1,text,INV-1` holds the word `text`, but is a row of data under `id,type,body`.
    """
    for index, row in enumerate(rows):
        if _width(row) == 0 or (_is_padded(row) and not _is_padded(candidate)):
            continue
        if _has_number(candidate):
            is_header = _width(row) > 1
        elif _width(row) == 1 and not row[0].strip().isidentifier():
            is_header = False
        else:
            is_set_apart = not all(map(_width, rows[index:]))
            is_header = _width(row) >= _width(candidate) and not _has_number(row) and not is_set_apart
        if is_header:
            return index
    return None


def _find_header(opening: Sequence[str], is_header: HeaderTest) -> tuple[int, str]:
    """Tab wins a tie, so that in a table of one column a comma is a character."""
    for index, line in enumerate(opening):
        fitting = [separator for separator in _SEPARATORS if is_header(_cells(line, separator))]
        if not fitting:
            continue
        separator = max(fitting, key=lambda separator: len(_cells(line, separator)))
        cells = _cells(line, separator)
        separators = [separator if len(cells) > 1 else _commonest_separator(each) for each in opening[:index]]
        above = _header_above(list(map(_cells, opening, separators)), cells)
        return (index, separator) if above is None else (above, separators[above])
    index = next((index for index, line in enumerate(opening) if _commonest_separator(line) in line), 0)
    return index, _commonest_separator(opening[index])


def _commonest_separator(line: str) -> str:
    return max(_SEPARATORS, key=line.count)


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=f'{separator} "' in line))


def _width(cells: Sequence[str]) -> int:
    return max((number for number, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _is_padded(cells: Sequence[str]) -> bool:
    """Whether a space follows each separator, as it does the commas of a title."""
    later = cells[1 : _width(cells)]
    return bool(later) and all(cell.startswith(" ") for cell in later)


def _has_number(cells: Sequence[str]) -> bool:
    return any(map(_NUMBER.match, cells))


def _quoted_rows(lines: Iterator[str], first: int, separator: str, opening: Sequence[str]) -> Iterator[Row]:
    """Spaces around cells are dropped only where the opening shows that a typist put them there."""
    space_before_quote = re.compile(rf'\{separator} +"[^"\{separator}\r\n]')
    with_quotes = [line for line in opening if '"' in line]
    is_padded = f"{separator} " in opening[0] or any(map(space_before_quote.search, with_quotes))
    if any(map(_SPACE_AFTER_LAST_QUOTE.search, with_quotes)):
        lines = (_SPACE_AFTER_LAST_QUOTE.sub("", line) for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=is_padded, strict=True)
    while True:
        number = first + reader.line_num
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error:
            advice = 'Put quotes around the whole cell, and double those inside it: "a ""quoted"" word".'
            yield number, SuchasError(f"A cell opens with a double quote but does not end with one. {advice}")


def _quoting(opening: Sequence[str]) -> _Quoting:
    if any(map(_QUOTE_AMID_TEXT.search, opening)):
        return "plain"
    return "quoted" if any(map(_QUOTED_CELL.search, opening)) else "unknown"


def _tab_rows(lines: Iterator[str], number: int, width: int, quoting: _Quoting) -> Iterator[Row]:
    """In TSV a quote is a character, but spreadsheets quote cells as in CSV. Each row is tried both ways."""
    lines = tee(lines)[0]
    for line in lines:
        may_be_quoted = line.startswith('"') or '\t"' in line
        if may_be_quoted and (row := _quoted_tab_row(line, lines, width, quoting)):
            cells, length = row
            next(islice(lines, length - 1, length - 1), None)
        else:
            text = line.rstrip("\r\n")
            cells, length = text.split("\t") if text else [], 1
        yield number, cells
        number += length


def _quoted_tab_row(
    line: str, later: Iterator[str], width: int, quoting: _Quoting
) -> tuple[list[str], int] | None:
    """The cells and the count of their lines, if the row's quotes enclose cells. `later` is not advanced."""

    def is_full_row(line: str) -> bool:
        return width > 1 and line.count("\t") == width - 1

    def ahead() -> Iterator[str]:
        return tee(later)[1]

    may_be_plain = quoting != "quoted" and is_full_row(line)
    # The search for a closing quote would otherwise hold the rest of the file in memory.
    is_left_open = may_be_plain and line.count('"') % 2 == 1
    if is_left_open and all(
        is_full_row(each) and '"' not in each for each in islice(ahead(), _OPENING_LINES)
    ):
        return None
    reader = csv.reader(chain([line], ahead()), delimiter="\t", strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return None
    if reader.line_num == 1:
        return None if quoting == "plain" and line.count("\t") < width else (cells, 1)
    # A cell's line break leaves two part rows. Two full rows have a stray quote each: `"open` and `size 5"`.
    last = next(islice(ahead(), reader.line_num - 2, None))
    return None if may_be_plain and is_full_row(last) else (cells, reader.line_num)
