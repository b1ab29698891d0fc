"""The quick way through a rule for rows. Each region is one row or heading, so no value needs a trace."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from operator import add, attrgetter, itemgetter
from typing import Any

from suchas.matches import Match
from suchas.records.layout import Layout
from suchas.records.rule import RecordRule
from suchas.text.rows.blocks import Blocks, Label
from suchas.text.rows.matching import needs_no_care
from suchas.text.rows.stream import is_of_rows
from suchas.text.rows.template import Stretch, Template, Texts, texts_in

Rule = RecordRule[Any, Any]


def can_read(rule: Rule) -> bool:
    """Whether it is headings, each within the last, and then layouts that have none of their fields."""
    above: set[str] = set()
    if not is_of_rows(rule) or rule.fields:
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
        claimed: dict[int, Iterable[Texts]] = {}
        for layout in reversed(self._layouts):
            claimed.update(layout.by_start(text, start, end, carried))
        return list(chain.from_iterable(map(claimed.__getitem__, sorted(claimed))))

    def named_records(self, text: str) -> list[dict[str, Any]] | None:
        """As `re` itself makes them, which it can if one template has all the fields in their order."""
        first, *others = self._layouts
        if others or not (first.is_in_order and first.is_a_template(text, 0, len(text))):
            return None
        if (regex := first.region.named) is None:
            return None
        records = list(map(re.Match.groupdict, regex.finditer(text)))
        if all(map(all, map(dict.values, records))):
            return records
        return [{field: text or None for field, text in own.items()} for own in records if any(own.values())]

    def matches(self, text: str, start: int, end: int) -> list[Match]:
        first, *others = self._layouts
        if not others and first.is_a_template(text, start, end):
            return [
                Match(name, value, found.start(group), found.end(group))
                for found in first.region.regex.finditer(text, start, end)
                for group, name in first.groups
                if (value := found[group])
            ]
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
        self.is_in_order = self.names == list(fields)
        self._is_bare = not (self.labels or isinstance(self.region, Blocks))

    def ordered(self, rows: Iterable[Texts], carried: Texts) -> Iterator[Texts]:
        """Those that have a value, with their headings' texts."""
        own: Iterator[Texts] = filter(any, rows)
        if more := carried + self._padding:
            own = map(add, own, repeat(more))
        return own if self.is_in_order else map(self._in_order, own)

    def is_a_template(self, text: str, start: int, end: int) -> bool:
        """Whether its regex alone reads the text."""
        return self._is_bare and isinstance(self.region, Template) and needs_no_care(text, start, end)

    def texts(self, text: str, stretch: Stretch) -> Texts:
        cells = (label.cell(text, stretch.start, stretch.end) for label in self.labels.values())
        return (*texts_in(stretch, self.region.fields), *(cell[2] if cell else "" for cell in cells))

    def all_texts(self, text: str, start: int, end: int) -> Iterable[Texts]:
        if self._is_bare:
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

    def by_start(self, text: str, start: int, end: int, carried: Texts) -> Iterator[tuple[int, list[Texts]]]:
        """A region without a value is no row, but keeps its place from the later layouts."""
        if self.is_a_template(text, start, end):
            own = (
                (found.start(), found.groups("")) for found in self.region.regex.finditer(text, start, end)
            )
        else:
            own = ((each.start, self.texts(text, each)) for each in self.region.stretches(text, start, end))
        more, in_order = carried + self._padding, self._in_order
        return ((first, [in_order(texts + more)] if any(texts) else []) for first, texts in own)
