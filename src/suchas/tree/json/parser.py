"""JSON text as Python values, within stated limits. Numbers stay as they are written."""

import json
import re
from typing import Any

from suchas.errors import SuchasError

MAX_JSON_DEPTH = 500
"""Well within what Python's own parser can do."""

_SPACE = re.compile(r"[ \t\r\n\ufeff]*")
_SURROGATE = re.compile("[\ud800-\udfff]")
_BRACES_AS_BRACKETS = bytes.maketrans(b"{}", b"[]")
_NO_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


class Number(str):
    """A number, in the document's spelling."""

    __slots__ = ()


# Sites put raw line ends in strings, and Python writes NaN for a missing number.
DECODER = json.JSONDecoder(parse_float=Number, parse_int=Number, parse_constant=lambda _: None, strict=False)


def parse_json(text: str, name: str) -> Any:
    """The document's value. Several in a row, as JSON Lines has them, are read as a list."""
    values: list[Any] = []
    position = after_space(text, 0)
    try:
        while position < len(text) or not values:
            value, end = DECODER.raw_decode(text, position)
            values.append(value)
            position = after_space(text, end)
    except json.JSONDecodeError as error:
        raise not_json(name, error.msg, error.lineno, error.colno) from error
    except RecursionError:
        raise too_deep(name) from None
    check_depth(values, text, name)
    return values[0] if len(values) == 1 else values


def after_space(text: str, position: int) -> int:
    return _SPACE.match(text, position).end()  # type: ignore[union-attr]


def not_json(name: str, cause: str, line: int, column: int) -> SuchasError:
    return SuchasError(
        f"{name} is not valid JSON: {cause.removesuffix(' at')} at line {line:,}, column {column:,}. "
        "Mend it, or learn with the format text."
    )


def too_deep(name: str) -> SuchasError:
    return SuchasError(f"{name} nests deeper than the limit of {MAX_JSON_DEPTH} levels for JSON. Split it.")


def check_depth(values: list[Any], text: str, name: str, depth: int = 0) -> None:
    """`values` were parsed from `text`, and lie within `depth` levels."""
    if len(text) <= 2 * (MAX_JSON_DEPTH - depth) or _depth_of_brackets(text) <= MAX_JSON_DEPTH - depth:
        return
    while values := [value for value in values if isinstance(value, dict | list)]:
        if (depth := depth + 1) > MAX_JSON_DEPTH:
            raise too_deep(name)
        values = [inner for value in values for inner in (value.values() if type(value) is dict else value)]


def _depth_of_brackets(text: str) -> int:
    """An estimate that counts those in strings too, and takes a tenth of the time of parsing."""
    brackets = text.encode(errors="ignore").translate(_BRACES_AS_BRACKETS, _NO_BRACKETS)
    depth = 0
    while depth <= MAX_JSON_DEPTH < depth + len(brackets) and b"[]" in brackets:
        brackets, depth = brackets.replace(b"[]", b""), depth + 1
    return depth + brackets.count(b"[")


def text_of(value: Any) -> str:
    """What a string, number or boolean says. `null`, an object and a list say nothing."""
    if isinstance(value, str):
        # An escape can name half of a surrogate pair, which no output can hold.
        return str(value) if value.isascii() else _SURROGATE.sub("\ufffd", value)
    return "true" if value is True else "false" if value is False else ""
