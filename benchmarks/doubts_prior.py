"""Fits the chance that a rule is wrong at a spot: `python -m benchmarks.doubts_prior DATA`.

Rules are learned from few examples, and each spot in the other documents is set beside their labels. The
tasks are ours, the 23 text tasks and the sites. The six suites are left out, since they are the measure.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.fit import Group, Problem, Settings, write_weights
from benchmarks.protocol import rotated, site, sites, text_task, text_tasks
from benchmarks.suites import Task, written_tasks
from benchmarks.tasks import forms, notices, responses, rows
from suchas import Example, Extractor, SuchasError
from suchas.doubts.review import survey_of
from suchas.doubts.sample import Sample
from suchas.doubts.spot import WEIGHTS, Spot, named_for
from suchas.examples.resolution import training_set
from suchas.examples.unlabelled import sample_of
from suchas.io.documents import Document
from suchas.learner import learn_from
from suchas.spellings import plain

_POOL = 150
# Documents with values, and without: someone who labels what is suggested meets both.
_TEXTS_SHOWN = (1, 0), (2, 1), (2, 4), (4, 0), (5, 2)
# The tasks with blank examples happen to be the hard ones, which would turn these signs round.
_CEILINGS = {
    f"{domain}gap: {name}": most
    for domain in ("", "text ", "rows ", "tree ", "list ", "json ")
    for name, most in (("an example lacks it", -0.5), ("blank examples", 0.0))
}
# Too few tasks have a field with no labelled value, or replies in JSON that nobody labelled, to fit the first
# two. Most tasks want every value of a document, where a table has room for one.
_SET_BY_HAND = {
    "gap: new markup names it": 6.0,
    "json untaken: rivals differ": 2.5,
    "text taken: a form's second value": 3.0,
}


class Lesson(NamedTuple):
    """Examples to learn from, and further ones whose labels are hidden."""

    task: str
    shown: Sequence[Example]
    hidden: Sequence[Example]


def lessons(data: Path) -> Iterator[Lesson]:
    written = [
        task for path in sorted(Path(rows.__file__).parent.glob("*.jsonl")) for task in written_tasks(path)
    ]
    for task in (*written, *rows.tasks(), *notices.tasks(range(2)), *responses.tasks(0), *responses.tasks(1)):
        yield lesson_of(task)
        if not task.first_rows:
            # The learners' own weights were fitted on the first split, so it flatters them.
            yield lesson_of(task._replace(train=task.test[:3], test=[*task.train, *task.test[3:]]))
    yield from map(lesson_of, forms.tasks())
    for name in text_tasks(data):
        for split, (filled, blank) in enumerate(_TEXTS_SHOWN):
            examples = rotated(text_task(data, name), split)
            shown = [
                *[example for example in examples[_POOL:] if any(example.fields.values())][:filled],
                *[example for example in examples[_POOL:] if not any(example.fields.values())][:blank],
            ]
            yield Lesson(name, shown, examples[:_POOL])
    for name in sites(data):
        for split, count in enumerate((1, 1, 2)):
            examples = rotated(site(data, name), 2 * split)
            yield Lesson(name, examples[:count], examples[count:])


def lesson_of(task: Task) -> Lesson:
    return Lesson(task.name, task.examples(), list(map(task.labelled, task.test)))


def groups_of(lesson: Lesson) -> list[Group]:
    """A spot is a choice of two: the rule is wrong there, or it is not."""
    try:
        training = training_set(lesson.shown)
        extractor = learn_from(training, workers=1, progress=False)
    except SuchasError:
        return []
    sample = Sample(extractor, sample_of([example.document for example in lesson.hidden]))
    survey = survey_of(extractor, replace(training, documents=sample.documents), sample, [])
    labels = {example.document: example.fields for example in lesson.hidden}
    judged = []
    for candidate in survey.candidates.values():
        found = _values(extractor, candidate.document, survey.domain)
        for spot in candidate.spots.values():
            if (wanted := labels[candidate.document].get(spot.field)) is not None:
                is_wrong = _is_wrong(spot, [value.text for value in wanted], found)
                features = {
                    each: amount
                    for name, amount in survey.features(spot).items()
                    for each in named_for(survey.domain, spot.standing, name)
                }
                judged.append((features, is_wrong))
    # A long document must not outweigh the many short ones.
    weight = min(1, (10 / max(len(judged), 1)) ** 0.75)
    return [Group(lesson.task, [features, {}], [int(wrong), 1 - wrong], weight) for features, wrong in judged]


def _values(extractor: Extractor, document: Document, domain: str) -> Mapping[str, Sequence[str]]:
    """As they are labelled: in a task of rows, a heading stands once for each row."""
    if domain in ("text", "tree"):
        return extractor.engine.values(document)
    records = extractor.engine.records(document)
    return {field: [row[field] for row in records if row.get(field)] for field in extractor.fields}


def _is_wrong(spot: Spot, wanted: Sequence[str], found: Mapping[str, Sequence[str]]) -> bool:
    labelled, taken = Counter(map(plain, wanted)), Counter(map(plain, found[spot.field]))
    text = plain(spot.place.value) if spot.place else ""
    if spot.standing == "taken":
        return text in taken - labelled
    if not text or "a row" in spot.signs:
        return bool(labelled - taken)
    return any(value in text or (spot.standing == "untaken" and text in value) for value in labelled - taken)


def fitted(groups: Sequence[Group]) -> dict[str, float]:
    return (
        Problem(groups, Settings(penalty=0.5, sparsity=0.2, least_tasks=5, ceilings=_CEILINGS)).fitted()
        | _SET_BY_HAND
    )


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    write_weights(fitted([group for lesson in lessons(data) for group in groups_of(lesson)]), WEIGHTS)


if __name__ == "__main__":
    main()
