"""The six suites of a few examples: what the learner is shown, and how whole rows are scored.

`python -m benchmarks.suites DATA SUITE...` prints each task that is not wholly right.
"""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import click

import suchas
from benchmarks.protocol import Setting, json_lines, table
from suchas import Example, Extractor, SuchasError

SUITES = ("everyday", "cells", "lines", "reports", "listings", "json")
_FIRST_ROWS = {"reports": 3, "listings": 2, "json": 2}
_FIRST_DOCUMENTS = 3

Record = dict[str, str | None]


class Sample(NamedTuple):
    """A document with all its records."""

    text: str
    records: list[Record]


class Task(NamedTuple):
    """With `first_rows`, only so many records of the one training document are shown."""

    suite: str
    name: str
    fields: list[str]
    train: list[Sample]
    test: list[Sample]
    format: str = "text"
    first_rows: int | None = None

    def examples(self) -> list[Example]:
        if self.first_rows is None:
            return list(map(self.labelled, self.train))
        [(text, records)] = self.train
        rows = [{field: record.get(field) for field in self.fields} for record in records[: self.first_rows]]
        return [Example(text, records=rows, partial=True, format=self.format)]

    def labelled(self, sample: Sample) -> Example:
        fields = {field: [record.get(field) for record in sample.records] for field in self.fields}
        return Example(sample.text, fields, format=self.format)


class Result(NamedTuple):
    task: Task
    f1: float
    seconds: float
    extractor: Extractor | SuchasError


def tasks_of(data: Path, suite: str) -> list[Task]:
    if suite == "everyday":
        return written_tasks(data / "everyday.jsonl")
    return [_task(suite, path) for path in sorted((data / suite).glob("*.jsonl"))]


def written_tasks(path: Path) -> list[Task]:
    """Tasks of one field, a line each, with their `train` and `test` texts."""

    def samples(texts: list[dict], field: str) -> list[Sample]:
        return [Sample(text["text"], [{field: value} for value in text["values"]]) for text in texts]

    return [
        Task(
            path.stem, t["name"], [t["field"]], *(samples(t[side], t["field"]) for side in ("train", "test"))
        )
        for t in json_lines(path)
    ]


def _task(suite: str, path: Path) -> Task:
    lines = json_lines(path)
    samples = [Sample(line["text"], line["records"]) for line in lines]
    fields = list(dict.fromkeys(field for sample in samples for record in sample.records for field in record))
    if suite in _FIRST_ROWS:
        format = lines[0].get("format", "text")
        return Task(suite, path.stem, fields, samples[:1], samples, format, _FIRST_ROWS[suite])
    shown = [number for number, sample in enumerate(samples, 1) if sample.records][_FIRST_DOCUMENTS - 1]
    return Task(suite, path.stem, fields, samples[:shown], samples[shown:])


def measured(task: Task, **options: object) -> Result:
    """From the examples alone, except that `lines` has its test texts as `documents`. A refusal scores 0."""
    if task.suite == "lines":
        options.setdefault("documents", [sample.text for sample in task.test])
    started = time.process_time()
    try:
        extractor = suchas.learn(task.examples(), workers=1, progress=False, **options)
        seconds = time.process_time() - started
        return Result(task, f1_of(extractor, task), seconds, extractor)
    except SuchasError as error:
        return Result(task, 0.0, time.process_time() - started, error)


def f1_of(extractor: Extractor, task: Task) -> float:
    """Over whole rows, repeats counted, document by document."""
    right = total = 0
    for wanted, found in rows_by_document(extractor, task):
        right += (wanted & found).total()
        total += wanted.total() + found.total()
    return 2 * right / total if total else 1.0


def rows_by_document(extractor: Extractor, task: Task) -> Iterator[tuple[Counter, Counter]]:
    """The wanted rows and the found ones. With one field, its values are the rows."""

    def counted(records: Sequence[dict]) -> Counter:
        rows = ([record.get(field) or None for field in task.fields] for record in records)
        return Counter(tuple(tuple(c) if isinstance(c, list) else c for c in row) for row in rows)

    for text, records in task.test:
        if len(task.fields) == 1:
            [field] = task.fields
            yield counted(records), counted([{field: value} for value in extractor.values(text)[field]])
        else:
            yield counted(records), counted(extractor.records(text))


def summary(results: Sequence[Result]) -> list[float]:
    """Mean F1, the share that is wholly right, and the median and longest CPU time of learning."""
    scores, seconds = [result.f1 for result in results], [result.seconds for result in results]
    return [mean(scores), scores.count(1) / len(scores), median(seconds), max(seconds)]


def tables(setting: Setting) -> str:
    return scores_in(setting.data, SUITES)


def scores_in(data: Path, suites: Sequence[str]) -> str:
    """The language model's scores are those of its recorded regexes."""
    written = json_lines(data / "model-written.jsonl")
    by_suite = {suite: _results(tasks_of(data, suite)) for suite in suites}
    rows = []
    for suite, results in by_suite.items():
        f1, right, usual, slowest = summary(results)
        model = [each["f1"] for each in written if each["suite"] == suite]
        theirs = f"{mean(model):.3f}; {model.count(1) / len(model):.0%}" if model else ""
        rows.append(
            [f"`{suite}`", len(results), f"{f1:.3f}; {right:.0%}", theirs, f"{usual:.2f}; {slowest:.2f}"]
        )
    header = ["Suite", "Tasks", "F1; wholly right", "A language model's", "CPU s, median; slowest"]
    learned = [result.extractor for result in by_suite["everyday"] if isinstance(result.extractor, Extractor)]
    length = median(len(str(rule)) for each in learned for rule in each.rules.values())
    their_length = median(len(each["regex"]) for each in written if each["suite"] == "everyday")
    portable = sum(_exports(each, "re2") and _exports(each, "rust") for each in learned)
    return (
        f"{table(header, rows)}\n\nOn `everyday` the median regex has {length:.0f} characters (the model's "
        f"{their_length:.0f}), and {portable} rules export to both RE2 and Rust."
    )


def _results(tasks: list[Task]) -> list[Result]:
    # The first run loads the learner.
    return [measured(task) for task in tasks[:1] + tasks][1:]


def _exports(extractor: Extractor, target: str) -> bool:
    try:
        return bool(extractor.export(target))
    except SuchasError:
        return False


def report(tasks: Iterable[Task], with_rows: bool = False) -> None:
    """Prints each task that is not wholly right, and then the figures."""
    results = _results(list(tasks))
    for task, f1, _, extractor in (result for result in results if result.f1 < 1):
        click.echo(f"{f1:.3f} {task.name}: {extractor!r:.300}")
        if with_rows and isinstance(extractor, Extractor):
            for wanted, found in rows_by_document(extractor, task):
                for kind, rows in ("missed", wanted - found), ("extra", found - wanted):
                    click.echo("".join(f"  {kind} {row}\n" for row in list(rows)[:3]), nl=False)
    figures = "F1 {:.3f}, wholly right {:.0%}, CPU s median {:.3f}, slowest {:.2f}"
    click.echo(f"{results[0].task.suite}, {len(results)} tasks: {figures.format(*summary(results))}")


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("suites", nargs=-1, type=click.Choice(SUITES))
@click.option("--only", default="", help="Run the tasks whose names hold this, and show their wrong rows.")
def main(data: Path, suites: tuple[str, ...], only: str) -> None:
    for suite in suites or SUITES:
        report((task for task in tasks_of(data, suite) if only in task.name), with_rows=bool(only))


if __name__ == "__main__":
    main()
