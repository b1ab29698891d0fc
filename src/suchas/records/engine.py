"""Applying a tree of record rules to a document, which is read once."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from suchas.io.documents import Document
from suchas.matches import Match, Region, Rule, Trace
from suchas.records.nesting import group_of, groups_of, numbers_of
from suchas.records.rows import Record, Row, record_of, rows_of
from suchas.records.rule import NestedRule, RecordRule
from suchas.records.tabulation import Table

AnyRecordRule = RecordRule[Any, Any]


class Engine(ABC):
    """Each format has a subclass, which opens documents and may add faster ways through. It is picklable."""

    is_of_rows = False
    """Whether it reads a text by its lines, in layouts."""

    def __init__(self, rule: AnyRecordRule, fields: Iterable[str] = ()) -> None:
        """`fields` sets the order of the columns; by default it is that of the rule."""
        self.rule = rule
        self._is_flat = rule.is_flat
        named = (field for _, record in rule.walk() for field in record.fields)
        self.fields = list(dict.fromkeys([*fields, *named]))
        self.lists = {field for _, record in rule.walk() for field in record.layout.fields_with("list")}
        """The fields that have a list of values in each row."""
        self.is_nested = any(map(group_of, self.fields))

    @abstractmethod
    def open(self, document: Document) -> Region:
        """The whole document as a region."""

    @cached_property
    def rules(self) -> Mapping[str, Rule]:
        """Each field's rule by itself."""
        return {field: self._rule_of(field) for field in self.fields}

    def _rule_of(self, field: str) -> Rule:
        paths = tuple(
            (*regions, record.fields[field]) for regions, record in self.rule.walk() if field in record.fields
        )
        return paths[0][0] if list(map(len, paths)) == [1] else NestedRule(paths)

    def values(self, document: Document) -> dict[str, list[str]]:
        if self._is_flat:
            return self.open(document).values(self.rule.fields)
        return self.by_field(self.traces(self.open(document)))

    def matches(self, document: Document) -> list[Match]:
        if self._is_flat:
            return self.open(document).matches(self.rule.fields)
        return self.matches_in(self.open(document))

    def matches_in(self, whole: Region) -> list[Match]:
        """Of a document that is parsed already."""
        return [trace.match for trace in self.traces(whole)]

    def records(self, document: Document) -> list[Record]:
        return self.records_of(self.rows(self.open(document)))

    def found(self, document: Document, in_records: bool) -> tuple[dict[str, list[str]], list[Record]]:
        """The values, and if they are asked for the records, from one reading."""
        if not in_records:
            return self.values(document), []
        traces, records = self.traces_and_records(document)
        return self.by_field(traces), records

    def table(self, documents: Sequence[Document], in_records: bool) -> Table | None:
        """`found` for several small documents at once, where the rule and they allow it."""
        return None

    def traces_and_records(self, document: Document) -> tuple[list[Trace], list[Record]]:
        traces: list[Trace] = []
        rows = _rows([self.rule], self.open(document), traces)
        return self._in_order(traces), self.records_of(rows)

    def traces(self, whole: Region) -> list[Trace]:
        return self._in_order(list(_traces([self.rule], whole)))

    def traces_in_rows(self, whole: Region) -> list[Trace]:
        """Without the headings that have no rows, of which records say nothing."""
        if not any(rule.needs_children for _, rule in self.rule.walk()):
            return self.traces(whole)
        traces = {id(trace): trace for row in self.rows(whole) for cell in row.values() for trace in cell}
        return self._in_order(list(traces.values()))

    def rows(self, whole: Region) -> list[Row]:
        return _rows([self.rule], whole, [])

    def records_of(self, rows: Sequence[Row]) -> list[Record]:
        records = [record_of(row, self.fields, self.lists) for row in rows]
        if self.is_nested:
            for record, numbers in zip(records, numbers_of(rows, groups_of(self.fields)), strict=True):
                record |= numbers
        return records

    def _in_order(self, traces: list[Trace]) -> list[Trace]:
        return traces if self._is_flat else sorted(traces, key=lambda trace: trace.position)

    def by_field(self, traces: Iterable[Trace]) -> dict[str, list[str]]:
        values: dict[str, list[str]] = {field: [] for field in self.fields}
        for trace in traces:
            values[trace.match.field].append(trace.match.value)
        return values


def _regions(rules: Sequence[AnyRecordRule], around: Region) -> list[tuple[AnyRecordRule, Region]]:
    """The regions of sibling rules, in document order."""
    found = [
        (rule, region)
        for rule in rules
        for region in ([around] if rule.region is None else around.regions(rule.region))
    ]
    if len(rules) < 2:
        return found
    claimed = {region.position: (rule, region) for rule, region in reversed(found)}
    return [claimed[position] for position in sorted(claimed)]


def _traces(rules: Sequence[AnyRecordRule], around: Region) -> Iterator[Trace]:
    for rule, region in _regions(rules, around):
        yield from region.traces(rule.fields)
        yield from _traces(rule.children, region)


def _rows(rules: Sequence[AnyRecordRule], around: Region, traces: list[Trace]) -> list[Row]:
    """A row for each innermost record. Every value is added to `traces` once."""
    rows: list[Row] = []
    for rule, region in _regions(rules, around):
        traces += (found := region.traces(rule.fields))
        own, inner = rows_of(found, rule.layout), _rows(rule.children, region, traces)
        is_heading = len(own) == 1 and all(own[0].keys().isdisjoint(row) for row in inner)
        is_heading &= bool(inner) or rule.needs_children
        rows += [own[0] | row for row in inner] if is_heading else own + inner
    return rows
