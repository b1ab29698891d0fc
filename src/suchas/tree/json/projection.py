"""Parsing only those members of JSON that a rule reads, which is several times faster than parsing all."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypedDict

import msgspec

from suchas.io.documents import Document, read_content
from suchas.tree.json.parser import may_be_too_deep, read_json

Keys = tuple[str, ...]

# The one number that msgspec does not keep as it is written.
_NEGATIVE_ZERO = re.compile(rb"-0(?![^\s,\]}])")


def projected(documents: Sequence[Document], needed: frozenset[Keys]) -> list[Any]:
    """Each document's value, with all that lies under the `needed` keys. Whole numbers may be `int`."""
    decoder = _decoder(needed)
    contents: Sequence[Any] = documents if documents[1:] else [read_content(documents[0])]
    # msgspec is strict: what it refuses is left to the parser that forgives, or else names the fault.
    with suppress(msgspec.DecodeError, ValueError, RecursionError, TypeError):
        if len(contents) > 1:
            everything = "\n".join(contents).encode()
        else:
            everything = contents[0].encode() if isinstance(contents[0], str) else contents[0]
        if not (may_be_too_deep(everything) or _NEGATIVE_ZERO.search(everything)):
            if documents[1:]:
                return list(map(decoder.decode, contents))
            if values := decoder.decode_lines(everything):
                return [values] if values[1:] else values
    return list(map(read_json, documents))


@lru_cache(maxsize=64)
def _decoder(needed: frozenset[Keys]) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(_type_of(needed), float_hook=str)


def _type_of(needed: Collection[Keys]) -> Any:
    """Paths are lax, so a list may stand for any object, and a value of another kind is no fault."""
    if () in needed or any(not key.isprintable() or set(key) & set('"\\') for key, *_ in needed):
        return Any
    below: defaultdict[str, list[Keys]] = defaultdict(list)
    for keys in needed:
        below[keys[0]].append(keys[1:])
    members: Any = TypedDict("members", {key: _type_of(rest) for key, rest in below.items()}, total=False)  # type: ignore[misc]
    one = members | str | int | float | bool | None
    return one | list[one | list[one]]
