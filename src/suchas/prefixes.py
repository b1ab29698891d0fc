"""What several texts, or rows of tokens, all start with."""

from collections.abc import Iterable, Sequence
from typing import cast


def shared_start[Row: Sequence[str]](rows: Iterable[Row]) -> Row:
    """Of no rows, this is the empty text."""
    first, *others = list[Sequence[str]](rows) or [""]
    length = 0
    for column in zip(first, *others, strict=False):
        if column.count(column[0]) < len(column):
            break
        length += 1
    return cast(Row, first[:length])
