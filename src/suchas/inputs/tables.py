"""One column of a CSV, JSON Lines or Parquet file, or of a workbook, as documents, a row each."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from io import BufferedIOBase, StringIO
from itertools import chain, islice, repeat
from math import isnan
from operator import getitem, itemgetter
from typing import Any

import msgspec

from suchas.errors import SuchasError
from suchas.inputs.batches import OVERHEAD, Cells, Content, TableRows, gathered, text_in
from suchas.inputs.headers import has_column, path_to, position
from suchas.inputs.streams import read_lines, utf_8_blocks
from suchas.io.delimited import header_index, parse_table

Wanted = Sequence[Any] | SuchasError
# A row's number, its cells in the wanted columns or what is wrong with it, and any other cells to keep.
Row = tuple[int, Wanted, dict[str, Any] | None]
Picker = Callable[[list[Any]], Any]

_HALF_A_PAIR = re.compile("[\ud800-\udfff]")
_ROWS_FOR_A_HEADER = 10_000
_ROWS_ABOVE_A_HEADER = 50
_FEWEST_AS_LINES = 1000
_PARQUET_ROWS = 64


class Nanoseconds(str):
    """A time that is finer than Python's, spelt out."""

    ticks: int


def read_column(
    source: str, stream: BufferedIOBase, kind: str, column: str, id_column: str | None, keep: bool = False
) -> Iterator[TableRows | Cells]:
    """Rows are named by their cell in `id_column`, or else by the file and their number."""
    columns = [column, id_column] if id_column else [column]
    types: dict[str, Any] = {}
    if kind == "xlsx":
        tables = _sheets(source, stream, columns, keep)
    elif kind == "parquet":
        tables = [(source, _parquet_rows(stream, columns, keep, types))]
    else:
        tables = [(source, (_csv_rows if kind == "csv" else _json_rows)(stream, columns, keep))]
    for table, rows in tables:
        for group in gathered(rows, _size_of, is_eager=not stream.seekable()):
            numbers, cells, others = zip(*group, strict=True)
            firsts = [own if isinstance(own, SuchasError) else own[0] for own in cells]
            if not (keep or id_column) and (data := _as_lines(numbers, firsts)):
                yield Cells(table, numbers[0], data)
                continue
            names = [f"{table}:{number}" for number in numbers]
            for place, own in enumerate(cells if id_column else ()):
                if not isinstance(own, SuchasError) and own[1] not in (None, "", b""):
                    names[place] = text_in(own[1])
            batch = TableRows(names, [each if type(each) is str else _document_in(each) for each in firsts])
            batch.others, batch.types = others if keep else None, types
            yield batch


def _as_lines(numbers: Sequence[int], cells: Sequence[Any]) -> bytes | None:
    """If they are many, none is skipped, and each is one line of text."""
    if not _FEWEST_AS_LINES <= len(cells) == numbers[-1] - numbers[0] + 1 or set(map(type, cells)) != {str}:
        return None
    text = "\n".join([*cells, ""])
    return text.encode(errors="replace") if text.count("\n") == len(cells) and "\r" not in text else None


def _size_of(row: Row) -> int:
    _, cells, others = row
    size = len(cells[0]) if not isinstance(cells, SuchasError) and type(cells[0]) in (str, bytes) else 0
    return (
        size + sum(len(each) if type(each) is str else OVERHEAD for each in others.values())
        if others
        else size
    )


def _document_in(cell: object) -> Content:
    if isinstance(cell, list | dict):
        step = next(iter(cell), "KEY") if isinstance(cell, dict) else 0
        return SuchasError(
            f"The cell holds a list or an object, not text. Add a part, such as .{step}, to --column."
        )
    if isinstance(cell, bytes | SuchasError):
        return cell
    return "" if cell is None or (isinstance(cell, float) and isnan(cell)) else str(cell)


def _cell_at(column: str, row: Any) -> object:
    try:
        return row[column] if column in row else reduce(getitem, column.split("."), row)
    except KeyError, TypeError:
        return reduce(getitem, path_to(column, row), row)


