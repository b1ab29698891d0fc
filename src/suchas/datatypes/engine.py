"""A rule with its types: what the engine finds, converted, and the flags beside it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any, cast

from suchas.datatypes import TypeName
from suchas.datatypes.addresses import Url, base_of, checked_base
from suchas.datatypes.dates import Date, DateTime
from suchas.datatypes.flags import Answer, Flag
from suchas.datatypes.notation import ConversionError, Notation
from suchas.datatypes.numbers import Number
from suchas.errors import SuchasError
from suchas.formats import Format
from suchas.io.documents import Document, address_of
from suchas.matches import Match, Rule
from suchas.records.engine import Engine
from suchas.records.nesting import nested

FieldType = Number | Date | DateTime | Url | Flag | Answer
Columns = dict[str, Sequence[Sequence[Any]]]
Record = dict[str, Any]


def name_of(type: FieldType | None) -> TypeName:
    return cast(TypeName, type.__struct_config__.tag) if type else "text"


class TypedEngine:
    """`types` leaves the text fields out. `base_url` serves documents that have no address of their own."""

    def __init__(
        self,
        engine: Engine,
        format: Format,
        fields: Iterable[str],
        types: Mapping[str, FieldType],
        base_url: str | None = None,
    ) -> None:
        self.engine = engine
        self.format = format
        self.fields = list(fields)
        self.types = types
        self.base_url = base_url
        self.flags = {field: type for field, type in types.items() if isinstance(type, Flag)}

    def at(self, base_url: str | None) -> TypedEngine:
        if base_url is None:
            return self
        return TypedEngine(self.engine, self.format, self.fields, self.types, checked_base(base_url))

    @cached_property
    def rules(self) -> Mapping[str, Rule]:
        rules = {**self.engine.rules, **{field: flag.rule for field, flag in self.flags.items()}}
        return {field: rules[field] for field in self.fields}

    def matches(self, document: Document) -> list[Match]:
        """A flag's match is the first text that raises it."""
        matches = self.engine.matches(document)
        if not self.flags:
            return matches
        text, is_text = self.format.shown(document), self.format.kind == "text"
        for field, flag in self.flags.items():
            for start, end in islice(flag.rule.spans(text), 1):
                matches.append(Match(field, text[start:end], *((start, end) if is_text else (None, None))))
        return sorted(matches, key=lambda match: match.start or 0) if is_text else matches

    def values(self, document: Document) -> dict[str, list[Any]]:
        values = self.engine.values(document)
        if not self.types:
            return values
        batch = Conversion(self, [document])
        columns = batch.columns({field: [found] for field, found in values.items()})
        batch.raise_any()
        return {field: list(column[0]) for field, column in columns.items()}

    def records(self, document: Document) -> list[Any]:
        records = self.engine.records(document)
        if self.types:
            batch = Conversion(self, [document])
            [records] = batch.records([records])
            batch.raise_any()
        return nested(records, self.fields) if self.engine.is_nested else records


