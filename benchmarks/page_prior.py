"""Fits the weights of the learner for pages: `python -m benchmarks.page_prior DATA`.

The learner is run with a table of first guesses, on a few pages of each site. Every query, path or regex near
its choice that fits those as well is scored on the site's other pages, and so is each element that it took
for a record, or did not.

The sites are too few to teach all that scrapers know, so the fit scales the guesses and corrects each.
"""

import random
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import chain, combinations, starmap
from math import inf
from pathlib import Path
from statistics import fmean, mean
from typing import NamedTuple

import click

from benchmarks import protocol, suites
from benchmarks.fit import Group, Problem, Settings, write_weights
from benchmarks.made_pages import detail_tasks, made_tasks
from benchmarks.pages import first_values
from benchmarks.tasks import notices, responses
from suchas import Example, SuchasError
from suchas.examples.resolution import training_set
from suchas.labels import Value
from suchas.run import Run
from suchas.tree.json.rule import JsonRule
from suchas.tree.learn import features, learner
from suchas.tree.learn.alternatives import Fit, fit, seeds_by_value
from suchas.tree.learn.beam import Choice
from suchas.tree.learn.branches import best_branch
from suchas.tree.learn.clues import Clue, Clues
from suchas.tree.learn.features import Features
from suchas.tree.learn.forest import Forest, forest_of, members
from suchas.tree.learn.goal import Goal, Task
from suchas.tree.learn.json.learner import ranked_paths
from suchas.tree.learn.parts import labelled_texts, patterns_for
from suchas.tree.learn.placement import Row, placed
from suchas.tree.learn.record_rules import listings_of, walk
from suchas.tree.learn.rivals import neighbours
from suchas.tree.learn.tasks import Tasks
from suchas.tree.page import Page, parse_page
from suchas.tree.preorder import squeeze
from suchas.tree.query import Query
from suchas.tree.rule import QueryRule
from suchas.weights import read_weights

MADE_LISTS, MADE_DETAILS, WRITTEN = range(1000, 1150), range(1000, 1060), range(1000, 1003)
_TEST_PAGES = 14
_BEST, _OTHERS = 25, 45
_MARGIN = 9.0
_MOST_SEEDS = 5
_RECORDS_A_LIST = 6.0
GUESSES = Path(__file__).with_name("tasks") / "page_guesses.tsv"
_FACTORS = 1, 0.7, 1.4, 0.4, 2, 0
_GUESS = "the guesses' score"
_PENALTIES = {"query": 40.0, "record": 4.0, "part": 15.0, "json": 2.0}
"""By the kind of choice, with which the names of all features but a query's begin."""


class Lesson(NamedTuple):
    """Examples, and other pages with each field's values. `weight` is that of each field."""

    site: str
    examples: Sequence[Example]
    pages: Sequence[Page]
    values: Sequence[Mapping[str, set[str]]]
    weight: float
    records: Sequence[suites.Record] = ()
    """All those of the first example."""


