"""Rules for whole rows that fit the examples, the likeliest first."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace as replace_in
from functools import cached_property
from itertools import groupby, islice

from msgspec.structs import replace

from suchas.comparison import compare, compare_rows
from suchas.records.rows import Row as Traces
from suchas.records.rows import texts_of
from suchas.records.rule import RecordRule
from suchas.spellings import Span
from suchas.text.engine import TextEngine, TextRegion
from suchas.text.rows.learn.judge import Judge
from suchas.text.rows.learn.layouts import Candidate, Rule, candidates, further_layouts
from suchas.text.rows.learn.material import Material
from suchas.text.rows.learn.placement import placements
from suchas.text.rows.learn.prose import Wording, may_have_rows, wording_of
from suchas.text.rows.learn.row import Row
from suchas.text.rows.stream import is_of_rows, unfit_lines
from suchas.text.rows.table import Table
from suchas.text.rows.template import Template, line_end
from suchas.training import ResolvedExample, TrainingSet

_MOST_RULES = 7
_MOST_PLACEMENTS = 4
_FIRST_ROWS = 3
_LINES_TRIED = 200
_NEARLY_ALL = 0.9
_REST_OF_A_RECORD = 4000
_MOST_MISREAD = 0.25

Ranked = list[tuple[Rule, float]]


def ranked_rules(training: TrainingSet[str]) -> Ranked:
    """Each with its chance of being the one meant. None where the text has no rows."""
    if not may_have_rows(training):
        return []
    ranked = _ranked(training)
    once = [replace_in(each, records=[row for row, _ in groupby(each.records)]) for each in training.examples]
    if ranked or once == list(training.examples):
        return ranked
    # Rows that are all alike may repeat one record for parts of it that nobody labelled.
    return _ranked(replace_in(training, examples=once))


def _ranked(training: TrainingSet[str]) -> Ranked:
    first: _Contest | None = None
    ways = islice(_placements(training), _MOST_PLACEMENTS)
    for number, rows in enumerate(ways):
        labelled = [row for own in rows for row in own]
        wording = wording_of(labelled, all(example.is_one_line for example in training.examples))
        if wording is Wording.FREE or (wording is Wording.FIXED and not training.documents):
            break
        contest = _Contest(training, rows)
        if not number:
            contest.enter_the_first_rows(rows)
        if contest.has_a_fit:
            ranked = _or_a_tighter(contest, ways, training).ranked()
            is_of_a_program = wording is Wording.NONE or _takes_nearly_all(ranked[0][0], contest.material)
            return ranked if is_of_a_program else []
        if not number and wording is Wording.NONE:
            first = contest
    if first is None:
        return []
    first.mend_the_best()
    return first.ranked()


def _or_a_tighter(contest: _Contest, ways: Iterator[list[list[Row]]], training: TrainingSet[str]) -> _Contest:
    """A value may stand both beside the others and on a further line. Other rows show which is meant."""
    lines = sum(row.lines for row in contest.rows)
    for rows in ways if lines > len(contest.rows) and not (contest.start or contest.has_labels) else ():
        if sum(row.lines for own in rows for row in own) < lines:
            other = _Contest(training, rows)
            other.enter_the_first_rows(rows)
            return (
                max(contest, other, key=lambda each: max(each.scores.values()))
                if other.has_a_fit
                else contest
            )
    return contest


def _placements(training: TrainingSet[str]) -> Iterator[list[list[Row]]]:
    """Where the start reads a text right, its values keep their places. A new text may be laid out anew."""
    if training.start and is_of_rows(training.start):
        engine = TextEngine(training.start)
        kept = [_as_read(engine, example) for example in training.examples]
        new = [example for example, rows in zip(training.examples, kept, strict=True) if not rows]
        if any(kept) and new:
            for placed in islice(placements(new), 1):
                yield [rows or placed.pop(0) for rows in kept]
    yield from placements(training.examples)


def _as_read(engine: TextEngine, example: ResolvedExample[str]) -> list[Row]:
    """The rule's first rows, if they are the example's records."""
    rows = engine.rows(example.index.region)[: len(example.records)] if example.records[1:] else []
    if not rows or compare_rows(example.records, map(texts_of, rows), partial=False).missed:
        return []
    return [Row(example.index.document, dict(_spans(row))) for row in rows]


def _spans(row: Traces) -> Iterator[tuple[str, Span]]:
    return ((name, (cell[0].match.start or 0, cell[0].match.end or 0)) for name, cell in row.items())


def _takes_nearly_all(rule: Rule, material: Material) -> bool:
    texts = [sheet.text for sheet in material.sheets if not sheet.labelled][:_LINES_TRIED]
    return sum(not any(unfit_lines(rule, text)) for text in texts) > _NEARLY_ALL * len(texts)


class _Contest:
    """Rules for one placement of the labels, each with its number of mistakes on the examples."""

    def __init__(self, training: TrainingSet[str], rows: Sequence[Sequence[Row]]) -> None:
        self._training, self.material = training, Material(training, rows)
        self.rows = [row for own in rows for row in own]
        self.start = training.start if training.start and is_of_rows(training.start) else None
        self._entries: dict[TextEngine, tuple[int, Candidate]] = {}
        self.enter(candidates(self.rows, self.material))
        if self.start:
            self.mend(self.start.children)

    def enter(self, offers: Iterable[Candidate]) -> None:
        for candidate in offers:
            engine = TextEngine(RecordRule(children=candidate.rules))
            self._entries[engine] = self._mistakes(engine), candidate

    @property
    def has_a_fit(self) -> bool:
        return any(not mistakes for mistakes, _ in self._entries.values())

    def mend(self, rules: tuple[Rule, ...]) -> None:
        """Separate and conquer: the rules as they are, and a further layout for rows that they misread."""
        self.enter([Candidate(rules)])
        self.enter(Candidate(mended, -0.3) for mended in self._mended(rules))

    def _mended(self, rules: tuple[Rule, ...]) -> Iterator[tuple[Rule, ...]]:
        engine = TextEngine(RecordRule(children=rules))
        read = {
            (text, frozenset(_spans(row)))
            for text in {row.text for row in self.rows}
            for row in engine.rows(TextRegion(text))
        }
        misread = [row for row in self.rows if (row.text, frozenset(row.cells.items())) not in read]
        yield from self._with_a_layout_for(misread, rules)

    def _with_a_layout_for(self, rows: Sequence[Row], rules: tuple[Rule, ...]) -> Iterator[tuple[Rule, ...]]:
        """Beside the rules, or beside those below their heading."""
        rows = [row for row in rows if row.cells]
        are_below_headings = any(rule.children for rule in rules) and any("\n" in row.content for row in rows)
        for further in further_layouts(rows, self.material) if rows and not are_below_headings else ():
            yield from ((*rules, *further), (*further, *rules))
        if len(rules) == 1 and (heading := rules[0]).children:
            inner = [row.only(row.cells.keys() - heading.fields.keys()) for row in rows]
            for children in self._with_a_layout_for(inner, heading.children):
                yield (replace(heading, children=children),)

    def enter_the_first_rows(self, rows: Sequence[Sequence[Row]]) -> None:
        """A few odd rows, or wrong labels, can hide the layout of all the others."""
        fits = (offer for mistakes, offer in self._entries.values() if not mistakes)
        if len(self.rows) <= _FIRST_ROWS or any(len(offer.rules) == 1 for offer in fits):
            return
        first = self.rows[:_FIRST_ROWS]
        material = Material(
            self._training, [[row for row in own if row in first] for own in rows], is_cut=True
        )
        self.enter(candidates(first, material))
        self.mend_the_best()

    def mend_the_best(self) -> None:
        if misreading := [entry for entry in self._entries.values() if entry[0]]:
            self.mend(min(misreading, key=lambda entry: entry[0])[1].rules)

    def _mistakes(self, engine: TextEngine) -> int:
        mistakes = 0
        for example, sheet in zip(self._training.examples, self.material.sheets, strict=False):
            end = line_end(sheet.text, max([sheet.labelled, *sheet.unwanted]) + _REST_OF_A_RECORD)
            rows = engine.rows(TextRegion(sheet.text, 0, end))
            matches = {id(cell[0]): cell[0].match for row in rows for cell in row.values()}.values()
            wrong = 0
            for name, labels in example.labels.items():
                found = compare(labels, (match for match in matches if match.field == name))
                wrong = max(wrong, len(found.extra), 0 if example.records else len(found.missed))
            if example.records:
                score = compare_rows(example.records, map(texts_of, rows), example.is_partial)
                wrong = max(wrong, score.missed, score.extra)
            mistakes += wrong
        return mistakes

    @cached_property
    def _judge(self) -> Judge:
        return Judge(self.rows, self.material, self.start)

    @cached_property
    def scores(self) -> dict[TextEngine, float]:
        """Of those with the fewest mistakes, unless even they misread many rows."""
        fewest = min([_MOST_MISREAD * len(self.rows), *(mistakes for mistakes, _ in self._entries.values())])
        best = ((engine, offer) for engine, (mistakes, offer) in self._entries.items() if mistakes == fewest)
        return {engine: self._judge.score(engine, offer) for engine, offer in best}

    @property
    def has_labels(self) -> bool:
        """Whether the best rule finds each value by the words beside it."""
        return self._entries[max(self.scores, key=self.scores.__getitem__)][1].may_lack

    def ranked(self) -> Ranked:
        scores, judge = self.scores, self._judge
        ranked = sorted(scores, key=lambda engine: -scores[engine])
        odds = {engine: math.exp(scores[engine] - scores[ranked[0]]) for engine in ranked[:_MOST_RULES]}
        return [(_with_twin(engine, ranked, judge), own / sum(odds.values())) for engine, own in odds.items()]


def _with_twin(engine: TextEngine, others: Sequence[TextEngine], judge: Judge) -> Rule:
    """A table is exported as a template that has read the same rows."""
    same = (_innermost(other.rule) for other in others if judge.reading(other) == judge.reading(engine))
    twins = (own[0].region for own in same if len(own) == len(_innermost(engine.rule)) == 1)
    twin = next((region for region in twins if isinstance(region, Template)), None)

    def joined(rule: Rule) -> Rule:
        region = replace(rule.region, twin=twin) if isinstance(rule.region, Table) else rule.region
        return replace(rule, region=region, children=tuple(map(joined, rule.children)))

    return joined(engine.rule)


def _innermost(rule: Rule) -> list[Rule]:
    return [record for _, record in rule.walk() if not record.children]
