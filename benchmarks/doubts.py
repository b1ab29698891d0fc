"""Whether wrong rules raise doubts and right ones do not, and what a correction does.

`python -m benchmarks.doubts DATA SUITE...` prints the tasks behind each figure.
"""

from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import click

import suchas
from benchmarks import blind
from benchmarks.protocol import Setting, table
from benchmarks.suites import SUITES, Task, f1_of, measured, rows_by_document, tasks_of
from suchas import Example, Extractor, SuchasError

_SUITES = SUITES[:5]
_POOR, _HARM = 0.9, 0.02
_CORRECTIONS = 3


class Course(NamedTuple):
    """F1 at first and after each correction, and the first rule's doubts. A refusal counts as a doubt."""

    task: Task
    scores: list[float]
    doubts: list[str]

    @property
    def harms(self) -> list[bool]:
        return [after < before - _HARM for before, after in zip(self.scores, self.scores[1:], strict=False)]


def course_of(task: Task, corrections: int = _CORRECTIONS) -> Course:
    """A correction adds the first test document that is wrong, and starts from the last rule."""
    documents = [sample.text for sample in task.test]
    _, f1, _, extractor = measured(task, documents=documents)
    if not isinstance(extractor, Extractor):
        return Course(task, [f1], [str(extractor)])
    course = Course(task, [f1], [doubt for doubts in extractor.report.doubts.values() for doubt in doubts])
    examples = task.examples()
    while course.scores[-1] < 1 and len(course.scores) <= corrections:
        rows = zip(task.test, rows_by_document(extractor, task), strict=True)
        wrong = next(sample for sample, (wanted, found) in rows if wanted != found)
        if task.first_rows:
            records = [{field: record.get(field) for field in task.fields} for record in wrong.records]
            examples = [example for example in examples if example.document != wrong.text]
            examples.append(Example(wrong.text, records=records, format=task.format))
        else:
            examples.append(task.labelled(wrong))
        try:
            extractor = suchas.learn(
                examples, documents=documents, start=extractor, workers=1, progress=False
            )
        except SuchasError:
            break
        course.scores.append(f1_of(extractor, task))
    return course


def figures(courses: Sequence[Course]) -> list[str]:
    shares = (
        [course.scores[0] < _POOR for course in courses],
        [course.scores[0] < _POOR and not course.doubts for course in courses],
        [bool(course.doubts) for course in courses if course.scores[0] == 1],
        [course.scores[-1] == 1 for course in courses if not course.task.first_rows],
        [harm for course in courses for harm in course.harms],
    )
    return [f"{mean(each):.1%} ({sum(each)} of {len(each)})" if each else "" for each in shares]


_HEADER = "Under 0.9", "Under 0.9 with no doubt", "Right with a doubt", "Right in three corrections", "Harm"


def tables(setting: Setting) -> str:
    courses = {suite: list(map(course_of, tasks_of(setting.data, suite))) for suite in _SUITES}
    courses["All"] = [course for each in courses.values() for course in each]
    held_out = (task for suite in blind.SUITES for task in tasks_of(blind.TASKS, suite))
    courses["The blind tasks"] = list(map(course_of, held_out))
    return table(["Suite", *_HEADER], [[suite, *figures(each)] for suite, each in courses.items()])


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("suites", nargs=-1, type=click.Choice(SUITES))
@click.option("--corrections", default=_CORRECTIONS)
def main(data: Path, suites: tuple[str, ...], corrections: int) -> None:
    courses = [course_of(task, corrections) for suite in suites or _SUITES for task in tasks_of(data, suite)]
    for task, scores, doubts in courses:
        if scores != [1] or doubts:
            course = " ".join(f"{score:.2f}" for score in scores)
            click.echo(f"{task.suite} {task.name}: {course}. {doubts[0] if doubts else 'No doubt.':.200}")
    click.echo("\n".join(map(": ".join, zip(_HEADER, figures(courses), strict=True))))


if __name__ == "__main__":
    main()
