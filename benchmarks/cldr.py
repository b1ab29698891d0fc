"""Writes text/cldr.json and datatypes/months.json: the little of the Unicode CLDR that kinds and dates need.

Run it with `python -m benchmarks.cldr`. Babel is 36 MB, and loading it would take longer than learning.
"""

import json
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from babel import Locale
from babel.numbers import get_territory_currencies

from suchas.prefixes import shared_start

LANGUAGES = "en de fr es it pt nl sv da nb fi pl cs sk hu ro hr sl lt lv et tr id ca ru uk bg el he ar hi th"
TABLE = Path(__file__).parents[1] / "src/suchas/text/cldr.json"
# The widely written languages that name their months. The others number them, or are rarely met.
OF_DATES = (
    "en af am ar az be bg bn bs ca cs cy da de de_AT el es et eu fa fi fil fr ga gl gu he hi hr hu hy id is "
    "it ka kk lt lv mk mr ms nb nl pl pt ro ru sk sl sq sr sr_Latn sv sw ta te tr uk ur uz"
)
MONTHS = TABLE.parents[1] / "datatypes/months.json"
SOURCE = "Unicode CLDR (Unicode License v3), through Babel. Written by benchmarks/cldr.py."
_SHORTEST_STEM = 3


def _names(by_context: dict, number: int) -> set[str]:
    forms = (by_context[use][width][number] for use in by_context for width in ("wide", "abbreviated"))
    return {form.lower().rstrip(".") for form in forms if not any(map(str.isdecimal, form))}


def _stems(names: Iterable[str]) -> list[str]:
    """The fewest openings that all of the names start with: `mär` and `mrz` for March in German."""
    by_opening: dict[str, list[str]] = {}
    for name in sorted(names):
        by_opening.setdefault(name[:_SHORTEST_STEM], []).append(name)
    stems = [shared_start(alike) for alike in by_opening.values()]
    return [stem for stem in stems if len(stem) >= _SHORTEST_STEM] or stems


def _language(locale: Locale) -> dict[str, str]:
    months = [_names(locale.months, number) for number in range(1, 13)]
    days = [_names(locale.days, number) for number in range(7)]
    return {
        key: "|".join(dict.fromkeys(word for names in each for word in spell(names)))
        for key, each, spell in (
            ("names", months + days, sorted),
            ("months", months, _stems),
            ("weekdays", days, _stems),
        )
    }


def _months(locale: Locale) -> list[str]:
    """Without a word that goes before the name, as in `de gener` and `d’abril`."""
    forms = (
        locale.months[use][width] for use in ("format", "stand-alone") for width in ("wide", "abbreviated")
    )
    rows = (" ".join(form[month].split()[-1].rpartition("’")[2] for month in range(1, 13)) for form in forms)
    return list(dict.fromkeys(rows))


def main() -> None:
    english = Locale("en")
    codes = {code for territory in english.territories for code in get_territory_currencies(territory)}
    signs = {sign for code in codes for sign in english.currency_symbols.get(code, "")}
    table = {
        "source": SOURCE,
        "currency codes": " ".join(sorted(codes)),
        "currency signs": "".join(sorted(sign for sign in signs if unicodedata.category(sign) == "Sc")),
        "languages": {language: _language(Locale(language)) for language in LANGUAGES.split()},
    }
    months = {"source": SOURCE, "languages": {each: _months(Locale.parse(each)) for each in OF_DATES.split()}}
    for path, content in (TABLE, table), (MONTHS, months):
        path.write_text(json.dumps(content, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
