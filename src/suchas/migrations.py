"""Rule files of earlier formats, rewritten as JSON of the present one."""

from typing import Any

import msgspec

from suchas.drift.profile import shapes_of
from suchas.regex.rule import RegexRule


class _Coverage1(msgspec.Struct):
    count: int
    samples: list[str]


class _Field1(msgspec.Struct):
    rule: dict[str, Any]
    fit: Any
    coverage: list[_Coverage1]
    profile: dict[str, Any]


class _File1(msgspec.Struct):
    format: str
    method: str
    fields: dict[str, _Field1]
    layout: Any


def from_format_1(text: str) -> bytes:
    """Format 1 had one region, the document, and quoted some of the examples' values."""
    old = msgspec.json.decode(text, type=_File1)
    rule = {"fields": {name: _rule(field.rule) for name, field in old.fields.items()}, "layout": old.layout}
    fields = {name: _statistics(field) for name, field in old.fields.items()}
    return msgspec.json.encode(
        {"suchas": 2, "format": old.format, "method": old.method, "rule": rule, "fields": fields}
    )


def _rule(rule: dict[str, Any]) -> dict[str, Any]:
    """A query's `label_tag` changed only its speed. A regex's `^` and `$` were for every line."""
    if "patterns" in rule:
        rule["patterns"] = RegexRule.by_lines(msgspec.convert(rule["patterns"], list[str])).patterns
    if isinstance(rule.get("part"), dict):
        rule["part"] = _rule(rule["part"])
    if "queries" in rule:
        rule["queries"] = msgspec.convert(rule["queries"], list[dict[str, Any]])
        for query in rule["queries"]:
            query.pop("label_tag", None)
    return rule


def _statistics(field: _Field1) -> dict[str, Any]:
    samples = msgspec.convert(field.profile.pop("samples", []), list[str])
    return {
        "fit": field.fit,
        "coverage": [
            {**msgspec.structs.asdict(each), "shapes": shapes_of(each.samples)} for each in field.coverage
        ],
        "profile": field.profile | {"shapes": shapes_of(samples)},
    }
