"""The nodes that are to other records what a labelled value's node is to its own."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from suchas.tree.conditions import After, Column, Starts
from suchas.tree.learn import features
from suchas.tree.learn.clues import Clue, Clues, Frame
from suchas.tree.learn.forest import Forest, bits, members
from suchas.tree.learn.traits import CAPTIONS, shape_of
from suchas.tree.nodes import BLOCKS, WRAPPERS

_MOST_GIVEN = 30
_READ = 80
_FURTHEST_SHARE = 0.3
_FURTHEST_LENGTH = 6
_SHORT = 12


def same_tags(clues: Clues, top: int, is_run: bool) -> dict[int, int]:
    """The nodes that have the seed's tags up to that level, emphasis aside, each with its ancestor there."""
    forest = clues.forest
    tags, parents = forest.tags, forest.parents
    chain = clues.tags[1 : top + 1 + is_run]
    inline = WRAPPERS - BLOCKS - {*chain[-1:]} if forest.is_html else frozenset()
    # Editors put a paragraph in one cell and not in the next.
    skipped = inline | {"p", "div"} if forest.is_html and chain[-2:] == ["td", "tr"] else inline
    expected = [tag for tag in chain[:-1] if tag not in skipped] + chain[-1:]
    owners = {}
    for number in members(clues.candidates):
        below = above = number
        for tag in expected:
            below, above = above, parents[above]
            while above > 0 and tags[above] != tag and tags[above] in skipped:
                below, above = above, parents[above]
            if above < 0 or tags[above] != tag:
                break
        else:
            owners[number] = below if is_run else above
    return owners


def narrowed(nodes: int, clues: Iterable[Clue], given: int, beside: int, is_run: bool) -> int:
    """Those that are marked and labelled as the `given` are, and differ like them from the nodes `beside`."""
    true = sorted((clue for clue in clues if not given & nodes & ~clue.nodes), key=lambda clue: clue.cost)
    for clue in true:
        narrower = nodes & clue.nodes
        is_general = narrower & ~given or not nodes & ~given & ~beside
        if is_general and (nodes & beside & ~narrower or _is_template(clue, narrower, nodes)):
            nodes = narrower
    if not (is_run and nodes & beside):
        return nodes
    # A page may have no other heading than the labelled one.
    alone = (clue for clue in true if clue.evidence != "position" and not nodes & beside & clue.nodes)
    return nodes & next((clue.nodes for clue in alone), nodes)


def _is_template(clue: Clue, narrower: int, nodes: int) -> bool:
    if clue.links or not clue.worth.is_sound:
        return False
    if isinstance(clue.condition, After | Starts):
        return clue.evidence == "label" and narrower.bit_count() > 2
    return isinstance(clue.condition, Column) or (clue.evidence == "mark" and features.names(clue.condition))


def odd_ones(clues: Clues, wanted: int, frame: Frame) -> int:
    """The nodes in the frame that read unlike the labelled values, or have other names, labels or markup."""
    forest, slots = clues.forest, frame.slots
    nodes = clues.candidates & slots.inside
    given = nodes & wanted
    text = forest.text(clues.seed.number, None)
    usual = alike(forest, nodes, given, clues.seed.attribute)
    for marked in forest.struck_out, 0 if clues.seed.attribute else forest.with_remarks:
        usual &= ~marked if not given & marked else usual
    for clue in clues.all:
        if not clue.worth.is_sound or given & ~clue.nodes or (clue.links and clue.level > 1):
            continue
        # What stands around a record, or heads it, differs by section.
        is_heading = isinstance(clue.condition, After) and clue.condition.heading is not None
        # A lone value that is all that stands beside a caption is known by it.
        is_captioned = isinstance(clue.condition, After) and clue.condition.heading in CAPTIONS
        if is_captioned and given.bit_count() == 1 and forest.text(clues.path[clue.level], None) == text:
            usual &= clue.nodes
        if not slots.inside >> clues.path[min(clue.level + is_heading, len(clues.path) - 1)] & 1:
            continue
        tag = clues.tags[clue.level]
        if clue.evidence == "mark" and clue.level < (clues.record or (2,))[0]:
            if features.is_role(clue.condition, forest.nodes[clues.path[clue.level]], clue.worth):
                # What takes the place of a text that is struck out has a wrapper more.
                usual &= clue.nodes | (forest.below(forest.holders("ins")) if clue.links else 0)
        elif isinstance(clue.condition, After | Starts) and clue.evidence == "label":
            recurs = slots.filled(forest.holders(tag, clue.condition)) > slots.filled(given)
            # The opening of a text may be data, such as a weekday, unless it sets the value apart.
            is_telling = isinstance(clue.condition, After) or usual & frame.given & ~clue.nodes
            own = clue.worth.features
            if (
                (recurs and is_telling)
                or "test echoes the field" in own
                or not own["cost: label without a colon"]
            ):
                usual &= clue.nodes
    return nodes & ~usual


def misshapen(forest: Forest, nodes: int, given: int, attribute: str | None) -> int:
    """Where the `given` nodes are codes or dates of one shape: those of the nodes with another."""
    shapes = {shape_of(forest.text(number, attribute)) for number in islice(members(given), _MOST_GIVEN)}
    if len(shapes) > 1 or not all("9" in shape for shape in shapes):
        return 0
    return bits(n for n in members(nodes) if shape_of(forest.text(n, attribute)) not in shapes)


def alike(forest: Forest, nodes: int, given: int, attribute: str | None) -> int:
    """Those of the nodes whose texts have about the length and the share of digits of a `given` one."""
    looks = {_look(forest.text(number, attribute)) for number in islice(members(given), _MOST_GIVEN)}
    has_digits = all(share > _FURTHEST_SHARE / 2 for share, _ in looks)

    def is_alike(share: float, length: int) -> bool:
        return (share > 0 or not has_digits) and any(
            abs(share - other) <= _FURTHEST_SHARE + other / 4
            and length <= _FURTHEST_LENGTH * max(size, _SHORT)
            and size <= 2 * _FURTHEST_LENGTH * length
            for other, size in looks
        )

    verdicts = lru_cache(None)(is_alike)
    return bits(number for number in members(nodes) if verdicts(*_look(forest.text(number, attribute))))


def _look(text: str) -> tuple[float, int]:
    opening = text[:_READ]
    return sum(map(str.isdigit, opening)) / max(len(opening), 1), len(text)
