"""The published tree automata on all sites, and on Shakespeare's plays beside the slides' figures."""

from collections.abc import Iterator, Sequence
from statistics import mean
from typing import NamedTuple

import suchas
from benchmarks.protocol import Setting, scored_fields, site, sites, split_by_pages, table
from suchas import Example
from suchas.report import Score
from suchas.tree.page import Page, parse_page

METHODS = ("k-testable", "g-testable")
PAGES = 3
SPLITS = 1
PLAYS = "xml-shakespeare"
MORE_PLAYS = 12
# Precision, recall and F1 on Shakespeare, from slide 23.
SLIDE_23 = {"k-testable": (0.562, 0.9, 0.692), "g-testable": (0.692, 0.9, 0.782)}


class Result(NamedTuple):
    """One field in one split."""

    method: str
    score: Score


def tables(setting: Setting) -> str:
    results = {name: list(_results(site(setting.data, name), PAGES)) for name in sites(setting.data)}
    plays = {PAGES: results[PLAYS], MORE_PLAYS: list(_results(site(setting.data, PLAYS), MORE_PLAYS))}
    cases = {f"All sites, from {PAGES} pages": [result for each in results.values() for result in each]}
    cases |= {f"Shakespeare, from {count} plays": each for count, each in plays.items()}
    rows = [[name, *(_cell(_measures(_of(m, each))) for m in METHODS)] for name, each in cases.items()]
    rows.append(["Shakespeare, on slide 23", *(_cell(SLIDE_23[method]) for method in METHODS)])
    return table(["Precision; recall; F1", *METHODS], rows)


def _cell(measures: Sequence[float | str]) -> str:
    return "; ".join(f"{each:.2f}" if isinstance(each, float) else each for each in measures)


def _results(examples: Sequence[Example], pages: int) -> Iterator[Result]:
    parsed = {example: parse_page(example.document, example.format) for example in examples}
    for split in range(SPLITS):
        train, test = split_by_pages(examples, split, pages)
        for method in METHODS:
            rules = suchas.learn(train, method=method, workers=1, progress=False).rules
            for field in scored_fields(train, test):
                rule = rules[field]
                score = sum((_score(rule, parsed[example], example, field) for example in test), Score())
                yield Result(method, score)


def _score(rule, page: Page, example: Example, field: str) -> Score:
    found = {hit.value for hit in rule.hits(page)}
    wanted = {value.text for value in example.fields.get(field, ())}
    return Score(len(found & wanted), len(found - wanted), len(wanted - found))


def _of(method: str, results: Sequence[Result]) -> list[Result]:
    return [result for result in results if result.method == method]


def _measures(results: Sequence[Result]) -> tuple[float | str, float, float]:
    """Mean precision where anything was extracted, mean recall and mean F1."""
    scores = [result.score for result in results]
    precisions = [score.precision for score in scores if score.right + score.extra]
    return (
        mean(precisions) if precisions else "none taken",
        mean(score.recall for score in scores),
        mean(score.f1 for score in scores),
    )
