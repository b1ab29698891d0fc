"""Fits the weights of the learner for pages: `python -m benchmarks.page_prior DATA`.

The learner is run on a few pages of each site, and every query near its choice that fits those as well is
scored on the site's other pages. So is each element that it took for a record, or did not.

Thirty sites are too few to teach all that scrapers know, so the fit scales a table of first guesses and
corrects each. With sites held out, that chooses a little better than the guesses do.
"""

import pickle
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import inf
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import click

from benchmarks import protocol, suites
from benchmarks.fit import Group, Problem, Settings, write_weights
from benchmarks.made_pages import detail_tasks, made_tasks
from benchmarks.pages import first_values
from suchas import Example, SuchasError
from suchas.examples.resolution import training_set
from suchas.labels import Value
from suchas.run import Run
from suchas.tree.learn import features, learner
from suchas.tree.learn.alternatives import fit, seeds_by_value
from suchas.tree.learn.branches import best_branch
from suchas.tree.learn.clues import Clues
from suchas.tree.learn.forest import Forest, members
from suchas.tree.learn.goal import Goal, Task
from suchas.tree.learn.placement import placed
from suchas.tree.learn.record_rules import listings_of, walk
from suchas.tree.learn.rivals import fits_as_well, neighbours
from suchas.tree.learn.tasks import Tasks
from suchas.tree.page import parse_page
from suchas.tree.preorder import squeeze
from suchas.tree.query import Query
from suchas.weights import read_weights

MADE_LISTS, MADE_DETAILS = range(1000, 1200), range(1000, 1060)
_TEST_PAGES = 14
_BEST, _OTHERS = 25, 45
_MARGIN = 9.0
_MOST_SEEDS = 5
_RECORDS_A_LIST = 6.0
GUESSES = Path(__file__).with_name("tasks") / "page_guesses.tsv"
_GUESS = "the guesses' score"
_PENALTIES = {"queries": 30.0, "records": 2.0}


class Lesson(NamedTuple):
    """Examples, and other pages with each field's values. `weight` is that of each field."""

    site: str
    examples: Sequence[Example]
    pages: Forest
    values: Sequence[Mapping[str, set[str]]]
    weight: float
    records: Sequence[suites.Record] = ()
    """All those of the first example."""


