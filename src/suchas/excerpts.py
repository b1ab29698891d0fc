"""Learning from the first rows of a long page, feed or response on an excerpt, and checking on all of it."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from suchas.errors import SuchasError
from suchas.examples.example import Example
from suchas.extractor import Extractor
from suchas.formats import FORMATS
from suchas.io.documents import Document
from suchas.spellings import plain
from suchas.training import ResolvedExample, TrainingSet

_MOST_VALUES = 200


def learned_on_excerpts(
    examples: Sequence[Example], learn: Callable[[Sequence[Example]], tuple[Extractor, TrainingSet[Any]]]
) -> Extractor:
    """The whole documents serve if the labels are read as complete, or the rule misses one of them."""
    with suppress(SuchasError):
        short = list(map(_shortened, examples))
        if cut := [n for n, example in enumerate(examples) if short[n] is not example]:
            extractor, training = learn(short)
            report = extractor.report
            is_partial = all(own.partial for n in cut for own in training.examples[n].labels.values())
            if report.stopped:
                return extractor
            if is_partial and not report.mistakes and not (report.rows and report.rows.missed):
                notes = [_check(extractor, examples[n].document, training.examples[n]) for n in cut]
                if all(notes):
                    extractor.report = replace(report, notes=tuple(notes))
                    return extractor
    return learn(examples)[0]


def _shortened(example: Example) -> Example:
    if not (example.partial or example.records[1:]):
        return example
    texts = [
        value.text for values in (*example.fields.values(), *example.unwanted.values()) for value in values
    ]
    excerpt = len(texts) <= _MOST_VALUES and FORMATS[example.format].excerpt(example.document, texts)
    return example.changed(document=excerpt) if excerpt else example


def _check(extractor: Extractor, whole: Document, excerpt: ResolvedExample[Any]) -> str:
    """A note on the whole document. It is empty if a label is missed there: cutting shifts positions."""
    values, rows = extractor.engine.found(whole, in_records=True)
    for field, labels in excerpt.labels.items():
        found = set(values.get(field, ()))
        missed = {plain(value.text) for value in labels.wanted if value.text not in found}
        if missed and not missed.issubset(map(plain, found)):
            return ""
    gaps = Counter(field for row in rows for field, value in row.items() if value is None)
    lacking = "".join(f" {count:,} lack {field!r}." for field, count in gaps.items())
    return f"{excerpt.origin}: The labels are taken as examples of {len(rows):,} such rows.{lacking}"
