"""Scoring whole rules, of any layout, by the rows that they find beyond the labelled ones."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from suchas.text.engine import TextEngine, TextRegion
from suchas.text.rows.learn.evidence import UNLABELLED, Evidence, Line
from suchas.text.rows.learn.layouts import Candidate, Rule
from suchas.text.rows.learn.material import Material
from suchas.text.rows.learn.row import Row
from suchas.text.rows.template import line_end, line_start

_CHARACTERS_READ = 12_000
_LEAST_OF_A_TEXT = 2000
_LINES_THAT_HALVE_FREEDOM = 20
# Rows of one report say much the same, so a prior is not outweighed by their number alone.
_ROWS_THAT_DOUBLE_THE_PRIOR = 12
_AS_BEFORE = 0.2
_MOSTLY_MISSING = -0.05
_MISSING = 0.001
_ABOVE = -0.5
_OUT_OF_PLACE = 0.3


class Found(NamedTuple):
    text: str
    last_line: int
    values: frozenset[tuple[str, str]]
    first_line: int
    is_above: bool
    is_in_place: bool


class Judge:
    """With a `start`, rows count for more where they stay as it read them."""

    def __init__(self, rows: Sequence[Row], material: Material, start: Rule | None) -> None:
        self._evidence = Evidence(rows, ())
        # A row is judged by the line of its last value, which is no heading's.
        lasts = [row.only([max(row.cells, key=row.cells.__getitem__)]) for row in rows]
        self._is_one_line = all(row.lines == 1 for row in rows)
        self._weights = {line[:2]: line.weight for line in material.weighed(lasts)}
        texts = {text for (text, _), weight in self._weights.items() if weight > UNLABELLED}
        self._sheets = [sheet for sheet in material.sheets if sheet.text in texts]
        self._like = sum(line.weight > -0.3 for line in material.evidence(lasts).lines)
        self._labelled = {frozenset((name, row.value(name)) for name in row.cells) for row in rows}
        self._always = set.intersection(*(set(row.cells) for row in rows))
        self._in_order = sorted(self._always, key=rows[0].cells.__getitem__)
        self._text = rows[0].text
        are_aligned = self._is_one_line and rows[1:] and all("  " in row.content.strip() for row in rows)
        self._edges: dict[str, set[tuple[str, int]]] = {}
        for name in self._always if are_aligned else ():
            edges = Counter(edge for row in rows for edge in _edges(row.text, *row.cells[name]))
            self._edges[name] = {edge for edge, count in edges.items() if 2 * count > len(rows)}
        self._readings: dict[TextEngine, list[Found]] = {}
        self._before = set(self.reading(TextEngine(start))) if start else set()

    def score(self, engine: TextEngine, candidate: Candidate) -> float:
        prior = candidate.prior * (1 + min(self._like, 60) / _ROWS_THAT_DOUBLE_THE_PRIOR)
        freedom = candidate.freedom / (1 + self._like / _LINES_THAT_HALVE_FREEDOM)
        of_headings = {name for _, record in engine.rule.walk() if record.children for name in record.fields}
        key = next((name for name in self._in_order if name not in of_headings), None)
        return prior + freedom + sum(self._gain(found, candidate, key) for found in self.reading(engine))

    def _gain(self, found: Found, candidate: Candidate, key: str | None) -> float:
        """`key` is the first field that every labelled row has of its own."""
        values = dict(found.values)
        if found.is_above:
            return _ABOVE * (
                self._weights.get(found[:2]) == UNLABELLED and found.values not in self._labelled
            )
        # The last line of a block may be any of its lines, so its looks say little.
        lowest = -1.5 if self._is_one_line or len(values) < 3 else -0.2
        weight = max(self._weights.get(found[:2], 0), lowest)
        if self._is_one_line:
            # It may have wrapped, though the labelled rows did not.
            weight = max(weight, self._weights.get((found.text, found.first_line), lowest))
        if (key and key not in values) or 2 * len(self._always - values.keys()) > len(self._always):
            return _MOSTLY_MISSING
        gain = self._evidence.gain(Line(*found[:2], weight), values, candidate.may_lack, candidate.marks)
        # Words of another column may look more like the labelled values than this one's do.
        gain *= _OUT_OF_PLACE if gain > 0 and not (found.is_in_place or candidate.may_lack) else 1
        # Of two readings that are both good, the fuller.
        gain -= _MISSING * candidate.may_lack * (len(self._evidence.profiles) - len(values))
        gain += _MISSING * len(values.keys() - self._evidence.profiles.keys())
        return gain + _AS_BEFORE if found in self._before else gain

    def reading(self, engine: TextEngine) -> list[Found]:
        if engine not in self._readings:
            self._readings[engine] = list(self._rows_of(engine))
        return self._readings[engine]

    def _rows_of(self, engine: TextEngine) -> Iterator[Found]:
        room = _CHARACTERS_READ
        for number, (text, labelled, *_) in enumerate(self._sheets):
            # One long text must not hide how the others differ from it.
            end = line_end(text, labelled + max(room // (len(self._sheets) - number), _LEAST_OF_A_TEXT))
            for row in engine.rows(TextRegion(text, 0, end)):
                lines = [line_start(text, cell[0].position) for cell in row.values()]
                values = frozenset((name, cell[0].match.value) for name, cell in row.items())
                is_in_place = text != self._text or all(
                    edges & _edges(text, match.start or 0, match.end or 0)
                    for match in (cell[0].match for cell in row.values())
                    if (edges := self._edges.get(match.field))
                )
                yield Found(text, max(lines), values, min(lines), max(lines) < labelled, is_in_place)
            if (room := room - (end - labelled)) <= 0:
                return


def _edges(text: str, start: int, end: int) -> set[tuple[str, int]]:
    """The columns in which a value starts and ends."""
    first = line_start(text, start)
    return {("start", start - first), ("end", end - first)}
