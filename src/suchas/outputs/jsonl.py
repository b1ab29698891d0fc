"""Rows as JSON Lines."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from typing import Any, BinaryIO

import msgspec

from suchas.outputs.columns import Column, Rows
from suchas.records.tabulation import records_from

_ENCODER = msgspec.json.Encoder(enc_hook=str, decimal_format="number")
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


def encode(rows: Rows) -> bytes:
    values: list[Any] = records_from({column.name: cells for column, cells in rows.cells.items()})
    lines: list[Any] = list(
        map(_RecordRow if rows.are_records else _DocumentRow, rows.sources, values, strict=True)
    )
    for number, cause in rows.errors.items():
        lines[number].error = cause
    for line, others in zip(lines, rows.others or (), strict=False):
        line.columns = others
    return _ENCODER.encode_lines(lines)


def writer(stream: BinaryIO, columns: Sequence[Column]) -> nullcontext[object]:
    return nullcontext(stream.write)


def text_in_json(value: object) -> str:
    """Of a number, a date or a flag, without quotes."""
    return _ENCODER.encode(value).decode().strip('"')


def holds_rows(stream: BinaryIO, fields: Sequence[str]) -> bool:
    """Whether the stream starts with lines that `encode` wrote, and nothing else."""
    start = stream.read(_BYTES_RECOGNISED) + stream.readline()
    for row in (_DocumentRow, _RecordRow):
        with suppress(msgspec.MsgspecError):
            msgspec.json.Decoder(row).decode_lines(start)
            return not start or start.startswith(b'{"source":"')
    return False
