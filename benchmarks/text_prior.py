"""Fits the text learner's prior, and writes its table of weights.

`python -m benchmarks.text_prior DATA` fits on the tasks in benchmarks/tasks, and on the long text tasks that
are not kept aside. Each round adds the candidates that the learner finds with the weights of the last one.
"""

import pickle
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, product
from pathlib import Path
from random import Random
from statistics import mean
from typing import NamedTuple

import click

from benchmarks import protocol
from benchmarks.fit import Group, Problem, Settings, write_weights
from benchmarks.suites import Sample, Task, written_tasks
from benchmarks.text import KEPT_ASIDE, span_f1
from suchas import Example
from suchas.examples.resolution import training_set
from suchas.run import Run
from suchas.spellings import Span
from suchas.text.learn.branch import Branch, Rule, regex_for
from suchas.text.learn.evidence import Evidence
from suchas.text.learn.fitness import Judge
from suchas.text.learn.pieces import compiled
from suchas.text.learn.prior import WEIGHTS
from suchas.text.learn.reading import Reading
from suchas.text.learn.strategy import Covering
from suchas.weights import read_weights

TASKS = Path(__file__).with_name("tasks")
SEEDS_RUN = 30
PARTNERS = 12
MANY_VALUES = 12
WHOLLY_RIGHT = 0.1
"""What a wholly right rule gains in quality, beside its F1."""
SINGLE_EXAMPLE = 0.3
"""How much a lesson with one value counts, since its tests are mostly beyond guessing."""
A_CHARACTER = 0.0006
# A few examples are surely right, so a rule has to fit them, however well its rivals do on the tests.
CEILINGS = {
    f"cost of {error}{scale}": weight
    for error in ("miss", "stray", "near miss")
    for scale, weight in ((", as a share", -40), (", among many", -1.0))
} | {"cost of surplus, as a share": -9}
# An idle piece harms no test, but it harms the reader.
CEILINGS |= {
    f"cost of {what}{scale}": weight
    for what, weight in {
        "length": -0.25,
        "left length": -0.1,
        "right length": -0.1,
        "overlapping loops": -1,
        "words seen once": -2.5,
    }.items()
    for scale in ("", ", among many")
}
SETTINGS = Settings(penalty=3, sparsity=0.7, margin=11, conjunction=2, ceilings=CEILINGS)
LONG_SPLITS = {4: (0, 1, 2, 3, 4), 10: (1,), 25: (2, 4), 100: (0,)}
LONG_TEST_CHARACTERS = 60_000


class Lesson(NamedTuple):
    """Examples to learn from, and a rule's F1 on other documents. A task may give several lessons."""

    task: str
    name: str
    examples: Sequence[Example]
    f1: Callable[[Rule], float]
    documents: Sequence[str] = ()


Pool = dict[str, dict[Rule, float]]
"""For each lesson by name, its candidates so far, and their F1."""


def own_tasks() -> list[Task]:
    return [task for path in sorted(TASKS.glob("*.jsonl")) for task in written_tasks(path)]


def written_lessons() -> Iterator[Lesson]:
    for number, task in enumerate(own_tasks()):
        test = [Sample(Reading(text).text, records) for text, records in task.test]
        # Half of the tasks have their tests as unlabelled documents, since only some users give any.
        f1, texts = partial(_written_f1, test), [sample.text for sample in test if number % 2]
        yield Lesson(task.name, f"{task.suite}/{task.name}", task.examples(), f1, texts)
        if number % 3 == 0 and task.train[0].records:
            yield Lesson(task.name, f"one example/{task.name}", task.examples()[:1], f1, texts)


def long_lessons(data: Path) -> Iterator[Lesson]:
    for task, size in product(protocol.text_tasks(data), LONG_SPLITS):
        for split in LONG_SPLITS[size] if task not in KEPT_ASIDE else ():
            train, rest = protocol.split_by_values(protocol.text_task(data, task), split, size)
            test = rest[: max(8, int(LONG_TEST_CHARACTERS / mean(len(example.document) for example in rest)))]
            yield Lesson(task, f"long {size}/{task} {split}", train, partial(_long_f1, test))


def _spans(rule: Rule, text: str) -> list[Span]:
    spans = (found.span(found.lastindex or 0) for found in compiled(regex_for(rule)).finditer(text))
    return [(start, end) for start, end in spans if start < end]


def _written_f1(test: Sequence[Sample], rule: Rule) -> float:
    right = total = 0
    for text, records in test:
        wanted = Counter(Reading(value).text for record in records for value in record.values())
        found = Counter(text[start:end] for start, end in _spans(rule, text))
        right, total = right + (wanted & found).total(), total + wanted.total() + found.total()
    return 2 * right / total if total else 1.0


