"""The command line's INPUT... as named documents: lazily, in order, and with failures in their places."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from io import BytesIO
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from suchas.errors import SuchasError
from suchas.inputs.batches import Batch, Content, Named, Part, batched
from suchas.inputs.paths import STANDARD_INPUT, find_files
from suchas.inputs.streams import Input, decompressed, read_lines
from suchas.io.documents import (
    COMPRESSIONS,
    MAIL_SUFFIXES,
    MAX_DOCUMENT_SIZE,
    content_of,
    in_encoding,
    plain_suffix,
    read_text,
)

if TYPE_CHECKING:
    from suchas.inputs.large import Slicer
    from suchas.inputs.passages import Cutter
    from suchas.inputs.pipes import Pipe

_KIND_OF_SUFFIX = {
    ".csv": "csv",
    ".tsv": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "xlsx"),
    ".warc": "warc",
    ".wet": "warc",
    ".mbox": "mbox",
}
_BUNDLE_SUFFIXES = (".zip", ".tar", ".tgz", ".tbz2", ".txz", ".tzst")


class Reading(NamedTuple):
    """How a file is divided into documents. By default its suffix decides."""

    lines: bool = False
    column: str | None = None
    id_column: str | None = None
    input_format: str | None = None
    encoding: str | None = None
    keep_columns: bool = False
    pipes: Mapping[str, Pipe] = MappingProxyType({})
    """The inputs whose start a sample has taken already."""
    slicer: Slicer | None = None
    cutter: Cutter | None = None
    is_of_json: bool = False
    """Whether the rule is for JSON, so that a line of JSON Lines is a document and no row of a table."""

    def check(self) -> None:
        if self.lines and (self.column or self.id_column or self.input_format):
            raise SuchasError("--lines cannot be combined with --column, --id-column or --input-format.")
        if self.lines and self.keep_columns:
            raise SuchasError("--keep-columns is for tables, and with --lines no input is read as one.")

    def lines_of(self, source: str, stream: Input) -> Iterator[Part]:
        return self.cutter.numbered(source, stream) if self.cutter else read_lines(source, stream)

    def kind_of(self, path: Path) -> str:
        if self.lines:
            return "lines"
        kind = self.input_format or _KIND_OF_SUFFIX.get(plain_suffix(path), "document")
        is_table = self.column or self.id_column or self.keep_columns
        return "lines" if kind == "jsonl" and self.is_of_json and not is_table else kind


def read_batches(
    inputs: Sequence[str], reading: Reading, own_files: Sequence[os.stat_result] = ()
) -> Iterator[Batch]:
    reading.check()
    return batched(part for file in find_files(inputs, own_files) for part in parts_of(file, reading))


def parts_of(file: Named, reading: Reading) -> Iterator[Part]:
    source, path = file
    if not isinstance(path, Path) or is_one_plain_document(source, path, reading):
        yield Named(source, in_encoding(path, reading.encoding)) if isinstance(path, Path) else file
    else:
        yield from _reported(source, _file_parts(source, path, reading))


def parts_of_stream(source: str, file: Any, reading: Reading) -> Iterator[Part]:
    return _reported(source, _stream_parts(source, file, reading))


def is_bundle(path: Path) -> bool:
    return plain_suffix(path) in _BUNDLE_SUFFIXES


def opened(source: str, path: Path, reading: Reading) -> Any:
    if source in reading.pipes:
        return nullcontext(reading.pipes[source].buffered())
    return nullcontext(sys.stdin.buffer) if source == STANDARD_INPUT else path.open("rb")


def _reported(source: str, parts: Iterator[Part]) -> Iterator[Part]:
    try:
        yield from parts
    except Exception as error:
        yield Named(source, failure_of(error))


def failure_of(error: Exception) -> SuchasError:
    """Each decompressor and reader has its own errors for a damaged file, and none may end the run."""
    if isinstance(error, SuchasError):
        return error
    if isinstance(error, MemoryError):
        return SuchasError("There is not enough memory to read it.")
    cause = getattr(error, "strerror", None) or f"It is damaged or cut short: {error}"
    return SuchasError(f"{cause.rstrip('.')}.")


def _file_parts(source: str, path: Path, reading: Reading) -> Iterator[Part]:
    with opened(source, path, reading) as file:
        if not is_bundle(path):
            yield from _stream_parts(source, file, reading)
            return
        from suchas.inputs.archives import members

        with decompressed(file, source, None) as bundle:
            for name, member in members(bundle, is_zip=plain_suffix(path) == ".zip"):
                inner = f"{source}/{name}"
                if isinstance(member, SuchasError):
                    yield Named(inner, member)
                else:
                    yield from parts_of_stream(inner, member, reading)


def _stream_parts(source: str, file: Any, reading: Reading) -> Iterator[Part]:
    if is_bundle(Path(source)):
        raise SuchasError("An archive within an archive is not read. Unpack the outer one.")
    with decompressed(file, source, reading.encoding) as stream:
        yield from _divided(source, stream, reading.kind_of(Path(source)), reading)


def is_one_plain_document(source: str, path: Path, reading: Reading) -> bool:
    """Such a file is left for a worker to read."""
    return (
        reading.kind_of(path) == "document"
        and not (reading.column or reading.id_column or reading.keep_columns)
        and source != STANDARD_INPUT
        and path.suffix.lower() not in (*COMPRESSIONS, *_BUNDLE_SUFFIXES)
        and os.path.isfile(path)  # noqa: PTH113
        and not (reading.slicer and reading.slicer.takes(path.stat().st_size))
        and not (reading.cutter and reading.cutter.takes(path))
    )


def _divided(source: str, stream: Input, kind: str, reading: Reading) -> Iterator[Part]:
    suffix = ".eml" if kind == "eml" else plain_suffix(Path(source))
    if kind == "mbox" or (kind == "lines" and suffix in MAIL_SUFFIXES):
        for name, text in _mail(source, stream, is_mbox=kind == "mbox" or suffix == ".mbox"):
            if kind == "lines" and isinstance(text, str):
                yield from _lines_of(name, text, reading)
            else:
                yield Named(name, text)
    elif kind == "lines" and suffix == ".pdf":
        yield from _lines_of(
            source, read_text(content_of(stream.read(MAX_DOCUMENT_SIZE + 1), "It", suffix, None)), reading
        )
    elif kind == "lines":
        yield from reading.lines_of(source, stream)
    elif kind == "warc":
        from suchas.inputs.warc import read_warc

        yield from read_warc(source, stream)
    elif kind not in ("document", "eml"):
        from suchas.inputs.tables import read_column

        yield from read_column(
            source, stream, kind, reading.column or "text", reading.id_column, reading.keep_columns
        )
    elif reading.column or reading.id_column or reading.keep_columns:
        raise SuchasError("Its name does not say what kind of table it is. Add --input-format.")
    elif reading.cutter and reading.cutter.takes_suffix(suffix):
        yield from reading.cutter.parts(source, stream)
    elif reading.slicer:
        yield from reading.slicer.parts(source, stream, suffix)
    else:
        content = stream.read(MAX_DOCUMENT_SIZE + 1)
        yield Named(source, content_of(content, source, suffix, reading.encoding))


def _lines_of(name: str, text: str, reading: Reading) -> Iterator[Part]:
    return reading.lines_of(name, Input(BytesIO(text.encode(errors="replace")), name, "utf-8"))


def _mail(source: str, stream: Input, is_mbox: bool) -> Iterator[Named]:
    from suchas.io.mail import messages_in

    messages = messages_in(stream) if is_mbox else [stream.read(MAX_DOCUMENT_SIZE + 1)]
    for number, message in enumerate(messages, 1):
        name = f"{source}:{number}" if is_mbox else source
        text: Content
        try:
            text = content_of(message, name, ".eml", stream.encoding)
        except SuchasError as error:
            text = error
        yield Named(name, text)
