"""Applying rules to a page.

A field's rule searches the whole page, once. The regions then deal the values that it found into records, so
`values` and an exported query need no records, and no value is ever in no row.
"""

from collections.abc import Hashable, Iterable, Mapping
from operator import itemgetter
from typing import Any

from suchas.io.documents import Document, FormatName
from suchas.matches import Match, Trace
from suchas.records.rule import RecordRule
from suchas.tree.automaton import AutomatonRule
from suchas.tree.json.path import lineage_of
from suchas.tree.json.rule import JsonRule
from suchas.tree.nodes import LINE, TEXT, Node, ancestors
from suchas.tree.page import Hit, Page, parse_page
from suchas.tree.regions import DealingEngine, TraceRegion
from suchas.tree.rule import QueryRule, RegionRule

FieldRule = QueryRule | JsonRule | AutomatonRule
TreeRule = RecordRule[RegionRule, FieldRule]

_REMEMBERED_LEVELS = 8


class PageRegion:
    """A whole page. Its regions hold the values of the `fields`."""

    position = ()

    def __init__(self, page: Page, fields: Mapping[str, FieldRule] | None = None) -> None:
        self.page = page
        self._fields = fields or {}

    def dealt(self, rules: Mapping[str, FieldRule]) -> TraceRegion:
        return TraceRegion.of(self.page, self.traces(rules))

    def regions(self, rule: RegionRule) -> list[TraceRegion]:
        return self.dealt(self._fields).regions(rule)

    def values(self, rules: Mapping[str, FieldRule]) -> dict[str, list[str]]:
        return {field: [hit.value for hit in rule.hits(self.page)] for field, rule in rules.items()}

    def matches(self, rules: Mapping[str, FieldRule]) -> list[Match]:
        return [match for _, match, _ in self._found(rules)]

    def traces(self, rules: Mapping[str, FieldRule]) -> list[Trace]:
        lineages: dict[Hashable, tuple[Hashable, ...]] = {}
        return [
            Trace(match, hit.branch, _lineage(hit.node, lineages) + lineage_of(hit.within), order)
            for order, match, hit in self._found(rules)
        ]

    def _found(self, rules: Mapping[str, FieldRule]) -> list[tuple[Any, Match, Hit]]:
        page = self.page
        found = []
        for field, rule in rules.items():
            for hit in rule.hits(page):
                address = page.address(hit.node)
                is_text = hit.attribute is None or hit.attribute == LINE
                xpath = address.xpath if is_text else page.xpath(hit.node, hit.attribute)
                order = (*address.order, 0, *hit.within) if hit.within else address.order
                found.append(
                    (
                        (order, is_text, hit.offset),
                        Match(field, hit.value, None, None, xpath, hit.offset),
                        hit,
                    )
                )
        found.sort(key=itemgetter(0))
        return found


class TreeEngine(DealingEngine):
    """Nothing that it returns refers to the parsed tree, but for the lineages of traces."""

    def __init__(self, format: FormatName, rule: TreeRule, fields: Iterable[str] = ()) -> None:
        super().__init__(rule, fields)
        self.format = format

    def open(self, document: Document) -> PageRegion:
        return PageRegion(parse_page(document, self.format), self.rules)


def _lineage(node: Node, known: dict[Hashable, tuple[Hashable, ...]]) -> tuple[Hashable, ...]:
    """The elements at and around the node, outermost first. Values mostly share all but the last few."""
    inner = [] if node.tag == TEXT else [node.mem_id]
    outer: tuple[Hashable, ...] = ()
    for above in ancestors(node):
        if (identity := above.mem_id) in known:
            outer = known[identity]
            break
        inner.append(identity)
    for level in reversed(range(len(inner))):
        outer += (inner[level],)
        if level < _REMEMBERED_LEVELS:
            known[inner[level]] = outer
    return outer
