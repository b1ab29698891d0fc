"""Whether a field's values are whole nodes, or parts that a regex cuts out: the named features of that."""

from collections.abc import Sequence
from typing import NamedTuple

from suchas.comparison import compare
from suchas.labels import Labelled
from suchas.run import Run
from suchas.training import Learned
from suchas.tree.learn.alternatives import Fit, fit
from suchas.tree.learn.features import Features, cost_of
from suchas.tree.learn.parts import learn_part
from suchas.tree.learn.tasks import Tasks
from suchas.tree.page import Page
from suchas.tree.rule import QueryRule

_SAVED, _LEFT, _FEWER = "regex: loss saved", "regex: a mistake is left", "regex: fewer queries"
# Beyond these, more says nothing more.
_MOST_SAVED, _LONGEST = 10.0, 80
_LEAST_LOSS = 2.0


class InParts(NamedTuple):
    """The reading with a regex. It is the better one if its features cost less than nothing."""

    fit: Fit
    learned: Learned[QueryRule]
    features: Features


def in_parts(tasks: Tasks, whole: Fit, run: Run, bound: float = 0.0) -> InParts | None:
    """None if it explains no more than whole nodes do, or cannot cost less than `bound`.

    A regex that is fitted to a few slips among the labels would lose good values.
    """
    task = tasks.whole
    total, missed = sum(value.count for value in task.sought), whole.missed
    if task.partial:
        # Partial labels cannot refute a regex, so it takes values that are nowhere whole to call for one.
        missed = sum(value.count for value in task.sought if not value.places)
        missed *= 2 * missed >= total
    # A page's one value may be some whole node by accident.
    if not (missed or (task.is_single and not task.partial)):
        return None
    own = {"regex: bias": 1, "regex: values missed without one, share": missed / total}
    at_best = {_SAVED: min(whole.loss - _LEAST_LOSS, _MOST_SAVED), _FEWER: len(whole.branches) > 1}
    if cost_of(own | at_best) >= bound:
        return None
    found = fit(tasks.in_parts, run)
    if not found.branches or (whole.branches and found.loss >= whole.loss):
        return None
    own[_SAVED], own[_LEFT] = min(whole.loss - found.loss, _MOST_SAVED), found.missed > 0
    own["regex: further queries"] = len(found.branches) > 1
    own[_FEWER] = len(found.branches) < len(whole.branches)
    if cost_of(own) >= bound:
        return None
    kept = tasks.start and tasks.start.part and QueryRule(found.queries, tasks.start.part)
    if kept and not mistakes(kept, tasks.labels):
        return InParts(found, Learned(kept), own)
    learned = learn_part(tasks.in_parts, found.queries, tasks.labels, run)
    own[_LEFT] = (left := mistakes(learned.rule, tasks.labels)) > 0
    own["regex: length"] = min(len(str(learned.rule.part)), _LONGEST) / 20
    if left and whole.branches and left >= mistakes(QueryRule(whole.queries), tasks.labels):
        return None
    return InParts(found, learned, own) if cost_of(own) < bound else None


def mistakes(rule: QueryRule, labels: Sequence[Labelled[Page]]) -> int:
    scores = (compare(labelled, labelled.index.region.matches({"": rule})).score for labelled in labels)
    return sum(score.extra + score.missed for score in scores)
