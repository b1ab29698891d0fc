"""One run of the studio: everything that the page can ask for or do, as plain data."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from suchas import Extractor, Match, SuchasError, storage
from suchas.bulk.batches import Documents
from suchas.bulk.columns import column_names
from suchas.bulk.findings import Job
from suchas.bulk.outputs import Output
from suchas.bulk.spreadsheets import csv_bytes
from suchas.documents import Document, Format, read_content, read_text
from suchas.exporting import export_fields, notes, targets_for
from suchas.extractor import engine_for
from suchas.matches import Trace
from suchas.records import group
from suchas.studio.collection import Collection
from suchas.studio.marks import MOST_GUESSES, Mark, marks_of
from suchas.studio.outline import Outline, Place, Pointing, outline_of
from suchas.studio.relearning import Findings, Relearner
from suchas.studio.store import Label, LabelStore

Json = dict[str, object]

_RECORDS_A_DOCUMENT = 8
_EXCERPT_LEAD = 16
_EXCERPT_LENGTH = 160


class Workshop:
    def __init__(self, collection: Collection, labels: Path) -> None:
        self._collection = collection
        self._store = LabelStore(labels, collection)
        self._relearner = Relearner(collection)
        self._findings()

    def state(self, since: int) -> Json | None:
        """The labels, the rule and the suggestions; or None, if they are as at revision `since`."""
        findings = self._findings()
        if findings.revision == since:
            return None
        named = (field for example in findings.examples for field in example.labelled_fields)
        return {
            "revision": findings.revision,
            "learned": findings.learned,
            "activity": findings.activity,
            "problem": findings.problem,
            "format": self._collection.format,
            "documents": len(self._collection),
            "targets": targets_for(self._collection.format),
            "labels_file": str(self._store.path),
            "labels": self._store.labels(),
            "fields": list(dict.fromkeys(named)),
            "rules": list(_rules(findings.extractor)) if findings.extractor else [],
            "suggestions": [
                {
                    "document": found.number,
                    "name": found.source,
                    "reason": found.reason,
                }
                for found in findings.suggestions
            ],
        }

    def change(self, labels: Sequence[Label]) -> list[Label]:
        reverse = self._store.change(labels)
        self._findings()
        return reverse

    def rows(self, first: int, count: int) -> list[Json]:
        """Some documents, each with an excerpt and its first records."""
        extractor = self._relearner.findings.extractor
        return [self._row(number, extractor) for number in range(len(self._collection))[first:][:count]]

    def content(self, number: int) -> Json:
        """The document's text or its nodes, or why it cannot be shown."""
        shown: Json = {"name": self._collection.name_of(number)}
        try:
            if self._collection.format == "text":
                return shown | {"text": read_text(self._collection[number])}
            return shown | {"nodes": list(self._outline(number).drawn())}
        except SuchasError as error:
            return shown | {"problem": str(error)}

    def places(self, number: int, pointing: Pointing) -> list[Place]:
        return self._outline(number).places(pointing)

    def marks(self, number: int) -> Json:
        labels = [label for label in self._store.labels() if label.document == number]
        findings = self._findings()
        # The rule may be older than the labels, and know a field that has since been removed.
        fields = {field for example in findings.examples for field in example.labelled_fields}
        traces = _traces(findings.extractor, self._collection[number])
        marks, is_cut = marks_of(labels, [match for match, _, _ in traces if match.field in fields])
        places = (found.place for found in findings.suggestions if found.number == number)
        doubted = [Mark.at(place, "doubted") for place in places if place]
        if in_markup := [mark for mark in marks + doubted if mark.xpath]:
            outline = self._outline(number)
            for mark in in_markup:
                mark.node, mark.attribute = outline.locate(mark.xpath or "")
        marks.sort(key=lambda mark: mark.start or mark.node or 0)
        return {"marks": marks, "doubted": doubted, "is_cut": is_cut}

    def export(self, field: str, target: str) -> Json:
        exports = export_fields(self._extractor().saved, target, field)
        return {"code": str(exports[field]), "notes": list(notes(exports))}

    def rule_file(self) -> bytes:
        return storage.encode(self._extractor().saved)

    def results(self, format: str) -> bytes:
        """What `suchas extract` writes for all the documents: as CSV with `--records`, or as JSON Lines."""
        extractor = self._extractor()
        is_table = format == "csv"
        job = Job(extractor.engine, extractor.saved.layout if is_table else None, Output(None, format).encode)
        header = csv_bytes([column_names(extractor.fields)]) if is_table else b""
        rows: bytes = job(Documents(*zip(*self._collection.given, strict=True))).output
        return header + rows

    def _findings(self) -> Findings:
        return self._relearner.follow(self._store.examples())

    def _extractor(self) -> Extractor:
        self._findings()
        return self._relearner.current_extractor()

    def _outline(self, number: int) -> Outline:
        return outline_of(read_content(self._collection[number]), self._collection.format)

    def _row(self, number: int, extractor: Extractor | None) -> Json:
        row: Json = {"document": number, "name": self._collection.name_of(number)}
        try:
            document = self._collection[number]
            traces = _traces(extractor, document)[:MOST_GUESSES]
            records = group(traces, extractor.fields, extractor.saved.layout) if extractor else []
            text = read_text(document) if self._collection.format == "text" else None
        except SuchasError as error:
            return row | {"problem": str(error), "records": []}
        matches = [trace.match for trace in traces[:_RECORDS_A_DOCUMENT]]
        return row | {
            "excerpt": list(_values_excerpt(matches) if text is None else _text_excerpt(text, matches)),
            "records": records[:_RECORDS_A_DOCUMENT],
            "has_more": len(records) > _RECORDS_A_DOCUMENT,
        }


def _traces(extractor: Extractor | None, document: Document) -> list[Trace]:
    if extractor is None:
        return []
    rules: tuple[tuple[str, Any], ...] = tuple(extractor.rules.items())
    return _tracer(extractor.format, rules)(read_content(document))


@lru_cache(maxsize=1)
def _tracer(format: Format, rules: tuple[tuple[str, Any], ...]) -> Callable[[str | bytes], list[Trace]]:
    """Remembers the documents on show, which are asked for again after each change, until a rule differs."""
    return lru_cache(maxsize=32)(engine_for(format, dict(rules)).traces)


def _rules(extractor: Extractor) -> Iterator[Json]:
    for field, explained in extractor.explain().fields.items():
        yield {
            "field": field,
            "code": str(extractor.rules[field]),
            "fit": explained.fit,
            "branches": explained.alternatives,
            "doubts": extractor.report.doubts.get(field, ()),
        }


def _text_excerpt(text: str, matches: Sequence[Match]) -> Iterator[tuple[str, str | None]]:
    """Pieces from just before the first match, each with the field that it is a value of."""
    spans = [(match.start or 0, match.end or 0, match.field) for match in matches]
    done = max(0, spans[0][0] - _EXCERPT_LEAD) if spans else 0
    last = done + _EXCERPT_LENGTH
    if done:
        yield "…", None
    for start, end, field in spans:
        if done <= start < last:
            yield from [(text[done:start], None), (text[start : min(end, last)], field)]
            done = end
    yield text[done:last], None


def _values_excerpt(matches: Sequence[Match]) -> Iterator[tuple[str, str | None]]:
    for match in matches:
        yield from [(match.value[:_EXCERPT_LENGTH], match.field), (" ", None)]
