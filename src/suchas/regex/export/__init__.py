"""A rule in other regex engines. It extracts there exactly what it does in Python's `re`, or is refused.

`rewrites` takes out what engines read differently, `lookaround` what RE2 and Rust lack, and `dialects` spell
the rest. A rewrite that is not right for every pattern is kept only where `equivalence` proves it.
"""

from collections.abc import Sequence

from suchas.errors import SuchasError
from suchas.regex.ast import Look, Node
from suchas.regex.export import dialects
from suchas.regex.export.dotnet import Dotnet
from suchas.regex.export.equivalence import SMALL_EFFORT, compare
from suchas.regex.export.lookaround import without_lookaround
from suchas.regex.export.rewrites import (
    Parts,
    as_greedy,
    choice,
    has_capture,
    is_zero_width,
    one_sided_word_edges,
    parts_of,
    plain_branches,
    without_empty_value,
)
from suchas.regex.rule import RegexRule
from suchas.renderings import Export

_PRINTERS: dict[str, type[dialects.Python]] = {
    "python": dialects.Python,
    "pcre": dialects.Pcre,
    "java": dialects.Java,
    "javascript": dialects.JavaScript,
    "dotnet": Dotnet,
    "re2": dialects.Re2,
    "rust": dialects.Rust,
}


def export_regex(rule: RegexRule, target: str) -> Export:
    branches = _branches_for(rule, target)
    branches = _if_proved(branches, [without_empty_value(branch) for branch in branches])
    if has_capture(branches):
        branches = _if_proved(branches, [_merged(branches)])
    if target == "pcre":
        branches = _if_proved(branches, [_looking_ahead(branch) for branch in branches])
    return _PRINTERS[target]().export(branches)


def is_exportable(rule: RegexRule, target: str) -> bool:
    """Whether `export_regex` gives an export, without the proofs that only tidy it."""
    try:
        _PRINTERS[target]().export(_branches_for(rule, target))
    except SuchasError:
        return False
    return True


def _branches_for(rule: RegexRule, target: str) -> list[Node]:
    branches = plain_branches(rule.trees)
    if target != "python":
        branches = [one_sided_word_edges(branch) for branch in branches]
    if target in ("javascript", "dotnet"):
        return _if_proved(branches, [as_greedy(branch) for branch in branches])
    return without_lookaround(branches) if target in ("re2", "rust") else branches


def _if_proved(branches: list[Node], plainer: list[Node]) -> list[Node]:
    """Both are fine to export, so the plainer is not worth a long wait."""
    return plainer if compare(branches, plainer, SMALL_EFFORT).proved else branches


def _merged(branches: Sequence[Node]) -> Node:
    """All the branches around one group, which is the same only if their parts can't be mixed."""
    return Parts(*map(choice, zip(*map(parts_of, branches), strict=True))).branch()


def _looking_ahead(branch: Node) -> Node:
    """The branch with its match ending where its value does, which PCRE2 can then print without a group."""
    parts = parts_of(branch)
    return branch if is_zero_width(parts.after) else parts._replace(after=Look(parts.after, False)).branch()
