"""Fits the text learner's prior, and writes its table of weights.

`python -m benchmarks.text_prior DATA` fits on the tasks in benchmarks/tasks, and on the long text tasks that
are not kept aside. The candidates are those that the learner finds with the table as it stands, so after a
large change to the features, run it twice.
"""

import gc
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from random import Random
from statistics import mean
from typing import NamedTuple

import click
from rapidfuzz.distance import Indel

from benchmarks import protocol
from benchmarks.fit import Group, Problem, Settings, write_weights
from benchmarks.suites import Sample, Task, written_tasks
from benchmarks.text import KEPT_ASIDE, measured, span_f1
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

TASKS = Path(__file__).with_name("tasks")
SEEDS_RUN = 24
PARTNERS = 12
MANY_VALUES = 12
WHOLLY_RIGHT = 0.1
"""What a wholly right rule gains in quality, beside its F1."""
SINGLE_EXAMPLE = 0.3
"""How much a lesson with one value counts, since its tests are mostly beyond guessing."""
LONG_LESSON = 2
"""How much a lesson from a long task counts, since they are few and their tests are large."""
A_CHARACTER = 0.0002
LIKENESS = 0.15
"""What a rule gains by reading like the regex that came with its task."""
# A few examples are surely right, so a rule has to fit them, however well its rivals do on the tests.
CEILINGS = {
    f"cost of {error}{scale}": weight
    for error in ("miss", "stray", "near miss")
    for scale, weight in ((", as a share", -40), (", among many", -1.0))
} | {"cost of near miss, as a share": -25, "cost of surplus, as a share": -9}
# An idle piece harms no test, but it harms the reader.
CEILINGS |= {
    f"cost of {what}{scale}": weight
    for what, weight in {
        "length": -0.25,
        "further length": -0.15,
        "left length": -0.1,
        "right length": -0.1,
        "overlapping loops": -1,
        "a further branch": -1.5,
        "a further branch, a hit": -1,
        "a further branch's context": -0.5,
        "a further branch's unknown kind": -1,
        "a further branch's oddness": -0.7,
        "words seen once": -2.5,
    }.items()
    for scale in ("", ", among many")
}
CEILINGS["cost of a further branch, among many"] = -0.3
CEILINGS["cost of a further branch's oddness, among many"] = -0.3
CEILINGS["right is word edge & body leaves letters after"] = -1
SETTINGS = Settings(penalty=2, sparsity=0.25, tolerance=0.05, margin=11, conjunction=2, ceilings=CEILINGS)
LONG_SPLITS = {4: (0, 1, 2, 3, 4), 10: (1, 2), 20: (4,), 50: (0,)}
CORRECTED_SPLITS = (2, 3, 4)
CORRECTIONS = (3, 6)
LONG_TEST_CHARACTERS = 30_000


class Lesson(NamedTuple):
    """Examples to learn from, and a rule's F1 on other documents. A task may give several lessons."""

    task: str
    name: str
    examples: Sequence[Example]
    f1: Callable[[Rule], float]
    documents: Sequence[str] = ()
    regex: str = ""


def own_tasks() -> list[Task]:
    return [task for path in sorted(TASKS.glob("*.jsonl")) for task in written_tasks(path)]


def written_lessons() -> Iterator[Lesson]:
    lines = (line for path in sorted(TASKS.glob("*.jsonl")) for line in protocol.json_lines(path))
    for number, (task, line) in enumerate(zip(own_tasks(), lines, strict=True)):
        test = [Sample(Reading(text).text, records) for text, records in task.test]
        # Half of the tasks have their tests as unlabelled documents, since only some users give any.
        f1, texts = partial(_written_f1, test), [sample.text for sample in test if number % 2]
        regex = line.get("regex", "")
        yield Lesson(task.name, f"{task.suite}/{task.name}", task.examples(), f1, texts, regex)
        if number % 7 == 0 and task.train[0].records:
            yield Lesson(task.name, f"one example/{task.name}", task.examples()[:1], f1, texts, regex)


