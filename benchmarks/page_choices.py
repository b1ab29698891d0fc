"""The choices that the learner for pages makes in a lesson, and how well each candidate does elsewhere."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial, reduce
from itertools import combinations
from math import inf

from benchmarks import suites
from benchmarks.fit import Group
from benchmarks.page_lessons import Lesson
from suchas.examples.resolution import training_set
from suchas.labels import Value
from suchas.run import Run
from suchas.tree.json.rule import JsonRule
from suchas.tree.learn import learner
from suchas.tree.learn.alternatives import Fit, fit, seeds_by_value
from suchas.tree.learn.beam import Choice
from suchas.tree.learn.branches import best_branch
from suchas.tree.learn.clues import Clue, Clues
from suchas.tree.learn.features import Features
from suchas.tree.learn.forest import Forest, forest_of, members
from suchas.tree.learn.goal import Goal, Task
from suchas.tree.learn.json.learner import REPLIES, learned_from, ranked_paths
from suchas.tree.learn.json.threads import with_replies
from suchas.tree.learn.parts import labelled_texts, patterns_for
from suchas.tree.learn.placement import Row, placed
from suchas.tree.learn.record_rules import listings_of, walk
from suchas.tree.learn.rivals import neighbours
from suchas.tree.learn.tasks import Tasks
from suchas.tree.learn.whole_or_part import in_parts
from suchas.tree.preorder import squeeze
from suchas.tree.query import Query
from suchas.tree.rule import QueryRule

_BEST, _OTHERS = 25, 45
_MARGIN = 9.0
_MOST_SEEDS = 5
_RECORDS_A_LIST = 6.0


def groups_of(lesson: Lesson) -> list[Group]:
    if lesson.pages[0].format == "json":
        return list(_path_groups(lesson))
    return [*_field_groups(lesson), *_record_groups(lesson)]


def _field_groups(lesson: Lesson) -> Iterator[Group]:
    seen: dict[str, Tasks] = {}
    learner.learn(training_set(lesson.examples), Run(0, 1), lambda tasks: seen.update({tasks.field: tasks}))
    forest = forest_of(lesson.pages)
    for field, tasks in seen.items():
        yield from _whole_or_part(lesson, tasks)
        is_part = 2 * sum(not value.places for value in tasks.whole.sought) > len(tasks.whole.sought)
        task = tasks.in_parts if is_part else tasks.whole
        if not (task.sought and (found := fit(task, Run(0, 1))).branches):
            continue
        queries = dict(_candidates(task, found))
        yield from _group(lesson, field, queries.values(), (_taken(forest, [q]) for q in queries), is_part)
        for count, (query, own) in enumerate(found.further, 1):
            texts = (_taken(forest, [*found.queries[:count], *more]) for more in ([query], []))
            yield from _group(lesson, field, [own, {}], texts, is_part)
        if is_part and task.partial:
            examples = list(labelled_texts(task, found.queries, tasks.labels))
            patterns, _ = patterns_for(field, examples, Run(0, 1))
            rules = (QueryRule(found.queries, pattern) for pattern in patterns)
            yield from _group(lesson, field, patterns.values(), map(partial(_hits, lesson), rules), False)


def _whole_or_part(lesson: Lesson, tasks: Tasks) -> Iterator[Group]:
    whole = fit(tasks.whole, Run(0, 1)) if tasks.whole.sought else None
    if whole and whole.branches and (cut := in_parts(tasks, whole, Run(0, 1), _MARGIN)):
        texts = (_hits(lesson, rule) for rule in (cut.learned.rule, QueryRule(whole.queries)))
        yield from _group(lesson, tasks.field, [cut.features, {}], texts, False)


def _taken(forest: Forest, queries: Sequence[Query]) -> list[set[str]]:
    selected = [(query.attribute, forest.select(query)) for query in queries]
    return [
        {forest.text(n, attribute) for attribute, nodes in selected for n in members(nodes & page)}
        for page in forest.pages
    ]


def _hits(lesson: Lesson, rule: QueryRule) -> list[set[str]]:
    return [{squeeze(hit.value) for hit in rule.hits(page)} for page in lesson.pages]


def _path_groups(lesson: Lesson) -> Iterator[Group]:
    def column(rule: JsonRule) -> list[set[str]]:
        return [set(map(squeeze, rule.column([page.tree])[1])) for page in lesson.pages]

    training = training_set(lesson.examples)
    sheets, ranked = ranked_paths(training, [example.index.document for example in training.examples])
    for field, [choices, *_] in ranked.items():
        best = choices[0]
        near = {one.steps: one.features for one in choices if one.is_part == best.is_part}
        for path in with_replies(best.steps, sheets[field][0].page):
            near.setdefault(path, {**best.features, REPLIES: 1})
        yield from _group(lesson, field, near.values(), (column(JsonRule((p,))) for p in near), best.is_part)
        if other := next((one for one in choices if one.is_part != best.is_part), None):
            both = (learned_from(field, [[one]], sheets[field], False, Run(0, 1)) for one in (best, other))
            texts = (column(learned.rule) for learned in both)
            yield from _group(lesson, field, [best.features, other.features], texts, False)


def _candidates(task: Task, found: Fit) -> Iterator[tuple[Query, Mapping[str, float]]]:
    best = found.branches[0]
    for value in task.sought:
        value.missing = value.count
    choices = []
    for seed in dict.fromkeys([best.clues.seed, *next(seeds_by_value(task, {}))[:_MOST_SEEDS]]):
        goal = Goal(task, seed, 0)
        clues = Clues(task.forest, seed, task.field, goal.wanted, task.data, task.frame)
        branch = best_branch(task, clues, goal, inf)
        near = [branch.choice, *neighbours(branch, branch.loss + _MARGIN)]
        # These make mistakes on the labels, and so teach what those cost.
        near += (branch.choice.plus(clue) for clue in clues.all if clue not in branch.choice.clues)
        near += (
            reduce(Choice.plus, fewer, branch.search.start) for fewer in _without_one(branch.choice.clues)
        )
        choices += ((branch.search.loss(one), one, branch) for one in near)
    choices.sort(key=lambda choice: choice[0])
    others = choices[_BEST:]
    for _, choice, branch in choices[:_BEST] + random.Random(0).sample(others, min(len(others), _OTHERS)):
        yield branch.clues.query(choice.clues, choice.only), branch.search.features(choice)


def _without_one(clues: Sequence[Clue]) -> Iterator[tuple[Clue, ...]]:
    return combinations(clues, max(len(clues) - 1, 0))


def _group(
    lesson: Lesson, field: str, described: Iterable[Features], texts: Iterable[list[set[str]]], is_part: bool
) -> Iterator[Group]:
    """`texts` are what each candidate takes from each page. Its quality is F1 over those."""
    qualities = []
    for by_page in texts:
        right = total = 0
        for found, values in zip(by_page, lesson.values, strict=True):
            if (wanted := values.get(field)) is not None:
                hits = (
                    sum(any(v in text for v in wanted) for text in found) if is_part else len(found & wanted)
                )
                right, total = right + min(hits, len(wanted)), total + len(found) + len(wanted)
        qualities.append(2 * right / total if total else 1.0)
    if qualities and max(qualities) > max(min(qualities), 0.5):
        yield Group(lesson.site, list(described), qualities, lesson.weight)


def _record_groups(lesson: Lesson) -> Iterator[Group]:
    """A choice of two for each kind of node that may open a record: to take it, or not."""
    if not (lesson.records and lesson.examples[0].partial):
        return
    training = training_set(lesson.examples[:1])
    forest = Forest([training.examples[0].index.document])
    data = dict.fromkeys(value.text for labels in training.labels.values() for value in labels[0].wanted)
    rows = placed_rows(forest, lesson.records)
    for listing in walk(listings_of(training, forest, data)):
        known = {opener: listing.spans[opener] for opener in listing.chances}
        right = set()
        for numbers in filter(None, (row.numbers(listing.fields) for row in rows)):
            around = [n for n, (start, end) in known.items() if start <= min(numbers) <= max(numbers) < end]
            right.add(max(around, default=None))
        kinds = Counter((tuple(own.items()), opener in right) for opener, own in listing.features.items())
        for (own, is_right), count in kinds.items():
            weight = lesson.weight * min(count, _RECORDS_A_LIST)
            yield Group(lesson.site, [dict(own), {}], [float(is_right), float(not is_right)], weight)


def placed_rows(forest: Forest, records: Sequence[suites.Record]) -> list[Row]:
    return placed(forest, [(0, [{f: Value(text) for f, text in row.items() if text} for row in records])])
