"""The places of the labelled values, and what speaks for each before any test."""

from collections import Counter
from collections.abc import Hashable
from math import log2
from typing import NamedTuple

from suchas.tree.index import PageIndex
from suchas.tree.learn import features
from suchas.tree.learn.features import Features
from suchas.tree.learn.forest import ITSELF, Forest
from suchas.tree.nodes import BLOCKS, EMPHASIS, LINE, MAIN, TEXT, UNSHOWN
from suchas.tree.preorder import squeeze
from suchas.tree.surroundings import rank
from suchas.tree.syntax import local_name

_CONTAINERS = ("html", "body", "ul", "ol", "dl", "table", "tbody", "tr")
_NAMES = ("class", "id", "itemprop")
_PHRASES = EMPHASIS | {"span"}
_MOST_WRAPPED = 3
_WORDS_OF_PROSE = 10


class Seed(NamedTuple):
    """A place of one labelled value. Where it is a part, `lead` and `tail` are the text around it."""

    number: int
    attribute: str | None
    lead: str = ""
    tail: str = ""

    @property
    def is_part(self) -> bool:
        return bool(self.lead or self.tail)


def kind_of(forest: Forest, seed: Seed) -> Hashable:
    """The same for the places of a value that comes again in a later item of one list."""
    kind: list[Hashable] = [seed.attribute]
    for number in forest.path(seed.number)[:12]:
        node = forest.nodes[number]
        names = {} if node.tag == TEXT else node.attributes
        kind += node.tag, names.get("class"), names.get("id"), node.tag == "td" and rank(node, 40)
    return tuple(kind)


def is_prose(text: str) -> bool:
    return text.count(" ") >= (2 if text.endswith((".", "!", "?")) else _WORDS_OF_PROSE)


def of_seed(forest: Forest, seed: Seed, field: str) -> Features:
    index, number = forest.index_of(seed.number)
    tag = index.tags[number]
    if seed.attribute == ITSELF:
        return {}
    # The more text there is around a part, the more a regex has to get right.
    around = 0 if tag in UNSHOWN else log2(1 + (len(seed.lead) + len(seed.tail)) / 15)
    own = {"cost: text around the value": around, "cost: value in a text node": tag == TEXT}
    if seed.attribute == LINE:
        return {**own, "cost: value in a line": 1}
    if seed.attribute == MAIN:
        return {"cost: value in a first line": 1}
    if tag == TEXT and not seed.is_part:
        own["cost: prose in a text node"] = forest.is_html and is_prose(index.text(index.place(number)))
    if seed.attribute is not None:
        return {**own, **features.of_attribute(seed.attribute, forest.is_html, field)}
    if seed.is_part and tag != TEXT and tag not in UNSHOWN:
        start, end = index.span(number)
        holder = index.around(start + len(squeeze(seed.lead)), end - len(squeeze(seed.tail)))
        own["cost: part of a wrapper"] = index.span(holder) != (start, end)
    if not forest.is_html:
        own["value's name echoes the field"] = features.echoes(local_name(tag), field)
    return own if tag == TEXT else own | _of_wrapping(index, number)


def _of_wrapping(index: PageIndex, number: int) -> dict[str, float]:
    """An element that only wraps the value's own has room for more on another page, such as a paragraph."""
    found = Counter({"cost: value in a list or table": int(index.tags[number] in _CONTAINERS)})
    above = index.parents[number]
    if above > 0 and index.span(above) == index.span(number):
        is_plain = index.tags[number] in _PHRASES and index.nodes[number].attributes.keys().isdisjoint(_NAMES)
        found["cost: value in an only paragraph"] = index.tags[number] == "p"
        found["cost: value in an only plain phrase"] = is_plain
    for below in range(number + 1, len(index.tags)):
        if (tag := index.tags[below]) == TEXT or found.total() >= _MOST_WRAPPED:
            break
        if index.span(below) == index.span(number):
            is_named = tag != "a" and not index.nodes[below].attributes.keys().isdisjoint(_NAMES)
            kind = (
                "paragraph"
                if tag == "p"
                else "block"
                if tag in BLOCKS
                else "link"
                if tag == "a"
                else "phrase"
            )
            found[f"cost: value wraps a {kind}"] += 1
            found["cost: value wraps a named element"] += is_named
    return dict(found)
