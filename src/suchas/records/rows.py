"""From matches to rows, by the regions that the matches share.

Each region joins its parts, from the innermost region outwards. A part is one match, or the rows of a region
within. Parts run on into one row until a field comes again. Every match ends up in a row, and the time is
linear in the number of matches.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import chain

from suchas.matches import Trace
from suchas.records.layout import Layout

Record = dict[str, str | list[str] | None]
Row = dict[str, list[Trace]]
Part = list[Row]
Fields = frozenset[str]


def record_of(row: Row, fields: Sequence[str], lists: Collection[str]) -> Record:
    """With None in the gaps."""
    record: Record = dict.fromkeys(fields)
    for field, cell in row.items():
        record[field] = [trace.match.value for trace in cell] if field in lists else cell[0].match.value
    return record


def texts_of(row: Row) -> dict[str, list[str]]:
    return {field: [trace.match.value for trace in cell] for field, cell in row.items()}


def rows_of(traces: Sequence[Trace], layout: Layout) -> list[Row]:
    """Rows that share a value hold the same trace."""
    if layout.joins_single_values and len({trace.match.field for trace in traces}) == len(traces) > 0:
        return [{trace.match.field: [trace] for trace in traces}]
    of_page: Row = {}
    for field in layout.fields_with("page"):
        found = {trace.match.value: trace for trace in traces if trace.match.field == field}
        if len(found) == 1:
            of_page[field] = list(found.values())
    rows = _nested((trace for trace in traces if trace.match.field not in of_page), layout)
    return [row | of_page for row in rows or [{}]] if of_page else rows


def shared_depth(one: Sequence[Hashable], other: Sequence[Hashable]) -> int:
    """How many regions two lineages have in common."""
    depth = min(len(one), len(other))
    while depth and one[depth - 1] != other[depth - 1]:
        depth -= 1
    return depth


def _nested(traces: Iterable[Trace], layout: Layout) -> Part:
    """Joins each region as it ends. Only regions with several parts are ever opened."""
    regions: list[tuple[int, list[Part]]] = []
    previous: Sequence[Hashable] = ()
    last: Part = []
    for trace in traces:
        if last:
            depth = shared_depth(previous, trace.lineage)
            last = _close(regions, last, depth, layout)
            if not regions or regions[-1][0] < depth:
                regions.append((depth, []))
            regions[-1][1].append(last)
        previous, last = trace.lineage, [{trace.match.field: [trace]}]
    return _close(regions, last, -1, layout)


def _close(regions: list[tuple[int, list[Part]]], last: Part, below: int, layout: Layout) -> Part:
    while regions and regions[-1][0] > below:
        depth, parts = regions.pop()
        parts.append(last)
        holds_rows = depth >= layout.depth
        row, used = _opening_row(parts) if holds_rows else ({}, 0)
        if used == len(parts):
            last = [row]
            continue
        if used > 1 and _is_nested_in(parts[used], row):
            parts[:used] = [[row]]
        last = _Region(parts, holds_rows, layout).rows()
    return last


def _opening_row(parts: Sequence[Part]) -> tuple[Row, int]:
    """The row that the first parts make before anything comes twice, and how many parts those are."""
    row: Row = {}
    for used, part in enumerate(parts):
        if len(part) > 1 or not row.keys().isdisjoint(part[0]):
            return row, used
        row.update(part[0])
    return row, len(parts)


def _is_nested_in(part: Part, row: Row) -> bool:
    """Whether the part holds records like the row's own, further in, as a comment holds its replies."""
    inner = part[0]
    common = inner.keys() & row.keys()
    is_deeper = all(len(inner[field][0].lineage) > len(row[field][0].lineage) for field in common)
    return is_deeper and len(common) >= (1 if len(part) > 1 else 2)


