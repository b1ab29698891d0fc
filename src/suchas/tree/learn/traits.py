"""What can be said of a node: its marks, and the texts and icons that may be its labels."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from typing import Literal, NamedTuple

from suchas.spellings import is_whole_token
from suchas.tree import surroundings
from suchas.tree.conditions import After, Attribute, Before, Class, Column, Contains, Related, Starts
from suchas.tree.nodes import TEXT, Node, children, descendants, is_element, siblings
from suchas.tree.page import Page
from suchas.tree.surroundings import has_words, words
from suchas.tree.syntax import is_plain_name, local_name
from suchas.tree.table_grid import grid_of

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
CAPTIONS = frozenset({"th", "dt", "label", "legend", "caption"})
COLONS = (":", "：")
DOUBTFUL = frozenset({"label is a link", "label follows", "column has no header"})

_LABELLING = HEADINGS | CAPTIONS | {"b", "strong"}
_NAMES_OF_ITEMS = HEADINGS | {"a"}
_LINES = HEADINGS | {"p", "tr", "td", "dt", "li"}
_HELD_AT_ANY_DEPTH = ("a", "b", "strong")
_COME_IN_SEVERAL = ("a", "dd")
_LONGEST_LABEL = 60
_LONGEST_SOURCE = 1000
_FURTHEST_HEADING = 60
_MOST_MARKS = 20

_LABEL_NAME = re.compile(r"label|key|term|head|caption", re.IGNORECASE)
_STEM = re.compile(r"[^\d\s]{3,}?[-_](?=\d)|[^\s_]+_[^\s_]+__")
_FOLDER = re.compile(r"(?:https?://[^/]+)?(/[^/\d?]+[/?])|(mailto:|tel:)")
_SUFFIX = re.compile(r"\.(?:pdf|docx?|xlsx?|csv|zip|mp[34])\b", re.IGNORECASE)
_NOUN = re.compile(r"(.*[a-z][a-rt-z])(s?)( ?:?)")
_OPENING = re.compile(r"[^\d:\"]{1,40}:|[^\w\s]|[^\W\d]+(?: [^\W\d]+)?")
_CLOSING = re.compile(r"(?:[^\W\d]+ )?[^\W\d]+ ?:$|[^\W\d]{2,}\W?$|[^\w\s]$")
_LETTERS, _DIGITS = re.compile(r"[^\W\d]+"), re.compile(r"\d+")
_FIRST_WORD = re.compile(r"\b[^\W\d]{2,}\b")


class Label(NamedTuple):
    """A text near a node. Its `traits` are features of this way of testing for it."""

    condition: After | Before | Starts | Contains | Column
    text: str
    looks_like_one: bool
    traits: tuple[str, ...] = ()


def marks(node: Node) -> list[Class | Attribute]:
    """Class words and attributes, and the constant beginnings of those that are numbered or hashed."""
    found: list[Class | Attribute] = []
    for name, value in node.attributes.items() if is_element(node) else ():
        if not (is_plain_name(name) or name.startswith("{")) or name == "xmlns":
            continue
        if name == "class":
            found += map(Class, filter(str.isprintable, (value or "").split()))
        elif value and len(value) <= _LONGEST_LABEL and value.isprintable():
            found.append(Attribute(name, value))
        if name.startswith("data-") or not value:
            found.append(Attribute(name))
        if value and name.startswith(("id", "class", "data-")) and (stem := _STEM.match(value)):
            found.append(Attribute(name, stem[0], "^="))
        elif value and name in ("href", "src") and (folder := _FOLDER.match(value)):
            found.append(Attribute(name, folder[1] or folder[2], "*="))
        if value and name == "href" and (suffix := _SUFFIX.search(value)):
            found.append(Attribute(name, suffix[0], "*="))
    return found[:_MOST_MARKS]


def held(node: Node) -> list[Related]:
    """A link may be inside emphasis in one item and around it in the next, so it is held at any depth."""
    elements = islice(filter(is_element, children(node)), 3)
    found = [Related("child", child.tag, mark) for child in elements for mark in (None, *marks(child)[:2])]
    below = {one.tag for one in islice(descendants(node), _MOST_MARKS)} if node.tag in _LINES else set()
    deep = [Related("descendant", tag) for tag in _HELD_AT_ANY_DEPTH if tag in below]
    return deep + [one for one in found if one.mark or Related("descendant", one.tag) not in deep]


def preceded(node: Node, page: Page, most: int) -> Iterator[Related]:
    """By an icon, say, which is a label without text. A loose text is known by the link or name before it.

    In a run of siblings, it takes the `most` that lead back to the record's first.
    """
    is_text = node.tag == TEXT
    relation: Literal["label", "previous"] = "label" if is_text else "previous"
    earlier = list(islice(surroundings.earlier(node, page, is_text), most))
    if most > 1 and not is_text:
        others = takewhile(lambda tag: tag != node.tag, (before.tag for before in earlier))
        yield from (Related("since", tag) for tag in dict.fromkeys(others))
    for gap, before in enumerate(earlier):
        if is_element(before):
            own = [*[None] * (before.tag != node.tag), *marks(before)[:4], *held(before)[: most > 1]]
            yield from (Related(relation, before.tag, mark, gap) for mark in own)


def labels_beside(node: Node, page: Page) -> Iterator[Label]:
    may_be_several = node.tag in _COME_IN_SEVERAL
    if (before := surroundings.label_before(node, page)) and (text := _lone_text(before)):
        only_first = ("label of the first alone",) * (may_be_several or before.tag in HEADINGS)
        looks_like_one = _looks_like_label(before) or _is_in_pairs(node)
        yield Label(After(text), text, looks_like_one, _as_link(before) + only_first)
    heading = next((one for one in islice(siblings(node), _FURTHEST_HEADING) if _is_heading(one, node)), None)
    if heading is not None and (text := _lone_text(heading)):
        looks_like_one, traits = _looks_like_label(heading), _as_link(heading)
        if may_be_several and (noun := _NOUN.fullmatch(text)):
            either = After(noun[1] + noun[3], heading.tag, plural=f"{noun[1]}s{noun[3]}")
            yield Label(either, text, looks_like_one, traits)
        else:
            yield Label(After(text, heading.tag), text, looks_like_one, traits)
    if (after := surroundings.label_after(node, page)) and (text := _lone_text(after)):
        text = text.rstrip(" ,;.|") or text
        yield Label(Before(text), text, _is_in_pairs(node), ("label follows", *_as_link(after)))


def label_opening(first_text: Node) -> Iterator[Label]:
    if text := _label_text(first_text):
        looks_like_one = _looks_like_label(first_text.parent or first_text)
        yield Label(Starts(text), text, looks_like_one, ("label opens the box",))


def column_headers(cell: Node, page: Page) -> Iterator[Label]:
    grid = grid_of(page)
    place = grid.cell(cell)
    for number, heading in enumerate(place.table.rows if place else (), 1):
        if place and heading.mem_id == place.row:
            return
        text = grid.header(cell, number) or ""
        if 0 < len(text) <= _LONGEST_LABEL and text.isprintable():
            is_header = all(map(_looks_like_label, filter(has_words, children(heading))))
            traits = ("column" if is_header else "column has no header",)
            yield Label(Column(text, number), text, is_header, traits)


def labels_within(lead: str, tail: str) -> Iterator[Label]:
    """The words around a value that is part of a text."""
    if opening := _OPENING.match(lead):
        yield Label(Starts(opening[0]), opening[0], True)
    for near in (_CLOSING.search(lead[-_LONGEST_LABEL:]), _FIRST_WORD.search(tail[:_LONGEST_LABEL])):
        if near:
            yield Label(Contains(near[0]), near[0], near[0].islower() and len(near[0]) > 3)


def before_data(label: Label, data: Iterable[str]) -> Label | None:
    """A label that repeats one of the page's values, as in "How to make Leek soup", holds only up to it."""
    condition = label.condition
    spans = ((start, start + len(text)) for text in data if (start := label.text.find(text)) >= 0)
    cut = min((span[0] for span in spans if is_whole_token(label.text, span)), default=None)
    if cut is None:
        return label
    text = label.text[:cut].rstrip()
    if not (isinstance(condition, After) and any(map(str.isalpha, text))):
        return None
    return label._replace(condition=After(text, condition.heading, goes_on=True), text=text)


