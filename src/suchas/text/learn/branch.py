"""An individual: left context, body and right context, and the pattern that it stands for."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from suchas.regex.charset import CharSet
from suchas.regex.parser import parse
from suchas.regex.properties import Properties, properties_of
from suchas.text.learn.contexts import Context
from suchas.text.learn.pieces import KIND_ROLES, Body, regex_of, within

_CHARACTERS_A_HIT = 11
_ENOUGH_HITS = 5
_QUOTES = frozenset("\"'`*")


class Branch(NamedTuple):
    left: Context
    body: Body
    right: Context

    def pattern(self, always_captures: bool = False) -> str:
        """The right context is consumed, as people write it, unless the next match may need that text."""
        left, body, right = self.left, regex_of(self.body), self.right
        looks_ahead = not right.is_assertion and self._shares_context()
        after = (
            f"(?={right.regex[3:-1] if _is_one_group(right.regex) else right.regex})"
            if looks_ahead
            else right.regex
        )
        if left.is_assertion and (right.is_assertion or looks_ahead) and not always_captures:
            return left.regex + body + after
        return f"{left.regex}({body}){after}"

    def _shares_context(self) -> bool:
        if self.right.marks is None:
            return True
        if self.left.is_assertion:
            return False
        # A closing quote opens nothing.
        return self.left.marks is None or bool(self.left.marks & self.right.marks - _QUOTES)


def _is_one_group(regex: str) -> bool:
    return re.fullmatch(r"\(\?:(?:\\.|[^()\\])*\)", regex) is not None


Rule = tuple[Branch, ...]


def regex_for(rule: Sequence[Branch]) -> str:
    return "|".join(branch.pattern(always_captures=True) for branch in rule)


def fewest_hits(branch: Branch) -> int:
    """With fewer hits than this, the branch has only learned values by heart.

    Each word needs two, and a long body more.
    """
    pieces = within(branch.body)
    listed = [sum(part.role == "word" for part in piece.parts) for piece in pieces if piece.role == "list"]
    listed += [len(context.words) for context in (branch.left, branch.right) if context.style == "either"]
    has_wording = branch.left.words or branch.right.words or any(p.role in ("word", "figure") for p in pieces)
    length = sum(len(piece.regex) for piece in branch.body if piece.role not in KIND_ROLES)
    return max(2 * max([1, *listed]) if has_wording else 1, min(length // _CHARACTERS_A_HIT, _ENOUGH_HITS))


@lru_cache(maxsize=2**12)
def is_safe(body: Body) -> bool:
    r"""Whether the body takes something, and can divide a text in few ways. `\w+\d+\w*` would stall `re`."""
    if len(body) == 1 and not body[0].parts:
        return True
    repeats = [piece.parts for piece in within(body) if piece.role.endswith("repeat")]
    if overlaps(body) > 1 or not all(map(_has_plain_rounds, repeats)):
        return False
    return any(properties(piece.regex).shortest for piece in body)


def _has_plain_rounds(parts: Body) -> bool:
    r"""In a repeat, even a bounded count multiplies the ways: `(?: ?\w{1,2})+`."""
    return within(parts) == list(parts) and not _overlaps(parts * 2, [], counts_ranges=True)[0]


def overlaps(body: Body) -> int:
    """How many of its loops could take over from an earlier one, in the middle of that one's run."""
    return _overlaps(body, [])[0]


def _overlaps(body: Body, running: list[CharSet], counts_ranges: bool = False) -> tuple[int, list[CharSet]]:
    """`running` has what each earlier loop takes, if it could have taken all the text since."""
    count = 0
    for piece in body:
        own = properties(piece.regex)
        if piece.role in ("optional", "repeat") and piece.parts:
            inner, after = _overlaps(piece.parts, running)
            count, running = count + inner, after + running
            continue
        running = [taken for taken in running if all(taken.overlaps(needed) for needed in own.required)]
        if own.longest is None or (counts_ranges and own.longest > own.shortest):
            count += overlaps(piece.parts) + any(taken.overlaps(own.first) for taken in running)
            running = [*running, own.consumed]
    return count, running


@lru_cache(maxsize=2**12)
def properties(regex: str) -> Properties:
    return properties_of(parse(regex))
