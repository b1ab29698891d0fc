"""What a sheet's blank cells should hold, whatever file or frame the sheet is from."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import compress, count, filterfalse, repeat
from operator import gt, itemgetter, not_
from typing import Any, NamedTuple

from suchas.autofill.likeness import like
from suchas.batch.findings import Columns, find
from suchas.datatypes.engine import Conversion, TypedEngine, name_of
from suchas.datatypes.flags import answer_of
from suchas.errors import SuchasError, first_few, unknown_name
from suchas.examples.example import Example, field_name
from suchas.examples.readers.cells import Cell, types_of
from suchas.examples.resolution import resolve
from suchas.examples.sampling import spread
from suchas.extractor import Extractor
from suchas.learner import learn
from suchas.matches import singles
from suchas.training import Unlabelled

_MOST_EXAMPLES = 200
_MOST_DOCUMENTS = 2000
_CELLS_TRIED = 8


class Request(NamedTuple):
    """The columns to fill, or else the one that holds their values. `source` is found if it is not given."""

    columns: Sequence[str]
    source: str | None = None
    types: Mapping[str, str] | None = None
    base_url: str | None = None

    def is_header(self, cells: Sequence[Cell]) -> bool:
        names = [name for cell in cells if (name := field_name(str(cell)).casefold())]
        return len(names) > 1 and any(field_name(name).casefold() in names for name in self.columns)


@dataclass
class Filling:
    """`cells[place][row]` is a new cell. `remarks` are for the user, beside the `extractors`' doubts."""

    cells: dict[int, dict[int, Any]] = field(default_factory=dict)
    extractors: list[Extractor] = field(default_factory=list)
    counts: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    some_failed: bool = False


