"""What the learner for pages is shown when its weights are fitted, and what it is then scored on."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import suchas
from benchmarks import protocol, suites
from benchmarks.made_pages import detail_tasks, made_tasks
from benchmarks.pages import first_values
from benchmarks.tasks import notices, responses
from suchas import Example, SuchasError
from suchas.tree.page import Page, parse_page
from suchas.tree.preorder import squeeze

MADE_LISTS, MADE_DETAILS, WRITTEN = range(1000, 1150), range(1000, 1060), range(1000, 1003)
_TEST_PAGES = 14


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
            yield from _with_a_refusal(Lesson(name, train[:1], pages, values, 1.0), test)
            if split % 2:
                yield Lesson(name, train[:3], pages, values, 1.0)
            if split % 2 and lists:
                columns = [[value.text for value in train[0].fields.get(field, ())] for field in lists]
                rows = zip(*columns, strict=True) if len(set(map(len, columns))) == 1 else ()
                records = [dict(zip(lists, row, strict=True)) for row in rows]
                examples_in_part = [first_values(one, lists) for one in train[:split]]
                yield Lesson(name, examples_in_part, pages, values, 1.0, records)
    for task in row_tasks(data):
        try:
            pages = [parse_page(sample.text, task.format) for sample in task.test]
        except SuchasError:
            continue
        values = [
            {f: {squeeze(r[f]) for r in one.records if r.get(f)} for f in task.fields} for one in task.test
        ]
        # A written task is held out with all its seeds.
        name = task.name.rpartition(" ")[0] if task.suite == "written" else task.name
        yield Lesson(name, task.examples(), pages, values, weight_of(task), task.train[0].records)


def _with_a_refusal(lesson: Lesson, test: Sequence[Example]) -> Iterator[Lesson]:
    """The lesson again, after the first wrong value that its rule finds is rejected."""
    extractor = suchas.learn(lesson.examples, workers=1, progress=False)
    for example, wanted in zip(test, lesson.values, strict=True):
        for field, texts in extractor.values(example.document).items():
            if wrong := [text for text in texts if field in wanted and squeeze(text) not in wanted[field]]:
                refusal = Example(
                    example.document, unwanted={field: wrong[:1]}, partial=True, format=example.format
                )
                yield lesson._replace(examples=[*lesson.examples, refusal])
                return


def row_tasks(data: Path) -> list[suites.Task]:
    # Every third listing is left out, to measure by.
    real = (suites.tasks_of(data, suite) for suite in ("listings", "json"))
    written = (*notices.tasks(WRITTEN), *(task for seed in WRITTEN for task in responses.tasks(seed)))
    fitted_on = (task for tasks in real for number, task in enumerate(tasks) if number % 3 < 2)
    return [*fitted_on, *written, *made_tasks(MADE_LISTS), *detail_tasks(MADE_DETAILS)]


def weight_of(task: suites.Task) -> float:
    return {"made": 0.3, "written": 0.5}.get(task.suite, 1.5)
