"""A run set beside the examples: a summary by field, and warnings where the rule no longer fits."""

from collections.abc import Mapping

import msgspec

from suchas.drift.profile import Profile
from suchas.drift.slips import NAMED_DOCUMENTS
from suchas.drift.symptoms import SIGNS, missing, slipping
from suchas.drift.tally import FieldTally, Tally


class Drift(msgspec.Struct, frozen=True):
    """One way in which a field no longer fits, and some documents that show it."""

    field: str
    problem: str
    sources: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.field}: {self.problem}. See {', '.join(self.sources)}."


class Review(msgspec.Struct, frozen=True):
    """A line for the fields of each count, and the warnings. Both hold users' text as it is."""

    summary: tuple[str, ...]
    warnings: tuple[Drift, ...]
    unreadable: tuple[str, ...] = ()
    """Each document that could not be read, with the cause."""

    @property
    def fits(self) -> bool:
        return not (self.warnings or self.unreadable)


def review(
    profiles: Mapping[str, Profile],
    tally: Tally,
    *,
    lines: bool = False,
    unit: str = "",
    is_new: bool = False,
) -> Review:
    """How the run compares with the examples. `lines` says that each document was a line of a file.

    A rule that `is_new` was learned for these very documents. Nothing has drifted, and its doubts have
    dealt with odd values and lines.
    """
    unit = unit or ("line" if lines else "document")
    by_count: dict[str, list[str]] = {}
    for field in profiles:
        by_count.setdefault(_summary(tally[field], unit), []).append(field)
    summary = tuple(f"{', '.join(fields)}: {count}" for count, fields in by_count.items())
    warnings = tuple(
        Drift(field, sign.problem, tuple(sign.sources[:NAMED_DOCUMENTS]))
        for field, profile in profiles.items()
        if profile.present and tally[field].documents
        for sign in (
            *(look(profile, tally[field], lines) for look in ((missing,) if is_new else SIGNS)),
            *slipping(field, profiles, tally.slips),
        )
        if sign
    )
    unfit = tally.unfit
    if unfit.lines:
        summary += (f"{_counted(unfit.lines, 'line')} fit{'s' * (unfit.lines == 1)} no layout, such as:",)
        summary += tuple(f"  {source}  {line}" for source, line in unfit.shown)
    # Where an example's line had no row, the user wants only some of the lines.
    takes_all = any(not each.of_lines or each.present == each.documents for each in profiles.values())
    if takes_all and not is_new and (like := unfit.like_rows()):
        problem = (
            f"{'about ' * unfit.is_sampled}{like.lines:,.0f} lines look like the rows, but fit no layout"
        )
        warnings += (Drift("rows", problem, like.sources),)
    return Review(summary, warnings)


def _summary(tally: FieldTally, unit: str) -> str:
    return f"{_counted(tally.values, 'value')} in {tally.present:,} of {_counted(tally.documents, unit)}"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
