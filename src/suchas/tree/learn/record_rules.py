"""Learning the records first, and then each field within its record."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from suchas.labels import Value
from suchas.records.layout import Layout
from suchas.records.nesting import group_of
from suchas.records.rule import RecordRule
from suchas.run import Run
from suchas.training import Learned, ResolvedExample, Solution, TrainingSet
from suchas.tree.learn.alternatives import fit
from suchas.tree.learn.blank_columns import blank_column
from suchas.tree.learn.clues import Data, Frame
from suchas.tree.learn.forest import ITSELF, Forest, bits, lowest, members
from suchas.tree.learn.goal import Sought, Task
from suchas.tree.learn.headings import at_other_levels
from suchas.tree.learn.listings import SURE, Lister, Listing
from suchas.tree.learn.outline import outline
from suchas.tree.learn.placement import placed
from suchas.tree.learn.seeds import Seed
from suchas.tree.learn.slots import Slots, Span
from suchas.tree.learn.tasks import Tasks
from suchas.tree.nodes import EMPHASIS
from suchas.tree.page import Page
from suchas.tree.query import Query
from suchas.tree.rule import QueryRule, RegionRule

LearnField = Callable[[Tasks], Learned[QueryRule]]

_LEAST_DOUBT = 0.15
_NEAR = 3
_WHOLE_PAGE = 100


def listings_of(training: TrainingSet[Page], forest: Forest, data: Data) -> list[Listing]:
    """The outermost lists in which the examples' rows stand, if there are any."""
    pages = {index.page: number for number, index in enumerate(forest.indexes)}
    columns = _columns(training)
    by_page = []
    partial = most = 0
    for example in training.examples:
        if records := _records_of(example, columns):
            by_page.append((page := pages[example.index.document], records))
            partial |= forest.pages[page] if example.is_partial else 0
            most = max(most, len(records))
    rows = placed(forest, by_page)
    fields = list(dict.fromkeys(field for row in rows for field in row.places))
    is_nested = any(map(group_of, fields))
    if not is_nested and (len(fields) < 2 or (not partial and most < 2)):
        return []
    listings = outline(forest, Lister(forest, data, partial), fields, rows)
    if columns and [len(listing.fields) for listing in walk(listings)] != [len(columns)]:
        return []
    return listings if is_nested or any(len(one.openers) > len(pages) for one in walk(listings)) else []


def in_records(
    training: TrainingSet[Page], forest: Forest, data: Data, learn_field: LearnField, run: Run
) -> Solution | None:
    """Its rival takes the most doubtful of the further records the other way."""
    if not (listings := listings_of(training, forest, data)):
        return None
    solution = _Learner(training, forest, data, learn_field, run).solution(listings)
    doubtful = max(walk(listings), key=lambda listing: listing.doubt)
    if (chance := doubtful.doubt) < _LEAST_DOUBT or run.should_stop():
        return solution
    doubtful.reverse_doubtful()
    rival = _Learner(training, forest, data, learn_field, run).solution(listings).rule
    if rival == solution.rule:
        return solution
    return Solution(solution.rule, solution.fields, (rival,), (1 - chance, chance))


def _columns(training: TrainingSet[Page]) -> list[str]:
    """Where no example has rows: the fields labelled in part, if each example gives equally many of all."""
    lists = [
        name for name, each in training.labels.items() if any(one.partial or one.wanted[1:] for one in each)
    ]
    counts = (
        {len(e.labels[name].wanted) if name in e.labels else 0 for name in lists} for e in training.examples
    )
    if any(example.records or not example.is_partial for example in training.examples):
        return []
    return [] if any(len(some) > 1 for some in counts) else lists


def _records_of(example: ResolvedExample[Page], columns: Sequence[str]) -> list[dict[str, Value]]:
    if columns:
        values = (example.labels[name].wanted for name in columns if name in example.labels)
        return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]
    return [{field: value for field, value in record.items() if value} for record in example.records]


def walk(listings: Sequence[Listing]) -> Iterator[Listing]:
    for listing in listings:
        yield listing
        yield from walk(listing.children)


