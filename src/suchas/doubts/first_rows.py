"""Whether a table's few rows for a document are all that is wanted from it, or only a beginning.

A table has no way to say `partial`, and people type three rows of a thousand. So the rule is first learned as
if the rows were partial, and what it then finds in their own documents decides.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

import msgspec

from suchas.comparison import compare_rows
from suchas.extractor import Extractor
from suchas.formats import FORMATS, TEXT
from suchas.records.rows import Row, texts_of
from suchas.text.rows.stream import is_of_rows
from suchas.training import ResolvedExample, TrainingSet

# Whoever types more rows than this for one document is listing them all.
_MOST_TYPED = 12
# One more row may be a total.
_FEWEST_MORE = 2
_FOUND_FOR_EACH_TYPED = 4
_BLANK_LINE = re.compile(r"\n\s*\n")


class _Found(NamedTuple):
    """Of the rows that the rule finds in an example: the first that are typed ones, and what follows them."""

    typed: int
    leading: int
    rows: int
    goes_on: bool

    @property
    def is_a_beginning(self) -> bool:
        return self.goes_on and self.leading == self.typed <= self.rows - _FEWEST_MORE

    @property
    def is_a_sample(self) -> bool:
        """Rows from here and there; or the first, and some that were added to mend the rule."""
        is_mended = self.goes_on and 2 * self.leading > self.typed and self.rows >= self.typed + _FEWEST_MORE
        return is_mended or self.rows >= _FOUND_FOR_EACH_TYPED * self.typed


def learned_as_meant(
    training: TrainingSet[Any], learn: Callable[[TrainingSet[Any]], Extractor]
) -> tuple[Extractor, TrainingSet[Any]]:
    """The rule, and the examples as they were read for it."""
    listed = [each for each in training.examples if each.records[1:]]
    is_open = all(each.is_from_a_table and not each.is_partial for each in training.examples)
    if not (is_open and listed) or any(len(each.records) > _MOST_TYPED for each in listed):
        return learn(training), training
    partial = replace(training, examples=list(map(_as_partial, training.examples)))
    extractor = copy(learn(partial))
    if extractor.report.stopped:
        return extractor, partial
    found = [_found(extractor, each) for each in listed]
    if not all(each.is_a_beginning or each.is_a_sample for each in found):
        return learn(training), training
    # Rows from here and there may be a selection, such as the items on sale. A rule for rows of text keeps
    # to a selection by itself.
    if not all(each.is_a_beginning for each in found) and not is_of_rows(extractor.saved.rule):
        complete = learn(training)
        if not _lists_its_examples(complete):
            return complete, training
    typed, rows = sum(each.typed for each in found), sum(each.rows for each in found)
    note = f"The {typed} typed rows are taken as examples of {rows:,} such rows."
    extractor.report = msgspec.structs.replace(extractor.report, notes=(note,))
    return extractor, partial


def _as_partial(example: ResolvedExample[Any]) -> ResolvedExample[Any]:
    """A row of empty cells still says that its document has nothing."""
    if not example.records:
        return example
    return replace(example, labels={name: replace(own, partial=True) for name, own in example.labels.items()})


def _found(extractor: Extractor, example: ResolvedExample[Any]) -> _Found:
    rows = list(extractor.engine.rows(example.index.region))
    records = example.records
    leading = len(list(takewhile(lambda row: compare_rows(records, [texts_of(row)], True).right, rows)))
    leading = min(leading, len(records))
    goes_on = 1 < leading < len(rows) and _goes_on(
        rows[: leading + 1], example, FORMATS[extractor.format] is TEXT
    )
    return _Found(len(records), leading, len(rows), goes_on)


def _goes_on(rows: Sequence[Row], example: ResolvedExample[Any], is_text: bool) -> bool:
    """Whether the last row follows as closely as the others do, or opens the next heading's rows."""
    first, *_, before, last = rows
    if any(
        cell and cell == before.get(name) and last.get(name, cell) != cell for name, cell in first.items()
    ):
        return True
    *earlier, latest = _breaks(rows, example, is_text)
    return latest <= max(earlier)


def _breaks(rows: Sequence[Row], example: ResolvedExample[Any], is_text: bool) -> Iterator[int]:
    """How far each row is from the next: by a blank line, or by the height of the node that holds both."""
    for pair in pairwise(rows):
        one, other = ([trace.match for cell in row.values() for trace in cell] for row in pair)
        if is_text:
            start, end = (max(match.start or 0 for match in matches) for matches in (one, other))
            yield bool(_BLANK_LINE.search(example.index.shown, start, end))
        else:
            paths = [(match.xpath or "").split("/") for match in (*one, *other)]
            yield -len(list(takewhile(lambda steps: len(set(steps)) == 1, zip(*paths, strict=False))))


def _lists_its_examples(extractor: Extractor) -> bool:
    """Whether it found nothing that sets the rows apart, and so fails, or names them one by one."""
    fields = extractor.saved.fields.values()
    return bool(extractor.report.mistakes) or 2 * sum(len(each.coverage) > 1 for each in fields) > len(fields)
