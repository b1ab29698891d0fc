"""The documents that the studio was given. The page asks for them by number, so it can reach no others."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from os.path import commonprefix
from pathlib import Path

from suchas.batch.runner import attempt
from suchas.doubts.survey import identity_of
from suchas.errors import SuchasError
from suchas.formats import TEXT, format_by_suffix, format_of
from suchas.inputs.batches import Content, Named
from suchas.inputs.sources import Reading, read_batches
from suchas.io.documents import Document, FormatName

MOST_DOCUMENTS = 1_000_000
_SNIFFED = 20


class Collection:
    """Documents of one format. Copies share their labels, so only the first of them has a number."""

    def __init__(
        self, given: Sequence[Named], format: FormatName | None = None, encoding: str | None = None
    ) -> None:
        self.encoding = encoding
        self.given = given
        self.format = format or _usual_format([document for _, document in given])
        self.numbered: list[Named] = []
        self._numbers: dict[object, int] = {}
        for named in given:
            identity = attempt(lambda document: identity_of(document, self.format), named.document)
            is_blank = isinstance(identity, str) and not identity.strip()
            if identity not in self._numbers and not is_blank:
                self._numbers[identity] = len(self.numbered)
                self.numbered.append(named)
        failures = [f"{source}: {cause}" for source, cause in self.numbered if isinstance(cause, SuchasError)]
        if len(failures) == len(self.numbered):
            raise SuchasError(" ".join(failures[:3]) or "The input is empty, so there is nothing to label.")
        # Sources need not be paths: `commonpath` would misread a web address or a line number.
        self._folder = commonprefix([source for source, _ in self.numbered]).rpartition("/")[0]  # noqa: RUF071

    @classmethod
    def read(
        cls, inputs: Sequence[str], reading: Reading, labels: Path, format: FormatName | None
    ) -> "Collection":
        batches = read_batches(inputs, reading, own_files=[labels.stat()] if labels.exists() else [])
        documents = (named for batch in batches for named in map(Named, *batch.opened()))
        given = list(islice(documents, MOST_DOCUMENTS + 1))
        if len(given) > MOST_DOCUMENTS:
            raise SuchasError(
                f"The studio holds up to {MOST_DOCUMENTS:,} documents. Give it a sample, "
                "then apply the rule to them all with `suchas extract`."
            )
        return cls(given, format, reading.encoding)

    def __len__(self) -> int:
        return len(self.numbered)

    def __getitem__(self, number: int) -> Document:
        document = self._named(number).document
        if isinstance(document, SuchasError):
            raise SuchasError(str(document))
        return document

    def name_of(self, number: int) -> str:
        """Without the folder that all the documents are in."""
        return self._named(number).source.removeprefix(f"{self._folder}/")

    def number_of(self, document: Document) -> int | None:
        return self._numbers.get(identity_of(document, self.format))

    def _named(self, number: int) -> Named:
        if not 0 <= number < len(self):
            raise SuchasError(f"There is no document number {number}.")
        return self.numbered[number]


def _usual_format(documents: Sequence[Content]) -> FormatName:
    """Suffixes count first, since a saved page comes with a folder of scripts and pictures."""
    declared = list(filter(None, map(format_by_suffix, documents)))
    sniffed = (attempt(format_of, document) for document in documents[:_SNIFFED])
    formats = Counter(declared or (format for format in sniffed if not isinstance(format, SuchasError)))
    return max(formats, key=formats.__getitem__, default=TEXT).name
