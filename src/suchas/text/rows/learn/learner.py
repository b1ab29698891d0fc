"""Rules for whole rows that fit the examples, the likeliest first."""

import math
from collections.abc import Sequence
from typing import Any

from suchas.comparison import compare, compare_rows
from suchas.records.rows import texts_of
from suchas.records.rule import RecordRule
from suchas.text.engine import TextEngine, TextRegion
from suchas.text.rows.learn.evidence import UNLABELLED, Evidence, Line
from suchas.text.rows.learn.layouts import Candidate, candidates
from suchas.text.rows.learn.material import Material
from suchas.text.rows.learn.placement import placements
from suchas.text.rows.learn.prose import is_prose, may_have_rows
from suchas.text.rows.learn.row import Row
from suchas.text.rows.template import line_end, line_start
from suchas.training import ResolvedExample, TrainingSet

_LINES_THAT_HALVE_FREEDOM = 20
_MOST_RULES = 7
_CHARACTERS_READ = 20_000


def ranked_rules(training: TrainingSet[str]) -> list[tuple[RecordRule[Any, Any], float]]:
    """Each with its chance of being the one meant. None where the text has no rows."""
    for rows in placements(training.examples) if may_have_rows(training) else ():
        labelled = [row for own in rows for row in own]
        if is_prose(labelled, all(example.is_one_line for example in training.examples)):
            break
        if ranked := _ranked(training, rows):
            return ranked
    return []


def _ranked(
    training: TrainingSet[str], rows: Sequence[Sequence[Row]]
) -> list[tuple[RecordRule[Any, Any], float]]:
    labelled = [row for own in rows for row in own]
    material, fitting = Material(training, rows), {}
    for candidate in candidates(labelled, material):
        engine = TextEngine(RecordRule(children=candidate.rules))
        if all(_fits(engine, example) for example in training.examples):
            fitting[engine] = candidate
    judge = _Judge(labelled, material)
    scores = {engine: judge.score(engine, candidate) for engine, candidate in fitting.items()}
    ranked = sorted(scores, key=lambda engine: -scores[engine])[:_MOST_RULES]
    odds = [math.exp(scores[engine] - scores[ranked[0]]) for engine in ranked]
    return [(engine.rule, own / sum(odds)) for engine, own in zip(ranked, odds, strict=True)]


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


class _Judge:
    """Scores whole rules, of any layout, by the rows that they find beyond the labelled ones."""

    def __init__(self, rows: Sequence[Row], material: Material) -> None:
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

    def score(self, engine: TextEngine, candidate: Candidate) -> float:
        gain, room = 0.0, _CHARACTERS_READ
        for text, labelled, *_ in self._sheets:
            end = line_end(text, labelled + room)
            for row in engine.rows(TextRegion(text, 0, end)) if room > 0 else ():
                last = line_start(text, max(cell[0].position for cell in row.values()))
                if last >= labelled:
                    weight = self._weights.get((text, last), 0)
                    weight = max(weight, -1.5 if self._is_one_line or len(row) < 3 else -0.2)
                    weight -= self._key is not None and self._key not in row
                    values = {name: cell[0].match.value for name, cell in row.items()}
                    gain += self._evidence.gain(Line(text, last, weight), values, candidate.may_lack)
            room -= end - labelled
        return gain + candidate.prior + candidate.freedom * self._share_of_freedom
