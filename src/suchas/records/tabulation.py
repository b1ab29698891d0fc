"""Values and rows a column at a time, with no object for a match.

This serves where each record has at most one value of a field, as nearly all XML and JSON have. It gives
what `Engine` gives, or else raises `IrregularError`.
"""

from collections.abc import Collection, Sequence
from itertools import compress, repeat
from typing import Any, NamedTuple, Protocol

from suchas.records.rows import Record
from suchas.records.rule import RecordRule

Owners = Sequence[int]
"""For each of some things in document order, the number of the region that it lies in."""


class IrregularError(Exception):
    """The rows have to be worked out match by match."""


class Regions(Protocol):
    """All the regions of one record rule, or some whole documents."""

    def __len__(self) -> int: ...

    def column(self, rule: Any) -> tuple[Owners, list[str]]: ...

    def inner(self, rule: Any) -> tuple[Owners, Regions]: ...


class Table(NamedTuple):
    """`values[field][n]` and `records[n]` are those of document n."""

    values: dict[str, Sequence[Sequence[str]]]
    records: Sequence[Sequence[Record]]


def table_of(rule: RecordRule[Any, Any], documents: Regions, fields: Sequence[str]) -> Table:
    found: dict[str, tuple[Owners, list[str]]] = {}
    count = len(documents)
    owners, columns = _rows(rule, documents, range(count), found)
    cells = zip(*(columns[field] for field in fields), strict=True)
    records = list(map(dict, map(zip, repeat(fields), cells)))
    return Table({field: grouped(*found[field], count) for field in fields}, grouped(owners, records, count))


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
    documents = _picked(documents, owners)
    found = {field: regions.column(own) for field, own in rule.fields.items()}
    values |= {field: (_picked(documents, numbers), texts) for field, (numbers, texts) in found.items()}
    lists = rule.layout.fields_with("list")
    if len(found) == 1 and not (lists or rule.children):
        [(field, (numbers, texts))] = found.items()
        return _picked(owners, numbers), {field: texts}
    if rule.layout.depth:
        raise IrregularError
    own = {field: _cells(*column, len(regions), field in lists) for field, column in found.items()}
    numbers, inner = _rows(rule.children[0], regions, documents, values) if rule.children else ((), {})
    numbers, inner = _with_bare_rows(numbers, inner, own.values())
    return _picked(owners, numbers), {field: _picked(cells, numbers) for field, cells in own.items()} | inner


def grouped(owners: Owners, things: list[Any], count: int) -> Sequence[Sequence[Any]]:
    """The things of each of so many owners."""
    if count == 1:
        return [things]
    if _is_one_each(owners, count):
        return list(zip(things))
    groups: list[list[Any]] = [[] for _ in range(count)]
    for owner, thing in zip(owners, things, strict=True):
        groups[owner].append(thing)
    return groups


def _is_one_each(owners: Owners, count: int) -> bool:
    return len(owners) == count and (type(owners) is range or owners == list(range(count)))


def _picked(things: Sequence[Any], numbers: Owners) -> Sequence[Any]:
    if len(things) == 1:
        return list(things) * len(numbers)
    return things if _is_one_each(numbers, len(things)) else list(map(things.__getitem__, numbers))


def _cells(owners: Owners, texts: list[str], count: int, is_list: bool) -> Sequence[Any]:
    if is_list:
        return [list(group) or None for group in grouped(owners, texts, count)]
    if _is_one_each(owners, count):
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
    return _picked(owners, order), {f: _picked([*cells, *gaps], order) for f, cells in columns.items()}
