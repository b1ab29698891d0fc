"""Where a row is a document, the passages of a large text make one row between them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from suchas.batch.job import Outcome, Piece
from suchas.io.documents import MAX_DOCUMENT_SIZE
from suchas.outputs.columns import Rows


def with_pieces_joined(outcomes: Iterable[Outcome], encode: Callable[[Rows], object]) -> Iterator[Outcome]:
    """A row's values are held in memory, so after as much text as a document may have, another starts."""
    held: list[Outcome] = []
    size = 0
    for outcome in outcomes:
        is_piece = isinstance(outcome.output, Piece)
        if held and (outcome.documents or not is_piece or size > MAX_DOCUMENT_SIZE):
            yield from _released(held, encode)
            held, size = [], 0
        if is_piece:
            held.append(outcome)
            size += outcome.output.size
        else:
            yield outcome
    if held:
        yield from _released(held, encode)


def _released(held: Sequence[Outcome], encode: Callable[[Rows], object]) -> Iterator[Outcome]:
    """The last has the row."""
    rows: list[Rows] = [outcome.output.row for outcome in held]
    cells = {column: [list(chain(*(row.cells[column][0] for row in rows)))] for column in rows[0].cells}
    errors = next((row.errors for row in rows if row.errors), {})
    yield from (outcome._replace(output=None) for outcome in held[:-1])
    yield held[-1]._replace(output=encode(rows[0]._replace(cells=cells, errors=errors)))
