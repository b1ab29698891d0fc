"""Fits the weights of the learner for pages: `python -m benchmarks.page_prior DATA`.

The learner is run with a table of first guesses, on a few pages of each site. Every query, path or regex near
its choice that fits those as well is scored on the site's other pages, and so is each element that it took
for a record, or did not.

The sites are too few to teach all that scrapers know, so the fit scales the guesses and corrects each.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from statistics import fmean, mean

import click

from benchmarks import suites
from benchmarks.fit import Group, Problem, Settings, write_weights
from benchmarks.page_choices import groups_of, placed_rows
from benchmarks.page_lessons import lessons, row_tasks, weight_of
from suchas import SuchasError
from suchas.examples.resolution import training_set
from suchas.training import ResolvedExample, TrainingSet
from suchas.tree.learn import features
from suchas.tree.learn.forest import Forest
from suchas.tree.learn.goal import UNWANTED
from suchas.tree.learn.json.homes import labels_of
from suchas.weights import read_weights

GUESSES = Path(__file__).with_name("tasks") / "page_guesses.tsv"
_FACTORS = 1, 0.7, 1.4, 0.4, 2, 0
_HOPELESS = 20.0
_GUESS = "the guesses' score"
_PENALTIES = {"query": 40.0, "record": 4.0, "part": 15.0, "layout": 40.0, "regex": 40.0, "json": 2.0}
"""By the kind of choice, with which the names of all features but a query's begin."""


def fitted_by_outcome(kind: str, tasks: Sequence[suites.Task]) -> dict[str, float]:
    """Rows are placed by a search in several passes, so those costs are tried one by one on the outcome.

    Each moves by the factor that gives the best mean F1, and stays where none gains.
    """
    weights = read_weights(features.TABLE)
    names = [name for name in weights if _kind(name) == kind]
    trainings = [training_set(task.examples()) for task in tasks]
    known: dict[Hashable, float] = {}

    def f1_of(task: suites.Task, training: TrainingSet) -> float:
        key = task.name, *_places(task, training.examples[0])
        if key not in known:
            known[key] = suites.measured(task).f1
        return known[key]

    def score(name: str, weight: float) -> float:
        weights[name] = weight
        return round(fmean(map(f1_of, tasks, trainings), list(map(weight_of, tasks))), 4)

    for name in names:
        scores = {weight: score(name, weight) for weight in [weights[name] * factor for factor in _FACTORS]}
        weights[name] = max(scores, key=scores.__getitem__)
        click.echo(f"{name}: " + ", ".join(f"{f1} at {weight:.1f}" for weight, f1 in scores.items()))
    return {name: weights[name] for name in names}


def _places(task: suites.Task, example: ResolvedExample) -> Iterator[Hashable]:
    page = example.index.document
    if task.format == "json":
        return (label.home.mem_id for labels in labels_of(example, page).values() for label in labels)
    rows = placed_rows(Forest([page]), task.train[0].records[: task.first_rows])
    return (tuple(row.places.items()) for row in rows)


def _groups(data: Path) -> list[Group]:
    groups = []
    for lesson in lessons(data):
        try:
            groups += groups_of(lesson)
        except SuchasError as error:
            click.echo(f"{lesson.site}: {error}", err=True)
    return groups


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    table, features.TABLE = features.TABLE, GUESSES
    lists = [task for task in row_tasks(data) if task.first_rows]
    places = fitted_by_outcome("place", [task for task in lists if task.format != "json"])
    homes = fitted_by_outcome("home", [task for task in lists if task.format == "json"])
    write_weights(fitted(_groups(data)) | places | homes, table)


def _kind(name: str) -> str:
    return kind if (kind := name.partition(":")[0]) in (*_PENALTIES, "place", "home", "log odds") else "query"


def _with_guesses(group: Group, guesses: Mapping[str, float]) -> Group:
    """Without the hopeless candidates: one that wins by ignoring the labels would outweigh many groups."""
    scores = [sum(guesses[name] * amount for name, amount in own.items()) for own in group.features]
    kept = [number for number, score in enumerate(scores) if score > max(scores) - _HOPELESS]
    described = [{**group.features[number], _GUESS: scores[number]} for number in kept]
    return group._replace(features=described, qualities=[group.qualities[number] for number in kept])


def _refuses_a_right_value(group: Group) -> bool:
    """A site's labels have slips. A user's refusal is to be obeyed, so those must not teach otherwise."""
    pairs = zip(group.features, group.qualities, strict=True)
    return all(UNWANTED in own for own, quality in pairs if quality == max(group.qualities))


def fitted(groups: Sequence[Group]) -> dict[str, float]:
    guesses = read_weights(GUESSES)
    # A cost stays one, and no test becomes free: of two queries that do as well, the shorter reads better.
    ceilings = {name: -guess / 2 for name, guess in guesses.items() if guess < 0 and _kind(name) != "record"}
    weights = {}
    for kind, penalty in _PENALTIES.items():
        some = [group for group in groups if _kind(next(chain(*group.features))) == kind]
        some = [_with_guesses(group, guesses) for group in some if not _refuses_a_right_value(group)]
        problem = Problem(some, Settings(penalty=penalty, ceilings=ceilings | {"cost: test": 0.0}))
        found = problem.fitted()
        # The costs of mistakes on the labels are on the scale of the guesses, so the weights keep it.
        scale = 1.0 if kind == "record" else found[_GUESS]
        for name in (name for name in guesses if _kind(name) == kind):
            weight = (found[_GUESS] * guesses[name] + found.get(name, 0.0)) / scale
            weights[name] = min(weight, guesses[name] / 4) if name in ceilings else weight
        if (name := f"log odds: {kind}") in guesses:
            weights[name] = -scale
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
