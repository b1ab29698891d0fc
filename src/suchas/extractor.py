"""The learned thing: a rule for each field, and what can be done with it."""

# Annotations stay text, since `inspect.signature` would look up names that are imported late.
from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from suchas import rule_file
from suchas.datatypes.engine import name_of
from suchas.drift import Review, Tally, review
from suchas.errors import SuchasError
from suchas.formats import FORMATS, TEXT
from suchas.io.documents import Document, decoded_text, document_of, is_document, source_of
from suchas.matches import Match, Rule
from suchas.report import Report

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from suchas.explanation import Explanation
    from suchas.renderings import Export
    from suchas.replacement.edits import Template
    from suchas.training import Rival

_LONGEST_FILE_NAME = 255
# For a text rule an address is a document like any other: people extract parts of addresses.
_ADDRESS = re.compile(
    r"\s*(?:[a-z][a-z\d+]*://|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?![^/?:\s]))[^\s<>]*\s*", re.IGNORECASE
)


class Extractor:
    """Made by `learn` or `load`. It reads every document in its own `format`."""

    def __init__(
        self,
        saved: rule_file.SavedRule[Any],
        report: Report | None = None,
        rivals: Iterable[Rival] = (),
    ) -> None:
        self.saved = saved
        self.format = saved.format
        self.fields = list(saved.fields)
        self.typed = saved.typed()
        self.engine = self.typed.engine
        self.types = {field: name_of(saved.types.get(field)) for field in self.fields}
        self.report = report or Report({name: field.fit for name, field in saved.fields.items()})
        self.rivals = list(rivals)

    @cached_property
    def rules(self) -> Mapping[str, Rule]:
        return self.saved.rules()

    @property
    def outline(self) -> Mapping[str, object]:
        """The rule as it is printed: `rules`, except that a rule for rows shows its layout only once."""
        if not self.engine.is_of_rows:
            return self.rules
        from suchas.text.rows.whole import outline

        return {**outline(self.saved.rule), **{field: self.rules[field] for field in self.typed.flags}}

    def extract(self, document: Document) -> list[Match]:
        """All fields' values, in document order, repeats kept."""
        return self.typed.matches(self._checked(document))

    def values(self, document: Document, *, base_url: str | None = None) -> dict[str, list[Any]]:
        """Each field's values, in its type and without their places. One that will not convert raises.

        `base_url` is the address of a document that does not come with one, for its relative addresses.
        """
        return self.typed.at(base_url).values(self._checked(document))

    def records(self, document: Document, *, base_url: str | None = None) -> list[dict[str, Any]]:
        """The `values` grouped in rows, with None where a row lacks a field."""
        return self.typed.at(base_url).records(self._checked(document))

    def replace(self, document: Document, template: Template = "[{field}]") -> str:
        """The text, with each value replaced. Values that overlap are replaced as one.

        `template` may hold {field} and {value}, or be a function from a `Match` to its new text.
        """
        from suchas.replacement.edits import Replacer

        return Replacer(self.saved, template).edited(decoded_text(self._checked(document)))

    def table(self, frame: Any, column: str | None = None, *, base_url: str | None = None) -> Any:
        """A frame of pandas, Polars or Arrow: the given one's columns and index, then a column a field.

        The documents are in `column`, by default `text` or the only one. Each has a row for each of its
        `records`, and at least one. If a value will not convert, a last column, `error`, says why.
        """
        from suchas.batch.frames import table_of
        from suchas.io.frames import checked_frame

        given = checked_frame(frame)
        return table_of(self.typed.at(base_url), given, given.place_of_documents(column))

    def extract_many(
        self, documents: Iterable[Document], *, workers: int = 1, executor: Executor | None = None
    ) -> Iterator[list[Match]]:
        """`extract` for each document, lazily and in order.

        An unreadable document is logged and yields an empty list whose `error` says why; the run goes on.
        """
        from suchas.batch.runner import extract_many

        return extract_many(self.typed, self._each_checked(documents), workers=workers, executor=executor)

    def check(
        self,
        documents: Iterable[Document],
        *,
        lines: bool = False,
        workers: int = 1,
        executor: Executor | None = None,
    ) -> Review:
        """Whether the rule still fits these documents. `lines` says that they are the lines of a log."""
        from suchas.batch.job import Job
        from suchas.batch.runner import run_batches
        from suchas.inputs.batches import Named, batched

        numbered = enumerate(self._each_checked(documents))
        batches = batched(Named(source_of(document, number), document) for number, document in numbered)
        tally, failures = Tally(), list[str]()
        for outcome in run_batches(Job(self.typed), batches, workers, executor):
            tally += outcome.tally
            failures += (*outcome.failures, *outcome.unconverted)
        if not (tally.fields or failures):
            raise SuchasError("There is nothing to check.")
        return replace(review(self.saved.profiles, tally, lines=lines), unreadable=tuple(failures))

    def export(self, target: str) -> dict[str, Export]:
        """Each field's rule for another engine. It extracts the same there, or is refused with the reason."""
        from suchas.exporting import export_fields

        return export_fields(self.saved, target)

    def export_row(self, target: str) -> Export:
        """One regex with a named group for each field, or a refusal with the reason."""
        from suchas.exporting import export_row

        return export_row(self.saved, target)

    def explain(self) -> Explanation:
        """Each rule piece by piece, in plain words."""
        from suchas.explanation import explain

        return explain(self.saved)

    def save(self, path: str | Path) -> None:
        rule_file.write(self.saved, Path(path))

    def _repr_html_(self) -> str:
        from suchas.display.notebook import evaluation_html, rules_html

        rules = (
            (
                name,
                self.rules[name],
                [value for each in field.coverage for value in each.samples or each.shapes],
            )
            for name, field in self.saved.fields.items()
        )
        return rules_html(rules) + evaluation_html(self.report.summary())

    def __repr__(self) -> str:
        return f"Extractor({self.format}, { {name: str(rule) for name, rule in self.outline.items()} })"

    def _each_checked(self, documents: Iterable[Document]) -> Iterator[Document]:
        if is_document(documents):
            raise SuchasError(
                "Give a list or iterator of documents. For one, call extract or put it in a list."
            )
        return map(self._checked, documents)

    def _reads(self, name: str) -> bool:
        """Whether a file's name may be the document, as in a column of paths."""
        is_for_lines = all(profile.of_lines for profile in self.saved.profiles.values())
        return is_for_lines and bool(self.typed.flags or self.engine.matches(name))

    def _checked(self, document: Document) -> Document:
        if type(document) is not str:
            return document_of(document) if is_document(document) else document
        if len(document) <= _LONGEST_FILE_NAME and _names_a_file(document) and not self._reads(document):
            raise SuchasError(
                f"{document!r} is the name of a file, but a str is read as the document itself. "
                f"Pass Path({document!r}) to read the file."
            )
        if FORMATS[self.format] is not TEXT and _ADDRESS.fullmatch(document):
            raise SuchasError(
                f"{document.strip()!r:.200} is an address, but a str is read as the page itself, and suchas "
                "fetches nothing. Download the page, and pass its text or bytes."
            )
        return document


def load(path: str | Path) -> Extractor:
    """The extractor that `save` or `suchas learn` wrote. Loading never runs code."""
    return Extractor(rule_file.read(Path(path)))


def _names_a_file(text: str) -> bool:
    # The look at the suffix spares ordinary short documents a system call.
    return text.rpartition(".")[2].isalnum() and "." in text[-7:] and os.path.isfile(text)  # noqa: PTH113
