"""Learning a layout: from the examples' `records` where they have them, and else from their structure."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from suchas.matches import Trace
from suchas.records.layout import Layout, Role
from suchas.records.roles import list_fields, rows_span_regions, seen_roles, told_roles
from suchas.records.rows import shared_depth
from suchas.records.rule import RecordRule
from suchas.records.trial import Traced, Trial, counts_of, named_in_records
from suchas.training import Learned, Solution, TrainingSet

_PARAGRAPH, _LINE = 1, 2
# Fewer fields than this, above a list, are its headings. More describe one thing, which has a list.
_FIELDS_OF_A_DETAIL_PAGE = 3
_MATCHES_AT_AN_END = 1000
_NEGLIGIBLE_SHARE = 0.05


def in_one_region[DocumentT](
    training: TrainingSet[DocumentT], learned: Mapping[str, Learned[object]]
) -> Solution:
    """The rule that finds each field by itself in the whole document, and groups the values afterwards."""
    fields = {name: found.rule for name, found in learned.items()}
    traced = [(example, example.index.region.traces(fields)) for example in training.examples]
    return Solution(RecordRule(fields=fields, layout=learn_layout(traced)), learned)


def learn_layout(traced: Traced) -> Layout:
    """The layout that groups what was extracted from each example as the example itself does."""
    is_text = all(isinstance(example.index.document, str) for example, _ in traced)
    if is_text:
        traced = [(example, traces if example.records else _ends(traces)) for example, traces in traced]
    if all(example.is_one_line for example, _ in traced):
        return _of_lines(traced)
    told = told_roles(traced)
    shared: dict[str, Role] = {field: role for field, role in told.items() if role != "own"}
    trial = Trial(traced, Layout(_order(traced), roles=shared))
    trial = trial.improved([replace(trial.layout, columns=_columns(traced))])
    lists: dict[str, Role] = dict.fromkeys(list_fields(trial, _FIELDS_OF_A_DETAIL_PAGE), "list")
    if lists or told != shared:
        trial = Trial(traced, replace(trial.layout, roles=told | lists))
    trial = trial.improved(_other_orders(trial.layout))
    roles = seen_roles(trial) | trial.layout.roles
    if not rows_span_regions(trial):
        # The regions keep rows apart, and a field that is not `own` can serve a value that comes twice.
        roles = {field: role for field, role in roles.items() if role != "own"}
    layout = replace(trial.layout, roles=roles)
    if not is_text or all(len(rows) <= 1 and len(example.records) <= 1 for example, rows in trial.examples()):
        return layout
    depths = (Trial(traced, replace(layout, depth=depth)) for depth in (_LINE, _PARAGRAPH, 0))
    return min(depths, key=lambda trial: trial.faults).layout


def _ends(traces: Sequence[Trace]) -> Sequence[Trace]:
    """A long text's two ends show its layout, if they have its mix of fields. They join without a seam."""
    if len(traces) < 4 * _MATCHES_AT_AN_END:
        return traces

    def gap_before(place: int) -> tuple[int, str]:
        return shared_depth(traces[place - 1].lineage, traces[place].lineage), traces[place].match.field

    cut = min(range(_MATCHES_AT_AN_END, 2 * _MATCHES_AT_AN_END), key=gap_before)
    later = range(len(traces) - _MATCHES_AT_AN_END, cut - 1, -1)
    resumed = next(place for place in later if gap_before(place) == gap_before(cut))
    ends = [*traces[:cut], *traces[resumed:]]
    kept = counts_of(ends)
    is_alike = all(
        kept[field] and abs(kept[field] / len(ends) - count / len(traces)) < _NEGLIGIBLE_SHARE
        for field, count in counts_of(traces).items()
    )
    return ends if is_alike else traces


def _of_lines(traced: Traced) -> Layout:
    """Such examples may be lines of a log or short messages. Only a field that comes twice shows a log."""
    trial = Trial(traced, Layout(_order(traced), depth=_LINE))
    trial = trial.improved([replace(trial.layout, columns=_columns(traced))])
    trial = Trial(traced, replace(trial.layout, roles=dict.fromkeys(list_fields(trial, 1), "list")))
    trial = trial.improved(_other_orders(trial.layout))
    joined = Trial(traced, replace(trial.layout, joins_single_values=True))
    return min(joined, trial, key=lambda trial: trial.faults).layout


def _order(traced: Traced) -> tuple[str, ...]:
    """The longest run of different fields, with each other field after the one that it first followed."""
    runs: list[list[str]] = []
    for _, traces in traced:
        runs.append([])
        for trace in traces:
            if trace.match.field not in runs[-1]:
                runs[-1].append(trace.match.field)
            elif trace.match.field != runs[-1][-1]:
                runs.append([trace.match.field])
    order: list[str] = []
    for run in sorted(runs, key=len, reverse=True):
        place = 0
        for field in run:
            if field not in order:
                order.insert(place, field)
            place = order.index(field) + 1
    return tuple(order)


def _other_orders(layout: Layout) -> Iterator[Layout]:
    """Rows that start at another field, as when the first example lacks its first; then any order."""
    shared = layout.fields_with("section", "page")
    own = [field for field in layout.order if field not in shared]
    for start in range(1, len(own)):
        turned = iter(own[start:] + own[:start])
        yield replace(
            layout, order=tuple(field if field in shared else next(turned) for field in layout.order)
        )
    yield replace(layout, is_order_fixed=False)


def _columns(traced: Traced) -> tuple[str, ...]:
    """The fields that records put side by side, or that always have as many values as another."""
    if named := named_in_records(example for example, _ in traced):
        return tuple(named)
    counts = [counts_of(traces) for _, traces in traced]
    lengths = {field: tuple(count[field] for count in counts) for field in _order(traced)}
    alike = Counter(lengths.values())
    return tuple(field for field, length in lengths.items() if alike[length] > 1 and max(length) > 1)
