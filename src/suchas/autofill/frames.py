"""Filling in a frame of pandas, Polars or Arrow."""

from collections.abc import Mapping, Sequence
from datetime import datetime, time
from logging import getLogger
from typing import Any, cast

from suchas.autofill.sheet import Filling, Request, Sheet
from suchas.display.safe import for_terminal
from suchas.examples.readers.cells import cell_of
from suchas.io.frames import checked_frame


def fill[FrameT](
    frame: FrameT,
    column: str | Sequence[str],
    *,
    source: str | None = None,
    types: Mapping[str, str] | None = None,
    base_url: str | None = None,
) -> FrameT:
    """A copy of a pandas, Polars or Arrow frame, with the blanks of one or more columns filled in.

    It learns from the filled cells and the column that holds their values, or else `source`. To name that
    column as `column` fills each one that is begun beside it. Doubts, and rows left blank, are logged.
    """
    names = list(map(str, column)) if isinstance(column, list | tuple) else [str(column)]
    result, filling = filled_frame(frame, Request(names, source, types, base_url))
    doubts = (remark for each in filling.extractors for remark in each.report.summary().remarks)
    for remark in (*doubts, *filling.remarks):
        getLogger("suchas").warning(for_terminal(remark))
    return cast(FrameT, result)


def filled_frame(given: object, request: Request) -> tuple[Any, Filling]:
    frame = checked_frame(given)
    sheet = Sheet(frame.names, lambda place: list(map(cell_of, frame.cells(place))), frame.row_name)
    filling, result = sheet.filled(request), frame
    for place, new in filling.cells.items():
        cells = frame.cells(place)
        first = cells[min(sheet.typed(place))]
        for row, value in new.items():
            cells[row] = _of_kind(first, value)
        result = result.with_cells(place, cells)
    return result.native, filling


def _of_kind(first: object, value: Any) -> Any:
    if isinstance(first, float) and not isinstance(value, str):
        return float(value)
    if isinstance(first, datetime) and not isinstance(value, datetime | str):
        return datetime.combine(value, time())
    return value
