"""The ways in which spreadsheets save a date or a time, and in which documents spell one."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from itertools import product

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_SAVED_DATES = (
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d/%m/%y",
    "%m/%d/%y",
    "%d.%m.%Y",
    "%d-%b-%y",
)
_BETWEEN_DATE_PARTS = r"(?:[-/.,\s年月]{1,3}| of )"


def moments_meant(cell: str) -> Iterator[datetime]:
    for day, clock in product(_SAVED_DATES, ("", " %H:%M", " %H:%M:%S")):
        with suppress(ValueError):
            yield datetime.strptime(cell, day + clock)


def moment_pattern(moment: date | time | timedelta, codes: str) -> str:
    """A regex for its spellings. `codes` are those of the cell's number format, in lower case."""
    if isinstance(moment, timedelta):
        minutes, seconds = divmod(round(moment.total_seconds()), 60)
        return f"0?{minutes // 60}:{minutes % 60:02}{_seconds_pattern(seconds)}"
    if isinstance(moment, time):
        return _time_pattern(moment)
    if isinstance(moment, datetime) and moment.time() != time():
        return rf"{_date_pattern(moment, codes)}(?:T|,?\s+(?:at\s)?){_time_pattern(moment.time())}"
    return _date_pattern(moment, codes)


def _date_pattern(day: date, codes: str) -> str:
    """The usual orders of the parts that the format shows: a typed `3 May` is given a year unasked."""
    name = _MONTHS[day.month - 1]
    parts = {
        "d": rf"0?{day.day}(?:st|nd|rd|th|日)?",
        "m": rf"(?:0?{day.month}|{name}|{name[:4]}|{name[:3]})",
        "y": rf"(?:{day.year // 100})?{day.year % 100:02}",
    }
    shown = [part for part in parts if part in codes] or list(parts)
    orders = [[parts[part] for part in order if part in shown] for order in ("dmy", "mdy", "ymd")]
    return f"(?:{'|'.join(map(_BETWEEN_DATE_PARTS.join, orders))})"


def _time_pattern(moment: time) -> str:
    rest = f":{moment.minute:02}{_seconds_pattern(moment.second)}" + (
        r"[.,]\d+" if moment.microsecond else ""
    )
    half = "a" if moment.hour < 12 else "p"
    return rf"(?:0?{moment.hour % 12 or 12}{rest}\s?{half}(?:m\b|\.m\.)|0?{moment.hour}{rest})"


def _seconds_pattern(seconds: int) -> str:
    return f":{seconds:02}" if seconds else r"(?::00)?(?!:\d)"