class _Learner:
    def __init__(
        self, training: TrainingSet[Page], forest: Forest, data: Data, learn: LearnField, run: Run
    ) -> None:
        self._labels = training.labels
        self._forest = forest
        self._data = data
        self._learn = learn
        self._run = run
        self._learned: dict[str, Learned[QueryRule]] = {}

    def solution(self, listings: Sequence[Listing]) -> Solution:
        children = tuple(map(self._rule_of, listings))
        own = {name: self._field(name).rule for name in self._labels if name not in self._learned}
        rule = RecordRule(fields=own, children=children) if own or children[1:] else children[0]
        return Solution(rule, {name: self._learned[name] for name in self._labels})

    def _field(
        self,
        name: str,
        frame: Frame | None = None,
        homes: Mapping[tuple[int, Value], Sequence[Span]] | None = None,
    ) -> Learned[QueryRule]:
        self._learned[name] = self._learn(
            Tasks(self._forest, name, self._labels[name], self._data, frame, homes)
        )
        return self._learned[name]

    def _rule_of(self, listing: Listing) -> RecordRule[Any, Any]:
        forest = self._forest
        children = tuple(map(self._rule_of, listing.children))
        queries = () if listing.is_run else self._queries(listing)
        given = Slots(listing.homes).inside
        # Someone who skipped the first of a list meant the ones that they gave.
        left_out = listing.strays.bit_count() * (lowest(listing.strays) > listing.openers[0])
        frame = Frame(listing.slots, queries, given, left_out, listing.idle)
        fields = {}
        lists = []
        for name in listing.fields:
            homes: defaultdict[tuple[int, Value], list[Span]] = defaultdict(list)
            for row, home in zip(listing.rows, listing.homes, strict=True):
                if name in row.places:
                    homes[forest.page_number(home[0]), row.values[name]].append(home)
            fields[name] = self._field(name, frame, homes).rule
            wanted = sum(len(labelled.wanted) for labelled in self._labels[name])
            if wanted > len(listing.rows) and Slots(listing.homes).repeats(self._selected(fields[name])):
                lists.append(name)
        for name, labels in self._labels.items():
            is_blank = name not in self._learned and not any(labelled.wanted for labelled in labels)
            is_own = is_blank and group_of(name) == group_of(listing.fields[0])
            if is_own and (column := blank_column(forest, listing, queries, name)):
                self._learned[name], fields[name] = column, column.rule
        is_heading = forest.is_html and listing.is_heading and not group_of(listing.fields[0])
        if is_heading and listing.is_run:
            fields = {name: self._at_all_levels(name, listing) for name in fields}
        region = (
            RegionRule(tuple(Query(query.steps) for query in queries))
            if queries
            else self._opened_by_field(listing, fields)
        )
        layout = Layout(tuple(fields), roles=dict.fromkeys(lists, "list"))
        return RecordRule(region, fields, children, layout, needs_children=is_heading)

    def _at_all_levels(self, name: str, listing: Listing) -> QueryRule:
        learned = self._learned[name]
        more = at_other_levels(self._forest, listing, learned.rule.queries)
        rule = replace(learned.rule, queries=(*learned.rule.queries, *more))
        self._learned[name] = dataclasses.replace(learned, rule=rule)
        return rule

    def _selected(self, rule: QueryRule) -> int:
        return bits(number for query in rule.queries for number in members(self._forest.select(query)))

    def _queries(self, listing: Listing) -> tuple[Query, ...]:
        """For the records' elements. Those that may or may not be records count neither way."""
        forest, chances = self._forest, listing.chances
        sure = [opener for opener in listing.openers if chances[opener] >= SURE]
        sought = [Sought("", 1, 1, [Seed(opener, ITSELF)]) for opener in sure]
        wrong = listing.strays & ~bits(opener for opener, chance in chances.items() if chance > 1 - SURE)
        wrong &= ~listing.idle
        # An element between a record and its value would take the value for a record of its own.
        for row, (opener, _) in zip(listing.rows[:20], listing.homes, strict=False):
            wrong |= bits(n for at in row.numbers(listing.fields) for n in forest.path(at) if n > opener)
        task = Task(forest, "", sought, [], wrong | bits(sure), 0, self._data, False, Counter())
        return fit(task, self._run).queries

    def _opened_by_field(self, listing: Listing, fields: Mapping[str, QueryRule]) -> RegionRule | None:
        """A run begins at the node of its first field."""
        forest = self._forest
        start, end = listing.homes[0]
        home = (1 << end) - (1 << start)
        firsts = {
            name: lowest(nodes) for name, rule in fields.items() if (nodes := self._selected(rule) & home)
        }
        if not firsts:
            return None
        first = min(firsts, key=firsts.__getitem__)
        between = forest.path(firsts[first])[1 : forest.depths[firsts[first]] - forest.depths[start] + 1]
        reach = 1 + sum(not forest.is_html or forest.tags[number] not in EMPHASIS for number in between)
        is_of_page = listing.children and reach > _NEAR and len(listing.openers) <= len(forest.pages)
        return RegionRule(fields[first].queries, _WHOLE_PAGE if is_of_page else reach)
