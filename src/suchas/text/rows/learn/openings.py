"""Of a long text whose first rows are labelled, learning reads only the opening."""

from collections import Counter
from dataclasses import replace

from suchas.labels import Value
from suchas.text.index import TextIndex
from suchas.text.rows.template import line_end
from suchas.training import ResolvedExample, TrainingSet

_READ_BEYOND_LABELS = 40_000


def openings_of(training: TrainingSet[str]) -> TrainingSet[str]:
    """The same object if no text is cut. A row far below is lost if all its values stand higher up too."""
    examples = list(map(_opening, training.examples))
    is_cut = any(cut is not whole for cut, whole in zip(examples, training.examples, strict=True))
    return replace(training, examples=examples) if is_cut else training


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
