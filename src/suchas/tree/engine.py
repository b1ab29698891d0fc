"""Applying rules to a page.

A field's rule searches the whole page, once. The regions then deal the values that it found into records, so
`values` and an exported query need no records, and no value is ever in no row.
"""

from collections.abc import Hashable, Iterable, Mapping
from functools import cache, cached_property, partial
from itertools import count
from operator import itemgetter
from typing import Any

from suchas.io.documents import Document, FormatName
from suchas.matches import Match, Owners, Trace
from suchas.records.rows import Record
from suchas.records.rule import RecordRule
from suchas.records.tabulation import IrregularError, table_of
from suchas.tree.automaton import AutomatonRule
from suchas.tree.json.path import lineage_of
from suchas.tree.json.rule import JsonRule
from suchas.tree.nodes import TEXT, TEXTS, Node, ancestors
from suchas.tree.owners import owners_of
from suchas.tree.page import Hit, Page, parse_page
from suchas.tree.places import Places, merged
from suchas.tree.regions import DealingEngine, TraceRegion
from suchas.tree.rule import QueryRule, RegionRule
from suchas.tree.selector import css_of
from suchas.tree.table_grid import grid_of

FieldRule = QueryRule | JsonRule | AutomatonRule
TreeRule = RecordRule[RegionRule, FieldRule]

_REMEMBERED_LEVELS = 8
# Looking further up for each value's record could take quadratic time.
_DEEPEST_VALUE = 30


class PageRegion:
    """A whole page."""

    position = ()

    def __init__(self, page: Page) -> None:
        self.page = page

    def dealt(self, rules: Mapping[str, FieldRule]) -> TraceRegion:
        traces = self.traces(rules)
        return TraceRegion(traces, (), cache(partial(owners_of, self.page, traces)))

    def regions(self, rule: RegionRule) -> list[TraceRegion]:
        return []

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
                is_text = hit.attribute in TEXTS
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


class _Nodes:
    """Some elements of an HTML page, or with None all of it."""

    def __init__(self, page: Page, nodes: list[Node] | None = None) -> None:
        self._page = page
        self._count = 1 if nodes is None else len(nodes)
        self._numbers = None if nodes is None else {node.mem_id: n for n, node in enumerate(nodes)}

    def __len__(self) -> int:
        return self._count

    def column(self, rule: FieldRule) -> tuple[Owners, list[str]]:
        if not isinstance(rule, QueryRule):
            raise IrregularError
        hits = rule.hits(self._page)
        return self._owners([hit.node for hit in hits]), [hit.value for hit in hits]

    def inner(self, rule: RegionRule) -> tuple[Owners, _Nodes]:
        if rule.reach or len(rule.queries) != 1 or grid_of(self._page).tall:
            raise IrregularError
        nodes = rule.nodes(self._page)
        return self._owners(nodes), _Nodes(self._page, nodes)

    def _owners(self, nodes: list[Node]) -> Owners:
        """For each node, the nearest of ours at or above it."""
        if (numbers := self._numbers) is None:
            return [0] * len(nodes)
        owners = []
        above: Node | None
        for above in nodes:
            for _ in range(_DEEPEST_VALUE):
                if above is None or above.mem_id in numbers:
                    break
                above = above.parent
            if above is None or (number := numbers.get(above.mem_id)) is None:
                raise IrregularError
            owners.append(number)
        if owners != sorted(owners):
            raise IrregularError
        return owners


class TreeEngine(DealingEngine):
    """Nothing that it returns keeps the parsed tree alive, but for the lineages of traces."""

    def __init__(self, format: FormatName, rule: TreeRule, fields: Iterable[str] = ()) -> None:
        super().__init__(rule, fields)
        self.format = format

    def open(self, document: Document) -> PageRegion:
        return PageRegion(parse_page(document, self.format))

    def matches(self, document: Document) -> list[Match]:
        whole = self.open(document)
        page, rules = whole.page, self._plain_rules
        if rules:
            places = Places(page.source, super().matches)
            found = {field: self._column(rule, page) for field, rule in rules.items()}
            if places.pays_for(sum(len(values) for _, values in found.values())):
                rank_of = dict(zip(self._in_document_order(page), count())).__getitem__
                return merged(
                    [
                        (list(map(rank_of, nodes)), places.matches(f, values))
                        for f, (nodes, values) in found.items()
                    ]
                )[1]
        return whole.matches(self.rules)

    @cached_property
    def _plain_rules(self) -> dict[str, QueryRule]:
        """The rules, if each takes whole elements or attributes. Those of an element come before its text."""
        rules = {f: rule for f, rule in self.rules.items() if isinstance(rule, QueryRule) and not rule.part}
        if len(rules) < len(self.rules) or any(
            len(r.queries) != 1 or r.queries[0].steps[-1].tag == TEXT for r in rules.values()
        ):
            return {}
        return dict(sorted(rules.items(), key=lambda pair: pair[1].queries[0].attribute in TEXTS))

    def _column(self, rule: QueryRule, page: Page) -> tuple[list[Any], list[str]]:
        hits = rule.hits(page)
        return [hit.node.mem_id for hit in hits], [hit.value for hit in hits]

    def _in_document_order(self, page: Page) -> Iterable[Hashable]:
        """At least the elements that the plain rules select."""
        return [node.mem_id for node in page.tree.css(self._last_steps)]

    @cached_property
    def _last_steps(self) -> str:
        steps = (css_of(rule.queries[0].steps[-1]).lstrip(" >") for rule in self._plain_rules.values())
        return f":is({', '.join(dict.fromkeys(steps))})"

    def records(self, document: Document) -> list[Record]:
        return self.found(document, in_records=True)[1]

    def found(self, document: Document, in_records: bool) -> tuple[dict[str, list[str]], list[Record]]:
        if not in_records or self.is_nested or self.format != "html":
            return super().found(document, in_records)
        whole = self.open(document)
        try:
            values, [records] = table_of(self.rule, _Nodes(whole.page), self.fields)
        except IrregularError:
            traces, records = self.traces_and_records_in(whole)
            return self.by_field(traces), records
        return {field: list(column[0]) for field, column in values.items()}, list(records)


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
