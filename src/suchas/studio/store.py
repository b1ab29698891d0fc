"""The labels, kept in an ordinary examples file and nowhere else.

A change names single labels and is applied to the file as it is at that moment, so it cannot undo what
another tab or an editor has saved in between.
"""

import json
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec

import suchas
from suchas.errors import SuchasError
from suchas.examples.example import Example
from suchas.examples.writer import write_examples
from suchas.io.documents import read_text
from suchas.labels import Value
from suchas.studio.collection import Collection

Verdict = Literal["wanted", "unwanted", "complete"]

_KEYS_THAT_ARE_KEPT = {"text", "file", "format", "fields", "records", "partial", "not"}


class Label(msgspec.Struct, frozen=True):
    """A verdict on a value or, as "complete" without a value, that the field has no others in the document.

    In a change, a verdict of None takes the label back.
    """

    document: int
    field: Annotated[str, msgspec.Meta(pattern=r"\S")]
    verdict: Verdict | None
    value: Annotated[str, msgspec.Meta(pattern=r"\S")] | None = None
    start: Annotated[int, msgspec.Meta(ge=0)] | None = None
    xpath: str | None = None

    def __post_init__(self) -> None:
        if self.verdict is not None and (self.verdict == "complete") != (self.value is None):
            raise ValueError("A value is wanted or unwanted, and a field is complete")

    @property
    def subject(self) -> "Label":
        """What the verdict is about."""
        return msgspec.structs.replace(self, verdict=None)


class LabelStore:
    def __init__(self, path: Path, collection: Collection) -> None:
        self.path = path
        self._collection = collection
        self._lock = threading.RLock()
        self._stamp: object = None
        self._examples: list[Example] = []

    def examples(self) -> list[Example]:
        """What `suchas learn` reads from the file. It is the same list until the file changes."""
        with self._lock:
            status = self.path.stat() if self.path.exists() else None
            stamp = status and (status.st_ino, status.st_mtime_ns, status.st_size)
            if stamp != self._stamp:
                self._examples, self._stamp = read_labels(self.path, self._collection.encoding), stamp
            return self._examples

    def labels(self) -> list[Label]:
        """The labels on the collection's documents. The file may label others too."""
        numbered = ((self._collection.number_of(example.document), example) for example in self.examples())
        return [
            label for number, example in numbered if number is not None for label in _labels(example, number)
        ]

    def change(self, changes: Sequence[Label]) -> list[Label]:
        """Save the changes, all or none, and return the ones that take them back."""
        with self._lock:
            before = self.labels()
            after = _changed(before, changes)
            gone, come = Counter(before) - Counter(after), Counter(after) - Counter(before)
            if gone or come:
                self._save(after, touched=dict.fromkeys(label.document for label in (*gone, *come)))
            return [*(label.subject for label in come.elements()), *gone.elements()]

    def _save(self, labels: Sequence[Label], touched: Iterable[int]) -> None:
        edited = {number: self._example(number, labels) for number in touched}
        unwritten = dict(edited)
        examples = []
        for example in self.examples():
            number = self._collection.number_of(example.document)
            if number is None or number not in edited:
                examples.append(example)
            elif example.records:
                raise SuchasError(f"{example.origin} groups its values in records. Change them in that file.")
            elif number in unwritten:
                examples.append(unwritten.pop(number))
        examples += unwritten.values()
        write_examples([example for example in examples if example.labelled_fields], self.path)
        # A quick second change can leave the file's size and time as they were.
        self._stamp = object()

    def _example(self, number: int, labels: Iterable[Label]) -> Example:
        """A field is partial until the user calls it complete: what nobody has looked at is no evidence."""
        wanted: dict[str, list[Value]] = {}
        unwanted: dict[str, list[Value]] = {}
        complete = set()
        for label in (label for label in labels if label.document == number):
            values = (unwanted if label.verdict == "unwanted" else wanted).setdefault(label.field, [])
            if label.value is None:
                complete.add(label.field)
            else:
                values.append(Value(label.value, label.start, label.xpath))
        document, format = self._collection[number], self._collection.format
        return Example(document, wanted, partial=wanted.keys() - complete, unwanted=unwanted, format=format)


def read_labels(path: Path, encoding: str | None = None) -> list[Example]:
    """The examples in a labels file, if writing them back would lose nothing."""
    lines = [line for line in read_text(path).split("\n") if line.strip()] if path.exists() else []
    if not lines:
        return []
    examples = suchas.read_examples(path, encoding=encoding)
    try:
        is_plain = all(set(json.loads(line)) <= _KEYS_THAT_ARE_KEPT for line in lines)
    except (ValueError, TypeError):
        is_plain = False
    if not is_plain:
        raise SuchasError(
            f"{path} holds more than plain examples, and the studio would not keep the rest. "
            "Name another file with --labels; `suchas learn` can read both."
        )
    return examples


def _labels(example: Example, number: int) -> Iterator[Label]:
    for field in example.labelled_fields:
        labelled = example.labels(field)
        yield from (Label(number, field, "wanted", *value) for value in labelled.wanted)
        yield from (Label(number, field, "unwanted", *value) for value in labelled.unwanted)
        if not labelled.partial:
            yield Label(number, field, "complete")


def _changed(labels: Sequence[Label], changes: Iterable[Label]) -> list[Label]:
    """A verdict replaces the one on the same place, or else one on the same value without a place."""
    by_subject: dict[Label, list[Label]] = {}
    for label in labels:
        by_subject.setdefault(label.subject, []).append(label)
    for change in changes:
        unpinned = msgspec.structs.replace(change.subject, start=None, xpath=None)
        if replaced := by_subject.get(change.subject) or by_subject.get(unpinned):
            replaced.pop()
        if change.verdict:
            by_subject.setdefault(change.subject, []).append(change)
    return [label for group in by_subject.values() for label in group]
