"""What a run extracted, in bounded memory: exact counts, and a sample of the documents to judge by."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import compress, count, islice
from operator import attrgetter, not_
from typing import NamedTuple
from zlib import crc32

import msgspec

from suchas.drift.slips import NAMED_DOCUMENTS, Slips
from suchas.drift.unfit import Unfit
from suchas.matches import singles

VALUES_A_DOCUMENT = 4
LONGEST_VALUE = 200
_SAMPLE_A_BATCH = 32
_SAMPLE_A_RUN = 200


class Sighting(msgspec.Struct, frozen=True):
    """A document that has the field: how many values, and the first few. Low `lot`s stay in the sample."""

    lot: float
    source: str
    count: int
    values: tuple[str, ...]


class Counts(NamedTuple):
    """Of one field in a batch, with the numbers of the documents that have it, and of some that don't."""

    documents: int
    values: int
    having: Sequence[int]
    lacking: Sequence[int]


class FieldTally(msgspec.Struct, frozen=True):
    """One field over consecutive documents. `a + b` is the tally of a's documents followed by b's."""

    documents: int = 0
    present: int = 0
    values: int = 0
    sample: tuple[Sighting, ...] = ()
    lacking: tuple[str, ...] = ()
    """The first documents without a value."""
    silence: int = 0
    """How many documents follow the last value."""
    silent: tuple[str, ...] = ()
    """The first of those."""

    @classmethod
    def of(
        cls, column: Sequence[Sequence[str]], source_of: Callable[[int], str], earlier: int = 0
    ) -> FieldTally:
        """The tally of each document's values. Python code runs for the sampled documents only."""
        if values := singles(column):
            counts = Counts(len(values), len(values), range(len(values)), ())
            return cls.sampled(counts, lambda number: [values[number]], source_of, earlier)
        having = list(compress(count(), column))
        lacking = list(
            islice(compress(count(), map(not_, column)), min(NAMED_DOCUMENTS, len(column) - len(having)))
        )
        counts = Counts(len(column), sum(map(len, column)), having, lacking)
        return cls.sampled(counts, column.__getitem__, source_of, earlier)

    @classmethod
    def sampled(
        cls,
        counts: Counts,
        values_of: Callable[[int], Sequence[str]],
        source_of: Callable[[int], str],
        earlier: int,
    ) -> FieldTally:
        """After many `earlier` documents, few of a batch can stay in the run's sample, so few are drawn."""
        documents, values, having, lacking = counts
        silence = range(having[-1] + 1 if len(having) else 0, documents)
        size = min(len(having), _SAMPLE_A_BATCH, 1 + _SAMPLE_A_RUN * documents // (earlier + documents or 1))
        sampled = (having[n * len(having) // size] for n in range(size))
        return cls(
            documents=documents,
            present=len(having),
            values=values,
            sample=tuple(_sighting(source_of(n), values_of(n), len(having) / size) for n in sampled),
            lacking=tuple(map(source_of, lacking[:NAMED_DOCUMENTS])),
            silence=len(silence),
            silent=tuple(map(source_of, silence[:NAMED_DOCUMENTS])),
        )

    def __add__(self, later: FieldTally) -> FieldTally:
        if later.values and not later.documents and self.silence:
            # The last document's first value is in a later stretch of it.
            lacking = self.lacking[: self.documents - self.present - 1]
            return FieldTally(
                self.documents, self.present + 1, self.values + later.values, self.sample, lacking
            )
        return FieldTally(
            documents=self.documents + later.documents,
            present=self.present + later.present,
            values=self.values + later.values,
            sample=tuple(sorted(self.sample + later.sample, key=attrgetter("lot"))[:_SAMPLE_A_RUN]),
            lacking=(self.lacking + later.lacking)[:NAMED_DOCUMENTS],
            silence=later.silence if later.present else self.silence + later.silence,
            silent=later.silent if later.present else (self.silent + later.silent)[:NAMED_DOCUMENTS],
        )


class Tally(msgspec.Struct, frozen=True):
    """All fields over consecutive documents. Workers make one a batch; add them up in input order."""

    fields: dict[str, FieldTally] = {}
    slips: Slips = Slips()
    unfit: Unfit = Unfit()

    @classmethod
    def of(
        cls, columns: Mapping[str, Sequence[Sequence[str]]], source_of: Callable[[int], str], earlier: int = 0
    ) -> Tally:
        """`columns[field][n]` holds the values in the batch's document n, which `source_of(n)` names."""
        return cls({field: FieldTally.of(column, source_of, earlier) for field, column in columns.items()})

    def as_sequel(self) -> Tally:
        """For a further stretch of a document that is counted already."""
        return Tally(
            {field: FieldTally(values=tally.values) for field, tally in self.fields.items()},
            self.slips,
            self.unfit,
        )

    def __getitem__(self, field: str) -> FieldTally:
        return self.fields.get(field, FieldTally())

    def __add__(self, later: Tally) -> Tally:
        return Tally(
            {field: self[field] + later[field] for field in self.fields | later.fields},
            self.slips + later.slips,
            self.unfit + later.unfit,
        )


def _sighting(source: str, values: Sequence[str], stands_for: float) -> Sighting:
    """Weighted reservoir sampling, with the name's checksum for chance so that every run draws alike."""
    chance = (crc32(source.encode(errors="replace")) + 1) / 2**32
    kept = tuple([value[:LONGEST_VALUE] for value in values[:VALUES_A_DOCUMENT]])
    return Sighting(-math.log(chance) / stands_for, source, len(values), kept)
