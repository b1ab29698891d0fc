"""How a field's values are written, where one text can mean several values.

`1,204` and `03/04/2026` each have two readings, by two conventions. A notation holds the conventions that the
evidence has left, and converts a text only if those agree on it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import msgspec

from suchas.errors import SuchasError


class ConversionError(SuchasError):
    """A text that is no value of its type. The message quotes it."""

    def __init__(self, text: str, cause: str) -> None:
        super().__init__(text, cause)

    def __str__(self) -> str:
        return f"{self.args[0]!r:.200} {self.args[1]}."


class AmbiguityError(ConversionError):
    """A text that could be either of two values."""


class Readings(NamedTuple):
    """A text's value by each convention that can read it. Texts of one `shape` share their convention."""

    shape: str
    values: Mapping[str, Any]


class Notation(
    msgspec.Struct, frozen=True, dict=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="type"
):
    CONVENTIONS: ClassVar[tuple[str, ...]]

    conventions: tuple[str, ...] = ()
    """Those that may hold. If it is empty, all may."""
    by_shape: dict[str, tuple[str, ...]] = {}
    """In their place, where the values mix conventions, as `25.03.2026` and `03/25/2026` do."""
    signs: tuple[str, ...] = ()
    """Those that the field's rule takes in with the value, by their names in `signs.py`."""
    words: tuple[str, ...] | None = None
    """The `words_of` the examples, unless those vary. Another may change the value, as `g` among `kg`."""

    def __post_init__(self) -> None:
        named = {name for names in (self.conventions, *self.by_shape.values()) for name in names}
        for name in named.difference(self.CONVENTIONS):
            raise ValueError(f"{name!r} is none of {', '.join(self.CONVENTIONS)}")

    def readings(self, text: str) -> Readings:
        """At least one, or else it raises `ConversionError`."""
        raise NotImplementedError

    def fitted(self, said: Mapping[str, frozenset[Any]], texts: Sequence[str]) -> Self:
        """A copy with its settings, such as the language, chosen to suit the labels and the other `texts`.

        `said` maps each labelled text to the values that its label allows.
        """
        raise NotImplementedError

    def words_of(self, text: str) -> set[str]:
        """The words and symbols that `readings` passes over, and that are not known to be harmless."""
        return set()

    def likeliest(self, conventions: set[str], readings: Sequence[Readings]) -> set[str]:
        """Each of the conventions can read every value. These are the ones that make sense of them all."""
        return conventions

    def convert(self, text: str) -> Any:
        shape, values = self.readings(text)
        for word in () if self.words is None else sorted(self.words_of(text).difference(self.words)):
            raise ConversionError(text, f"has {word!r}, unlike the examples")
        allowed = self.by_shape.get(shape) or self.conventions or self.CONVENTIONS
        found = {values[name] for name in allowed if name in values}
        if len(found) == 1:
            return found.pop()
        if not found:
            raise ConversionError(text, f"is not written as the examples are, {' or '.join(allowed)}")
        raise AmbiguityError(text, f"could be {' or '.join(map(str, sorted(found)))}")

    def converter(self) -> Callable[[str], Any]:
        """`convert`, with any short cut that the conventions allow."""
        return self.convert

    def meanings(self, text: str, convention: str | None = None) -> frozenset[Any]:
        """All that the text could be, by this convention or by any."""
        try:
            values = self.readings(text).values
        except ConversionError:
            return frozenset()
        return frozenset(value for name, value in values.items() if convention in (None, name))

    def in_order(self, conventions: Iterable[str]) -> tuple[str, ...]:
        names = tuple(name for name in self.CONVENTIONS if name in conventions)
        return () if names == self.CONVENTIONS else names
