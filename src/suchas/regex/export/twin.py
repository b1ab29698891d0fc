"""For a learner: in place of a rule that RE2 and Rust can't run, a near-identical one that they can."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeGuard

from suchas.errors import SuchasError
from suchas.regex.ast import EMPTY, WORD_EDGE, Chars, Look, Node, Repeat, map_children, walk
from suchas.regex.export.code_points import code_points, outermost
from suchas.regex.export.consuming import arrangements, consumed, guards_in, with_word_end
from suchas.regex.export.equivalence import SMALL_EFFORT
from suchas.regex.export.lookless import without_lookaround
from suchas.regex.export.printers import Rust, word_classes
from suchas.regex.export.rewriting import Parts, is_zero_width, one_sided_word_edges, parts_of
from suchas.regex.rule import RegexRule

_SEPARATORS = (" ", ",", ", ", ";", "\t", "\n", "\r\n")
_VALUES_LISTED = 25
_MANY_VALUES = 10
_GROWTH_A_BRANCH = 12
_REACH = 80
_LONGEST_WORD_RUN = 180

_Expected = dict[str, list[tuple[int, int]]]


def portable_twin(rule: RegexRule, texts: Sequence[str]) -> RegexRule:
    r"""The rule with the fewest changes that let it export, if no likely text tells the two apart.

    Likely texts are the given ones, and their values listed or run together. So `\b\d{5}\b` stays: consuming
    a `\b` would miss a value in `12345 67890`, and dropping it would find one in `1234567890`. Context may
    always be consumed, but a guard is only touched where many values have had no need of it.
    """
    if _exports(rule):
        return rule
    expected = {text: list(rule.spans(text)) for text in (*_variations(rule, texts), *texts)}
    steps: list[Callable[[Node], Node]] = [_spell_out_word_end, _consume_left_context, _consume_right_context]
    if sum(len(expected[text]) for text in texts) >= _MANY_VALUES:
        steps += [_shorten_word_runs, _drop_right_guard, _drop_left_guard, consumed]
    branches, twin = list(rule.trees), rule
    longest = len(str(rule)) + _GROWTH_A_BRANCH * len(branches)
    for step in steps:
        before = twin
        for index, branch in enumerate(branches):
            trial = [*branches[:index], step(branch), *branches[index + 1 :]]
            if trial != branches and (agreeing := _agreeing(trial, expected)):
                branches, twin = trial, agreeing
        if twin != before and len(str(twin)) <= longest and _exports(twin):
            return twin
    return rule


def _exports(rule: RegexRule) -> bool:
    try:
        Rust().regex(without_lookaround([one_sided_word_edges(tree) for tree in rule.trees], SMALL_EFFORT))
    except SuchasError:
        return False
    return True


def _variations(rule: RegexRule, texts: Sequence[str]) -> Iterator[str]:
    places = ((text, *span) for text in texts for span in rule.spans(text))
    for text, start, end in islice(places, _VALUES_LISTED):
        value = text[start:end]
        # Only a bare number, a word, or a code of one form is likely to turn up inside a longer token.
        is_token = value.isdigit() or value.isalpha() or (len(rule.patterns) == 1 and " " not in value)
        for separator in (*_SEPARATORS, "") if is_token else _SEPARATORS:
            yield text[max(start - _REACH, 0) : end] + separator + text[start : end + _REACH]


def _spell_out_word_end(branch: Node) -> Node:
    r"""`\S+\b` as `\S*\w`."""
    before, value, after = parts_of(branch)
    spelt = with_word_end(value, behind=False) if after == WORD_EDGE else value
    return branch if spelt == value else Parts(before, spelt, EMPTY).branch()


def _consume_left_context(branch: Node) -> Node:
    parts = parts_of(branch)
    return parts._replace(before=parts.before.item).branch() if _is_context(parts.before) else branch


def _consume_right_context(branch: Node) -> Node:
    parts = parts_of(branch)
    return parts._replace(after=parts.after.item).branch() if _is_context(parts.after) else branch


def _is_context(side: Node) -> TypeGuard[Look]:
    return isinstance(side, Look) and not side.negated


def _shorten_word_runs(node: Node) -> Node:
    r"""Rust refuses a regex that repeats `\w` too often."""
    if isinstance(node, Repeat) and word_classes(node.item) == 1 and node.low < _LONGEST_WORD_RUN:
        return Repeat(node.item, node.low, node.high and min(node.high, _LONGEST_WORD_RUN), node.greed)
    return map_children(node, _shorten_word_runs)


def _drop_right_guard(branch: Node) -> Node:
    parts = parts_of(branch)
    return parts._replace(after=EMPTY).branch() if any(guards_in(parts.after)) else branch


def _drop_left_guard(branch: Node) -> Node:
    parts = parts_of(branch)
    is_idle = (
        is_zero_width(parts.before)
        and any(guards_in(parts.before))
        and not _may_restart_in_a_loop(parts.value)
    )
    return parts._replace(before=EMPTY).branch() if is_idle else branch


def _may_restart_in_a_loop(value: Node) -> bool:
    """If so, its left context may be what keeps `re` linear."""
    loops = (node for node in walk(value) if isinstance(node, Repeat) and node.high is None)
    first = outermost(value, last=False)
    return any(isinstance(part, Chars) and code_points(part) & first for loop in loops for part in walk(loop))


def _agreeing(branches: list[Node], expected: _Expected) -> RegexRule | None:
    for rule in map(RegexRule.of, arrangements(branches)):
        if all(list(rule.spans(text)) == spans for text, spans in expected.items()):
            return rule
    return None
