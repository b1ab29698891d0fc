"""Rules for whole rows that fit the examples, the likeliest first."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from suchas.comparison import compare, compare_rows
from suchas.records.rows import texts_of
from suchas.records.rule import RecordRule
from suchas.text.engine import TextEngine, TextRegion
from suchas.text.rows.learn.evidence import UNLABELLED, Evidence, Line
from suchas.text.rows.learn.layouts import Candidate, Rule, candidates, line_rules
from suchas.text.rows.learn.material import Material
from suchas.text.rows.learn.placement import placements
from suchas.text.rows.learn.prose import Wording, may_have_rows, wording_of
from suchas.text.rows.learn.row import Row
from suchas.text.rows.stream import is_of_rows, line_templates, unfit_lines
from suchas.text.rows.table import Table
from suchas.text.rows.template import Template, line_end, line_start
from suchas.training import ResolvedExample, TrainingSet

_LINES_THAT_HALVE_FREEDOM = 20
_MOST_RULES = 7
_LINES_TRIED = 200
_NEARLY_ALL = 0.9
_AS_BEFORE = 0.2
_CHARACTERS_READ = 20_000


def ranked_rules(training: TrainingSet[str]) -> list[tuple[Rule, float]]:
    """Each with its chance of being the one meant. None where the text has no rows."""
    for rows in placements(training.examples) if may_have_rows(training) else ():
        labelled = [row for own in rows for row in own]
        wording = wording_of(labelled, all(example.is_one_line for example in training.examples))
        if wording is Wording.FREE or (wording is Wording.FIXED and not training.documents):
            break
        material = Material(training, rows)
        if ranked := _ranked(training, labelled, material):
            return ranked if wording is Wording.NONE or _takes_nearly_all(ranked[0][0], material) else []
    return []


def _takes_nearly_all(rule: Rule, material: Material) -> bool:
    texts = [sheet.text for sheet in material.sheets if not sheet.labelled][:_LINES_TRIED]
    return sum(not any(unfit_lines(rule, text)) for text in texts) > _NEARLY_ALL * len(texts)


def _ranked(
    training: TrainingSet[str], labelled: Sequence[Row], material: Material
) -> list[tuple[Rule, float]]:
    judge = _Judge(labelled, material, training.start)
    offers = [*candidates(labelled, material), *_added_to(training.start, labelled, material)]
    engines = {TextEngine(RecordRule(children=candidate.rules)): candidate for candidate in offers}
    scores = {
        engine: judge.score(engine, candidate)
        for engine, candidate in engines.items()
        if all(_fits(engine, example) for example in training.examples)
    }
    ranked = sorted(scores, key=lambda engine: -scores[engine])
    odds = {engine: math.exp(scores[engine] - scores[ranked[0]]) for engine in ranked[:_MOST_RULES]}
    return [(_with_twin(engine, ranked, judge), own / sum(odds.values())) for engine, own in odds.items()]


def _added_to(start: Rule | None, rows: Sequence[Row], material: Material) -> Iterator[Candidate]:
    """The start as it is, with a further layout for the rows that it misreads."""
    if start is None or not line_templates(start):
        return
    engine = TextEngine(start)
    read = [engine.rows(TextRegion(row.text, row.start, row.end)) for row in rows]
    misread = [
        row
        for row, found in zip(rows, read, strict=True)
        if list(map(texts_of, found)) != [{name: [row.value(name)] for name in row.cells}]
    ]
    for rule in line_rules(misread, material) if misread else ():
        yield from (Candidate((*start.children, rule), -0.5), Candidate((rule, *start.children), -0.6))


def _with_twin(engine: TextEngine, others: Sequence[TextEngine], judge: "_Judge") -> Rule:
    """A table is exported as a template that has read the same rows."""
    same = (other.rule for other in others if judge.readings[other] == judge.readings[engine])
    twins = (record.region for rule in same for record in _innermost(rule) if len(_innermost(rule)) == 1)
    twin = next((region for region in twins if isinstance(region, Template)), None)

    def joined(rule: Rule) -> Rule:
        region = replace(rule.region, twin=twin) if isinstance(rule.region, Table) else rule.region
        return replace(rule, region=region, children=tuple(map(joined, rule.children)))

    return joined(engine.rule)


def _innermost(rule: Rule) -> list[Rule]:
    return [record for _, record in rule.walk() if not record.children]


def _fits(engine: TextEngine, example: ResolvedExample[str]) -> bool:
    rows = engine.rows(example.index.region)
    matches = {id(cell[0]): cell[0].match for row in rows for cell in row.values()}.values()
    for name, labels in example.labels.items():
        found = compare(labels, (match for match in matches if match.field == name))
        if found.extra or (found.missed and not example.records):
            return False
    return (
        not example.records or compare_rows(example.records, map(texts_of, rows), example.is_partial).f1 == 1
    )


class _Found(NamedTuple):
    text: str
    last_line: int
    values: frozenset[tuple[str, str]]


class _Judge:
    """Scores whole rules, of any layout, by the rows that they find beyond the labelled ones."""

    def __init__(self, rows: Sequence[Row], material: Material, start: Rule | None) -> None:
        self._evidence = Evidence(rows, ())
        # A row is judged by the line of its last value, which is no heading's.
        lasts = [row.only([max(row.cells, key=row.cells.__getitem__)]) for row in rows]
        self._is_one_line = all(row.start == last.start for row, last in zip(rows, lasts, strict=True))
        lines = material.weighed(lasts, [last.start for last in lasts])
        self._weights = {line[:2]: line.weight for line in lines}
        seen = material.evidence(lasts, [last.start for last in lasts]).lines
        texts = {line.text for line in seen if line.weight > UNLABELLED}
        self._sheets = [sheet for sheet in material.sheets if sheet.text in texts]
        self._share_of_freedom = 1 / (
            1 + sum(line.weight > -0.3 for line in seen) / _LINES_THAT_HALVE_FREEDOM
        )
        self._key = min(
            set.intersection(*(set(row.cells) for row in rows)), key=rows[0].cells.__getitem__, default=None
        )

        self._before = set(self._rows_of(TextEngine(start))) if start and is_of_rows(start) else set()
        self.readings: dict[TextEngine, list[_Found]] = {}

    def score(self, engine: TextEngine, candidate: Candidate) -> float:
        gain = candidate.prior + candidate.freedom * self._share_of_freedom
        self.readings[engine] = list(self._rows_of(engine))
        for found in self.readings[engine]:
            text, last, values = found.text, found.last_line, dict(found.values)
            weight = max(
                self._weights.get((text, last), 0), -1.5 if self._is_one_line or len(values) < 3 else -0.2
            )
            if self._key is not None and self._key not in values:
                weight -= 1
            gain += self._evidence.gain(Line(text, last, weight), values, candidate.may_lack, candidate.marks)
            if found in self._before:
                gain += _AS_BEFORE
        return gain

    def _rows_of(self, engine: TextEngine) -> Iterator[_Found]:
        room = _CHARACTERS_READ
        for text, labelled, *_ in self._sheets:
            end = line_end(text, labelled + room)
            for row in engine.rows(TextRegion(text, 0, end)):
                last = line_start(text, max(cell[0].position for cell in row.values()))
                if last >= labelled:
                    yield _Found(
                        text, last, frozenset((name, cell[0].match.value) for name, cell in row.items())
                    )
            if (room := room - (end - labelled)) <= 0:
                return
