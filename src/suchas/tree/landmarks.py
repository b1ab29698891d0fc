"""Where a query's label stands, so that only the elements around it in an HTML page are searched.

Asking every `<td>` for its label costs several times the parse. So lexbor first looks for the label, in the
kind of element that held it on the last page. That counts only if the page's text has no other such label,
so the outcome is always that of searching the whole page.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from suchas.tree.conditions import After, Before, Starts
from suchas.tree.nodes import TEXT, Node, ancestors, children
from suchas.tree.page import Page, remembered
from suchas.tree.query import Query
from suchas.tree.surroundings import label_before
from suchas.tree.syntax import css_name, css_string

_MOST_OPENINGS = 6
_MOST_MENTIONS = 100
_MARK = "\0"  # The parser leaves none in a text.
_END = r"(?=\0|\Z)"


class Landmark:
    """A query's innermost label."""

    def __init__(self, query: Query) -> None:
        conditions = (condition for step in reversed(query.steps) for condition in step.conditions)
        test = next((c for c in conditions if isinstance(c, After | Before | Starts)), None)
        label = "" if test is None else (test.text if isinstance(test, Starts) else test.label).rstrip(" :")
        self._word = label.partition(" ")[0]
        self.search = f":lexbor-contains({css_string(self._word)})" if self._word else None
        self._holder = ""
        # A text that ends early may go on in the next.
        letters = (r"\s+" if letter == " " else re.escape(letter) for letter in label[len(self._word) :])
        rest = "".join(f"(?>{letter}|{_END})" for letter in letters)
        ending = rf"s?[\s:]*{_END}" if isinstance(test, After) and not test.goes_on else ""
        self._opening = re.compile(rf"\s*{re.escape(self._word)}{rest}{ending}")

    def _openings(self, page: Page) -> list[Node] | None:
        """All the texts that the label may begin with; or None, if lexbor cannot find them all."""
        marked, plain = _texts_of(page)
        mentions = list(islice(_places(self._word, marked), _MOST_MENTIONS))
        if len(mentions) != plain.count(self._word):
            return None
        starts = {marked.rfind(_MARK, 0, mention) + 1 for mention in mentions}
        if not (count := sum(self._opening.match(marked, start) is not None for start in starts)):
            return []
        for holder in dict.fromkeys((self._holder, "")):
            holders = page.tree.css(f"{holder}{self.search}")
            texts = (child for holder in holders for child in children(holder) if child.tag == TEXT)
            found = [text for text in texts if self._opening.match(text.text())]
            if len(found) == count:
                tags = sorted({css_name(next(ancestors(text)).tag) for text in found})
                self._holder = f":is({', '.join(tags)})" if tags[1:] else tags[0]
                return found
        return None

    def regions(self, page: Page) -> list[Any]:
        """What to search: the elements around all that the label can lead to, or the page."""
        openings = self._openings(page)
        if openings is None or len(openings) > _MOST_OPENINGS:
            return [page.tree]
        regions = {region.mem_id: region for region in (_around(opening, page) for opening in openings)}
        if len(regions) < 2:
            return list(regions.values())
        outer = (one for one in regions.values() if all(a.mem_id not in regions for a in ancestors(one)))
        return sorted(outer, key=lambda region: page.address(region).order)


def _places(word: str, text: str) -> Iterator[int]:
    """`find` is many times faster than a regex."""
    place = text.find(word)
    while place >= 0:
        yield place
        place = text.find(word, place + len(word))


@remembered
def _texts_of(page: Page) -> tuple[str, str]:
    """With a mark before each text, and without, where a word that runs over several shows too."""
    marked = f"{_MARK}{page.tree.root.text(separator=_MARK)}"
    return marked, marked.replace(_MARK, "")


def _around(node: Node, page: Page) -> Node:
    """The parent of the outermost node that opens with the text."""
    while (parent := node.parent) is not None and node.tag != "html":
        if label_before(node, page) is not None:
            return parent
        node = parent
    return node
