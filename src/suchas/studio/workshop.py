"""One run of the studio: everything that the page can ask for or do, as plain data."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from suchas import Extractor, Match, SuchasError, rule_file
from suchas.batch.job import Job
from suchas.exporting import export_fields, notes
from suchas.formats import FORMATS, TEXT
from suchas.inputs.batches import Documents
from suchas.io.documents import Document, read_content, read_text
from suchas.outputs.columns import column_names
from suchas.outputs.csv import csv_bytes
from suchas.outputs.output import Output
from suchas.records.rows import Record
from suchas.studio.collection import Collection
from suchas.studio.marks import Mark, marks_of
from suchas.studio.outline import Outline, Place, Pointing, outline_of
from suchas.studio.relearner import Findings, Relearner
from suchas.studio.store import Label, LabelStore

Json = dict[str, object]

_RECORDS_A_DOCUMENT = 8
_EXCERPT_LEAD = 16
_EXCERPT_LENGTH = 160


class Workshop:
    def __init__(self, collection: Collection, labels: Path) -> None:
        self._collection = collection
        self._format = FORMATS[collection.format]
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
            "targets": self._format.targets,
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
            if self._format is TEXT:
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
        matches, _ = _found(findings.extractor, self._collection[number])
        marks, is_cut = marks_of(labels, [match for match in matches if match.field in fields])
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
        return rule_file.encode(self._extractor().saved)

    def results(self, format: str) -> bytes:
        """What `suchas extract` writes for all the documents: as CSV with `--records`, or as JSON Lines."""
        extractor = self._extractor()
        is_table = format == "csv"
        job = Job(extractor.typed, is_table, Output(None, format).encode)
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
            matches, records = _found(extractor, document)
            text = read_text(document) if self._format is TEXT else None
        except SuchasError as error:
            return row | {"problem": str(error), "records": []}
        matches = matches[:_RECORDS_A_DOCUMENT]
        return row | {
            "excerpt": list(_values_excerpt(matches) if text is None else _text_excerpt(text, matches)),
            "records": records[:_RECORDS_A_DOCUMENT],
            "has_more": len(records) > _RECORDS_A_DOCUMENT,
        }


def _found(extractor: Extractor | None, document: Document) -> tuple[list[Match], list[Record]]:
    return ([], []) if extractor is None else _remembered(extractor, read_content(document))


@lru_cache(maxsize=32)
def _remembered(extractor: Extractor, content: str | bytes) -> tuple[list[Match], list[Record]]:
    """The documents on show are asked for again after each change."""
    traces, records = extractor.engine.traces_and_records(content)
    return [trace.match for trace in traces], records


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
