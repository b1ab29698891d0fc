"""A bounded sample of the unlabelled documents, however many there are."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from suchas.errors import SuchasError
from suchas.examples.sampling import spread
from suchas.formats import TEXT, format_by_suffix, format_of
from suchas.io.charsets import decoded
from suchas.io.documents import (
    CONVERTED_SUFFIXES,
    Document,
    checked_text,
    cost_of,
    document_of,
    is_document,
    size_of,
    source_of,
)
from suchas.io.frames import Frame, frame_of
from suchas.training import Unlabelled

_MOST_DOCUMENTS = 2000
_MOST_ROWS_READ = 20_000
_MOST_COST = 4 * 2**20
_MOST_READ_FROM_AN_ITERATOR = 100_000
_MOST_HELD_FROM_AN_ITERATOR = 64 * 2**20
_OPENING_SIZE = 2**20


def sample_of(documents: Iterable[Document | Unlabelled] | None) -> list[Unlabelled]:
    """In their order, from all over a list, or from the front of an iterator."""
    if documents is None:
        return []
    if frame := frame_of(documents):
        documents = _rows_of(frame)
    if is_document(documents):
        raise SuchasError("`documents` takes a list or iterator of documents. Put a single one in a list.")
    if not isinstance(documents, Sequence):
        documents = list(_front(documents))
    sample, cost = {}, 0
    for number in Random(0).sample(range(len(documents)), min(len(documents), _MOST_DOCUMENTS)):
        with suppress(SuchasError, OSError):
            source, document = _named(documents[number], number)
            if size_of(document) > _MOST_COST:
                document = _opening(document)
            cost += cost_of(size_of(document), _suffix(document))
            sample[number] = Unlabelled(source, document)
        if cost >= _MOST_COST:
            break
    return [sample[number] for number in sorted(sample)]


def _rows_of(frame: Frame) -> list[Unlabelled]:
    numbers = spread(range(len(frame.native)), _MOST_ROWS_READ)
    texts = frame.rows(numbers).cells(frame.place_of_documents()) if numbers else []
    filled = [(number, text) for number, text in zip(numbers, texts, strict=True) if is_document(text)]
    return [
        Unlabelled(frame.row_name(number), document_of(text))
        for number, text in spread(filled, _MOST_DOCUMENTS)
    ]


def _front(documents: Iterable[Any]) -> Iterator[Any]:
    held = 0
    for given in islice(documents, _MOST_READ_FROM_AN_ITERATOR):
        yield given
        with suppress(SuchasError):
            document = _named(given, 0).document
            held += 0 if isinstance(document, Path) else len(document)
        if held >= _MOST_HELD_FROM_AN_ITERATOR:
            return


def _named(given: object, number: int) -> Unlabelled:
    if isinstance(given, Unlabelled):
        return given
    document = document_of(given)
    return Unlabelled(source_of(document, number), document)


def _suffix(document: Document) -> str:
    if isinstance(document, Path):
        return document.suffix.lower()
    return ".pdf" if document[:5] == b"%PDF-" else ""


def _opening(document: Document) -> str:
    """The first whole lines of a long text. A tree has no such part."""
    if isinstance(document, Path):
        with document.open("rb") as file:
            content: str | bytes = file.read(_OPENING_SIZE)
    else:
        content = document[:_OPENING_SIZE]
    text = content if isinstance(content, str) else decoded(content, getattr(document, "encoding", None))[0]
    if _suffix(document) in CONVERTED_SUFFIXES or (format_by_suffix(document) or format_of(text)) is not TEXT:
        raise SuchasError("It is too large for a sample.")
    return checked_text(text[: text.rfind("\n") + 1] or text)
