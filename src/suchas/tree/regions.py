"""Dealing the values that were found on a page into its records."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import Any, Protocol, cast

from suchas.errors import SuchasError
from suchas.io.documents import Document
from suchas.matches import Match, Region, Trace
from suchas.records.engine import Engine
from suchas.records.rows import Record, Row

Order = tuple[Any, ...]
"""A node's place in the document: its number among its siblings, after those of its ancestors."""
Owners = Mapping[Order, Sequence[Order]]
"""For the node of a value, the records that it belongs to. The first is the one that it stands in."""

_gaps = count()


class TraceRegion:
    """The values within one record, or within the whole page."""

    def __init__(self, traces: list[Trace], position: Order, owners: Callable[[Any], Owners]) -> None:
        self._traces = traces
        self.position = position
        self._owners = owners

    def regions(self, rule: object) -> list[TraceRegion]:
        """The records that hold values. The values between two records are a region too."""
        owners = self._owners(rule)
        dealt: dict[Order, list[Trace]] = defaultdict(list)
        shared = []
        gap = None
        for trace in self._traces:
            if records := owners.get(trace.position[0]):
                dealt[records[0]].append(trace)
                shared += [(record, trace) for record in records[1:]]
                gap = None
            else:
                # Of two regions at one position only one counts, so no gap has that of another region.
                gap = gap or (*trace.position[0], -1, next(_gaps))
                dealt[gap].append(trace)
        for record, trace in reversed(shared):
            if record in dealt:
                dealt[record].insert(0, trace)
        return [TraceRegion(dealt[record], record, self._owners) for record in sorted(dealt)]

    def traces(self, rules: Mapping[str, object]) -> list[Trace]:
        return [trace for trace in self._traces if trace.match.field in rules]

    def matches(self, rules: Mapping[str, object]) -> list[Match]:
        return [trace.match for trace in self.traces(rules)]

    def values(self, rules: Mapping[str, object]) -> dict[str, list[str]]:
        return {field: [match.value for match in self.matches({field: None})] for field in rules}


class Whole(Region, Protocol):
    def dealt(self, rules: Mapping[str, Any]) -> TraceRegion:
        """All that the fields' rules find in the document."""


class DealingEngine(Engine):
    """For documents that open as a `Whole`."""

    @cached_property
    def rules(self) -> Mapping[str, Any]:
        rules: dict[str, Any] = {}
        for field, rule in (pair for _, record in self.rule.walk() for pair in record.fields.items()):
            if rules.setdefault(field, rule) is not rule:
                raise SuchasError(f"the field {field!r} has two rules, and in a tree it can have only one.")
        return {field: rules[field] for field in self.fields}

    def values(self, document: Document) -> dict[str, list[str]]:
        return self.open(document).values(self.rules)

    def matches(self, document: Document) -> list[Match]:
        return self.open(document).matches(self.rules)

    def traces(self, whole: Region) -> list[Trace]:
        return whole.traces(self.rules)

    def rows(self, whole: Region) -> list[Row]:
        return super().rows(cast(Whole, whole).dealt(self.rules))

    def traces_and_records(self, document: Document) -> tuple[list[Trace], list[Record]]:
        return self.traces_and_records_in(cast(Whole, self.open(document)))

    def traces_and_records_in(self, opened: Whole) -> tuple[list[Trace], list[Record]]:
        whole = opened.dealt(self.rules)
        return whole.traces(self.rules), self.records_of(super().rows(whole))
