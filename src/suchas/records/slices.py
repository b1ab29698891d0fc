"""The engine for data: XML and JSON, which may be far larger than memory.

A large document is cut between its records into slices, each a small document of the same shape. The rule
gives the same rows for them as for the whole, or else the document is not cut.
"""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from suchas.errors import SuchasError
from suchas.io.documents import Document, name_of, size_of
from suchas.matches import Grouped
from suchas.records.engine import AnyRecordRule, Engine
from suchas.records.nesting import group_of
from suchas.records.rows import Record
from suchas.records.tabulation import IrregularError, Regions, Table, table_of

SLICE_SIZE = 2**19
LARGE = 2**22
"""A smaller document is read whole."""


class Source(NamedTuple):
    """A binary file that can seek, its name in messages, and the encoding that the user gave."""

    file: Any
    name: str
    encoding: str | None = None


class Plan(NamedTuple):
    """`outer` has the values that stand outside the records, and `engine` finds the others in a slice."""

    outer: Mapping[str, str | None]
    engine: SlicingEngine


class Slice(bytes):
    plan: Plan
    is_first: bool


class SlicingEngine(Engine):
    @abstractmethod
    def regions_of(self, documents: Sequence[Document]) -> Regions: ...

    @abstractmethod
    def cut(self, source: Source) -> tuple[Iterator[bytes], Plan] | None:
        """None if a record's row depends on the other records."""

    def slices(self, source: Source) -> Iterator[Slice] | None:
        def marked(contents: Iterator[bytes], plan: Plan) -> Iterator[Slice]:
            for number, each in enumerate(map(Slice, contents)):
                each.plan, each.is_first = plan, not number
                yield each

        # A nested record that is the whole document cannot be written in pieces.
        in_regions = (field for regions, record in self.rule.walk() if regions for field in record.fields)
        found = None if self.is_nested and all(map(group_of, in_regions)) else self.cut(source)
        return None if found is None else marked(*found)

    def table(self, documents: Sequence[Document], in_records: bool) -> Table | None:
        with suppress(IrregularError, SuchasError):
            return self._table(documents, in_records)
        return None

    def _table(self, documents: Sequence[Document], in_records: bool) -> Table:
        if in_records and self.is_nested:
            raise IrregularError
        regions = self.regions_of(documents)
        if in_records:
            return table_of(self.rule, regions, self.fields)
        values = {field: Grouped(*regions.column(rule), len(regions)) for field, rule in self.rules.items()}
        return Table(values, [()])

    def values(self, document: Document) -> dict[str, list[str]]:
        return self.found(document, in_records=False)[0]

    def records(self, document: Document) -> list[Record]:
        return self.found(document, in_records=True)[1]

    def found(self, document: Document, in_records: bool) -> tuple[dict[str, list[str]], list[Record]]:
        if isinstance(document, Slice):
            return self._in_slice(document, in_records)
        if size_of(document) > LARGE:
            with _opened(document) as source:
                if (slices := self.slices(source)) is not None:
                    return self._joined(slices, in_records)
        return self._in_whole(document, in_records)

    def _in_whole(self, document: Document, in_records: bool) -> tuple[dict[str, list[str]], list[Record]]:
        try:
            return self._table([document], in_records).only()
        except IrregularError:
            return super().found(document, in_records=True)

    def _in_slice(self, each: Slice, in_records: bool) -> tuple[dict[str, list[str]], list[Record]]:
        outer, engine = each.plan
        values, records = engine._in_whole(each, in_records)
        if not outer:
            return values, records
        values |= {field: [text] if text and each.is_first else [] for field, text in outer.items()}
        cells = {field: [text] if text and field in self.lists else text for field, text in outer.items()}
        blank = dict.fromkeys(self.fields) | cells
        return values, [blank | record for record in records]

    def _joined(self, slices: Iterator[Slice], in_records: bool) -> tuple[dict[str, list[str]], list[Record]]:
        values: dict[str, list[str]] = {field: [] for field in self.fields}
        records: list[Record] = []
        for each in slices:
            more_values, more_records = self._in_slice(each, in_records)
            records += more_records
            for field, more in more_values.items():
                values[field] += more
        return values, records


def without(rule: AnyRecordRule, fields: Collection[str]) -> AnyRecordRule:
    own = {field: each for field, each in rule.fields.items() if field not in fields}
    children = (without(child, fields) for child in rule.children)
    kept = tuple(child for child in children if child.fields or child.children)
    return kept[0] if len(kept) == 1 and not own else replace(rule, fields=own, children=kept)


@contextmanager
def _opened(document: Document) -> Iterator[Source]:
    if isinstance(document, str):
        yield Source(BytesIO(document.encode(errors="replace")), name_of(document), "utf-8")
        return
    try:
        with document.open("rb") if isinstance(document, Path) else BytesIO(document) as file:
            yield Source(file, name_of(document), getattr(document, "encoding", None))
    except OSError as error:
        raise SuchasError(f"Cannot read {name_of(document)}: {error.strerror}.") from error
