"""A rule as a program for jq 1.6 or later, which gives the same strings."""

import re
from collections.abc import Iterator

from suchas.errors import SuchasError
from suchas.regex.ast import WORD_EDGE, Look, walk
from suchas.regex.export import export_regex
from suchas.regex.properties import properties_of
from suchas.regex.rule import RegexRule
from suchas.renderings import Export
from suchas.tree.json.path import Embedded, Entries, Items, Path, Thread, Where
from suchas.tree.json.rule import JsonRule
from suchas.tree.syntax import quoted

# Each may use those above it. jq's own `.key` and `[]` are not lax, and fail on other types.
_FUNCTIONS = {
    "each": 'each: if type == "array" then .[] else . end',
    "at": "at($key): each | objects | .[$key]",
    "item": "item($place): [each][$place]",
    "entries": "entries: each | objects | to_entries | sort_by(.key)[]",
    "text": "text: each | scalars | values | tostring",
    "where": "where($key; $is): each | select(any(at($key) | text; . == $is))",
    "words": r'words: [scan("[^\\s\\x1c-\\x1f]+")] | join(" ") | select(. != "")',
}
_NOT_BLANK = r'select(test("[^\\s\\x1c-\\x1f]"))'
_NUMBERS = "jq spells a number in its own way, such as 1.5 for 1.50. It changed none of the examples' values."


def export_jq(rule: JsonRule) -> Export:
    if rule.jq_differs:
        raise SuchasError("jq would change numbers like those of the examples, as it makes 1.5 of 1.50.")
    if rule.is_html:
        raise SuchasError("It decodes HTML's entities, which jq cannot do.")
    if rule.paths[1:]:
        raise SuchasError("It has several paths, whose values jq would give in another order.")
    if not rule.paths:
        return Export(jq="empty")
    filters = list(_filters(rule.paths[0]))
    filters += "text", _NOT_BLANK if rule.keeps_spaces else "words"
    if rule.part is not None:
        filters += _part_filters(rule.part)
    used = {"each", *(code.partition("(")[0] for code in filters)}
    used |= {"at"} if "where" in used or "recurse(" in "".join(filters) else set()
    functions = [f"def {function};" for name, function in _FUNCTIONS.items() if name in used]
    return Export(jq="\n".join([*functions, " | ".join(filters)]), notes=(_NUMBERS,))


def _filters(path: Path) -> Iterator[str]:
    for step in path:
        if isinstance(step, Where):
            yield f"where({quoted(step.key)}; {quoted(step.text)})"
        elif isinstance(step, Thread):
            yield f"each | objects | recurse({' | '.join(_filters(step.keys))} | each | objects)"
        elif isinstance(step, Embedded):
            yield "each | strings | fromjson? | iterables"
        elif isinstance(step, Items) and step.skip:
            yield f"[each][{step.skip}:][]"
        elif isinstance(step, Items | Entries):
            yield "each" if isinstance(step, Items) else "entries"
        else:
            yield f"at({quoted(step)})" if isinstance(step, str) else f"item({step})"


def _part_filters(part: RegexRule) -> list[str]:
    """The dialect's flags are about lines, which a value lacks."""
    behind = (node for tree in part.trees for node in walk(tree) if isinstance(node, Look) and node.behind)
    if any(isinstance(node, Look) or node == WORD_EDGE for look in behind for node in walk(look.item)):
        raise SuchasError("Its regex looks around within a lookbehind, which jq cannot do.")
    if any(properties_of(tree).shortest == 0 for tree in part.trees):
        raise SuchasError("Its regex can match where it takes no text, which jq gets wrong.")
    pattern = re.sub(r"\A\(\?dm?\)", "", export_regex(part, "oniguruma").pattern or "")
    return [f'match({quoted(pattern)}; "g")', "first(.captures[].string | values) // .string", "words"]


def is_respelt(number: str) -> bool:
    """Whether jq 1.6, which holds a number as a double, would print it otherwise."""
    digits = number.lstrip("-")
    is_plain = re.fullmatch(r"\d+(?:\.\d*[1-9])?", digits) and not digits.startswith("0.0000")
    return not (is_plain and len(digits) <= 16 and repr(float(digits)).removesuffix(".0") == digits)
