"""The months' names in each language, from CLDR."""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import msgspec

ENGLISH = ("en",)
_TABLE = Path(__file__).with_name("months.json")


@cache
def all_languages() -> dict[str, list[str]]:
    """For each, the twelve names in each of their forms."""
    return dict(msgspec.json.decode(_TABLE.read_bytes())["languages"])


@lru_cache(maxsize=4096)
def months_named(word: str, languages: tuple[str, ...]) -> frozenset[int]:
    """What the word means in these languages or, if nothing, in any. `listopad` is two months."""
    for group in (languages, all_languages()):
        if months := frozenset(filter(None, (month_in(language, word) for language in group))):
            return months
    return frozenset()


def month_in(language: str, word: str) -> int | None:
    return _names(language).get(_folded(word))


@cache
def _names(language: str) -> dict[str, int]:
    """Each name, and each start of three letters or more that only one name has, such as `Sept`."""
    rows = all_languages()[language]
    names = {_folded(name): month for row in rows for month, name in enumerate(row.split(), 1)}
    starts: dict[str, set[int]] = {}
    for name, month in names.items():
        for length in range(3, min(len(name), 5)):
            starts.setdefault(name[:length], set()).add(month)
    return {start: min(found) for start, found in starts.items() if len(found) == 1} | names


def _folded(word: str) -> str:
    """Without case, accents or a full stop, which documents often leave out."""
    letters = unicodedata.normalize("NFD", word.casefold().replace("ı", "i").rstrip("."))
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
