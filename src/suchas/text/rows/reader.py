"""The quick way through a rule for rows. Each region is one row or heading, so no value needs a trace."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, compress, count, repeat
from operator import add, attrgetter, itemgetter, mul
from typing import Any

from suchas.matches import Match
from suchas.records.layout import Layout
from suchas.records.rule import RecordRule
from suchas.text.rows.blocks import Blocks, Label
from suchas.text.rows.matching import matches_of, needs_no_care
from suchas.text.rows.stream import is_of_rows
from suchas.text.rows.table import Table
from suchas.text.rows.template import Stretch, Template, Texts, texts_in

Rule = RecordRule[Any, Any]

# Few matches at a time stay in the processor's cache, and one long line slows down few others.
_LINES_AT_ONCE = 500


def can_read(rule: Rule) -> bool:
    """Whether it is headings, each within the last, and then layouts that have none of their fields."""
    above: set[str] = set()
    if not is_of_rows(rule):
        return False
    for _, record in list(rule.walk())[1:]:
        if not (region := record.region) or not hasattr(region, "stretches") or record.layout != Layout():
            return False
        unlabelled = {name for name, own in record.fields.items() if not isinstance(own, Label)}
        if unlabelled != set(region.fields) or not above.isdisjoint(record.fields):
            return False
        above |= record.fields.keys() if record.children else set()
    return not any(own.children for _, one in rule.walk() if one.children[1:] for own in one.children)


class Reader:
    """Reads sibling rules. A row has the text of each of `fields`, and may have one more at its end."""

    def __init__(self, rules: Sequence[Rule], fields: Sequence[str], above: Sequence[str] = ()) -> None:
        self._layouts = [_Layout(rule, fields, above) for rule in rules]
        first = self._layouts[0]
        self._inner = Reader(rules[0].children, fields, first.names) if rules[0].children else None
        self._needs_rows = rules[0].needs_children
        self.of_headings: list[str] = [*first.own, *self._inner.of_headings] if self._inner else []

    def rows(
        self, text: str, start: int, end: int, headings: list[Texts], carried: Texts = ()
    ) -> list[Texts]:
        """`headings` gets each heading once, as a row with nothing else."""
        first = self._layouts[0]
        if self._inner:
            rows: list[Texts] = []
            for stretch in first.region.stretches(text, start, end):
                own = first.texts(text, stretch)
                headings += first.ordered([own], ("",) * len(carried))
                inner = self._inner.rows(text, stretch.start, stretch.end, headings, own + carried)
                rows += inner if inner or self._needs_rows else first.ordered([own], carried)
            return rows
        if len(self._layouts) == 1:
            return list(first.ordered(first.all_texts(text, start, end), carried))
        return list(filter(None, self._claimed(text, start, end, carried)[1]))

    def _claimed(self, text: str, start: int, end: int, carried: Texts) -> tuple[list[int], list[Texts]]:
        """Where the regions start, and their rows. One without a value has an empty row."""
        claimed: dict[int, Texts] = {}
        for layout in reversed(self._layouts):
            claimed.update(layout.by_start(text, start, end, carried))
        return (starts := sorted(claimed)), list(map(claimed.__getitem__, starts))

    def rows_of_lines(self, lines: Sequence[str]) -> tuple[list[int], list[Texts]]:
        """For a rule that reads each line alone: the numbers of the lines that have a row, and the rows."""
        numbers: list[int] = []
        rows: list[Texts] = []
        for first in range(0, len(lines), _LINES_AT_ONCE):
            text = "\n".join(some := lines[first : first + _LINES_AT_ONCE])
            # While every line has its row, the rows need no places.
            if len(rows) == first and len(own := self.rows(text, 0, len(text), [])) == len(some):
                numbers += range(first, first + len(some))
            else:
                starts, own = self._claimed(text, 0, len(text), ())
                number_at = dict(zip(accumulate((len(line) + 1 for line in some), initial=0), count(first)))
                numbers += map(number_at.__getitem__, compress(starts, own))
            rows += filter(None, own)
        return numbers, rows

    def matches(self, text: str, start: int, end: int) -> list[Match]:
        first, *others = self._layouts
        if not others and first.is_a_template(text, start, end):
            return matches_of(first.region.regex.finditer(text, start, end), first.groups)
        if not others and first.is_bare and isinstance(first.region, Table):
            return sorted(first.region.matches(text, start, end), key=attrgetter("start"))
        claimed = {
            stretch.start: (layout, stretch)
            for layout in reversed(self._layouts)
            for stretch in layout.region.stretches(text, start, end)
        }
        matches = []
        for layout, stretch in claimed.values():
            cells = {name: label.cell(text, *stretch[:2]) for name, label in layout.labels.items()}
            matches += [Match(f, c[2], c[0], c[1]) for f, c in {**stretch.cells, **cells}.items() if c]
            matches += self._inner.matches(text, *stretch[:2]) if self._inner else ()
        return sorted(matches, key=attrgetter("start"))


class _Layout:
    def __init__(self, rule: Rule, fields: Sequence[str], above: Sequence[str]) -> None:
        region: Any = rule.region
        self.region = region
        self.labels = {name: own for name, own in rule.fields.items() if isinstance(own, Label)}
        self.own: list[str] = [*region.fields, *self.labels]
        self.groups = list(enumerate(self.own, 1))
        self.names = [*self.own, *above]
        places = [self.names.index(name) if name in self.names else -1 for name in fields]
        # With one place alone, it would give no tuple.
        self._in_order = itemgetter(*places, *[places[0]] * (len(places) == 1))
        self._padding = ("",) * (-1 in places)
        self._is_in_order = self.names == list(fields)
        self.is_bare = not (self.labels or isinstance(self.region, Blocks))

    def ordered(self, rows: Iterable[Texts], carried: Texts) -> Iterable[Texts]:
        """Those that have a value, with their headings' texts."""
        return self._placed(filter(any, rows), carried)

    def _placed(self, rows: Iterable[Texts], carried: Texts) -> Iterable[Texts]:
        if more := carried + self._padding:
            rows = map(add, rows, repeat(more))
        return rows if self._is_in_order else map(self._in_order, rows)

    def is_a_template(self, text: str, start: int, end: int) -> bool:
        """Whether its regex alone reads the text."""
        return self.is_bare and isinstance(self.region, Template) and needs_no_care(text, start, end)

    def texts(self, text: str, stretch: Stretch) -> Texts:
        cells = (label.cell(text, stretch.start, stretch.end) for label in self.labels.values())
        return (*texts_in(stretch, self.region.fields), *(cell[2] if cell else "" for cell in cells))

    def all_texts(self, text: str, start: int, end: int) -> Iterable[Texts]:
        if self.is_bare:
            return self.region.texts(text, start, end)  # type: ignore[no-any-return]
        is_quick = self.labels and isinstance(self.region, Blocks) and not self.region.is_heading
        if not (is_quick and needs_no_care(text, start, end)):
            return map(self.texts, repeat(text), self.region.stretches(text, start, end))
        openings = list(self.region.opening.regex.finditer(text, start, end))
        starts = list(map(re.Match.start, openings))
        ends = self.region.ends(text, starts, end)
        columns = (
            [(found and found[1]) or "" for found in map(label.regex.search, repeat(text), starts, ends)]
            for label in self.labels.values()
        )
        return map(add, map(re.Match.groups, openings, repeat("")), zip(*columns, strict=True))

    def by_start(self, text: str, start: int, end: int, carried: Texts) -> Iterator[tuple[int, Texts]]:
        """A region without a value is no row, but keeps its place from the later layouts."""
        if self.is_a_template(text, start, end):
            found = list(self.region.regex.finditer(text, start, end))
            starts, own = map(re.Match.start, found), list(map(re.Match.groups, found, repeat("")))
        else:
            found = list(self.region.stretches(text, start, end))
            starts, own = map(itemgetter(0), found), list(map(self.texts, repeat(text), found))
        return zip(starts, map(mul, self._placed(own, carried), map(any, own)), strict=True)
