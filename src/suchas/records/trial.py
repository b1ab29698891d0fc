"""Trying a layout on the examples."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from suchas.comparison import compare_rows
from suchas.matches import Trace
from suchas.records.layout import Layout
from suchas.records.rows import Row, rows_of, texts_of
from suchas.training import ResolvedExample

Example = ResolvedExample[object]
Traced = Sequence[tuple[Example, Sequence[Trace]]]


class Trial:
    """The examples' rows under one layout. `faults` counts given records that are missed, then spare rows."""

    def __init__(self, traced: Traced, layout: Layout) -> None:
        self.traced = traced
        self.layout = layout
        self.rows = [rows_of(traces, layout) for _, traces in traced]
        lists = layout.fields_with("list")
        needed = sum(
            max((n for f, n in counts_of(t).items() if f not in lists), default=0) for _, t in traced
        )
        missed = sum(
            compare_rows(example.records, map(texts_of, rows), partial=True).missed
            for example, rows in self.examples()
            if example.records
        )
        self.faults = missed, max(0, sum(map(len, self.rows)) - needed)

    def examples(self) -> Iterator[tuple[Example, list[Row]]]:
        return zip((example for example, _ in self.traced), self.rows, strict=True)

    def improved(self, layouts: Iterable[Layout]) -> Trial:
        best = self
        for layout in layouts:
            if not any(best.faults):
                break
            best = min(best, Trial(self.traced, layout), key=lambda trial: trial.faults)
        return best

    def uses(self) -> dict[str, Counter[int]]:
        """For each field, in how many rows each of its values stands."""
        uses: dict[str, Counter[int]] = {field: Counter() for field in self.layout.order}
        for rows in self.rows:
            for row in rows:
                for field, cell in row.items():
                    uses[field][id(cell[0])] += 1
        return uses

    def shared_fields(self) -> set[str]:
        return {field for field, uses in self.uses().items() if uses.total() > len(uses)}


def counts_of(traces: Sequence[Trace]) -> Counter[str]:
    return Counter(trace.match.field for trace in traces)


def named_in_records(examples: Iterable[Example]) -> list[str]:
    return list(
        dict.fromkeys(field for example in examples for record in example.records for field in record)
    )
