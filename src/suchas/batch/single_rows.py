"""The quick way for short texts that hold one record each: from Arrow strings to typed Arrow columns."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as arrow
from pyarrow import compute

from suchas.datatypes.engine import TypedEngine
from suchas.outputs.arrays import converted
from suchas.outputs.columns import Column
from suchas.records.rule import RecordRule
from suchas.regex.ast import (
    ANYTHING,
    EMPTY,
    Capture,
    Choice,
    Greed,
    Node,
    Repeat,
    captures_in,
    concat,
    either,
    map_children,
)
from suchas.regex.groups import is_plain
from suchas.regex.parser import parse
from suchas.regex.properties import properties_of
from suchas.regex.rule import RegexRule
from suchas.regex.utf8 import Utf8Search, can_run
from suchas.text.rows.template import Cell, Template


def single_rows(
    typed: TypedEngine, columns: Sequence[Column], texts: arrow.Array
) -> tuple[list[arrow.Array], Any] | None:
    """A row for each text, and which texts need `records` after all. None for a rule that always does."""
    rule = typed.engine.rule
    groups = {field: str(number) for number, field in enumerate(typed.fields, 1)}
    if typed.format.kind != "text" or typed.engine.lists:
        return None
    patterns = [_of_a_flag(flag.rule, groups[field]) for field, flag in typed.flags.items()]
    if rule.is_flat:
        patterns += [_of_a_regex(each, groups[field]) for field, each in rule.fields.items()]
    else:
        patterns.append(_of_templates(rule, {field: groups[field] for field in typed.engine.fields}))
    if not all(pattern and can_run(pattern) for pattern in patterns):
        return None
    _, offsets, data = (filled := texts.fill_null("") if texts.null_count else texts).buffers()
    offsets = np.frombuffer(offsets, np.int64, len(texts) + 1, 8 * filled.offset)
    data = np.frombuffer(data or b"", np.uint8)
    found, returned = Utf8Search(list(filter(None, patterns))).values(data, offsets)
    is_left = returned.view(bool)
    if rule.is_flat and len(rule.fields) > 1 and not rule.layout.joins_single_values:
        # Values on two lines may be of two rows.
        breaks = np.flatnonzero(data[offsets[0] : offsets[-1]] == ord("\n")) + offsets[0]
        is_left[np.searchsorted(offsets, breaks, "right") - 1] = True
    arrays = []
    for column, (values, ends) in zip(columns, found, strict=True):
        has_value = np.packbits(ends[1:] > ends[:-1], bitorder="little")
        buffers = list(map(arrow.py_buffer, (has_value, ends, values)))
        array = arrow.Array.from_buffers(arrow.large_string(), len(texts), buffers)
        if column.name in typed.flags:
            array = compute.if_else(texts.is_valid(), array.is_valid(), None)
        elif column.name in typed.types:
            strings, array = array, converted(column, typed.types[column.name], array)
            is_left |= compute.and_(strings.is_valid(), array.is_null()).to_numpy(zero_copy_only=False)
        arrays.append(array if column.name in typed.types else array.cast(arrow.string()))
    return arrays, is_left


def _of_a_regex(rule: RegexRule, group: str) -> Node | None:
    if not (rule.has_trees and rule.patterns and all(map(is_plain, rule.exact_trees))):
        return None
    trees = (tree if captures_in(tree) else Capture(tree) for tree in rule.exact_trees)
    return either([_renamed(tree, iter([group])) for tree in trees])


def _of_a_flag(rule: RegexRule, group: str) -> Node | None:
    """One value settles it, so the match takes the rest of the text along."""
    pattern = _of_a_regex(rule, group)
    if pattern and all(properties_of(each).shortest for each in captures_in(pattern)):
        return concat([pattern, Repeat(ANYTHING, 0, None, Greed.POSSESSIVE)])
    return pattern


def _of_templates(rule: RecordRule[Any, Any], groups: Mapping[str, str]) -> Node | None:
    """For a template, or for several of a line each, of which the first that fits has the line."""
    records = rule.children if rule.region is None and not rule.fields else [rule]
    options = []
    for record in records:
        template = record.region
        if not isinstance(template, Template) or record.children or (template.spans_lines and records[1:]):
            return None
        has_only_cells = record.fields == dict.fromkeys(template.fields, Cell())
        if not (has_only_cells and len(record.fields) == len(template.fields)):
            return None
        if not RegexRule((template.regex.pattern,)).has_trees:
            return None
        absent = (Capture(EMPTY, group) for field, group in groups.items() if field not in record.fields)
        own = _renamed(parse(template.regex.pattern), map(groups.__getitem__, template.fields))
        options.append(concat([own, *absent]))
    return either(options)


def _renamed(node: Node, groups: Iterator[str]) -> Node:
    """With these names for its groups. An optional part that is left out empties its own."""
    if isinstance(node, Capture):
        return Capture(node.item, next(groups))
    node = map_children(node, lambda child: _renamed(child, groups))
    if isinstance(node, Repeat) and not node.low and (inner := captures_in(node)):
        return Choice((node.item, concat(Capture(EMPTY, each.name) for each in inner)))
    return node
