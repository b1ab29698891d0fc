"""What extraction returns, and the contract that text and trees share."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import msgspec

from suchas.errors import SuchasError


class Match(msgspec.Struct, frozen=True, eq=False, gc=False):
    """One extracted value: at `start` and `end` in text, or at `xpath` in markup."""

    field: str
    value: str
    start: int | None = None
    end: int | None = None
    # A path costs more than the value and few callers read it, so an engine may defer it.
    locator: str | Callable[[Any], str] | None = None
    offset: int = 0
    """In markup, how far into the text of its node the value starts."""
    key: Any = None
    """What a deferred `locator` is called with, so that one serves many matches."""

    @property
    def xpath(self) -> str | None:
        return self.locator(self.key) if callable(self.locator) else self.locator

    def _parts(self) -> tuple[str, str, int | None, int | None, str | None]:
        return self.field, self.value, self.start, self.end, self.xpath

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Match) and self._parts() == other._parts()

    def __hash__(self) -> int:
        return hash(self._parts())

    def __reduce__(self) -> tuple[type[Match], tuple[object, ...]]:
        return Match, (*self._parts(), self.offset)

    def __repr__(self) -> str:
        place = f"xpath={self.xpath!r}" if self.locator else f"start={self.start}, end={self.end}"
        return f"Match(field={self.field!r}, value={self.value!r}, {place})"


class Unreadable(list[Match]):
    """The empty result that holds the place of a document that could not be read."""

    def __init__(self, error: SuchasError) -> None:
        self.error = error

    def __repr__(self) -> str:
        return f"Unreadable({str(self.error)!r})"


class Trace(NamedTuple):
    """A match, with which branch of its rule found it and the regions around it.

    `lineage` names those regions from the outermost inwards: ancestor elements in markup; the paragraph
    and the line in text. Two matches lie in the same region where their lineages start alike.
    """

    match: Match
    branch: int
    lineage: tuple[Hashable, ...]
    position: Any = 0
    """Sorts the traces of one document."""


Owners = Sequence[int]
"""For each of some things in document order, the number of the document or region that it lies in."""


def is_one_each(owners: Owners, count: int) -> bool:
    return len(owners) == count and (type(owners) is range or owners == list(range(count)))


class Grouped(Sequence[Sequence[Any]]):
    """The things of each of `size` owners. Most readers need only the things, so the groups come late."""

    def __init__(self, owners: Owners, things: Any, size: int) -> None:
        self.owners, self.things, self.size = owners, things, size

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, number: Any) -> Any:
        return self.groups[number]

    def __iter__(self) -> Iterator[Sequence[Any]]:
        return iter(self.groups)

    @cached_property
    def groups(self) -> Sequence[Sequence[Any]]:
        if self.size == 1:
            return [self.things]
        if is_one_each(self.owners, self.size):
            return list(zip(self.things))
        groups: list[list[Any]] = [[] for _ in range(self.size)]
        for owner, thing in zip(self.owners, self.things, strict=True):
            groups[owner].append(thing)
        return groups


def singles(column: Sequence[Sequence[str]]) -> list[str]:
    """The value of each document, if each is known to have just one; or else []."""
    return column.things if isinstance(column, Grouped) and is_one_each(column.owners, len(column)) else []


class Rule(Protocol):
    """One field's rule: a frozen `msgspec.Struct`, saved as it is, whose `str()` is what users read."""


class Region(Protocol):
    """A part of a parsed document in which rules are applied. Results are in document order."""

    @property
    def position(self) -> tuple[int, ...]:
        """Sorts regions by where they start."""

    def regions(self, rule: Any) -> Iterable[Region]:
        """The regions that the rule finds within this one."""

    def values(self, rules: Mapping[str, Any]) -> dict[str, list[str]]:
        """Every field's values without their places: the fastest way through."""

    def matches(self, rules: Mapping[str, Any]) -> list[Match]: ...

    def traces(self, rules: Mapping[str, Any]) -> list[Trace]: ...
