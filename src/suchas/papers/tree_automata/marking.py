"""Which text nodes to mark with `x`. These methods know no other kind of value."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from suchas.labels import Labelled, Value
from suchas.locating import plain
from suchas.report import Score
from suchas.tree.automaton.encoding import NO_PARENT, EncodedPage, encoded, name_of
from suchas.tree.page import Page
from suchas.tree.places import PageIndex

_NAMED_VALUES = 3


class MarkedPage(NamedTuple):
    labelled: Labelled[Page]
    encoded: EncodedPage
    marks: list[int]

    def score(self, texts: Iterable[int]) -> Score:
        """How these text nodes compare with the labels, by their different values."""
        found = {plain(self.encoded.texts[text]) for text in texts}
        wanted = {plain(value.text) for value in self.labelled.wanted}
        extra = found - wanted
        if self.labelled.partial:
            extra &= {plain(value.text) for value in self.labelled.unwanted}
        return Score(len(found & wanted), len(extra), len(wanted - found))


def marked_pages(field: str, labels: Sequence[Labelled[Page]]) -> tuple[list[MarkedPage], list[str]]:
    """The pages with their marks, and doubts that name the values which could not be marked.

    Where a value stands in several nodes, the mark goes to the path of tags that holds most of the field's
    values, and then to the one that holds least else.
    """
    numbering: dict[tuple[int, str], int] = {}
    paths = [_paths(encoded(labelled.document), numbering) for labelled in labels]
    choices = [_choices(field, labelled) for labelled in labels]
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


def _choices(field: str, labelled: Labelled[Page]) -> dict[Value, list[int]]:
    """The text nodes that each wanted value is the whole of."""
    page = labelled.document
    if PageIndex not in page.notes:
        page.notes[PageIndex] = PageIndex(page)
    index: PageIndex = page.notes[PageIndex]
    index.check(labelled, field)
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
    more = f" and {len(unmarked) - _NAMED_VALUES} more" if len(unmarked) > _NAMED_VALUES else ""
    named = ", ".join(unmarked[:_NAMED_VALUES])
    return (
        f"This method takes whole text nodes only, so it cannot learn from {named}{more}. "
        "The default method also takes attributes, parts of a text and text across tags."
    )
