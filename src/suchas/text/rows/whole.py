"""A rule for rows as a whole: as it is printed, and as one regex."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from suchas.errors import SuchasError
from suchas.records.rule import RecordRule
from suchas.text.rows.blocks import Blocks, Label
from suchas.text.rows.table import Table
from suchas.text.rows.template import Option, Parts, Slot, Template, group_names

BY_SPACES = (
    "The rule reads the table under its header, and this regex by its spaces. They agreed on all the lines "
    "seen in learning, and may differ on a row with an empty cell or with more words in a cell."
)
_MAY_BE_EMPTY = re.compile(r"\[(?:\\.|[^\]\\])*\]\*")


def outline(rule: RecordRule[Any, Any]) -> dict[str, str]:
    """Each line's title and text. Several layouts stand one below the other."""
    lines: dict[str, list[str]] = {}
    for _, record in rule.walk():
        for title, text in _lines(record):
            lines.setdefault(title, []).append(text)
    return {title: "\n".join(texts) for title, texts in lines.items()}


def _lines(record: RecordRule[Any, Any]) -> Iterator[tuple[str, str]]:
    region = record.region
    if isinstance(region, Table):
        yield from ((field, region.name_of(field)) for field in region.row.fields)
    elif isinstance(region, Blocks) and record.children:
        yield "(heading)", str(region.opening)
    elif region is not None:
        yield "(row)", str(region)
    yield from (
        (field, str(own)) for field, own in record.fields.items() if isinstance(own, Label) or region is None
    )


def row_regex(rule: RecordRule[Any, Any], has_lookahead: bool) -> str:
    """With a named group for each field, which takes no part where a row lacks it."""
    if not rule.children:
        raise SuchasError("Its fields are found one by one, in any order. Export them without --row.")
    if len(rule.children) > 1:
        raise SuchasError("It has several layouts, and a group's name can stand only once.")
    [record] = rule.children
    if record.children:
        raise SuchasError("It carries a heading down to the rows below, and a regex sees one row at a time.")
    region = record.region
    template = (
        twin_of(region)
        if isinstance(region, Table)
        else region.opening
        if isinstance(region, Blocks)
        else region
    )
    if not isinstance(template, Template):
        raise SuchasError("Its fields are found one by one within regions. Export them without --row.")
    names = group_names(
        [*template.fields, *(field for field in record.fields if field not in template.fields)]
    )
    labels = [
        f"(?=(?:{region.skip}{own.named(names[field])})?)"
        for field, own in record.fields.items()
        if isinstance(own, Label) and isinstance(region, Blocks)
    ]
    if labels and not has_lookahead:
        raise SuchasError(
            "Its fields are found by their labels, in any order. One regex needs lookahead for that, "
            "and this engine has none. Export the row to python, as pandas reads it."
        )
    return "(?m)^" + "".join(labels) + str(Template(tuple(_never_empty(template.parts))))[1:]


def row_notes(rule: RecordRule[Any, Any], fields: Sequence[str]) -> Iterator[str]:
    [record] = rule.children
    if isinstance(record.region, Table):
        yield BY_SPACES
    if others := [field for field in fields if field not in record.fields]:
        yield f"It has no group for {', '.join(others)}, which no row holds as text."


def twin_of(table: Table) -> Template:
    if table.twin is None:
        raise SuchasError(
            "It reads a table by the edges of its header's titles, as its cells may be empty or hold spaces. "
            "No regex can do that."
        )
    return table.twin


def _never_empty(parts: Parts) -> Iterator[str | Slot | Option]:
    for part in parts:
        is_loose = isinstance(part, Slot) and _MAY_BE_EMPTY.fullmatch(part.pattern)
        yield (
            Option((Slot(part.field, part.pattern[:-1] + "+"),))
            if is_loose and isinstance(part, Slot)
            else part
        )
