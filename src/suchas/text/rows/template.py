r"""A template: the parts of a row in order, such as `^(?P<date>\S+) +(?P<level>\S+) +(?P<message>.*\S)`.

It is matched at the start of a line. No part takes a line break unless it names one, so most templates can
be run line by line. Each part is a Python regex without a capture group.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import msgspec

from suchas.errors import SuchasError
from suchas.regex.checking import checked
from suchas.text.rows.matching import matches, needs_no_care

_FREE_TEXT = (r"\S.*?", ".*?", r".*\S", ".*")
_SPACES = re.compile(r"(?<!\\)(?: |\[ \\t\])(?:[*+]|\{\d,\})(?![?+])")
# A break outside a negated set. The `\s*$` that ends a row takes nothing from the next one.
_LINE_BREAK = re.compile(r"\[\^(?:\\.|[^\]\\])*\]|\\s\*\$|\\s\|\$|(\\[ns]|\n)|\\.")


class Stretch(NamedTuple):
    """A row or block of a text, and the values that were found along with it: start, end and text."""

    start: int
    end: int
    cells: Mapping[str, tuple[int, int, str]]


Texts = tuple[str, ...]
"""A row's values, with "" for a missing one."""


def texts_in(stretch: Stretch, fields: Iterable[str]) -> Texts:
    cells = stretch.cells
    return tuple([cells[field][2] if field in cells else "" for field in fields])


class Part(
    msgspec.Struct, frozen=True, dict=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="kind"
):
    """What the rules of this package share: they are frozen, and tagged in the rule file."""


class Slot(Part, frozen=True, tag="slot"):
    """A field's place in a template. An empty match is no value."""

    field: str
    pattern: str


class Option(Part, frozen=True, tag="option"):
    """Parts that a row may lack, all together."""

    parts: tuple[str | Slot, ...]


class Cell(Part, frozen=True, tag="cell"):
    """The rule of a field whose value is found along with its row, by a slot of the same name."""


Parts = tuple[str | Slot | Option, ...]


class Template(Part, frozen=True, tag="template"):
    """Finds the lines that fit. What follows the last part on its line is ignored."""

    parts: Parts

    def __post_init__(self) -> None:
        if self.regex.groups != len(self.fields):
            raise SuchasError("A part of a template has a group of its own. Write it as (?:...).")

    @cached_property
    def fields(self) -> tuple[str, ...]:
        """In the order of the groups."""
        return tuple(part.field for part in flat(self.parts) if isinstance(part, Slot))

    @cached_property
    def spans_lines(self) -> bool:
        patterns = (part if isinstance(part, str) else part.pattern for part in flat(self.parts))
        return any(any(_LINE_BREAK.findall(pattern)) for pattern in patterns)

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """The form that is run, with a group for each of `fields`. It does not retry what cannot help.

        Spaces are never given back. Free text ends at the first place from which the parts up to the next
        free text fit, since that one can take up whatever a later place would have skipped.
        """
        runs, is_lazy = [""], False
        for part in self.parts:
            pattern = part.pattern if isinstance(part, Slot) else part
            if pattern in _FREE_TEXT:
                runs[-1] = f"(?>{runs[-1]})" if is_lazy else runs[-1]
                runs.append("")
                is_lazy = str(pattern).endswith("?")
            runs[-1] += written([part], lambda slot: "(", lambda pattern: _SPACES.sub(r"\g<0>+", pattern))
        return checked("(?m)^" + "".join(runs))

    def stretches(self, text: str, start: int = 0, end: int | None = None) -> Iterator[Stretch]:
        end = len(text) if end is None else end
        for (first, last), *spans in matches(self.regex, self._plain, text, start, end):
            cells = {
                field: (a, b, text[a:b]) for field, (a, b) in zip(self.fields, spans, strict=True) if a < b
            }
            yield Stretch(first, line_end(text, first + len(text[first:last].rstrip()), end), cells)

    def texts(self, text: str, start: int, end: int) -> Iterable[Texts]:
        """The values of `stretches`, far sooner."""
        if len(self.fields) > 1 and needs_no_care(text, start, end):
            return self.regex.findall(text, start, end)
        return (texts_in(stretch, self.fields) for stretch in self.stretches(text, start, end))

    def _plain(self) -> str:
        return "(?m)^" + written(self.parts, lambda slot: "(")

    def __str__(self) -> str:
        names = group_names(self.fields)
        return "^" + written(self.parts, lambda slot: f"(?P<{names[slot.field]}>")


def flat(parts: Parts) -> Iterator[str | Slot]:
    for part in parts:
        yield from part.parts if isinstance(part, Option) else [part]


def written(
    parts: Iterable[str | Slot | Option],
    opening: Callable[[Slot], str | None],
    spelling: Callable[[str], str] = str,
) -> str:
    """The parts as one regex. `opening` gives the bracket of a slot's group, or None for no group."""
    regex = ""
    for part in parts:
        if isinstance(part, str):
            regex += spelling(part)
        elif isinstance(part, Slot):
            bracket = opening(part)
            bracket = bracket or ("(?:" if part.pattern.startswith("(?<=") else None)
            regex += f"{bracket}{spelling(part.pattern)})" if bracket else spelling(part.pattern)
        else:
            is_group = len(part.parts) == 1 and isinstance(part.parts[0], Slot) and opening(part.parts[0])
            inside = written(part.parts, opening, spelling)
            regex += f"{inside}?" if is_group else f"(?:{inside})?"
    return regex


def escaped(text: str) -> str:
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text).replace("\t", r"\t")


def group_names(fields: Iterable[str]) -> dict[str, str]:
    """For each field, a name that every regex engine accepts for a group."""
    names: dict[str, str] = {}
    for field in fields:
        name = re.sub(r"[^A-Za-z0-9_]+", "_", field)
        name = name if name[:1].isalpha() else f"field{name}"
        while name in names.values():
            name += "_"
        names[field] = name
    return names


def line_start(text: str, position: int) -> int:
    return text.rfind("\n", 0, position) + 1


def line_end(text: str, position: int, end: int | None = None) -> int:
    end = len(text) if end is None else end
    found = text.find("\n", position, end)
    return end if found < 0 else found


def lines_of(text: str, start: int = 0, end: int | None = None) -> Iterator[tuple[int, str]]:
    """Each line with where it starts."""
    for line in text[start:end].split("\n"):
        yield start, line
        start += len(line) + 1
