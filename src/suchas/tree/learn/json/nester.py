"""The records that follow from the fields' paths: those that go through one list share its items."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from suchas.records.layout import Layout
from suchas.records.rule import RecordRule
from suchas.tree.json.path import Entries, Items, Level, Path, Thread, Where
from suchas.tree.json.rule import JsonRule

Fields = Mapping[str, JsonRule]


class Nester:
    """`values` are the examples' documents, and `rows` the sets of fields that their rows have together."""

    def __init__(self, values: list[Any], rows: Collection[Collection[str]], lists: Collection[str]) -> None:
        self._values = values
        self._rows = rows
        self._lists = lists

    def record_rule(
        self, fields: Fields, above: Path = (), region: JsonRule | None = None
    ) -> RecordRule[Any, Any]:
        groups = self._groups(fields, above)
        counts = {path: self._counts(path, above) for path in groups}
        lists = [path for path in groups if self._repeats(path, above, groups[path])]
        lists = lists or (
            list(groups) if len(groups) == 1 and (not above or len(*groups.values()) > 1) else []
        )
        children = []
        own = dict(fields)
        while lists:
            first = max(lists, key=lambda path: (len(groups[path]), counts[path].total()))
            beside = [
                path
                for path in lists
                if path != first and self._meet(groups[path], groups[first], counts[path] == counts[first])
            ]
            parallel = [first, *(path for path in beside if counts[path] == counts[first])]
            for path in (path for path in beside if path not in parallel):
                own |= {field: _first_at(rule, path) for field, rule in groups[path].items()}
            inner = {field: own.pop(field) for field in fields if any(field in groups[p] for p in parallel)}
            rule = JsonRule(tuple(parallel), in_script=next(iter(inner.values())).in_script)
            children.append(
                self._record(inner, rule) if parallel[1:] else self.record_rule(inner, first, rule)
            )
            lists = [path for path in lists if path != first and path not in beside]
        if not (own or region or children[1:]) and children:
            return children[0]
        return replace(self._record(own, region), children=tuple(children))

    def _record(self, fields: Fields, region: JsonRule | None) -> RecordRule[Any, Any]:
        lists = [field for field in fields if field in self._lists]
        return RecordRule(region, dict(fields), layout=Layout(roles=dict.fromkeys(lists, "list")))

    def _groups(self, fields: Fields, above: Path) -> dict[Path, dict[str, JsonRule]]:
        """By the next list on their way. Fields that each take other items of it, as by a key, share none."""
        groups: defaultdict[Path, dict[str, JsonRule]] = defaultdict(dict)
        for field, rule in fields.items():
            ways = {_to_next_list(path, len(above)) for path in rule.paths}
            is_cell = field in self._lists and not any(
                _to_next_list(p, len(w)) for p in rule.paths for w in ways
            )
            if len(ways) == 1 and (way := ways.pop()) and not is_cell:
                groups[way][field] = rule
        return groups

    def _counts(self, path: Path, above: Path) -> Counter[int]:
        """How many items the list has in each record above it."""
        start = Level(self._values).along(above)
        return Counter(start.along(path[len(above) :]).owners_in(start))

    def _repeats(self, path: Path, above: Path, fields: Fields) -> bool:
        start = Level(self._values).along(above)
        items = start.along(path[len(above) :])
        owners = items.owners_in(start)
        rests = (replace(rule, paths=tuple(p[len(path) :] for p in rule.paths)) for rule in fields.values())
        filled = [owners[number] for number in {n for rule in rests for n in rule.column(items.values)[0]}]
        return len(set(filled)) < len(filled)

    def _meet(self, one: Fields, other: Fields, are_as_long: bool) -> bool:
        """Whether the two lists give values to one row."""
        together = (row for row in self._rows if one.keys() & row and other.keys() & row)
        return any(together) if self._rows else are_as_long


def _to_next_list(path: Path, start: int) -> Path:
    for place in range(start, len(path)):
        if isinstance(path[place], Items | Entries | Thread):
            narrowing = takewhile(lambda step: isinstance(step, Where | Thread), path[place + 1 :])
            return (*path[: place + 1], *narrowing)
    return ()


def _first_at(rule: JsonRule, items: Path) -> JsonRule:
    """A row has room for one item of a second list."""
    if not isinstance(items[-1], Items):
        return rule
    first = (*items[:-1], items[-1].skip)
    return replace(rule, paths=tuple((*first, *path[len(items) :]) for path in rule.paths))
