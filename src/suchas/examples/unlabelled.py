"""A bounded sample of the unlabelled documents, however many there are."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from random import Random

from suchas.errors import SuchasError
from suchas.io.documents import Document, size_of, source_of
from suchas.training import Unlabelled

_MOST_DOCUMENTS = 2000
_MOST_SIZE = 4 * 2**20
_MOST_READ_FROM_AN_ITERATOR = 100_000


def sample_of(documents: Iterable[Document] | None) -> list[Unlabelled]:
    """In their order, from all over a list, or from the front of an iterator."""
    if documents is None:
        return []
    if isinstance(documents, Document):
        raise SuchasError("`documents` takes a list or iterator of documents. Put a single one in a list.")
    if not isinstance(documents, Sequence):
        documents = list(islice(documents, _MOST_READ_FROM_AN_ITERATOR))
    numbers, size = [], 0
    for number in Random(0).sample(range(len(documents)), min(len(documents), _MOST_DOCUMENTS)):
        with suppress(SuchasError):
            size += size_of(documents[number])
            numbers.append(number)
        if size >= _MOST_SIZE:
            break
    return [Unlabelled(source_of(documents[number], number), documents[number]) for number in sorted(numbers)]
