"""Applying rules to a text."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import repeat
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple, cast

from suchas.io.documents import Document, read_text
from suchas.matches import Match, Rule, Trace
from suchas.records.engine import Engine
from suchas.records.layout import Layout
from suchas.records.rows import Record
from suchas.records.rule import NestedRule, RecordRule
from suchas.regex.rule import RegexRule
from suchas.text.rows.blocks import Blocks, Label
from suchas.text.rows.field import RowField
from suchas.text.rows.matching import needs_no_care
from suchas.text.rows.table import Table
from suchas.text.rows.template import Cell, Template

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

    def regions(self, rule: RegionRule) -> Iterator["TextRegion"]:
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
    def open(self, document: Document) -> TextRegion:
        return TextRegion(read_text(document))

    @cached_property
    def _only_layout(self) -> TextRule | None:
        """The commonest rule for rows. Each of its regions is one row, so it needs no traces."""
        if self.rule.region or self.rule.fields or len(self.rule.children) != 1 or self.is_nested:
            return None
        [only] = self.rule.children
        has_regex = any(isinstance(rule, RegexRule) for rule in (only.region, *only.fields.values()))
        is_plain = only.region and only.layout == Layout() and not (only.children or has_regex)
        return only if is_plain and list(only.fields) == self.fields else None

    def _cells(self, text: str, layout: TextRule) -> Iterator[Mapping[str, tuple[int, int, str]]]:
        labels = {field: rule for field, rule in layout.fields.items() if isinstance(rule, Label)}
        for start, end, cells in cast(Blocks, layout.region).stretches(text, 0, len(text)):
            if labels:
                found = {field: label.cell(text, start, end) for field, label in labels.items()}
                cells = {field: cell for field, cell in {**cells, **found}.items() if cell}
            yield cells

    def _texts(self, document: Document, layout: TextRule) -> list[Sequence[str]]:
        """Each row's values in the order of the fields, and "" for none."""
        text, fields = read_text(document), self.fields
        rows: Iterator[Sequence[str]]
        if self._groups and needs_no_care(text, 0, len(text)):
            rows = map(self._groups, cast(Template, layout.region).regex.findall(text))
        else:
            rows = ([each[f][2] if f in each else "" for f in fields] for each in self._cells(text, layout))
        return list(filter(any, rows))

    @cached_property
    def _groups(self) -> Callable[[Any], Sequence[str]] | None:
        """Puts what `findall` gives in the order of the fields, if a template holds them all."""
        layout = self._only_layout
        if not (layout and isinstance(layout.region, Template) and self.fields[1:]):
            return None
        slots = layout.region.fields
        is_whole = sorted(slots) == sorted(self.fields) and set(layout.fields.values()) == {Cell()}
        return itemgetter(*map(slots.index, self.fields)) if is_whole else None

    def values(self, document: Document) -> dict[str, list[str]]:
        return self.found(document, in_records=False)[0] if self._only_layout else super().values(document)

    def records(self, document: Document) -> list[Record]:
        layout = self._only_layout
        return self._records(self._texts(document, layout)) if layout else super().records(document)

    def found(self, document: Document, in_records: bool) -> tuple[dict[str, list[str]], list[Record]]:
        if self._only_layout is None:
            return super().found(document, in_records)
        rows = self._texts(document, self._only_layout)
        values = {f: list(filter(None, map(itemgetter(n), rows))) for n, f in enumerate(self.fields)}
        return values, self._records(rows) if in_records else []

    def _records(self, rows: list[Sequence[str]]) -> list[Record]:
        cells = rows if all(map(all, rows)) else ([text or None for text in row] for row in rows)
        return list(map(dict, map(zip, repeat(self.fields), cells)))

    def matches(self, document: Document) -> list[Match]:
        if (layout := self._only_layout) is None:
            return super().matches(document)
        matches = [
            Match(field, cell[2], cell[0], cell[1])
            for cells in self._cells(read_text(document), layout)
            for field in self.fields
            if (cell := cells.get(field))
        ]
        return sorted(matches, key=attrgetter("start"))

    def _rule_of(self, field: str) -> Rule:
        rule = super()._rule_of(field)
        is_of_rows = isinstance(rule, NestedRule) and not any(
            isinstance(path[-1], RegexRule) for path in rule.paths
        )
        if not (is_of_rows and isinstance(rule, NestedRule)):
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
        is_ascii = all(map(str.isascii, texts))
        not_ascii = [] if is_ascii else [number for number, text in enumerate(texts) if not text.isascii()]
        rules = self.rule.fields
        return {field: rule.values_of_each(texts, not_ascii, are_lines) for field, rule in rules.items()}
