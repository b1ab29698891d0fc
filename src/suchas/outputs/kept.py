"""The input's own columns, which `--keep-columns` carries into the output with their types."""

import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from suchas.errors import SuchasError
from suchas.inputs.batches import TableRows, text_in
from suchas.inputs.paths import find_files
from suchas.inputs.sources import Reading, is_bundle

_ARROW_NAMES = {
    frozenset([bool]): "bool",
    frozenset([int]): "int64",
    frozenset([float]): "float64",
    frozenset([int, float]): "float64",
    frozenset([date]): "date32",
    frozenset([datetime]): "timestamp[us]",
    frozenset([date, datetime]): "timestamp[us]",
    frozenset([time]): "time64[us]",
    frozenset([timedelta]): "duration[us]",
}
_INT64 = range(-(2**63), 2**63)


class Kept(NamedTuple):
    """A column's name in the input, and its Arrow type or that type's name. Mixed cells make a string."""

    key: str
    type: Any


def kept_columns(inputs: Sequence[str], reading: Reading, own_files: Sequence[os.stat_result]) -> list[Kept]:
    """Those of all the tables. An output's header comes first, so tables that declare none are read twice."""
    from suchas.inputs.sample import front_of

    found: dict[str, set[Any]] = {}
    for file in find_files(inputs, own_files):
        path = Path(file.source)
        has_header = reading.kind_of(path) in ("csv", "parquet") and not is_bundle(path)
        batches = (part for part in front_of(file, reading) if isinstance(part, TableRows))
        rows = ((row, batch.types) for batch in batches for row in batch.others or () if row is not None)
        for row, types in islice(rows, 1 if has_header else None):
            for key, cell in row.items():
                kind = str if type(cell) is int and cell not in _INT64 else type(cell)
                found.setdefault(key, set()).add(types.get(key, kind))
    return [Kept(key, _common_type(kinds - {type(None)})) for key, kinds in found.items()]


def _common_type(kinds: set[Any]) -> Any:
    if all(isinstance(kind, type) for kind in kinds):
        return _ARROW_NAMES.get(frozenset(kinds), "string")
    import pyarrow as arrow

    named = (_common_type({kind}) if isinstance(kind, type) else kind for kind in kinds)
    try:
        schemas = [arrow.schema([("", kind)]) for kind in named]
        return arrow.unify_schemas(schemas, promote_options="permissive").types[0]
    except arrow.ArrowException:
        return "string"


def check_keys(rows: Sequence[Mapping[str, Any]], known: Iterable[str]) -> None:
    for key in set().union(*rows).difference(known):
        raise _unforeseen(key)


def _unforeseen(key: str) -> SuchasError:
    return SuchasError(
        f"The column {key!r} is not as the first rows of the pipe showed it. "
        "Save the input to a file, or write JSON Lines."
    )


def kept_text(cell: object) -> str:
    if cell is None or type(cell) is str:
        return cell or ""
    if isinstance(cell, bool | list | dict):
        return msgspec.json.encode(cell, enc_hook=str).decode()
    return text_in(cell)


def kept_array(column: Kept, cells: Sequence[Any]) -> Any:
    import pyarrow as arrow

    kind = arrow.type_for_alias(column.type) if isinstance(column.type, str) else column.type
    try:
        if column.type == "int64" and float in set(map(type, cells)):
            raise _unforeseen(column.key)
        if arrow.types.is_timestamp(kind):
            cells = [datetime.combine(cell, time()) if type(cell) is date else cell for cell in cells]
        return arrow.array([getattr(cell, "ticks", cell) for cell in cells], kind)
    except (arrow.ArrowException, OverflowError) as error:
        raise _unforeseen(column.key) from error
