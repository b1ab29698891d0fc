"""Remarks after a value that is otherwise a whole text: a footnote's mark, or words in brackets after a code.

The labelled values have none, so they cannot show that one is unwanted. So leaving one out raises a doubt.
"""

import re
from collections.abc import Collection, Iterable

from suchas.regex.rule import RegexRule
from suchas.tree.learn.traits import shape_of

_MARK = r" ?(?:[*†‡]+|\[\d\d?\])"
_NOTE = r" \([^\W\d]{3}[^()]*\)"
# A star is part of a grade or a type, as in "A*" and "char*", but not of a name or a number.
_NAME_OR_NUMBER = re.compile(r"[A-Z].* \w|\d\W?\d")


def without_remarks(values: Collection[str], texts: Iterable[str]) -> RegexRule | None:
    """The part that is meant, if some of the `texts` of the labelled values' list end with a remark."""
    shapes = set(map(shape_of, values))
    texts = list(texts)

    def heads(ending: str, texts: Iterable[str]) -> list[str]:
        return [text[: found.start()] for text in texts if (found := re.search(rf"{ending}\Z", text))]

    endings = []
    if any(map(_NAME_OR_NUMBER.search, values)) and heads(_MARK, texts) and not heads(_MARK, values):
        endings.append(_MARK)
    are_codes = len(shapes) == 1 and all("9" in shape and shape.count("a") < 2 for shape in shapes)
    if are_codes and set(map(shape_of, heads(_NOTE, texts))) == shapes:
        endings.append(_NOTE)
    # Marks that stand in place of a value stay whole.
    value = "[*†‡]+|.+?" if _MARK in endings else ".+?"
    return RegexRule((rf"\A({value})(?:{'|'.join(endings)})?\Z",)) if endings else None


def doubts_of_cuts(wholes: Iterable[str], values: Iterable[str]) -> tuple[str, ...]:
    """`values` are what the rule takes of the `wholes`."""
    count = len(set(wholes).difference(values))
    doubt = (
        f"A remark such as a badge, a footnote or a further line is left out of {count} of the values, "
        "since no labelled one has any. Label one of them whole to keep it."
    )
    return (doubt,) if count else ()
