"""Which of a row's fields are its record's own, and which are those of the headings or records around it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from suchas.records.nesting import group_of, groups_of, parent_of
from suchas.tree.learn.forest import Forest, bits
from suchas.tree.learn.headings import heading_around
from suchas.tree.learn.listings import SURE, Lister, Listing
from suchas.tree.learn.placement import Row
from suchas.tree.learn.seeds import is_prose
from suchas.tree.learn.traits import HEADINGS

# A reading with smaller records must find so many times as many, or they are mere repeats within a record.
_FINER = 1.25
_ITEMS = ("li", "tr", "dd", "a", "p")
_ITEMS_OF_A_SECTION = ("td", "dt", *HEADINGS)


def outline(
    forest: Forest, lister: Lister, fields: Sequence[str], rows: Sequence[Row], group: str = ""
) -> list[Listing]:
    """The outermost records of the group, which hold the others. Fields that none has are the page's."""
    held = [
        listing
        for inner in groups_of(fields)[1:]
        if parent_of(inner) == group
        for listing in outline(forest, lister, fields, rows, inner)
    ]
    own = [field for field in fields if group_of(field) == group]
    rows = [
        _without_spanning(forest, row, earlier) for earlier, row in zip([None, *rows], rows, strict=False)
    ]
    if held:
        rows = _around(own, rows, held)
        if not group and len(rows) <= len({forest.page_number(n) for row in rows for n in row.numbers(own)}):
            return held
    return _with_headings(forest, lister, own, rows, held, inner=0)


def _with_headings(
    forest: Forest,
    lister: Lister,
    fields: Sequence[str],
    rows: Sequence[Row],
    held: list[Listing],
    inner: int,
) -> list[Listing]:
    """The smallest records that the rows show, within those of the fields that are left over."""
    rows = [row for row in rows if row.numbers(fields)]
    best: Listing | None = None
    for listing in _readings(forest, lister, fields, rows, inner) if rows else ():
        if best is None or _is_finer(forest, listing, best):
            best = listing
    # Data has no headings but those of its structure, so a lone value above its records is the document's.
    if best is None or (
        best.is_run and inner and not forest.is_html and len(best.openers) <= len(forest.pages)
    ):
        return held
    best.children += held
    outer = [field for field in fields if field not in best.fields]
    return _with_headings(
        forest, lister, outer, _around(outer, best.rows, [best]), [best], bits(best.openers)
    )


def _around(fields: Sequence[str], rows: Sequence[Row], held: Sequence[Listing]) -> list[Row]:
    """A row for each place of the fields, with the records that it has among those `held`."""
    openers = {
        id(row.values): opener
        for listing in held
        for row, (opener, _) in zip(listing.rows, listing.homes, strict=True)
    }
    outer: dict[tuple[int, ...], Row] = {}
    for row in rows:
        if key := tuple(row.numbers(fields)):
            known = outer.setdefault(key, row._replace(inner=()))
            if (opener := openers.get(id(row.values))) is not None:
                outer[key] = known._replace(inner=(*known.inner[:1], opener))
    return list(outer.values())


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
        # Cells and terms may be one record's details, but then a second row would skip some.
        is_headed = len(rows) > 1 and all(_is_heading(forest, n) for n in model.numbers(own[:start]))
        if is_lone and forest.is_html and not _is_item(forest, model.numbers(some)[0], is_headed):
            return
        kinds = (lister.runs, lister.elements) if inner and forest.is_html else (lister.elements, lister.runs)
        yield from filter(None, (kind(some, having, inner) for kind in kinds))


def _is_heading(forest: Forest, number: int) -> bool:
    """By its tag, or as a cell across a table."""
    cells = (forest.nodes[n] for n in forest.path(number)[:3] if forest.tags[n] in ("td", "th"))
    return bool(heading_around(forest, number)) or any("colspan" in cell.attributes for cell in cells)


def _is_item(forest: Forest, number: int, is_headed: bool) -> bool:
    """Prose by itself is a record's description, however many paragraphs follow it."""
    index, place = forest.place(number, None)
    if "p" in (place.node.tag, forest.tags[forest.parents[number]]) and is_prose(index.text(place)):
        return False
    text = forest.text(number, None)
    items = (*_ITEMS, *_ITEMS_OF_A_SECTION) if is_headed else _ITEMS
    return any(forest.tags[n] in items and forest.text(n, None) == text for n in forest.path(number)[:3])


def _is_finer(forest: Forest, listing: Listing, other: Listing) -> bool:
    """Whether it finds several records in those of the other, and no fewer of them."""
    openers = bits(opener for opener, chance in listing.chances.items() if chance >= SURE)
    within, filled = (openers & other.slots.inside).bit_count(), other.slots.filled(openers)
    is_skipping = len(listing.rows) > 1 and listing.skipped(forest) > other.skipped(forest)
    return within >= _FINER * filled > len(other.slots) / 2 and not is_skipping
