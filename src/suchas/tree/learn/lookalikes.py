"""A field by itself as a list: from one or two of its values to the items that hold more such as these."""

from collections.abc import Sequence

from suchas.labels import Labelled
from suchas.tree.conditions import After, Not, Position, Related
from suchas.tree.learn.branches import Branch
from suchas.tree.learn.clues import Clue, Clues, Data, Frame
from suchas.tree.learn.features import is_numbered
from suchas.tree.learn.forest import Forest, bits, members
from suchas.tree.learn.listings import Lister
from suchas.tree.learn.placement import placed
from suchas.tree.learn.seeds import Seed
from suchas.tree.learn.slots import Slots
from suchas.tree.page import Page

_ON_THE_LEFT = ("previous", "label", "since")


def frame_of(
    forest: Forest, field: str, labels: Sequence[Labelled[Page]], data: Data, partial: int
) -> Frame | None:
    """`partial` are the nodes of the pages on which further items are looked for."""
    pages = {index.page: number for number, index in enumerate(forest.indexes)}
    rows = placed(forest, ((pages[one.document], [{field: value} for value in one.wanted]) for one in labels))
    # A value that runs over several items is in none of them.
    numbers = bits(row.places[field].number for row in rows)
    rows = [row for row in rows if not _runs_over(forest, row.places[field], numbers)]
    if not (listing := Lister(forest, data, partial).items(field, rows) if rows else None):
        return None
    given = Slots(listing.homes).inside
    kin = given | _kin(forest, field, [row.places[field] for row in rows], data)
    slots = Slots((start, end) for start, end in listing.slots.spans if kin & (1 << end) - (1 << start))
    # A page on which no value is found does not show where its list is.
    return Frame(slots, (), given, idle=sum(page for page in forest.pages if not page & given))


def _runs_over(forest: Forest, seed: Seed, numbers: int) -> bool:
    inside = (1 << forest.ends[seed.number]) - (2 << seed.number)
    return seed.is_part and seed.attribute is None and bool(numbers & inside)


def _kin(forest: Forest, field: str, seeds: Sequence[Seed], data: Data) -> int:
    """The nodes that share with the seeds what names their list, which may stand outside its items."""
    seeds = [seed._replace(number=_link_in(forest, seed.number)) for seed in seeds]
    given = bits(seed.number for seed in seeds)
    boxes = [forest.around([*members(page & given)]) for page in forest.pages if page & given]
    is_confirmed = len(boxes) > 1
    kin = forest.everything
    for clue in Clues(forest, seeds[0], field, given, data).all:
        if clue.links or given & ~clue.nodes:
            continue
        if _names_a_list(clue, is_confirmed):
            kin &= clue.nodes
        elif is_confirmed and "cost: folder" in clue.worth.features:
            # The labelled list itself may link to several folders.
            kin &= clue.nodes | forest.below(bits(boxes))
    return kin


def _names_a_list(clue: Clue, is_confirmed: bool) -> bool:
    """Any other heading is taken for that of a section, after which the list goes on."""
    test, own = clue.condition, clue.worth.features
    if not (isinstance(test, After) and test.heading and clue.worth.is_sound) or is_numbered(test.label):
        return False
    return "test echoes the field" in own or (is_confirmed and not own["cost: label without a colon"])


def _link_in(forest: Forest, number: int) -> int:
    """The link that is all of the node, or else the node."""
    links = (n for n in range(number, forest.ends[number]) if forest.tags[n] == "a")
    link = next(links, number)
    return link if forest.text(link, None) == forest.text(number, None) else number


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
