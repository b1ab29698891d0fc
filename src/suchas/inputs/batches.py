"""The unit of work: neighbouring documents, few enough to keep memory flat and enough to be worth sending.

Where batches are cut depends on the input alone, so the number of workers changes no result.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from suchas.errors import SuchasError
from suchas.io.documents import Document, read_content

Content = Document | SuchasError
"""A document, or the reason why it could not be had."""

_BATCH_SIZE = 2**20
# What a document costs beyond its size, so that empty ones fill a batch too.
_OVERHEAD = 2**7


class Named(NamedTuple):
    source: str
    document: Content


class Documents(NamedTuple):
    """Any documents, with their names."""

    names: Sequence[str]
    documents: Sequence[Content]

    def opened(self) -> "Documents":
        return self

    def portable(self) -> "Documents":
        """With files read, for a worker that may not see this machine's disk."""
        return Documents(self.names, [_loaded(document) for document in self.documents])


class Lines(NamedTuple):
    """Whole lines of one file, each ended by LF. They stay one string until a worker has them."""

    source: str
    first_number: int
    text: str

    def opened(self) -> Documents:
        lines = self.text.split("\n")
        lines.pop()
        prefix = f"{self.source}:"
        numbers = range(self.first_number, self.first_number + len(lines))
        return Documents([f"{prefix}{number}" for number in numbers], lines)

    def portable(self) -> "Lines":
        return self


Batch = Documents | Lines


def batched(parts: Iterable[Named | Lines]) -> Iterator[Batch]:
    """Single documents gathered into batches; lines are batches already."""
    for kind, run in groupby(parts, type):
        alike: Iterator[Any] = run
        yield from alike if kind is Lines else _gathered(alike)


def _gathered(named: Iterable[Named]) -> Iterator[Documents]:
    """The first batches are small, so that results start at once and a few documents still spread out."""
    names: list[str] = []
    documents: list[Content] = []
    size = sent = 0
    for source, document in named:
        names.append(source)
        documents.append(document)
        size += _OVERHEAD + _size_of(document)
        if size >= _BATCH_SIZE or len(names) > sent // 8:
            yield Documents(names, documents)
            sent += len(names)
            names, documents, size = [], [], 0
    if names:
        yield Documents(names, documents)


def _size_of(document: Content) -> int:
    try:
        return document.stat().st_size if isinstance(document, Path) else len(document)  # type: ignore[arg-type]
    except (OSError, TypeError):
        # Whatever is wrong with it is reported when it is read.
        return 0


def _loaded(document: Content) -> Content:
    try:
        return read_content(document) if isinstance(document, Path) else document
    except SuchasError as error:
        return error
