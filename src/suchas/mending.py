"""Learning from a starting rule: what still fits stays as it is, and the learner mends the rest."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from math import log
from typing import Any

from suchas.comparison import compare, compare_rows
from suchas.errors import SuchasError
from suchas.examples.sampling import spread
from suchas.formats import FORMATS, TEXT
from suchas.io.documents import read_text
from suchas.methods import Learner
from suchas.records.learner import in_one_region
from suchas.records.rows import texts_of
from suchas.records.rule import RecordRule
from suchas.run import Run
from suchas.text.learn.trust import Trust
from suchas.training import Learned, Solution, TrainingSet

_ROWS = ""
_DOCUMENTS_COMPARED, _OPTIONS_COMPARED = 60, 10
_LONGEST_COMPARED = 5000
# In log odds. A learned regex that is mended again and again gathers branches, so a fresh one has the lead.
_ALL_CHANGED, _ALL_HARMED, _FOR_A_FRESH_RULE, _FOR_A_MEND = 4, 15, 0.5, 0.6


def solved(training: TrainingSet[Any], learner: Learner, run: Run) -> Solution:
    """The learner runs even where all of the start fits, since what it finds are the rivals."""
    if not training.labels:
        return Solution(training.start or RecordRule())
    start = training.start
    if start is None:
        return learner(training, run)
    faults = _faults(start, training)
    if not faults:
        return _kept(start, learner(training, run))
    options = []
    if start.is_flat and start.fields.keys() - faults.keys():
        options.append(_field_by_field(training, faults, learner(replace(training, by_field=True), run)))
    if not options or _faults(options[0].rule, training):
        options.append(_field_by_field(training, faults, learner(training, run)))
    if _fields_of(start).issuperset(training.labels):
        options.insert(0, _kept(start, options[-1]))
    mended = min(options, key=lambda option: _faults(option.rule, training).total())
    taken = _Taken(start, training)
    cost, afresh = taken.cost_of(mended.rule), replace(training, start=None)
    has_regexes = FORMATS[training.format] is TEXT and start.is_flat and mended.rule.is_flat
    changed = start.fields.keys() & faults.keys() & mended.fields.keys() if has_regexes else ()
    is_learned = any(start.fields[field].natural for field in changed)
    if not taken.values or (cost <= _FOR_A_MEND and not is_learned):
        return mended
    if changed:
        fresh = learner(replace(afresh, by_field=True), run).fields
        best = {f: _gentlest(f, mended.fields[f], fresh[f], taken, training) for f in changed}
        return in_one_region(training, {**mended.fields, **best})
    other = _field_by_field(training, faults, learner(afresh, run))
    fits = _faults(other.rule, training).total() <= _faults(mended.rule, training).total()
    return other if fits and taken.cost_of(other.rule) + _FOR_A_MEND < cost else mended


class _Taken:
    """The start's values in some of the documents. A small change to a rule can be a large one to these."""

    def __init__(self, start: RecordRule[Any, Any], training: TrainingSet[Any]) -> None:
        labelled = {example.given for example in training.examples}
        others = [document for _, document in training.documents if document not in labelled]
        self._format, self._documents = FORMATS[training.format], spread(others, _DOCUMENTS_COMPARED)
        self.values = self._of(start)

    def texts_with(self, field: str) -> list[str]:
        return [read_text(self._documents[n])[:_LONGEST_COMPARED] for n, own in self.values if own == field]

    def cost_of(self, rule: RecordRule[Any, Any], field: str | None = None) -> float:
        """By the share that the rule no longer takes. One that nothing replaces counts twice."""
        new, cost, total = self._of(rule) if self.values else {}, 0, 0
        for key, old in self.values.items():
            if field in (None, key[1]):
                own = new.get(key, Counter())
                cost += (old - own).total() + max(0, old.total() - own.total())
                total += old.total()
        return _ALL_CHANGED * cost / max(total, 1)

    def _of(self, rule: RecordRule[Any, Any]) -> dict[tuple[int, str], Counter[str]]:
        engine, values = self._format.engine(rule), dict[tuple[int, str], Counter[str]]()
        for number, document in enumerate(self._documents):
            with suppress(SuchasError, OSError):
                values |= {(number, f): Counter(own) for f, own in engine.values(document).items() if own}
        return values


def _gentlest(
    field: str, mended: Learned[Any], fresh: Learned[Any], taken: _Taken, training: TrainingSet[Any]
) -> Learned[Any]:
    """The likeliest regex of either kind, counting what it changes in the documents."""
    assert training.start
    lead = _FOR_A_FRESH_RULE if training.start.fields[field].natural else -_FOR_A_MEND
    trust = Trust(training.start.fields[field].spans, training.labels[field], taken.texts_with(field))

    def merit(option: tuple[Learned[Any], int]) -> tuple[int, float]:
        learned, rank = option
        rule = RecordRule[Any, Any](fields={field: (learned.rule, *learned.rivals)[rank]})
        odds = log(learned.odds()[rank] / max(learned.odds())) if rank else 0
        cost = taken.cost_of(rule, field) + _ALL_HARMED * trust.harm(rule.fields[field].spans)
        return -_faults(rule, training)[field], odds + lead * (learned is fresh) - cost

    options = [
        (learned, rank)
        for learned in (mended, fresh)
        for rank, chance in enumerate(learned.odds()[:_OPTIONS_COMPARED])
        if chance or not rank
    ]
    learned, rank = max(options, key=merit)
    rules, chances = [learned.rule, *learned.rivals], list(learned.odds())
    rule, chance = rules.pop(rank), chances.pop(rank)
    return replace(learned, rule=rule, rivals=tuple(rules), chances=(chance, *chances))


def _kept(start: RecordRule[Any, Any], learned: Solution) -> Solution:
    rules, chances = zip(*learned.options(), strict=True)
    return Solution(start, rivals=rules, chances=(0, *chances))


def _field_by_field(training: TrainingSet[Any], faults: Counter[str], solution: Solution) -> Solution:
    """The start's own rule stays wherever the learner found no better one."""
    if training.start is None or not (training.start.is_flat and solution.rule.is_flat):
        return solution
    left = _faults(solution.rule, training)
    learned = {
        field: solution.fields.get(field, Learned(rule)) for field, rule in solution.rule.fields.items()
    }
    for field, rule in training.start.fields.items():
        if field not in learned:
            learned[field] = Learned(rule)
        elif faults[field] <= left[field]:
            own = learned[field]
            learned[field] = Learned(rule, (own.rule, *own.rivals), chances=(0, *own.odds()))
    return in_one_region(training, learned)


def _fields_of(rule: RecordRule[Any, Any]) -> set[str]:
    return {field for _, record in rule.walk() for field in record.fields}


def _faults(rule: RecordRule[Any, Any], training: TrainingSet[Any]) -> Counter[str]:
    """By field, with whole rows under `_ROWS`. A labelled field that the rule lacks is at fault."""
    engine = FORMATS[training.format].engine(rule)
    faults = Counter(training.labels.keys() - _fields_of(rule))
    for example in training.examples:
        matches = engine.matches_in(example.index.region)
        rows = None
        if example.records:
            made = map(texts_of, engine.rows(example.index.region))
            rows = compare_rows(example.records, made, example.is_partial)
            faults[_ROWS] += rows.missed + rows.extra
        for field, labels in example.labels.items():
            found = compare(labels, [match for match in matches if match.field == field])
            found = found.given_right_rows() if rows and not rows.missed else found
            faults[field] += len(found.missed) + len(found.extra) + len(found.repeats)
    return +faults
