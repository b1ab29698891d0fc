r"""A rule as it is run, in which a value takes in the signs beside it that would change its meaning.

A type sees only the text that is found, and `\$(\d+)` finds 4 in `-$4` and in `$4M`. The widened rule finds
`-$4`, which converts, and `4M`, which is an error in its row. Rules are saved, shown and exported as learned.
"""

import re
from collections.abc import Mapping
from itertools import takewhile
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from suchas.datatypes import dates, numbers
from suchas.records.rule import RecordRule
from suchas.regex.ast import ASCII_WORD_EDGE, WORDS
from suchas.regex.charset import charset_of
from suchas.regex.groups import is_plain, parts_of
from suchas.regex.optimizer import in_ascii
from suchas.regex.parser import parse
from suchas.regex.printer import PYTHON
from suchas.regex.properties import outermost, properties_of
from suchas.regex.rule import RegexRule
from suchas.text.rows.blocks import Label
from suchas.text.rows.template import Option, Part, Slot, Template


class Sign(NamedTuple):
    """Regexes for either side of a value. A rule that takes all of the `sample` needs neither."""

    sample: str
    before: str = ""
    after: str = ""


SIGNS = {
    "number": {
        "minus": Sign("-1"),
        "brackets": Sign("(1)"),
        "bound": Sign("<1", before=r"[<≤≥]|(?<![^\s=:])>"),
        "spaces": Sign("1 204", before=r"(?<![0-9.,:/-])[0-9]{1,3} (?:[0-9]{3} )*(?=[0-9]{3}(?![0-9]))"),
        "digits": Sign("1'204.5", before=r"(?<![\w.])\.", after=r"(?:[.,'’\xa0\u202f][0-9]+)+"),
        "formula": Sign("1/2", after=r"(?:[Ee][-+]?|[/:^]|[A-Za-z_]+| [0-9]/)[0-9]+"),
        "scale": Sign("1 million", after=rf"{numbers.SCALE}|m(?![A-Za-z])"),
        "percent": Sign("1 %", after=" ?%"),
        "credit": Sign("1 CR", after=numbers.SIDES["credit"]),
        "debit": Sign("1 DR", after=numbers.SIDES["debit"]),
        # The dash of `4-5` is no minus. `4- 5` may be a range or two amounts: taken whole, it is an error.
        "dash": Sign("1-", after=r"-(?: [$£€¥]?[0-9]+)?(?![\w$£€¥>-])"),
        "range": Sign("1-2", after=r"-[$£€¥]?[0-9][0-9.,]*"),
    },
    # The next line's time is not this value's, and a template that can take a line break is run far slower.
    "datetime": {
        name: Sign("1 May at 2:30 PM", after=regex.replace(r"\s", r"[^\S\n]"))
        for name, regex in dates.SEQUELS.items()
    },
}
_ALL = {
    **SIGNS["number"],
    **SIGNS["datetime"],
    "neighbours": Sign("1 2", before="[0-9]+ ", after=" [0-9]+"),
}
TRIED_AS = {"spaces": "neighbours"}
"""Examples with any number next to the value show that `200 512` is two."""

# Most numbers are spared the tests of their signs: none starts with a delimiter, or with most words.
_MAY_GO_ON = r"""(?=[^ \t\n;|"]| +[^\0-$&-@_-~]| +[bcdhklmt](?![eo])| [0-9]/)"""
# Before a minus, since the dash of `$3-$5` is none.
_APART = r"(?<![\w-])"
_CURRENCY = r"(?:\\\$|[¢-¥₠-⃀]|\[(?!\^)[^\]]*[$¢-¥₠-⃀][^\]]*\])\??(?: [*+?]?)?"
_ANY_CURRENCY = "(?:[$£€¥] ?|[A-Z]{3} ?)?"
_LAST_CURRENCY = rf"(?:({_CURRENCY})|\(\?<=({_CURRENCY})\))?\Z"
# A lookaround that must hold, such as `(?<=id-)`, is context and no guard.
_GUARDS = r"(?:\\b|\(\?<?!(?:\\.|[^()\\])*\))*"


class _Field(NamedTuple):
    name: str
    signs: set[str]
    signs_amid: set[str]
    """Those for a slot that has others after it."""


def with_signs(rule: RecordRule[Any, Any], types: Mapping[str, object]) -> RecordRule[Any, Any]:
    """Each field takes in the `signs` of its type."""
    fields, region = dict(rule.fields), rule.region
    for field, type in types.items():
        if signs := set(getattr(type, "signs", ())) & _ALL.keys():
            # Amid a log's columns, a time or a count has nothing after it, and `PM:` may open the message.
            amid = signs if getattr(type, "decimals", 0) else signs & {"minus", "brackets", "digits"}
            region = _wider_region(region, _Field(field, signs, amid))
            fields |= {field: _widened(fields[field], signs)} if field in fields else {}
    children = tuple(with_signs(child, types) for child in rule.children)
    return replace(rule, region=region, fields=fields, children=children)


