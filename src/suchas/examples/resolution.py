"""Parsing an example's document, and finding its labels there. Later stages use what is found here."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from suchas.datatypes import TypeName
from suchas.errors import SuchasError, at
from suchas.examples.checks import checked
from suchas.examples.example import Example, Values
from suchas.examples.label_sheet import Sheet
from suchas.examples.typed_labels import checked_types, respell
from suchas.formats import FORMATS
from suchas.labels import Index, Labelled, Value
from suchas.training import ResolvedExample, TrainingSet


def training_set(
    examples: Iterable[Example], types: Mapping[str, str] | None = None, earlier: Mapping[str, str] = {}
) -> TrainingSet[Any]:
    """The examples, once they have proved fit to learn from. `earlier` are the types of a starting rule."""
    examples = checked(examples)
    fields = dict.fromkeys(field for example in examples for field in example.labelled_fields)
    asked = checked_types({field: earlier[field] for field in fields if field in earlier}, fields)
    asked |= checked_types(types, fields)
    sheets = list(map(_sheet, examples))
    found = {field: respell(sheets, field, asked.get(field)) for field in fields}
    return TrainingSet(examples[0].format, list(map(_resolved, sheets)), types=found)


def resolve(example: Example, types: Mapping[str, TypeName] | None = None) -> ResolvedExample[Any]:
    """One example by itself, for a rule with these `types`."""
    sheet = _sheet(example)
    for field in example.labelled_fields:
        respell([sheet], field, (types or {}).get(field))
    return _resolved(sheet)


def _sheet(example: Example) -> Sheet:
    with at(example.origin):
        index = FORMATS[example.format].index(example.document)
    _check_kind_of_pins(example, index)
    return Sheet(example, index)


def _resolved(sheet: Sheet) -> ResolvedExample[Any]:
    """A label that is not in its document, or contradicts another, raises."""
    example, index = sheet.example, sheet.index
    labels = index.resolved({field: _labelled(example, field, index) for field in example.labelled_fields})
    for field, labelled in labels.items():
        for value in set(labelled.wanted).intersection(labelled.unwanted):
            raise SuchasError(
                f"{example.origin}: The {field!r} value {value.text!r:.80} is both wanted and under `not`. "
                "Remove one, or pin each to its place."
            )
    return ResolvedExample(
        example.document,
        index,
        labels,
        example.records,
        example.origin,
        meanings=dict(sheet.meanings),
        flags=sheet.flags,
        is_from_a_table=example.is_from_a_table,
    )


def _labelled(example: Example, field: str, index: Index[Any]) -> Labelled[Any]:
    labels = example.labels(field)
    return Labelled(
        _without_shared_repeats(labels.wanted, Counter(row.get(field) for row in example.records), index),
        labels.unwanted,
        labels.partial,
        index=index,
        origin=example.origin,
        origins=example.value_origins.get(field, {}),
    )


def _check_kind_of_pins(example: Example, index: Index[Any]) -> None:
    wrong = "xpath" if index.pin == "start" else "start"
    for name, values in (*example.fields.items(), *example.unwanted.items()):
        for value in values:
            if getattr(value, wrong) is not None and (wrong == "xpath" or value.xpath is None):
                raise SuchasError(
                    f"{example.origin}: The {name!r} value {value.text!r:.80} is pinned by `{wrong}`, "
                    f"but the document is {example.format}. "
                    f"Pin it by `{index.pin}`, give it unpinned, or set `format`."
                )


def _without_shared_repeats(values: Values, in_rows: Counter[Value | None], index: Index[Any]) -> Values:
    """A table repeats a page's title in each of its rows, though the page has it once."""
    allowed = Counter(values)
    for value, rows in in_rows.items():
        if value and rows > 1:
            there = index.count(value, rows) if value == Value(value.text) else 1
            if there < rows:
                allowed[value] = 1 if rows == in_rows.total() else max(there, 1)
    kept = []
    for value in values:
        allowed[value] -= 1
        if allowed[value] >= 0:
            kept.append(value)
    return tuple(kept)
