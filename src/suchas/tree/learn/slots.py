"""The stretches of the example pages that hold one record each."""

from collections.abc import Iterable
from itertools import pairwise

from suchas.tree.learn.forest import bits

Span = tuple[int, int]
"""A run of the forest's numbers, without the second."""


class Slots:
    """A record that holds further records, as a comment holds its replies, ends where the next begins."""

    def __init__(self, spans: Iterable[Span]) -> None:
        whole = sorted(dict(spans).items())
        self.spans = [(start, min(end, next)) for (start, end), (next, _) in pairwise(whole)] + whole[-1:]
        self._lasts = bits(end - 1 for _, end in self.spans)
        self.inside = (self._lasts << 1) - bits(start for start, _ in self.spans)

    def __len__(self) -> int:
        return len(self.spans)

    def own(self, spans: Iterable[Span]) -> list[Span]:
        """Each of the spans without the records that it holds."""
        ends = dict(self.spans)
        return [(start, ends[start]) for start, _ in spans]

    def filled(self, nodes: int) -> int:
        """How many slots hold any of the nodes. One addition carries each node to its slot's last bit."""
        rest = self.inside ^ self._lasts
        return ((((nodes & rest) + rest) | nodes) & self._lasts).bit_count()

    def repeats(self, nodes: int) -> int:
        return (nodes & self.inside).bit_count() - self.filled(nodes)
