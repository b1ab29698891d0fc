"""Some items from all over a sequence, the same in every run."""

from collections.abc import Sequence


def spread[Item](items: Sequence[Item], count: int) -> list[Item]:
    """At most `count`, in their order. Even steps would see only one kind of line where kinds take turns."""
    if len(items) <= count:
        return list(items)
    from random import Random

    return [items[number] for number in sorted(Random(0).sample(range(len(items)), count))]
