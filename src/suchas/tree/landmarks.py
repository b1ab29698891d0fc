"""Where a query's label stands, so that only the elements around it in an HTML page are searched.

Asking every `<td>` for its label costs several times the parse. So lexbor first looks for the label, in the
kinds of element that held it on earlier pages. That counts only if the page's text has no other such label,
so the outcome is always that of searching the whole page.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from suchas.tree.conditions import After, Before, Starts
from suchas.tree.nodes import Node, ancestors, own_texts
from suchas.tree.page import Page, remembered
from suchas.tree.query import Query
from suchas.tree.surroundings import label_before
from suchas.tree.syntax import css_name, css_string

_MOST_OPENINGS = 6
_MOST_MENTIONS = 100
_MARK = "\0"  # The parser leaves none in a text.
_END = r"(?=\0|\Z)"


class Landmark:
    """A query's innermost label, or the longest of them."""

    def __init__(self, query: Query) -> None:
        tests = (
            [c for c in step.conditions if isinstance(c, After | Before | Starts)] for step in query.steps
        )
        test = max([[], *filter(None, tests)][-1], key=lambda one: len(_text_of(one)), default=None)
        whole = "" if test is None else _text_of(test)
        spellings = test.labels if isinstance(test, After) else (whole,)
        self._in_full = re.compile("|".join(r"\s+".join(map(re.escape, one.split(" "))) for one in spellings))
        label = whole.rstrip(" :")
        self._word = label.partition(" ")[0]
        is_usable = len(whole) > 1 and all(one.startswith(self._word) for one in spellings)
        self.search = f":lexbor-contains({css_string(self._word)})" if self._word and is_usable else None
        self._holder = ""
        self._holder_tags = frozenset[str]()
        # A text that ends early may go on in the next.
        letters = (r"\s+" if letter == " " else re.escape(letter) for letter in label[len(self._word) :])
        rest = "".join(f"(?>{letter}|{_END})" for letter in letters)
        ending = rf"s?[\s:]*{_END}" if isinstance(test, After) and not test.goes_on else ""
        self._opening = re.compile(rf"\s*{re.escape(self._word)}{rest}{ending}")

    def _openings(self, page: Page) -> list[Node] | None:
        """All the texts that the label may begin with; or None, if lexbor cannot find them all."""
        plain = _plain_text(page)
        mentions = list(_places(self._word, plain))
        if not (in_full := sum(self._in_full.match(plain, mention) is not None for mention in mentions)):
            return []
        found = self._held_by(self._holder, page) if self._holder else []
        if in_full == sum(self._in_full.match(text.text().lstrip()) is not None for text in found):
            return found
        # Some mention is no label, or runs over several texts, or is in another kind of element.
        marked = _marked_text(page)
        unbroken = list(islice(_places(self._word, marked), _MOST_MENTIONS))
        if len(unbroken) != len(mentions):
            return None
        starts = {marked.rfind(_MARK, 0, mention) + 1 for mention in unbroken}
        if not (count := sum(self._opening.match(marked, start) is not None for start in starts)):
            return []
        if len(found) != count:
            if len(found := self._held_by("", page)) != count:
                return None
            self._holder_tags = self._holder_tags | {css_name(next(ancestors(text)).tag) for text in found}
            tags = sorted(self._holder_tags)[:_MOST_OPENINGS]
            self._holder = f":is({', '.join(tags)})" if tags[1:] else tags[0]
        return found

    def _held_by(self, holder: str, page: Page) -> list[Node]:
        texts = (text for one in page.tree.css(f"{holder}{self.search}") for text in own_texts(one))
        return [text for text in texts if self._opening.match(text.text())]

    def regions(self, page: Page) -> list[Any] | None:
        """The elements around all that the label can lead to; or None, for the whole page."""
        openings = self._openings(page)
        if openings is None or len(openings) > _MOST_OPENINGS:
            return None
        regions = {region.mem_id: region for region in (_around(opening, page) for opening in openings)}
        if len(regions) < 2:
            return list(regions.values())
        outer = (one for one in regions.values() if all(a.mem_id not in regions for a in ancestors(one)))
        return sorted(outer, key=lambda region: page.address(region).order)


def _text_of(test: After | Before | Starts) -> str:
    return test.text if isinstance(test, Starts) else test.label


def _places(word: str, text: str) -> Iterator[int]:
    """`find` is many times faster than a regex."""
    place = text.find(word)
    while place >= 0:
        yield place
        place = text.find(word, place + 1)


@remembered
def _plain_text(page: Page) -> str:
    return str(page.tree.root.text_lexbor())


@remembered
def _marked_text(page: Page) -> str:
    """With a mark before each text."""
    return f"{_MARK}{page.tree.root.text(separator=_MARK)}"


def _around(node: Node, page: Page) -> Node:
    """The parent of the outermost node that opens with the text."""
    while (parent := node.parent) is not None and node.tag != "html":
        if label_before(node, page) is not None:
            return parent
        node = parent
    return node