def _long_f1(test: Sequence[Example], rule: Rule) -> float:
    return span_f1([_spans(rule, example.document) for example in test], test)


def judge_of(lesson: Lesson) -> Judge:
    [(field, labels)] = training_set(lesson.examples).labels.items()
    return Judge(Evidence(field, labels), documents=lesson.documents)


def candidates(judge: Judge, rng: Random) -> list[Rule]:
    """The rules that the learner weighs, and every other part in one of them, where it fits.

    A part that only came up where the prior liked it would be seen only where it is right.
    """
    covering = Covering(judge, Run(rng.randrange(1000)), SEEDS_RUN)
    rules = covering.ranked_rules()[: 2 * SEEDS_RUN]
    if not rules or judge.evidence.values > MANY_VALUES:
        return rules
    judge.aim(())
    parts, leaders = covering.seeder.parts(judge.open), [rule[0] for rule in rules if len(rule) == 1]
    least = judge.prior.of_errors(judge.errors(rules[0])) - 1
    for name, options in ("left", parts.lefts), ("body", parts.bodies), ("right", parts.rights):
        for option in options:
            partners = (leaders[:1] + rng.sample(leaders, len(leaders)))[rng.random() < 0.5 :]
            branches = (leader._replace(**{name: option}) for leader in partners[:PARTNERS])
            hopeful = (b for b in branches if judge.allows(b) and judge.estimate(b, 0).fitness >= least)
            rules += [(branch,) for branch in islice(hopeful, 1)]
    return rules


def _lists_values(branch: Branch, judge: Judge) -> bool:
    """A list of the examples' own values is a last resort, however well it does on a task with few others."""
    is_list = any(piece.role == "list" for piece in branch.body)
    return is_list and judge.prior.describer.body(branch.body).features["cost of words seen once"] > 0


def _length(rule: Rule) -> int:
    """A kind is read as one word."""
    kinds = (piece.regex for branch in rule for piece in branch.body if piece.role == "kind")
    return len(regex_for(rule)) - sum(len(kind) * 3 // 4 for kind in kinds)


def group_of(lesson: Lesson, pool: Pool, rng: Random | None) -> Group:
    """With `rng`, the learner first adds to the lesson's candidates."""
    judge, known = judge_of(lesson), pool.setdefault(lesson.name, {})
    for rule in candidates(judge, rng) if rng else ():
        if rule not in known:
            known[rule] = lesson.f1(rule)
    for rule in [rule for rule in known if any(_lists_values(branch, judge) for branch in rule)]:
        del known[rule]
    features = [judge.prior.as_fitted(judge.features(rule)) for rule in known]
    qualities = [f1 + WHOLLY_RIGHT * (f1 == 1) - A_CHARACTER * _length(r) for r, f1 in known.items()]
    return Group(lesson.task, features, qualities, SINGLE_EXAMPLE if judge.evidence.values == 1 else 1)


def report(pool: Pool, names: Sequence[str], choices: Sequence[int]) -> str:
    """By suite: mean F1 and the share that is wholly right, of the chosen candidates and of the best."""
    by_suite: dict[str, list[tuple[float, float]]] = {}
    for name, choice in zip(names, choices, strict=True):
        scores = list(pool[name].values())
        for suite in name.partition("/")[0], *["all written"] * (not name.startswith(("long", "one"))):
            by_suite.setdefault(suite, []).append((scores[choice], max(scores)))
    rows = [
        [suite, *(f"{mean(f1s):.3f}; {f1s.count(1) / len(f1s):.1%}" for f1s in zip(*pairs, strict=True))]
        for suite, pairs in sorted(by_suite.items())
    ]
    return protocol.table(["Tasks", "Chosen", "Best candidate"], rows)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rounds", default=2, help="How often to find candidates and fit.")
@click.option("--pool", "saved", type=Path, help="A file of your own that keeps the candidates between runs.")
def main(data: Path, rounds: int, saved: Path | None) -> None:
    lessons, rng = [*written_lessons(), *long_lessons(data)], Random(0)
    pool: Pool = pickle.loads(saved.read_bytes()) if saved and saved.exists() else {}
    for _ in range(rounds):
        groups = {lesson.name: group_of(lesson, pool, rng) for lesson in lessons}
        groups = {name: group for name, group in groups.items() if group.features}
        problem = Problem(list(groups.values()), SETTINGS)
        write_weights(problem.fitted(), WEIGHTS)
        read_weights.cache_clear()
        if saved:
            saved.write_bytes(pickle.dumps(pool))
        click.echo(f"With whole tasks held out:\n{report(pool, list(groups), problem.held_out_choices())}")


if __name__ == "__main__":
    main()
