r"""The text as the learner reads it, on which plain `re` gives what a rule's natural reading gives.

A line ends in `\n` alone, a no-break space is a space, and a letter stands in for each combining mark.
"""

import re
from bisect import bisect_left

from suchas.regex.ast import MARKS, Chars
from suchas.regex.charset import charset_of
from suchas.regex.natural import NO_BREAK_SPACES, has_marks
from suchas.spellings import Span

# Rare ideographs, which `re` takes for letters. The mark U+0301 is read as U+20301.
_STAND_INS = 0x20000
_LAST_MARK = ord(MARKS[-1][-1])
_STAND_IN = re.compile(f"[{chr(_STAND_INS)}-{chr(_STAND_INS + _LAST_MARK)}]")
_SET_OR_ESCAPE = re.compile(r"\(\?<[=!][^()]*\)|\[\^?(?:\\.|[^\]\\])+\]|\\.")


class Reading:
    def __init__(self, document: str) -> None:
        self._dropped = [found.start() for found in re.finditer("\r\n", document)]
        self.text = document.replace("\r\n", "\n")
        if has_marks(document):
            marks = {ord(c): ord(c) + _STAND_INS for c in set(document) if _is_mark(c)}
            self.text = self.text.translate(marks | dict.fromkeys(map(ord, NO_BREAK_SPACES), ord(" ")))

    def span(self, in_document: Span) -> Span:
        start, end = (offset - bisect_left(self._dropped, offset) for offset in in_document)
        return start, max(end, start + 1)


def as_written(regex: str) -> str:
    """A regex over the reading, as one over the document."""
    has_line_edges = not {"^", "$"}.isdisjoint(_SET_OR_ESCAPE.sub("", regex))
    return "(?m)" * has_line_edges + _SET_OR_ESCAPE.sub(_with_returns, _STAND_IN.sub(_restored, regex))


def as_read(regex: str) -> str:
    """A regex over the document, as one over the reading."""
    return regex.replace(r"\r?\n", r"\n").replace(r"\r\n]", r"\n]")


def _is_mark(character: str) -> bool:
    return character in charset_of(Chars(MARKS)) and not character.isalnum()


def _restored(found: re.Match[str]) -> str:
    mark = chr(ord(found[0]) - _STAND_INS)
    return mark if _is_mark(mark) else found[0]


def _with_returns(found: re.Match[str]) -> str:
    if found[0] == r"\n":
        return r"\r?\n"
    if found[0][0] != "[":
        return found[0]
    return re.sub(r"\\.", lambda escape: r"\r\n" if escape[0] == r"\n" else escape[0], found[0])
