"""Applying rules to XML by whole columns, and to large XML a slice at a time."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import dropwhile
from typing import Any

from lxml import etree
from msgspec.structs import replace

from suchas.io.documents import Document
from suchas.matches import Owners
from suchas.records.slices import Plan, SlicingEngine, Source, without
from suchas.records.tabulation import IrregularError
from suchas.tree.conditions import Attribute, Class, Column, Condition, Contains, Not, Related, Starts
from suchas.tree.engine import FieldRule, TreeEngine
from suchas.tree.json.rule import parts_of
from suchas.tree.nodes import LINE, MAIN, TEXT, Node
from suchas.tree.page import Page, parse_page
from suchas.tree.query import Query, Step
from suchas.tree.rule import QueryRule, RegionRule
from suchas.tree.syntax import Names
from suchas.tree.xml import XmlElement
from suchas.tree.xml_cutter import XmlCutter


class _Elements:
    """Some elements of a page, or with None all of it."""

    def __init__(self, page: Page, elements: list[Any] | None = None) -> None:
        self._page = page
        self._numbers = None if elements is None else {each: n for n, each in enumerate(elements)}

    def __len__(self) -> int:
        return 1 if self._numbers is None else len(self._numbers)

    def column(self, rule: FieldRule) -> tuple[Owners, list[str]]:
        if not (isinstance(rule, QueryRule) and not rule.is_json and (search := _search(rule.queries))):
            hits = rule.hits(self._page)
            return self._owners([_element(hit.node) for hit in hits]), [hit.value for hit in hits]
        elements, texts = _found(search, rule, self._page)
        return self._owners(elements), texts

    def inner(self, rule: RegionRule) -> tuple[Owners, _Elements]:
        # A row of a table may share its cells with those below.
        if rule.reach or len(rule.queries) != 1 or rule.queries[0].steps[-1].tag in (TEXT, "tr"):
            raise IrregularError
        search = _search(rule.queries)
        elements = search(self._page.tree) if search else [node.mem_id for node in rule.nodes(self._page)]
        return self._owners(elements), _Elements(self._page, elements)

    def _owners(self, elements: list[Any]) -> Owners:
        """For each element, the nearest of ours at or above it."""
        if self._numbers is None:
            return [0] * len(elements)
        number_of = self._numbers.get
        owners: list[Any] = list(map(number_of, elements))
        while None in owners:
            if owners.count(None) == len(owners):
                elements = list(map(etree._Element.getparent, elements))
            else:
                elements = [e.getparent() if n is None else e for e, n in zip(elements, owners, strict=True)]
            if None in elements:
                raise IrregularError
            owners = list(map(number_of, elements))
        if owners != sorted(owners):
            raise IrregularError
        return owners


@lru_cache(maxsize=256)
def _search(queries: tuple[Query, ...]) -> Any:
    """A plain query as compiled XPath. It checks upwards, since libxml2 is quadratic in `//a//b`."""
    if len(queries) != 1 or queries[0].only or queries[0].attribute in (LINE, MAIN):
        return None
    names, above = Names(is_html=False), ""
    for step in queries[0].steps:
        if step.tag == TEXT or not all(isinstance(each, Attribute | Class) for each in step.conditions):
            return None
        own = "".join(f"[{condition.xpath(names, '')}]" for condition in step.conditions)
        axis = "parent" if step.is_child else "ancestor"
        above = (names.element(step.tag) if step.tag else "*") + own + (above and f"[{axis}::{above}]")
    with suppress(etree.XPathSyntaxError, ValueError):
        return etree.XPath(f"descendant-or-self::{above}", namespaces=names.namespaces, regexp=False)
    return None


def _found(search: Any, rule: QueryRule, page: Page) -> tuple[list[Any], list[str]]:
    """The element of each value, and the values."""
    elements = search(page.tree)
    if name := rule.queries[0].attribute:
        texts = [each.get(name, "") for each in elements]
    else:
        texts = [XmlElement(each).text() if len(each) else each.text or "" for each in elements]
    numbers, texts = parts_of(list(map(" ".join, map(str.split, texts))), rule.part)
    return elements if type(numbers) is range else [elements[number] for number in numbers], texts


def _element(node: Node) -> Any:
    return node.parent.mem_id if node.tag == TEXT and node.parent else node.mem_id


class XmlEngine(SlicingEngine, TreeEngine):
    def _column(self, rule: QueryRule, page: Page) -> tuple[list[Any], list[str]]:
        search = _search(rule.queries)
        return _found(search, rule, page) if search else super()._column(rule, page)

    def _in_document_order(self, page: Page) -> Iterable[Hashable]:
        steps = (query.steps[-1] for rule in self._plain_rules.values() for query in rule.queries)
        return page.tree.iter(*(step.tag or "*" for step in steps))  # type: ignore[no-any-return]

    def regions_of(self, documents: Sequence[Document]) -> _Elements:
        if len(documents) != 1:
            raise IrregularError
        return _Elements(parse_page(documents[0], "xml"))

    def cut(self, source: Source) -> tuple[Iterator[bytes], Plan] | None:
        """The first few records show which element repeats, and which fields stand outside it."""
        rules = [rule for rule in self.rules.values() if isinstance(rule, QueryRule)]
        records = [record for _, record in self.rule.walk()]
        if len(rules) < len(self.rules) or any(record.layout.columns for record in records):
            return None
        cutter = XmlCutter(source)
        regions: list[RegionRule] = [record.region for record in records if record.region]
        for sample in cutter.samples():
            page = parse_page(sample, "xml")
            found = {
                name: [_element(hit.node) for hit in rule.hits(page)] for name, rule in self.rules.items()
            }
            repeating = _from_first_repeating(regions, page)
            elements = (
                [*map(_element, repeating[0].nodes(page))] if repeating else max(found.values(), key=len)
            )
            if (unit := _unit(elements)) is not None:
                break
        else:
            return None
        regions = repeating or regions
        around = {each.tag for each in unit.iterancestors()}
        outside = [field for field in found if not any(_is_in(each, unit.tag) for each in found[field])]
        outer: dict[str, str | None] = {}
        if outside:
            if (rest := cutter.rest(unit.tag)) is None:
                return None
            values = TreeEngine.values(self, rest)
            if any(values[field][1:] for field in outside):
                return None
            outer = {field: values[field][0] for field in outside if values[field]}
        inner = [field for field in found if field not in outer]
        queries = [q for rule in (*regions, *(self.rules[f] for f in inner)) for q in rule.queries]
        is_local = all(_is_local(query, unit.tag, around) for query in queries)
        is_inside = all(_is_in(each, unit.tag) for field in inner for each in found[field])
        are_closed = all(_stays_in(region, page, unit.tag) for region in regions)
        if not (is_local and is_inside and are_closed):
            return None
        engine = XmlEngine("xml", without(self.rule, outer), [f for f in self.fields if f not in outer])
        return cutter.slices(unit.tag), Plan(outer, engine._in_regions(unit.tag, sample))

    def _in_regions(self, unit: str, sample: bytes) -> XmlEngine:
        """A rule without regions goes by columns too, if each of the sample's rows is one unit."""
        if not self.rule.is_flat or len(self.fields) == 1:
            return self
        engine = XmlEngine("xml", replace(self.rule, region=RegionRule((Query((Step(unit),)),))), self.fields)
        return engine if engine._in_whole(sample, True) == self._in_whole(sample, True) else self


