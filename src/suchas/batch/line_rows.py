"""The rows of lines in which a field comes more than once.

A line's rows depend only on the order in which its fields come, so `rows_of` is asked once for each order.
"""

import numpy as np

from suchas.datatypes.engine import TypedEngine
from suchas.matches import Match, Trace
from suchas.records.rows import rows_of
from suchas.regex.utf8 import Cells, Offsets, Values


def rows_of_lines(
    typed: TypedEngine, values: Values, counts: Cells, keeps_empty: bool
) -> tuple[Offsets, Cells]:
    """Each row's line and cells. If it `keeps_empty`, a line without values has a row too."""
    is_flag = np.array([field in typed.flags for field in typed.fields])
    counts = counts * ~is_flag[:, None]
    # The field of every value, in the order of the text.
    groups, lines = np.nonzero(counts)
    sizes = counts[groups, lines]
    each = np.arange(sizes.sum()) + (values.cells[lines, groups, 0] - sizes.cumsum() + sizes).repeat(sizes)
    ranks = np.array(list(map([*typed.engine.rule.fields, *typed.flags].index, typed.fields)))
    order = np.argsort(values.spans[each, 0] * len(ranks) + ranks[groups].repeat(sizes), kind="stable")
    fields, totals = groups.repeat(sizes)[order].astype(np.int32), counts.sum(axis=0)
    starts = totals.cumsum() - totals
    owners = [np.flatnonzero((totals == 0) & keeps_empty)]
    cells = [values.cells[owners[0]]]
    # Lines with as many values have their fields compared as strings of bytes.
    for total in np.unique(totals[totals > 0]):
        lines = np.flatnonzero(totals == total)
        orders = fields[starts[lines, None] + np.arange(total)].view(f"V{total * fields.itemsize}")[:, 0]
        distinct, kinds = np.unique(orders, return_inverse=True)
        for kind, one in enumerate(distinct):
            alike = lines[kinds == kind]
            plan = _plan(typed, np.frombuffer(one.tobytes(), np.int32).tolist())
            owners.append(alike.repeat(len(plan)))
            placed = (values.cells[alike, None, :, :1] + plan) * (plan[:, :, 1:] > 0)
            cells.append(placed.reshape(-1, *plan.shape[1:]))
    order = np.argsort(lines := np.concatenate(owners), kind="stable")
    lines, rows = lines[order], np.concatenate(cells).take(order, axis=0)
    rows[:, is_flag] = values.cells[:, is_flag][lines]
    return lines, rows


def _plan(typed: TypedEngine, groups: list[int]) -> Cells:
    """The rows of a line whose fields come in this order, as ranges of each field's values."""
    fields, seen, traces = typed.fields, [0] * len(typed.fields), []
    for position, group in enumerate(groups):
        traces.append(Trace(Match(fields[group], "", seen[group], seen[group] + 1), 0, (0, 0), position))
        seen[group] += 1
    rows = rows_of(traces, typed.engine.rule.layout)
    plan = np.zeros((len(rows), len(fields), 2), np.int32)
    for cells, row in zip(plan, rows, strict=True):
        for field, cell in row.items():
            last = cell[-1 if field in typed.engine.lists else 0]
            cells[fields.index(field)] = cell[0].match.start or 0, last.match.end or 0
    return plan
