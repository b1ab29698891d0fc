"""Numbers as documents write them: grouped, with either decimal mark, and with a sign, currency or unit."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cache
from itertools import permutations
from typing import Any, ClassVar, Literal, Self

from msgspec import field
from msgspec.structs import replace

from suchas.datatypes.notation import ConversionError, Notation, Readings

POINT, COMMA = "decimal point", "decimal comma"
# The decimal mark and the mark that groups thousands.
MARKS = {POINT: (".", ","), COMMA: (",", ".")}

_PLAIN_MARKS = str.maketrans("٫٬，．\xa0\u202f\u2009", ".',.   ")
_SPACES = "'’ \xa0\u202f\u2009"
_MINUS = "[-−–‐‑‒－﹣]"
_CURRENCY = "[$¢-¥₠-⃀]"
_PARTS = (
    rf"(?P<before>\D*?)(?P<digits>(?:(?<![\w.])[.,])?\d+(?:[.,{_SPACES}]\d+)*)"
    r"(?P<exponent>[eE][-+]?\d{1,3})?(?P<after>\D*)"
)
SCALE = (
    r"[²³]| ?[百千万萬億亿兆천만억조¼-¾⅐-⅞]|(?:[bBT]|MM| ?(?:[kKM]|[BbMmTt]r?[Nn]|[Mm](?:io|r?d|l[nd])"
    r"|(?:[BbMm]|[Tt]r)il(?:(?:l?[ij](?:o|ard)|l[oó]n|h[ãõ])[a-z]*)?|(?:[BM]|TR)ILLION|MIO"
    r"|[Tt](?:sd|ys|housands?)|hundreds?|[Ll]akhs?|[Cc]rores?|тыс|млн|млрд))(?![A-Za-z])"
)
"""To drop one of these, as a unit is dropped, would give another number."""
SIDES = {
    "credit": r" {0,2}(?:C[Rr]|cr|(?<=,[0-9][0-9] )H)(?![A-Za-z])",
    "debit": r" {0,2}(?:D[RB]|OD|[Dd]r(?!\.? [A-Z][a-z])|(?<=,[0-9][0-9] )S)(?![A-Za-z])",
}
"""Which of them is negative depends on the kind of account."""
_SUFFIX = rf"(?P<credit>{SIDES['credit']})|(?P<debit>{SIDES['debit']})|{SCALE}|m(?![A-Za-z])| ?%"
# A currency by its sign or code, punctuation and a minus are passed over.
_WORD = rf"""\b(?:[A-Z]{{3}}|Rs|[A-Z]{{1,2}}(?=\$))\b|(?!¢){_CURRENCY}|{_MINUS}|([^\W_]+|[^\w\s.,:;+%*'"=])"""
_SCALES = tuple(10**power for power in range(2, 13))
_POSSIBLE_FACTORS = {"credit": (1, -1), "debit": (1, -1), "%": (1, Decimal("0.01")), "m": (1, *_SCALES)}
_ENGLISH_SCALES = {
    name: Decimal(1000**power)
    for power, names in enumerate(("k K thousand", "m M MM mn million", "b B bn billion"), 1)
    for name in names.split()
}
_USUAL_FACTORS = {"": 1, "%": 1, "m": 1}
# How each sign that may be `unsure` shows in a text, and what is wrong then.
_UNSURE = {
    "brackets": (r"\(.*\)", "has brackets that may or may not be a minus"),
    "spaces": (r"\d \d(?![\d ]*,\d)", "may be one number or two"),
}
_LONGEST = 100
_MOST_GROUPS = 8

_compiled = cache(re.compile)


class Number(Notation, frozen=True, tag="number"):
    """An `int` where the text has no decimals, and else a `Decimal`."""

    CONVENTIONS: ClassVar = (POINT, COMMA)

    decimals: int = 0
    """The most that an example has. A column has as many, or more if a value needs them."""
    factors: dict[str, Decimal] = field(default_factory=dict)
    """What the labels say that a suffix multiplies by: 0.01 for `%`, 1000 for `k` or -1 for a `debit`."""
    unsure: tuple[Literal["brackets", "spaces"], ...] = ()
    """`($4)` and `1 204` are refused where the rule finds them in prose too, and no example has them."""

    def readings(self, text: str) -> Readings:
        parts = _parts_of(text)
        before, digits, exponent, after = parts.groups("")
        suffix = _suffix_of(parts)
        if (factor := self.factors.get(suffix, _USUAL_FACTORS.get(suffix))) is None:
            cause = "may be negative" if suffix in SIDES else f"is not a number without its {suffix!r}"
            raise ConversionError(text, cause)
        for pattern, cause in map(_UNSURE.__getitem__, self.unsure):
            if _compiled(pattern).search(text):
                raise ConversionError(text, cause)
        if not {*"<>≤≥"}.isdisjoint(before):
            raise ConversionError(text, "is a bound, and not a number")
        sign = _sign(text, before, after)
        values: dict[str, int | Decimal] = {}
        for convention, (point, grouping) in MARKS.items():
            if found := _grouped(convention).fullmatch(digits):
                plain = sign + found[1].translate(_without(grouping))
                is_whole = not (point in digits or exponent)
                value = int(plain) if is_whole else Decimal(f"{plain}.{found[2] or ''}{exponent}")
                values[convention] = value if factor == 1 else _times(value, factor)
        if not values:
            raise ConversionError(text, "is not a number")
        return Readings("." if "." in digits else ",", values)

    def fitted(self, said: Mapping[str, frozenset[Any]], texts: Sequence[str]) -> Self:
        factors = {name: each for text in said for name, each in _factors_for(text, said[text]).items()}
        if factors and factors.items() <= _ENGLISH_SCALES.items():
            factors = dict(_ENGLISH_SCALES)
        # One side of an account is the opposite of the other. The labels may also leave one out, as a unit.
        for side, other in permutations(SIDES):
            if side in factors or (other in self.signs and side not in self.signs):
                factors.setdefault(other, -factors.get(side, Decimal(1)))
        unsure = [name for name in self.unsure if not any(re.search(_UNSURE[name][0], text) for text in said)]
        return replace(self, factors=factors, unsure=tuple(unsure))

    def words_of(self, text: str) -> set[str]:
        parts = _parts_of(text)
        suffix = _compiled(_SUFFIX).match(parts.string, parts.start("after"))
        after = (
            parts.string[suffix.end() :] if suffix and _suffix_of(parts) in self.factors else parts["after"]
        )
        words = _compiled(_WORD).findall(re.sub(r"\((.*)\)", r"\1", f"{parts['before']} {after}"))
        # Alike for `1 day` and `2 Days`.
        return {re.sub("(?<=...)s$", "", word.lower()) for word in words if word}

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


def _parts_of(text: str) -> re.Match[str]:
    parts = _compiled(_PARTS).fullmatch(text.strip().translate(_PLAIN_MARKS))
    if not parts or len(parts["digits"]) > _LONGEST:
        raise ConversionError(text, "is not a number")
    return parts


def _suffix_of(parts: re.Match[str]) -> str:
    """What follows the digits and may stand for a factor: a side of an account by its name, or the text."""
    found = parts["after"] and _compiled(_SUFFIX).match(parts.string, parts.start("after"))
    return found.lastgroup or found[0].strip() if found else "%" * ("%" in parts["before"])


def _factors_for(text: str, values: frozenset[Any]) -> dict[str, Decimal]:
    """The factor of the text's suffix, if there is one by which the text means one of the values."""
    with suppress(ConversionError):
        suffix = _suffix_of(_parts_of(text))
        for factor in _POSSIBLE_FACTORS.get(suffix, _SCALES) if suffix and values else ():
            if values & Number(factors={suffix: Decimal(factor)}).meanings(text):
                return {suffix: Decimal(factor)}
    return {}


def _times(value: int | Decimal, factor: int | Decimal) -> int | Decimal:
    """`1.2M` is whole, and `4.00 DR` keeps its decimals."""
    product, is_whole = value * Decimal(factor), isinstance(value, int) and factor < 0
    return int(product) if product == int(product) and (factor > 1 or is_whole) else product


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
                for first, last in self._with_signs(start, end):
                    text = self._text[first:last]
                    factors = _factors_for(text, values)
                    # A suffix that changes nothing is a unit, and no part of the value.
                    if values & Number(factors=factors).meanings(text) and 1 not in factors.values():
                        yield first, text
                        break

    def _with_signs(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The digits with what makes them negative or scales them, and then alone."""
        suffix = _compiled(_SUFFIX).match(self._text, end)
        for last in (suffix.end(), end) if suffix else (end,):
            before, after = self._text[max(start - 4, 0) : start], self._text[last : last + 4]
            opened = re.search(rf"\((?:{_CURRENCY}\s?)?\Z", before)
            closed = re.match(rf"(?:\s?{_CURRENCY})?\)", after)
            if minus := re.search(rf"{_MINUS}(?:{_CURRENCY}\s?)?\Z", before):
                yield start - len(minus[0]), last
            elif opened and closed:
                yield start - len(opened[0]), last + closed.end()
            elif re.match(rf"{_MINUS}(?!\w)", after):
                yield start, last + 1
            yield start, last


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
        or _compiled(rf"{_MINUS}(?!\w)|(?: |{_CURRENCY})+{_MINUS}\Z").match(after)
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
