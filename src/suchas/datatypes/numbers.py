"""Numbers as documents write them: grouped, with either decimal mark, and with a sign, currency or unit."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cache
from typing import Any, ClassVar, Literal, Self

from msgspec.structs import replace

from suchas.datatypes.notation import ConversionError, Notation, Readings

POINT, COMMA = "decimal point", "decimal comma"
# The decimal mark and the mark that groups thousands.
MARKS = {POINT: (".", ","), COMMA: (",", ".")}

_ARABIC_MARKS = str.maketrans("٫٬，．", ".',.")
_SPACES = "'’ \xa0\u202f\u2009"
_MINUS = "[-−–‐‑‒－﹣]"
_CURRENCY = "[$¢-¥₠-⃀]"
_PARTS = (
    rf"(?P<before>\D*?)(?P<digits>(?:(?<![\w.])[.,])?\d+(?:[.,{_SPACES}]\d+)*)"
    r"(?P<exponent>[eE][-+]?\d{1,3})?(?P<after>\D*)"
)
# To drop one of these, as a unit is dropped, would give another number.
_MULTIPLIER = (
    r"(?:[bBT]|MM)\b|[²³]|\s?(?:[kKM]\b|[百千万萬億亿兆천만억조¼-¾⅐-⅞]"
    r"|(?i:[bmt]n|trn|[bm]il|mio|mr?d|ml[nd]|tsd|tys|тыс|млн|млрд|(?:hundred|thousand|lakh|crore)s?"
    r"|(?:m|b|tr)ill?i?[oóõa]\w*)\b)"
)
_LONGEST = 100
_MOST_GROUPS = 8

_compiled = cache(re.compile)


class Number(Notation, frozen=True, tag="number"):
    """An `int` where the text has no decimals, and else a `Decimal`."""

    CONVENTIONS: ClassVar = (POINT, COMMA)

    decimals: int = 0
    """The most that an example has. A column has as many, or more if a value needs them."""
    percent_as_fraction: bool = False
    """Whether `7%` is 0.07, and not 7."""
    m_is_million: bool = False
    """Whether `1.2m` is refused as `1.2M` is. Where the examples have that unit, it is metres or minutes."""
    signs: Literal["all", "unbracketed", "leading"] | None = None
    """Those that the field's rule takes in with the number. See `signs.py`."""
    brackets_may_be_asides: bool = False
    """Whether `($4)` is refused: the rule finds it in prose too, and no example says that it is negative."""

    def readings(self, text: str) -> Readings:
        parts = _compiled(_PARTS).fullmatch(text.strip().translate(_ARABIC_MARKS))
        if not parts or len(parts["digits"]) > _LONGEST:
            raise ConversionError(text, "is not a number")
        before, digits, exponent, after = parts.groups("")
        if _compiled(_MULTIPLIER).match(after) or (self.m_is_million and after == "m"):
            raise ConversionError(text, f"is not a number without its {after.strip()!r}")
        if self.brackets_may_be_asides and "(" in before and ")" in after:
            raise ConversionError(text, "has brackets that may or may not be a minus")
        sign = _sign(text, before, after)
        is_fraction = self.percent_as_fraction and "%" in before + after
        values: dict[str, int | Decimal] = {}
        for convention, (point, grouping) in MARKS.items():
            if found := _grouped(convention).fullmatch(digits):
                plain = sign + found[1].translate(_without(grouping))
                if point in digits or exponent or is_fraction:
                    value = Decimal(f"{plain}.{found[2] or ''}{exponent}")
                    values[convention] = value.scaleb(-2) if is_fraction else value
                else:
                    values[convention] = int(plain)
        if not values:
            raise ConversionError(text, "is not a number")
        return Readings("." if "." in digits else ",", values)

    def fitted(self, said: Mapping[str, frozenset[Any]], texts: Sequence[str]) -> Self:
        in_percent = (not values & Number().meanings(text) for text, values in said.items() if values)
        has_metres = any(text.endswith("m") for text in said)
        has_brackets = any("(" in text for text in said)
        return replace(
            self,
            percent_as_fraction=any(in_percent),
            m_is_million=not has_metres,
            brackets_may_be_asides=self.brackets_may_be_asides and not has_brackets,
        )

    def converter(self) -> Callable[[str], Any]:
        convert = self.convert
        if len(self.conventions) != 1 or self.by_shape:
            return lambda text: int(text) if text.isdecimal() and len(text) < _LONGEST else convert(text)
        point, grouping = MARKS[self.conventions[0]]
        is_plain = _compiled(plain_pattern(self.conventions[0])).fullmatch

        def quickly(text: str) -> Any:
            if not is_plain(text):
                return convert(text)
            digits = text.replace(grouping, "").strip(PLAIN_SIGNS)
            return Decimal(digits.replace(point, ".")) if point in digits else int(digits)

        return quickly


