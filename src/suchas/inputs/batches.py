"""The unit of work: neighbouring documents, few enough to keep memory flat and enough to be worth sending.

Where batches are cut depends on the input alone, so the number of workers changes no result.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from suchas.errors import SuchasError
from suchas.io.documents import Document, read_content

Content = Document | SuchasError
"""A document, or the reason why it could not be had."""

_BATCH_SIZE = 2**20
_FEWEST = 128
# What a document costs beyond its size, so that empty ones fill a batch too.
OVERHEAD = 2**7


class Named(NamedTuple):
    source: str
    document: Content


class NamedSlice(Named):
    """A stretch of a large document, which is a batch by itself."""


class Documents(NamedTuple):
    """Any documents, with their names."""

    names: Sequence[str]
    documents: Sequence[Content]

    def opened(self) -> Documents:
        return self


class TableRows(Documents):
    """With any `others` cells of their rows, and the Arrow `types` of those where the table declares them."""

    others: Sequence[Mapping[str, Any] | None] | None
    types: Mapping[str, Any]


class Lines(NamedTuple):
    """Whole lines of one file in UTF-8, each ended by LF. They stay one buffer until a worker has them."""

    source: str
    first_number: int
    data: bytes

    @property
    def text(self) -> str:
        return str(self.data, "utf-8")

    def __reduce_ex__(self, protocol: Any) -> Any:
        """So that a worker reads them in shared memory."""
        from pickle import PickleBuffer

        return type(self), (*self[:2], PickleBuffer(self.data) if protocol >= 5 else self.data)

    def opened(self) -> Documents:
        lines = self.text.split("\n")
        lines.pop()
        prefix = f"{self.source}:"
        numbers = range(self.first_number, self.first_number + len(lines))
        return Documents([f"{prefix}{number}" for number in numbers], lines)


class Cells(Lines):
    """A table's neighbouring cells, each of one line, so that they are searched as a log is."""


class Passage(NamedTuple):
    """Whole records of one file, each ended by LF. `carried` has the headings in force, and no row.

    If it `is_numbered`, each record is a document that is named by its line.
    """

    source: str
    first_number: int
    text: str
    carried: str = ""
    is_numbered: bool = False

    @property
    def data(self) -> bytes:
        return self.text.encode(errors="replace")

    def opened(self) -> Documents:
        return Documents([self.source], [self.carried + self.text])


Part = Named | TableRows | Lines | Passage
Batch = Documents | Lines | Passage


def unit_of(batch: Batch) -> str:
    """What a summary calls its documents."""
    if isinstance(batch, Passage) and batch.is_numbered:
        return "record"
    return "line" if type(batch) is Lines else "document"


def text_in(cell: object) -> str:
    """A binary cell is text where it can be, and otherwise hexadecimal, as hashes are written."""
    if not isinstance(cell, bytes):
        return str(cell)
    text = cell.decode(errors="surrogateescape")
    return text if text.isprintable() else cell.hex()


def batched(parts: Iterable[Part]) -> Iterator[Batch]:
    """Single documents gathered into batches; lines and rows are batches already."""
    for kind, run in groupby(parts, type):
        alike: Iterator[Any] = run
        if kind is NamedSlice:
            yield from (Documents([source], [each]) for source, each in alike)
        elif kind is Named:
            groups = gathered(alike, lambda named: _size_of(named.document), is_eager=True)
            yield from (Documents(*map(list, zip(*group, strict=True))) for group in groups)
        else:
            yield from alike


def gathered[Item](
    items: Iterable[Item], size_of: Callable[[Item], int], is_eager: bool
) -> Iterator[list[Item]]:
    """If it `is_eager`, batches grow slowly, so that results start at once and a few documents spread out."""
    group: list[Item] = []
    size = sent = 0
    most = 0 if is_eager else _FEWEST
    try:
        for item in items:
            group.append(item)
            size += OVERHEAD + size_of(item)
            if size >= _BATCH_SIZE or len(group) > most:
                yield group
                sent += len(group)
                group, size, most = [], 0, sent // 8 if is_eager else 2 * sent
    except Exception:
        # What precedes damage in a file is not lost with it.
        yield from filter(None, [group])
        raise
    yield from filter(None, [group])


def _size_of(document: Content) -> int:
    try:
        return document.stat().st_size if isinstance(document, Path) else len(document)  # type: ignore[arg-type]
    except OSError, TypeError:
        # Whatever is wrong with it is reported when it is read.
        return 0


def portable(batch: Batch) -> Batch:
    """With files read, for a worker that may not see this machine's disk."""
    return Documents(batch.names, list(map(_loaded, batch.documents))) if type(batch) is Documents else batch


def _loaded(document: Content) -> Content:
    try:
        return read_content(document) if isinstance(document, Path) else document
    except SuchasError as error:
        return error
