r"""Widening a number's regex, so that it takes in a minus or a multiplier that touches the value.

A type sees only the text that is found, and `\$(\d+)` finds 4 in `-$4` and in `$4M`. The widened rule finds
`-$4`, which converts, and `4M`, which is an error in its row. Patterns are changed as text, because printing
their trees would spell out `(?i:total)`.
"""

import dataclasses
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from msgspec.structs import replace

from suchas.formats import FORMATS
from suchas.records.rule import RecordRule
from suchas.regex.ast import Choice
from suchas.regex.parser import parse
from suchas.regex.properties import properties_of
from suchas.regex.rule import Kind, RegexRule
from suchas.training import Solution, TrainingSet

_SUFFIX = Kind("(?:[A-Za-z万億亿]+| [mb]illion)?", "any unit or multiplier that touches the number")
_GUARD = r"\\b|\(\?<?[=!](?:\\.|[^()\\])*\)"
_WITHOUT_A_GROUP = re.compile(rf"((?:\(\?m\)|{_GUARD})*)(.*?)((?:{_GUARD})*)", re.DOTALL)
_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\??|.", re.DOTALL)
_CURRENCY = r"(?:\\\$|[¢-¥₠-⃀]|\[(?!\^)[^\]]*[$¢-¥₠-⃀][^\]]*\])\??(?: [*+?]?)?"
_LAST_CURRENCY = re.compile(rf"(?:({_CURRENCY})|\(\?<=({_CURRENCY})\))\Z")


class _Parts(NamedTuple):
    before: str
    value: str
    after: str


def with_signs(solution: Solution, training: TrainingSet[Any]) -> Solution:
    """Each number is widened, unless its rule is the start's or that changes what the examples give."""

    def found(rule: RecordRule[Any, Any]) -> list[str]:
        engine = FORMATS[training.format].engine(rule, training.labels)
        traces = (trace for example in training.examples for trace in engine.traces(example.index.region))
        return [trace.match.value for trace in traces]

    for field in (field for field, type in training.types.items() if type == "number"):
        given = [record.fields.get(field) for _, record in training.start.walk()] if training.start else []
        rule, *rivals = (_in_records(each, field, given) for each in (solution.rule, *solution.rivals))
        if rule != solution.rule and found(rule) == found(solution.rule):
            # Rivals that were left as they are would raise a doubt at every such number.
            fields = dict(solution.fields)
            if own := fields.get(field):
                wider = tuple(map(_widened, own.rivals))
                fields[field] = dataclasses.replace(own, rule=_widened(own.rule), rivals=wider)
            solution = Solution(rule, fields, tuple(rivals), solution.chances)
    return solution


def _in_records(rule: RecordRule[Any, Any], field: str, given: list[Any]) -> RecordRule[Any, Any]:
    fields = dict(rule.fields)
    if field in fields and fields[field] not in given:
        fields[field] = _widened(fields[field])
    children = tuple(_in_records(child, field, given) for child in rule.children)
    return replace(rule, fields=fields, children=children)


def _widened(rule: Any) -> Any:
    """A page's rule may have a regex for a `part` of each node."""
    if getattr(rule, "part", None):
        return replace(rule, part=_widened(rule.part))
    if not isinstance(rule, RegexRule):
        return rule
    patterns = tuple(wider for pattern in rule.patterns for wider in _wider_patterns(pattern))
    has_suffix = any(_SUFFIX.regex in pattern for pattern in patterns)
    return RegexRule(patterns, rule.natural, (*rule.kinds, _SUFFIX) if has_suffix else rule.kinds)


def _wider_patterns(pattern: str) -> Iterator[str]:
    if (parts := _parts_of(pattern)) is None:
        yield pattern
        return
    before, value, after = parts
    tree = parse(value)
    own = properties_of(tree)
    if "M" not in own.consumed and _is_only_guards(after):
        value = (f"(?:{value})" if isinstance(tree, Choice) else value) + _SUFFIX.regex
    elif isinstance(tree, Choice):
        value = f"(?:{value})"
    currency = _LAST_CURRENCY.search(before)
    if currency or (_is_only_guards(before) and "-" not in own.first):
        sign = "[-−]" + (currency[1] or currency[2] if currency else "")
        label = before[: currency.start()] if currency else ""
        if _is_only_guards(label):
            # The dash of `$3-$5` is no minus.
            label = "(?m)" * before.startswith("(?m)") + r"(?<![\w-])"
        yield f"{label}({sign}{value}){after}"
        value = f"-?{value}" if currency and "-" not in own.first else value
    elif _is_only_guards(before) and "−" not in own.first:
        value = f"−?{value}"
    yield f"{before}({value}){after}" if re.compile(pattern).groups else before + value + after


def _parts_of(pattern: str) -> _Parts | None:
    """None unless the value is in one place, outside all other brackets."""
    tokens = _TOKEN.findall(pattern)
    depths = list(accumulate((token[0] == "(") - (token == ")") for token in tokens))
    if "(" not in tokens:
        has_options = any(token == "|" and not depth for token, depth in zip(tokens, depths, strict=True))
        found = _WITHOUT_A_GROUP.fullmatch(pattern)
        return _Parts(*found.groups()) if found and not has_options else None
    start = tokens.index("(")
    if tokens.count("(") > 1 or depths[start] > 1:
        return None
    end = depths.index(0, start)
    return _Parts("".join(tokens[:start]), "".join(tokens[start + 1 : end]), "".join(tokens[end + 1 :]))


def _is_only_guards(regex: str) -> bool:
    """A lookaround that must hold, such as `(?<=id-)`, is context and no guard."""
    return re.fullmatch(r"(?:\(\?m\)|\\b|\(\?<?!(?:\\.|[^()\\])*\))*", regex) is not None
