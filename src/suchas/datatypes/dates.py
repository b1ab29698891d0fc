"""Dates and times as documents write them: in digits in any order, or with the month's name."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache, cached_property, lru_cache
from itertools import pairwise, permutations
from typing import Any, ClassVar, Self

from msgspec.structs import replace

from suchas.datatypes.months import ENGLISH, all_languages, month_in, months_named
from suchas.datatypes.notation import ConversionError, Notation, Readings

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "day first", "month first", "year first"
# Where each convention has the year, the month and the day.
_PLACES = {DAY_FIRST: (2, 1, 0), MONTH_FIRST: (2, 0, 1), YEAR_FIRST: (0, 1, 2)}

# Names that stand for one offset everywhere. CST, BST and IST do not.
_HOURS_EAST = {
    **dict.fromkeys(["Z", "UT", "UTC", "GMT", "WET"], 0),
    "WEST": 1,
    "CET": 1,
    "MEZ": 1,
    "CEST": 2,
    "MESZ": 2,
    "EET": 2,
    "EEST": 3,
    "MSK": 3,
    "JST": 9,
    "KST": 9,
    "AEST": 10,
    "AEDT": 11,
    "EDT": -4,
    "EST": -5,
    "MDT": -6,
    "MST": -7,
    "PDT": -7,
    "PST": -8,
}
_HALF = r"(?:\s{0,3}[AaPp](?:[Mm]\b|\.\s?[Mm]\b\.?)|(?<=:\d\d)[ap]\b| in the (?:morning|afternoon|evening)\b)"
# Chinese, Japanese and Korean name the half of the day first.
_MORNING, _AFTERNOON = "上午|午前|오전", "下午|晚上|午後|오후"
_TIME = (
    rf"(?:(?P<lead>{_MORNING}|(?P<afternoon>{_AFTERNOON}))\s?)?"
    rf"(?P<hour>\d\d?)(?:[:h時时](?P<minute>\d\d)(?:[:分](?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?(?!\d)"
    rf"|(?={_HALF}))(?P<half>{_HALF})?"
)
_ZONE = r"(?P<zone>\s?(?:UTC|GMT)?[-+−]\d\d?(?::?\d\d)?(?![\d:])|Z\b|\s?(?:UTC?|[A-Z]{2,4}T|MES?Z|MSK)\b)"
_CLOCK = rf"(?<!\d)(?!\d{{2}}:\d\d:\d\d:){_TIME}{_ZONE}?"
_WORD = r"(?!(?:st|nd|rd|th)\b)(?P<month>[^\W\d_](?:[^\W\d_]|[\u0300-\u036f\u0900-\u0dff])+)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|[.º°])?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
# The year of a Japanese era is none of ours.
_IN_DIGITS = r"(?<![令昭]和|平成)(\d{1,4})\s?([-/.年년_ ])\s?(\d\d?)\s?(?:\2|[月월])\s?(\d{1,4})[日일]?"
_COMPACT = r"((?:19|20)\d\d)()(\d\d)(\d\d)"
_WITH_NAME = (
    rf"(?P<year>\d{{4}})(?:[-/.\s]|\sm\.){{0,2}}{_WORD}[-/.\s]{{0,2}}{_DAY}",
    rf"{_DAY}[-/\s]{{0,2}}(?:(?:de|of)\s|d['’])?{_WORD}\.?[-/,\s]{{0,3}}(?:del?\s|['’])?{_YEAR}",
    rf"(?<![^\W\d_]){_WORD}[-/.\s]{{0,3}}{_DAY}[-/,\s]{{1,3}}(?:\d\d:\d\d:\d\d\s(?:[A-Z]{{3,4}}\s)?)?['’]?{_YEAR}",
)
_BEFORE_CLOCK = r"(?:[T:_]|,?\s{1,3}(?:(?:at|um|à|a las|às|alle|om|kl\.|[-–@|])\s)?)"
_TIME_IN_WORDS = r"(?:12 )?(?:[Nn]oon|[Mm]idday|[Mm]idnight|morning|afternoon|evening|night)\b"
SEQUELS = {
    "clock": rf"(?<!:[0-9][0-9]){_BEFORE_CLOCK}(?:[0-9]{{1,2}}(?::[0-9][0-9]|(?={_HALF}))|{_TIME_IN_WORDS})",
    "seconds": r":(?<=:[0-9][0-9]:)[0-9][0-9](?:\.[0-9]+)?|\.(?<=:[0-9][0-9]:[0-9][0-9]\.)[0-9]+",
    "half": _HALF,
    "zone": r"Z\b| ?(?:(?:UTC?|GMT)(?:[-+][0-9:]*[0-9])?|[BCEIJKMP][SD]T|AE[SD]T|[WCE]ES?T|MES?Z|MSK"
    r"|[-+](?:[01][0-9][03]0|(?<=:[0-9][0-9]:[0-9][0-9][-+])[01][0-9]:[0-9][0-9](?!:)))\b",
}
"""What may follow a date or a time and change the moment, in its order."""
ISO_MOMENT = r"\d{4}-\d\d-\d\d[T ][0-2]\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[-+]\d\d:?\d\d)?"
# Minutes and seconds in a text whose only other colons are after a year and in a zone.
_WITHIN_HOUR = (
    r"([^:]*(?:(?<=\d{4}):\d\d)?):([0-5]\d):([0-5]\d)(?:[.,](\d+))?((?:[^\d:.,][^:]*)?(?:[-+]\d\d:\d\d)?)"
)
_UNIX_TIME = r"(\d{10})(?:\.?(\d{3}|\d{6}))?"
_LONGEST = 200
_USUAL_FIRST_YEAR = 1950
_YEARS_AHEAD = 20

_compiled = cache(re.compile)


class Date(Notation, frozen=True, tag="date"):
    """A time of day beside the date is dropped."""

    CONVENTIONS: ClassVar = (DAY_FIRST, MONTH_FIRST, YEAR_FIRST)

    languages: tuple[str, ...] = ENGLISH
    """Those that the months' names may be in."""
    first_year: int = _USUAL_FIRST_YEAR
    """A year of two digits is this one, or one of the 99 after it."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for language in set(self.languages).difference(all_languages()):
            raise ValueError(f"{language!r} is none of the languages")

    def readings(self, text: str) -> Readings:
        rest, _ = _cut_clock(text)
        try:
            return self._days(rest)
        except ValueError as error:
            raise ConversionError(text, str(error)) from None

    @cached_property
    def _days(self) -> Callable[[str], Readings]:
        # A log has a million times, but few days.
        return lru_cache(maxsize=2**14)(self._read_day)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, name) for name in self.__struct_fields__)

    def _read_day(self, text: str) -> Readings:
        if found := _alone(_IN_DIGITS, text) or _alone(_COMPACT, text):
            parts = found[1], found[3], found[4]
            opens_with_year = len(parts[0]) > 2 or found[2] in ("年", "년")
            orders = dict.fromkeys(_PLACES, _PLACES[YEAR_FIRST]) if opens_with_year else _PLACES
            days = {name: self._day(*(parts[place] for place in order)) for name, order in orders.items()}
            shape = found[2]
        elif found := _with_name(text):
            months = months_named(found["month"], self.languages)
            if len(months) > 1:
                raise ValueError("names a month that differs between languages")
            day = self._day(found["year"], min(months), found["day"]) if months else None
            days, shape = dict.fromkeys(_PLACES, day), ""
        else:
            raise ValueError("is not a date with a day, a month and a year")
        if not any(days.values()):
            raise ValueError("is not a date")
        return Readings(shape, {name: day for name, day in days.items() if day})

    def _day(self, year: str, month: str | int, day: str) -> date | None:
        if len(year) not in (2, 4) or len(day) > 2:
            return None
        number = int(year) if len(year) == 4 else self.first_year + (int(year) - self.first_year) % 100
        try:
            return date(number, int(month), int(day))
        except ValueError:
            return None

    def fitted(self, said: Mapping[str, frozenset[Any]], texts: Sequence[str]) -> Self:
        labelled = {day.year for text, days in said.items() for day in days if str(day.year) not in text}
        last = (re.search(r"[-/.' ](\d\d)\Z", _cut_clock(text)[0].strip()) for text in (*said, *texts))
        # In `27-03-25` the last number may be the day, which tells nothing against any century.
        others = {int(found[1]) for found in last if found and not re.search(r"\d{4}", found.string)}
        return replace(self, languages=_languages(said, texts), first_year=_first_year(labelled, others))

    def likeliest(self, conventions: set[str], readings: Sequence[Readings]) -> set[str]:
        """In `25/03/26` either end could be the year. It is the end that varies far less than the other."""
        spans = {}
        for name in conventions:
            years = [values[name].year for _, values in readings if name in values] or [0]
            spans[name] = max(years) - min(years)
        return {name for name in conventions if spans[name] <= 3 * min(spans.values()) + 3}


class DateTime(Date, frozen=True, tag="datetime"):
    """A date alone is its midnight."""

    has_zone: bool | None = None
    """Whether the values name their time zone. One column cannot hold both kinds."""

    def readings(self, text: str) -> Readings:
        if found := _compiled(_UNIX_TIME).fullmatch(text.strip()):
            moment = datetime.fromtimestamp(int(found[1]), UTC).replace(microsecond=_micro(found[2]))
            moment = moment.replace(tzinfo=None) if self.has_zone is False else moment
            return Readings("", dict.fromkeys(_PLACES, moment))
        rest, clock = _cut_clock(text)
        words = None if clock else _compiled(_TIME_IN_WORDS).search(text, 0, _LONGEST)
        try:
            if words and not re.search(r"(?i)\bnoon|midday", words[0]):
                raise ValueError("names no exact time")
            shape, days = self._days(rest.replace(words[0], "") if words else rest)
            at = _time_of(clock) if clock else time(12 if words else 0)
            if self.has_zone not in (None, at.tzinfo is not None):
                raise ValueError(f"has {'no' if self.has_zone else 'a'} time zone, unlike the examples")
        except ValueError as error:
            raise ConversionError(text, str(error)) from None
        return Readings(shape, {name: datetime.combine(day, at) for name, day in days.items()})

    def fitted(self, said: Mapping[str, frozenset[Any]], texts: Sequence[str]) -> Self:
        fitted = super().fitted(said, texts)
        moments = (each for text in (*said, *texts) for each in said.get(text) or fitted.meanings(text))
        return replace(fitted, has_zone=next((each.tzinfo is not None for each in moments), False))

    def words_of(self, text: str) -> set[str]:
        """One that ends the text after its time may be a zone, or another language's PM."""
        clock = _cut_clock(text)[1]
        return set(re.findall(r"\A[ ,]*([^\W\d]\D*)\Z", text[clock.end() :].lower())) if clock else set()

    def converter(self) -> Callable[[str], Any]:
        """A log's times share their hour, which is read once."""
        convert, has_zone, hour_of = self.convert, self.has_zone, lru_cache(maxsize=256)(self.convert)
        within_hour = _compiled(_WITHIN_HOUR, re.ASCII).fullmatch
        is_iso = _compiled(ISO_MOMENT, re.ASCII).fullmatch

        def quickly(text: str) -> Any:
            try:
                if is_iso(text) and ((moment := datetime.fromisoformat(text)).tzinfo is not None) == has_zone:
                    return moment
                if found := within_hour(text):
                    before, minute, second, fraction, after = found.groups()
                    later = timedelta(0, 60 * int(minute) + int(second), _micro(fraction))
                    return hour_of(f"{before}:00:00{after}") + later
            except ValueError, ConversionError:
                pass
            return convert(text)

        return quickly