def _pickers(header: Sequence[str], columns: Sequence[str]) -> tuple[Picker, Picker]:
    """For a row's wanted cells, and for its others. A column with no name of its own gets its number."""
    wanted = [position(column, header) for column in columns]
    places: dict[str, int] = {}
    for place, name in enumerate(header):
        if place != wanted[0]:
            places[name if name and name not in places else f"{name or 'column'}_{place + 1}"] = place
    pick, width, padding = itemgetter(wanted[0], wanted[-1]), len(header), [None] * len(header)
    return (
        lambda row: pick(row if len(row) >= width else row + padding),
        lambda row: {name: row[place] if place < len(row) else None for name, place in places.items()},
    )


def _csv_rows(stream: BufferedIOBase, columns: Sequence[str], keep: bool) -> Iterator[Row]:
    """Numbered as a spreadsheet shows them."""
    lines = chain.from_iterable(StringIO(block.decode(), newline="") for block in utf_8_blocks(stream))
    header, line, separator, rows = parse_table(lines, lambda cells: has_column(columns[0], cells))
    if not header and not any(row for _, row in rows):
        return
    pick, others = _pickers(header, columns)
    for number, (_, row) in enumerate(rows, line + 1):
        if isinstance(row, SuchasError):
            yield number, row, None
        elif len(row) > len(header) and "".join(row[len(header) :]).strip():
            advice = f"Quote a cell that holds {separator!r}."
            yield number, SuchasError(f"The row has more cells than the header. {advice}"), None
        elif any(map(str.strip, row)) or len(row) == len(header) == 1:
            yield number, pick(row), others(row) if keep else None


def _sheets(
    source: str, stream: BufferedIOBase, columns: Sequence[str], keep: bool
) -> list[tuple[str, Iterator[Row]]]:
    """The sheets that have the column. Their titles are in the rows' names only if there are several."""
    from suchas.io.workbook import as_typed, sheets_in

    tables = {}
    likeliest: list[str] = []
    for title, rows in sheets_in(stream.read()):
        opening = map(as_typed, rows[:_ROWS_ABOVE_A_HEADER])
        texts = [["" if cell is None else str(cell).strip() for cell in row] for row in opening]
        if (top := header_index(texts, lambda row: has_column(columns[0], row))) is not None:
            body = enumerate(rows[top + 1 :], top + 2)
            tables[f"{source}/{title}"] = _sheet_rows(texts[top], body, columns, keep)
        likeliest = likeliest or max((list(filter(None, row)) for row in texts), key=len, default=[])
    if not tables and likeliest:
        names = ", ".join(likeliest)[:300]
        raise SuchasError(f"No sheet has a column named {columns[0]!r}. Choose with --column from: {names}.")
    return [(name if len(tables) > 1 else source, rows) for name, rows in tables.items()]


def _sheet_rows(
    header: Sequence[str], rows: Iterator[tuple[int, list[Any]]], columns: Sequence[str], keep: bool
) -> Iterator[Row]:
    from suchas.io.workbook import as_typed

    pick, others = _pickers(header, columns)
    for number, row in rows:
        cells = pick(row)
        if not keep and type(cells[0]) is str and cells[0] and not columns[1:]:
            yield number, cells, None
            continue
        if (row := as_typed(row)).count(None) == len(row):
            continue
        cells = pick(row)
        kept = others(row) if keep else {}
        for name, cell in list(kept.items()):
            if isinstance(cell, SuchasError):
                cells, kept[name] = cell, None
            elif cell is None and name not in header:
                # The sheet's margin is no column.
                del kept[name]
        yield number, cells, kept if keep else None


def _json_rows(stream: BufferedIOBase, columns: Sequence[str], keep: bool) -> Iterator[Row]:
    """There is no header, so a column is missing from the file when all its opening rows lack it."""
    rows = _json_lines(stream, columns, keep)
    faults: list[Any] = []
    for row in islice(rows, _ROWS_FOR_A_HEADER):
        if not isinstance(row[1], SuchasError):
            yield from chain(faults, [row], rows)
            return
        faults.append(row)
    if faults:
        raise faults[0][1]