PLAIN_SIGNS = "$£€¥ "


def plain_pattern(convention: str | None) -> str:
    """The usual numbers, which need only lose their grouping and `PLAIN_SIGNS`. RE2 reads it too."""
    if convention is None:
        return "-?[0-9]{1,18}"
    point, grouping = MARKS[convention]
    whole = f"[0-9]{{1,18}}|[1-9][0-9]{{0,2}}(?:[{grouping}][0-9]{{3}}){{1,5}}"
    return f"[{PLAIN_SIGNS}]{{0,2}}-?(?:{whole})(?:[{point}][0-9]{{1,18}})?[{PLAIN_SIGNS}]{{0,2}}"


def with_its_signs(text: str, start: int, end: int) -> str:
    """A number of the text, with any minus before its currency, and any multiplier or minus after it."""
    before = re.search(rf"(?<![\w-]){_MINUS}(?:{_CURRENCY}\s?)?\Z", text[max(start - 4, 0) : start])
    after = _compiled(rf"{_MULTIPLIER}|{_MINUS}(?!\S)").match(text, end)
    return (before[0] if before else "") + text[start : after.end() if after else end]


def decimals_of(value: int | Decimal) -> int:
    return 0 if isinstance(value, int) else max(0, -int(value.as_tuple().exponent))


class NumberFinder:
    """The numbers in one text, filed by their digits so that each label is found without a pass over it."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._spans: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for start, end in _stretches(text):
            self._spans[_significant(text[start:end])].append((start, end))

    def spellings(self, values: frozenset[Any]) -> Iterator[tuple[int, str]]:
        """Where the text may mean one of the values, and how it spells that."""
        for key in {_significant(f"{Decimal(value):f}") for value in values}:
            for start, end in self._spans.get(key, ()):
                for notation, first, last in self._with_signs(start, end):
                    if values & notation.meanings(self._text[first:last]):
                        yield first, self._text[first:last]
                        break

    def _with_signs(self, start: int, end: int) -> Iterator[tuple[Number, int, int]]:
        """The digits with what makes them negative or a percentage, and then alone."""
        before, after = self._text[max(start - 4, 0) : start], self._text[end : end + 4]
        opened = re.search(rf"\((?:{_CURRENCY}\s?)?\Z", before)
        closed = re.match(rf"(?:\s?{_CURRENCY})?\)", after)
        if minus := re.search(rf"{_MINUS}(?:{_CURRENCY}\s?)?\Z", before):
            yield Number(), start - len(minus[0]), end
        elif opened and closed:
            yield Number(), start - len(opened[0]), end + closed.end()
        elif re.match(rf"{_MINUS}(?!\w)", after):
            yield Number(), start, end + 1
        if percent := re.match(r"\s?%", after):
            yield (
                Number(percent_as_fraction=True),
                start - len(minus[0] if minus else ""),
                end + percent.end(),
            )
        yield Number(), start, end


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    """A space may group thousands or part two numbers, and so may a comma in a list. Each way is tried."""
    runs = [
        found.span()
        for found in re.finditer(r"(?:(?<![\w.])\.)?\d+(?:[.,٫٬]\d+)*(?:[eE][-+]?\d\d?\b)?", text)
    ]
    for number, (start, end) in enumerate(runs):
        yield start, end
        if "," in text[start:end] and not Number().meanings(text[start:end]):
            yield from (part.span() for part in _compiled("[^,]+").finditer(text, start, end))
        for following, last in runs[number + 1 : number + _MOST_GROUPS]:
            if following != end + 1 or text[end] not in _SPACES:
                break
            end = last
            yield start, end


def _significant(digits: str) -> str:
    mantissa = digits.lower().partition("e")[0]
    return "".join(str(int(digit)) for digit in mantissa if digit.isdecimal()).strip("0")


def _sign(text: str, before: str, after: str) -> str:
    if not (before or after):
        return ""
    if _compiled(rf"[^\W\d]{_MINUS}\Z").search(before):
        raise ConversionError(text, "has a dash that may or may not be a minus")
    is_negative = (
        _compiled(rf"(?<!\w){_MINUS}").search(before)
        or ("(" in before and ")" in after)
        or _compiled(rf"{_MINUS}(?!\w)").match(after)
    )
    return "-" if is_negative else ""


@cache
def _grouped(convention: str) -> re.Pattern[str]:
    """Thousands are in threes, or in India in twos before the last three."""
    point, grouping = MARKS[convention]
    mark = f"[{grouping}{_SPACES}]"
    whole = rf"\d*|(?!0)\d{{1,3}}(?:{mark}\d{{3}})+|(?!0)\d\d?(?:,\d\d)+{mark}\d{{3}}"
    return re.compile(rf"({whole})(?:[{point}](\d+))?")


@cache
def _without(grouping: str) -> dict[int, None]:
    return dict.fromkeys(map(ord, grouping + _SPACES))
