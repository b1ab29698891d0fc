"""Applying rules to a page."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache, partial
from operator import itemgetter
from typing import Any

from suchas.io.documents import Document, FormatName
from suchas.matches import Match, Trace
from suchas.records.engine import Engine
from suchas.records.rule import RecordRule
from suchas.tree.automaton import AutomatonRule
from suchas.tree.nodes import TEXT, Node, ancestors
from suchas.tree.page import Hit, Page, parse_page
from suchas.tree.rule import QueryRule

FieldRule = QueryRule | AutomatonRule
TreeRule = RecordRule[QueryRule, FieldRule]


class PageRegion:
    """A page, or one `node` of it, in which a rule finds those of its hits on the page that lie there."""

    def __init__(
        self,
        page: Page,
        node: Node | None = None,
        hits_by_node: Callable[[FieldRule], Mapping[Hashable, list[Hit]]] | None = None,
    ) -> None:
        self._page = page
        self._node = node or page.root
        self._hits_by_node = hits_by_node

    @property
    def position(self) -> tuple[int, ...]:
        return self._page.address(self._node).order

    def regions(self, rule: QueryRule) -> list["PageRegion"]:
        nodes = {hit.node.mem_id: hit.node for hit in self._hits(rule)}
        hits_by_node = cache(partial(self._dealt, nodes))
        return [PageRegion(self._page, node, hits_by_node) for node in nodes.values()]

    def values(self, rules: Mapping[str, FieldRule]) -> dict[str, list[str]]:
        return {field: [hit.value for hit in self._hits(rule)] for field, rule in rules.items()}

    def matches(self, rules: Mapping[str, FieldRule]) -> list[Match]:
        return [match for _, match, _ in self._found(rules)]

    def traces(self, rules: Mapping[str, FieldRule]) -> list[Trace]:
        return [
            Trace(match, hit.branch, _lineage(hit.node), order) for order, match, hit in self._found(rules)
        ]

    def _hits(self, rule: FieldRule) -> Sequence[Hit]:
        if self._hits_by_node is None:
            return rule.hits(self._page)
        return self._hits_by_node(rule).get(self._node.mem_id, ())

    def _dealt(self, nodes: Mapping[Hashable, Node], rule: FieldRule) -> Mapping[Hashable, list[Hit]]:
        """Each hit under the nearest of the nodes around it."""
        dealt = defaultdict(list)
        for hit in self._hits(rule):
            around = (node.mem_id for node in (hit.node, *ancestors(hit.node)))
            dealt[next(filter(nodes.__contains__, around), None)].append(hit)
        return dealt

    def _found(self, rules: Mapping[str, FieldRule]) -> list[tuple[Any, Match, Hit]]:
        page = self._page
        found = []
        for field, rule in rules.items():
            for hit in self._hits(rule):
                address = page.address(hit.node)
                xpath = address.xpath if hit.attribute is None else page.xpath(hit.node, hit.attribute)
                order = address.order, hit.attribute is None, hit.offset
                found.append((order, Match(field, hit.value, None, None, xpath), hit))
        found.sort(key=itemgetter(0))
        return found


class TreeEngine(Engine):
    """Nothing that it returns refers to the parsed tree, but for the lineages of traces."""

    def __init__(self, format: FormatName, rule: TreeRule, fields: Iterable[str] = ()) -> None:
        super().__init__(rule, fields)
        self.format = format

    def open(self, document: Document) -> PageRegion:
        return PageRegion(parse_page(document, self.format))


def _lineage(node: Node) -> tuple[Hashable, ...]:
    elements = [*([] if node.tag == TEXT else [node]), *ancestors(node)]
    return tuple(element.mem_id for element in reversed(elements))
