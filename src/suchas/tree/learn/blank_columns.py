"""A field that is blank in every labelled row of a table, and is known by its column's header alone."""

from collections.abc import Sequence

from suchas.training import Learned
from suchas.tree.conditions import Column
from suchas.tree.learn.features import echoes
from suchas.tree.learn.forest import Forest, bits, members
from suchas.tree.learn.listings import Listing
from suchas.tree.learn.traits import column_headers
from suchas.tree.query import Query, Step
from suchas.tree.rule import QueryRule


def blank_column(
    forest: Forest, listing: Listing, rows: Sequence[Query], field: str
) -> Learned[QueryRule] | None:
    """The column whose header repeats most of the field's name. `rows` select the listing's records."""
    if not rows:
        return None
    given = bits(start for start, _ in listing.homes)
    cells = forest.below(given, 1) & forest.holders("td")
    filled = bits(number for number in members(cells) if forest.text(number, None))
    headers = {
        label.condition: echoes(label.text, field)
        for number in members(cells & ~filled)
        for label in column_headers(forest.nodes[number], forest.index_of(number)[0].page)
        if isinstance(label.condition, Column) and not filled & forest.holders("td", label.condition)
    }
    column = max(headers, key=headers.__getitem__, default=None)
    if column is None or not headers[column]:
        return None
    queries = tuple(Query((*query.steps, Step("td", (column,)))) for query in rows)
    doubt = f"No example has a value for this field, so it is read from the column “{column.header}”."
    return Learned(QueryRule(queries), doubts=(doubt,))