def _json_lines(stream: BufferedIOBase, columns: Sequence[str], keep: bool) -> Iterator[Row]:
    decoder = msgspec.json.Decoder(dict[str, object])
    lines = chain.from_iterable(block.text.split("\n")[:-1] for block in read_lines("", stream))
    for number, line in enumerate(lines, 1):
        if not line or line.isspace():
            continue
        row = None
        cells: Wanted
        try:
            try:
                row = decoder.decode(line)
            except msgspec.MsgspecError:
                row = _as_python_writes(line)
            cells = [_cell_at(column, row) for column in columns]
            if keep and len(path := path_to(columns[0], row)) == 1 and has_column(columns[0], path):
                del row[path[0]]
        except (ValueError, RecursionError) as error:
            cells = SuchasError(f"The line is not a JSON object: {error}.")
        except SuchasError as error:
            # A traceback would keep the row in memory.
            cells = error.with_traceback(None)
        yield number, cells, row if keep else None


def _as_python_writes(line: str) -> dict[str, object]:
    """With what Python and JavaScript let through: NaN for no value, and half of a cut emoji."""
    row = json.loads(line, parse_constant=lambda name: None)
    if not isinstance(row, dict):
        raise ValueError(f"it is {line:.40}")
    return dict(json.loads(_HALF_A_PAIR.sub("\ufffd", json.dumps(row, ensure_ascii=False))))


def _parquet_rows(
    stream: BufferedIOBase, columns: Sequence[str], keep: bool, types: dict[str, Any]
) -> Iterator[Row]:
    """Fills `types` with those of the other columns."""
    from pyarrow.parquet import ParquetFile

    if not stream.seekable():
        raise SuchasError("Parquet cannot be read from a pipe. Name the file instead.")
    # With a buffer, a column is read page by page and not a whole row group at once.
    file = ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
    schema = file.schema_arrow
    names = [path_to(column, dict.fromkeys(schema.names))[0] for column in columns]
    is_nested = not all(map(has_column, columns, ([name] for name in names)))
    if keep:
        types |= {each.name: each.type for each in schema if not has_column(columns[0], [each.name])}
    read = list(dict.fromkeys([*names, *types]))
    number = 1
    for batch in file.iter_batches(_PARQUET_ROWS, columns=read, use_threads=False):
        table = {name: _parquet_cells(batch[name]) for name in read}
        rows: Any = zip(*(table[name] for name in names), strict=True)
        if is_nested:
            rows = (_nested_cells(columns, dict(zip(names, row, strict=True))) for row in rows)
        others = (
            ({name: table[name][n] for name in types} for n in range(len(batch))) if keep else repeat(None)
        )
        yield from zip(range(number, number + len(batch)), rows, others, strict=False)
        number += len(batch)


def _nested_cells(columns: Sequence[str], row: Mapping[str, Any]) -> Wanted:
    try:
        return [_cell_at(column, row) for column in columns]
    except SuchasError as error:
        return error.with_traceback(None)


def _parquet_cells(column: Any) -> list[Any]:
    """Python's times end at microseconds, so those in nanoseconds are spelt out here."""
    import pyarrow

    if getattr(column.type, "unit", None) != "ns":
        return list(column.to_pylist())
    ticks = column.cast(pyarrow.int64()).to_pylist()
    if not pyarrow.types.is_timestamp(column.type):
        return list(map(_nanoseconds, column.cast(pyarrow.string()).to_pylist(), ticks))
    whole = pyarrow.array([tick and tick // 1000 for tick in ticks], pyarrow.timestamp("us", column.type.tz))
    cells = list(whole.to_pylist())
    for place, tick in enumerate(ticks):
        if tick and tick % 1000:
            spelt = cells[place].isoformat(" ", "microseconds")
            cells[place] = _nanoseconds(re.sub(r"(?<=\.\d{6})", f"{tick % 1000:03}", spelt), tick)
    return cells


def _nanoseconds(spelt: str | None, ticks: int) -> Nanoseconds | None:
    if spelt is None:
        return None
    cell = Nanoseconds(spelt)
    cell.ticks = ticks
    return cell
