"""Records that hold lists of records, as rows and back.

A nested field is named by its path, as in `events[].documents[].link`, so the names alone keep the shape.
Its group is that path without the last name, and a row is an innermost record with those around it.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from suchas.matches import Trace

STEP = "[]."

# The slices of one document are numbered one by one, and must not repeat a number.
_numbers = count(1)


def group_of(field: str) -> str:
    """Empty for a field of the outermost record."""
    outer, step, _ = field.rpartition(STEP)
    return outer + step


def parent_of(group: str) -> str:
    return group_of(group.removesuffix(STEP))


def groups_of(fields: Iterable[str]) -> list[str]:
    """Each after those around it, in the order of the fields."""
    paths = (field.split(STEP) for field in fields)
    inner = (STEP.join(path[:depth]) + STEP for path in paths for depth in range(1, len(path)))
    return ["", *dict.fromkeys(inner)]


def flattened(record: Any, group: str = "") -> list[Any]:
    """The rows of a record as a user gives it. What is no record is left for the caller to refuse."""
    if not isinstance(record, Mapping) or not all(isinstance(name, str) for name in record):
        return [record]
    lists = {name: given for name, given in record.items() if _holds_records(given)}
    own = {group + name: given for name, given in record.items() if name not in lists}
    inner = (flattened(each, group + name.strip() + STEP) for name in lists for each in lists[name])
    return [own | row for rows in inner for row in rows] or [own]


def _holds_records(given: object) -> bool:
    items = given if isinstance(given, list | tuple) else ()
    return bool(items) and all(isinstance(item, Mapping) and not _is_pin(item) for item in items)


def _is_pin(item: Mapping[str, object]) -> bool:
    return "value" in item and (len(item) == 1 or "xpath" in item or isinstance(item.get("start"), int))


def unrepeated[Cell](rows: Sequence[Mapping[str, Cell]]) -> Iterator[dict[str, Cell]]:
    """The rows without what they repeat of the records around them."""
    outer = {parent_of(group) for group in groups_of(name for row in rows for name in row)[1:]}
    earlier: Mapping[str, Cell] = {}
    for row in rows:
        changed = {group_of(name) for name in row if row[name] != earlier.get(name)}
        yield {
            name: cell
            for name, cell in row.items()
            if (group := group_of(name)) not in outer or any(map(group.startswith, changed))
        }
        earlier = row


def numbers_of(rows: Iterable[Mapping[str, Sequence[Trace]]], groups: Sequence[str]) -> list[dict[str, Any]]:
    """For each row, which record it is of in each of its groups. Equal values do not make two records one."""
    known: defaultdict[Hashable, int] = defaultdict(_numbers.__next__)
    numbers = []
    for row in rows:
        own: dict[str, int] = {}
        for group in groups:
            if any(field.startswith(group) for field in row):
                matches = frozenset(id(row[field][0].match) for field in row if group_of(field) == group)
                own[group] = known[own.get(parent_of(group)), group, matches] if group or matches else 0
        numbers.append(own)
    return numbers


def nested(rows: Sequence[Mapping[str, Any]], fields: Sequence[str], group: str = "") -> list[dict[str, Any]]:
    """The records that the rows make, which hold their `numbers_of` under the groups' names."""
    by_number: dict[Hashable, list[Mapping[str, Any]]] = {}
    for row in rows:
        if group in row or not group:
            by_number.setdefault(row.get(group), []).append(row)
    return [
        {
            name: nested(own, fields, group + name + STEP) if is_list else own[0][group + name]
            for name, is_list in keys_of(fields, group).items()
        }
        for own in by_number.values()
    ]


def keys_of(fields: Sequence[str], group: str = "") -> dict[str, bool]:
    """The keys of a group's records, and whether each holds records."""
    inside = (field.removeprefix(group).partition(STEP) for field in fields if field.startswith(group))
    return {name: bool(step) for name, step, _ in inside}
