"""One labelled document."""

import copy
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from itertools import chain
from typing import Annotated, Any

import msgspec

from suchas.datatypes import TYPES, TypeName
from suchas.errors import SuchasError, unknown_name
from suchas.formats import format_of
from suchas.io.documents import Document, FormatName, document_of
from suchas.labels import Labels, Value
from suchas.records.nesting import flattened, unrepeated

GivenValue = str | int | float | Decimal | date | time | Value | Mapping[str, object]
GivenFields = Mapping[str, GivenValue | Sequence[GivenValue] | None]
Values = tuple[Value, ...]

_TYPES_ASKED: dict[type, TypeName] = {
    bool: "flag",
    Decimal: "number",
    datetime: "datetime",
    date: "date",
    time: "text",
}


class _Pin(msgspec.Struct):
    value: str | int
    start: Annotated[int, msgspec.Meta(ge=0)] | None = None
    xpath: str | None = None


class Example:
    """A document and the values wanted from it.

    A field with `[]` or None has no value here. A field that is not named is not labelled here, unless the
    example is `exhaustive`: then it has no value here either. `partial` (True, or some fields) says that the
    values are only some of those wanted, and `unwanted` lists values that must not be extracted.
    `types` asks for fields' types, as a `bool`, `Decimal`, `date` or `datetime` among the values does.
    A record may hold lists of records, whose fields are then named as in `events[].date`.
    `origin` names the example in messages, and `record_origins` each of its records.
    """

    is_from_a_table = False

    def __init__(
        self,
        document: Document,
        fields: GivenFields | None = None,
        *,
        records: Iterable[Mapping[str, Any]] = (),
        partial: bool | Iterable[str] = False,
        unwanted: GivenFields | None = None,
        format: FormatName | None = None,
        types: Mapping[str, str] | None = None,
        exhaustive: bool = False,
        origin: str = "",
        record_origins: Sequence[str] = (),
    ) -> None:
        self.document = document = document_of(document)
        self.format = format_of(document, format).name
        self.origin = origin
        by_record = list(map(flattened, records))
        records = list(chain.from_iterable(by_record))
        record_origins = [
            origin for origin, some in zip(record_origins, by_record, strict=False) for _ in some
        ]
        rows = list(map(parsed_fields, records))
        self.types = types_asked([fields, *records]) | parsed_types(types)
        # Where a record has a list, its first value is enough to tell the row.
        self.records = tuple({name: next(iter(values), None) for name, values in row.items()} for row in rows)
        self.value_origins: dict[str, dict[Value, str]] = {}
        for record, record_origin in zip(self.records, record_origins, strict=False):
            for name, value in record.items():
                if value:
                    self.value_origins.setdefault(name, {}).setdefault(value, record_origin)
        self.fields = _with_rows(parsed_fields(fields), list(unrepeated(rows)))
        self.unwanted = parsed_fields(unwanted)
        self.partial = _partial_fields(partial, self.labelled_fields)
        self.exhaustive = exhaustive and partial is not True

    @property
    def labelled_fields(self) -> list[str]:
        return list(self.fields | self.unwanted)

    def labels(self, field: str) -> Labels:
        """What this example says of one of its `labelled_fields`."""
        is_partial = field in self.partial or field not in self.fields
        return Labels(self.fields.get(field, ()), self.unwanted.get(field, ()), is_partial)

    def changed(self, **attributes: Any) -> Example:
        """A copy with other attributes. An example itself is never changed: it belongs to the caller."""
        example = copy.copy(self)
        vars(example).update(attributes)
        return example

    def without(self, fields: Sequence[str]) -> Example:
        return self.changed(
            fields={name: values for name, values in self.fields.items() if name not in fields},
            unwanted={name: values for name, values in self.unwanted.items() if name not in fields},
            records=tuple({name: row[name] for name in row if name not in fields} for row in self.records),
        )

    def respelt(self, field: str, spellings: Mapping[Value, Sequence[str]]) -> Example:
        """With other texts for some of a field's values. One listed n times takes n, if it has as many."""
        listed = Counter(self.fields.get(field, ()))

        def respelt(values: Iterable[Any]) -> Values:
            turns: Counter[Value] = Counter()
            found = []
            for value in values:
                if texts := spellings.get(value):
                    turn = turns[value] if len(texts) >= listed[value] else 0
                    turns[value] += 1
                    value = value._replace(text=texts[turn % len(texts)])
                found.append(value)
            return tuple(found)

        def in_field(fields: Mapping[str, Values]) -> dict[str, Values]:
            return {name: respelt(values) if name == field else values for name, values in fields.items()}

        cells = zip(self.records, respelt(row.get(field) for row in self.records), strict=True)
        origins = self.value_origins.get(field, {})
        return self.changed(
            fields=in_field(self.fields),
            unwanted=in_field(self.unwanted),
            records=tuple(row | {field: value} if value else row for row, value in cells),
            value_origins=self.value_origins
            | {field: dict(zip(respelt(origins), origins.values(), strict=True))},
        )

    def __repr__(self) -> str:
        fields = {name: [value.text for value in values] for name, values in self.fields.items()}
        return f"Example({self.document!r:.80}, {fields})"


