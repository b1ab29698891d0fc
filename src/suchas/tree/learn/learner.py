"""The default method for HTML and XML: from a field's labels to its rule, its rivals and its doubts."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from math import log

from msgspec.structs import replace

from suchas.comparison import compare, compare_rows
from suchas.records.learner import in_one_region
from suchas.records.rows import texts_of
from suchas.run import Run
from suchas.training import Learned, Solution, TrainingSet
from suchas.tree.engine import PageRegion, TreeEngine
from suchas.tree.learn.alternatives import Fit, fit
from suchas.tree.learn.counterparts import odd_ones
from suchas.tree.learn.features import chances_of
from suchas.tree.learn.forest import bits, forest_of, members
from suchas.tree.learn.lookalikes import goes_by_order
from suchas.tree.learn.lxml_trial import lxml_differences
from suchas.tree.learn.record_rules import in_records
from suchas.tree.learn.remarks import doubts_of_cuts, without_remarks
from suchas.tree.learn.rivals import rivals_of
from suchas.tree.learn.tasks import Tasks
from suchas.tree.learn.whole_or_part import in_parts, mistakes
from suchas.tree.nodes import MAIN
from suchas.tree.page import Page
from suchas.tree.rule import QueryRule

_RIVAL_PATTERNS = 3
_MOST_OTHERS = 8


def learn(training: TrainingSet[Page], run: Run, observe: Callable[[Tasks], object] = id) -> Solution:
    """`observe` is shown what each field is learned from, which is how the weights are fitted."""
    labels = training.labels
    everything = [labelled for by_page in labels.values() for labelled in by_page]
    forest = forest_of(list(dict.fromkeys(labelled.document for labelled in everything)))
    data = dict.fromkeys(value.text for labelled in everything for value in labelled.wanted)
    done = count()
    firsts = {name: Tasks(forest, name, by_page, data).first_places() for name, by_page in labels.items()}
    rules = TreeEngine(training.format, training.start).rules if training.start else {}
    start = {name: rule for name, rule in rules.items() if isinstance(rule, QueryRule) and name in labels}
    # Where no field fails, the rows do, and any field may be the cause.
    failing = {name for name in labels if name not in start or mistakes(start[name], labels[name])}

    def learn_field(tasks: Tasks) -> Learned[QueryRule]:
        run.on_progress(f"Learning {tasks.field}", min(next(done), len(labels) - 1), len(labels))
        tasks.others = [places for name, places in firsts.items() if name != tasks.field][:_MOST_OTHERS]
        tasks.start = start.get(tasks.field)
        observe(tasks)
        learned = _learn_field(tasks, run)
        if tasks.start is None or tasks.field in failing or not failing:
            return learned
        return Learned(tasks.start, (learned.rule, *learned.rivals), chances=(0, *learned.odds()))

    framed = None if training.by_field else in_records(training, forest, data, learn_field, run)
    if framed and not _faults(training, framed):
        return framed
    learned = {field: learn_field(Tasks(forest, field, by_page, data)) for field, by_page in labels.items()}
    solutions = filter(None, (framed, in_one_region(training, learned)))
    return min(solutions, key=partial(_faults, training))


def _faults(training: TrainingSet[Page], solution: Solution) -> int:
    """The labelled rows that it misses, and its mistakes in each field."""
    engine = TreeEngine(training.format, solution.rule)
    faults = 0
    for example in training.examples:
        whole = PageRegion(example.index.document).dealt(engine.rules)
        for field, labelled in example.labels.items():
            found = compare(labelled, whole.matches({field: None}))
            # The rows say whether a value that is found once serves for all that list it.
            found = found.given_right_rows() if example.records else found
            faults += len(found.extra) + len(found.missed)
        if example.records:
            rows = map(texts_of, engine.rows(example.index.region))
            faults += compare_rows(example.records, rows, partial=True).missed
    return faults


def _learn_field(tasks: Tasks, run: Run) -> Learned[QueryRule]:
    if not tasks.whole.sought:
        return Learned(QueryRule(()), doubts=("No example has a value for this field.",))
    whole = fit(tasks.whole, run)
    best, learned, _ = in_parts(tasks, whole, run) or (whole, Learned(QueryRule(whole.queries)), {})
    queries = best.queries
    if learned.rule.part is None:
        learned = _without_remarks(tasks, learned.rule)
    rivals = rivals_of(best)
    loss = best.branches[0].loss if best.branches else 0.0
    parts = learned.rivals[:_RIVAL_PATTERNS]
    losses = [loss + log(learned.odds()[0] / each) for each in learned.odds()[: len(parts) + 1]]
    return Learned(
        replace(learned.rule, queries=queries, lxml_differs=lxml_differences(queries, tasks.indexes)),
        (*parts, *(replace(learned.rule, queries=other) for other in rivals)),
        (*learned.doubts, *_doubts(tasks, best)),
        chances=chances_of([*losses, *rivals.values()], "query"),
    )


def _without_remarks(tasks: Tasks, rule: QueryRule) -> Learned[QueryRule]:
    def values(rule: QueryRule) -> Iterator[str]:
        return (hit.value for one in tasks.labels if one.partial for hit in rule.hits(one.document))

    uncut = QueryRule(tuple(replace(q, attribute=None) if q.attribute == MAIN else q for q in rule.queries))
    rule = replace(rule, part=without_remarks([value.text for value in tasks.whole.sought], values(rule)))
    is_shown = rule == uncut or mistakes(uncut, tasks.labels)
    return Learned(rule, doubts=() if is_shown else doubts_of_cuts(values(uncut), values(rule)))


def _left_out_by_position(tasks: Tasks, found: Fit) -> int:
    """How many items like the labelled ones give no value, if the queries go by the order of nodes."""
    task = tasks.whole
    if task.partial or not any(map(goes_by_order, found.branches)):
        return 0
    if task.frame or not (frame := tasks.as_list(task.complete)):
        return task.frame.left_out if task.frame else 0
    clues, goal = found.branches[0].clues, found.branches[0].search.goal
    usual = clues.candidates & frame.slots.inside & ~odd_ones(clues, goal.wanted, frame)
    left = (
        usual
        & goal.wrong
        & ~frame.given
        & ~bits(n for q in found.queries for n in members(task.forest.select(q)))
    )
    # Someone who skipped the first of a list meant the one that they gave.
    return (
        frame.slots.filled(left) if task.forest.only(left | usual & goal.wanted, "first") & goal.wanted else 0
    )


def _doubts(tasks: Tasks, found: Fit) -> Iterator[str]:
    count = _left_out_by_position(tasks, found)
    if count == 1:
        yield "This rule leaves out 1 look-alike only by its position; use --partial to get it."
    elif count:
        yield f"This rule leaves out {count} look-alikes only by their position; use --partial to get them."
