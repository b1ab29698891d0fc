r"""A rule for RE2 and Rust, which have no lookaround, no possessive repeat and not Python's `\b`.

A guard is dropped where it is idle, and otherwise consumed. The result is used only if it is proved to
extract the same from every text.
"""

from collections.abc import Sequence

from suchas.errors import SuchasError
from suchas.regex.ast import EMPTY, Node, map_children
from suchas.regex.export.consuming import arrangements, consumed, guards_in
from suchas.regex.export.equivalence import FULL_EFFORT, SMALL_EFFORT, compare, spans, uncounted
from suchas.regex.export.rewriting import as_greedy
from suchas.regex.printer import PYTHON

_OTHER_TARGETS = "Export it to python, pcre, java, javascript or dotnet."


def without_lookaround(branches: list[Node], effort: int = FULL_EFFORT) -> list[Node]:
    """Branches that provably extract the same. Raises `SuchasError`, with a text that differs if it can."""
    greedy = [as_greedy(branch) for branch in branches]
    nearest = [consumed(_without_idle_guards(branch)) for branch in greedy]
    if guard := next((guard for branch in nearest for guard in guards_in(branch)), None):
        raise SuchasError(f"That engine has nothing like {PYTHON.node(guard)} there. {_OTHER_TARGETS}")
    counterexamples: list[str] = []
    for candidate in arrangements(nearest):
        if any(spans(branches, text) != spans(candidate, text) for text in counterexamples):
            continue
        proved, counterexample = compare(branches, candidate, effort)
        if proved:
            return candidate
        if counterexample is None:
            break
        counterexamples.append(counterexample)
    lacking = (
        r"no lookaround and a different \b" if greedy == branches else "no possessive repeat or lookaround"
    )
    reason = _difference(branches, nearest, counterexamples)
    raise SuchasError(f"That engine has {lacking}. {reason} {_OTHER_TARGETS}")


def _without_idle_guards(branch: Node) -> Node:
    """Judged cheaply, on the branch alone. The proof of the whole rule has the last word."""
    for guard in dict.fromkeys(guards_in(branch)):
        fewer = _without(branch, guard)
        if compare([uncounted(branch)], [uncounted(fewer)], SMALL_EFFORT).proved:
            branch = fewer
    return branch


def _without(node: Node, guard: Node) -> Node:
    return EMPTY if node == guard else map_children(node, lambda child: _without(child, guard))


def _difference(rule: Sequence[Node], nearest: Sequence[Node], counterexamples: list[str]) -> str:
    regex = "|".join(map(PYTHON.node, nearest))
    if not counterexamples:
        return f"The nearest regex is {regex}, and suchas could not prove that it always extracts the same."
    text = counterexamples[0]
    return f"In {text!r} the rule finds {_found(rule, text)}, but {regex} finds {_found(nearest, text)}."


def _found(branches: Sequence[Node], text: str) -> str:
    return (
        " and ".join(f"{text[start:end]!r} at {start}" for start, end in spans(branches, text)) or "nothing"
    )
