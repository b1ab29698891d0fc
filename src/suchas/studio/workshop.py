"""One run of the studio: everything that the page can ask for or do, as plain data."""

import threading
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path

from suchas import SuchasError, rule_file
from suchas.datatypes import TYPES
from suchas.errors import unknown_name
from suchas.exporting import export_fields, notes
from suchas.formats import FORMATS
from suchas.regex.rule import RegexRule
from suchas.studio.collection import Collection
from suchas.studio.downloads import DOWNLOADS, results_file
from suchas.studio.labelling import Label
from suchas.studio.marks import Mark
from suchas.studio.relearner import Findings, Relearner
from suchas.studio.selection import Filter, Selection
from suchas.studio.sheets import Json, Sheets, replaced_values
from suchas.studio.store import LabelStore
from suchas.studio.surface import Extent, Place

_PATIENCE_SECONDS = 0.5
_SELECTIONS_KEPT = 64
_LONGEST_CELL = 300


class Workshop:
    def __init__(self, collection: Collection, labels: Path, rule: Path, command: str) -> None:
        self._collection = collection
        self._command = command
        self._store = LabelStore(labels, collection)
        self._relearner = Relearner(collection, self._store.labelling(), rule)
        self._sheets = Sheets(collection)
        self._selections = {0: Selection(Filter("all"), range(len(collection)))}
        self._selection_numbers = count(1)
        self._colours: dict[str, int] = {}
        self._lock = threading.Lock()

    def about(self) -> Json:
        """What holds for the whole run."""
        return {
            "format": self._collection.format,
            "has_lines": self._collection.has_lines,
            "documents": len(self._collection),
            "targets": FORMATS[self._collection.format].targets,
            "types": [type for type in TYPES if type != "flag"],
            "labels_file": str(self._store.path),
            "command": self._command,
        }

    def state(self, since: int, tab: str) -> Json | None:
        """The fields, their rules and the questions; or None, if they are as at revision `since`."""
        self._findings()
        findings = self._relearner.news(since, _PATIENCE_SECONDS)
        return None if findings.revision == since else self._state(findings, tab)

    def change(self, number: int, labels: Sequence[Label], rule: int, tab: str) -> Json:
        """Answers with the guesses of the `rule` that the user sees, so that the next key acts on those."""
        self._store.change(number, labels, tab)
        findings = self._findings()
        return {"state": self._state(findings, tab), "marking": self._sheets.marking(number, findings, rule)}

    def rename(self, field: str, name: str | None, tab: str) -> Json:
        self._store.rename(field, name, tab)
        if name and field in self._colours:
            self._colours[name] = self._colours[field]
        return {"state": self._state(self._findings(), tab)}

    def set_type(self, field: str, type: str, tab: str) -> Json:
        self._store.set_type(field, type, tab)
        return {"state": self._state(self._findings(), tab)}

    def restart(self, field: str, regex: str | None, tab: str) -> Json:
        """Learn a field from the user's regex, or from nothing."""
        if regex is not None:
            RegexRule.written(regex, field)
        return {"state": self._state(self._findings({field: regex}), tab)}

    def undo(self, tab: str) -> Json:
        step = self._store.undo(tab)
        return {"state": self._state(self._findings(), tab), "document": step.document, "label": step.label}

    def select(self, filter: Filter) -> Json:
        findings = self._findings()
        doubted = {
            one.document
            for one in findings.questions
            if one.field == filter.field and one.document is not None
        }
        selection = Selection.of(filter, self._collection, findings.census, doubted)
        number = next(self._selection_numbers)
        self._selections[number] = selection
        self._selections.pop(number - _SELECTIONS_KEPT or -1, None)
        return {"selection": number, "documents": list(selection.documents)}

    def sheet(self, number: int) -> Json:
        """A large tree comes without its marks and its later nodes, which the page then asks for."""
        drawing = self._sheets.drawing(number)
        return (
            drawing if drawing.get("has_more") else drawing | self._sheets.marking(number, self._findings())
        )

    def nodes(self, number: int) -> Json:
        return self._collection.surface(number).drawn()

    def markings(self, numbers: Sequence[int]) -> list[Json]:
        findings = self._findings()
        return [self._sheets.marking(number, findings) for number in numbers]

    def places(self, number: int, pointed: Extent) -> list[Place]:
        return self._collection.surface(number).places(pointed)

    def readings(self, number: int) -> list[list[Mark]]:
        """A question's two readings, and the place that it is about, as marks on its document."""
        for question in self._findings().questions:
            if question.number == number:
                return question.marks(self._collection)
        raise SuchasError("That question has been settled.")

    def documents(self, selection: int, first: int, count: int) -> list[Json]:
        """Lines come whole, with their marks. Other documents come as entries of a list."""
        findings, chosen = self._findings(), self._selection(selection)
        entries = []
        for number in chosen.documents[first : first + count]:
            if self._collection.has_lines:
                entry = self._sheets.drawing(number) | self._sheets.marking(number, findings)
            else:
                entry = self._sheets.listing(number, findings)
            if findings.census and chosen.filter.kind in ("lost", "altered"):
                entry["was"] = replaced_values(findings.census, number, chosen.filter.field)
            entries.append(entry)
        return entries

    def rows(self, selection: int, first: int, count: int) -> list[Json]:
        findings = self._findings()
        rows = self._selection(selection).rows(findings.census, first) if findings.census else ()
        fields = findings.lesson.labelling.fields
        return [
            {
                "number": number,
                "name": self._collection.name_of(number),
                "cells": ["; ".join(result.cell(row, field))[:_LONGEST_CELL] for field in fields],
                "error": row[-1],
            }
            for number, result, row in islice(rows, count)
        ]

    def row_count(self, selection: int, number: int) -> Json:
        """How many rows there are, and which is the first of that document. The page asks once it is open."""
        self._relearner.is_page_open.set()
        census, chosen = self._findings().census, self._selection(selection)
        if census is None:
            return {"count": 0, "first": 0}
        return {"count": chosen.row_count(census), "first": chosen.first_row_of(census, number)}

    def export(self, field: str, target: str) -> Json:
        self._findings()
        exports = export_fields(self._relearner.settled().extractor.saved, target, field)
        return {"code": str(exports[field]), "notes": list(notes(exports))}

    def rule_file(self) -> bytes:
        self._findings()
        census = self._relearner.settled()
        return rule_file.encode((self._relearner.findings.extractor or census.extractor).saved)

    def results(self, selection: int, format: str) -> bytes:
        if format not in DOWNLOADS:
            raise unknown_name("format", format, DOWNLOADS)
        self._findings()
        return results_file(self._collection, self._relearner.settled(), self._selection(selection), format)

    def _findings(self, starts: dict[str, str | None] | None = None) -> Findings:
        # Without the lock, a slow request could hand the learner older labels after newer ones.
        with self._lock:
            return self._relearner.follow(self._store.labelling(), starts)

    def _selection(self, number: int) -> Selection:
        if number not in self._selections:
            raise SuchasError("That filter has expired. Choose it again.")
        return self._selections[number]

    def _state(self, findings: Findings, tab: str) -> Json:
        entries = findings.lesson.labelling.entries.values()
        return {
            "revision": findings.revision,
            "activity": findings.activity,
            "problem": findings.problem,
            "lesson": findings.lesson.number,
            "rule": findings.rule,
            "is_unchanged": findings.is_unchanged,
            "counted": findings.census.done if findings.census else 0,
            "labels": sum(label.value is not None for entry in entries for label in entry.labels),
            "can_undo": self._store.can_undo(tab),
            "fields": list(self._fields(findings)),
            "questions": [question.listed(self._collection) for question in findings.questions],
        }

    def _fields(self, findings: Findings) -> Iterator[Json]:
        extractor, types = findings.extractor, findings.lesson.labelling.fields
        explained = extractor.explain().fields if extractor else {}
        for name, type in types.items():
            taken = {self._colours.get(other) for other in types if other != name}
            if name not in self._colours or self._colours[name] in taken:
                self._colours[name] = next(colour for colour in count() if colour not in taken)
            field: Json = {"name": name, "colour": self._colours[name], "type": type or "text"}
            if extractor and name in explained:
                field |= {
                    "code": str(extractor.rules[name]),
                    "fit": explained[name].fit,
                    "branches": [branch.pieces for branch in explained[name].alternatives],
                    "remarks": findings.remarks.get(name, ()),
                    "doubted": len(
                        {one.document for one in findings.questions if one.field == name} - {None}
                    ),
                    "summary": findings.summaries.get(name),
                }
            yield field
