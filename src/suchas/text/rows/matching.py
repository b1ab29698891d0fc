"""Running the regexes of a rule for rows: a no-break space counts as a space, and time stays linear."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from suchas.spellings import Span

if TYPE_CHECKING:
    from suchas.regex.search import Search

LONG_LINE = 1000
"""On shorter lines, `re` is quick whatever they hold."""
_LONG_LINE = re.compile(rf"(?m)^.{{{LONG_LINE}}}")


def matches(
    regex: re.Pattern[str], plain: Callable[[], str], text: str, start: int, end: int
) -> Iterable[Sequence[Span]]:
    """The spans of each match and its groups. `plain` gives the regex without its shortcuts for `re`."""
    is_long = end - start > LONG_LINE and _LONG_LINE.search(text, start, end)
    if not is_long and text.find("\xa0", start, end) < 0:
        return (found.regs for found in regex.finditer(text, start, end))
    part = text[start:end].replace("\xa0", " ")
    search = _search(plain()) if is_long else None
    found = (
        search.matches(part)
        if search and not search.suits_re(part)
        else (m.regs for m in regex.finditer(part))
    )
    return (
        [(first + start, last + start) if first >= 0 else (-1, -1) for first, last in spans]
        for spans in found
    )


@lru_cache(maxsize=64)
def _search(regex: str) -> "Search | None":
    from suchas.regex.parser import UnsupportedSyntaxError, parse
    from suchas.regex.search import Search

    try:
        return Search(parse(regex))
    except UnsupportedSyntaxError:
        return None
