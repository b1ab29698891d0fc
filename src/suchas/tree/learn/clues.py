"""The tests that one wanted node suggests, each with the nodes that pass it."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from suchas.tree import surroundings
from suchas.tree.conditions import Attribute, Class, Condition, Contains, Not, Position, Related, Starts
from suchas.tree.learn import costs, traits
from suchas.tree.learn.costs import Worth
from suchas.tree.learn.forest import Forest, lowest
from suchas.tree.learn.slots import Slots
from suchas.tree.nodes import TEXT, Node
from suchas.tree.query import Only, Query, Step

Evidence = Literal["tag", "mark", "label", "content", "position", "exception"]

_FURTHEST_LEVEL = 24
_FURTHEST_CHAIN = 4
_FURTHEST_POSITION = 40
_FURTHEST_POSITION_LEVEL = 12
_FURTHEST_FROM_END = 3
_DEAREST_LABEL = 3.6
_DEAREST_EXCEPTION = 2.7


class Seed(NamedTuple):
    """A place of one labelled value. Where it is a part, `lead` and `tail` are the text around it."""

    number: int
    attribute: str | None
    lead: str = ""
    tail: str = ""

    @property
    def is_part(self) -> bool:
        return bool(self.lead or self.tail)


class Clue(NamedTuple):
    """Conditions on the seed's ancestors, by level: 0 is the seed. None asks for the ancestor's tag alone.

    `links` are the levels that have to be children of the level above.
    """

    tests: tuple[tuple[int, Condition | None], ...]
    links: frozenset[int]
    nodes: int
    cost: float
    leak: float
    evidence: Evidence

    @property
    def level(self) -> int:
        return self.tests[0][0]

    @property
    def condition(self) -> Condition | None:
        return self.tests[0][1]


class Frame(NamedTuple):
    """The records that a field is looked for in. Where they are elements, the `region` queries find them."""

    slots: Slots
    region: tuple[Query, ...] = ()
    given: int = 0
    """The nodes within the labelled records."""


class Clues:
    """All that can be said of the seed.

    `wanted` holds the places of the values that are still sought, and `data` the texts that are values.
    """

    def __init__(
        self,
        forest: Forest,
        seed: Seed,
        field: str,
        wanted: int,
        data: frozenset[str],
        frame: Frame | None = None,
        top: int = _FURTHEST_LEVEL,
    ) -> None:
        self.forest = forest
        self.seed = seed
        self.path = forest.path(seed.number)[:_FURTHEST_LEVEL]
        self.tags = [forest.tags[number] for number in self.path]
        self.candidates = forest.candidates(seed.number, seed.attribute)
        self.frame = frame
        self.record: tuple[int, Query] | None = next(self._records(), None)
        """The level of the seed's record, and the query for it, with which the seed's own begins."""
        if self.record is not None:
            records = forest.select(self.record[1])
            self.candidates &= forest.below(records) if self.record[0] else records
        self.field = field
        self._wanted = wanted
        self._data = data
        self._page = forest.index_of(seed.number)[0].page
        # lxml adds no <tbody>, so no rule counts levels across one.
        self._chain = min(_FURTHEST_CHAIN, [*self.tags[1:], "tbody"].index("tbody"))
        if self.record is not None:
            top = self.record[0]
        self.all = [clue for level in range(len(self.path[: top + 1])) for clue in self._at(level)]

    def _records(self) -> Iterator[tuple[int, Query]]:
        for level, number in enumerate(self.path):
            for query in self.frame.region if self.frame else ():
                if self.forest.select(query) >> number & 1:
                    yield level, query

    def query(self, clues: Iterable[Clue], only: Only | None = None) -> Query:
        conditions: dict[int, dict[Condition | None, None]] = {0: {}}
        links = {0} if self.tags[0] == TEXT else set()
        for clue in clues:
            links |= clue.links
            for level, condition in clue.tests:
                conditions.setdefault(level, {})[condition] = None
        top, region = self.record or (len(self.path), None)
        if region is not None:
            conditions[top] = dict.fromkeys(region.steps[-1].conditions) | conditions.get(top, {})
            links.discard(top)
        steps = []
        for level in sorted({*conditions, *links, *(level + 1 for level in links)}, reverse=True):
            at_level = sorted(filter(None, conditions.get(level, ())), key=_reading_order)
            steps.append(Step(self.tags[level], tuple(at_level), is_child=level in links))
        if region is not None:
            steps[:1] = *region.steps[:-1], replace(region.steps[-1], conditions=steps[0].conditions)
        return Query(tuple(steps), self.seed.attribute, only)

    def exceptions(self, stray: int) -> Iterator[Clue]:
        """Tests that tell the seed from a node that is much like it."""
        for level, number in enumerate(self.forest.path(stray)[:_FURTHEST_LEVEL]):
            tag, node = self.forest.tags[number], self.forest.nodes[number]
            is_alike = level <= self._chain and tag == self.tags[level]
            tests: list[tuple[Class | Attribute | Position | Related, float]] = []
            for mark in traits.marks(node):
                trait = mark if is_alike else Related("ancestor", tag, mark)
                tests.append((trait, costs.of_mark(mark, "", is_confirmed=False).cost))
            if is_alike:
                tests += [(Position(number), costs.POSITION.cost) for number in (1, -1)]
                tests += [(child, self._of_related(child).cost) for child in traits.held(node)]
            elif level:
                tests.append((Related("ancestor", tag), costs.of_tag(tag, self.forest.is_html, "").cost))
            if is_alike and self.record is not None and level > self.record[0]:
                continue
            for other, cost in tests:
                if cost <= _DEAREST_EXCEPTION:
                    worth = Worth(cost + costs.EXCEPTION, 1)
                    yield from self._clues(level * is_alike, Not(other), worth, "exception", loosely=False)

    def _at(self, level: int) -> Iterator[Clue]:
        tag, node = self.tags[level], self.forest.nodes[self.path[level]]
        if tag == "tbody" and not node.attributes:
            yield from self._clues(level, None, costs.IMPLIED_TAG, "tag")
            return
        if level and tag != "html":
            yield from self._clues(level, None, costs.of_tag(tag, self.forest.is_html, self.field), "tag")
        if self.forest.is_html and tag in ("html", "body"):
            return
        yield from self._marks(level, node)
        yield from self._labels(level, node)
        if level <= 1:
            for related in traits.preceded(node) + (traits.held(node) if level == 0 else []):
                yield from self._clues(level, related, self._of_related(related), "content", loosely=False)
        if level == 0 and self.seed.attribute is None and not self.seed.is_part:
            yield from self._wording(node)
        if level + 1 < min(len(self.path), _FURTHEST_POSITION_LEVEL):
            yield from self._positions(level, node)

    def _marks(self, level: int, node: Node) -> Iterator[Clue]:
        for mark in traits.marks(node):
            if not (isinstance(mark, Attribute) and mark.value in self._data):
                worth = costs.of_mark(mark, self.field, self._is_confirmed(level, mark))
                is_data = self.frame is not None and not costs.names(mark)
                yield from self._clues(level, mark, worth.plus(1.0 * is_data), "mark")

    def _labels(self, level: int, node: Node) -> Iterator[Clue]:
        labels = [*traits.labels_beside(node, self._page), *traits.column_headers(node, self._page)]
        if level and TEXT in (before := self.forest.tags[self.path[level] : self.path[level - 1]]):
            labels += traits.label_opening(self.forest.nodes[self.path[level] + before.index(TEXT)])
        if level == 0 and self.seed.attribute is None:
            labels += traits.labels_within(self.seed.lead.strip(), self.seed.tail.strip())
        for label in labels:
            # The dearest test is not worth looking for on every page.
            if (
                label.text not in self._data
                and costs.of_label(label, level, self.field, True).cost < _DEAREST_LABEL
            ):
                worth = costs.of_label(label, level, self.field, self._is_confirmed(level, label.condition))
                yield from self._clues(level, label.condition, worth, "label")

    def _wording(self, node: Node) -> Iterator[Clue]:
        for test in traits.wording(surroundings.words(node)):
            if not test.text[0].isalpha():
                yield from self._clues(0, test, costs.of_sign(test.text[0]), "content")
            elif test.text not in self._data and self._is_confirmed(0, test):
                yield from self._clues(0, test, costs.WORDING, "content")

    def _of_related(self, related: Related) -> Worth:
        if related.mark is None:
            return costs.of_tag(related.tag, self.forest.is_html, "").plus(costs.RELATED)
        return costs.of_mark(related.mark, self.field, is_confirmed=False).plus(costs.RELATED)

    def _positions(self, level: int, node: Node) -> Iterator[Clue]:
        """A position means most together with what marks the parent."""
        forest, parent = self.forest, self.forest.nodes[self.path[level + 1]]
        marks = [(costs.of_mark(mark, self.field, False), mark) for mark in traits.marks(parent)]
        for direction, furthest in ((1, _FURTHEST_POSITION), (-1, _FURTHEST_FROM_END)):
            if (rank := surroundings.rank(node, furthest, from_end=direction < 0)) > furthest:
                continue
            position = Position(rank * direction)
            worth = costs.of_position(position.number)
            yield from self._clues(level, position, worth, "position")
            is_record = self.record is not None and level == self.record[0]
            for mark_worth, mark in sorted(marks, key=lambda pair: pair[0])[
                : 2 * (level > 0 and not is_record)
            ]:
                holders = forest.below(forest.holders(parent.tag, mark), 1) & forest.holders(
                    node.tag, position
                )
                cost, leak = costs.at_level(Worth(worth.cost + mark_worth.cost, mark_worth.leak), level)
                tests = (level, position), (level + 1, mark)
                nodes = forest.below(holders) & self.candidates
                yield Clue(tests, frozenset({level}), nodes, cost, leak, "position")

    def _clues(
        self, level: int, condition: Condition | None, worth: Worth, evidence: Evidence, loosely: bool = True
    ) -> Iterator[Clue]:
        """The test at any height above the seed, and at exactly its own."""
        holders = self.forest.holders(self.tags[level], condition)
        if not holders >> self.path[level] & 1:
            return
        tests = ((level, condition),)
        cost, leak = costs.at_level(worth, level)
        is_implied = level == 1 and self.tags[0] == TEXT
        if level and loosely and not is_implied:
            nodes = self.forest.below(holders) & self.candidates
            yield Clue(tests, frozenset(), nodes, cost + 0.5 * (evidence == "position"), leak, evidence)
        if level <= self._chain:
            nodes = (self.forest.below(holders, level) if level else holders) & self.candidates
            yield Clue(
                tests,
                frozenset(range(level)),
                nodes,
                cost + costs.LINK * (level - is_implied),
                leak,
                evidence,
            )

    def _is_confirmed(self, level: int, condition: Condition) -> bool:
        """Whether the test holds for wanted nodes of several pages or of a list, so is no accident."""
        forest = self.forest
        holders = forest.holders(self.tags[level], condition)
        nodes = self._wanted & (forest.below(holders) if level else holders)
        if level == 0 and isinstance(condition, Starts | Contains) and nodes.bit_count() > 4:
            return True
        return nodes > 0 and forest.page_number(lowest(nodes)) < forest.page_number(nodes.bit_length() - 1)


def _reading_order(condition: Condition) -> tuple[bool, bool]:
    return not isinstance(condition, Class | Attribute), isinstance(condition, Not)
