"""What `start` is given, whether extractors or regexes, as one rule."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import Any, NamedTuple

import msgspec

from suchas.datatypes.engine import FieldType
from suchas.datatypes.flags import Flag
from suchas.errors import SuchasError, at, unknown_name
from suchas.exporting import export_fields
from suchas.extractor import Extractor
from suchas.formats import FORMATS, TEXT
from suchas.matches import Rule
from suchas.records.rule import RecordRule
from suchas.regex.rule import RegexRule
from suchas.training import Learned, TrainingSet

Regexes = Mapping[str, "str | re.Pattern[str] | Rule"]
"""By field: a regex, or one of an extractor's `rules`."""
Start = Extractor | Regexes | Sequence[Extractor | Regexes]
"""In a list, a later one has the last word on its fields."""

_FLAGS = {re.ASCII: "a", re.IGNORECASE: "i", re.MULTILINE: "m", re.DOTALL: "s", re.VERBOSE: "x"}


class StartingRule(NamedTuple):
    rule: RecordRule[Any, Any] | None = None
    types: Mapping[str, FieldType] = {}
    fields: Sequence[str] = ()


def types_of(start: Start | None) -> dict[str, str]:
    extractors = (part for part in _parts(start) if isinstance(part, Extractor))
    return {field: type for each in extractors for field, type in each.types.items() if type != "text"}


def flags_kept(starting: StartingRule, training: TrainingSet[Any]) -> dict[str, Learned[RegexRule]]:
    """The start's flags that still give every example's answer."""
    return {
        field: Learned(flag.rule)
        for field, flag in starting.types.items()
        if isinstance(flag, Flag)
        and field not in training.labels
        and all(
            flag.holds_for(e.index.shown) == e.flags[field] for e in training.examples if field in e.flags
        )
    }


def _parts(start: Start | None) -> list[Extractor | Regexes]:
    parts: list[Any] = list(start) if isinstance(start, list | tuple) else [] if start is None else [start]
    if not all(isinstance(part, Extractor | Mapping) for part in parts):
        raise SuchasError("`start` takes an extractor, from `learn` or `load`, or {'field': 'regex'}.")
    return parts


def starting_rule(start: Start | None, training: TrainingSet[Any]) -> StartingRule:
    parts = _parts(start)
    extractors = [part for part in parts if isinstance(part, Extractor)]
    if format := next((each.format for each in extractors if each.format != training.format), None):
        raise SuchasError(f"The start {FORMATS[format].description}, but the examples are {training.format}.")
    types = {field: type for extractor in extractors for field, type in extractor.saved.types.items()}
    if len(parts) == len(extractors) == 1:
        return StartingRule(extractors[0].saved.rule, types, extractors[0].fields)
    rules = {field: rule for part in parts for field, rule in _by_field(part, training)}
    flags = [field for field in rules if training.types.get(field) == "flag"]
    types |= {field: Flag(rules.pop(field)) for field in flags}
    fields = [field for extractor in extractors for field in extractor.fields]
    return StartingRule(
        RecordRule(fields=rules) if rules else None, types, [*fields, *training.types, *rules]
    )


def _by_field(part: Extractor | Regexes, training: TrainingSet[Any]) -> Iterator[tuple[str, Any]]:
    if not isinstance(part, Extractor):
        for name, regex in part.items():
            field = _labelled_field(name, [field for field in training.types if field not in part], training)
            with at(f"The start for {field!r}"):
                yield field, _written(regex, field, training)
    elif part.saved.rule.is_flat or FORMATS[part.format] is not TEXT:
        yield from ((field, part.rules[field]) for field in part.engine.fields)
    else:
        for field in part.engine.fields:
            # A field that no single regex can find is learned afresh.
            with suppress(SuchasError):
                found = export_fields(part.saved, "python", field)[field]
                flags = f"(?{found.flags})" if found.flags else ""
                yield field, RegexRule.written(f"{flags}{found.pattern}", field)


def _labelled_field(name: str, others: Sequence[str], training: TrainingSet[Any]) -> str:
    """A field that no example labels is kept as it is, unless it looks like a slip for one that they do."""
    if name in training.types:
        return name
    for field in others:
        if field.casefold() == name.casefold():
            return field
    if get_close_matches(name, others, cutoff=0.75):
        raise unknown_name("field for a start", name, training.types)
    return name


def _written(regex: object, field: str, training: TrainingSet[Any]) -> object:
    if isinstance(regex, msgspec.Struct):
        with suppress(msgspec.ValidationError, TypeError):
            plain = msgspec.to_builtins(RecordRule(fields={field: regex}))
            return msgspec.convert(plain, FORMATS[training.format].rule_type).fields[field]
    elif FORMATS[training.format] is not TEXT:
        raise SuchasError(
            f"A regex is for plain text, but the examples are {training.format}. "
            "To search their source, set `format` (--input-format) to text."
        )
    if isinstance(regex, re.Pattern) and isinstance(regex.pattern, str):
        letters = "".join(letter for flag, letter in _FLAGS.items() if regex.flags & flag)
        regex = f"(?{letters}){regex.pattern}" if letters else regex.pattern
    if not isinstance(regex, str):
        raise SuchasError(f"It is a {type(regex).__name__}. Give a regex, or the whole extractor as `start`.")
    return RegexRule.written(regex, field)
