"""Which text nodes to mark with `x`. These methods know no other kind of value."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from suchas.comparison import Score, compare
from suchas.errors import first_few
from suchas.labels import Labelled, Value
from suchas.matches import Match
from suchas.tree.automaton.ranked_tree import NO_PARENT, EncodedPage, encoded, name_of
from suchas.tree.index import index_of
from suchas.tree.page import Page


class MarkedPage(NamedTuple):
    labelled: Labelled[Page]
    encoded: EncodedPage
    marks: list[int]

    def score(self, texts: Iterable[int]) -> Score:
        """How these text nodes compare with the labels."""
        page, nodes = self.labelled.document, self.encoded.nodes
        matches = (Match("", self.encoded.texts[n], locator=page.xpath, key=nodes[n]) for n in texts)
        return compare(self.labelled, matches).score


def marked_pages(labels: Sequence[Labelled[Page]]) -> tuple[list[MarkedPage], list[str]]:
    """The pages with their marks, and doubts that name the values which could not be marked.

    Where a value stands in several nodes, the mark goes to the path of tags that holds most of the field's
    values, and then to the one that holds least else.
    """
    numbering: dict[tuple[int, str], int] = {}
    paths = [_paths(encoded(labelled.document), numbering) for labelled in labels]
    choices = [_choices(labelled) for labelled in labels]
    texts = Counter(path for page in paths for path in page.values())
    values = Counter(
        path
        for page, nodes_of in zip(paths, choices, strict=True)
        for nodes in nodes_of.values()
        for path in {page[node] for node in nodes}
    )
    pages, unmarked = [], []
    for labelled, page, nodes_of in zip(labels, paths, choices, strict=True):
        marks: set[int] = set()
        for value, count in Counter(labelled.wanted).items():
            ranked = sorted((-values[page[node]], texts[page[node]], node) for node in nodes_of[value])
            marks.update(node for *_, node in ranked[:count])
            if not ranked:
                unmarked.append(f"{value.text!r} ({labelled.origin})")
        pages.append(MarkedPage(labelled, encoded(labelled.document), sorted(marks)))
    return pages, [_doubt(unmarked)] if unmarked else []


def _choices(labelled: Labelled[Page]) -> dict[Value, list[int]]:
    """The text nodes that each wanted value is the whole of."""
    page = labelled.document
    index = index_of(page)
    numbers = {node.mem_id: number for number, node in encoded(page).nodes.items()}
    return {
        value: [numbers[place.node.mem_id] for place in index.whole(value) if place.node.mem_id in numbers]
        for value in dict.fromkeys(labelled.wanted)
    }


def _paths(page: EncodedPage, numbering: dict[tuple[int, str], int]) -> dict[int, int]:
    """For each text node, the number of its path of tags from the root."""
    paths = {NO_PARENT: NO_PARENT}
    for node, (parent, label) in enumerate(zip(page.parents, page.tree.labels, strict=True)):
        paths[node] = numbering.setdefault((paths[parent], name_of(label)), len(numbering))
    return {node: paths[node] for node in page.texts}


def _doubt(unmarked: Sequence[str]) -> str:
    return (
        f"This method takes whole text nodes only, so it cannot learn from {first_few(unmarked)}. "
        "The default method also takes attributes, parts of a text and text across tags."
    )