def wording(text: str) -> Iterator[Starts | Contains]:
    """The first and the last words or sign of a text, such as a currency or a unit."""
    if opening := _OPENING.match(text):
        yield Starts(opening[0])
    if closing := _CLOSING.search(text[-_LONGEST_LABEL:]):
        yield Contains(closing[0])


def shape_of(text: str) -> str:
    return _DIGITS.sub("9", _LETTERS.sub("a", text))


def _is_heading(sibling: Node, node: Node) -> bool:
    if sibling.tag == node.tag or not is_element(sibling):
        return False
    return sibling.tag in _LABELLING or (
        node.tag in _COME_IN_SEVERAL and (_label_text(sibling) or "").endswith(COLONS)
    )


def _label_text(node: Node) -> str | None:
    text = words(node) if len(node.text()) < _LONGEST_SOURCE else ""
    return text if len(text) <= _LONGEST_LABEL and text.isprintable() else None


def _lone_text(label: Node) -> str | None:
    """Several texts are more often a whole row or box than a label."""
    return _label_text(label) if len(_texts_in(label)) == 1 else None


def _as_link(label: Node) -> tuple[str, ...]:
    parent = _texts_in(label)[0].parent
    return ("label is a link",) * (
        parent is not None and parent.tag == "a" and not words(label).endswith(COLONS)
    )


def _texts_in(label: Node) -> list[Node]:
    texts = (node for node in descendants(label) if node.tag == TEXT and node.text().strip(" \t\r\n\xa0:*"))
    return list(islice(texts, 2))


def _is_in_pairs(node: Node) -> bool:
    """Whether the node is half of a row, beside another row of two such halves: a name and its value."""
    row = node.parent
    if row is None or node.tag in _NAMES_OF_ITEMS or len(halves := _shape(row)) != 2:
        return False
    return any(
        other is not None and other.tag == row.tag and _shape(other) == halves
        for other in (
            surroundings.element_before(row),
            next(filter(is_element, siblings(row, forwards=True)), None),
        )
    )


def _shape(row: Node) -> list[tuple[str, str | None]]:
    parts = islice(filter(has_words, children(row)), 3)
    return [(part.tag, part.attributes.get("class") if is_element(part) else None) for part in parts]


def _looks_like_label(node: Node) -> bool:
    """By its own markup, or by that of the element that it wraps. An `<h1>` names the page's subject."""
    inner = next(filter(has_words, children(node)), node)
    return "h1" not in (node.tag, inner.tag) and any(
        part.tag in _LABELLING or _LABEL_NAME.search(part.attributes.get("class") or local_name(part.tag))
        for part in (node, inner)
        if is_element(part)
    )
