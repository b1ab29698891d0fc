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
_MARK = "\0"  # The parser leaves none in a text.


class Landmark:
    """A query's innermost label."""

    def __init__(self, query: Query) -> None:
        conditions = (condition for step in reversed(query.steps) for condition in step.conditions)
        test = next((c for c in conditions if isinstance(c, After | Before | Starts)), None)
        label = "" if test is None else (test.text if isinstance(test, Starts) else test.label).rstrip(" :")
        self.search = f":lexbor-contains({css_string(label)})" if label else None
        self._holder = ""
        spelling = r"\0*".join(r"[\s\0]+" if letter == " " else re.escape(letter) for letter in label)
        ending = r"s?[\s:]*(?:\0|\Z)" if isinstance(test, After) and not test.goes_on else ""
        self._opening = re.compile(rf"\0(?=\s*+{spelling}{ending})")
        """Matches the mark before a text that begins the label, however many texts the label runs over."""

    def _openings(self, page: Page) -> list[Node] | None:
        """All the texts that the label begins with; or None, if lexbor cannot find them all."""
        count = len(self._opening.findall(_marked_texts(page)))
        if not count:
            return []
        for holder in dict.fromkeys((self._holder, "")):
            holders = page.tree.css(f"{holder}{self.search}")
            texts = (child for holder in holders for child in children(holder) if child.tag == TEXT)
            found = [text for text in texts if self._opening.match(_MARK + text.text())]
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
def _marked_texts(page: Page) -> str:
    return f"{_MARK}{page.tree.root.text(separator=_MARK)}"


def _around(node: Node, page: Page) -> Node:
    """The parent of the outermost node that opens with the text."""
    while (parent := node.parent) is not None and node.tag != "html":
        if label_before(node, page) is not None:
            return parent
        node = parent
    return node
