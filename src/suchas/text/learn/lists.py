"""Values that go on from a labelled one, in its list or on the next lines."""

import re
from collections.abc import Iterator
from dataclasses import replace

from suchas.labels import Labelled, Value
from suchas.spellings import Span
from suchas.text.learn.bodies import outline_of
from suchas.text.learn.pieces import compiled, regex_of

_SEPARATOR = re.compile(r" ?[,;|/>] | and |[ \t\r]*\n[ \t]*(?:[-*•] )?")
_LONGEST_ITEM = 80
_ITEMS_ASSUMED = 5


def rest_of_list(text: str, last: Span) -> Iterator[Value]:
    """The items after this one that have its shape."""
    first, end = text[slice(*last)], last[1]
    if len(first) > _LONGEST_ITEM:
        return
    alike = compiled(regex_of(outline_of(first)))
    while (separator := _SEPARATOR.match(text, end)) and (item := alike.match(text, separator.end())):
        end = item.end()
        stands_alone = _SEPARATOR.match(text, end) or text[end : end + 1] in ("", ".")
        if not stands_alone or _has_digits(item[0]) != _has_digits(first):
            return
        yield Value(item[0], item.start())


def with_rest_of_list(example: Labelled[str], taken: list[Span]) -> Labelled[str]:
    """A partial example promises more such values. If a rule left some, the next list items are meant."""
    if not (example.partial and example.wanted and taken):
        return example
    more = tuple(rest_of_list(example.document, taken[: len(example.wanted)][-1]))[:_ITEMS_ASSUMED]
    if {start for start, _ in taken}.issuperset(item.start for item in more):
        return example
    return replace(example, wanted=example.wanted + more)


def _has_digits(text: str) -> bool:
    return any(map(str.isdecimal, text))
