"""Applying rules to JSON, which is never made into nodes for it.

As in a page, each path starts at the document, and the regions only deal the values into records.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from msgspec.structs import replace

from suchas.errors import SuchasError
from suchas.io.documents import Document, read_content
from suchas.matches import Match, Owners, Trace
from suchas.records.rule import RecordRule
from suchas.records.slices import Plan, SlicingEngine, Source
from suchas.records.tabulation import IrregularError
from suchas.tree.json.cutter import JsonCutter
from suchas.tree.json.parser import read_json
from suchas.tree.json.path import ITEMS, Entries, Level, Path, keys_needed, lineage_of, pointer, shared_steps
from suchas.tree.json.projection import projected
from suchas.tree.json.rule import JsonRule
from suchas.tree.places import Places, merged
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
        found = [
            (address, offset, Match(field, value, None, None, pointer, offset, address))
            for field, rule in rules.items()
            for address, offset, value, _ in rule.found(self.value)
        ]
        return [match for _, _, match in sorted(found, key=itemgetter(0, 1))]

    def traces(self, rules: Mapping[str, JsonRule]) -> list[Trace]:
        traces = []
        for field, rule in rules.items():
            for address, offset, value, branch in rule.found(self.value):
                match = Match(field, value, None, None, pointer, offset, address)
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
        self._check(rule)
        return rule.column(self._values, len(self._path))

    def inner(self, rule: JsonRule) -> tuple[Owners, _Values]:
        if len(rule.paths) != 1:
            raise IrregularError
        self._check(rule)
        start = Level(self._values)
        end = start.along(rule.paths[0][len(self._path) :])
        return end.owners_in(start), _Values(end.values, rule.paths[0])

    def _check(self, rule: JsonRule) -> None:
        for path in rule.paths:
            if path[: len(self._path)] != self._path:
                raise IrregularError


class JsonEngine(SlicingEngine, DealingEngine):
    def __init__(self, rule: JsonRecordRule, fields: Iterable[str] = ()) -> None:
        super().__init__(rule, fields)
        self._given = rule
        paths = [path for own in self.rules.values() for path in own.paths]
        if rule.region is None and all(path and isinstance(path[0], str | Entries) for path in paths):
            # A list of documents, as JSON Lines is, has the rows of each by itself. `rules` stay as given.
            self.rule = replace(_below_items(rule), region=JsonRule(((ITEMS,),)))

    def open(self, document: Document) -> JsonRegion:
        return JsonRegion(read_json(document))

    def matches(self, document: Document) -> list[Match]:
        if trie := self._trie:
            source = read_content(document)
            places = Places(source, super().matches)
            with suppress(SuchasError):
                found = _in_order(projected([source], self._keys), trie, places)[1]
                if places.pays_for(len(found)):
                    return found
        return super().matches(document)

    @cached_property
    def _trie(self) -> _Trie | None:
        with suppress(IrregularError):
            if all(len(rule.paths) == 1 and rule.part is None for rule in self.rules.values()):
                return _trie_of(self.rules)
        return None

    def regions_of(self, documents: Sequence[Document]) -> _Values:
        return _Values(projected(documents, self._keys))

    @cached_property
    def _keys(self) -> frozenset[tuple[str, ...]]:
        """A region's path begins those of its fields, so it needs no more."""
        return frozenset(keys for rule in self.rules.values() for p in rule.paths for keys in keys_needed(p))

    def cut(self, source: Source) -> tuple[Iterator[bytes], Plan] | None:
        return self._cut(source, self._given) or (
            self._cut(source, self.rule) if self.rule != self._given else None
        )

    def _cut(self, source: Source, rule: JsonRecordRule) -> tuple[Iterator[bytes], Plan] | None:
        """Between the items of the outermost list that holds the records."""
        record = rule if rule.region or len(rule.children) != 1 else rule.children[0]
        inner = {field: own for _, each in record.walk() for field, own in each.fields.items()}
        paths = record.region.paths if record.region else [p for own in inner.values() for p in own.paths]
        starts = {path[: path.index(ITEMS)] if ITEMS in path else None for path in paths}
        if len(starts) != 1 or (start := starts.pop()) is None or not (record.region or len(inner) == 1):
            return None
        keys = [step for step in start if isinstance(step, str)]
        others = {field: own for field, own in rule.fields.items() if field not in inner}
        if len(keys) < len(start) or not all(_avoids(p, keys) for own in others.values() for p in own.paths):
            return None
        if not JsonCutter(source, keys).has_list():
            return None
        if (rest := JsonCutter(source, keys).rest() if others else "") is None:
            return None
        found = self.open(rest).values(others)
        if any(values[1:] for values in found.values()):
            return None
        outer = {field: next(iter(values), None) for field, values in found.items()}
        engine = JsonEngine(record, [field for field in self.fields if field in inner])
        return JsonCutter(source, keys).slices(), Plan(outer, engine)


class _Trie(NamedTuple):
    """The `steps` that some fields share, and then the one field's rule, or the keys at which they part."""

    steps: Path
    leaf: tuple[str, JsonRule] | None
    branches: Sequence[_Trie] = ()


def _trie_of(rules: Mapping[str, JsonRule]) -> _Trie:
    if len(rules) == 1:
        return _Trie((), next(iter(rules.items())))
    paths = [rule.paths[0] for rule in rules.values()]
    steps = shared_steps(paths)
    keys = [next(iter(path[len(steps) :]), None) for path in paths]
    if not all(isinstance(key, str) for key in keys):
        raise IrregularError
    branches: dict[Any, dict[str, JsonRule]] = {key: {} for key in sorted(keys)}  # type: ignore[type-var]
    for key, path, (field, rule) in zip(keys, paths, rules.items(), strict=True):
        branches[key][field] = replace(rule, paths=(path[len(steps) :],))
    return _Trie(steps, None, list(map(_trie_of, branches.values())))


def _in_order(values: list[Any], trie: _Trie, places: Places) -> tuple[Sequence[int], list[Match]]:
    """The matches below the values in the order of the keys, and first, the number of each one's value."""
    if trie.leaf:
        owners, texts = trie.leaf[1].column(values)
        return owners, places.matches(trie.leaf[0], texts)
    start = Level(values)
    end = start.along(trie.steps).items()
    numbers, matches = merged([_in_order(end.values, branch, places) for branch in trie.branches])
    return list(map(end.owners_in(start).__getitem__, numbers)) if values[1:] else [0] * len(matches), matches


def _below_items(rule: JsonRecordRule) -> JsonRecordRule:
    def moved(own: JsonRule) -> JsonRule:
        return replace(own, paths=tuple((ITEMS, *path) for path in own.paths))

    fields = {field: moved(own) for field, own in rule.fields.items()}
    children = tuple(map(_below_items, rule.children))
    return replace(rule, region=rule.region and moved(rule.region), fields=fields, children=children)


def _avoids(path: Path, keys: Sequence[str]) -> bool:
    """Whether the path cannot lead into the list that is under these keys."""
    return isinstance(next((step for step, key in zip(path, keys, strict=False) if step != key), None), str)
