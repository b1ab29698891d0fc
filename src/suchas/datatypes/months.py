"""The months' names in each language, from CLDR."""

import unicodedata
from functools import cache, lru_cache

ENGLISH = ("en",)
# The widely written languages that name their months. The others number them, or are rarely met.
LANGUAGES = tuple(
    "en af am ar az be bg bn bs ca cs cy da de de_AT el es et eu fa fi fil fr ga gl gu he hi hr hu hy id is "  # noqa: SIM905
    "it ka kk lt lv mk mr ms nb nl pl pt ro ru sk sl sq sr sr_Latn sv sw ta te tr uk ur uz".split()
)


@lru_cache(maxsize=4096)
def months_named(word: str, languages: tuple[str, ...]) -> frozenset[int]:
    """What the word means in these languages or, if nothing, in any. `listopad` is two months."""
    for group in (languages, LANGUAGES):
        if months := frozenset(filter(None, (month_in(language, word) for language in group))):
            return months
    return frozenset()


def month_in(language: str, word: str) -> int | None:
    return _names(language).get(_folded(word))


@cache
def _names(language: str) -> dict[str, int]:
    """Each name, and each start of three letters or more that only one name has, such as `Sept`."""
    from babel import Locale

    months = Locale.parse(language).months
    names = {
        _folded(name.split()[-1].rpartition("’")[2]): month
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for month, name in months[context][width].items()
    }
    starts: dict[str, set[int]] = {}
    for name, month in names.items():
        for length in range(3, min(len(name), 5)):
            starts.setdefault(name[:length], set()).add(month)
    return {start: min(found) for start, found in starts.items() if len(found) == 1} | names


def _folded(word: str) -> str:
    """Without case, accents or a full stop, which documents often leave out."""
    letters = unicodedata.normalize("NFD", word.casefold().replace("ı", "i").rstrip("."))
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
