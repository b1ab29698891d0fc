"""Applying rules to a text."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, compress, repeat
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from suchas.io.documents import Document, read_text, with_lf_for_cr
from suchas.matches import Grouped, Match, Owners, Rule, Trace
from suchas.records import tabulation
from suchas.records.engine import Engine
from suchas.records.rows import Record
from suchas.records.rule import NestedRule, RecordRule
from suchas.records.tabulation import Records, records_from
from suchas.regex.rule import RegexRule
from suchas.text.rows.blocks import Blocks, Label
from suchas.text.rows.field import RowField
from suchas.text.rows.reader import Reader, can_read
from suchas.text.rows.stream import is_by_line, is_of_rows
from suchas.text.rows.table import Table
from suchas.text.rows.template import Cell, Template, Texts

RegionRule = RegexRule | Template | Table | Blocks
FieldRule = RegexRule | Cell | Label
TextRule = RecordRule[RegionRule, FieldRule]

_LINE_BREAK = re.compile(r"\n")
# A blank line, or a ruled one.
_PARAGRAPH_BREAK = re.compile(r"\n[-=_*#~ \t\r]*+\n")


class TextRegion(NamedTuple):
    """A stretch of a document, with the values that were found along with it."""

    document: str
    start: int = 0
    end: int | None = None
    cells: Mapping[str, tuple[int, int, str]] = {}

    @property
    def position(self) -> tuple[int, ...]:
        return (self.start,)

    @property
    def text(self) -> str:
        return self.document[self.start : self.end]

    def regions(self, rule: RegionRule) -> Iterator[TextRegion]:
        """Of a regex, each value is a region."""
        document, start = self.document, self.start
        if isinstance(rule, RegexRule):
            return (
                TextRegion(document, start + first, start + last) for first, last in rule.spans(self.text)
            )
        end = len(document) if self.end is None else self.end
        return (TextRegion(document, *stretch) for stretch in rule.stretches(document, start, end))

    def values(self, rules: Mapping[str, RegexRule]) -> dict[str, list[str]]:
        text = self.text
        return {field: rule.values(text) for field, rule in rules.items()}

    def matches(self, rules: Mapping[str, RegexRule]) -> list[Match]:
        text, offset = self.text, self.start
        matches = [
            Match(field, text[start:end], offset + start, offset + end)
            for field, rule in rules.items()
            for start, end in rule.spans(text)
        ]
        return sorted(matches, key=attrgetter("start"))

    def traces(self, rules: Mapping[str, FieldRule]) -> list[Trace]:
        traces, regexes = [], {}
        for field, rule in rules.items():
            if isinstance(rule, RegexRule):
                regexes[field] = rule
            elif cell := self.cell(field, rule):
                start, end, value = cell
                traces.append(Trace(Match(field, value, start, end), 0, (), start))
        return sorted(traces + self._traces_of(regexes), key=attrgetter("position"))

    def cell(self, field: str, rule: Cell | Label) -> tuple[int, int, str] | None:
        if isinstance(rule, Cell):
            return self.cells.get(field)
        return rule.cell(self.document, self.start, len(self.document) if self.end is None else self.end)

    def _traces_of(self, rules: Mapping[str, RegexRule]) -> list[Trace]:
        if not rules:
            return []
        text, offset = self.text, self.start
        paragraphs = [found.end() for found in _PARAGRAPH_BREAK.finditer(text)]
        lines = [found.end() for found in _LINE_BREAK.finditer(text)]
        return [
            Trace(
                Match(field, text[start:end], offset + start, offset + end),
                branch,
                (bisect_right(paragraphs, start), bisect_right(lines, start)),
                offset + start,
            )
            for field, rule in rules.items()
            for start, end, branch in rule.branches(text)
        ]


class TextEngine(Engine):
    def __init__(self, rule: RecordRule[Any, Any], fields: Iterable[str] = ()) -> None:
        super().__init__(rule, fields)
        self.is_of_rows = is_of_rows(rule)

    def open(self, document: Document) -> TextRegion:
        return TextRegion(read_text(document))

    @cached_property
    def _reader(self) -> Reader | None:
        return Reader(self.rule.children, self.fields) if can_read(self.rule) and not self.is_nested else None

    def values(self, document: Document) -> dict[str, list[str]]:
        return self.found(document, in_records=False)[0] if self._reader else super().values(document)

    def records(self, document: Document) -> list[Record]:
        if self._reader is None:
            return super().records(document)
        return records_from(self._columns(self._reader.rows(text := read_text(document), 0, len(text), [])))

    def found(self, document: Document, in_records: bool) -> tuple[dict[str, list[str]], list[Record]]:
        if (reader := self._reader) is None:
            return super().found(document, in_records)
        headings: list[Texts] = []
        rows = reader.rows(text := read_text(document), 0, len(text), headings)
        values = {
            field: list(filter(None, map(itemgetter(n), headings if field in reader.of_headings else rows)))
            for n, field in enumerate(self.fields)
        }
        return values, records_from(self._columns(rows)) if in_records else []

    def _columns(self, rows: list[Texts]) -> dict[str, list[Any]]:
        columns = {field: list(map(itemgetter(n), rows)) for n, field in enumerate(self.fields)}
        return {field: own if all(own) else [text or None for text in own] for field, own in columns.items()}

    def table(self, documents: Sequence[Any], in_records: bool) -> tabulation.Table | None:
        if "\r" in (joined := "".join(documents)):
            joined = "".join(documents := list(map(with_lf_for_cr, documents)))
        are_lines, count = "\n" not in joined, len(documents)
        if self.rule.is_flat:
            values = self.values_of_each(documents, are_lines)
            return tabulation.Table(values, self._records_of_each(documents, values) if in_records else ())
        if not (are_lines and self._reader and is_by_line(self.rule)):
            return None
        numbers, rows = self._reader.rows_of_lines(documents)
        owners, columns = range(count) if len(rows) == count else numbers, self._columns(rows)
        found = {field: _present(owners, own, count) for field, own in columns.items()}
        return tabulation.Table(found, Records(owners, columns, count))

    def _records_of_each(
        self, texts: Sequence[str], values: Mapping[str, list[list[str]]]
    ) -> Sequence[Sequence[Record]]:
        """A lone field has a row for each value, and a line in which no field comes twice is one row."""
        if len(values) == 1 and not (self.lists or self.rule.layout.roles):
            [(field, column)] = values.items()
            owners = list(chain.from_iterable(map(repeat, range(len(texts)), map(len, column))))
            return Records(owners, {field: list(chain.from_iterable(column))}, len(texts))
        firsts = {field: [cell[0] if cell else None for cell in own] for field, own in values.items()}
        most = map(max, repeat(0), *(map(len, column) for column in values.values()))
        is_plain = not (self.lists or self.is_nested)
        return [
            [row] if size == 1 and is_plain and "\n" not in text else self.records(text) if size else []
            for text, row, size in zip(texts, records_from(firsts), most, strict=True)
        ]

    def matches(self, document: Document) -> list[Match]:
        if self._reader is None:
            return super().matches(document)
        return self._reader.matches(text := read_text(document), 0, len(text))

    def _rule_of(self, field: str) -> Rule:
        rule = super()._rule_of(field)
        if not isinstance(rule, NestedRule) or any(isinstance(path[-1], RegexRule) for path in rule.paths):
            return rule
        siblings = (r.children for _, r in self.rule.walk() if len(r.children) > 1)
        layouts = (c.region for own in siblings if any(field in c.fields for c in own) for c in own)
        return RowField(
            field, rule.paths, tuple(one for one in layouts if isinstance(one, Template | Table | Blocks))
        )

    def values_of_each(self, texts: Sequence[str], are_lines: bool) -> dict[str, list[list[str]]]:
        """Each field's values in each text, far sooner than by `values`. Lines hold no line break."""
        if not self.rule.is_flat:
            found = list(map(self.values, texts))
            return {field: [values[field] for values in found] for field in self.fields}
        return {field: rule.values_of_each(texts, are_lines) for field, rule in self.rule.fields.items()}


def _present(owners: Owners, cells: list[Any], count: int) -> Grouped:
    if all(cells):
        return Grouped(owners, cells, count)
    return Grouped(list(compress(owners, cells)), list(filter(None, cells)), count)
