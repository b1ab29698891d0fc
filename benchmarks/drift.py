"""How often the drift warnings are right, on the sites' pages with changed templates."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import suchas
from benchmarks.protocol import Setting, scored_fields, site, sites, split_by_pages, table
from benchmarks.templates import CHANGES, Source, changed
from suchas import Example
from suchas.drift import Profile, Tally, review
from suchas.report import Score
from suchas.tree.page import parse_page

PAGES = 3
SPLITS = 1
LONGEST_RUN = 20
WORKING_F1 = 0.9
MISSING, WRONG, WORKS, BETWEEN = OUTCOMES = (
    "A field goes missing",
    "A wrong value",
    "Still works",
    "In between",
)

Columns = Mapping[str, Sequence[Sequence[str]]]
"""For each field, each page's values."""


class Run(NamedTuple):
    """A rule's working fields on the test pages: as labelled, and as extracted before and after a change."""

    profiles: Mapping[str, Profile]
    wanted: Columns
    before: Columns
    after: Columns


class Verdict(NamedTuple):
    outcome: str
    is_flagged: bool


def tables(setting: Setting) -> str:
    runs = [
        run for name in sites(setting.data) for run in runs_on(site(setting.data, name), PAGES, range(SPLITS))
    ]
    return by_circumstance(runs)


def runs_on(examples: Sequence[Example], pages: int, splits: Sequence[int]) -> Iterator[Run]:
    """Each change once a split, aimed at each field in turn."""
    for split in splits:
        train, test = split_by_pages(examples, split, pages)
        test = test[:LONGEST_RUN]
        extractor = suchas.learn(train, workers=1, progress=False)
        parsed = [parse_page(example.document, example.format) for example in test]
        hits = {field: [rule.hits(page) for page in parsed] for field, rule in extractor.rules.items()}
        before = {field: [[hit.value for hit in found] for found in column] for field, column in hits.items()}
        wanted = {
            field: [[v.text for v in example.fields.get(field, ())] for example in test] for field in hits
        }
        fields = [
            field for field in scored_fields(train, test) if _f1(before[field], wanted[field]) >= WORKING_F1
        ]
        if not fields:
            continue
        profiles = {field: extractor.saved.fields[field].profile for field in fields}
        yield Run(profiles, wanted, before, before)
        sources = list(map(Source, parsed))
        for turn, change in enumerate(CHANGES.values(), start=split):
            aim, other = (hits[fields[n % len(fields)]] for n in (turn, turn + 1))
            found = [
                extractor.values(changed(s, change, *both))
                for s, *both in zip(sources, aim, other, strict=True)
            ]
            yield Run(profiles, wanted, before, {field: [page[field] for page in found] for field in fields})


def verdict(run: Run, pages: slice = slice(None), unchanged: slice = slice(0)) -> Verdict:
    """The outcome on the run's `pages`, and whether it is flagged when some of them are left `unchanged`.

    A failure counts as flagged only if a warning names a field that failed.
    """
    columns, failed = {}, {MISSING: set(), WRONG: set()}
    is_working = True
    for field in run.profiles:
        wanted, before, after = (list(side[field][pages]) for side in (run.wanted, run.before, run.after))
        had = [
            (set(old) | set(labels), new)
            for labels, old, new in zip(wanted, before, after, strict=True)
            if old
        ]
        if 2 * sum(not new for _, new in had) > len(had):
            failed[MISSING].add(field)
        if 2 * sum(not known.issuperset(new) for known, new in had) > len(had):
            failed[WRONG].add(field)
        is_working &= _f1(after, wanted) >= WORKING_F1
        after[unchanged] = before[unchanged]
        columns[field] = after
    warned = {warning.field for warning in review(run.profiles, Tally.of(columns, str)).warnings}
    for outcome, fields in failed.items():
        if fields:
            return Verdict(outcome, bool(fields & warned))
    return Verdict(WORKS if is_working else BETWEEN, bool(warned))


def by_circumstance(runs: Sequence[Run]) -> str:
    rows = {
        f"Learned from {PAGES} pages": [verdict(run) for run in runs],
        "The same, runs of 3 pages": [verdict(run, pages=slice(3)) for run in runs],
        "The same, every other page changed": [verdict(run, unchanged=slice(1, None, 2)) for run in runs],
    }
    return table(["Runs flagged", *OUTCOMES], [[name, *_rates(verdicts)] for name, verdicts in rows.items()])


def _rates(verdicts: Sequence[Verdict]) -> Iterator[str]:
    for outcome in OUTCOMES:
        flags = [verdict.is_flagged for verdict in verdicts if verdict.outcome == outcome]
        yield f"{sum(flags) / len(flags):.0%} of {len(flags)}" if flags else ""


def _f1(found: Sequence[Sequence[str]], wanted: Sequence[Sequence[str]]) -> float:
    pairs = zip(map(set, found), map(set, wanted), strict=True)
    return sum((Score(len(a & b), len(a - b), len(b - a)) for a, b in pairs), Score()).f1
