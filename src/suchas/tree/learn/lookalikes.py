"""A field by itself as a list: from one or two of its values to the items that hold more such as these."""

from collections.abc import Sequence

from suchas.labels import Labelled
from suchas.tree.conditions import After, Not, Position, Related
from suchas.tree.learn.clues import Data, Frame
from suchas.tree.learn.forest import Forest
from suchas.tree.learn.listings import Lister
from suchas.tree.learn.placement import placed
from suchas.tree.learn.slots import Slots
from suchas.tree.page import Page
from suchas.tree.query import Query


def frame_of(
    forest: Forest, field: str, labels: Sequence[Labelled[Page]], data: Data, partial: int
) -> Frame | None:
    """`partial` are the nodes of the pages on which further items are looked for."""
    pages = {index.page: number for number, index in enumerate(forest.indexes)}
    rows = [
        row
        for labelled in labels
        for row in placed(forest, pages[labelled.document], [{field: value} for value in labelled.wanted])
    ]
    listing = Lister(forest, data, partial).items(field, rows) if rows else None
    return Frame(listing.slots, (), Slots(listing.homes).inside) if listing else None


def is_about_order(query: Query) -> bool:
    tests = (c.other if isinstance(c, Not) else c for step in query.steps for c in step.conditions)
    return query.only is not None or any(
        isinstance(test, Position)
        or (isinstance(test, After) and test.heading is None)
        or (isinstance(test, Related) and test.relation in ("previous", "label"))
        for test in tests
    )
