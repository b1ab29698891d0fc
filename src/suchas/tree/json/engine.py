"""Applying rules to JSON, which is never made into nodes for it.

As in a page, each path starts at the document, and the regions only deal the values into records.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any

from msgspec.structs import replace

from suchas.io.documents import Document
from suchas.matches import Match, Trace
from suchas.records.rule import RecordRule
from suchas.records.slices import SlicingEngine, Source
from suchas.records.tabulation import IrregularError, Owners
from suchas.tree.json.cutter import JsonCutter
from suchas.tree.json.parser import read_json
from suchas.tree.json.path import ITEMS, Level, Path, keys_needed, lineage_of, pointer
from suchas.tree.json.projection import projected
from suchas.tree.json.rule import JsonRule
from suchas.tree.regions import DealingEngine, TraceRegion

JsonRecordRule = RecordRule[JsonRule, JsonRule]


class JsonRegion:
    """A whole document."""

    position = ()

    def __init__(self, value: Any) -> None:
        self.value = value

    def dealt(self, rules: Mapping[str, JsonRule]) -> TraceRegion:
        traces = self.traces(rules)
        addresses = [trace.position[0] for trace in traces]
        return TraceRegion(traces, (), cache(lambda rule: rule.owners(self.value, addresses)))

    def regions(self, rule: JsonRule) -> list[TraceRegion]:
        return []

    def values(self, rules: Mapping[str, JsonRule]) -> dict[str, list[str]]:
        return {field: rule.column([self.value])[1] for field, rule in rules.items()}

    def matches(self, rules: Mapping[str, JsonRule]) -> list[Match]:
        return [trace.match for trace in self.traces(rules)]

    def traces(self, rules: Mapping[str, JsonRule]) -> list[Trace]:
        traces = []
        for field, rule in rules.items():
            for address, offset, value, branch in rule.found(self.value):
                match = Match(field, value, None, None, partial(pointer, address), offset)
                traces.append(Trace(match, branch, ((), *lineage_of(address)), (address, offset)))
        return sorted(traces, key=lambda trace: trace.position)


class _Values:
    """The values at one `path`, in any number of documents."""

    def __init__(self, values: list[Any], path: Path = ()) -> None:
        self._values = values
        self._path = path

    def __len__(self) -> int:
        return len(self._values)

    def column(self, rule: JsonRule) -> tuple[Owners, list[str]]:
        return replace(rule, paths=tuple(map(self._rest, rule.paths))).column(self._values)

    def inner(self, rule: JsonRule) -> tuple[Owners, "_Values"]:
        if len(rule.paths) != 1:
            raise IrregularError
        start = Level(self._values)
        end = start.along(self._rest(rule.paths[0]))
        return end.owners_in(start), _Values(end.values, rule.paths[0])

    def _rest(self, path: Path) -> Path:
        if path[: len(self._path)] != self._path:
            raise IrregularError
        return path[len(self._path) :]


class JsonEngine(SlicingEngine, DealingEngine):
    def open(self, document: Document) -> JsonRegion:
        return JsonRegion(read_json(document))

    def with_rule(self, rule: JsonRecordRule, fields: Sequence[str]) -> "JsonEngine":
        return JsonEngine(rule, fields)

    def regions_of(self, documents: Sequence[Document]) -> _Values:
        return _Values(projected(documents, self._keys))

    @cached_property
    def _paths(self) -> dict[str, tuple[Path, ...]]:
        return {field: rule.paths for _, record in self.rule.walk() for field, rule in record.fields.items()}

    @cached_property
    def _keys(self) -> frozenset[tuple[str, ...]]:
        """A region's path begins those of its fields, so it needs no more."""
        return frozenset(keys for paths in self._paths.values() for p in paths for keys in keys_needed(p))

    def cut(self, source: Source) -> tuple[Iterator[bytes], dict[str, str | None]] | None:
        """Between the items of the outermost list that holds the records."""
        record = self.rule if self.rule.region or len(self.rule.children) != 1 else self.rule.children[0]
        inner = {field for _, each in record.walk() for field in each.fields}
        paths = record.region.paths if record.region else [p for f in inner for p in self._paths[f]]
        starts = {path[: path.index(ITEMS)] if ITEMS in path else None for path in paths}
        if len(starts) != 1 or (start := starts.pop()) is None or not (record.region or len(inner) == 1):
            return None
        keys = [step for step in start if isinstance(step, str)]
        outer = self._paths.keys() - inner
        if len(keys) < len(start) or not all(_avoids(p, keys) for f in outer for p in self._paths[f]):
            return None
        if not JsonCutter(source, keys).has_list():
            return None
        found = self.values(JsonCutter(source, keys).rest()) if outer else {}
        if any(found[field][1:] for field in outer):
            return None
        return JsonCutter(source, keys).slices(), {field: next(iter(found[field]), None) for field in outer}


def _avoids(path: Path, keys: Sequence[str]) -> bool:
    """Whether the path cannot lead into the list that is under these keys."""
    return isinstance(next((step for step, key in zip(path, keys, strict=False) if step != key), None), str)
