"""What `Job` does with a batch of lines, without a Python object for a line or a value."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from suchas.batch.job import Job, Outcome
from suchas.batch.patterns import search_for
from suchas.batch.spot_check import slips_among, unfit_among
from suchas.datatypes.addresses import Url
from suchas.drift import FieldTally, Tally
from suchas.drift.tally import Counts
from suchas.drift.unfit import Unfit
from suchas.inputs.batches import Lines, Passage
from suchas.matches import Match, Trace
from suchas.outputs.packed import Packed, packed_csv, packed_json_lines
from suchas.records.rows import rows_of
from suchas.regex.utf8 import Bytes, Cells, Flags, Offsets, Utf8Search, Values
from suchas.text.rows.stream import is_blank_or_ruler, line_templates

_IS_ALPHANUMERIC = np.array([bytes([byte]).isalnum() for byte in range(256)])


class _Text(NamedTuple):
    """A batch in UTF-8, with the span of each line."""

    batch: Lines | Passage
    data: Bytes
    lines: Offsets

    @classmethod
    def of(cls, batch: Lines | Passage) -> "_Text":
        data = np.frombuffer(batch.text.encode(), np.uint8)
        ends = np.flatnonzero(data == ord("\n"))
        return cls(batch, data, np.column_stack([np.concatenate([[0], ends[:-1] + 1]), ends]))

    def source_of(self, number: int) -> str:
        return f"{self.batch.source}:{self.batch.first_number + number}"

    def named(self, number: int) -> tuple[str, str]:
        start, end = self.lines[number].tolist()
        return self.source_of(number), self.data[start:end].tobytes().decode()


class CompiledJob(NamedTuple):
    job: Job
    format: str | None
    search: Utf8Search

    @classmethod
    def like(cls, job: Job, format: str | None) -> "CompiledJob | None":
        """None for a rule that needs more than a line's values: a flag, an address, or lines around it."""
        typed, rule = job.typed, job.engine.rule
        if typed.flags or job.nests or any(isinstance(type, Url) for type in typed.types.values()):
            return None
        search = search_for(typed, are_lines=True) if rule.is_flat or line_templates(rule) else None
        return cls(job, format, search) if search else None

    def __call__(self, batch: Lines | Passage) -> Outcome | None:
        """None where only the engine can make the rows."""
        job, text = self.job, _Text.of(batch)
        values, matched = self._values(text)
        # By field, since NumPy is slow along a short axis.
        counts = np.ascontiguousarray(values.counts.T)
        repeated = {
            field for field, most in zip(job.typed.fields, counts.max(axis=1), strict=True) if most > 1
        }
        lines, cells = np.arange(len(text.lines)), values.cells
        if job.in_records and repeated:
            if repeated & job.engine.rule.layout.fields_with("page"):
                return None
            lines, cells = self._records(values, counts)
        elif job.in_records and not (has_values := counts.any(axis=0)).all():
            lines = np.flatnonzero(has_values)
            cells = cells.take(lines, axis=0)
        numbers = (lines + batch.first_number) * isinstance(batch, Lines)
        rows = Packed(batch.source, numbers, job.fields, values._replace(cells=cells), job.in_records)
        if job.typed.types:
            from suchas.outputs.packed_arrays import in_types

            if any(
                column.is_list and column.name in repeated & job.typed.types.keys() for column in rows.columns
            ):
                return None
            rows = in_types(rows, job.typed, self.format)
        causes = [f"{rows.source_of(row)}: {cause}" for row, cause in rows.errors.items()]
        tally = self._tally(text, values, counts, matched)
        if isinstance(batch, Passage):
            return Outcome(self._encoded(rows), 0, [], tally.as_sequel(), causes)
        return Outcome(self._encoded(rows), len(text.lines), [], tally, causes, "line")

    def _values(self, text: _Text) -> tuple[Values, Flags]:
        """With the lines that had a match. The engine reads those that the search hands back."""
        values, matched, returned = self.search.values(text.data, text.lines)
        more: list[list[int]] = []
        for number in np.flatnonzero(returned).tolist():
            _, line = text.named(number)
            matches, offset = self.job.engine.matches(line), int(text.lines[number, 0])
            matched[number] = bool(matches)
            for group, field in enumerate(self.job.typed.fields):
                first = len(values.spans) + len(more)
                more += (
                    [
                        offset + (at if line.isascii() else len(line[:at].encode()))
                        for at in (each.start or 0, each.end or 0)
                    ]
                    for each in matches
                    if each.field == field
                )
                last = len(values.spans) + len(more)
                values.cells[number, group] = (first, last) if first < last else 0
        return values._replace(spans=np.concatenate([values.spans, more])) if more else values, matched

    def _records(self, values: Values, counts: Cells) -> tuple[Offsets, Cells]:
        """Each row's line and cells. A line's rows depend only on the order in which its fields come."""
        groups, lines = np.nonzero(counts)
        sizes = counts[groups, lines]
        each = np.arange(sizes.sum()) + (values.cells[lines, groups, 0] - sizes.cumsum() + sizes).repeat(
            sizes
        )
        ranks = np.array(list(map(list(self.job.engine.rule.fields).index, self.job.typed.fields)))
        order = np.argsort(values.spans[each, 0] * len(ranks) + ranks[groups].repeat(sizes), kind="stable")
        fields, totals = groups.repeat(sizes)[order].astype(np.int32), counts.sum(axis=0)
        starts = totals.cumsum() - totals
        owners, cells = [], []
        for total in np.unique(totals[totals > 0]):
            lines = np.flatnonzero(totals == total)
            orders = fields[starts[lines, None] + np.arange(total)].view(f"V{total * fields.itemsize}")[:, 0]
            distinct, kinds = np.unique(orders, return_inverse=True)
            for kind, one in enumerate(distinct):
                alike, plan = (
                    lines[kinds == kind],
                    self._plan(np.frombuffer(one.tobytes(), np.int32).tolist()),
                )
                owners.append(alike.repeat(len(plan)))
                placed = (values.cells[alike, None, :, :1] + plan) * (plan[:, :, 1:] > 0)
                cells.append(placed.reshape(-1, *plan.shape[1:]))
        order = np.argsort(lines := np.concatenate(owners), kind="stable")
        return lines[order], np.concatenate(cells).take(order, axis=0)

    def _plan(self, groups: list[int]) -> Cells:
        """The rows of a line whose fields come in this order, as ranges of each field's values."""
        fields, seen, traces = self.job.typed.fields, [0] * len(self.job.typed.fields), []
        for position, group in enumerate(groups):
            traces.append(Trace(Match(fields[group], "", seen[group], seen[group] + 1), 0, (0, 0), position))
            seen[group] += 1
        rows = rows_of(traces, self.job.engine.rule.layout)
        plan = np.zeros((len(rows), len(fields), 2), np.int32)
        for cells, row in zip(plan, rows, strict=True):
            for field, cell in row.items():
                last = cell[-1 if field in self.job.engine.lists else 0]
                cells[fields.index(field)] = cell[0].match.start or 0, last.match.end or 0
        return plan

    def _tally(self, text: _Text, values: Values, counts: Cells, matched: Flags) -> Tally:
        engine, first_number, fields = self.job.engine, text.batch.first_number, {}
        for group, (field, own) in enumerate(zip(self.job.typed.fields, counts, strict=True)):
            counted = Counts(len(own), int(own.sum()), *_with_and_without(own))
            fields[field] = FieldTally.sampled(
                counted, partial(values.texts, group=group), text.source_of, first_number - 1
            )
        slips = slips_among(engine, text.named, len(text.lines), first_number)
        if engine.rule.is_flat:
            return Tally(fields, slips, Unfit())
        read, others = _with_and_without(matched)
        others = np.array(others, np.int64)
        # A line with a letter or a digit at either end is no ruler.
        is_unfit = _IS_ALPHANUMERIC[text.data[text.lines[others] - (0, 1)]].any(axis=1)
        is_unfit &= (has_text := text.lines[others, 0] < text.lines[others, 1])
        for place in np.flatnonzero(has_text & ~is_unfit):
            is_unfit[place] = not is_blank_or_ruler(text.named(others[place])[1])
        return Tally(fields, slips, unfit_among(engine, text.named, others[is_unfit].tolist(), read))

    def _encoded(self, rows: Packed) -> object:
        if self.format == "parquet":
            from suchas.outputs.packed_arrays import packed_batch

            return packed_batch(rows)
        return self.format and bytes((packed_csv if self.format == "csv" else packed_json_lines)(rows))


def _with_and_without(counts: Any) -> tuple[Any, Any]:
    if counts.all():
        return range(len(counts)), []
    return np.flatnonzero(counts > 0), np.flatnonzero(counts == 0)
