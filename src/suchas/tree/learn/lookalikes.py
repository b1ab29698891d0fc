"""From one or two items of a list to all of it: which nodes are "more such as these"."""

from collections.abc import Sequence

from suchas.tree.conditions import After, Column, Not, Position, Related, Starts
from suchas.tree.learn import features
from suchas.tree.learn.clues import Clue, Clues
from suchas.tree.learn.forest import members
from suchas.tree.learn.goal import Goal
from suchas.tree.learn.traits import CAPTIONS
from suchas.tree.nodes import TEXT
from suchas.tree.query import Query, Step


def look_alikes(clues: Clues, goal: Goal) -> int:
    """The nodes with the seed's path of tags, its surroundings, and its place within an item of the list."""
    forest = clues.forest
    path = clues.path
    same_path = _same_path(clues, goal)
    page = forest.pages[forest.page_number(clues.seed.number)]
    if (item := _level_of_items(clues, goal, same_path & page)) is not None:
        return _narrowed(same_path, clues, goal, item)
    readings = [(0, _narrowed(same_path, clues, goal, len(path)))]
    for item, tag in enumerate(clues.tags[:-1]):
        # The cells of a row are different fields, so the list is made of rows.
        in_siblings = forest.below(1 << path[item + 1]) & ~forest.below(1 << path[item]) & ~(1 << path[item])
        in_siblings &= ~_label_of(clues, item)
        if tag not in ("td", "th") and same_path & in_siblings:
            nodes = _narrowed(same_path, clues, goal, item)
            if nodes & in_siblings:
                # A few plain boxes side by side may be the fields of an item, in a longer list further out.
                if tag not in ("div", "span"):
                    return nodes
                readings.append(((nodes & in_siblings).bit_count(), nodes))
    return max(readings, key=lambda reading: reading[0])[1]


def _label_of(clues: Clues, level: int) -> int:
    """The nodes of the label that stands before the seed's ancestor, which is no further item."""
    forest, number = clues.forest, clues.path[level]
    if not any(c.level == level and isinstance(c.condition, After) and c.worth.is_sound for c in clues.all):
        return 0
    return forest.below(1 << forest.parents[number]) & (1 << number) - 1


def left_out_by_position(queries: Sequence[Query], clues: Clues, goal: Goal) -> int:
    """How many look-alikes the queries do not select, if they go by the order of nodes."""
    if not any(query.only or any(map(_is_about_order, query.steps)) for query in queries):
        return 0
    if clues.frame:
        return clues.frame.left_out
    nodes = alike = look_alikes(clues, goal)
    for query in queries:
        nodes &= ~clues.forest.select(query)
    nodes &= goal.wrong
    # Someone who skipped the first of a list meant the one that they gave.
    firsts = clues.forest.only(nodes | (alike & goal.wanted), "first")
    return nodes.bit_count() if firsts & goal.wanted else 0


def _is_about_order(step: Step) -> bool:
    tests = (c.other if isinstance(c, Not) else c for c in step.conditions)
    return any(
        isinstance(test, Position)
        or (isinstance(test, After) and test.heading is None)
        or (isinstance(test, Related) and test.relation in ("previous", "label"))
        for test in tests
    )


def _same_path(clues: Clues, goal: Goal) -> int:
    """The nodes below the seed's tags, as far up as the pages agree on them."""
    forest = clues.forest
    nodes = clues.candidates
    for level, tag in enumerate(clues.tags[1:], 1):
        narrower = nodes & forest.below(forest.holders(tag), level)
        if level > 1 and goal.hits(narrower) < goal.hits(nodes):
            break
        nodes = narrower
    return nodes


def _level_of_items(clues: Clues, goal: Goal, nodes: int) -> int | None:
    """The level at which the seed parts from the nearest other value of its page."""
    forest = clues.forest
    for level, number in enumerate(clues.path[1:]):
        if goal.hits(nodes & forest.below(1 << number)) > 1:
            return level
    return None


def _narrowed(nodes: int, clues: Clues, goal: Goal, item: int) -> int:
    """The nodes that also pass the clues that belong to the template, or that the labels call for."""
    hits = goal.hits(nodes)
    # In the seed's own item, the user has shown which node is meant.
    beside = clues.forest.below(_ancestor(clues, item)) & ~(1 << clues.seed.number) | goal.unwanted
    # People start at the top, so what stands above their values is likely no part of the list.
    above = _above_given(nodes, clues, goal)
    onwards = nodes & clues.forest.below(_ancestor(clues, item + 1)) & ~above
    has_columns = any(isinstance(clue.condition, Column) and clue.worth.is_sound for clue in clues.all)
    for clue in sorted(clues.all, key=_trust):
        narrower = nodes & clue.nodes
        if narrower == nodes or goal.hits(narrower) < hits:
            continue
        is_needed = bool(nodes & beside & ~narrower) and (clue.level < item or clue.evidence == "mark")
        if clue.evidence == "label":
            is_needed = is_needed and narrower.bit_count() > hits
            is_template = _is_template_label(clue, item, has_columns, clues.field)
        elif clue.evidence == "content":
            # Loose texts have no markup to tell them apart, only their wording.
            is_template = isinstance(clue.condition, Starts) and hits > 2 and clues.tags[0] == TEXT
        else:
            keeps_most = 2 * narrower.bit_count() >= nodes.bit_count()
            is_sound = clue.evidence == "mark" and clue.worth.is_sound
            is_template = is_sound and (clue.level > item or keeps_most or _names_a_role(clue, clues))
        starts_list = nodes & above & ~narrower and not nodes & onwards & ~narrower and hits > 1
        if is_needed or is_template or starts_list:
            nodes = narrower
    return nodes & ~goal.unwanted


def _ancestor(clues: Clues, level: int) -> int:
    return 1 << clues.path[min(level, len(clues.path) - 1)]


def _above_given(nodes: int, clues: Clues, goal: Goal) -> int:
    """The nodes that stand before the first labelled one of their page."""
    firsts = members(clues.forest.only(nodes & goal.wanted, "first"))
    return nodes & sum(clues.forest.pages[clues.forest.page_number(n)] & (1 << n) - 1 for n in firsts)


def _trust(clue: Clue) -> tuple[int, float]:
    """A small word such as "by" is a poor label alone, but within an item it says more than a position."""
    is_small_word = isinstance(clue.condition, After) and clue.condition.label.islower()
    return (0 if clue.worth.is_sound or clue.evidence == "tag" else 1 if is_small_word else 2), clue.cost


def _names_a_role(clue: Clue, clues: Clues) -> bool:
    node = clues.forest.nodes[clues.path[clue.level]]
    is_echo = features.echoes(str(clue.condition), clues.field) > 0
    return is_echo or features.is_role(clue.condition, node, clue.worth)


def _is_template_label(clue: Clue, item: int, has_columns: bool, field: str) -> bool:
    """Within an item, a heading is the item's own name; around the list, it names the list."""
    condition = clue.condition
    if not clue.worth.is_sound:
        return False
    if isinstance(condition, Column):
        return True
    if not isinstance(condition, After | Starts):
        return False
    text = condition.text if isinstance(condition, Starts) else condition.label
    heading = condition.heading if isinstance(condition, After) else None
    if features.is_numbered(text) or (has_columns and clue.level <= item):
        return False
    if clue.level > item or heading in CAPTIONS or (clue.level < item and features.echoes(text, field)):
        return True
    return (heading is not None and clue.level == item) or (
        text.endswith(":") and (clue.level < item or isinstance(condition, Starts))
    )
