"""A rule in other regex engines. It extracts there exactly what it does in Python's `re`, or is refused.

`rewrites` takes out what engines read differently, `lookaround` what RE2 and Rust lack, and `dialects` spell
the rest. A rewrite that is not right for every pattern is kept only where `equivalence` proves it.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from suchas.errors import SuchasError
from suchas.regex.ast import Look, Node, captures_in
from suchas.regex.export import dialects
from suchas.regex.export.dotnet import Dotnet
from suchas.regex.export.equivalence import SMALL_EFFORT, compare
from suchas.regex.export.lookaround import without_lookaround
from suchas.regex.export.rewrites import as_greedy, has_capture, merged, plain_branches, without_empty_value
from suchas.regex.groups import is_plain, is_zero_width, parts_of
from suchas.regex.optimizer import one_sided_word_edges
from suchas.regex.parser import checked, parse
from suchas.regex.properties import properties_of
from suchas.regex.rule import RegexRule
from suchas.renderings import Export

WITHOUT_LOOKAROUND = ("re2", "rust")
_PRINTERS: dict[str, type[dialects.Python]] = {
    "python": dialects.Python,
    "pcre": dialects.Pcre,
    "java": dialects.Java,
    "oniguruma": dialects.Oniguruma,
    "javascript": dialects.JavaScript,
    "dotnet": Dotnet,
    "re2": dialects.Re2,
    "rust": dialects.Rust,
}


def export_regex(rule: RegexRule, target: str) -> Export:
    if target == "python" and (export := _as_written(rule)):
        return export
    is_portable = target in WITHOUT_LOOKAROUND and _is_portable(rule)
    shown = f"In printable ASCII text, {rule} finds the same there."
    try:
        branches = _branches_for(rule.exact_trees, target, rule.natural)
    except SuchasError as error:
        raise SuchasError(f"{error} {shown}" if is_portable else str(error)) from None
    if all(map(is_plain, branches)) and not dialects.ends_with_a_skip(branches):
        branches = _if_proved(branches, [without_empty_value(branch) for branch in branches])
        if has_capture(branches):
            branches = _if_proved(branches, [merged(branches)])
        if target == "pcre":
            branches = _if_proved(branches, [_looking_ahead(branch) for branch in branches])
    export = _PRINTERS[target]().export(branches)
    is_long = len(str(export)) > 2 * len(str(rule))
    return replace(export, notes=(*export.notes, shown)) if is_portable and is_long else export


def _is_portable(rule: RegexRule) -> bool:
    """Whether it is a learned regex that RE2 and Rust read as `re` does, but for Unicode and line ends."""
    is_foreign = re.search(r"\(\?<?[=!]|\\Z|[*+?}]\+", str(rule)) is not None
    return rule.natural and not is_foreign and all(properties_of(tree).shortest for tree in rule.trees)


def export_row(regex: str, target: str) -> Export:
    """A regex whose groups are the fields of a row, each with a name. They keep those."""
    tree = parse(regex)
    names = [capture.name for capture in captures_in(tree)]
    branches = [parts_of(branch).captured() for branch in _branches_for([tree], target, False)]
    if len(branches) != 1 or len(captures_in(branches[0])) != len(names):
        raise SuchasError("It would take several alternatives there, and a group's name can stand only once.")
    return _PRINTERS[target](names).export(branches)


def _as_written(rule: RegexRule) -> Export | None:
    """A single regex that means what `re` means, if there is nothing to tidy or no other way to spell it."""
    if rule.natural or len(rule.patterns) != 1:
        return None
    [regex] = rule.patterns
    try:
        branches = plain_branches(rule.trees)
    except SuchasError:
        value = (
            f"the group named {rule.group}" if rule.group else "the first group that took part, or the match"
        )
        return Export(regex, notes=(f"The value is {value}. Skip an empty one.",))
    [tree] = rule.trees
    is_simple = is_plain(tree) and checked(regex).groups == len(captures_in(tree)) and regex == regex.strip()
    if not is_simple or branches != [tree] or properties_of(parts_of(tree).value).can_be_empty:
        return None
    return replace(dialects.Python().export(branches), pattern=regex)


def _branches_for(trees: Sequence[Node], target: str, is_natural: bool) -> list[Node]:
    branches = plain_branches(trees)
    if target != "python" or is_natural:
        branches = [one_sided_word_edges(branch) for branch in branches]
    if target in ("javascript", "dotnet"):
        return _if_proved(branches, [as_greedy(branch) for branch in branches])
    return without_lookaround(branches) if target in WITHOUT_LOOKAROUND else branches


def _if_proved(branches: list[Node], plainer: list[Node]) -> list[Node]:
    """Both are fine to export, so the plainer is not worth a long wait."""
    return plainer if compare(branches, plainer, SMALL_EFFORT).proved else branches


def _looking_ahead(branch: Node) -> Node:
    """The branch with its match ending where its value does, which PCRE2 can then print without a group."""
    parts = parts_of(branch)
    return branch if is_zero_width(parts.after) else parts._replace(after=Look(parts.after, False)).branch()
