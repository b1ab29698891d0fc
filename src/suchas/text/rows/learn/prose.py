"""Whether labelled values stand in rows that a program laid out, or in prose, which has none."""

import re
from collections.abc import Sequence
from enum import Enum, auto

from suchas.labels import Labelled
from suchas.text.rows.learn.alignment import aligned, delimited
from suchas.text.rows.learn.row import Row
from suchas.text.rows.template import line_end
from suchas.training import TrainingSet

_SENTENCE = re.compile(r"(?<![\w/.-])[^\W\d_]{2,},? [^\W\d_A-Z]+ ")
_KEYED = re.compile(r'(?:\w=|": ?)"?$')
_STAMP = re.compile(r"\d:\d\d:\d\d|^\W*\d[\d/.-]{5}")


class Wording(Enum):
    NONE = auto()
    FIXED = auto()
    """The same sentence each time. Only other documents can show whether a program wrote it."""
    FREE = auto()


def may_have_rows(training: TrainingSet[str]) -> bool:
    """By the labels alone. One value of each field in a document of many lines is no row."""
    if any(example.labels.keys() != training.labels.keys() for example in training.examples):
        return False
    every = [labelled for own in training.labels.values() for labelled in own]
    fields = sum(any(labelled.wanted for labelled in own) for own in training.labels.values())
    has_repeats = any(len(labelled.wanted) > 1 for labelled in every)
    if all(example.is_one_line for example in training.examples):
        return fields > 1 and not has_repeats
    if any("\n" in value.text for labelled in every for value in labelled.wanted):
        return all(map(_ends_a_line, every))
    return has_repeats and (fields > 1 or any(example.records for example in training.examples))


def _ends_a_line(labelled: Labelled[str]) -> bool:
    """Whether each value of several lines does, as one that runs to the next record must."""
    ends = (labelled.index.places(value)[0][1] for value in labelled.wanted if "\n" in value.text)
    return not any(labelled.document[end : line_end(labelled.document, end)].strip() for end in ends)


def wording_of(rows: Sequence[Row], are_lines: bool) -> Wording:
    if delimited(rows) or all(_STAMP.search(row.content[:60]) for row in rows):
        return Wording.NONE
    gaps: dict[str, list[str]] = {}
    for row in rows:
        for name, gap in row.gaps.items():
            gaps.setdefault(name, []).append(gap)
    if all(_KEYED.search(gap) for own in gaps.values() for gap in own):
        return Wording.NONE
    worded = [
        own for own in gaps.values() if any(_SENTENCE.search(gap) and "  " not in gap.lstrip() for gap in own)
    ]
    free = sum(len({re.sub(r"\S*\d\S*", "", gap) for gap in own}) > 1 for own in worded)
    if not are_lines:
        return Wording.FREE if 2 * free >= len(gaps) else Wording.NONE
    if free or not aligned(rows):
        return Wording.FREE
    return Wording.FIXED if worded else Wording.NONE
