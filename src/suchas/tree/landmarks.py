"""Where a query's label stands, so that only that region of an HTML page is searched.

Asking every `<td>` for its label costs several times the parse. So lexbor first looks for the label, in the
kind of element that held it on the last page. That counts only if the page's text has no other such label,
so the outcome is always that of searching the whole page.
"""

import re
from typing import Any

from suchas.tree.conditions import After, Before, Starts
from suchas.tree.nodes import TEXT, Node, ancestors, children
from suchas.tree.page import Page, remembered
from suchas.tree.query import Query
from suchas.tree.surroundings import label_before
from suchas.tree.syntax import css_name, css_string

_MOST_OPENINGS = 3
_MOST_MENTIONS = 60
_MARK = "\0"  # The parser leaves none in a text.


class Landmark:
    """A query's innermost label."""

    def __init__(self, query: Query) -> None:
        conditions = (condition for step in reversed(query.steps) for condition in step.conditions)
        test = next((c for c in conditions if isinstance(c, After | Before | Starts)), None)
        label = "" if test is None else (test.text if isinstance(test, Starts) else test.label).rstrip(" :")
        self.search = f":lexbor-contains({css_string(label)})" if label else None
        self._holder = ""
        words = list(map(re.escape, label.split(" ")))
        ending = r"(?=s?[\s:]*(?:\0|\Z))" if isinstance(test, After) and not test.goes_on else ""
        # Each begins with a literal, which `re` finds many times faster than anything else.
        self._spelt = re.compile(r"\s+".join(words))
        self._ended = re.compile(self._spelt.pattern + ending)

    def _openings(self, page: Page) -> list[Node] | None:
        """All the texts that the label begins with; or None, if lexbor cannot find them all."""
        marked, plain = _texts_of(page)
        starts = [found.start() for found in self._spelt.finditer(marked)]
        if len(starts) != len(self._spelt.findall(plain)):
            return None
        if len(starts) > _MOST_MENTIONS:
            return None
        firsts = (start for start in starts if not marked[marked.rfind(_MARK, 0, start) + 1 : start].strip())
        count = sum(self._ended.match(marked, start) is not None for start in firsts)
        if not count:
            return []
        for holder in dict.fromkeys((self._holder, "")):
            holders = page.tree.css(f"{holder}{self.search}")
            texts = (child for holder in holders for child in children(holder) if child.tag == TEXT)
            found = [text for text in texts if self._ended.match(text.text().lstrip())]
            if len(found) == count:
                self._holder = css_name(next(ancestors(found[0])).tag)
                return found
        return None

    def region(self, page: Page) -> Any:
        """What to search: an element around all that the label can lead to, the page, or None."""
        openings = self._openings(page)
        if openings is None or len(openings) > _MOST_OPENINGS:
            return page.tree
        if not openings:
            return None
        region = _around(openings[0], page)
        for opening in openings[1:]:
            other = _around(opening, page)
            others = {above.mem_id for above in (other, *ancestors(other))}
            region = next(above for above in (region, *ancestors(region)) if above.mem_id in others)
        return region


@remembered
def _texts_of(page: Page) -> tuple[str, str]:
    """With a mark before each text, and without, where a label that runs over several shows too."""
    marked = f"{_MARK}{page.tree.root.text(separator=_MARK)}"
    return marked, marked.replace(_MARK, "")


def _around(node: Node, page: Page) -> Node:
    """The parent of the outermost node that opens with the text."""
    while (parent := node.parent) is not None and node.tag != "html":
        if label_before(node, page) is not None:
            return parent
        node = parent
    return node
