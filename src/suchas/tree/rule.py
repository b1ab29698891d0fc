"""The default method's rules: where a field's values are, and where records begin and end."""

import json
from collections.abc import Hashable
from functools import cached_property
from typing import Annotated

import msgspec

from suchas.regex.rule import RegexRule
from suchas.tree.json.rule import JsonRule
from suchas.tree.nodes import EMPHASIS, Node, ancestors, collapsed
from suchas.tree.page import Hit, Page
from suchas.tree.query import Query
from suchas.tree.selector import Selector


class QueryRule(
    msgspec.Struct,
    frozen=True,
    dict=True,
    forbid_unknown_fields=True,
    omit_defaults=True,
    tag="query",
    tag_field="kind",
):
    """Queries for nodes, one for each layout, and a regex for a `part` of each node."""

    queries: tuple[Query, ...]
    part: RegexRule | None = None
    is_json: bool = False
    """In rules of format 1: the parts are the insides of JSON strings, whose escapes are to be decoded."""
    lxml_differs: int = 0
    """On how many example pages lxml's tree gave the exported XPath another answer."""

    @cached_property
    def _selectors(self) -> list[Selector]:
        return [Selector(query, branch) for branch, query in enumerate(self.queries)]

    def nodes(self, page: Page) -> list[Hit]:
        """The selected nodes, each once, in document order and with its whole text."""
        if len(self.queries) == 1:
            return self._selectors[0].select(page)
        hits = [hit for selector in self._selectors for hit in selector.select(page)]
        if not hits or hits[0].branch == hits[-1].branch:
            return hits
        distinct: dict[Hashable, Hit] = {}
        for hit in hits:
            distinct.setdefault((hit.node.mem_id, hit.attribute), hit)
        return sorted(distinct.values(), key=lambda hit: page.address(hit.node).order)

    def hits(self, page: Page) -> list[Hit]:
        if self.part is None:
            return self.nodes(page)
        return [
            Hit(hit.node, value, hit.branch, hit.attribute, start)
            for hit in self.nodes(page)
            for start, end in self.part.spans(hit.value)
            if (value := collapsed(json_text(hit.value[start:end]) if self.is_json else hit.value[start:end]))
        ]

    def __str__(self) -> str:
        queries = ", ".join(map(str, self.queries)) or "(nothing)"
        return queries if self.part is None else f"{queries}  ~ {self.part}"


class RegionRule(msgspec.Struct, frozen=True, dict=True, forbid_unknown_fields=True, omit_defaults=True):
    """Each node that the queries find opens a record.

    With no `reach` the record is that node. Otherwise it runs from one that has a value to the next, or to
    the end of the ancestor so many levels up: a heading with its section, or a `<dt>` with its `<dd>`.
    """

    queries: tuple[Query, ...]
    reach: Annotated[int, msgspec.Meta(ge=0)] = 0
    data: JsonRule | None = None
    """In place of queries, the path to records in a script."""

    @cached_property
    def _selectors(self) -> list[Selector]:
        return [Selector(query, 0) for query in self.queries]

    def levels(self, node: Node, page: Page) -> int:
        """How far up the record's end is, with the emphasis that `reach` does not count."""
        levels, left = 0, self.reach
        for above in ancestors(node) if left else ():
            levels, left = levels + 1, left - (page.format != "html" or above.tag not in EMPHASIS)
            if not left:
                break
        return levels

    def nodes(self, page: Page) -> list[Node]:
        if self.reach:
            return [hit.node for selector in self._selectors for hit in selector.select(page)]
        return [node for selector in self._selectors for node in selector.nodes(page)]

    def __str__(self) -> str:
        return ", ".join(map(str, self.queries or [self.data])) + (" …" if self.reach else "")


def json_text(escaped: str) -> str:
    """What the inside of a JSON string stands for. Anything else stays as it is."""
    try:
        return str(json.loads(f'"{escaped}"', strict=False)).encode(errors="replace").decode()
    except ValueError:
        return escaped
