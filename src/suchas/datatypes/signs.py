r"""A rule as it is run, in which a number takes in a minus, brackets or a multiplier that touch it.

A type sees only the text that is found, and `\$(\d+)` finds 4 in `-$4` and in `$4M`. The widened rule finds
`-$4`, which converts, and `4M`, which is an error in its row. The rule is saved and printed as learned.
"""

import re
from collections.abc import Mapping
from itertools import accumulate, takewhile
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from suchas.records.rule import RecordRule
from suchas.regex.ast import ASCII_WORD_EDGE, WORDS, Choice
from suchas.regex.charset import charset_of
from suchas.regex.optimizer import in_ascii
from suchas.regex.parser import parse
from suchas.regex.properties import outermost, properties_of
from suchas.regex.rule import RegexRule
from suchas.text.rows.blocks import Label
from suchas.text.rows.template import Option, Part, Slot, Template

_WORD = " (?:%|(?:[MmBb]|[Tt]r)ill(?:i?on|iard)|thousand|bn|Mio|Mrd|mln|mld|млн|млрд|тыс)"
_UNIT = rf"(?:['’\xa0\u202f]\d{{3}})+(?:[.,]\d+)?|[Ee][-+]?\d+|[A-Za-z_千万萬億亿兆천만억조]+\d*|{_WORD}"
# The dash of `4-5` is no minus. `4- 5` may be a range or two amounts: taken whole, it is an error.
_SUFFIX = rf"(?:{_UNIT}|-(?: [$£€¥]?\d+)?(?![\w$£€¥>-]))?"
# A slot holds one value, so there a range is an error too.
_SLOT_SUFFIX = rf"(?:{_UNIT}|-(?:[$£€¥]?\d[\d.,]*)?)?"
# Before a minus, since the dash of `$3-$5` is none.
_APART = r"(?<![\w-])"
_GUARD = r"\\b|\(\?<?[=!](?:\\.|[^()\\])*\)"
_WITHOUT_A_GROUP = rf"(?s)((?:\(\?m\)|{_GUARD})*)(.*?)((?:{_GUARD})*)"
_TOKEN = r"(?s)\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\??|."
_CURRENCY = r"(?:\\\$|[¢-¥₠-⃀]|\[(?!\^)[^\]]*[$¢-¥₠-⃀][^\]]*\])\??(?: [*+?]?)?"
_ANY_CURRENCY = "(?:[$£€¥] ?|[A-Z]{3} ?)?"
_LAST_CURRENCY = rf"(?:({_CURRENCY})|\(\?<=({_CURRENCY})\))?\Z"


class _Parts(NamedTuple):
    before: str
    value: str
    after: str


def with_signs(rule: RecordRule[Any, Any], types: Mapping[str, object]) -> RecordRule[Any, Any]:
    """Each field is widened as far as the `signs` of its type say."""
    fields, region = dict(rule.fields), rule.region
    for field, type in types.items():
        if signs := getattr(type, "signs", None):
            region = _wider_region(region, field, signs)
            fields |= {field: _widened(fields[field], signs)} if field in fields else {}
    children = tuple(with_signs(child, types) for child in rule.children)
    return replace(rule, region=region, fields=fields, children=children)


def _wider_region(region: Any, field: str, signs: str) -> Any:
    """A template, or a table or blocks, which hold templates."""
    if isinstance(region, Template):
        return Template(tuple(_wider_parts("", region.parts, field, signs)[1:]))
    if not isinstance(region, Part):
        return region
    return replace(region, **{name: _wider_region(own, field, signs) for name, own in asdict(region).items()})


def _wider_parts(last: Any, parts: tuple[Any, ...], field: str, signs: str) -> list[Any]:
    """The `last` part before these, and then these. It may end in the currency of a slot that comes first."""
    wider = [last]
    for place, part in enumerate(parts, 1):
        last = wider.pop()
        if isinstance(part, Option):
            last, *inner = _wider_parts(last, part.parts, field, signs)
            part = Option(tuple(inner))
        elif isinstance(part, Slot) and part.field == field:
            own = "leading" if _may_touch_a_slot(parts[place:]) else signs
            before, pattern = _wider(last if isinstance(last, str) else "", part.pattern, _SLOT_SUFFIX, own)
            last = before or last
            part = Slot(field, f"(?:{pattern})" if isinstance(parse(pattern), Choice) else pattern)
        wider += last, part
    return wider