class DateFinder:
    """The dates in one text, filed by day and year so that each label is found without a pass over it."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._spans: dict[tuple[int, ...], set[tuple[int, int]]] = defaultdict(set)
        for pattern in (_IN_DIGITS, _COMPACT, *_WITH_NAME):
            for found in _compiled(rf"(?<!\d)(?=(?:{pattern})(?!\d)(?P<end>))").finditer(text):
                numbers = [int(part) % 100 for part in found.groups("") if part.isdecimal()]
                for pair in permutations(numbers, 2):
                    self._spans[pair].add((found.start(), found.end("end")))

    def spellings(self, values: frozenset[Any]) -> Iterator[tuple[int, str]]:
        """Where the text may mean one of the dates or datetimes, and how it spells that."""
        for value in sorted(values, key=str):
            kind, first_year = DateTime if isinstance(value, datetime) else Date, value.year - 50
            if isinstance(value, datetime):
                seconds = int(value.replace(tzinfo=value.tzinfo or UTC).timestamp())
                for found in re.finditer(rf"{seconds}(?<!\d{{11}})(?:\.?\d{{3}}){{0,2}}(?!\d)", self._text):
                    if value in DateTime(has_zone=value.tzinfo is not None).meanings(found[0]):
                        yield found.start(), found[0]
            for start, end in sorted(self._spans.get((value.day, value.year % 100), ())):
                for last in self._ends(end) if kind is DateTime else [end]:
                    spelling = self._text[start:last]
                    notations = (kind(languages=each, first_year=first_year) for each in _choices(spelling))
                    if any(value in notation.meanings(spelling) for notation in notations):
                        yield start, spelling
                        break

    def _ends(self, end: int) -> list[int]:
        """After the zone, after the time, and after the date."""
        found = _compiled(f"{_BEFORE_CLOCK}{_TIME}(?P<end>){_ZONE}?").match(self._text, end)
        return [found.end(), found.end("end"), end] if found else [end]


def spellings_of_part(label: str, text: str) -> Iterator[tuple[int, str]]:
    """As `DateFinder.spellings`, for less than a date in ISO's form: `14:30:00`, `--05-03` or `2027-05`.

    No type holds such a value, but a spreadsheet makes one of a cell in which `2:30 pm` or `3 May` is typed.
    """
    numbers = list(map(int, re.findall(r"\d+", label)))
    if ":" in label:
        for found in _compiled(rf"(?<![\d:]){_TIME}").finditer(text):
            if [_hour(found), int(found["minute"] or 0), int(found["second"] or 0)] == numbers[:3]:
                yield found.start(), found[0]
        return
    month, other = numbers if label.startswith("--") else numbers[::-1]
    number = rf"0?{other}(?:st|nd|rd|th)?" if other < 100 else rf"(?:{other // 100})?{other % 100:02}"
    name, gap = rf"(?:0?{month}|{_WORD})", r"(?:[-/.,\s]{1,3}| of )"
    for pattern in (number + gap + name, name + gap + number):
        for found in re.finditer(rf"(?<!\w)(?<!\d[:/.]){pattern}(?!\w)", text):
            if not found["month"] or month_in("en", found["month"]) == month:
                yield found.start(), found[0]


def _choices(spelling: str) -> Iterator[tuple[str, ...]]:
    """English, and then each language that knows the month's name."""
    yield ENGLISH
    if found := _with_name(_cut_clock(spelling)[0]):
        yield from ((language,) for language in all_languages() if month_in(language, found["month"]))


