"""Applying rules to JSON, which is never made into nodes for it."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from suchas.io.documents import Document, name_of, read_text
from suchas.matches import Match, Trace
from suchas.records.engine import Engine
from suchas.records.rule import RecordRule
from suchas.tree.json.parser import parse_json
from suchas.tree.json.path import lineage_of, pointer
from suchas.tree.json.rule import JsonRule

JsonRecordRule = RecordRule[None, JsonRule]


class JsonRegion:
    """A whole document. Its paths say which values make a record, so it has no regions within."""

    position = ()

    def __init__(self, value: Any) -> None:
        self.value = value

    def regions(self, rule: None) -> list["JsonRegion"]:
        return [self]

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


class JsonEngine(Engine):
    def open(self, document: Document) -> JsonRegion:
        return JsonRegion(parse_json(read_text(document), name_of(document)))
