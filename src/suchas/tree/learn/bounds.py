"""Parts that are known by what bounds them, not by their shape: a phrase, or the rest of a text.

A page gives the text learner only a few texts, from which a phrase seems to have a shape. So these are tried
first, and serve where one fits every label.
"""

import re
from collections.abc import Iterator, Sequence

from suchas.comparison import compare
from suchas.labels import Labelled
from suchas.regex import ast
from suchas.regex.rule import RegexRule

_LEADS = (
    re.compile(r"(?:[^\W\d]+ )?[^\W\d]+ ?: ?$"),
    re.compile(r"[^\w\s] ?$"),
    re.compile(r"\b(?:[^\W\d]+ ){1,2}$"),
)
_TAILS = (re.compile(r" ?[^\w\s]"), re.compile(r"[^\w\s] [^\W\d]+\b"), re.compile(r" [^\W\d]+\b"))

_FEW = 3
_REACH = 4000


def have_no_shape(texts: Sequence[Labelled[str]]) -> bool:
    """Whether the values are phrases, or are too few to show a shape and all end their texts."""
    values = [(value.text, text.document) for text in texts for value in text.wanted]
    are_rests = len(values) <= _FEW and all(text.endswith(value) for value, text in values)
    return are_rests or any(_is_phrase(value) for value, _ in values)


def bounded_parts(texts: Sequence[Labelled[str]]) -> Iterator[RegexRule]:
    """The rules that fit every label, simplest first."""
    sides = [
        (text.document[max(start - _REACH, 0) : start], text.document[start + len(value.text) :][:_REACH])
        for text in texts
        for value in text.wanted[:1]
        for start in _starts(value.text, text.document)
    ]
    return (
        rule for rule in dict.fromkeys(_phrases(sides)) if not any(mistakes(rule, text) for text in texts)
    )


def _is_phrase(value: str) -> bool:
    return " " in value and sum(map(str.isalpha, value)) > 3 + sum(map(str.isdigit, value))


def _starts(value: str, text: str) -> list[int]:
    return [found.start() for found in re.finditer(re.escape(value), text)][:3]


def mistakes(rule: RegexRule, text: Labelled[str]) -> int:
    found = compare(text, text.index.region.matches({"": rule}))
    return len(found.missed) + len(found.extra) + len(found.repeats)


def _phrases(sides: Sequence[tuple[str, str]]) -> Iterator[RegexRule]:
    leads = dict.fromkeys(
        found[0] for form in _LEADS for lead, _ in sides if (found := form.search(lead[-60:]))
    )
    tails = dict.fromkeys(found[0] for form in _TAILS for _, tail in sides if (found := form.match(tail)))
    starts = [ast.TEXT_START, *(ast.Look(ast.literal(lead), behind=True) for lead in list(leads)[:8])]
    rest = ast.Repeat(ast.DOT, 1, None)
    # A phrase may hold the sign that ends it, as in "Orr, Ltd, 2026".
    further = [ast.concat([rest, ast.Look(ast.literal(tail), behind=False)]) for tail in list(tails)[:2]]
    for start in starts:
        for body in (rest, *map(_up_to, list(tails)[:8]), *further):
            yield RegexRule.of([ast.concat([start, body])])
    # The sign before a value may be a dash in one item and a longer one in the next.
    if not any(character.isalnum() for lead, _ in sides for character in lead):
        yield RegexRule.of([ast.concat([ast.WORD, rest])])
    # The last piece, such as the last sentence or the last words in brackets.
    for tail in {tail for _, tail in sides if len(tail) < 2} if len({t for _, t in sides}) == 1 else ():
        end = ast.Look(ast.concat([ast.literal(tail), ast.TEXT_END]), behind=False)
        for lead in (lead for lead in leads if not any(map(str.isalnum, lead))):
            yield RegexRule.of([ast.concat([ast.Look(ast.literal(lead), behind=True), _up_to(lead[0]), end])])


def _up_to(tail: str) -> ast.Node:
    if len(tail) == 1:
        return ast.Repeat(ast.Chars((tail,), negated=True), 1, None)
    edge = ast.Look(ast.Choice((ast.literal(tail), ast.TEXT_END)), behind=False)
    return ast.concat([ast.Repeat(ast.DOT, 1, None, ast.Greed.LAZY), edge])
