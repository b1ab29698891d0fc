r"""Widening a number's regex, so that it takes in a minus, brackets or a multiplier that touch the value.

A type sees only the text that is found, and `\$(\d+)` finds 4 in `-$4` and in `$4M`. The widened rule finds
`-$4`, which converts, and `4M`, which is an error in its row. Patterns are changed as text, because printing
their trees would spell out `(?i:total)`.
"""

import dataclasses
import re
from collections.abc import Iterator
from itertools import accumulate, product
from typing import Any, NamedTuple

from msgspec.structs import replace

from suchas.formats import FORMATS
from suchas.records.rule import RecordRule
from suchas.regex.ast import Choice
from suchas.regex.parser import parse
from suchas.regex.properties import properties_of
from suchas.regex.rule import Kind, RegexRule
from suchas.text.rows.template import Option, Slot, Template
from suchas.training import Solution, TrainingSet

_WORD = " (?:[mb]|tr)illion| thousand"
# `4- 5` may be a range or two amounts. Taken whole, it is an error.
_LAST_MINUS = r"-(?: [$£€¥]?\d+)?"
_NO_RANGE = r"(?![\w$£€¥>-])"
_SUFFIX = Kind(f"(?:[A-Za-z万億亿]+|{_WORD})?", "any unit or multiplier that touches the number")
_SLOT_SUFFIX = rf"(?:[A-Za-z万億亿]+|{_WORD}|-(?:[$£€¥]?\d[\d.,]*)?)?"
_OPENING = r"(\("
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

    numbers = [field for field, type in training.types.items() if type == "number"]
    widened = set()
    # Where an example has an amount in brackets as an aside, the brackets are left out.
    for field, brackets in product(numbers, (True, False)):
        if field in widened:
            continue
        records = training.start.walk() if training.start else ()
        given = [each for _, record in records for each in (record.region, record.fields.get(field))]
        rule, *rivals = (
            _in_records(each, field, given, brackets) for each in (solution.rule, *solution.rivals)
        )
        if rule != solution.rule and found(rule) == found(solution.rule):
            widened.add(field)
            # Rivals that were left as they are would raise a doubt at every such number.
            fields = dict(solution.fields)
            if own := fields.get(field):
                wider = tuple(_widened(rival, brackets) for rival in own.rivals)
                fields[field] = dataclasses.replace(own, rule=_widened(own.rule, brackets), rivals=wider)
            solution = Solution(rule, fields, tuple(rivals), solution.chances)
    return solution


def takes_in_brackets(rule: RecordRule[Any, Any], field: str) -> bool:
    """Whether it finds the `($4)` of "the fee ($4) is due", as it does that of a ledger."""
    rules = (record.fields.get(field) for _, record in rule.walk())
    regexes = (getattr(each, "part", each) for each in rules)
    return any(_OPENING in pattern for each in regexes for pattern in getattr(each, "patterns", ()))


def _in_records(
    rule: RecordRule[Any, Any], field: str, given: list[Any], brackets: bool
) -> RecordRule[Any, Any]:
    fields, region = dict(rule.fields), rule.region
    if isinstance(region, Template) and region not in given:
        region = Template(tuple(_wider_parts(region.parts, field)))
    if field in fields and fields[field] not in given:
        fields[field] = _widened(fields[field], brackets)
    children = tuple(_in_records(child, field, given, brackets) for child in rule.children)
    return replace(rule, region=region, fields=fields, children=children)


def _wider_parts(parts: tuple[Any, ...], field: str) -> Iterator[Any]:
    for part in parts:
        if isinstance(part, Option):
            yield Option(tuple(_wider_parts(part.parts, field)))
        elif isinstance(part, Slot) and part.field == field:
            yield Slot(field, _wider_slot(part.pattern))
        else:
            yield part


def _wider_slot(pattern: str) -> str:
    if re.fullmatch(pattern, "1 million"):
        return pattern
    suffix = f"(?:{_WORD})?" if "M" in properties_of(parse(pattern)).consumed else _SLOT_SUFFIX
    return (f"(?:{pattern})" if isinstance(parse(pattern), Choice) else pattern) + suffix


def _widened(rule: Any, brackets: bool) -> Any:
    """A page's rule may have a regex for a `part` of each node."""
    if getattr(rule, "part", None):
        return replace(rule, part=_widened(rule.part, brackets))
    if not isinstance(rule, RegexRule):
        return rule
    patterns = tuple(wider for pattern in rule.patterns for wider in _wider_patterns(pattern, brackets))
    has_suffix = any(_SUFFIX.regex in pattern for pattern in patterns)
    return RegexRule(patterns, rule.natural, (*rule.kinds, _SUFFIX) if has_suffix else rule.kinds)


def _wider_patterns(pattern: str, brackets: bool) -> Iterator[str]:
    if (parts := _parts_of(pattern)) is None:
        yield pattern
        return
    before, value, after = parts
    tree = parse(value)
    own = properties_of(tree)
    bare = value = f"(?:{value})" if isinstance(tree, Choice) else value
    if "M" not in own.consumed and _is_only_guards(after):
        yield f"{before}({bare}{_LAST_MINUS}){_NO_RANGE}"
        value += _SUFFIX.regex
    currency = _LAST_CURRENCY.search(before)
    if brackets and _is_only_guards(after) and "(" not in own.first:
        if currency:
            label = before[: currency.start()]
            label = "" if _is_only_guards(label) else label
            yield rf"{label}{_OPENING}{currency[1] or currency[2]}{bare}\))"
        elif _is_only_guards(before) and "." in own.consumed:
            # A whole number in brackets, with no currency, is a count or a year.
            yield rf"{_OPENING}(?![\d,]+\)){bare}\))"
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
