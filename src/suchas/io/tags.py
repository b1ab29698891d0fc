"""Finding a few kinds of tag in a page's bytes, in a small part of the time that parsing it takes."""

import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import product
from typing import Any

# NumPy finds tags five times as fast as `re`, but a run over a few pages would not earn back its import.
_BYTES_BEFORE_IMPORT = 2**23
# Its arrays take several times the page's memory, and on a short page its calls cost more than they save.
_SIZES = range(2**13, 2**24)
_SHORT = 2**15
_bytes_seen = 0


@cache
def _numpy() -> Any:
    import numpy

    return numpy


class TagPattern:
    """A regex that begins with `<`, and the two characters that can come next, in lower case."""

    def __init__(self, pattern: str, openings: Iterable[str]) -> None:
        self.regex = re.compile(pattern.encode())
        self._openings = list(openings)

    @cached_property
    def may_open(self) -> Any:
        """For each two bytes, read as a little-endian number."""
        table = _numpy().zeros(2**16, bool)
        for opening in self._openings:
            for first, second in product(*(letter + letter.upper() for letter in opening)):
                table[ord(first) + 256 * ord(second)] = True
        return table


class Tags:
    """Whatever begins with `<`, be it in a script or a comment."""

    def __init__(self, content: bytes) -> None:
        global _bytes_seen
        _bytes_seen += len(content)
        self.content = content
        self._np: Any = None
        if len(content) in _SIZES and (_bytes_seen > _BYTES_BEFORE_IMPORT or "numpy" in sys.modules):
            self._np = _numpy()
        self._is_start: Any = None
        self._starts: tuple[Any, Any] | None = None
        if self._np and len(content) > _SHORT:
            self.count = int(self._np.count_nonzero(self._marked())) + content.count(b"<", -2)
        else:
            # This leaps from one to the next, where `count` looks at every byte.
            self.count = len(content) - len(content.replace(b"<", b""))

    def _marked(self) -> Any:
        """Whether each byte that has two more after it is a `<`."""
        if self._is_start is None:
            self._is_start = self._np.ndarray(len(self.content) - 2, "B", self.content) == ord("<")
        return self._is_start

    def _openings(self, pattern: TagPattern) -> Any:
        if self._starts is None:
            places = self._marked().nonzero()[0]
            self._starts = (
                places,
                self._np.ndarray(len(self.content) - 2, "<u2", self.content, 1, (1,))[places],
            )
        return self._starts[0][pattern.may_open.take(self._starts[1])]

    def most(self, pattern: TagPattern) -> int:
        """No fewer than the pattern has matches."""
        return len(self._openings(pattern)) if self._np else self.count

    def matching(self, pattern: TagPattern, shortest: int = 0) -> Iterator[re.Match[bytes]]:
        """As `finditer`. `shortest` promises that no match has a `>` within so many bytes."""
        if (np := self._np) is None:
            yield from pattern.regex.finditer(self.content)
            return
        places = self._openings(pattern)
        if shortest:
            # Then neither has the first whole stretch of half that length.
            size = shortest // 2
            stretches = np.ndarray((len(self.content) // size, size), "B", self.content)
            places = places[~(stretches == ord(">")).any(1).take(places // size + 1, mode="clip")]
        content, match, end = self.content, pattern.regex.match, 0
        for place in places.tolist():
            if place >= end and (found := match(content, place)):
                end = found.end()
                yield found