def long_lessons(data: Path, task: str) -> Iterator[Lesson]:
    def lesson(name: str, train: Sequence[Example], rest: Sequence[Example]) -> Lesson:
        test = rest[: max(8, int(LONG_TEST_CHARACTERS / mean(len(example.document) for example in rest)))]
        return Lesson(task, name, train, partial(_long_f1, test))

    examples = protocol.text_task(data, task)
    for size, splits in LONG_SPLITS.items():
        for split in splits:
            yield lesson(f"long {size}/{task} {split}", *protocol.split_by_values(examples, split, size))
    for split in CORRECTED_SPLITS:
        train, rest = protocol.split_by_values(examples, split, 1)
        half = len(rest) // 2
        yield lesson(f"long corrected/{task} {split}", _corrected(train[-1:], rest[:half]), rest[half:])


def _corrected(train: list[Example], others: Sequence[Example]) -> list[Example]:
    """With documents on which the rule goes wrong, as a user would add them. They are harder than most."""
    for count in CORRECTIONS:
        rule = measured(train, train).rule
        wrong = (
            other
            for other in others
            if other not in train and span_f1([rule.spans(other.document)], [other]) < 1
        )
        train = [*train, *islice(wrong, count)]
    return train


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
    rules = covering.ranked_rules()[: 4 * SEEDS_RUN]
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


def _quality(rule: Rule, f1: float, regex: str) -> float:
    likeness = Indel.normalized_similarity(_gist(regex_for(rule)), _gist(regex))
    return f1 + WHOLLY_RIGHT * (f1 == 1) - A_CHARACTER * _length(rule) + LIKENESS * likeness


def _gist(regex: str) -> str:
    """Without its groups, spacing, case and edges."""
    regex = regex.lower().replace(r"\d+(?:[.,]\d+)*", "NNN").replace(r"\s*$", "$")
    return re.sub(r"\\[bn]|\(\?i?[:=]|[()]| [*+?]?|\[ \+?-\]\*|[-:]\?", "", regex)


def group_of(lesson: Lesson, rng: Random) -> tuple[Group, list[float]]:
    """The lesson's candidates, and the F1 of each."""
    judge = judge_of(lesson)
    rules = dict.fromkeys(candidates(judge, rng))
    known = {rule: lesson.f1(rule) for rule in rules if not any(_lists_values(b, judge) for b in rule)}
    features = [judge.prior.as_fitted(judge.features(rule)) for rule in known]
    qualities = [_quality(rule, f1, lesson.regex) for rule, f1 in known.items()]
    weight = (
        SINGLE_EXAMPLE if judge.evidence.values == 1 else LONG_LESSON if lesson.name.startswith("long") else 1
    )
    return Group(lesson.task, features, qualities, weight), list(known.values())


def report(f1s: dict[str, list[float]], choices: Sequence[int]) -> str:
    """By suite: mean F1 and the share that is wholly right, of the chosen candidates and of the best."""
    by_suite: dict[str, list[tuple[float, float]]] = {}
    for (name, scores), choice in zip(f1s.items(), choices, strict=True):
        for suite in name.partition("/")[0], *["all written"] * (not name.startswith(("long", "one"))):
            by_suite.setdefault(suite, []).append((scores[choice], max(scores)))
    rows = [
        [suite, *(f"{mean(each):.3f}; {each.count(1) / len(each):.1%}" for each in zip(*pairs, strict=True))]
        for suite, pairs in sorted(by_suite.items())
    ]
    return protocol.table(["Tasks", "Chosen", "Best candidate"], rows)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--held-out", is_flag=True, help="Also score the fit with whole tasks held out.")
def main(data: Path, held_out: bool) -> None:
    rng, groups, f1s = Random(0), {}, {}
    long_tasks = (task for task in protocol.text_tasks(data) if task not in KEPT_ASIDE)
    for lesson in chain(written_lessons(), *(long_lessons(data, task) for task in long_tasks)):
        group, scores = group_of(lesson, rng)
        if scores:
            groups[lesson.name], f1s[lesson.name] = group, scores
        # Or the collector would walk all the features so far, again and again.
        gc.collect()
        gc.freeze()
    problem = Problem(list(groups.values()), SETTINGS)
    write_weights(problem.fitted(), WEIGHTS)
    if held_out:
        click.echo(report(f1s, problem.held_out_choices()))


if __name__ == "__main__":
    main()
