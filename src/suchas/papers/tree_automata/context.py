"""The distinguishing context: the text that is the same in all examples and nearest to the mark."""

from collections.abc import Sequence

from suchas.tree.automaton.ranked_tree import NO_PARENT, EncodedPage, name_of
from suchas.tree.nodes import UNSHOWN

# Each mark costs a walk over its page, and a few items of a list speak for the rest.
_MARKS_A_PAGE = 8


def distinguishing_context(examples: Sequence[tuple[EncodedPage, Sequence[int]]]) -> str | None:
    """Nearest by edges of the page's own tree. In a tie, a text before the mark wins, as labels lead."""
    totals: dict[str, tuple[int, ...]] | None = None
    for page, marks in examples:
        values = {page.texts[mark] for mark in marks}
        for mark in marks[:: len(marks) // _MARKS_A_PAGE + 1]:
            distances = _distances(page, mark)
            totals = {
                text: tuple(map(sum, zip(distance, totals[text], strict=True))) if totals else distance
                for text, distance in distances.items()
                if text not in values and (totals is None or text in totals)
            }
    return min(totals, key=totals.__getitem__) if totals else None


def _distances(page: EncodedPage, mark: int) -> dict[str, tuple[int, ...]]:
    """For each shown text, at its nearest: edges from the mark, whether it is after it, nodes between."""
    edges: dict[int, int] = {}
    node = mark
    while node != NO_PARENT:
        edges[node] = len(edges)
        node = page.parents[node]
    for node, parent in enumerate(page.parents):
        if node not in edges:
            edges[node] = edges[parent] + 1
    nearest: dict[str, tuple[int, ...]] = {}
    for node, text in page.texts.items():
        if name_of(page.tree.labels[page.parents[node]]) in UNSHOWN:
            continue
        distance = edges[node], int(node > mark), abs(node - mark)
        nearest[text] = min(distance, nearest.get(text, distance))
    return nearest