def _may_touch_a_slot(later: tuple[Any, ...]) -> bool:
    """In `85.7-5.3`, where full columns run together, what touches a number is the next one."""
    gap = list(takewhile(lambda part: isinstance(part, str), later))
    return len(gap) < len(later) and properties_of(in_ascii(parse("".join(map(str, gap))))).can_be_empty


def _widened(rule: Any, signs: str) -> Any:
    """A page's rule may have a regex for a `part` of each node."""
    if getattr(rule, "part", None):
        return replace(rule, part=_widened(rule.part, signs))
    if isinstance(rule, Label):
        return replace(rule, pattern=_wider_pattern(rule.pattern, signs))
    # A regex that somebody wrote or edited means what `re` means.
    if isinstance(rule, RegexRule) and rule.natural:
        return RegexRule(tuple(_wider_pattern(each, signs) for each in rule.patterns), natural=True)
    return rule


def _wider_pattern(pattern: str, signs: str) -> str:
    if (parts := _parts_of(pattern)) is None:
        return pattern
    # What the rule asks for after the value leaves no room for more.
    signs = signs if _is_only_guards(parts.after) else "leading"
    flag, before = ("(?m)", parts.before[4:]) if parts.before.startswith("(?m)") else ("", parts.before)
    before, value = _wider(before, parts.value, _SUFFIX, signs, is_searched=True)
    return f"{flag}{before}({value}){parts.after}"


def _wider(before: str, value: str, suffix: str, signs: str, is_searched: bool = False) -> tuple[str, str]:
    r"""What stands `before` a number, and the number with whichever of its signs it does not take already.

    `\$(\d+)` becomes `(?:\$|(?=[-−(]\$))((?:[-−]\$)?\d+|\(\$\d+\))`: the currency is in the value only where
    a sign stands before it. A regex that `is_searched` for may have nothing but guards to place it.
    """
    own = properties_of(in_ascii(tree := parse(value)))
    bare = value = f"(?:{value})" if isinstance(tree, Choice) else value
    found = re.search(_LAST_CURRENCY, before)
    assert found
    label, currency = before[: found.start()], found[1] or found[2] or ""
    is_floating = is_searched and _is_only_guards(label)
    if signs != "leading" and not re.fullmatch(value, "1 million"):
        value += f"(?:{_WORD})?" if "M" in own.consumed else suffix
    if "(" not in own.first:
        word = charset_of(WORDS[ASCII_WORD_EDGE])
        may_follow_a_word = outermost(in_ascii(parse(label)), last=True).overlaps(word)
        sign = f"{_APART if may_follow_a_word else ''}[-−–]{currency or _ANY_CURRENCY}"
        value = ("-?" if currency else "") + value.removeprefix("-?")
        value = f"(?:{sign})?{value}"
    if signs == "all" and "(" not in own.first:
        # A whole number in brackets, with no label or currency, is a count or a year.
        value += r"|\(" + (currency or (r"(?![\d,]+\))[$£€¥]?" if is_floating else "")) + rf"{bare}\)"
    if currency:
        label, usual = ("", before) if is_floating else (label, found[0])
        before = f"{label}(?:{usual}|(?=[-−–(]{currency}))"
    elif is_floating and before:
        before = f"(?:{before}|{_APART}(?=[-−–(]))"
    return before, value


def _parts_of(pattern: str) -> _Parts | None:
    """None unless the value is in one place, outside all other brackets."""
    tokens = re.findall(_TOKEN, pattern)
    depths = list(accumulate((token[0] == "(") - (token == ")") for token in tokens))
    if "(" not in tokens:
        has_options = any(token == "|" and not depth for token, depth in zip(tokens, depths, strict=True))
        found = re.fullmatch(_WITHOUT_A_GROUP, pattern)
        return _Parts(*found.groups()) if found and not has_options else None
    start = tokens.index("(")
    if tokens.count("(") > 1 or depths[start] > 1:
        return None
    end = depths.index(0, start)
    return _Parts("".join(tokens[:start]), "".join(tokens[start + 1 : end]), "".join(tokens[end + 1 :]))


def _is_only_guards(regex: str) -> bool:
    """A lookaround that must hold, such as `(?<=id-)`, is context and no guard."""
    return re.fullmatch(r"(?:\(\?m\)|\\b|\(\?<?!(?:\\.|[^()\\])*\))*", regex) is not None
