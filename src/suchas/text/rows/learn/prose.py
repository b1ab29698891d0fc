"""Whether labelled values stand in rows that a program laid out, or in prose, which has none."""

import re
from collections.abc import Sequence
from itertools import pairwise

from suchas.labels import Labelled
from suchas.text.rows.learn.alignment import aligned, delimited
from suchas.text.rows.learn.row import Row
from suchas.text.rows.template import line_end
from suchas.training import TrainingSet

_SENTENCE = re.compile(r"(?<![\w/.-])[^\W\d_]+,? [^\W\d_A-Z]+ ")
_KEYED = re.compile(r'(?:\w=|": ?)"?$')
_STAMP = re.compile(r"\d:\d\d:\d\d|^\W*\d[\d/.-]{5}")


def may_have_rows(training: TrainingSet[str]) -> bool:
    """By the number of labels alone. One value of each field in a document of many lines is no row."""
    if any(example.labels.keys() != training.labels.keys() for example in training.examples):
        return False
    values = [labelled.wanted for own in training.labels.values() for labelled in own]
    fields = sum(any(labelled.wanted for labelled in own) for own in training.labels.values())
    if all(example.is_one_line for example in training.examples):
        return fields > 1 and all(len(own) <= 1 for own in values)
    if any("\n" in value.text for own in values for value in own):
        return all(_ends_a_line(labelled) for own in training.labels.values() for labelled in own)
    has_records = any(example.records for example in training.examples)
    return (fields > 1 or has_records) and any(len(own) > 1 for own in values)


def _ends_a_line(labelled: Labelled[str]) -> bool:
    """Whether each value of several lines does, as one that runs to the next record must."""
    ends = (labelled.index.places(value)[0][1] for value in labelled.wanted if "\n" in value.text)
    return not any(labelled.document[end : line_end(labelled.document, end)].strip() for end in ends)


def is_prose(rows: Sequence[Row], are_lines: bool) -> bool:
    lines = [row.text[row.start : row.end] for row in rows]
    if not are_lines:
        return False
    if delimited(rows) or all(_STAMP.search(line[:60]) for line in lines):
        return False
    if all(_KEYED.search(row.text[:start]) for row in rows for start, _ in row.cells.values()):
        return False
    gaps = [
        row.text[end:start]
        for row in rows
        for (_, end), (start, _) in pairwise([(0, row.start), *sorted(row.cells.values())])
    ]
    return any(map(_SENTENCE.search, gaps)) or not aligned(rows, [row.start for row in rows])
