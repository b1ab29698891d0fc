"""The tests that one wanted node suggests, each with the nodes that pass it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from msgspec.structs import replace

from suchas.tree import surroundings
from suchas.tree.conditions import (
    MOST_GAP,
    After,
    Attribute,
    Class,
    ColumnNumber,
    Condition,
    Not,
    Position,
    Related,
    Starts,
)
from suchas.tree.learn import features, traits
from suchas.tree.learn.features import Risks, Worth
from suchas.tree.learn.forest import ITSELF, STRUCK_OUT, Forest, lowest
from suchas.tree.learn.seeds import Seed
from suchas.tree.learn.slots import Slots
from suchas.tree.nodes import BLOCKS, LINE, MAIN, TEXT, Node
from suchas.tree.query import Only, Query, Step
from suchas.tree.table_grid import grid_of

Evidence = Literal["tag", "mark", "label", "content", "position", "exception"]
Data = Collection[str]
"""The labelled values of all fields, in the order given."""
Tests = tuple[tuple[int, Condition | None], ...]

_NEVER_AGAIN = frozenset({"cost: hashed name", "cost: content seen once", "cost: long number"})
_FURTHEST_LEVEL = 24
_FURTHEST_CHAIN = 4
_FURTHEST_POSITION = 40
_FURTHEST_POSITION_LEVEL = 12
_FURTHEST_FROM_END = 3
_FEW_OF_A_LIST = 4
_LEAST_COST = 0.1
_MOST_DATA = 30
_SHORTEST_DATA, _SHORTEST_SLUG = 3, 6


class Clue(NamedTuple):
    """Conditions on the seed's ancestors, by level: 0 is the seed. None asks for the ancestor's tag alone.

    `links` are the levels that have to be children of the level above.
    """

    tests: Tests
    links: frozenset[int]
    nodes: int
    worth: Worth
    cost: float
    averts: Risks
    raises: Risks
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
    left_out: int = 0
    """How many look-alikes of the records follow them, and are not wanted."""
    idle: int = 0
    """The nodes outside the records that it does no harm to take."""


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
        data: Data,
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
        self._phrases = [text for text in islice(data, _MOST_DATA) if len(text) >= _SHORTEST_DATA]
        self._slugs = {_letters(text) for text in self._phrases if len(text) >= _SHORTEST_SLUG} - {""}
        self._page = forest.index_of(seed.number)[0].page
        # lxml adds no <tbody>, so no rule counts levels across one.
        self._chain = min(_FURTHEST_CHAIN, [*self.tags[1:], "tbody"].index("tbody"))
        if self.record is not None:
            top = self.record[0]
        self.all = [clue for level in range(len(self.path[: top + 1])) for clue in self._at(level)]
        self.all += list(self._with_marks())

    def _with_marks(self) -> Iterator[Clue]:
        """A label for which a blank row would pass, together with a mark that the next row lacks."""
        for label in (clue for clue in self.all if features.BLANK_ROW in clue.raises):
            marks = (c for c in self.all if features.BLANK_ROW in c.averts and c.level == label.level)
            if mark := min(marks, key=lambda clue: clue.cost, default=None):
                both = Counter(label.worth.features)
                both.update(mark.worth.features)
                yield label._replace(
                    tests=label.tests + mark.tests,
                    nodes=label.nodes & mark.nodes,
                    worth=label.worth._replace(features=both),
                    cost=label.cost + mark.cost,
                    averts=label.averts | mark.averts,
                )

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

    def risks(self) -> Risks:
        """Those of a query with no test but the seed's tag."""
        element = self.tags[1] if self.tags[0] == TEXT else self.tags[0]
        risks = {features.LOOSE, features.FAR, features.UNNAMED}
        risks -= features.of_tag(element, self.forest.is_html, self.field).averts(0)
        if self.record is not None:
            risks -= {features.LOOSE, features.FAR}
        if self.forest.is_html:
            return frozenset(risks | {features.IN_DRAWING} if element == "title" else risks)
        depth = self.record[0] if self.record else len(self.path) - 1
        # Its tags name the values, and an attribute that no example calls for is the file's own.
        return frozenset((risks | {features.ANY_DEPTH} if depth else risks) - {features.UNNAMED})

    def exceptions(self, stray: int) -> Iterator[Clue]:
        """Tests that tell the seed from a node that is much like it."""
        for level, number in enumerate(self.forest.path(stray)[:_FURTHEST_LEVEL]):
            tag, node = self.forest.tags[number], self.forest.nodes[number]
            is_alike = level <= self._chain and tag == self.tags[level]
            if is_alike and self.record is not None and level > self.record[0]:
                continue
            tests: list[tuple[Class | Attribute | Position | Related, Worth]] = [
                (mark if is_alike else Related("ancestor", tag, mark), features.of_mark(mark, "", False))
                for mark in traits.marks(node)
            ]
            if is_alike:
                tests += [(Position(number), features.of_position(1)) for number in (1, -1)]
                tests += [(child, self._of_related(child)) for child in traits.held(node)]
            elif level:
                tests.append((Related("ancestor", tag), features.of_tag(tag, self.forest.is_html, "")))
            for other, worth in tests:
                if not any(map(worth.features.get, _NEVER_AGAIN)):
                    # Leaving out what is struck out needs no example to call for it.
                    is_plain = tag in STRUCK_OUT and other == Related("ancestor", tag)
                    worth = worth.plus({"cost: exception": not is_plain}, is_sound=False)
                    yield from self._clues(level * is_alike, Not(other), worth, "exception", loosely=False)

    def _at(self, level: int) -> Iterator[Clue]:
        tag, node = self.tags[level], self.forest.nodes[self.path[level]]
        if tag == "tbody" and not node.attributes:
            return
        if level and tag != "html":
            yield from self._clues(level, None, features.of_tag(tag, self.forest.is_html, self.field), "tag")
        if self.forest.is_html and tag in ("html", "body"):
            return
        yield from self._marks(level, node)
        yield from self._labels(level, node)
        relatives = traits.preceded(node, self._page, MOST_GAP if self._is_in_a_run(level) else level <= 1)
        for related in (*relatives, *(traits.held(node) if level == 0 else ())):
            yield from self._clues(level, related, self._of_related(related), "content", loosely=False)
        if (
            level == 0
            and self.seed.attribute not in (ITSELF, LINE, MAIN)
            and (self.seed.attribute or not self.seed.is_part)
        ):
            yield from self._wording(node)
        if level + 1 < min(len(self.path), _FURTHEST_POSITION_LEVEL):
            yield from self._positions(level, node)

    def _is_in_a_run(self, level: int) -> bool:
        """Whether the ancestor is one of the siblings that make a record."""
        inside = self.frame.slots.inside if self.frame and self.record is None else 0
        return [inside >> number & 1 for number in self.path[level : level + 2]] == [1, 0]

    def _marks(self, level: int, node: Node) -> Iterator[Clue]:
        for mark in traits.marks(node):
            if not (isinstance(mark, Attribute) and mark.value in self._data):
                worth = features.of_mark(mark, self.field, self._is_confirmed(level, mark))
                if isinstance(mark, Attribute) and _letters(mark.value or "") in self._slugs:
                    worth = worth.plus({"cost: mark repeats a value": 1}, is_sound=False)
                yield from self._clues(level, mark, worth, "mark")

    def _labels(self, level: int, node: Node) -> Iterator[Clue]:
        labels = [*traits.labels_beside(node, self._page), *traits.column_headers(node, self._page)]
        if level and TEXT in (before := self.forest.tags[self.path[level] : self.path[level - 1]]):
            labels += traits.label_opening(self.forest.nodes[self.path[level] + before.index(TEXT)])
        if level == 0 and self.seed.attribute is None:
            labels += traits.labels_within(*self._without_data(self.seed.lead, self.seed.tail))
        for label in filter(None, (traits.before_data(label, self._phrases) for label in labels)):
            is_number = any(map(str.isdigit, label.text)) and not any(map(str.isalpha, label.text))
            # The cell over "12 KB" that reads "76 KB" is no header.
            is_like_data = label.text[:1].isdigit() and traits.shape_of(label.text) in map(
                traits.shape_of, self._phrases
            )
            if label.text not in self._data and not (is_number or is_like_data):
                worth = features.of_label(label, self.field, self._is_confirmed(level, label.condition))
                yield from self._clues(level, label.condition, worth, "label")

    def _without_data(self, *texts: str) -> Iterator[str]:
        """Other fields' values beside a part are no labels of it."""
        for text in texts:
            for value in (value for value in islice(self._data, _MOST_DATA) if value[2:]):
                text = text.replace(value, "0")
            yield text.strip()

    def _wording(self, node: Node) -> Iterator[Clue]:
        """A value's currency or unit, or the caption of the link whose address it is."""
        for test in traits.wording(surroundings.words(node)):
            if self.seed.attribute is not None:
                if isinstance(test, Starts) and surroundings.words(node) == test.text not in self._data:
                    is_meant = self._is_confirmed(0, test) or features.echoes(test.text, self.field) > 0
                    caption = {"cost: caption": 1, "cost: caption seen once": not is_meant}
                    yield from self._clues(0, test, Worth(caption, is_meant, True), "content")
            elif not test.text[0].isalpha():
                yield from self._clues(0, test, features.of_sign(test.text[0]), "content")
            elif test.text not in self._data and self._is_confirmed(0, test):
                yield from self._clues(0, test, Worth({"cost: wording": 1}), "content")

    def _of_related(self, related: Related) -> Worth:
        if related.mark is None:
            worth = features.of_tag(related.tag, self.forest.is_html, "")
        elif isinstance(related.mark, Related):
            worth = self._of_related(related.mark).plus({"cost: test of what a neighbour holds": 1})
        else:
            worth = features.of_mark(related.mark, self.field, is_confirmed=False)
        return worth.plus({"cost: test of a neighbour": 1, "cost: siblings between": related.gap})

    def _positions(self, level: int, node: Node) -> Iterator[Clue]:
        """A position means most together with what marks the parent."""
        forest, parent = self.forest, self.forest.nodes[self.path[level + 1]]
        marks = [(features.of_mark(mark, self.field, False), mark) for mark in traits.marks(parent)]
        marks.sort(key=lambda pair: features.cost_of(pair[0].features))
        is_inner = level > 0 and (self.record is None or level < self.record[0])
        cell = grid_of(self._page).cell(node) if node.tag in ("td", "th") else None
        if cell is not None and grid_of(self._page).has_spans(node):
            yield from self._clues(
                level, ColumnNumber(cell.column), Worth({"cost: column number": 1}), "position"
            )
        for direction, furthest in ((1, _FURTHEST_POSITION), (-1, _FURTHEST_FROM_END)):
            if (rank := surroundings.rank(node, furthest, from_end=direction < 0)) > furthest:
                continue
            position = Position(rank * direction)
            worth = features.of_position(position.number, node.tag)
            yield from self._clues(level, position, worth, "position")
            for mark_worth, mark in marks[:2] if is_inner else ():
                holders = forest.below(forest.holders(parent.tag, mark), 1) & forest.holders(
                    node.tag, position
                )
                tests = (level, position), (level + 1, mark)
                both = mark_worth.plus(worth.features)
                yield self._clue(tests, frozenset({level}), forest.below(holders), both, "position")

    def _clues(
        self, level: int, condition: Condition | None, worth: Worth, evidence: Evidence, loosely: bool = True
    ) -> Iterator[Clue]:
        """The test at any height above the seed, and at exactly its own."""
        holders = self.forest.holders(self.tags[level], condition)
        if not holders >> self.path[level] & 1:
            return
        tests = ((level, condition),)
        is_implied = level == 1 and self.tags[0] == TEXT
        if level and loosely and not is_implied:
            loose = worth.plus({"cost: position at any height": 1}) if evidence == "position" else worth
            yield self._clue(tests, frozenset(), self.forest.below(holders), loose, evidence)
        if level <= self._chain:
            nodes = self.forest.below(holders, level) if level else holders
            linked = worth.plus({"cost: links": level - is_implied})
            yield self._clue(tests, frozenset(range(level)), nodes, linked, evidence)

    def _clue(
        self, tests: Tests, links: frozenset[int], nodes: int, worth: Worth, evidence: Evidence
    ) -> Clue:
        level, condition = tests[0]
        height = "cost: label's height" if evidence == "label" else "cost: height"
        worth = worth.plus({"cost: test": 1, height: level / 4})
        averts, raises = worth.averts(level), set()
        if 0 in links and (self.tags[0] != TEXT or 1 in links):
            averts.add(features.ANY_DEPTH)
        elif level and not self.forest.is_html:
            raises.add(features.ANY_DEPTH)
        if self.tags[level] == "head":
            averts.add(features.IN_DRAWING)
        if self._is_like_its_row(level):
            if evidence == "mark":
                averts.add(features.BLANK_ROW)
            elif isinstance(condition, After) and condition.heading is None:
                raises.add(features.BLANK_ROW)
        cost = max(features.cost_of(worth.features), _LEAST_COST)
        return Clue(
            tests, links, nodes & self.candidates, worth, cost, frozenset(averts), frozenset(raises), evidence
        )

    def _is_like_its_row(self, level: int) -> bool:
        """Then a row whose value is blank reads as the label, and the next row would pass for the value."""
        if self.tags[level] not in BLOCKS or self.tags[level + 1 : level + 2] != [self.tags[level]]:
            return False
        index, seed = self.forest.index_of(self.seed.number)
        return index.span(self.forest.index_of(self.path[level])[1]) == index.span(seed)

    def _is_confirmed(self, level: int, condition: Condition) -> bool:
        """Whether the test holds for wanted nodes of several pages or of a list, so is no accident."""
        forest = self.forest
        holders = forest.holders(self.tags[level], condition)
        nodes = self._wanted & (forest.below(holders) if level else holders)
        if min(nodes.bit_count(), holders.bit_count()) > _FEW_OF_A_LIST:
            return True
        return nodes > 0 and forest.page_number(lowest(nodes)) < forest.page_number(nodes.bit_length() - 1)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text)).lower()


def _reading_order(condition: Condition) -> tuple[bool, bool]:
    return not isinstance(condition, Class | Attribute), isinstance(condition, Not)
