"""Which of a row's fields are its record's own, and which are those of the headings or records around it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from suchas.tree.learn.forest import Forest, bits
from suchas.tree.learn.listings import Lister, Listing
from suchas.tree.learn.placement import Row

# A reading with smaller records must find so many times as many, or they are mere repeats within a record.
_FINER = 1.25
_ITEMS = ("li", "tr", "dd", "a", "p")


def outline(
    forest: Forest, lister: Lister, fields: Sequence[str], rows: Sequence[Row], held: Sequence[Listing] = ()
) -> list[Listing]:
    """The outermost records, which hold the others. Fields that none of them has are the page's."""
    rows = [
        _without_spanning(forest, row, earlier) for earlier, row in zip([None, *rows], rows, strict=False)
    ]
    rows = [row for row in rows if row.numbers(fields)]
    inner = bits(opener for listing in held for opener in listing.openers)
    best: Listing | None = None
    for listing in _readings(forest, lister, fields, rows, inner) if rows else ():
        if best is None or _is_finer(forest, listing, best):
            best = listing
    if best is None:
        return list(held)
    best.children += held
    outer = [field for field in fields if field not in best.fields]
    headings: dict[tuple[int, ...], Row] = {}
    for row, (opener, _) in zip(best.rows, best.homes, strict=True):
        known = headings.setdefault(key := tuple(row.numbers(outer)), row._replace(inner=(opener,)))
        headings[key] = known._replace(inner=(known.inner[0], opener))
    return outline(forest, lister, outer, list(headings.values()), [best])


def _without_spanning(forest: Forest, row: Row, earlier: Row | None) -> Row:
    """A cell that spans rows belongs to its first, and the engine hands it down."""
    shared = [f for f, seed in row.places.items() if earlier is not None and earlier.places.get(f) == seed]
    spanning = [
        field
        for field in shared
        if any("rowspan" in forest.nodes[n].attributes for n in forest.path(row.places[field].number)[:4])
    ]
    return row._replace(places={f: seed for f, seed in row.places.items() if f not in spanning})


def _readings(
    forest: Forest, lister: Lister, fields: Sequence[str], rows: Sequence[Row], inner: int
) -> Iterator[Listing]:
    """With all fields that no two rows share; then with ever more of the first ones left to headings."""
    uses = Counter(pair for row in rows for pair in row.places.items())
    shared = {field for (field, _), count in uses.items() if count > 1}
    model = max(rows, key=lambda row: len(row.numbers(fields)))
    own = [field for field in fields if field not in shared and any(field in row.places for row in rows)]
    own.sort(key=lambda field: model.places[field].number if field in model.places else len(forest.nodes))
    for start in range(len(own)):
        some = own[start:]
        having = [row for row in rows if row.numbers(some)]
        if len(having) < len(rows) and start:
            return
        is_lone = start and not inner and len(set(model.numbers(some))) == 1
        if is_lone and forest.is_html and not _is_item(forest, model.numbers(some)[0]):
            return
        kinds = (lister.runs, lister.elements) if inner and forest.is_html else (lister.elements, lister.runs)
        yield from filter(None, (kind(some, having, inner) for kind in kinds))


def _is_item(forest: Forest, number: int) -> bool:
    return (
        any(forest.tags[above] in _ITEMS[:1] for above in forest.path(number)[:3])
        or forest.tags[number] in _ITEMS
    )


def _is_finer(forest: Forest, listing: Listing, other: Listing) -> bool:
    """Whether it finds several records in those of the other, and no fewer of them."""
    openers = bits(listing.openers)
    within, filled = (openers & other.slots.inside).bit_count(), other.slots.filled(openers)
    is_skipping = len(listing.rows) > 1 and listing.skipped > other.skipped
    # The same number of items in every record are its fields.
    counts = {(openers >> start & (1 << end - start) - 1).bit_count() for start, end in other.slots.spans[:9]}
    is_fixed = len(other.slots) > 2 and len(counts) == 1 and len(listing.fields) == 1
    return within >= _FINER * filled > 0 and not (is_skipping or is_fixed)
