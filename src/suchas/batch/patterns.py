"""A rule for text as patterns for the compiled search."""

from collections.abc import Iterator, Mapping
from typing import Any

from suchas.datatypes.engine import TypedEngine
from suchas.records.rule import RecordRule
from suchas.regex.ast import (
    ANYTHING,
    DOT,
    EMPTY,
    LINE_START,
    Capture,
    Chars,
    Choice,
    Greed,
    Look,
    Node,
    Repeat,
    captures_in,
    concat,
    either,
    items_of,
    map_children,
    walk,
)
from suchas.regex.charset import CharSet, charset_of
from suchas.regex.groups import is_plain
from suchas.regex.parser import parse
from suchas.regex.properties import properties_of
from suchas.regex.rule import RegexRule
from suchas.regex.utf8 import Utf8Search, can_run
from suchas.text.rows.blocks import Blocks, Label
from suchas.text.rows.stream import is_by_line, is_of_rows
from suchas.text.rows.template import Cell, Template


def search_for(typed: TypedEngine, are_lines: bool = False, spans_lines: bool = False) -> Utf8Search | None:
    """With a group for each field, in their order. None if only the engine can run the rule.

    Where a record `spans_lines`, a last group is all of it.
    """
    rule = typed.engine.rule
    groups = {field: str(number) for number, field in enumerate(typed.fields, 1)}
    if typed.format.kind != "text" or (typed.flags and not (rule.is_flat or are_lines)):
        return None
    if rule.is_flat:
        patterns = [_of_a_regex(each, groups[field]) for field, each in rule.fields.items()]
    else:
        patterns = [_of_layouts(rule, {field: groups[field] for field in typed.engine.fields}, are_lines)]
    patterns += [_of_a_flag(flag.rule, groups[field]) for field, flag in typed.flags.items()]
    if not all(pattern and can_run(pattern) for pattern in patterns):
        return None
    if spans_lines:
        patterns = [pattern and Capture(pattern, str(len(groups) + 1)) for pattern in patterns]
    return Utf8Search(list(filter(None, patterns)), are_lines, spaces="" if rule.is_flat else "\xa0")


def _of_a_regex(rule: RegexRule, group: str) -> Node | None:
    if not rule.patterns:
        return concat([either([]), Capture(ANYTHING, group)])
    if not (rule.has_trees and all(map(is_plain, rule.exact_trees))):
        return None
    trees = (tree if captures_in(tree) else Capture(tree) for tree in rule.exact_trees)
    return either([_renamed(tree, iter([group])) for tree in trees])


def _of_a_flag(rule: RegexRule, group: str) -> Node | None:
    """One value settles it, so the match takes the rest of the text along."""
    pattern = _of_a_regex(rule, group)
    if pattern and all(properties_of(each).shortest for each in captures_in(pattern)):
        return concat([pattern, Repeat(ANYTHING, 0, None, Greed.POSSESSIVE)])
    return pattern


def _of_layouts(rule: RecordRule[Any, Any], groups: Mapping[str, str], are_lines: bool) -> Node | None:
    """For one layout, or for several of a line each, of which the first that fits has the line."""
    records = rule.children if is_of_rows(rule) else [rule]
    if records[1:] and not is_by_line(rule):
        return None
    options = []
    for record in records:
        region = record.region
        template = region.opening if isinstance(region, Blocks) else region
        labels = {field: own for field, own in record.fields.items() if isinstance(own, Label)}
        if not isinstance(template, Template) or record.children:
            return None
        if (
            record.fields != dict.fromkeys(template.fields, Cell()) | labels
            or labels.keys() & template.fields
        ):
            return None
        if len(set(template.fields)) < len(template.fields):
            return None
        if not RegexRule((template.regex.pattern,)).has_trees:
            return None
        own: Node | None = _renamed(parse(template.regex.pattern), map(groups.__getitem__, template.fields))
        if own and (labels or isinstance(region, Blocks)):
            own = _of_blocks(region, own, {groups[field]: each for field, each in labels.items()}, are_lines)
        if own is None:
            return None
        absent = (Capture(EMPTY, group) for field, group in groups.items() if field not in record.fields)
        options.append(concat([own, *absent]))
    return either(options)


def _of_blocks(blocks: object, opening: Node, labels: Mapping[str, Label], are_lines: bool) -> Node | None:
    """From a block's start, each label's first match is looked for. There may be none."""
    if not isinstance(blocks, Blocks) or blocks.is_heading or blocks.opening.spans_lines:
        return None
    further = blocks.skip.removesuffix(".*?")
    regexes = RegexRule((f"(?m){further}", *(each.regex.pattern for each in labels.values())))
    if not (regexes.has_trees and all(map(is_plain, regexes.trees))):
        return None
    lines, *trees = regexes.trees
    # A label must not reach into the next block, and a block must not start with an empty line.
    taken = [charset_of(node) for tree in trees for node in walk(tree) if isinstance(node, Chars)]
    if not are_lines and (
        any(each & CharSet.of("\n") for each in (*taken, properties_of(opening).first))
        or properties_of(opening).can_be_empty
    ):
        return None
    looks = []
    for group, tree in zip(labels, trees, strict=True):
        within = EMPTY if items_of(tree)[0] == LINE_START else Repeat(DOT, 0, None, Greed.LAZY)
        searched = concat([lines, within, _renamed(tree, iter([group]))])
        looks.append(Look(Choice((searched, Capture(EMPTY, group))), behind=False))
    whole = parse(f"(?m).{further and further.removesuffix('?') + '+'}.*")
    return concat([LINE_START, Look(opening, behind=False), *looks, whole])


def _renamed(node: Node, groups: Iterator[str]) -> Node:
    """With these names for its groups. An optional part that is left out empties its own."""
    if isinstance(node, Capture):
        return Capture(node.item, next(groups))
    node = map_children(node, lambda child: _renamed(child, groups))
    if isinstance(node, Repeat) and not node.low and (inner := captures_in(node)):
        return Choice((node.item, concat(Capture(EMPTY, each.name) for each in inner)))
    return node