def _from_first_repeating(regions: list[RegionRule], page: Page) -> list[RegionRule]:
    return list(dropwhile(lambda region: len(region.nodes(page)) < 2, regions))


def _unit(elements: Sequence[Any]) -> Any:
    """The outermost element that holds some of these and not all, of the kind that holds the most."""
    lineages = [[*reversed(list(each.iterancestors())), each] for each in elements]
    for level in zip(*lineages, strict=False):
        if len(set(level)) > 1:
            [(tag, _)] = Counter(each.tag for each in level).most_common(1)
            return next(each for each in level if each.tag == tag)
    return None


def _is_in(element: Any, tag: str) -> bool:
    return element.tag == tag or next(element.iterancestors(tag), None) is not None


def _stays_in(region: RegionRule, page: Page, unit: str) -> bool:
    """Whether each record, as far as it reaches, lies within one unit."""
    ends = ([each, *each.iterancestors()][region.reach :] for each in map(_element, region.nodes(page)))
    return all(above and _is_in(above[0], unit) for above in ends)


def _is_local(query: Query, unit: str, around: Collection[str]) -> bool:
    """Whether the query selects the same within a unit, whatever other units there are."""

    def looks_inwards(tag: str | None, condition: Condition) -> bool:
        test = condition.other if isinstance(condition, Not) else condition
        relation = test.relation if isinstance(test, Related) else None
        if isinstance(test, Attribute | Class) or relation == "ancestor":
            return True
        if tag is None or tag in around or getattr(test, "heading", None) or isinstance(test, Column):
            return False
        return tag != unit or isinstance(test, Starts | Contains) or relation in ("child", "descendant")

    return not query.only and all(looks_inwards(s.tag, each) for s in query.steps for each in s.conditions)
