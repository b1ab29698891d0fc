"""The JSON exports of doccano and RegexGenerator, and what all label tools' exports share."""

from collections.abc import Sequence

import msgspec

from suchas.errors import at
from suchas.examples.example import Example
from suchas.examples.readers.json_items import Entry, Item, say_unlabelled, shaped
from suchas.examples.readers.offsets import CODE_POINTS, UTF_16, LabelledText, in_code_points, recounted
from suchas.examples.readers.source import Source
from suchas.examples.readers.spans import LabelledSpan, pinned_fields, trimmed

# RegexGenerator learns one thing, and has no name for it.
_ONLY_FIELD = "value"
_FEW_TEXTS = 5


def example_of(labelled: LabelledText) -> Example:
    text, spans, origin = labelled
    with at(origin):
        fields = trimmed(pinned_fields(text, spans))
    return Example(text, fields, format="text", exhaustive=True, origin=origin)


class _Entity(msgspec.Struct):
    start_offset: int
    end_offset: int
    label: str | int


class _Doccano(msgspec.Struct):
    text: str
    label: list[_Entity | tuple[int, int, str]] = []
    labels: list[_Entity | tuple[int, int, str]] = []
    entities: list[_Entity | tuple[int, int, str]] = []
    annotations: list[_Entity] = []


def is_doccano(item: Item) -> bool:
    return any(isinstance(item.get(key), list) for key in ("label", "labels", "entities", "annotations"))


def read_doccano(entries: Sequence[Entry], source: Source) -> list[Example]:
    # Versions 1.0 to 1.4 count code points. They wrote `annotation_approver`, or `data` for the text.
    is_old = any("annotation_approver" in item or "text" not in item for item, _ in entries)
    texts = [_doccano_text(*entry) for entry in entries]
    # The export does not say which texts anybody has seen. A long run without a label at its end is unseen.
    seen = max((number for number, text in enumerate(texts, 1) if text.spans), default=len(texts))
    if len(texts) - seen > max(seen, _FEW_TEXTS):
        say_unlabelled([text.origin for text in texts[seen:]])
        del texts[seen:]
    return list(map(example_of, recounted(texts, CODE_POINTS if is_old else UTF_16)))


def _doccano_text(item: Item, origin: str) -> LabelledText:
    with at(origin):
        line = shaped({"text": item["data"]} | item if "data" in item else item, _Doccano)
    triples = (
        (span.start_offset, span.end_offset, str(span.label)) if isinstance(span, _Entity) else span
        for span in (*line.label, *line.labels, *line.entities, *line.annotations)
    )
    return LabelledText(line.text, [LabelledSpan(*triple) for triple in triples], origin)


class _Bounds(msgspec.Struct):
    start: int
    end: int


class _Sample(msgspec.Struct):
    string: str
    match: list[_Bounds] = []


def read_regexgenerator(entries: Sequence[Entry], source: Source) -> list[Example]:
    """All that is not a `match` is unwanted, as on that program's command line, so `unmatch` adds nothing."""
    samples = []
    for item, origin in entries:
        with at(origin):
            samples += shaped(item.get("examples"), list[_Sample])
    examples = []
    for number, sample in enumerate(samples, 1):
        spans = [LabelledSpan(bounds.start, bounds.end, _ONLY_FIELD) for bounds in sample.match]
        labelled = LabelledText(sample.string, spans, f"{source.path}, example {number}")
        examples.append(example_of(in_code_points(labelled, UTF_16)))
    return examples
