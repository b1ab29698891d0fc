"""What stands around a node: its labels and its siblings.

Labels are read exactly as XPath 1.0 can read them, so that an exported rule selects the same nodes.
"""

import re
from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache

from suchas.tree.nodes import TEXT, Node, is_element, siblings
from suchas.tree.page import Page, remembered

XPATH_TEXT = 'normalize-space(translate(.,"\xa0"," "))'
"""`words`, in XPath. The first literal is a no-break space."""

_NEAR = 8
_SPACES = re.compile(r"[ \t\r\n\xa0]+")


def words(node: Node) -> str:
    """All the text at or below the node, with spaces and no-break spaces collapsed."""
    return _tidy(node.text())


def is_after(node: Node, page: Page, labels: tuple[str, ...], tag: str | None) -> bool:
    """Whether the `words` of `label_before` are one of the labels. Most texts need no tidying."""
    before = None if tag else node.prev
    if before is None or not (text := before.text()).strip(" \t\r\n\xa0"):
        if (before is None and not tag) or (
            before := label_before(node if before is None else before, page, tag)
        ) is None:
            return False
        text = before.text()
    for label in labels:
        if label.partition(" ")[0] in text:
            return _tidy(text) in labels
    return False


def _tidy(text: str) -> str:
    if text.isascii():
        return " ".join(text.split())
    # Bytes are split at ASCII spaces only, and many times faster than by a regex.
    pieces = text.replace("\xa0", " ").encode(errors="surrogatepass").split()
    return b" ".join(pieces).decode(errors="surrogatepass")


def starts_with(node: Node, opening: str) -> bool:
    """`words(node).startswith(opening)`, without tidying all of a long text."""
    return _spaced_out(opening).match(node.text()) is not None


@lru_cache(maxsize=256)
def _spaced_out(text: str) -> re.Pattern[str]:
    return re.compile(f"(?:{_SPACES.pattern})?+" + _SPACES.pattern.join(map(re.escape, text.split(" "))))


def has_words(node: Node) -> bool:
    return bool(node.text().strip(" \t\r\n\xa0"))


def label_before(node: Node, page: Page, tag: str | None = None) -> Node | None:
    """The nearest earlier sibling that has the tag or, with no tag, that has any text."""
    if tag is not None:
        sibling = node.prev
        for _ in range(_NEAR):
            if sibling is None or sibling.tag == tag:
                return sibling
            node, sibling = sibling, sibling.prev
        return _nearest(node, page, ("tag before", tag), lambda sibling: sibling.tag == tag)
    sibling = node.prev
    if sibling is None or has_words(sibling):
        return sibling
    sibling = sibling.prev
    if sibling is None or has_words(sibling):
        return sibling
    return _nearest(sibling, page, "text before", has_words)


def label_after(node: Node, page: Page) -> Node | None:
    return _nearest(node, page, "text after", has_words, forwards=True)


def element_before(node: Node) -> Node | None:
    return next(filter(is_element, siblings(node)), None)


def earlier(node: Node, page: Page, with_text: bool) -> Iterator[Node]:
    """The earlier siblings that are elements, or else those that have any text, from the nearest on."""
    before: Node | None = node
    while before is not None and (
        before := label_before(before, page) if with_text else element_before(before)
    ):
        yield before


def _nearest(
    node: Node, page: Page, question: Hashable, fits: Callable[[Node], bool], forwards: bool = False
) -> Node | None:
    """Every sibling passed on the way is told the answer, so asking for all of them takes linear time."""
    answers = _answers(page, question)
    passed = []
    sibling = node.next if forwards else node.prev
    while sibling is not None and not fits(sibling):
        if (identity := sibling.mem_id) in answers:
            sibling = answers[identity]
            break
        passed.append(identity)
        sibling = sibling.next if forwards else sibling.prev
    for identity in passed:
        answers[identity] = sibling
    return sibling


@remembered
def _answers(page: Page, question: Hashable) -> dict[Hashable, Node | None]:
    return {}


def rank(node: Node, limit: int, from_end: bool = False) -> int:
    """The node's place among the siblings with its tag, from 1; past `limit`, counting stops.

    Blank text does not count.
    """
    tag = node.tag
    count = 1
    sibling = node.next if from_end else node.prev
    while sibling is not None and count <= limit:
        if sibling.tag == tag and (tag != TEXT or has_words(sibling)):
            count += 1
        sibling = sibling.next if from_end else sibling.prev
    return count
