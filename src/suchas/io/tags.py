"""Finding a few kinds of tag in a page's bytes, in a small part of the time that parsing it takes."""

import re
import sys
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import product
from typing import Any

# NumPy finds tags five times as fast as `re`, but a run over a few pages would not earn back its import.
_BYTES_BEFORE_IMPORT = 2**23
# Its arrays take several times the page's memory, and on a short page its calls cost more than they save.
_SIZES = range(2**13, 2**24)
_bytes_seen = 0


class TagPattern:
    """A regex that begins with `<`, and the two characters that can come next, in lower case."""

    def __init__(self, pattern: str, openings: Iterable[str]) -> None:
        self.regex = re.compile(pattern.encode())
        self._openings = list(openings)

    @cached_property
    def may_open(self) -> Any:
        """For each two bytes, read as a little-endian number."""
        import numpy as np

        table = np.zeros(2**16, bool)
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
        self._is_opening: Any = None
        if len(content) in _SIZES and (_bytes_seen > _BYTES_BEFORE_IMPORT or "numpy" in sys.modules):
            import numpy as np

            self._bytes = np.ndarray(len(content), np.uint8, content)
            self._is_opening = self._bytes[:-2] == ord("<")
            self._pairs = np.ndarray(len(content) - 2, "<u2", content, 1, (1,))
            self.count = int(np.count_nonzero(self._is_opening)) + content.count(b"<", -2)
        else:
            self.count = content.count(b"<")
        self._starts: tuple[Any, Any] | None = None

    def matching(self, pattern: TagPattern, shortest: int = 0) -> Iterator[re.Match[bytes]]:
        """As `finditer`. `shortest` promises that no match has a `>` within so many bytes."""
        if self._is_opening is None:
            yield from pattern.regex.finditer(self.content)
            return
        if self._starts is None:
            places = self._is_opening.nonzero()[0]
            self._starts = places, self._pairs[places]
        places = self._starts[0][pattern.may_open.take(self._starts[1])]
        if shortest:
            # Then neither has the first whole stretch of half that length.
            size = shortest // 2
            stretches = self._bytes[: len(self._bytes) // size * size].reshape(-1, size)
            places = places[~(stretches == ord(">")).any(1).take(places // size + 1, mode="clip")]
        content, match, end = self.content, pattern.regex.match, 0
        for place in places.tolist():
            if place >= end and (found := match(content, place)):
                end = found.end()
                yield found
