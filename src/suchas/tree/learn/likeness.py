"""Whether an element, or a run of siblings, is one more record like the labelled ones: its named features."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from suchas.tree.learn.features import role
from suchas.tree.learn.forest import Forest, bits, members
from suchas.tree.learn.slots import Span

IN_THE_LIST = "record: in the labelled list"
CHILDLESS = "record: holds no record"
_DIGITS = re.compile(r"\d+")
_MARGINS = ("aside", "nav", "header", "footer")
_FEW = 30
_MOST_BOXES = 12


class Counterpart(NamedTuple):
    """What a candidate has where the labelled records have a field. `text` is None if it has no such node."""

    text: str | None
    is_alike: bool
    is_misshapen: bool
    is_marked: bool
    is_optional: bool


class Likeness:
    """`given` and `others` are openers in document order. A record has to hold one of any `inner` nodes.

    `is_headed` says that labelled records share all their other values, and so are surely a list.
    """

    def __init__(
        self,
        forest: Forest,
        given: Sequence[int],
        others: Sequence[int],
        is_run: bool,
        inner: int,
        is_headed: bool,
    ) -> None:
        self._forest = forest
        self._is_run = is_run
        self._is_headed = is_headed
        self._inner = list(members(inner))
        self._boxes = cache(self._boxes_around)
        self._models = models = given[:_FEW]
        pairs = (pair for pair in pairwise(models) if len(set(map(forest.page_number, pair))) == 1)
        self._lists = {forest.parents[number] for number in given}.union(map(forest.around, pairs))
        self._paths = set(map(forest.tag_path, models))
        self._roles, self._ids = map(set, zip(*(self._boxes(forest.parents[n]) for n in models), strict=True))
        self._table = cache(self._table_around)
        self._tables = {"", *(self._table(forest.parents[number]) for number in models)}
        self._classes = set(map(self.class_of, models))
        self._firsts = {forest.page_number(number): number for number in reversed(given)}
        placed = (number for number in (*models, *others) if forest.tag_path(number) in self._paths)
        self._placed = sorted(placed)
        self._in_margins = set(members(forest.below(sum(map(forest.holders, _MARGINS))) & bits(others)))
        self._above: set[tuple[str | None, ...]] = set()
        self._end_of_placed = 0

    def features(self, span: Span, counterparts: Sequence[Counterpart]) -> dict[str, float]:
        """To be asked in document order, so that a header is known when it comes again."""
        forest, (opener, end) = self._forest, span
        counted = [one for one in counterparts if one.is_marked or not one.is_optional] or counterparts
        texts = tuple(one.text for one in counterparts)
        is_listed = forest.parents[opener] in self._lists
        is_above = opener < self._firsts.get(forest.page_number(opener), 0)
        found = {
            "bias": 1,
            "fields with their tags": sum(one.text is not None for one in counted) / len(counted),
            "fields that read alike": sum(one.is_alike for one in counted) / len(counted),
            "fields with their marks": sum(one.is_marked for one in counted) / len(counted),
            "fields of another shape": sum(one.is_misshapen for one in counted) / len(counted),
            "lacks a mark": any(not one.is_marked for one in counted),
            "lacks a mark in another list": not is_listed and any(not one.is_marked for one in counted),
            "lacks a field": any(one.text is None for one in counted),
            "one field": len(counterparts) == 1 and not (self._inner or self._is_headed),
            "holds no record": bool(self._inner)
            and bisect_left(self._inner, opener + (not self._is_run)) == bisect_left(self._inner, end),
            "in the labelled list": is_listed,
            "above the labelled": is_above,
            "repeats what stands above": texts in self._above,
            "other class": self.class_of(opener) not in self._classes,
            **self._of_surroundings(opener),
        }
        if is_above and is_listed:
            self._above.add(texts)
        return {f"record: {name}": amount for name, amount in found.items() if amount}

    def _of_surroundings(self, opener: int) -> dict[str, bool]:
        forest = self._forest
        is_placed = forest.tag_path(opener) in self._paths
        is_inside = opener < self._end_of_placed or any(n < opener < forest.ends[n] for n in self._models)
        if is_placed:
            self._end_of_placed = max(self._end_of_placed, forest.ends[opener])
        # A reply stands wherever its comment does.
        if is_inside and self.class_of(opener) in self._classes:
            return {}
        roles, ids = self._boxes(forest.parents[opener])
        is_twin_box = is_placed and roles in self._roles and ids not in self._ids
        return {
            "in a table of another name": self._table(forest.parents[opener]) not in self._tables,
            "other tags around": not is_placed,
            "around other records": not is_placed
            and bisect_left(self._placed, opener) < bisect_left(self._placed, forest.ends[opener]),
            "in a margin": not is_placed and opener in self._in_margins,
            "other classes around": roles not in self._roles,
            "outside the labelled box": not is_twin_box and ids not in self._ids,
            "other id around": is_twin_box,
        }

    def _table_around(self, number: int) -> str:
        """Its id. That of a section is for links, but that of a table says what it lists."""
        tables = (
            self._forest.nodes[n] for n in self._forest.path(number)[:2] if self._forest.tags[n] == "table"
        )
        return next((_unnumbered(table.attributes.get("id") or "") for table in tables), "")

    def class_of(self, number: int) -> str:
        return _unnumbered(role(self._forest.nodes[number]))

    def _boxes_around(self, number: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The classes and the ids of the element and of those around it, up to the body."""
        nodes = [self._forest.nodes[above] for above in self._forest.path(number)[:-2][:_MOST_BOXES]]
        ids = filter(None, (node.attributes.get("id") for node in nodes)) if self._forest.is_html else ()
        return tuple(map(_unnumbered, filter(None, map(role, nodes)))), tuple(map(_unnumbered, ids))


def _unnumbered(name: str) -> str:
    return "0" if sum(map(str.isdigit, name)) > 4 else _DIGITS.sub("0", name)
