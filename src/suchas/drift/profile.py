"""What a field's values looked like in the examples."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import msgspec

from suchas.drift.tally import LONGEST_VALUE

DIGITS = "digits"
LETTERS = "letters"

_SHAPES = 5
_LONGEST_SHAPE = 40
_MOST_VALUES = 1000
# A trait counts as usual although a few examples, which may be mislabelled, lack it.
_USUAL_SHARE = 0.9


class Profile(msgspec.Struct, frozen=True, omit_defaults=True):
    """Of `documents` examples, `present` had the field. Ranges are (least, most), among those."""

    documents: int
    present: int
    values_a_document: tuple[int, int] = (0, 0)
    different_values: int = 0
    shapes: tuple[str, ...] = ()
    """Of the commonest values. People share rule files, so these never hold the values themselves."""
    lengths: tuple[int, int] = (0, 0)
    usual_traits: tuple[str, ...] = ()
    other_traits: tuple[str, ...] = ()
    of_lines: bool = False
    """Whether each example was a single line of text."""
    cuts: tuple[str, ...] | None = None
    """How the values part tokens of their text, as `cuts_of` names that, if it is known."""

    def __post_init__(self) -> None:
        if not 0 <= self.present <= self.documents or (self.present and not self.shapes):
            raise ValueError("the profile contradicts itself")
        if self.different_values < len(self.shapes):
            raise ValueError("the profile has more shapes than values")


def profile_of(values_by_document: Sequence[Sequence[str]], of_lines: bool = False) -> Profile:
    """The profile of what a rule extracted from each example."""
    counts = [len(values) for values in values_by_document if values]
    if not counts:
        return Profile(len(values_by_document), 0, of_lines=of_lines)
    seen = Counter(value[:LONGEST_VALUE] for values in values_by_document for value in values)
    different = [value for value, _ in seen.most_common()]
    spread = different[:: len(different) // _MOST_VALUES + 1]
    traits = Counter(trait for value in spread for trait in traits_of(value))
    usual = {trait for trait, count in traits.items() if count >= _USUAL_SHARE * len(spread)}
    return Profile(
        documents=len(values_by_document),
        present=len(counts),
        values_a_document=(min(counts), max(counts)),
        different_values=len(different),
        shapes=shapes_of(different[:_SHAPES]),
        lengths=(min(map(len, different)), max(map(len, different))),
        usual_traits=tuple(sorted(usual)),
        other_traits=tuple(sorted(traits.keys() - usual)),
        of_lines=of_lines,
    )


def shapes_of(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(shape_of, values)))


def shape_of(value: str) -> str:
    """`INV-2041` is `AAA-9999`. Only ASCII punctuation, spaces and currency signs stand for themselves."""
    return "".join(map(_placeholder, value[:_LONGEST_SHAPE])) + "…" * (len(value) > _LONGEST_SHAPE)


def _placeholder(character: str) -> str:
    kind = _kind(character)
    if kind == LETTERS:
        return "A" if character.isupper() else "a"
    if kind == DIGITS:
        return "9"
    return character if character.isascii() or unicodedata.category(character) in ("Sc", "Zs") else "*"


def traits_of(value: str) -> set[str]:
    """A value's shape, in any script: which kinds of character and which symbols it has, and at its ends."""
    kinds = {_kind(character) for character in set(value)}
    if value != value.upper():
        kinds.add("lower case")
    if value != value.lower():
        kinds.add("upper case")
    return kinds | {f"starts with {_kind(value[0])}", f"ends with {_kind(value[-1])}"} if value else kinds


def _kind(character: str) -> str:
    if character.isspace():
        return "spaces"
    return {"N": DIGITS, "L": LETTERS, "M": LETTERS}.get(unicodedata.category(character)[0], character)