class Sheet:
    """Columns by their places, and rows by their numbers from 0. A column is read only if it is needed."""

    def __init__(
        self, names: Sequence[str], column: Callable[[int], Sequence[Cell]], row_name: Callable[[int], str]
    ) -> None:
        self.names = list(map(field_name, names))
        self.column = cache(column)
        self.row_name = row_name
        self.typed = cache(self._typed)

    def _typed(self, place: int) -> dict[int, Cell]:
        cells = enumerate(self.column(place))
        return {row: c for row, c in cells if c != "" and not (isinstance(c, str) and c.isspace())}

    def place_of(self, name: str) -> int:
        for spelling in (field_name, lambda name: field_name(name).casefold()):
            places = [place for place, each in enumerate(self.names) if spelling(each) == spelling(name)]
            if len(places) > 1:
                raise SuchasError(f"Two columns are named {name!r}. Rename one.")
            if places:
                return places[0]
        raise unknown_name("column", name, filter(None, self.names))

    def filled(self, request: Request) -> Filling:
        plan = self._plan(request)
        filling = Filling()
        types = {self.place_of(name): type for name, type in (request.types or {}).items()}
        for source, targets in self._together(plan):
            documents = self.typed(source)
            blank = list(filterfalse(self.typed(targets[0]).__contains__, documents))
            extractor = learn(
                list(self._examples(source, targets)),
                documents=[
                    Unlabelled(self.row_name(row), str(documents[row]))
                    for row in spread(blank, _MOST_DOCUMENTS)
                ],
                types={self.names[place]: types[place] for place in targets if place in types},
            )
            if extractor.report.stopped:
                raise KeyboardInterrupt
            filling.extractors.append(extractor)
            typed = extractor.typed.at(request.base_url)
            texts = dict(zip(documents, map(str, documents.values()), strict=True))
            found = find(typed.engine, (), list(texts.values()), in_records=False).columns
            for place in targets:
                self._fill(place, typed, texts, found, filling)
        return filling

    def _plan(self, request: Request) -> dict[int, list[int]]:
        """The columns to fill, under the column that holds their values."""
        named = list(dict.fromkeys(map(self.place_of, request.columns)))
        others = [place for place, name in enumerate(self.names) if name and place not in named]
        sources = [self.place_of(request.source)] if request.source else others
        plan: dict[int, list[int]] = {}
        for target in named:
            if not self.typed(target):
                raise SuchasError(f"The column {self.names[target]!r} is empty. Type its first few cells.")
            ranks = {source: self._rank(source, target) for source in sources if source != target}
            source = max(ranks, key=ranks.__getitem__, default=None)
            is_found = source is not None and ranks[source][0] > 0.5
            if not (is_found or request.source) and (begun := self._begun_beside(target, others)):
                plan.setdefault(target, []).extend(begun)
            elif source is not None and (self._has_blanks(source, target) or is_found):
                plan.setdefault(source, []).append(target)
            else:
                raise SuchasError(
                    f"There is nothing to fill in {self.names[target]!r} or from it. Beside the column of "
                    "text, type the first few cells of a named column, and leave the rest blank."
                )
        return plan

    def _together(self, plan: Mapping[int, list[int]]) -> Iterator[tuple[int, list[int]]]:
        """Columns that are typed in the same rows show whole records, and are learned as one."""
        for source, targets in plan.items():
            groups: dict[tuple[int, ...], list[int]] = {}
            for place in dict.fromkeys(targets):
                groups.setdefault(tuple(self.typed(place)), []).append(place)
            yield from ((source, group) for group in groups.values())

    def _rank(self, source: int, target: int) -> tuple[float, bool, bool, float]:
        """The best source holds the typed values, and is the nearest such column on the left.

        Any column would do as the source of a flag, so there the one with the longest texts wins.
        """
        share = self._share_found(source, target)
        texts = [cell for _, cell in zip(range(100), self.typed(source).values(), strict=False)]
        length = sum(len(cell) for cell in texts if isinstance(cell, str)) / max(len(texts), 1)
        nearness = 1 / (target - source) if share and not self._is_flag(target) else length
        return share, self._has_blanks(source, target), self.names[source].lower() == "text", nearness

    def _share_found(self, source: int, target: int) -> float:
        rows = [row for row, _ in zip(self.typed(target), range(_CELLS_TRIED), strict=False)]
        found = 0
        for row in rows:
            with suppress(SuchasError):
                found += row in self.typed(source) and bool(resolve(self._example(row, source, [target])))
        return found / max(len(rows), 1)

    def _has_blanks(self, source: int, target: int) -> bool:
        return not self.typed(source).keys() <= self.typed(target).keys()

    def _is_flag(self, place: int) -> bool:
        return all(answer_of(str(cell)) is not None for cell in self.typed(place).values())

    def _begun_beside(self, source: int, others: Sequence[int]) -> list[int]:
        """The partly typed columns whose values are in the source.

        Yes and no need not be there, so such a column counts only if it is typed no further than the others.
        """
        begun = [
            place
            for place in others
            if self._has_blanks(source, place) and self._share_found(source, place) > 0.5
        ]
        ends = [max(self.typed(place)) for place in begun if not self._is_flag(place)]
        return [place for place in begun if not ends or max(self.typed(place)) <= max(ends)]

    def _examples(self, source: int, targets: Sequence[int]) -> Iterator[Example]:
        rows = [row for row in self.typed(targets[0]) if row in self.typed(source)]
        if not rows:
            raise SuchasError(f"No typed cell has any text beside it in {self.names[source]!r}.")
        return (self._example(row, source, targets) for row in spread(rows, _MOST_EXAMPLES))

    def _example(self, row: int, source: int, targets: Sequence[int]) -> Example:
        cells = {self.names[place]: self.typed(place)[row] for place in targets}
        labels = {name: str(cell) for name, cell in cells.items()}
        document = str(self.typed(source)[row])
        return Example(document, labels, types=types_of([cells]), origin=self.row_name(row))

    def _fill(
        self, place: int, typed: TypedEngine, documents: Mapping[int, str], found: Columns, filling: Filling
    ) -> None:
        """A cell takes the first value of its row, and stays blank if that will not convert."""
        rows, texts = list(documents), list(documents.values())
        name, known, conversion = self.names[place], self.typed(place), Conversion(typed, texts)
        spellings = found.get(name) or [()] * len(rows)
        crowded = (
            [] if singles(spellings) else list(compress(count(), map(gt, map(len, spellings), repeat(1))))
        )
        values = conversion.column(name, [each[:1] for each in spellings] if crowded else spellings)
        if is_full := bool(cells := singles(values)):
            firsts = dict(zip(rows, cells, strict=True))
        else:
            firsts = dict(zip(compress(rows, values), map(itemgetter(0), filter(None, values)), strict=True))
        seen = [(known[row], firsts.pop(row, None)) for row in known if row in documents]
        written = like(spread(seen, _CELLS_TRIED * 4), name_of(typed.types.get(name)))
        filling.cells[place] = firsts if written is str else {row: written(v) for row, v in firsts.items()}
        filling.counts.append(f"{name}: filled {len(firsts):,} of {len(rows) - len(seen):,} blank cells.")
        failed = [n for n in conversion.errors if rows[n] not in known]
        filling.some_failed |= bool(failed)
        several = [n for n in crowded if rows[n] not in known and len(set(spellings[n])) > 1]
        empty = () if is_full else compress(count(), map(not_, values))
        for numbers, remark in (
            (several, "The first of several values was taken in"),
            (failed, f"{conversion.errors[failed[0]] if failed else ''} Left blank:"),
            ([n for n in empty if not (rows[n] in known or n in conversion.errors)], "Nothing was found in"),
        ):
            if numbers:
                filling.remarks.append(
                    f"{name}: {remark} {first_few([self.row_name(rows[n]) for n in numbers])}."
                )
