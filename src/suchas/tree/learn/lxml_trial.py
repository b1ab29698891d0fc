"""Whether lxml, which mends broken HTML in its own way, agrees with a finished query on the examples."""

from codecs import BOM_UTF8
from collections.abc import Sequence
from typing import Any

from lxml import etree

from suchas.tree.export import xpath_of
from suchas.tree.index import PageIndex
from suchas.tree.nodes import TEXTS
from suchas.tree.page import Page, remembered
from suchas.tree.preorder import squeeze
from suchas.tree.query import Query
from suchas.tree.rule import QueryRule
from suchas.tree.syntax import Names

# lxml takes time quadratic in the number of siblings to look along them, or below each.
_MOST_SIBLINGS = 1000


def lxml_differences(queries: tuple[Query, ...], indexes: Sequence[PageIndex]) -> int:
    """On how many of the pages lxml selects other text. For XML, lxml's tree is ours."""
    if not queries or indexes[0].page.format != "html":
        return 0
    xpath = etree.XPath(xpath_of(queries, Names(is_html=True)), smart_strings=False)
    indexes = [index for index in indexes if index.most_children <= _MOST_SIBLINGS]
    rule = QueryRule(queries)
    return sum(_in_lxml(xpath, index.page) != _in_browser(rule, index.page) for index in indexes)


def _in_browser(rule: QueryRule, page: Page) -> list[str]:
    return [squeeze(hit.node.text() if hit.attribute in TEXTS else hit.value) for hit in rule.nodes(page)]


@remembered
def _lxml_tree(page: Page) -> Any:
    source = page.source.encode(errors="replace") if isinstance(page.source, str) else page.source
    return etree.fromstring(source.removeprefix(BOM_UTF8), etree.HTMLParser(encoding="utf-8", huge_tree=True))


def _in_lxml(xpath: etree.XPath, page: Page) -> list[str]:
    found: Any = [] if _lxml_tree(page) is None else xpath(_lxml_tree(page))
    return [squeeze(item if isinstance(item, str) else "".join(item.itertext())) for item in found]
