"""How large a regex RE2 and Rust accept.

Both compile a set to an automaton over UTF-8 bytes, and a counted repeat to that many copies of its item.
The costs were fitted to the engines with their default settings, and err on the side of refusing.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from suchas.errors import SuchasError
from suchas.regex.ast import Chars, Node, Repeat, children_of, walk
from suchas.regex.charset import SURROGATES, CharSet, charset_of
from suchas.regex.printer import BRIEF

_LAST_OF_EACH_LENGTH = (0x7F, 0x7FF, 0xFFFF)


class Limit(NamedTuple):
    """An engine's room, and what a node and a range of bytes take of it, in the engine's own unit."""

    room: int
    node: float
    byte_range: float


# The room is a tenth less than the engine's, because a newer edition of Unicode has more letters.
RE2 = Limit(room=630_000, node=2, byte_range=1.3)
RUST = Limit(room=9_400_000, node=96, byte_range=40)


def check_size(patterns: Sequence[Node], limit: Limit) -> None:
    size = sum(_size(pattern, limit) for pattern in patterns)
    if size > limit.room:
        repeats = [node for pattern in patterns for node in walk(pattern) if copies(node) > 1]
        largest = max(repeats, key=lambda node: _size(node, limit), default=None)
        cause = f" It compiles {BRIEF.node(largest)} to {copies(largest)} copies." if largest else ""
        raise SuchasError(
            f"The regex is {size / limit.room:.1f} times the size that this engine takes.{cause}"
        )


def copies(node: Node) -> int:
    return max(node.low, node.high or 1) if isinstance(node, Repeat) else 1


def _size(node: Node, limit: Limit) -> float:
    if isinstance(node, Chars):
        return limit.byte_range * _byte_ranges(charset_of(node))
    return copies(node) * (limit.node + sum(_size(child, limit) for child in children_of(node)))


@lru_cache(maxsize=256)
def _byte_ranges(charset: CharSet) -> int:
    """The size of the trie of the set's encodings."""
    blocks = (block for first, last in (charset - SURROGATES).ranges() for block in _blocks(first, last))
    encoded = (tuple(zip(chr(first).encode(), chr(last).encode(), strict=True)) for first, last in blocks)
    return len({ranges[: size + 1] for ranges in encoded for size in range(len(ranges))})


def _blocks(first: int, last: int) -> Iterator[tuple[int, int]]:
    """The range in parts, each of which is encoded as one sequence of byte ranges."""
    cuts = list(_LAST_OF_EACH_LENGTH)
    for low_bits in (0x3F, 0xFFF, 0x3FFFF):
        if first > _LAST_OF_EACH_LENGTH[0] and first | low_bits != last | low_bits:
            cuts += [first | low_bits] if first & low_bits else []
            cuts += [(last & ~low_bits) - 1] if ~last & low_bits else []
    if (cut := next((cut for cut in cuts if first <= cut < last), None)) is None:
        yield first, last
    else:
        yield from _blocks(first, cut)
        yield from _blocks(cut + 1, last)
