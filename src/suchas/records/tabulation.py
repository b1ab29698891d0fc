"""Values and rows a column at a time, with no object for a match.

This serves where each record has at most one value of a field, as nearly all XML and JSON have. It gives
what `Engine` gives, or else raises `IrregularError`.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import compress, repeat
from operator import setitem
from typing import Any, NamedTuple, Protocol

from suchas.matches import Grouped, Owners, is_one_each
from suchas.records.rows import Record
from suchas.records.rule import RecordRule


class IrregularError(Exception):
    """The rows have to be worked out match by match."""


class Regions(Protocol):
    """All the regions of one record rule, or some whole documents."""

    def __len__(self) -> int: ...

    def column(self, rule: Any) -> tuple[Owners, list[str]]: ...

    def inner(self, rule: Any) -> tuple[Owners, Regions]: ...


class Records(Grouped):
    """Each document's records. `things` has them all, by column."""

    @cached_property
    def groups(self) -> Sequence[Sequence[Record]]:
        return Grouped(self.owners, records_from(self.things), self.size).groups


def records_from(columns: Mapping[str, Sequence[Any]]) -> list[Record]:
    """A column at a time, which takes half as long as `dict(zip(...))` for each row."""
    records = list(map(dict.copy, repeat(dict.fromkeys(columns), len(next(iter(columns.values()), ())))))
    for field, cells in columns.items():
        any(map(setitem, records, repeat(field), cells))
    return records


class Table(NamedTuple):
    """`values[field][n]` and `records[n]` are those of document n."""

    values: Mapping[str, Sequence[Sequence[str]]]
    records: Sequence[Sequence[Record]]

    def only(self) -> tuple[dict[str, list[str]], list[Record]]:
        """Those of a single document."""
        return {field: list(column[0]) for field, column in self.values.items()}, list(self.records[0])


def table_of(rule: RecordRule[Any, Any], documents: Regions, fields: Sequence[str]) -> Table:
    found: dict[str, tuple[Owners, list[str]]] = {}
    count = len(documents)
    owners, columns = _rows(rule, documents, range(count), found)
    records = Records(owners, {field: columns[field] for field in fields}, count)
    return Table({field: Grouped(*found[field], count) for field in fields}, records)


def _rows(
    rule: RecordRule[Any, Any],
    around: Regions,
    documents: Owners,
    values: dict[str, tuple[Owners, list[str]]],
) -> tuple[Owners, dict[str, Any]]:
    """Each row's number among the regions `around`, and the columns. Adds to the `values` by document."""
    if rule.children[1:] or rule.needs_children:
        raise IrregularError
    owners, regions = (range(len(around)), around) if rule.region is None else around.inner(rule.region)
    documents = picked(documents, owners)
    found = {field: regions.column(own) for field, own in rule.fields.items()}
    values |= {field: (picked(documents, numbers), texts) for field, (numbers, texts) in found.items()}
    lists = rule.layout.fields_with("list")
    if len(found) == 1 and not (lists or rule.children):
        [(field, (numbers, texts))] = found.items()
        return picked(owners, numbers), {field: texts}
    if rule.layout.depth:
        raise IrregularError
    own = {field: _cells(*column, len(regions), field in lists) for field, column in found.items()}
    numbers, inner = _rows(rule.children[0], regions, documents, values) if rule.children else ((), {})
    numbers, inner = _with_bare_rows(numbers, inner, own.values())
    return picked(owners, numbers), {field: picked(cells, numbers) for field, cells in own.items()} | inner


def picked(things: Sequence[Any], numbers: Owners) -> Sequence[Any]:
    if len(things) == 1:
        return list(things) * len(numbers)
    return things if is_one_each(numbers, len(things)) else list(map(things.__getitem__, numbers))


def _cells(owners: Owners, texts: list[str], count: int, is_list: bool) -> Sequence[Any]:
    if is_list:
        return [list(group) or None for group in Grouped(owners, texts, count)]
    if is_one_each(owners, count):
        return texts
    by_owner = dict(zip(owners, texts, strict=True))
    if len(by_owner) < len(texts):
        raise IrregularError
    return list(map(by_owner.get, range(count)))


def _with_bare_rows(
    owners: Owners, columns: dict[str, Any], own: Collection[Sequence[Any]]
) -> tuple[Owners, dict[str, Any]]:
    """A region with values of its own has a row, even if there is none within it."""
    if not own:
        return owners, columns
    count = len(next(iter(own)))
    are_full = any(map(all, own))
    filled = range(count) if are_full else list(compress(range(count), map(any, zip(*own, strict=True))))
    if not columns:
        return filled, {}
    if not (bare := set(filled).difference(owners)):
        return owners, columns
    owners = [*owners, *bare]
    order = sorted(range(len(owners)), key=owners.__getitem__)
    gaps = [None] * len(bare)
    return picked(owners, order), {f: picked([*cells, *gaps], order) for f, cells in columns.items()}
