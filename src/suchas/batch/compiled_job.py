"""What `Job` does with a batch of lines or a passage, without a Python object for a line or a value."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from suchas.batch.job import Job, Outcome, is_sequel
from suchas.batch.line_rows import rows_of_lines
from suchas.batch.patterns import search_for
from suchas.batch.spot_check import slips_among, slips_in, unfit_among
from suchas.datatypes.addresses import Url
from suchas.datatypes.engine import TypedEngine
from suchas.datatypes.flags import ANSWERS, Answer
from suchas.drift import FieldTally, Tally
from suchas.drift.tally import Counts
from suchas.drift.unfit import Unfit
from suchas.inputs.batches import Lines, Passage, unit_of
from suchas.outputs.packed import Packed, cells_from, packed_csv, packed_json_lines, with_texts
from suchas.regex.utf8 import Bytes, Cells, Flags, Offsets, Utf8Search, Values
from suchas.text.rows.stream import is_blank_or_ruler, is_by_line, is_of_rows

_IS_ALPHANUMERIC = np.array([bytes([byte]).isalnum() for byte in range(256)])


class _Text(NamedTuple):
    """A batch in UTF-8, with the span of each line."""

    batch: Lines | Passage
    data: Bytes
    lines: Offsets

    @classmethod
    def of(cls, batch: Lines | Passage) -> _Text:
        data = np.frombuffer(batch.data, np.uint8)
        ends = np.flatnonzero(data == ord("\n"))
        return cls(batch, data, np.column_stack([np.concatenate([[0], ends[:-1] + 1]), ends]))

    def source_of(self, number: int) -> str:
        return f"{self.batch.source}:{self.batch.first_number + number}"

    def named(self, number: int) -> tuple[str, str]:
        start, end = self.lines[number].tolist()
        return self.source_of(number), self.data[start:end].tobytes().decode()


class _Found(NamedTuple):
    """The values of each line, or each record of several. `lines` names those, and `matched` is by line."""

    values: Values
    lines: Offsets
    matched: Flags


class CompiledJob(NamedTuple):
    job: Job
    format: str | None
    search: Utf8Search
    spans_lines: bool

    @classmethod
    def like(cls, job: Job, format: str | None, are_lines: bool) -> CompiledJob | None:
        """None for a rule that has an address, or other regions than templates and blocks."""
        typed, rule = job.typed, job.engine.rule
        if job.nests or any(isinstance(type, Url) for type in typed.types.values()):
            return None
        if typed.flags and (job.engine.lists or not are_lines):
            return None
        spans_lines = is_of_rows(rule) and not (are_lines or is_by_line(rule))
        search = search_for(typed, not spans_lines, spans_lines) if rule.is_flat or is_of_rows(rule) else None
        return cls(job, format, search, spans_lines) if search else None

    def __call__(self, batch: Lines | Passage) -> Outcome | None:
        """None where only the engine can make the rows."""
        job, text = self.job, _Text.of(batch)
        # A template takes a no-break space for a space. A flag and a block's end do not.
        children = job.engine.rule.children
        has_ends = any(getattr(child.region, "until", None) for child in children)
        if children and (job.typed.flags or has_ends) and "\xa0" in batch.text:
            return None
        found = self._in_records(text) if self.spans_lines else self._in_lines(text)
        if found is None:
            return None
        # By field, since NumPy is slow along a short axis.
        counts = np.ascontiguousarray(found.values.counts.T)
        if not (rows := self._rows(batch, found, counts)):
            return None
        if job.typed.types:
            from suchas.outputs.packed_arrays import in_types

            rows = in_types(rows, _with_answers_for_flags(job.typed), self.format)
        causes = [f"{rows.source_of(row)}: {cause}" for row, cause in rows.errors.items()]
        output, tally = self._encoded(rows), self._tally(text, found, counts)
        if is_sequel(batch):
            return Outcome(output, 0, [], tally.as_sequel(), causes)
        return Outcome(output, len(found.lines), [], tally, causes, unit_of(batch))

    def _in_lines(self, text: _Text) -> _Found | None:
        """The engine reads the lines that the search hands back. If they are many, it had better read all."""
        typed = self.job.typed
        values, matched, returned = self.search.values(text.data, text.lines)
        if np.count_nonzero(returned) > len(returned) // 8:
            return None
        more: list[list[int]] = []
        for number in np.flatnonzero(returned).tolist():
            _, line = text.named(number)
            matches, offset = typed.matches(line), int(text.lines[number, 0])
            matched[number] = any(each.field not in typed.flags for each in matches)
            for group, field in enumerate(typed.fields):
                first = len(values.spans) + len(more)
                for span in ((each.start or 0, each.end or 0) for each in matches if each.field == field):
                    more.append([offset + (at if line.isascii() else len(line[:at].encode())) for at in span])
                last = len(values.spans) + len(more)
                values.cells[number, group] = (first, last) if first < last else 0
        values = values._replace(spans=np.concatenate([values.spans, more])) if more else values
        for group in map(typed.fields.index, typed.flags):
            values, first = with_texts(values, ANSWERS)
            values.cells[:, group] = cells_from(first + (values.cells[:, group, 1] > 0))
        return _Found(values, np.arange(len(text.lines)), matched)

    def _in_records(self, text: _Text) -> _Found | None:
        found = self.search.matches(text.data, len(text.lines))
        if found is None:
            return None
        (data, spans, cells), (line_starts, line_ends) = found, text.lines.T
        edges = np.zeros(len(line_starts) + 1, np.int8)
        starts, ends = spans[cells[:, -1, 0]].T
        edges[np.searchsorted(line_starts, starts)] += 1
        edges[np.searchsorted(line_starts, ends)] -= 1
        # A record is named by the line of its first value.
        cells = cells[:, :-1]
        firsts = np.where(cells[:, :, 1], spans[cells[:, :, 0], 0], len(data)).min(axis=1)
        kept = np.flatnonzero(firsts < len(data))
        return _Found(
            Values(data, spans, cells[kept]),
            np.searchsorted(line_ends, firsts[kept]),
            edges.cumsum()[:-1] > 0,
        )

    def _rows(self, batch: Lines | Passage, found: _Found, counts: Cells) -> Packed | None:
        job, (values, lines, _) = self.job, found
        most = counts.max(axis=1, initial=0)
        repeated = {field for field, count in zip(job.typed.fields, most, strict=True) if count > 1}
        if any(column.is_list and column.name in repeated & job.typed.types.keys() for column in job.fields):
            return None
        if job.in_records and repeated:
            if repeated & job.engine.rule.layout.fields_with("page"):
                return None
            lines, cells = rows_of_lines(job.typed, values, counts, keeps_empty=bool(job.typed.flags))
            values = values._replace(cells=cells)
        elif job.in_records and not (has_values := counts.any(axis=0)).all():
            lines = np.flatnonzero(has_values)
            values = values._replace(cells=values.cells.take(lines, axis=0))
        numbers = np.zeros_like(lines) if is_sequel(batch) else lines + batch.first_number
        return Packed(batch.source, numbers, job.fields, values, job.in_records)

    def _tally(self, text: _Text, found: _Found, counts: Cells) -> Tally:
        engine, batch, fields = self.job.engine, text.batch, {}

        def source_of(number: int) -> str:
            return text.source_of(found.lines[number])

        for group, (field, own) in enumerate(zip(self.job.typed.fields, counts, strict=True)):
            counted = Counts(len(own), int(own.sum()), *_with_and_without(own))
            values_of = partial(found.values.texts, group=group)
            fields[field] = FieldTally.sampled(counted, values_of, source_of, batch.first_number - 1)
        if isinstance(batch, Lines):
            slips = slips_among(engine, text.named, len(text.lines), batch.first_number)
        else:
            slips = slips_in(engine, batch, batch.opened())
        return Tally(fields, slips, Unfit() if engine.rule.is_flat else self._unfit(text, found.matched))

    def _unfit(self, text: _Text, matched: Flags) -> Unfit:
        others = np.flatnonzero(~matched)
        others = others[text.lines[others, 0] < text.lines[others, 1]]
        is_read = np.ones(len(matched), bool)
        is_read[others] = False
        # A line with a letter or a digit at either end, or in its middle, is no ruler.
        starts, ends = text.lines[others].T
        has_words = _IS_ALPHANUMERIC[text.data[[starts, ends - 1, (starts + ends) // 2]]].any(axis=0)
        for number in others[~has_words]:
            is_read[number] = is_blank_or_ruler(text.named(number)[1])
        read, unfit = _with_and_without(is_read)
        return unfit_among(self.job.engine, text.named, unfit, read)

    def _encoded(self, rows: Packed) -> object:
        if self.format == "parquet":
            from suchas.outputs.packed_arrays import packed_batch

            return packed_batch(rows)
        return self.format and (packed_csv if self.format == "csv" else packed_json_lines)(rows)


def _with_answers_for_flags(typed: TypedEngine) -> TypedEngine:
    """Once it is found, a flag is a yes or a no like any other."""
    types = {**typed.types, **dict.fromkeys(typed.flags, Answer())}
    return TypedEngine(typed.engine, typed.format, typed.fields, types)


def _with_and_without(counts: Any) -> tuple[Any, Any]:
    """The numbers of the counts that are above 0, and of the others."""
    if counts.all():
        return range(len(counts)), []
    return np.flatnonzero(counts > 0), np.flatnonzero(counts == 0)
