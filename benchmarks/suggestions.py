"""Labelling what `suggest` picks, against labelling at random, with the gold labels playing the user."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from statistics import mean
from typing import NamedTuple

import suchas
from benchmarks.protocol import Setting, rotated, scored_fields, site, sites, table, text_task, text_tasks
from suchas import Example, Extractor
from suchas.report import Score
from suchas.spellings import plain

LARGEST_POOL = 600
FEWEST_PAGES = 20


class Plan(NamedTuple):
    """The numbers of labelled documents to score at, how many splits, and the random draws in each."""

    sizes: Sequence[int]
    splits: int
    draws: int


TEXT = Plan(sizes=(10,), splits=3, draws=3)
PAGES = Plan(sizes=(3,), splits=5, draws=4)

Strategy = Callable[[Sequence[Example], Plan], Iterator[tuple[list[Example], Extractor]]]


class Trial(NamedTuple):
    """One strategy on one split: at each size every draw's error in each field, and the values labelled."""

    errors: dict[int, list[float]]
    values: float


Trials = dict[str, dict[Strategy, list[Trial]]]


def at_random(pool: Sequence[Example], plan: Plan) -> Iterator[tuple[list[Example], Extractor]]:
    """Several draws, which share their first document."""
    first, *others = filter(_has_value, pool)
    draws = [Random(seed).sample(others, plan.sizes[-1] - 1) for seed in range(plan.draws)]
    for size in plan.sizes:
        for draw in draws if size > 1 else draws[:1]:
            labelled = [first, *draw[: size - 1]]
            yield labelled, suchas.learn(labelled, workers=1)


def suggested(pool: Sequence[Example], plan: Plan) -> Iterator[tuple[list[Example], Extractor]]:
    """From the same first document as `at_random`. A pick that has no value counts like any other."""
    unlabelled = list(pool)
    labelled = [unlabelled.pop(list(map(_has_value, pool)).index(True))]
    while True:
        extractor = suchas.learn(labelled, workers=1)
        if len(labelled) in plan.sizes:
            yield list(labelled), extractor
        if len(labelled) == plan.sizes[-1]:
            return
        documents = [example.document for example in unlabelled]
        picks = suchas.suggest(labelled, documents, count=1, extractor=extractor)
        labelled.append(unlabelled.pop(picks[0].number if picks else 0))


def trial(strategy: Strategy, examples: Sequence[Example], split: int, plan: Plan) -> Trial:
    """Documents are chosen from the first half, and the rule is scored on the second."""
    ordered = rotated(examples, split)
    pool, test = ordered[: len(ordered) // 2][:LARGEST_POOL], ordered[len(ordered) // 2 :]
    errors: dict[int, list[float]] = {size: [] for size in plan.sizes}
    values = []
    for labelled, extractor in strategy(pool, plan):
        scores = _scores(extractor, test, list(scored_fields(pool, test)))
        errors[len(labelled)] += [1 - score.f1 for score in scores]
        if len(labelled) == plan.sizes[-1]:
            values.append(sum(len(found) for example in labelled for found in example.fields.values()))
    return Trial(errors, mean(values))


def tables(setting: Setting) -> str:
    tasks = {task: text_task(setting.data, task) for task in text_tasks(setting.data)}
    pages = {name: site(setting.data, name) for name in sites(setting.data)}
    results = {
        "Text": _trials(tasks, TEXT),
        "Pages": _trials({name: found for name, found in pages.items() if len(found) >= FEWEST_PAGES}, PAGES),
    }
    header = ["Error, at random", "Error, suggested", "Ratio", "Values, at random", "Values, suggested"]
    summary = [
        [f"{kind}, {max(_curve(trials, suggested))} labelled", *_row(trials)]
        for kind, trials in results.items()
    ]
    return table(["Documents", *header], summary)


def _has_value(example: Example) -> bool:
    return any(example.fields.values())


def _scores(extractor: Extractor, test: Sequence[Example], fields: Sequence[str]) -> list[Score]:
    """Exact spans in text; each page's set of distinct values in markup."""
    scores = dict.fromkeys(fields, Score())
    for example in test:
        matches = extractor.extract(example.document)
        for field in example.fields.keys() & fields:
            wanted = {(value.start, plain(value.text)) for value in example.fields[field]}
            found = {(match.start, plain(match.value)) for match in matches if match.field == field}
            scores[field] += Score(len(wanted & found), len(found - wanted), len(wanted - found))
    return list(scores.values())


def _trials(sets: dict[str, list[Example]], plan: Plan) -> Trials:
    return {
        name: {
            strategy: [trial(strategy, examples, split, plan) for split in range(plan.splits)]
            for strategy in (at_random, suggested)
        }
        for name, examples in sets.items()
    }


def _curve(trials: Trials, strategy: Strategy) -> dict[int, float]:
    """The mean error at each size, over all fields, splits and draws."""
    runs = [run for by_strategy in trials.values() for run in by_strategy[strategy]]
    return {size: mean(error for run in runs for error in run.errors[size]) for size in runs[0].errors}


def _row(trials: Trials) -> list[object]:
    random, ours = ([*_curve(trials, strategy).values()][-1] for strategy in (at_random, suggested))
    values = (
        round(mean(run.values for by_strategy in trials.values() for run in by_strategy[strategy]))
        for strategy in (at_random, suggested)
    )
    return [random, ours, f"{ours / random:.2f}" if random else "", *values]