def _languages(said: Mapping[str, frozenset[Any]], texts: Sequence[str]) -> tuple[str, ...]:
    """Those that explain the most names of months. English needs no look at the others."""
    names = {
        (found["month"], frozenset(day.month for day in said.get(text, ())))
        for text in (*said, *texts)
        if (found := _with_name(_cut_clock(text)[0]))
    }

    def explained(language: str) -> int:
        return sum(month_in(language, name) in (months or range(1, 13)) for name, months in names)

    if explained("en") == len(names):
        return ENGLISH
    counts = {language: explained(language) for language in all_languages()}
    best = tuple(language for language, count in counts.items() if count == max(counts.values()))
    return ENGLISH if "en" in best else best


def _first_year(labelled: set[int], others: set[int]) -> int:
    """The century turns in the widest gap between the years of two digits: births run from 35 to 15."""
    years = sorted(others | {year % 100 for year in labelled})
    if not years:
        return _USUAL_FIRST_YEAR
    gap, newest = max(((later - year - 1) % 100 + 1, year) for year, later in pairwise([*years, years[0]]))
    latest = max(labelled, default=_USUAL_FIRST_YEAR)
    newest = latest + (newest - latest) % 100
    return min(newest + gap // 2, max(newest + _YEARS_AHEAD, _USUAL_FIRST_YEAR + 99)) - 99


def _with_name(text: str) -> re.Match[str] | None:
    return next(filter(None, (_alone(pattern, text) for pattern in _WITH_NAME)), None)


def _alone(pattern: str, text: str) -> re.Match[str] | None:
    """Words may stand around a date, as a weekday does, but no other digits."""
    return _compiled(rf"\D*?{pattern}\D*").fullmatch(text) if len(text) <= _LONGEST else None


def _cut_clock(text: str) -> tuple[str, re.Match[str] | None]:
    found = _compiled(_CLOCK).search(text, 0, _LONGEST)
    return (text[: found.start()] + text[found.end() :].removeprefix(" ") if found else text), found


def _time_of(clock: re.Match[str]) -> time:
    minute, second, fraction, zone = clock.group("minute", "second", "fraction", "zone")
    offset = _zone(zone) if zone else None
    with suppress(ValueError):
        return time(_hour(clock), int(minute or 0), int(second or 0), _micro(fraction), offset)
    raise ValueError("has no such time of day")


def _hour(clock: re.Match[str]) -> int:
    hour, half = int(clock["hour"]), clock["half"] or clock["lead"]
    if not half or hour > 12:
        return hour
    return hour % 12 + (12 if re.search("[Pp]|noon|even", half) or clock["afternoon"] else 0)


def _micro(fraction: str | None) -> int:
    return int(fraction[:6].ljust(6, "0")) if fraction else 0


@lru_cache(maxsize=256)
def _zone(name: str) -> tzinfo:
    if name.strip() in _HOURS_EAST:
        return timezone(timedelta(hours=_HOURS_EAST[name.strip()]))
    found = re.search(r"([-+−])(\d\d?):?(\d\d)?$", name)
    if not found or int(found[2]) > 14:
        raise ValueError(f"has the time zone {name.strip()}, which stands for no one offset")
    return timezone(
        timedelta(hours=int(found[2]), minutes=int(found[3] or 0)) * (1 if found[1] == "+" else -1)
    )
