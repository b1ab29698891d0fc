"""Whether the rows that a rule finds go on from the few that are listed for a document."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

from suchas.comparison import compare_rows
from suchas.extractor import Extractor
from suchas.formats import FORMATS, TEXT
from suchas.prefixes import shared_start
from suchas.records.rows import Row, texts_of
from suchas.training import ResolvedExample, TrainingSet

# Whoever types more rows than this for one document is listing them all.
_MOST_TYPED = 12
_USUALLY_TYPED = 3
_FOUND_FOR_EACH_TYPED = 4
_BLANK_LINE = re.compile(r"\n\s*\n")


class Found(NamedTuple):
    """Of the rows that the rule finds in an example: the first that are typed ones, and what follows them."""

    typed: int
    leading: int
    rows: int
    goes_on: bool
    fewest_more: int

    @property
    def is_whole(self) -> bool:
        return self.leading == self.typed == self.rows

    @property
    def is_a_beginning(self) -> bool:
        return self.goes_on and self.leading == self.typed <= self.rows - self.fewest_more

    @property
    def is_mended(self) -> bool:
        """The first rows, and some that were added to mend the rule."""
        return self.goes_on and 2 * self.leading > self.typed and self.rows >= self.typed + self.fewest_more

    @property
    def is_a_small_part(self) -> bool:
        return self.rows >= _FOUND_FOR_EACH_TYPED * self.typed


def may_be_partial(training: TrainingSet[Any]) -> bool:
    """In a page, `records` that do not say `partial` can ask for the first few items."""
    examples, is_text = training.examples, FORMATS[training.format] is TEXT
    return any(each.records[1:] for each in examples) and all(
        (each.is_from_a_table or is_text) and _is_open(each) for each in examples
    )


def are_beginnings(extractor: Extractor, examples: Iterable[ResolvedExample[Any]]) -> bool:
    """Whether the rule goes on from each table's first rows. Scattered rows may be a selection."""
    has_rows = False
    for example in examples:
        if not (example.is_from_a_table and _is_open(example)):
            return False
        if example.records[1:]:
            found = found_in(extractor, example)
            if not (found.is_whole or found.is_a_beginning or found.is_mended):
                return False
            has_rows |= not found.is_whole
    return has_rows


def _is_open(example: ResolvedExample[Any]) -> bool:
    return not example.is_partial and len(example.records) <= _MOST_TYPED


def as_partial(example: ResolvedExample[Any]) -> ResolvedExample[Any]:
    """A row of empty cells still says that its document has nothing."""
    if not example.records:
        return example
    return replace(example, labels={name: replace(own, partial=True) for name, own in example.labels.items()})


def found_in(extractor: Extractor, example: ResolvedExample[Any]) -> Found:
    rows = list(extractor.engine.rows(example.index.region))
    records = example.records
    leading = len(list(takewhile(lambda row: compare_rows(records, [texts_of(row)], True).right, rows)))
    leading = min(leading, len(records))
    goes_on = 1 < leading < len(rows) and _goes_on(
        rows[: leading + 1], example, FORMATS[extractor.format] is TEXT
    )
    # One more row may be a total, but a rule for rows of text has kept those out.
    one_is_enough = len(records) <= _USUALLY_TYPED and extractor.engine.is_of_rows
    return Found(len(records), leading, len(rows), goes_on, 1 if one_is_enough else 2)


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
            yield -len(shared_start(paths))
