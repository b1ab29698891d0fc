"""The documents that the studio was given. The page asks for them by number, so it can reach no others."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from statistics import fmean

from suchas.batch.runner import attempt
from suchas.doubts.survey import identity_of
from suchas.errors import SuchasError
from suchas.formats import FORMATS, TEXT, format_by_suffix, format_of
from suchas.inputs.batches import Content, Named
from suchas.inputs.sources import Reading, read_batches
from suchas.io.documents import Document, FormatName, read_content, read_text
from suchas.prefixes import shared_start
from suchas.studio.json_surface import JsonSurface
from suchas.studio.surface import Surface, TextSurface
from suchas.studio.tree_surface import TreeSurface

MOST_DOCUMENTS = 1_000_000
_SNIFFED = 20
_LONGEST_LINE = 600
_KEPT_SURFACES = 3


class Collection:
    """Documents of one format, without the blank ones. Copies share their labels."""

    def __init__(
        self, given: Sequence[Named], format: FormatName | None = None, encoding: str | None = None
    ) -> None:
        self.encoding = encoding
        self.format = format or _usual_format([document for _, document in given])
        self.numbered = [
            named for named in given if not isinstance(named.document, str) or named.document.strip()
        ]
        failures = [f"{source}: {cause}" for source, cause in self.numbered if isinstance(cause, SuchasError)]
        if len(failures) == len(self.numbered):
            raise SuchasError(" ".join(failures[:3]) or "The input is empty, so there is nothing to label.")
        sizes = [len(document) for _, document in self.numbered if isinstance(document, str)]
        self.is_text = FORMATS[self.format].kind == "text"
        self.has_lines = (
            self.is_text and len(sizes) + len(failures) == len(self) and fmean(sizes) < _LONGEST_LINE
        )
        """Whether the documents are short texts, such as lines or cells, to be shown one under another."""
        # Sources need not be paths: `commonpath` would misread a web address or a line number.
        self._folder = shared_start([source for source, _ in self.numbered]).rpartition("/")[0]
        self._tree = lru_cache(_KEPT_SURFACES)(TreeSurface)
        self._json = lru_cache(_KEPT_SURFACES)(JsonSurface)
        self._searched: dict[int, str] = {}

    @classmethod
    def read(
        cls, inputs: Sequence[str], reading: Reading, own: Sequence[Path], format: FormatName | None
    ) -> Collection:
        """The studio's `own` files are no documents, even in a folder that is given."""
        batches = read_batches(inputs, reading, own_files=[path.stat() for path in own if path.exists()])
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

    def identity(self, number: int) -> Path | str:
        return identity_of(self[number], self.format)

    def number_of(self, document: Document) -> int | None:
        return self._numbers.get(identity_of(document, self.format))

    @cached_property
    def _numbers(self) -> dict[Path | str, int]:
        readable = (
            n for n in reversed(range(len(self))) if not isinstance(self.numbered[n].document, SuchasError)
        )
        return {self.identity(number): number for number in readable}

    def surface(self, number: int) -> Surface:
        """Surfaces are kept by their content, so that a file that has changed is parsed again."""
        if self.is_text:
            return TextSurface(read_text(self[number]))
        if FORMATS[self.format].kind == "json":
            return self._json(read_text(self[number]))
        return self._tree(read_content(self[number]), self.format)

    def shows(self, number: int, folded: str) -> bool:
        """Whether a reader sees this text, given in lower case, in the document or its name."""
        if self.has_lines:
            return folded in str(self.numbered[number].document).casefold()
        if number not in self._searched:
            shown = attempt(FORMATS[self.format].shown, self.numbered[number].document)
            self._searched[number] = f"{self.name_of(number)}\n{shown}".casefold()
        return folded in self._searched[number]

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
