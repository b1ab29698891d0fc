"""A frame of pandas, Polars or Arrow as a table of examples."""

from itertools import zip_longest
from pathlib import Path

from suchas.examples.example import Example
from suchas.examples.readers.cells import cell_of
from suchas.examples.readers.source import Source
from suchas.examples.readers.tables import Row, Table, is_header, read_table, with_documents
from suchas.io.frames import Frame


def read_frame(frame: Frame) -> list[Example]:
    """As a CSV is read. A list in a cell gives the document a row for each of its values."""
    rows = []
    for number, cells in enumerate(zip(*map(frame.cells, range(len(frame.names))), strict=True)):
        lists = {place: cell for place, cell in enumerate(cells) if _is_list(cell)}
        for turn in list(zip_longest(*lists.values())) or [(None,) * len(lists)]:
            own = dict(enumerate(cells)) | dict(zip(lists, turn, strict=True))
            rows.append(Row(number, list(map(cell_of, own.values()))))
    table, source = Table(Row(0, frame.names), rows, "the frame, row"), Source(Path("The frame"))
    return read_table(table if is_header(frame.names) else with_documents(table, source), source)


def _is_list(cell: object) -> bool:
    return isinstance(cell, list | tuple) or getattr(cell, "ndim", 0) == 1
