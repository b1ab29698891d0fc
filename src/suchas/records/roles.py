"""Which fields belong to one row, which hold for several, and which are lists."""

from collections import Counter
from itertools import chain, combinations, pairwise

from suchas.records.layout import Role
from suchas.records.rows import Row, shared_depth
from suchas.records.trial import Traced, Trial, counts_of, named_in_records
from suchas.spellings import plain

# One field above a list is its heading. Two describe a record, which has a list.
_FIELDS_OF_A_RECORD = 2
# A field is shared if its values stand in this many rows on average; a stray repeat does not make it so.
_ROWS_A_SHARED_VALUE = 1.5


def told_roles(traced: Traced) -> dict[str, Role]:
    """A value that records repeat, or leave to `fields`, is shared. One that they give once is not."""
    roles: dict[str, Role] = {}
    for example, traces in traced:
        if len(example.records) < 2:
            continue
        extracted = Counter((trace.match.field, plain(trace.match.value)) for trace in traces)
        given = Counter(
            (field, plain(value.text))
            for record in example.records
            for field, value in record.items()
            if value
        )
        repeated = {field for (field, value), count in given.items() if count > extracted[field, value] > 0}
        named = named_in_records([example])
        for field, count in counts_of(traces).items():
            if field in repeated or (field not in named and count == 1):
                roles[field] = _shared_role(traced, field)
            elif field in named and not example.labels[field].partial:
                roles.setdefault(field, "own")
    return roles


def _shared_role(traced: Traced, field: str) -> Role:
    values = ({trace.match.value for trace in traces if trace.match.field == field} for _, traces in traced)
    return "page" if max(map(len, values)) == 1 else "section"


def seen_roles(trial: Trial) -> dict[str, Role]:
    """Examples of a single row show no role at all."""
    roles: dict[str, Role] = {}
    for field, uses in trial.uses().items():
        if uses.total() >= _ROWS_A_SHARED_VALUE * len(uses):
            roles[field] = _shared_role(trial.traced, field)
        elif any(sum(field in row for row in rows) > 1 for rows in trial.rows):
            roles[field] = "own"
    return roles


def list_fields(trial: Trial, fields_of_a_document: int) -> list[str]:
    """The fields that repeat alone, within something that other fields describe."""
    most: Counter[str] = Counter()
    for _, traces in trial.traced:
        most |= Counter(field for field, _ in {(trace.match.field, trace.match.value) for trace in traces})
    repeating = [field for field in trial.layout.order if most[field] > 1]
    has_records = _has_repeated_records(trial)
    shared = trial.shared_fields() if has_records else most.keys() - repeating
    beside: dict[str, Counter[str]] = {field: Counter() for field in repeating if field not in shared}
    for row in chain.from_iterable(trial.rows):
        for field in beside.keys() & row.keys():
            beside[field].update(row.keys())
    lone = [
        field
        for field, others in beside.items()
        if not has_records or all(2 * others[other] < others[field] for other in beside if other != field)
    ]
    if named := named_in_records(example for example, _ in trial.traced):
        return [field for field in lone if field not in named]

    def is_list(field: str) -> bool:
        owners = shared & beside[field].keys() if has_records else shared
        if len(owners.intersection(repeating)) >= _FIELDS_OF_A_RECORD:
            return True
        # Two lists can't both be the rows, so another list weighs as much as a record's fields.
        weight = len(owners) + _FIELDS_OF_A_RECORD * (len(lone) - 1)
        return len(lone) == len(beside) and weight >= fields_of_a_document

    return list(filter(is_list, lone))


def _has_repeated_records(trial: Trial) -> bool:
    """Whether some two fields stand together in two rows, each time with other matches."""
    for rows in trial.rows:
        first: dict[tuple[str, str], Row] = {}
        for row in rows:
            for pair in combinations(sorted(row), 2):
                if all(row[field][0] is not first.setdefault(pair, row)[field][0] for field in pair):
                    return True
    return False


def rows_span_regions(trial: Trial) -> bool:
    """Whether some row's own values have no region to themselves."""
    shared = trial.shared_fields()
    for rows in trial.rows:
        places = [[cell[0].lineage for field, cell in row.items() if field not in shared] for row in rows]
        for one, other in pairwise(filter(None, places)):
            between = shared_depth(one[-1], other[0])
            if any(len(own) > 1 and shared_depth(own[0], own[-1]) <= between for own in (one, other)):
                return True
    return False
