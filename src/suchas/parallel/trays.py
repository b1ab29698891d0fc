"""Memory that processes share, since a pipe is far slower. Large buffers are read where they lie."""

import ctypes
import pickle
from array import array
from collections.abc import Callable
from typing import Any

TRAY_SIZE = 2**22
_ALIGNMENT = 64


class Tray:
    """Holds one pickled load. The first byte is no part of that, and is free for a signal."""

    def __init__(self, memory: memoryview) -> None:
        self.memory, self._end = memory, _ALIGNMENT

    @property
    def rest(self) -> memoryview:
        return self.memory[self._end :]

    def take(self, size: int) -> None:
        self._end += size + -size % _ALIGNMENT

    def put(self, load: object) -> array[int]:
        """Where its parts start and end, or nothing if it is too large."""
        buffers: list[pickle.PickleBuffer] = []
        head = pickle.dumps(load, pickle.HIGHEST_PROTOCOL, buffer_callback=buffers.append)
        places, base = array("q"), _address(self.memory)
        for part in (memoryview(head), *(each.raw() for each in buffers)):
            start = _address(part) - base if part and not part.readonly else -1
            if not 0 <= start < TRAY_SIZE:
                if (start := self._end) + len(part) > TRAY_SIZE:
                    return array("q")
                self.rest[: len(part)] = part
                self.take(len(part))
            places.extend((start, start + len(part)))
        return places


def loaded(memory: memoryview, places: array[int], buffer_of: Callable[[Any], Any] = memoryview) -> Any:
    head, *buffers = (memory[start:end] for start, end in zip(places[::2], places[1::2], strict=True))
    return pickle.loads(head, buffers=map(buffer_of, buffers))


def _address(memory: memoryview) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))


for_result: Tray | None = None
"""In a helper process, the tray for the result in hand. What a job makes in its `rest` is not copied."""
