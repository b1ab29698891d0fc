"""Trying a finished query on the example pages: where its label stands, and whether lxml agrees."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from lxml import etree
from msgspec.structs import replace

from suchas.tree.export import xpath_of
from suchas.tree.index import PageIndex
from suchas.tree.landmarks import MOST_OPENINGS, Landmark
from suchas.tree.numbering import squeeze
from suchas.tree.page import Page
from suchas.tree.query import Query
from suchas.tree.rule import QueryRule
from suchas.tree.selector import Selector
from suchas.tree.spelling import Names

# lxml takes time quadratic in the number of siblings to look along them.
_MOST_SIBLINGS = 1000
# Checking one node takes as long as looking for a label in so much of a page.
_CHARACTERS_A_CANDIDATE = 600


def with_label_tag(query: Query, pages: Sequence[Page]) -> Query:
    """The query with the kind of element that holds its label, if looking for that saves time."""
    if pages[0].format != "html":
        return query
    candidates = sum(len(Selector(query, 0).candidates(page)) for page in pages)
    if candidates * _CHARACTERS_A_CANDIDATE < sum(len(page.source) for page in pages):
        return query
    by_page = [Landmark(query).openings(page) or [] for page in pages]
    tags = Counter(text.parent.tag for openings in by_page for text in openings if text.parent)
    is_rare = 0 < max(map(len, by_page)) <= MOST_OPENINGS
    return replace(query, label_tag=tags.most_common(1)[0][0]) if is_rare else query


def lxml_differences(queries: tuple[Query, ...], indexes: Sequence[PageIndex]) -> int:
    """On how many of the pages lxml selects other text. For XML, lxml's tree is ours."""
    if not queries or indexes[0].page.format != "html":
        return 0
    xpath = etree.XPath(xpath_of(queries, Names(is_html=True)), smart_strings=False)
    if "-sibling::" in xpath.path:
        indexes = [index for index in indexes if index.most_children <= _MOST_SIBLINGS]
    rule = QueryRule(queries)
    return sum(_in_lxml(xpath, index.page) != _in_browser(rule, index.page) for index in indexes)


def _in_browser(rule: QueryRule, page: Page) -> list[str]:
    return [squeeze(hit.node.text() if hit.attribute is None else hit.value) for hit in rule.nodes(page)]


def _in_lxml(xpath: etree.XPath, page: Page) -> list[str]:
    if "lxml" not in page.notes:
        source = page.source.encode(errors="replace") if isinstance(page.source, str) else page.source
        page.notes["lxml"] = etree.fromstring(source, etree.HTMLParser(encoding="utf-8", huge_tree=True))
    found: Any = [] if page.notes["lxml"] is None else xpath(page.notes["lxml"])
    return [squeeze(item if isinstance(item, str) else "".join(item.itertext())) for item in found]
