"""A table of fitted weights, as benchmarks/fit.py writes it: on each line a weight and a feature's name."""

from functools import cache
from pathlib import Path


@cache
def read_weights(table: Path) -> dict[str, float]:
    """A feature that the table lacks weighs nothing."""
    rows = (line.split("\t", 1) for line in table.read_text(encoding="utf-8").splitlines())
    return {name: float(weight) for weight, name in rows}