def lessons(data: Path) -> Iterator[Lesson]:
    for name in protocol.sites(data):
        examples = protocol.site(data, name)
        test = examples[:: 1 + len(examples) // (2 * _TEST_PAGES)]
        pages = [parse_page(example.document, example.format) for example in test]
        values = [{f: {squeeze(v.text) for v in some} for f, some in one.fields.items()} for one in test]
        lists = [f for f in examples[0].fields if any(len(one.fields.get(f, ())) > 2 for one in examples)]
        for split in range(protocol.SPLITS):
            train = protocol.rotated(examples, split)
            yield Lesson(name, train[:1], pages, values, 1.0)
            if split % 2:
                yield Lesson(name, train[:3], pages, values, 1.0)
            if split % 2 and lists:
                columns = [[value.text for value in train[0].fields.get(field, ())] for field in lists]
                rows = zip(*columns, strict=True) if len(set(map(len, columns))) == 1 else ()
                records = [dict(zip(lists, row, strict=True)) for row in rows]
                examples_in_part = [first_values(one, lists) for one in train[:split]]
                yield Lesson(name, examples_in_part, pages, values, 1.0, records)
    for task in _tasks(data):
        try:
            pages = [parse_page(sample.text, task.format) for sample in task.test]
        except SuchasError:
            continue
        values = [
            {f: {squeeze(r[f]) for r in one.records if r.get(f)} for f in task.fields} for one in task.test
        ]
        # A written task is held out with all its seeds.
        name = task.name.rpartition(" ")[0] if task.suite == "written" else task.name
        yield Lesson(name, task.examples(), pages, values, _weight(task), task.train[0].records)


def _tasks(data: Path) -> list[suites.Task]:
    # Every third listing is left out, to measure by.
    real = (suites.tasks_of(data, suite) for suite in ("listings", "json"))
    written = (*notices.tasks(WRITTEN), *(task for seed in WRITTEN for task in responses.tasks(seed)))
    fitted_on = (task for tasks in real for number, task in enumerate(tasks) if number % 3 < 2)
    return [*fitted_on, *written, *made_tasks(MADE_LISTS), *detail_tasks(MADE_DETAILS)]


def _weight(task: suites.Task) -> float:
    return {"made": 0.3, "written": 0.5}.get(task.suite, 1.5)


def field_groups(lesson: Lesson) -> Iterator[Group]:
    seen: dict[str, Tasks] = {}
    learner.learn(training_set(lesson.examples), Run(0, 1), lambda tasks: seen.update({tasks.field: tasks}))
    forest = forest_of(lesson.pages)
    for field, tasks in seen.items():
        is_part = 2 * sum(not value.places for value in tasks.whole.sought) > len(tasks.whole.sought)
        task = tasks.in_parts if is_part else tasks.whole
        if not (task.sought and (found := fit(task, Run(0, 1))).branches):
            continue
        queries = dict(_candidates(task, found))
        selected = ((query, forest.select(query)) for query in queries)
        texts = (
            [{forest.text(n, query.attribute) for n in members(nodes & page)} for page in forest.pages]
            for query, nodes in selected
        )
        yield from _group(lesson, field, queries.values(), texts, is_part)
        if is_part and task.partial:
            examples = list(labelled_texts(task, found.queries, tasks.labels))
            patterns, _ = patterns_for(field, examples, Run(0, 1))
            rules = (QueryRule(found.queries, pattern) for pattern in patterns)
            texts = ([{squeeze(hit.value) for hit in rule.hits(p)} for p in lesson.pages] for rule in rules)
            yield from _group(lesson, field, patterns.values(), texts, False)


def path_groups(lesson: Lesson) -> Iterator[Group]:
    training = training_set(lesson.examples)
    _, ranked = ranked_paths(training, [example.index.document for example in training.examples])
    for field, [choices, *_] in ranked.items():
        near = [one for one in choices if one.is_part == choices[0].is_part]
        rules = (JsonRule((one.steps,)) for one in near)
        texts = ([set(map(squeeze, rule.column([p.tree])[1])) for p in lesson.pages] for rule in rules)
        yield from _group(lesson, field, (one.features for one in near), texts, choices[0].is_part)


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


def record_groups(lesson: Lesson) -> Iterator[Group]:
    """A choice of two for each kind of node that may open a record: to take it, or not."""
    if not (lesson.records and lesson.examples[0].partial):
        return
    training = training_set(lesson.examples[:1])
    forest = Forest([training.examples[0].index.document])
    data = dict.fromkeys(value.text for labels in training.labels.values() for value in labels[0].wanted)
    rows = _placed(forest, lesson.records)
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


def _placed(forest: Forest, records: Sequence[suites.Record]) -> list[Row]:
    return placed(forest, [(0, [{f: Value(text) for f, text in row.items() if text} for row in records])])


def fitted_places(tasks: Sequence[suites.Task]) -> dict[str, float]:
    """Rows are placed by a search in several passes, so these costs are tried one by one on the outcome.

    Each moves by the factor that gives the best mean F1, and stays where none gains.
    """
    weights = read_weights(features.TABLE)
    names = [name for name in weights if _kind(name) == "place"]
    pages = [(task, Forest([parse_page(task.train[0].text, task.format)])) for task in tasks]
    known: dict[Hashable, float] = {}

    def f1_of(task: suites.Task, forest: Forest) -> float:
        rows = _placed(forest, task.train[0].records[: task.first_rows])
        key = task.name, *(tuple(row.places.items()) for row in rows)
        if key not in known:
            known[key] = suites.measured(task).f1
        return known[key]

    def score(name: str, weight: float) -> float:
        weights[name] = weight
        return round(fmean(starmap(f1_of, pages), list(map(_weight, tasks))), 4)

    for name in names:
        scores = {weight: score(name, weight) for weight in [weights[name] * factor for factor in _FACTORS]}
        weights[name] = max(scores, key=scores.__getitem__)
        click.echo(f"{name}: " + ", ".join(f"{f1} at {weight:.1f}" for weight, f1 in scores.items()))
    return {name: weights[name] for name in names}


def _groups(data: Path) -> list[Group]:
    groups = []
    for lesson in lessons(data):
        try:
            is_json = lesson.pages[0].format == "json"
            groups += path_groups(lesson) if is_json else (*field_groups(lesson), *record_groups(lesson))
        except SuchasError as error:
            click.echo(f"{lesson.site}: {error}", err=True)
    return groups


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    table, features.TABLE = features.TABLE, GUESSES
    places = fitted_places([task for task in _tasks(data) if task.first_rows and task.format != "json"])
    write_weights(fitted(_groups(data)) | places, table)


def _kind(name: str) -> str:
    return kind if (kind := name.partition(":")[0]) in (*_PENALTIES, "place") else "query"


def fitted(groups: Sequence[Group]) -> dict[str, float]:
    guesses = read_weights(GUESSES)

    def guessed(own: Mapping[str, float]) -> dict[str, float]:
        return {**own, _GUESS: sum(guesses[name] * amount for name, amount in own.items())}

    # A cost stays one, and no test becomes free: of two queries that do as well, the shorter reads better.
    ceilings = {name: -guess / 2 for name, guess in guesses.items() if guess < 0 and _kind(name) != "record"}
    weights = {}
    for kind, penalty in _PENALTIES.items():
        some = [group for group in groups if _kind(next(chain(*group.features))) == kind]
        some = [group._replace(features=list(map(guessed, group.features))) for group in some]
        problem = Problem(some, Settings(penalty=penalty, ceilings=ceilings | {"cost: test": 0.0}))
        found = problem.fitted()
        # The costs of mistakes on the labels are on the scale of the guesses, so the weights keep it.
        scale = 1.0 if kind == "record" else found[_GUESS]
        for name in (name for name in guesses if _kind(name) == kind):
            weight = (found[_GUESS] * guesses[name] + found.get(name, 0.0)) / scale
            weights[name] = min(weight, guesses[name] / 4) if name in ceilings else weight
        guessing, held_out = (
            mean(group.qualities[number] for group, number in zip(some, choices, strict=True))
            for choices in (problem.choices({_GUESS: 1}), problem.held_out_choices())
        )
        click.echo(
            f"{len(some)} choices of a {kind}: F1 {guessing:.4f} by the guesses, {held_out:.4f} with sites "
            f"held out. A unit of cost is {scale:.2f} in log odds."
        )
    return weights


if __name__ == "__main__":
    main()