def field_name(name: str) -> str:
    """The same for names that look the same."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def parsed_fields(given: object) -> dict[str, Values]:
    if given is None:
        return {}
    if not isinstance(given, Mapping) or not all(isinstance(name, str) and name.strip() for name in given):
        raise SuchasError(
            f'Give each value under its field\'s name, as in {{"date": "3 May"}}, not {given!r:.80}.'
        )
    return {field_name(name): _values(name, values) for name, values in given.items()}


def parsed_types(given: object) -> dict[str, TypeName]:
    if not isinstance(given, Mapping | None):
        raise SuchasError(f'`types` gives fields their types, as in {{"due": "date"}}, not {given!r:.80}.')
    for name in (given or {}).values():
        if name not in TYPES:
            raise unknown_name("type", str(name), TYPES)
    return {field_name(str(field)): name for field, name in (given or {}).items()}


def types_asked(rows: Iterable[object]) -> dict[str, TypeName]:
    return {
        field_name(str(field)): name
        for row in rows
        if isinstance(row, Mapping)
        for field, given in row.items()
        for value in (given if isinstance(given, list | tuple) else [given])
        for kind, name in reversed(_TYPES_ASKED.items())
        if isinstance(value, kind)
    }


def _values(field: str, given: object) -> Values:
    given = given.tolist() if hasattr(given, "tolist") else given
    items = given if isinstance(given, list | tuple) and not isinstance(given, Value) else [given]
    plain = (item.tolist() if hasattr(item, "tolist") else item for item in items)
    # NaN and NaT, a frame's empty cells, are not equal to themselves.
    values = (_value(field, item) for item in plain if item is not None and (item == item) is True)
    # A blank string is how a form or a table says "none".
    return tuple(value for value in values if value.text.strip())


def _value(field: str, given: object) -> Value:
    if isinstance(given, Value):
        return given
    if isinstance(given, str):
        return Value(given.strip())
    if isinstance(given, bool | date | time):
        return Value(str(given).lower() if isinstance(given, bool) else given.isoformat())
    if isinstance(given, Decimal):
        return Value(f"{given:f}")
    try:
        parsed = msgspec.convert(given, int | float | _Pin)
    except msgspec.ValidationError as error:
        raise SuchasError(
            f"The {field!r} value {given!r:.80} is not understood ({error}). "
            'Write a string, or pin one with {"value": ..., "start": ...} or {"value": ..., "xpath": ...}.'
        ) from error
    return (
        Value(str(parsed.value), parsed.start, parsed.xpath)
        if isinstance(parsed, _Pin)
        else Value(str(parsed))
    )


def _with_rows(fields: dict[str, Values], rows: Sequence[Mapping[str, Values]]) -> dict[str, Values]:
    """The fields with the rows' values added. A value that is given both ways counts once."""
    for name in dict.fromkeys(name for row in rows for name in row):
        listed = fields.get(name, ())
        in_rows = tuple(value for row in rows for value in row.get(name, ()))
        if name not in fields or not Counter(in_rows) <= Counter(listed):
            fields[name] = (*in_rows, *(Counter(listed) - Counter(in_rows)).elements())
    return fields


def _partial_fields(partial: bool | Iterable[str], labelled: list[str]) -> frozenset[str]:
    if not isinstance(partial, Iterable):
        return frozenset(labelled if partial else ())
    return frozenset(field_name(str(name)) for name in ([partial] if isinstance(partial, str) else partial))