def _wider_region(region: Any, field: _Field) -> Any:
    """A template, or a table or blocks, which hold templates."""
    if isinstance(region, Template):
        return Template(tuple(_wider_parts("", region.parts, field)[1:]))
    if not isinstance(region, Part):
        return region
    return replace(region, **{name: _wider_region(own, field) for name, own in asdict(region).items()})


def _wider_parts(last: Any, parts: tuple[Any, ...], field: _Field) -> list[Any]:
    """The `last` part before these, and then these. It may end in the currency of a slot that comes first."""
    wider = [last]
    for place, part in enumerate(parts, 1):
        last = wider.pop()
        if isinstance(part, Option):
            last, *inner = _wider_parts(last, part.parts, field)
            part = Option(tuple(inner))
        elif isinstance(part, Slot) and part.field == field.name:
            is_last = all(isinstance(later, str) for later in parts[place:])
            own = field.signs if is_last else field.signs_amid
            own = own & {"minus", "digits"} if _may_touch_a_slot(parts[place:]) else own
            before, pattern = _wider(last if isinstance(last, str) else "", part.pattern, own)
            last, part = before or last, Slot(field.name, pattern)
        wider += last, part
    return wider


def _may_touch_a_slot(later: tuple[Any, ...]) -> bool:
    """In `85.7-5.3`, where full columns run together, what touches a number is the next one."""
    gap = list(takewhile(lambda part: isinstance(part, str), later))
    return len(gap) < len(later) and properties_of(in_ascii(parse("".join(map(str, gap))))).can_be_empty


def _widened(rule: Any, signs: set[str]) -> Any:
    """A page's rule may have a regex for a `part` of each node."""
    if getattr(rule, "part", None):
        return replace(rule, part=_widened(rule.part, signs))
    if isinstance(rule, Label):
        [pattern] = _widened(RegexRule((f"(?m){rule.pattern}",)), signs).patterns
        return replace(rule, pattern=pattern.removeprefix("(?m)"))
    if not (isinstance(rule, RegexRule) and rule.has_trees and all(map(is_plain, rule.trees))):
        return rule
    patterns = []
    for tree in rule.trees:
        before, value, after = map(PYTHON.node, parts_of(tree))
        # In prose, `$5-$7` is two values.
        before, wider = _wider(before, value, signs - {"range"}, is_searched=True)
        patterns.append(f"(?m){before}({wider}){after}")
    return RegexRule(tuple(patterns), rule.natural)


def _wider(before: str, value: str, signs: set[str], is_searched: bool = False) -> tuple[str, str]:
    r"""What stands `before` a value, and the value with whichever of its signs it does not take already.

    `\$(\d+)` becomes `(?:\$|(?=[-−(]\$))((?:[-−]\$)?\d+|\(\$\d+\))`: the currency is in the value only where
    a sign stands before it. A regex that `is_searched` for may have nothing but guards to place it.
    """
    found = re.search(_LAST_CURRENCY, before)
    assert found
    label, currency = before[: found.start()], found[1] or found[2] or ""
    is_floating = is_searched and re.fullmatch(_GUARDS, label) is not None
    lacking = [sign for name, sign in _ALL.items() if name in signs and not re.fullmatch(value, sign.sample)]
    takes_any_sign = "(" in properties_of(in_ascii(parse(value))).first
    leads = "|".join(sign.before for sign in lacking if sign.before)
    tails = "".join(f"(?:{sign.after}|)" for sign in lacking if sign.after)
    plain, minus = (value[2:], "-?") if leads and re.match(r"-\?(?![?+])", value) else (value, "")
    # In the row `Store 12 204.50`, the 12 is the name's.
    leads = leads and f"(?:{'' if is_searched else '(?<![A-Za-z] )'}(?:{leads})|)"
    gate = _MAY_GO_ON if signs <= SIGNS["number"].keys() else ""
    # A value that is a whole word has the signs that touch it, and would try them at each of its letters.
    gate = r"(?!\S)" * value.endswith((r"\S+", r"\S*")) + gate
    tails = tails and f"(?:{gate}{tails}|)"
    bare = f"{leads}(?:{plain}){tails}" if leads or tails else plain
    if not {"minus", "brackets"} & signs:
        return before, minus + bare
    if "minus" in signs and not takes_any_sign:
        word = charset_of(WORDS[ASCII_WORD_EDGE])
        may_follow_a_word = outermost(in_ascii(parse(label)), last=True).overlaps(word)
        sign = f"{_APART if may_follow_a_word else ''}[-−–]{currency or _ANY_CURRENCY}"
        minus = f"(?:{sign})?{'-?' * bool(currency)}"
    value = minus + bare
    if "brackets" in signs and not takes_any_sign:
        # A whole number in brackets, with no label or currency, is a count or a year.
        opening = currency or (r"(?![\d,]+\))[$£€¥]?" if is_floating else "")
        value = rf"(?:{value}|\({opening}(?=(?:[0-9]+ )?(?:{plain}))[^()\s]+(?: [0-9.,]+)?\))"
    if currency:
        label, usual = ("", before) if is_floating else (label, found[0])
        before = f"{label}(?:{usual}|(?=[-−–(]{currency}))"
    elif is_floating and before:
        before = f"(?:{before}|{_APART}(?=[-−–(]))"
    return before, value
