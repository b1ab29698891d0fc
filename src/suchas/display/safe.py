"""Users' text, made safe to show: whatever it holds, it stays text."""

import re
from html import escape

# Control characters, those that reorder or break a line, and halves of a surrogate pair.
_UNPRINTABLE = "[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def for_terminal(text: str, *, keep: str = "") -> str:
    """The text with its control characters spelt out, as in `\\x1b`, but for those in `keep`.

    Give the result to Rich as a `rich.text.Text`, since Rich reads markup in a plain string.
    """
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


def for_html(text: str) -> str:
    return escape(for_terminal(text, keep="\t\r\n"))
