"""Headings of other levels than the labelled ones, which may head sections of the same list."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from suchas.tree.learn.forest import Forest, bits, members
from suchas.tree.learn.listings import Listing
from suchas.tree.learn.traits import HEADINGS, shape_of
from suchas.tree.query import Query


def heading_around(forest: Forest, number: int) -> str | None:
    return next((forest.tags[n] for n in forest.path(number)[:3] if forest.tags[n] in HEADINGS), None)


def at_other_levels(forest: Forest, listing: Listing, queries: Sequence[Query]) -> Iterator[Query]:
    """The query for the listing's headings at each further level that stands directly over its records."""
    given = [number for row in listing.rows for number in row.numbers(listing.fields)]
    levels = {level for number in given if (level := heading_around(forest, number))}
    shapes = {shape_of(forest.text(number, None)) for number in given}
    known = bits(number for query in queries for number in members(forest.select(query)))
    boxes = {forest.tag_path(forest.parents[number]) for number in members(known)}
    records = bits(opener for child in listing.children for opener in child.openers)

    def is_equal(number: int) -> bool:
        """A lower heading opens a part of a section, unless something shows it to be the section's equal."""
        shape = shape_of(forest.text(number, None))
        return (
            len(levels) > 1 or not listing.slots.inside >> number & 1 or ("9" in shape and {shape} == shapes)
        )

    for level in sorted(HEADINGS - levels - {"h1"}) if levels and queries else ():
        steps = (replace(step, tag=level) if step.tag in HEADINGS else step for step in queries[0].steps)
        query = replace(queries[0], steps=tuple(steps))
        nodes = forest.select(query) & ~known
        if not nodes or any(_are_within(child, nodes) for child in listing.children):
            continue
        pairs = list(pairwise(members(known | nodes | records)))
        over = (one for one, later in pairs if nodes >> one & records >> later & 1)
        peers = [number for number in over if forest.tag_path(forest.parents[number]) in boxes]
        if level > min(levels):
            opens_a_section = any(known >> one & nodes >> later & 1 for one, later in pairs)
            peers = [] if opens_a_section else list(filter(is_equal, peers))
        if peers:
            yield query


def _are_within(listing: Listing, nodes: int) -> bool:
    """A run lasts until the next, so the last one of each section holds the heading that follows."""
    filled = listing.slots.filled(nodes)
    return 2 * filled > len(listing.slots) if listing.is_run else filled > 0
