r"""Sets of characters in terms of Unicode's categories, such as `\p{L}`, which the other engines have."""

from functools import cache
from itertools import filterfalse
from typing import NamedTuple

from suchas.regex.ast import DIGIT, WORD
from suchas.regex.charset import NOTHING, CharSet, charset_of

_FEW_EXCEPTIONS = 8


class Cover(NamedTuple):
    """A set as the union of whole categories, of categories less a few characters, and of the rest."""

    whole: tuple[str, ...]
    partial: tuple[tuple[str, CharSet], ...]
    rest: CharSet


def cover(charset: CharSet, known: CharSet) -> Cover:
    """`known` is the characters that the engine's categories hold at all."""
    whole, partial, covered = [], [], NOTHING
    for name, category in _categories().items():
        category &= known
        missing = category - charset
        if category <= covered or not category.overlaps(charset):
            continue
        if not missing:
            whole.append(name)
        elif len(list(missing.ranges())) <= _FEW_EXCEPTIONS:
            partial.append((name, missing))
        else:
            continue
        covered |= category
    return Cover(tuple(whole), tuple(partial), _bridged(charset - covered, charset))


def _bridged(rest: CharSet, charset: CharSet) -> CharSet:
    """`rest` in fewer ranges, which run over other characters of the set, as from one mark to the next."""
    parts = (list((rest & CharSet.of_ranges([run])).ranges()) for run in charset.ranges())
    return CharSet.of_ranges((runs[0][0], runs[-1][1]) for runs in parts if runs)


@cache
def _categories() -> dict[str, CharSet]:
    """Wider ones first. Python's word characters are the letters, the numbers and `_`."""
    from unicodedata import category

    words = charset_of(WORD) - CharSet.of("_")
    characters = (
        character for first, last in words.ranges() for character in map(chr, range(first, last + 1))
    )
    numbers = list(filterfalse(str.isalpha, characters))
    return {
        "L": words - CharSet.of(numbers),
        "N": CharSet.of(numbers),
        "Nd": charset_of(DIGIT),
        **{name: CharSet.of(each for each in numbers if category(each) == name) for name in ("Nl", "No")},
    }
