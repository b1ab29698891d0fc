"""What a run over a stream needs of a rule for rows: where to cut it, and which lines fit no layout."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from suchas.records.rule import RecordRule
from suchas.text.rows.blocks import Blocks
from suchas.text.rows.table import RULER, Table
from suchas.text.rows.template import Option, Stretch, Template, line_end, line_start, lines_of

Rule = RecordRule[Any, Any]

_FIRST_LOOK_BACK = 8_000
# Not in an escape, a set or a group.
_WORD_IN_A_REGEX = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]|\((?:\\.|[^)\\])*\)|([^\W\d_]{3,})")


class Seam(NamedTuple):
    """The rows of a stream are those of `text[:position]`, and then those of `carried` with all the rest.

    `carried` repeats the lines of the headings and the table header that are in force, and has no row.
    """

    position: int
    carried: str = ""


def is_of_rows(rule: Rule) -> bool:
    """Whether every value is in a row or a heading. A field that no example has finds nothing, at the top."""
    are_rows = all(isinstance(child.region, Template | Table | Blocks) for child in rule.children)
    has_own = rule.region is not None or any(getattr(each, "patterns", True) for each in rule.fields.values())
    return bool(rule.children) and are_rows and not has_own


def is_by_line(rule: Rule) -> bool:
    """Whether each line is read alone: by a template, or as a block of one line."""

    def is_of_a_line(child: Rule) -> bool:
        region = child.region
        if isinstance(region, Blocks) and region.until == "" and not region.is_heading:
            region = region.opening
        return isinstance(region, Template) and not (region.spans_lines or child.children)

    return is_of_rows(rule) and all(map(is_of_a_line, rule.children))


def last_seam(rule: Rule, text: str, start: int = 0) -> Seam:
    """Before the last record of a text of whole lines, to which more may belong. At `start` if none."""
    found = _last_records(rule, text, start)
    if not found:
        return Seam(start)
    child, last = max(found, key=lambda pair: pair[1].start)
    if not child.children:
        return Seam(last.start, _headers(rule, text, last.start))
    inner = last_seam(child, text, last.start)
    opening = next(child.region.opening.stretches(text, last.start), None)
    if opening is None or opening.start > last.start:
        return inner
    # A heading that is cut off from its rows would be a row, and one on a row's line cannot be repeated.
    is_alone = not any(_read(child.children, text, last.start, inner.position))
    if is_alone or any(_read(child.children, text, opening.start, opening.end)):
        return Seam(last.start, _headers(child, text, last.start))
    return Seam(inner.position, text[opening.start : opening.end] + "\n" + inner.carried)


def _headers(rule: Rule, text: str, position: int) -> str:
    tables = (record.region for _, record in rule.walk() if isinstance(record.region, Table))
    return "".join(dict.fromkeys(table.header_above(text, position) for table in tables))


def _has_table(rule: Rule) -> bool:
    return any(isinstance(record.region, Table) for _, record in rule.walk())


def _last_records(rule: Rule, text: str, start: int) -> list[tuple[Any, Stretch]]:
    """Those near the end, looking further back only until there are two: the first may be cut short."""
    size = len(text) if _has_table(rule) else _FIRST_LOOK_BACK
    while True:
        begin = max(start, line_start(text, max(0, len(text) - size)))
        found = [(c, stretch) for c in rule.children for stretch in _last_of(c, text, begin)]
        # A row of a table may repeat cells of the one above, and cannot be cut off from that.
        found = [(c, own) for c, own in found if all(cell[0] >= own.start for cell in own.cells.values())]
        if begin == start or len(found) > 1:
            return found
        size *= 8


def _last_of(rule: Rule, text: str, start: int) -> Iterator[Stretch]:
    """A table's runs are left out, as a row follows each."""
    if isinstance(rule.region, Table):
        return (row for row in rule.region.runs_and_rows(text, start, len(text)) if isinstance(row, Stretch))
    return _stretches(rule, text, start, len(text))


def _stretches(rule: Rule, text: str, start: int, end: int) -> Iterator[Stretch]:
    assert rule.region is not None
    return rule.region.stretches(text, start, end)  # type: ignore[no-any-return]


def unfit_lines(rule: Rule, text: str) -> Iterator[tuple[int, str]]:
    """Each line, with its start, that is in no record. Blank lines, headers and rulers do not count."""
    tables = [record.region for _, record in rule.walk() if isinstance(record.region, Table)]
    position = 0
    for start, end in [*sorted(_read(rule.children, text, 0, len(text))), (len(text), len(text))]:
        for first, line in lines_of(text, position, start) if position < start else ():
            if not is_blank_or_ruler(line) and not any(t.edges_in(line) for t in tables):
                yield first, line
        position = max(position, end)


def is_blank_or_ruler(line: str) -> bool:
    return not line.strip() or bool(RULER.fullmatch(line))


def _read(rules: Sequence[Rule], text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for rule in rules:
        if isinstance(rule.region, Table):
            yield from rule.region.extents(text, start, end)
            continue
        for first, last, cells in _stretches(rule, text, start, end):
            if rule.children:
                yield from _read(rule.children, text, first, last)
                last = line_end(text, max(span[1] for span in cells.values())) if cells else first
            yield first, last


def required_words(rule: Rule) -> list[str]:
    """For each layout, the first word that it spells out. Empty if one of them takes any words."""
    words = []
    for _, record in rule.walk():
        if isinstance(record.region, Template | Table | Blocks) and not record.children:
            template: Any = getattr(record.region, "opening", getattr(record.region, "row", record.region))
            parts = (
                getattr(part, "pattern", part) for part in template.parts if not isinstance(part, Option)
            )
            words.append(next(filter(None, _WORD_IN_A_REGEX.findall(" ".join(map(str, parts)))), ""))
    return words if all(words) else []
