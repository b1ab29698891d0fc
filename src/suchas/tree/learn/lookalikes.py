"""A field by itself as a list: from one or two of its values to the items that hold more such as these."""

from collections.abc import Sequence

from suchas.labels import Labelled
from suchas.tree.conditions import After, Not, Position, Related
from suchas.tree.learn.branches import Branch
from suchas.tree.learn.clues import Data, Frame
from suchas.tree.learn.forest import Forest
from suchas.tree.learn.listings import Lister
from suchas.tree.learn.placement import placed
from suchas.tree.learn.slots import Slots
from suchas.tree.page import Page

_ON_THE_LEFT = ("previous", "label", "since")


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


def goes_by_order(branch: Branch) -> bool:
    """A label singles a node out by its order only where more of its kind follow it."""
    forest, nodes = branch.clues.forest, branch.choice.nodes
    for step in branch.query.steps:
        for test in (c.other if isinstance(c, Not) else c for c in step.conditions):
            if isinstance(test, Position) or (isinstance(test, Related) and test.relation in _ON_THE_LEFT):
                return True
            if isinstance(test, After) and test.heading is None:
                followed = forest.meeting(step) & ~forest.holders(step.tag, Position(-1))
                if nodes & (followed | forest.below(followed)):
                    return True
    return branch.query.only is not None
