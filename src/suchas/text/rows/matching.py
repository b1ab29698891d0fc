"""Running the regexes of a rule for rows: a no-break space counts as a space, and time stays linear."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING

from suchas.matches import Match
from suchas.spellings import Span

if TYPE_CHECKING:
    from suchas.regex.search import Search

LONG_LINE = 1000
"""On shorter lines, `re` is quick whatever they hold."""
_SPANS = attrgetter("regs")


def matches(
    regex: re.Pattern[str], plain: Callable[[], str], text: str, start: int, end: int
) -> Iterable[Sequence[Span]]:
    """The spans of each match and its groups. `plain` gives the regex without its shortcuts for `re`."""
    if needs_no_care(text, start, end):
        return map(_SPANS, regex.finditer(text, start, end))
    part = text[start:end].replace("\xa0", " ")
    search = _search(plain()) if _has_long_line(text, start, end) else None
    found = (
        search.matches(part)
        if search and not search.suits_re(part)
        else (m.regs for m in regex.finditer(part))
    )
    return (
        [(first + start, last + start) if first >= 0 else (-1, -1) for first, last in spans]
        for spans in found
    )


def matches_of(found: Iterable[re.Match[str]], groups: Sequence[tuple[int, str]]) -> list[Match]:
    """The values that are not empty, of these groups and their fields."""
    return [
        Match(field, value, each.start(group), each.end(group))
        for each in found
        for group, field in groups
        if (value := each[group])
    ]


def needs_no_care(text: str, start: int, end: int) -> bool:
    """Whether `re` may be run on the text as it is."""
    return text.find("\xa0", start, end) < 0 and not _has_long_line(text, start, end)


def _has_long_line(text: str, start: int, end: int) -> bool:
    while end - start > LONG_LINE:
        if not (start := text.rfind("\n", start, start + LONG_LINE) + 1):
            return True
    return False


@lru_cache(maxsize=64)
def _search(regex: str) -> Search | None:
    from suchas.regex.parser import UnsupportedSyntaxError, parse
    from suchas.regex.search import Search

    try:
        return Search(parse(regex))
    except UnsupportedSyntaxError:
        return None
