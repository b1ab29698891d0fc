"""Rows as JSON Lines."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from io import BufferedIOBase
from typing import Any

import msgspec

from suchas.outputs.columns import Rows

_ENCODER = msgspec.json.Encoder(enc_hook=str, decimal_format="number")
_ESCAPED_IN_JSON = re.compile(r'["\\\x00-\x1f]')
_BYTES_RECOGNISED = 2**20


class _DocumentRow(msgspec.Struct, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    source: str
    fields: dict[str, list[object]]
    error: str | None = None
    columns: dict[str, object] | None = None


class _RecordRow(msgspec.Struct, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    source: str
    record: dict[str, object]
    error: str | None = None
    columns: dict[str, object] | None = None


def json_lines(rows: Rows) -> bytes:
    values = map(_fields_maker(tuple(column.name for column in rows.cells)), *rows.cells.values())
    lines: list[Any] = list(map(_RecordRow if rows.are_records else _DocumentRow, rows.sources, values))
    for number, cause in rows.errors.items():
        lines[number].error = cause
    for line, others in zip(lines, rows.others or (), strict=False):
        line.columns = others
    return _ENCODER.encode_lines(lines)


def text_in_json(value: object) -> str:
    """Of a number, a date or a flag, without quotes."""
    return _ENCODER.encode(value).decode().strip('"')


def holds_json_rows(stream: BufferedIOBase) -> bool:
    """Whether the stream starts with lines that `json_lines` wrote, and nothing else."""
    start = stream.read(_BYTES_RECOGNISED) + stream.readline()
    for row in (_DocumentRow, _RecordRow):
        with suppress(msgspec.MsgspecError):
            msgspec.json.Decoder(row).decode_lines(start)
            return not start or start.startswith(b'{"source":"')
    return False


@cache
def _fields_maker(names: tuple[str, ...]) -> Callable[..., Any]:
    """A struct is made and encoded several times faster than a dict, but cannot have every name."""
    if any(map(_ESCAPED_IN_JSON.search, names)):
        return lambda *values: dict(zip(names, values, strict=True))
    attributes = {f"field{number}": name for number, name in enumerate(names)}
    return msgspec.defstruct("Fields", list(attributes), rename=attributes, gc=False)
