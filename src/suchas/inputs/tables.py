"""One column of a CSV, JSON Lines or Parquet file as documents, a row each."""

import json
import re
from collections.abc import Iterator, Sequence
from io import BufferedIOBase, StringIO
from itertools import chain, islice
from typing import Any

import msgspec

from suchas.errors import SuchasError
from suchas.inputs.batches import Content, Named
from suchas.inputs.streams import read_lines, text_blocks
from suchas.io.delimited import parse_table

# A row's number, and its cells in the wanted columns or what is wrong with it.
Row = tuple[int, Sequence[object] | SuchasError]

_HALF_A_PAIR = re.compile("[\ud800-\udfff]")
_ROWS_FOR_A_HEADER = 10_000
_PARQUET_ROWS = 64


def read_column(
    source: str, stream: BufferedIOBase, kind: str, column: str, id_column: str | None
) -> Iterator[Named]:
    """Rows are named by their cell in `id_column`, or else by the file and their number."""
    read_rows = {"csv": _csv_rows, "jsonl": _json_rows, "parquet": _parquet_rows}[kind]
    for number, cells in read_rows(stream, [column, id_column] if id_column else [column]):
        if isinstance(cells, SuchasError):
            yield Named(f"{source}:{number}", cells)
        else:
            has_id = id_column and cells[1] not in (None, "", b"")
            yield Named(_name_in(cells[1]) if has_id else f"{source}:{number}", _document_in(cells[0]))


def _name_in(cell: object) -> str:
    """A binary id is text where it can be, and otherwise hexadecimal, as hashes are written."""
    if not isinstance(cell, bytes):
        return str(cell)
    text = cell.decode(errors="surrogateescape")
    return text if text.isprintable() else cell.hex()


def _document_in(cell: object) -> Content:
    if isinstance(cell, list | dict):
        return SuchasError("The cell holds a list or an object, not text.")
    return cell if isinstance(cell, str | bytes) else "" if cell is None else str(cell)


def _position(column: str, header: Sequence[str]) -> int:
    """Letter case and outer spaces count only where they tell two columns apart."""
    places = [n for n, name in enumerate(header) if name == column] or [
        n for n, name in enumerate(header) if _folded(name) == _folded(column)
    ]
    if len(places) == 1:
        return places[0]
    problem = "more than one column" if places else "no column"
    raise SuchasError(
        f"It has {problem} named {column!r}. Choose with --column from: {', '.join(header)[:300]}. "
        "To read it as plain text, add --lines or --input-format document."
    )


def _folded(name: str) -> str:
    return name.strip().casefold()


def _csv_rows(stream: BufferedIOBase, columns: Sequence[str]) -> Iterator[Row]:
    """Numbered as a spreadsheet shows them."""
    lines = chain.from_iterable(StringIO(block, newline="") for block in text_blocks(stream))
    header, line, separator, rows = parse_table(
        lines, lambda cells: _folded(columns[0]) in map(_folded, cells)
    )
    if not header and not any(row for _, row in rows):
        return
    places = [_position(column, header) for column in columns]
    for number, (_, row) in enumerate(rows, line + 1):
        if isinstance(row, SuchasError):
            yield number, row
        elif any(map(str.strip, row[len(header) :])):
            advice = f"Quote a cell that holds {separator!r}."
            yield number, SuchasError(f"The row has more cells than the header. {advice}")
        elif any(map(str.strip, row)) or len(row) == len(header) == 1:
            yield number, [row[place] if place < len(row) else "" for place in places]


def _json_rows(stream: BufferedIOBase, columns: Sequence[str]) -> Iterator[Row]:
    """There is no header, so a column is missing from the file when all its opening rows lack it."""
    rows = _json_lines(stream, columns)
    faults: list[tuple[int, SuchasError]] = []
    for number, cells in islice(rows, _ROWS_FOR_A_HEADER):
        if not isinstance(cells, SuchasError):
            yield from chain(faults, [(number, cells)], rows)
            return
        faults.append((number, cells))
    if faults:
        raise faults[0][1]


def _json_lines(stream: BufferedIOBase, columns: Sequence[str]) -> Iterator[Row]:
    decoder = msgspec.json.Decoder(dict[str, object])
    lines = chain.from_iterable(block.text.split("\n")[:-1] for block in read_lines("", stream))
    for number, line in enumerate(lines, 1):
        if not line or line.isspace():
            continue
        try:
            try:
                row = decoder.decode(line)
            except msgspec.MsgspecError:
                row = _as_python_writes(line)
            keys = list(row)
            yield number, [row[key if key in row else keys[_position(key, keys)]] for key in columns]
        except (ValueError, RecursionError) as error:
            yield number, SuchasError(f"The line is not a JSON object: {error}.")
        except SuchasError as error:
            # A traceback would keep the row in memory.
            yield number, error.with_traceback(None)


def _as_python_writes(line: str) -> dict[str, object]:
    """With what Python and JavaScript let through: NaN for no value, and half of a cut emoji."""
    row = json.loads(line, parse_constant=lambda name: None)
    if not isinstance(row, dict):
        raise ValueError(f"it is {line:.40}")
    return {
        key: _HALF_A_PAIR.sub("\ufffd", cell) if isinstance(cell, str) else cell for key, cell in row.items()
    }


def _parquet_rows(stream: BufferedIOBase, columns: Sequence[str]) -> Iterator[Row]:
    from pyarrow.parquet import ParquetFile

    if not stream.seekable():
        raise SuchasError("Parquet cannot be read from a pipe. Name the file instead.")
    # With a buffer, a column is read page by page and not a whole row group at once.
    file = ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
    header = file.schema_arrow.names
    names = [header[_position(column, header)] for column in columns]
    batches = file.iter_batches(_PARQUET_ROWS, columns=names, use_threads=False)
    rows = (zip(*(_parquet_cells(batch[name]) for name in names), strict=True) for batch in batches)
    yield from enumerate(chain.from_iterable(rows), 1)


def _parquet_cells(column: Any) -> list[Any]:
    """Python's times end at microseconds, so those in nanoseconds are spelt out here."""
    import pyarrow

    if getattr(column.type, "unit", None) != "ns":
        return list(column.to_pylist())
    if not pyarrow.types.is_timestamp(column.type):
        return list(column.cast(pyarrow.string()).to_pylist())
    ticks = column.cast(pyarrow.int64()).to_pylist()
    whole = pyarrow.array([tick and tick // 1000 for tick in ticks], pyarrow.timestamp("us", column.type.tz))
    cells = list(whole.to_pylist())
    for place, tick in enumerate(ticks):
        if tick and tick % 1000:
            spelt = cells[place].isoformat(" ", "microseconds")
            cells[place] = re.sub(r"(?<=\.\d{6})", f"{tick % 1000:03}", spelt)
    return cells
