"""Of a long text whose first rows are labelled, learning reads only the opening."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from operator import is_not
from typing import Any

from suchas.comparison import compare_rows
from suchas.labels import Value
from suchas.records.rows import texts_of
from suchas.text.engine import TextEngine
from suchas.text.index import TextIndex
from suchas.text.rows.learn.prose import may_have_rows
from suchas.text.rows.stream import is_of_rows
from suchas.text.rows.template import line_end
from suchas.training import ResolvedExample, Solution, TrainingSet

_READ_BEYOND_LABELS = 40_000


def solved_on_openings(
    training: TrainingSet[Any], solve: Callable[[TrainingSet[Any]], Solution]
) -> tuple[Solution, TrainingSet[Any]]:
    """The whole texts serve if there are no rows, or if the rule misses a labelled one.

    A row far below is cut off where all its values stand higher up too.
    """
    if training.format == "text" and may_have_rows(training):
        short = list(map(_opening, training.examples))
        if any(map(is_not, short, training.examples)):
            solution = solve(openings := replace(training, examples=short))
            if is_of_rows(solution.rule) and all(map(partial(_finds_its_rows, solution), short)):
                return solution, openings
    return solve(training), training


def _finds_its_rows(solution: Solution, example: ResolvedExample[str]) -> bool:
    rows = TextEngine(solution.rule).rows(example.index.region)
    return not compare_rows(example.records, map(texts_of, rows), partial=True).missed


def _opening(example: ResolvedExample[str]) -> ResolvedExample[str]:
    text, labels = example.index.document, example.labels
    if len(text) < 2 * _READ_BEYOND_LABELS or not all(own.partial for own in labels.values()):
        return example
    values = Counter(value for own in labels.values() for value in (*own.wanted, *own.unwanted))
    end = max((_place(example, *each) for each in values.items()), default=0) + _READ_BEYOND_LABELS
    if end >= len(text):
        return example
    index = TextIndex(text[: line_end(text, end)])
    return replace(example, index=index, labels={f: replace(own, index=index) for f, own in labels.items()})


def _place(example: ResolvedExample[str], value: Value, times: int) -> int:
    """Where the text has had the value so many times, or as often as it has it."""
    text = example.index.document
    if value.start is not None or (place := text.find(value.text)) < 0:
        return example.index.places(value)[0][1]  # type: ignore[no-any-return]
    for _ in range(times - 1):
        place = max(place, text.find(value.text, place + 1))
    return place + len(value.text)