def lessons(data: Path) -> Iterator[Lesson]:
    for name in protocol.sites(data):
        examples = protocol.site(data, name)
        test = examples[:: 1 + len(examples) // (2 * _TEST_PAGES)]
        pages = Forest([parse_page(example.document, example.format) for example in test])
        values = [{f: {squeeze(v.text) for v in some} for f, some in one.fields.items()} for one in test]
        lists = [f for f in examples[0].fields if any(len(one.fields.get(f, ())) > 2 for one in examples)]
        for split in range(protocol.SPLITS):
            train = protocol.rotated(examples, split)
            yield Lesson(name, train[:1], pages, values, 1.0)
            if split % 2:
                yield Lesson(name, train[:3], pages, values, 1.0)
            if split % 2 and lists:
                yield Lesson(name, [first_values(one, lists) for one in train[:split]], pages, values, 1.0)
    # Every third listing is left out, to measure by.
    real = [task for number, task in enumerate(suites.tasks_of(data, "listings")) if number % 3 < 2]
    for task in (*real, *made_tasks(MADE_LISTS), *detail_tasks(MADE_DETAILS)):
        try:
            pages = Forest([parse_page(sample.text, task.format) for sample in task.test])
        except SuchasError:
            continue
        values = [
            {f: {squeeze(r[f]) for r in one.records if r.get(f)} for f in task.fields} for one in task.test
        ]
        name, weight = task.name, 0.3 if task.suite == "made" else 1.5
        yield Lesson(name, task.examples(), pages, values, weight, task.train[0].records)


def field_groups(lesson: Lesson) -> Iterator[Group]:
    seen: dict[str, Tasks] = {}
    learner.learn(training_set(lesson.examples), Run(0, 1), lambda tasks: seen.update({tasks.field: tasks}))
    for field, tasks in seen.items():
        is_part = 2 * sum(not value.places for value in tasks.whole.sought) > len(tasks.whole.sought)
        if candidates := dict(_candidates(tasks.in_parts if is_part else tasks.whole)):
            qualities = [_quality(lesson, field, query, is_part) for query in candidates]
            if max(qualities) > max(min(qualities), 0.5):
                yield Group(lesson.site, list(candidates.values()), qualities, lesson.weight)


def _candidates(task: Task) -> Iterator[tuple[Query, Mapping[str, float]]]:
    found = fit(task, Run(0, 1)) if task.sought else None
    if not (found and found.branches):
        return
    best = found.branches[0]
    for value in task.sought:
        value.missing = value.count
    choices = []
    for seed in dict.fromkeys([best.clues.seed, *next(seeds_by_value(task, {}))[:_MOST_SEEDS]]):
        goal = Goal(task, seed, 0, best.search.goal.weights)
        clues = Clues(task.forest, seed, task.field, goal.wanted, task.data, task.frame)
        branch = best_branch(task, clues, goal, inf)
        near = [branch.choice, *neighbours(branch, branch.loss + _MARGIN)]
        near += (branch.choice.plus(clue) for clue in clues.all if clue not in branch.choice.clues)
        choices += ((branch.search.loss(one), one, branch) for one in near if fits_as_well(one, branch, best))
    choices.sort(key=lambda choice: choice[0])
    others = choices[_BEST:]
    for _, choice, branch in choices[:_BEST] + random.Random(0).sample(others, min(len(others), _OTHERS)):
        yield branch.clues.query(choice.clues, choice.only), branch.search.features(choice)


def _quality(lesson: Lesson, field: str, query: Query, is_part: bool) -> float:
    """F1 over each page's distinct values."""
    forest = lesson.pages
    right = total = 0
    nodes = forest.select(query)
    for page, values in zip(forest.pages, lesson.values, strict=True):
        if field in values:
            wanted = values[field]
            found = {forest.text(number, query.attribute) for number in members(nodes & page)}
            hits = sum(any(v in text for v in wanted) for text in found) if is_part else len(found & wanted)
            right, total = right + min(hits, len(wanted)), total + len(found) + len(wanted)
    return 2 * right / total if total else 1.0


def record_groups(lesson: Lesson) -> Iterator[Group]:
    """A choice of two for each kind of node that may open a record: to take it, or not."""
    if not (lesson.records and lesson.examples[0].partial):
        return
    training = training_set(lesson.examples)
    forest = Forest([training.examples[0].index.document])
    data = dict.fromkeys(value.text for labels in training.labels.values() for value in labels[0].wanted)
    rows = placed(forest, 0, [{f: Value(text) for f, text in row.items() if text} for row in lesson.records])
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


def _groups(data: Path) -> list[Group]:
    groups = []
    for lesson in lessons(data):
        try:
            groups += (*field_groups(lesson), *record_groups(lesson))
        except SuchasError as error:
            click.echo(f"{lesson.site}: {error}", err=True)
    return groups


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--keep", type=Path, help="A file for the candidates, to which each run adds its own.")
def main(data: Path, keep: Path | None) -> None:
    earlier = pickle.loads(keep.read_bytes()) if keep and keep.exists() else []
    groups = earlier + _groups(data)
    if keep:
        keep.write_bytes(pickle.dumps(groups))
    write_weights(fitted(groups, set(protocol.sites(data))), features.TABLE)


def fitted(groups: Sequence[Group], real: set[str]) -> dict[str, float]:
    guesses = read_weights(GUESSES)

    def guessed(own: Mapping[str, float]) -> dict[str, float]:
        return {**own, _GUESS: sum(guesses[name] * amount for name, amount in own.items())}

    # A cost stays one, and no test becomes free: of two queries that do as well, the shorter reads better.
    ceilings = {name: -guess / 2 for name, guess in guesses.items() if name.startswith("cost")}
    weights = {}
    for kind, penalty in _PENALTIES.items():
        some = [g for g in groups if (kind == "records") == ("record: bias" in g.features[0])]
        some = [group._replace(features=list(map(guessed, group.features))) for group in some]
        problem = Problem(some, Settings(penalty=penalty, ceilings=ceilings | {"cost: test": 0.0}))
        found = problem.fitted()
        names = (name for name in guesses if (kind == "records") == name.startswith("record"))
        # The costs of mistakes on the labels are on the scale of the guesses, so those of queries keep it.
        scale = found[_GUESS] if kind == "queries" else 1.0
        weights |= {name: (found[_GUESS] * guesses[name] + found.get(name, 0.0)) / scale for name in names}
        click.echo(f"Log odds of a unit, for {kind}: {scale:.2f}")
        trials = {"guesses": problem.choices({_GUESS: 1}), "sites held out": problem.held_out_choices()}
        for name, choices in trials.items():
            pairs = [(group.task in real, group.qualities[n]) for group, n in zip(some, choices, strict=True)]
            quality = mean([f1 for is_real, f1 in pairs if is_real] or [f1 for _, f1 in pairs])
            click.echo(f"The chosen {kind}, with {name}: {quality:.4f}")
    return weights


if __name__ == "__main__":
    main()
