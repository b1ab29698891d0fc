"""A field's labels as places in the forest: whole nodes, nodes that hold the values, or scripts that do."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import islice

from suchas.labels import Labelled, Value
from suchas.tree.index import PageIndex, Place, index_of
from suchas.tree.learn.clues import Data, Frame
from suchas.tree.learn.forest import Forest
from suchas.tree.learn.goal import Sought, Task
from suchas.tree.learn.lookalikes import frame_of
from suchas.tree.learn.seeds import Seed, is_prose
from suchas.tree.learn.slots import Span
from suchas.tree.nodes import LINE, MAIN
from suchas.tree.page import Page
from suchas.tree.rule import QueryRule

_LONG_LIST = 300
_FEW_PLACES = 12
_WRAPPERS = 2
_REACH = 2000


class Tasks:
    """`data` is the text of all fields' values. `homes` are the records of each value, by its page."""

    def __init__(
        self,
        forest: Forest,
        field: str,
        labels: Sequence[Labelled[Page]],
        data: Data,
        frame: Frame | None = None,
        homes: Mapping[tuple[int, Value], Sequence[Span]] | None = None,
    ) -> None:
        self.others: Sequence[Sequence[int]] = ()
        """For each other field, the nodes of its first value on each page."""
        self.start: QueryRule | None = None
        """The field's rule so far, whose tests are kept where they still hold."""
        self._homes = homes or {}
        self.field = field
        self.labels = labels
        self._forest = forest
        self._data = data
        numbers = {index.page: number for number, index in enumerate(forest.indexes)}
        self._numbers = [numbers[labelled.document] for labelled in labels]
        self.indexes = [forest.indexes[number] for number in self._numbers]
        self._record_frame = frame

    @cached_property
    def _frame(self) -> Frame | None:
        pages = {n for n, labelled in zip(self._numbers, self.labels, strict=True) if labelled.partial}
        return self._record_frame or (
            self.as_list(sum(self._forest.pages[n] for n in pages)) if pages else None
        )

    def as_list(self, partial: int) -> Frame | None:
        return frame_of(self._forest, self.field, self.labels, self._data, partial)

    def first_places(self) -> list[int]:
        return [
            place.number + self._forest.offsets[page]
            for page, labelled in zip(self._numbers, self.labels, strict=True)
            for value in labelled.wanted[:1]
            for place in self._forest.indexes[page].whole(value)[:_FEW_PLACES]
        ]

    @cached_property
    def whole(self) -> Task:
        """Prose may have a link or emphasis anywhere, so it is also sought as a line."""
        values = islice(((one.index, value) for one in self.labels for value in one.wanted), _LONG_LIST)
        in_lines = self._forest.is_html and any(
            is_prose(value.text) or not index_of(index.document).whole(value) for index, value in values
        )
        # Only further records can show that the first line is meant, and not the first text or all.
        in_mains = self._forest.is_html and self._frame and any(one.partial for one in self.labels)

        def seeds(index: PageIndex, value: Value, listed: int) -> list[Seed]:
            places = [*index.whole(value), *(index.lines(value) if in_lines else ())]
            places += index.mains(value) if in_mains else ()
            return [Seed(place.number, place.attribute) for place in places]

        return self._task(seeds, is_part=False)

    @cached_property
    def in_parts(self) -> Task:
        """Scripts serve only where the values are nowhere else, and are never mixed with what is shown."""
        is_long = any(len(labelled.wanted) > _LONG_LIST for labelled in self.labels)
        shown = self._task(
            lambda index, value, listed: _holders(index, value, index.parts(value, listed, is_long))
        )
        unshown = sum(not value.places for value in shown.sought)
        if 2 * unshown > len(shown.sought) or (unshown and shown.is_single):
            return self._task(lambda index, value, _: _holders(index, value, index.in_sources(value)))
        return shown

    def _task(self, find: Callable[[PageIndex, Value, int], list[Seed]], is_part: bool = True) -> Task:
        forest = self._forest
        sought: list[Sought] = []
        unwanted: list[Seed] = []
        unplaced: Counter[int] = Counter()
        complete = partial = 0
        for page, labelled in zip(self._numbers, self.labels, strict=True):
            index, offset = forest.indexes[page], forest.offsets[page]
            wanted: set[tuple[int, str | None]] = set()
            for value, listed in Counter(labelled.wanted).items():
                homes = self._homes.get((page, value))
                listed = len(homes) if homes else listed
                seeds = _within(find(index, value, listed), homes, offset)
                wanted.update(seed[:2] for seed in seeds)
                unplaced[page] += 0 if seeds else listed
                count = min(listed, _occurrences(index, seeds)) or listed
                sought.append(Sought(value.text, listed, count, _moved(seeds, offset), label=value))
            for value in labelled.unwanted:
                # Only a pin on a whole node outweighs a wanted value that may stand there.
                seeds = [
                    s for s in find(index, value, 1) if s[:2] not in wanted or (value.xpath and not s.is_part)
                ]
                unwanted += _moved(seeds, offset)
            if labelled.partial:
                partial |= forest.pages[page]
            else:
                complete |= forest.pages[page]
        frame = self._frame
        is_single = frame is None and all(len(labelled.wanted) <= 1 for labelled in self.labels)
        # A labelled record is labelled in full.
        complete |= frame.given & partial if frame else 0
        steps = (step for query in (self.start.queries if self.start else ()) for step in query.steps)
        kept = frozenset(condition for step in steps for condition in step.conditions)
        return Task(
            forest,
            self.field,
            sought,
            unwanted,
            complete,
            partial,
            self._data,
            is_single,
            unplaced,
            frame,
            kept,
            () if frame else self.others,
            is_part,
        )


def _within(seeds: list[Seed], homes: Sequence[Span] | None, offset: int) -> list[Seed]:
    if homes is None:
        return seeds
    edges = [edge for home in sorted(homes) for edge in home]
    return [seed for seed in seeds if bisect_right(edges, seed.number + offset) % 2]


def _moved(seeds: Sequence[Seed], offset: int) -> list[Seed]:
    return [Seed(seed.number + offset, *seed[1:]) for seed in seeds]


def _occurrences(index: PageIndex, seeds: Sequence[Seed]) -> int:
    """An element and the nodes inside it that hold the value are one occurrence."""
    texts = {seed.number for seed in seeds if seed.attribute is None}
    lines = sum(seed.attribute == MAIN or (seed.attribute == LINE and seed.number in texts) for seed in seeds)
    return len(seeds) - lines - len(texts & {index.parents[number] for number in texts})


def _holders(index: PageIndex, value: Value, places: Sequence[Place]) -> list[Seed]:
    """The places that hold the value and the elements just around them, each with the text around it."""
    seeds: dict[tuple[int, str | None], Seed] = {}
    for innermost in places:
        for place in (innermost, *_wrappers(index, innermost)):
            key = place.number, place.attribute
            if key not in seeds and (spans := index.pinned_spans(place, value)):
                text, (start, end) = index.text(place), spans[0]
                seeds[key] = Seed(*key, text[max(start - _REACH, 0) : start], text[end : end + _REACH])
    return list(seeds.values())


def _wrappers(index: PageIndex, place: Place) -> list[Place]:
    if place.attribute is not None or place.number in index.sources:
        return []
    wrappers: list[Place] = []
    longest = _REACH + len(index.text(place))
    above = index.parents[place.number]
    while len(wrappers) < _WRAPPERS and above > 0 and index.ends[above] - index.starts[above] <= longest:
        wrappers.append(index.place(above))
        above = index.parents[above]
    return wrappers