class Conversion:
    """The values of some documents, by the documents' numbers. Each distinct text is converted once.

    A value that will not convert becomes None, and its cause is kept in `errors`, by document, and in
    `record_errors`, by document and record. The `unread` documents have no flags.
    """

    def __init__(self, typed: TypedEngine, documents: Sequence[Any], unread: Iterable[int] = ()) -> None:
        self._typed = typed
        self._documents = documents
        self._unread = set(unread)
        self._known: dict[tuple[str, str | None], Converted] = {}
        self._bases: dict[int, str | None] = {}
        self._flags: dict[str, list[list[bool]]] = {}
        self.errors: dict[int, str] = {}
        self.record_errors: dict[tuple[int, int], str] = {}

    def columns(self, found: Mapping[str, Sequence[Sequence[str]]]) -> Columns:
        """`found[field][n]` holds the texts in document n."""
        return {field: self.column(field, found.get(field, ())) for field in self._typed.fields}

    def column(self, field: str, found: Sequence[Sequence[str]]) -> Sequence[Sequence[Any]]:
        if field in self._typed.flags:
            return self.flagged(field)
        return self._column(field, found) if field in self._typed.types else found

    def records(self, found: Sequence[Sequence[Mapping[str, Any]]]) -> list[list[Record]]:
        """Where the rule has a flag, every document has a row."""
        blank = dict.fromkeys(self._typed.fields)
        least: list[Record] = [{field: [] for field in self._typed.engine.lists}] if self._typed.flags else []
        converted = [[{**blank, **record} for record in records or least] for records in found]
        for field in self._typed.types:
            if field in self._typed.flags:
                for records, answer in zip(converted, self.flagged(field), strict=True):
                    for record in records:
                        record[field] = next(iter(answer), None)
            else:
                self._convert_in(converted, field)
        return converted

    def raise_any(self) -> None:
        for cause in chain(self.errors.values(), self.record_errors.values()):
            raise SuchasError(cause)

    def _column(self, field: str, column: Sequence[Sequence[str]]) -> list[Sequence[Any]]:
        if isinstance(self._typed.types[field], Url):
            converted = [
                texts and list(map(self._converted(field, n).__getitem__, texts))
                for n, texts in enumerate(column)
            ]
        else:
            known = self._converted(field, 0)
            converted = [
                [known[texts[0]]] if len(texts) == 1 else [known[text] for text in texts] for texts in column
            ]
        if any(known.causes for (own, _), known in self._known.items() if own == field):
            for number, values in enumerate(converted):
                if None in values:
                    _add(self.errors, number, self._cause(field, number, column[number]))
                    converted[number] = [value for value in values if value is not None]
        return converted

    def _convert_in(self, found: list[list[Record]], field: str) -> None:
        for number, records in enumerate(found):
            for place, record in enumerate(records):
                known, cell = self._converted(field, number), record[field]
                if isinstance(cell, str):
                    record[field] = known[cell]
                elif cell:
                    record[field] = [known[text] for text in cell if known[text] is not None]
                if known.causes and (
                    cause := self._cause(field, number, [cell] if isinstance(cell, str) else cell or ())
                ):
                    _add(self.record_errors, (number, place), cause)

    def _cause(self, field: str, number: int, texts: Iterable[str]) -> str:
        causes = self._converted(field, number).causes
        return next((f"The {field!r} value {causes[text]}" for text in texts if text in causes), "")

    def _converted(self, field: str, number: int) -> Converted:
        type = self._typed.types[field]
        base = self._base(number) if isinstance(type, Url) else None
        if (field, base) not in self._known:
            self._known[field, base] = Converted(type, base)
        return self._known[field, base]

    def _base(self, number: int) -> str | None:
        if number not in self._bases and number not in self._unread:
            self._bases[number] = base_in(self._typed.format, self._documents[number], self._typed.base_url)
        return self._bases.get(number)

    def flagged(self, field: str) -> list[list[bool]]:
        if field not in self._flags:
            holds = self._typed.flags[field].holds_for
            self._flags[field] = [[] if text is None else [holds(text)] for text in self._texts]
        return self._flags[field]

    @cached_property
    def _texts(self) -> list[str | None]:
        shown = self._typed.format.shown
        return [None if n in self._unread else shown(each) for n, each in enumerate(self._documents)]


def base_in(format: Format, document: Document, base_url: str | None = None) -> str | None:
    """What the document's addresses are relative to, if that is known."""
    return base_of(format.text(document), address_of(document) or base_url)


class Converted(dict[str, Any]):
    """Each text's value, made when it is first asked for: None for a text that has one of the `causes`."""

    def __init__(self, type: FieldType, base: str | None = None) -> None:
        assert not isinstance(type, Flag)
        self._convert: Callable[[str], Any] = type.converter() if isinstance(type, Notation) else type.convert
        if isinstance(type, Url):
            self._convert = partial(type.convert, base=base)
        self.causes: dict[str, str] = {}

    def __missing__(self, text: str) -> Any:
        try:
            value = self._convert(text)
        except ConversionError as error:
            value, self.causes[text] = None, str(error)
        self[text] = value
        return value


def _add(errors: dict[Any, str], key: object, cause: str) -> None:
    errors[key] = f"{errors[key]} {cause}" if key in errors else cause
