"""The learned thing: a rule for each field, and what can be done with it."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from suchas import records, storage
from suchas.documents import Document, Format
from suchas.errors import SuchasError
from suchas.matches import Engine, Match, Rule
from suchas.report import Report
from suchas.text.engine import TextEngine

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from suchas.explaining import Explanation
    from suchas.renderings import Export

_LONGEST_FILE_NAME = 255
# For a text rule an address is a document like any other: people extract parts of addresses.
_ADDRESS = re.compile(
    r"\s*(?:[a-z][a-z\d+]*://|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?![^/?:\s]))[^\s<>]*\s*", re.IGNORECASE
)


class Extractor:
    """Made by `learn` or `load`. It reads every document in its own `format`."""

    def __init__(
        self,
        saved: storage.SavedRule[Any],
        report: Report | None = None,
        rivals: Mapping[str, tuple[Rule, ...]] | None = None,
    ) -> None:
        self.saved = saved
        self.format = saved.format
        self.fields = list(saved.fields)
        self.engine = engine_for(saved.format, {name: field.rule for name, field in saved.fields.items()})
        self.report = report or Report({name: field.fit for name, field in saved.fields.items()})
        self.rivals = dict(rivals or {})

    @property
    def rules(self) -> Mapping[str, Rule]:
        return self.engine.rules

    def extract(self, document: Document) -> list[Match]:
        """All fields' values, in document order, repeats kept."""
        return self.engine.matches(_checked(document, self.format))

    def values(self, document: Document) -> dict[str, list[str]]:
        """Each field's values, without their places."""
        return self.engine.values(_checked(document, self.format))

    def records(self, document: Document) -> list[records.Record]:
        """The values grouped in rows, with None where a row lacks a field."""
        return records.group(
            self.engine.traces(_checked(document, self.format)), self.fields, self.saved.layout
        )

    def extract_many(
        self, documents: Iterable[Document], *, workers: int = 1, executor: "Executor | None" = None
    ) -> Iterator[list[Match]]:
        """`extract` for each document, lazily and in order.

        An unreadable document is logged and yields an empty list whose `error` says why; the run goes on.
        """
        from suchas.bulk.running import extract_many

        if isinstance(documents, str | bytes | Path):
            raise SuchasError("extract_many takes a list or iterator of documents. For one, call extract.")
        return extract_many(
            self.engine,
            (_checked(document, self.format) for document in documents),
            workers=workers,
            executor=executor,
        )

    def export(self, target: str) -> "dict[str, Export]":
        """Each field's rule for another engine. It extracts the same there, or is refused with the reason."""
        from suchas.exporting import export

        return {name: export(name, rule, self.format, target) for name, rule in self.rules.items()}

    def explain(self) -> "Explanation":
        """Each rule piece by piece, in plain words."""
        from suchas.explaining import explain

        return explain(self.saved)

    def save(self, path: str | Path) -> None:
        storage.write(self.saved, Path(path))

    def _repr_html_(self) -> str:
        from suchas.showing.notebook import extractor_html

        return extractor_html(self.saved, self.report)

    def __repr__(self) -> str:
        return f"Extractor({self.format}, { {name: str(rule) for name, rule in self.rules.items()} })"


def load(path: str | Path) -> Extractor:
    """The extractor that `save` or `suchas learn` wrote. Loading never runs code."""
    saved = storage.read(Path(path))
    try:
        for field in saved.fields.values():
            # Printing parses the rule, so that a damaged one fails here and not midway through a run.
            str(field.rule)
    except SuchasError as error:
        raise SuchasError(f"{path} is damaged: {error}") from error
    return Extractor(saved)


def engine_for(format: Format, rules: Mapping[str, Any]) -> Engine:
    if format == "text":
        return TextEngine(rules)
    from suchas.tree.engine import TreeEngine

    return TreeEngine(format, rules)


def _checked(document: Document, format: Format) -> Document:
    if format != "text" and isinstance(document, str) and _ADDRESS.fullmatch(document):
        raise SuchasError(
            f"{document.strip()!r:.200} is an address, but a str is read as the page itself, and suchas "
            "fetches nothing. Download the page, and pass its text or bytes."
        )
    if isinstance(document, str) and len(document) <= _LONGEST_FILE_NAME and _names_a_file(document):
        raise SuchasError(
            f"{document!r} is the name of a file, but a str is read as the document itself. "
            f"Pass Path({document!r}) to read the file."
        )
    return document


def _names_a_file(text: str) -> bool:
    # The look at the suffix spares ordinary short documents a system call.
    return text.rpartition(".")[2].isalnum() and "." in text[-7:] and os.path.isfile(text)  # noqa: PTH113
