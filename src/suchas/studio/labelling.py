"""What the user has said of all documents, as a value that can be changed, compared and taken back."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from suchas.doubts.survey import identity_of
from suchas.examples.checks import completed
from suchas.examples.example import Example
from suchas.io.documents import Document, FormatName
from suchas.labels import Value

Verdict = Literal["wanted", "unwanted", "complete"]
NotBlank = Annotated[str, msgspec.Meta(pattern=r"\S")]


class Label(msgspec.Struct, frozen=True):
    """A verdict on a value or, as "complete" without a value, that the field has no others in the document.

    In a change, a verdict of None takes the label back.
    """

    field: NotBlank
    verdict: Verdict | None
    value: NotBlank | None = None
    start: Annotated[int, msgspec.Meta(ge=0)] | None = None
    xpath: str | None = None

    def __post_init__(self) -> None:
        if self.verdict is not None and (self.verdict == "complete") != (self.value is None):
            raise ValueError("A value is wanted or unwanted, and a field is complete")

    @property
    def pinned(self) -> Value:
        return Value(self.value or "", self.start, self.xpath)


@dataclass(frozen=True)
class Entry:
    """One document's labels. `records` come from a file that was written by hand."""

    document: Document
    labels: tuple[Label, ...] = ()
    records: tuple[Mapping[str, Value | None], ...] = ()

    def renamed(self, name_of: Callable[[str], str | None]) -> Entry:
        """Without the fields whose name is None."""
        labels = ((name_of(label.field), label) for label in self.labels)
        rows = ({new: value for old, value in row.items() if (new := name_of(old))} for row in self.records)
        return Entry(
            self.document,
            tuple(msgspec.structs.replace(label, field=name) for name, label in labels if name),
            tuple(row for row in rows if any(row.values())),
        )


@dataclass(frozen=True)
class Labelling:
    """`fields` are in the order of the columns, each with its type if the user has set one.

    `entries` are filed by what the document is, so they include those that this run was not given.
    """

    format: FormatName
    fields: Mapping[str, str | None] = field(default_factory=dict)
    entries: Mapping[Path | str, Entry] = field(default_factory=dict)

    @classmethod
    def of(cls, examples: Sequence[Example], format: FormatName) -> Labelling:
        fields: dict[str, str | None] = {}
        entries: dict[Path | str, Entry] = {}
        for example in completed(examples):
            fields |= {name: example.types.get(name, fields.get(name)) for name in example.labelled_fields}
            identity = identity_of(example.document, format)
            twin = entries.get(identity, Entry(example.document))
            labels = Counter(twin.labels) | Counter(_labels_in(example))
            records = (*twin.records, *(row for row in example.records if row not in twin.records))
            entries[identity] = Entry(twin.document, tuple(labels.elements()), records)
        return cls(format, fields, entries)

    def examples(self) -> list[Example]:
        """The first names every field, which keeps their order and shows that none is a misspelling."""
        return [
            self.example(entry, names_all=number == 0) for number, entry in enumerate(self.entries.values())
        ]

    def example(self, entry: Entry, names_all: bool = False) -> Example:
        """A field is partial until the user calls it complete: what nobody has looked at is no evidence."""
        named = {label.field for label in entry.labels}
        wanted: dict[str, list[Value]] = {name: [] for name in self.fields if names_all or name in named}
        unwanted: dict[str, list[Value]] = {}
        for label in entry.labels:
            if label.value:
                values = wanted if label.verdict == "wanted" else unwanted
                values.setdefault(label.field, []).append(label.pinned)
        return Example(
            entry.document,
            wanted,
            records=entry.records,
            partial=wanted.keys() - {label.field for label in entry.labels if label.verdict == "complete"},
            unwanted=unwanted,
            format=self.format,
            types={name: type for name, type in self.fields.items() if type and names_all},
        )

    def said_of(self, name: str) -> frozenset[object]:
        """A field's labels without its name, so that they are known again after a renaming."""
        labels = ((key, label) for key, entry in self.entries.items() for label in entry.labels)
        return frozenset((key, label.verdict, label.pinned) for key, label in labels if label.field == name)

    def with_entries(self, entries: Mapping[Path | str, Entry]) -> Labelling:
        """A field lasts as long as it has a label. With no wanted value at all, nothing can be learned."""
        entries = {key: entry for key, entry in {**self.entries, **entries}.items() if entry.labels}
        labels = [label for entry in entries.values() for label in entry.labels]
        if not any(label.verdict == "wanted" for label in labels):
            return Labelling(self.format)
        named = dict.fromkeys(label.field for label in labels)
        fields = {name: self.fields.get(name) for name in {**self.fields, **named} if name in named}
        return Labelling(self.format, fields, entries)

    def renamed(self, old: str, new: str | None) -> Labelling:
        """A new name of None removes the field."""

        def name_of(name: str) -> str | None:
            return new if name == old else name

        fields = {name_of(name) or name: type for name, type in self.fields.items()}
        entries = {key: entry.renamed(name_of) for key, entry in self.entries.items()}
        return replace(self, fields=fields).with_entries(entries)

    def without_step(self, before: Labelling, after: Labelling) -> Labelling:
        """Takes back the step from `before` to `after`, and keeps what others have changed since."""
        entries = {}
        for key, any_entry in {**before.entries, **after.entries, **self.entries}.items():
            was, became, now = (
                one.entries.get(key, Entry(any_entry.document)) for one in (before, after, self)
            )
            come, gone = Counter(became.labels), Counter(was.labels)
            labels = (Counter(now.labels) - (come - gone)) | (gone - come)
            records = was.records if now.records == became.records else now.records
            entries[key] = Entry(now.document, tuple(labels.elements()), records)
        retyped = {name: type for name, type in before.fields.items() if after.fields.get(name, "") != type}
        return Labelling(self.format, {**before.fields, **self.fields, **retyped}).with_entries(entries)


def _labels_in(example: Example) -> Iterator[Label]:
    for name in example.labelled_fields:
        labelled = example.labels(name)
        yield from _judged(name, "wanted", labelled.wanted)
        yield from _judged(name, "unwanted", labelled.unwanted)
        if not labelled.partial:
            yield Label(name, "complete")


def _judged(name: str, verdict: Verdict, values: Iterable[Value]) -> Iterator[Label]:
    return (Label(name, verdict, value.text, value.start, value.xpath) for value in values)
