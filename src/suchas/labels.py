"""What the examples say of one field in one document."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from suchas.matches import Region


class Value(NamedTuple):
    """A labelled value: any occurrence of `text`, unless `start` or `xpath` pins it to one place.

    With both, `start` counts in the text of that node, whose white space is collapsed.
    """

    text: str
    start: int | None = None
    xpath: str | None = None


@dataclass(frozen=True)
class Labels:
    """Unless `partial`, everything in the document but `wanted` is evidence of what not to take."""

    wanted: tuple[Value, ...] = ()
    unwanted: tuple[Value, ...] = ()
    partial: bool = False
    paths: Mapping[str, Sequence[str]] = field(default_factory=dict, compare=False)
    """For a value's `xpath`, the paths of the nodes that it selects, spelt as matches spell them."""
    offsets: Mapping[Value, Mapping[str, int]] = field(default_factory=dict, compare=False)
    """For a value with both pins, where it starts in each node that holds it, by that node's path."""


@dataclass(frozen=True, kw_only=True)
class Labelled[DocumentT](Labels):
    """Labels with the document in which they were found. `origin` names the example in messages."""

    index: Index[DocumentT]
    origin: str = ""
    origins: Mapping[Value, str] = field(default_factory=dict, compare=False)
    """For a value that was written down in a row of its own, that row."""

    @property
    def document(self) -> DocumentT:
        return self.index.document

    def origin_of(self, value: Value) -> str:
        return self.origins.get(value, self.origin)


class Index[DocumentT](Protocol):
    """A document that is parsed once, and remembers each place that it has found for a label."""

    @property
    def document(self) -> DocumentT:
        """The decoded text, or the parsed page."""

    @property
    def region(self) -> Region:
        """All of the document, for applying rules."""

    @property
    def shown(self) -> str:
        """The text that a reader sees."""

    @property
    def pin(self) -> Literal["start", "xpath"]:
        """How a value is pinned to one place here."""

    def places(self, value: Value) -> Sequence[Any]:
        """Where the value may be meant, the likeliest first."""

    def count(self, value: Value, enough: int) -> int:
        """How often the value stands in the document, up to `enough`."""

    def resolved(self, labels: dict[str, Labelled[Any]]) -> dict[str, Labelled[Any]]:
        """Each field's labels with their pins made exact. A value that is not here raises."""
