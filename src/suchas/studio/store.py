"""The labels, kept in an ordinary examples file and nowhere else.

A change is applied to the file as it is at that moment, so it cannot undo what another tab or an editor has
saved in between. It is saved only if `suchas learn` would take the result.
"""

import json
import threading
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec

import suchas
from suchas.errors import SuchasError, unknown_name
from suchas.examples.checks import checked
from suchas.examples.example import Example, field_name
from suchas.examples.resolution import resolve, training_set
from suchas.examples.writer import write_examples
from suchas.io.documents import read_text
from suchas.studio.collection import Collection
from suchas.studio.labelling import Entry, Label, Labelling
from suchas.studio.marks import PlacedLabels

_KEYS_THAT_ARE_KEPT = {"text", "file", "format", "fields", "records", "partial", "not", "types"}
_STEPS_KEPT = 200


class Step(NamedTuple):
    """A change that can be taken back, with its `document` and first `label` if it was made in one."""

    before: Labelling
    after: Labelling
    document: int | None
    label: Label | None


class LabelStore:
    """Each change names the `tab` that made it, and which can undo it."""

    def __init__(self, path: Path, collection: Collection) -> None:
        self.path = path
        self._collection = collection
        self._lock = threading.RLock()
        self._stamp: object = None
        self._labelling = Labelling(collection.format)
        self._steps: dict[str, deque[Step]] = defaultdict(lambda: deque(maxlen=_STEPS_KEPT))

    def labelling(self) -> Labelling:
        """What the file holds. It is the same object until the file changes."""
        with self._lock:
            status = self.path.stat() if self.path.exists() else None
            stamp = status and (status.st_ino, status.st_mtime_ns, status.st_size)
            if stamp != self._stamp:
                examples = read_labels(self.path, self._collection.encoding)
                self._labelling, self._stamp = Labelling.of(examples, self._collection.format), stamp
            return self._labelling

    def change(self, number: int, labels: Sequence[Label], tab: str = "") -> None:
        """Save one document's changes, all or none."""
        with self._step(tab, number, next((one for one in labels if one.value), None)) as before:
            identity, name = self._collection.identity(number), self._collection.name_of(number)
            entry = before.entries.get(identity) or Entry(self._collection[number])
            if entry.records:
                raise SuchasError(f"{self.path} groups the values of {name} in records. Change them there.")
            placed = PlacedLabels(self._collection.surface(number), entry.labels)
            names = {field.casefold(): field for field in before.fields}
            for label in labels:
                field = field_name(label.field)
                field = field if field in before.fields else names.setdefault(field.casefold(), field)
                placed.change(msgspec.structs.replace(label, field=field))
            if set(placed.labels) != set(entry.labels):
                self._save(before.with_entries({identity: replace(entry, labels=placed.labels)}), name)

    def rename(self, field: str, name: str | None, tab: str = "") -> None:
        """In every example of the file. A name of None removes the field."""
        with self._step(tab) as before:
            _check_known(field, before)
            name = name and field_name(name)
            if name and name.casefold() in {other.casefold() for other in before.fields if other != field}:
                raise SuchasError(f"There is already a field named {name}.")
            self._save(before.renamed(field, name))

    def set_type(self, field: str, type: str, tab: str = "") -> None:
        with self._step(tab) as before:
            _check_known(field, before)
            self._save(replace(before, fields={**before.fields, field: type}))

    def can_undo(self, tab: str) -> bool:
        return bool(self._steps.get(tab))

    def undo(self, tab: str = "") -> Step:
        with self._lock:
            if not self.can_undo(tab):
                raise SuchasError("There is nothing to undo.")
            step = self._steps[tab][-1]
            self._save(self.labelling().without_step(step.before, step.after))
            return self._steps[tab].pop()

    @contextmanager
    def _step(self, tab: str, document: int | None = None, label: Label | None = None) -> Iterator[Labelling]:
        with self._lock:
            before = self.labelling()
            yield before
            if (after := self.labelling()) is not before:
                self._steps[tab].append(Step(before, after, document, label))

    def _save(self, labelling: Labelling, origin: str = "") -> None:
        if labelling.entries:
            _check_news(self.labelling(), labelling, origin or str(self.path))
            write_examples(labelling.examples(), self.path)
        else:
            self.path.resolve().unlink(missing_ok=True)
        # A quick second change can leave the file's size and time as they were.
        self._stamp = object()


def _check_known(field: str, labelling: Labelling) -> None:
    if field not in labelling.fields:
        raise unknown_name("field", field, labelling.fields)


def _check_news(before: Labelling, after: Labelling, origin: str) -> None:
    """Only what is new is checked, so that labels on a file that has changed can still be taken back."""
    checked(example.changed(origin=origin) for example in after.examples())
    grown = [entry for key, entry in after.entries.items() if _has_news(entry, before.entries.get(key))]
    if any(after.fields.values()) and (grown or after.fields.items() - before.fields.items()):
        # One label can rule out a reading of the others, such as the day before the month.
        training_set(example.changed(origin=origin) for example in after.examples())
    else:
        for entry in grown:
            resolve(after.example(entry).changed(origin=origin))


def _has_news(entry: Entry, old: Entry | None) -> bool:
    """Whether it has a verdict that the old one lacks, whatever the fields are called."""
    now, then = (
        Counter((label.verdict, label.pinned) for label in one.labels) for one in (entry, old or entry)
    )
    return old is None or not now <= then


def read_labels(path: Path, encoding: str | None = None) -> list[Example]:
    """The examples in a labels file, if writing them back would lose nothing."""
    lines = [line for line in read_text(path).split("\n") if line.strip()] if path.exists() else []
    if not lines:
        return []
    examples = suchas.read_examples(path, encoding=encoding)
    try:
        is_plain = all(set(json.loads(line)) <= _KEYS_THAT_ARE_KEPT for line in lines)
    except ValueError, TypeError:
        is_plain = False
    if not is_plain:
        raise SuchasError(
            f"{path} holds more than plain examples, and the studio would not keep the rest. "
            "Name another file with --labels; `suchas learn` can read both."
        )
    return examples
