"""The quick way for short texts that hold one record each: from Arrow strings to typed Arrow columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as arrow
from pyarrow import compute

from suchas.datatypes.engine import TypedEngine
from suchas.outputs.arrays import converted
from suchas.outputs.columns import Column
from suchas.regex.ast import ANYTHING, Capture, Greed, Node, Repeat, captures_in, concat, either, items_of
from suchas.regex.groups import is_plain
from suchas.regex.properties import properties_of
from suchas.regex.rule import RegexRule
from suchas.regex.utf8 import Utf8Search, can_run


def single_rows(
    typed: TypedEngine, columns: Sequence[Column], texts: arrow.Array
) -> tuple[list[arrow.Array], Any] | None:
    """A row for each text, and which texts need `records` after all. None for a rule that always does."""
    rule = typed.engine.rule
    if typed.format.kind != "text" or typed.engine.lists or not rule.is_flat:
        return None
    patterns = [
        _pattern_of(each, group, field in typed.flags)
        for group, (field, each) in enumerate(typed.rules.items(), 1)
    ]
    if not all(pattern and can_run(pattern) for pattern in patterns):
        return None
    _, offsets, data = (filled := texts.fill_null("") if texts.null_count else texts).buffers()
    offsets = np.frombuffer(offsets, np.int64, len(texts) + 1, 8 * filled.offset)
    data = np.frombuffer(data or b"", np.uint8)
    found, _, returned = Utf8Search(list(filter(None, patterns))).values(data, offsets)
    is_left = returned.view(bool)
    if len(rule.fields) > 1 and not rule.layout.joins_single_values:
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


def _pattern_of(rule: object, group: int, is_flag: bool) -> Node | None:
    """The rule as one pattern, whose value is the `group`. A flag takes the rest of the text along."""
    if not (isinstance(rule, RegexRule) and rule.has_trees and all(map(is_plain, rule.exact_trees))):
        return None
    branches = []
    for tree in rule.exact_trees:
        items = items_of(tree if captures_in(tree) else Capture(tree))
        branches.append(
            concat(Capture(each.item, str(group)) if isinstance(each, Capture) else each for each in items)
        )
    is_settled = is_flag and all(properties_of(each).shortest for each in captures_in(either(branches)))
    return concat([either(branches), *[Repeat(ANYTHING, 0, None, Greed.POSSESSIVE)] * is_settled])
