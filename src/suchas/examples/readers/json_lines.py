"""Our own JSON Lines, of which Prodigy's export is a case."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

import msgspec

from suchas.datatypes import TYPES
from suchas.errors import SuchasError, at
from suchas.examples.example import Example, GivenFields, parsed_fields, types_asked
from suchas.examples.readers.json_items import Entry, Item, shaped
from suchas.examples.readers.source import Source
from suchas.examples.readers.spans import LabelledSpan, pinned_fields
from suchas.io.documents import Document, FormatName, is_mail, read_text, text_as_saved
from suchas.labels import Value

LABEL_KEYS = ("fields", "spans", "records", "not")


class _Span(msgspec.Struct):
    start: int
    end: int
    label: str
    text: str | None = None
    answer: str | None = None


class _Line(msgspec.Struct):
    text: str | None = None
    file: str | None = None
    format: FormatName | None = None
    fields: dict[str, Any] | None = None
    spans: list[_Span] | None = None
    records: list[dict[str, Any]] | None = None
    partial: bool | list[str] | None = None
    types: Any = None
    unwanted: dict[str, Any] | None = msgspec.field(default=None, name="not")


def read_lines(entries: Sequence[Entry], source: Source) -> list[Example]:
    examples = []
    for item, origin in entries:
        with at(origin):
            examples.append(_example(item, origin, source))
    return examples


def _example(item: Item, origin: str, source: Source) -> Example:
    line = shaped(item, _Line)
    document = _document(line, source)
    has_values = bool(line.fields or line.unwanted) or line.records is not None
    # Prodigy leaves `spans` out of an accepted text in which nothing was marked.
    by_position = line.spans is not None or (item.get("answer") == "accept" and not has_values)
    if not (by_position or has_values):
        raise _labels_nothing(item)
    spans = line.spans or []
    # A yes or no to single spans says nothing of the rest of the text.
    is_yes_or_no = any(span.answer or item.get("_view_id") in ("ner", "spans") for span in spans)
    accepted = [span for span in spans if span.answer not in ("reject", "ignore")]
    rejected = [span for span in spans if span.answer == "reject"]
    return Example(
        document,
        _repinned(_with_spans(line.fields, accepted, document), document),
        records=line.records or (),
        partial=line.partial or is_yes_or_no,
        unwanted=_repinned(_with_spans(line.unwanted, rejected, document), document),
        format=line.format or source.format or ("text" if by_position else None),
        types=types_asked([line.fields]) | _types(line.types),
        exhaustive=by_position or line.records == [],
        origin=origin,
    )


def _types(given: object) -> dict[str, str]:
    """Other programs have keys of this name too, which are ignored like any other."""
    return {field: name for field, name in given.items() if name in TYPES} if isinstance(given, dict) else {}


def _with_spans(given: GivenFields | None, spans: Sequence[_Span], document: Document) -> GivenFields | None:
    """Where a given value repeats a span's text, the two are one value."""
    if not spans:
        return given
    labelled = (LabelledSpan(span.start, span.end, span.label, span.text) for span in spans)
    fields = pinned_fields(text_as_saved(document), labelled)
    for name, values in parsed_fields(given).items():
        pinned = fields.setdefault(name, [])
        repeats = {*pinned, *(Value(value.text) for value in pinned)}
        pinned += [value for value in values if value not in repeats]
    return fields


def _repinned(given: GivenFields | None, document: Document) -> GivenFields | None:
    """Mail is read decoded, but label tools and earlier releases count offsets in the file as it is saved."""
    if not (given and is_mail(document)):
        return given
    saved, decoded = text_as_saved(document), read_text(document)

    def moved(value: Value) -> Value:
        text, start, _ = value
        if start is None or decoded.startswith(text, start) or not saved.startswith(text, start):
            return value
        starts = [found.start() for found in re.finditer(re.escape(text), decoded)]
        rank = saved.count(text, 0, start)
        return Value(text, starts[rank] if rank < len(starts) else None)

    return {name: list(map(moved, values)) for name, values in parsed_fields(given).items()}


def _document(line: _Line, source: Source) -> Document:
    if line.text is not None:
        return line.text
    if line.file is None:
        raise SuchasError('The example has no document. Add "text", or "file" with its path.')
    return source.document(line.file)


def _labels_nothing(item: Item) -> SuchasError:
    for key in item.keys() - LABEL_KEYS:
        for meant in get_close_matches(key.lower(), LABEL_KEYS, n=1, cutoff=0.75):
            return SuchasError(f"The example labels nothing. Did you mean {meant!r} for the key {key!r}?")
    return SuchasError(
        'The example labels nothing. Add "fields": {"name": "value"}, '
        "with [] for a field that has no value here."
    )
