"""Which cell of a row `--column` means: by its name in the header, or by a path into the row."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from suchas.errors import SuchasError


def position(column: str, header: Sequence[str]) -> int:
    """Letter case and outer spaces count only where they tell two columns apart."""
    places = [n for n, name in enumerate(header) if name == column] or [
        n for n, name in enumerate(header) if _folded(name) == _folded(column)
    ]
    if len(places) == 1:
        return places[0]
    problem = "more than one column" if places else "no column"
    raise SuchasError(
        f"It has {problem} named {column!r}. Choose with --column from: {', '.join(header)[:300]}. "
        "To read it as plain text, add --lines or --input-format document."
    )


def has_column(column: str, header: Sequence[str]) -> bool:
    return _folded(column) in map(_folded, header)


def _folded(name: str) -> str:
    return name.strip().casefold()


def path_to(column: str, row: Mapping[str, Any]) -> list[Any]:
    """The keys and indexes that `user.name`, `turns.0.text` or `turns[0].text` means in this row.

    A key that itself holds dots comes first. The path ends early at a null.
    """
    if column in row:
        return [column]
    steps = [column] if has_column(column, list(row)) else re.sub(r"\[(-?\d+)\]", r".\1", column).split(".")
    steps = steps[1:] if len(steps) > 1 and steps[0] in ("", "$") else steps
    path: list[Any] = []
    cell: Any = row
    while steps and cell is not None:
        if isinstance(cell, dict):
            length = next((n for n in range(len(steps), 1, -1) if ".".join(steps[:n]) in cell), 1)
            key, steps = ".".join(steps[:length]), steps[length:]
            if key not in cell:
                above = "".join(f"{step}." for step in path)
                wanted = above + (key if has_column(key, list(cell)) else ".".join([key, *steps]))
                key = list(cell)[position(wanted, [above + name for name in cell])]
            path.append(key)
        elif (
            isinstance(cell, list)
            and re.fullmatch(r"-?\d+", steps[0])
            and -len(cell) <= int(steps[0]) < len(cell)
        ):
            path.append(int(steps.pop(0)))
        else:
            held = f"a list of {len(cell)}" if isinstance(cell, list) else "a single value"
            raise SuchasError(f"It has no column named {column!r}: {'.'.join(map(str, path))} holds {held}.")
        cell = cell[path[-1]]
    return path