class _Region:
    """Parts that make more than one row. Unless it `holds_rows`, none of its rows spans two parts."""

    def __init__(self, parts: Sequence[Part], holds_rows: bool, layout: Layout) -> None:
        self._parts = parts
        self._holds_rows = holds_rows
        self._layout = layout
        self._ranks = {field: rank for rank, field in enumerate(layout.order)}
        self._kinds = [frozenset(chain.from_iterable(part)) for part in parts]
        kinds = Counter(self._kinds)
        self._counts: Counter[str] = Counter()
        pairs: Counter[tuple[str, str]] = Counter()
        for kind, count in kinds.items():
            self._counts.update(dict.fromkeys(kind, count))
            pairs.update({(field, other): count for field in kind for other in kind})
        # Mates mostly stand in one part, so in two parts they are of two rows.
        self._mates: dict[str, set[str]] = {field: set() for field in self._counts}
        for (field, other), count in pairs.items():
            if 2 * count >= min(self._counts[field], self._counts[other]):
                self._mates[field].add(other)
        self._lists = layout.fields_with("list")
        self._shared = self._shared_fields()

    def rows(self) -> Part:
        rows: Part = []
        # Of the parts that reach into the last row: their fields, and the most rows that one of them has.
        held: Fields = frozenset()
        tallest = 0
        for part, kind in zip(self._parts, self._kinds, strict=True):
            overlap = self._overlap(tallest, part, kind) if rows and self._runs_on(held, kind) else 0
            for row, more in zip(rows[len(rows) - overlap :], part, strict=False):
                _merge(row, more)
            rows += part[overlap:]
            held, tallest = (held | kind, max(tallest, len(part))) if overlap else (kind, len(part))
        trailing = {field for field in self._shared if field in rows[-1] and field not in rows[0]}
        self._spread(rows, self._shared - trailing, direction=1)
        self._spread(rows, trailing, direction=-1)
        return rows

    def _overlap(self, tallest: int, part: Part, kind: Fields) -> int:
        """How many rows a part has in common with those that it runs on from. Two lists have all or none."""
        if tallest == 1 or len(part) == 1:
            return 1
        return tallest if len(part) == tallest and not kind.isdisjoint(self._layout.columns) else 0

    def _runs_on(self, held: Fields, kind: Fields) -> bool:
        """Whether a part with the fields `kind` continues the row that has the fields `held`."""
        if not (self._holds_rows or held <= self._shared or kind <= self._shared):
            return False
        return not any(self._parts_rows(earlier, later) for earlier in held for later in kind)

    def _parts_rows(self, earlier: str, later: str) -> bool:
        """Whether the later field starts a row. A list may lie scattered over a single record."""
        repeats = any(self._counts[field] > 1 and field not in self._lists for field in (earlier, later))
        if later in self._mates[earlier]:
            return repeats or self._lists.isdisjoint((earlier, later))
        is_backwards = self._ranks.get(later, len(self._ranks)) < self._ranks.get(earlier, 0)
        return repeats and is_backwards and self._layout.is_order_fixed

    def _shared_fields(self) -> set[str]:
        """The fields that hold for several of this region's rows, as a heading does."""
        nested = set().union(*(kind for part, kind in zip(self._parts, self._kinds, strict=True) if part[1:]))
        shared = (self._layout.fields_with("section", "page") & self._counts.keys()) - nested
        if not self._holds_rows:
            return shared
        if nested:
            return shared | {field for field, mates in self._mates.items() if mates.isdisjoint(nested)}
        return shared | (self._headings() - self._layout.fields_with("own"))

    def _headings(self) -> set[str]:
        """Among single rows, a heading differs from a field with gaps only by how rare it is."""
        counts = {field: count for field, count in self._counts.items() if field not in self._lists}
        most = max(counts.values(), default=0)
        usual = set().union(*(self._mates[field] for field, count in counts.items() if count == most))
        places = [place for place, kind in enumerate(self._kinds) if not kind.isdisjoint(usual)]
        if not places:
            return set()
        leading = set().union(*self._kinds[: places[0]])
        closing = {
            field for kind in self._kinds[places[-1] + 1 :] for field in kind if self._counts[field] == 1
        }
        # A row is unlikely to lack several fields at once, or to have a part apart from all its others.
        is_clear = len(leading) > len(usual) or (len(usual) > 1 and len(places) == most)
        return closing | {field for field in leading if is_clear or 2 * self._counts[field] <= most}

    def _spread(self, rows: Part, fields: set[str], direction: int) -> None:
        """Copies each value on to the next rows, until its own section or one around it ends."""
        carried: Row = {}
        for row in rows[::direction] if fields else ():
            if own := {field: row[field] for field in fields if field in row}:
                outermost = min(direction * self._ranks.get(field, 0) for field in own)
                carried = own | {
                    field: cell
                    for field, cell in carried.items()
                    if direction * self._ranks.get(field, 0) <= outermost
                    and self._mates[field].isdisjoint(own)
                }
            row.update(carried)


def _merge(row: Row, more: Row) -> None:
    for field, cell in more.items():
        if field in row:
            row[field] += cell
        else:
            row[field] = cell
