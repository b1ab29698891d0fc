"""The default method for text, a field at a time."""

import re
from collections.abc import Sequence
from contextlib import suppress
from math import exp
from typing import NamedTuple

from suchas.errors import SuchasError
from suchas.io.documents import read_text
from suchas.labels import Labelled
from suchas.records.learner import in_one_region
from suchas.regex.rule import Kind, RegexRule
from suchas.run import Run
from suchas.text.kinds import meaning_of
from suchas.text.learn.branch import Branch, Rule, regex_for
from suchas.text.learn.contexts import Context
from suchas.text.learn.doubts import doubts_about
from suchas.text.learn.evidence import Evidence
from suchas.text.learn.fitness import Judge
from suchas.text.learn.lists import with_rest_of_list
from suchas.text.learn.pieces import KIND_ROLES, Piece, compiled, within
from suchas.text.learn.reading import as_written
from suchas.text.learn.start import branches_of
from suchas.text.learn.strategy import Covering
from suchas.training import Learned, Solution, TrainingSet

_MOST_RULES = 30
_MOST_DOCUMENTS = 60
_MOST_ROUNDS = 3
_FEW_BRANCHES = 3
_LAST_CURRENCY = re.compile(r"(?:\\\$|[€£¥₹]|\[\$€£¥₹\]) [*?]$")


class Hints(NamedTuple):
    """What is known of a field besides its labels."""

    start: RegexRule | None = None
    type: str = "text"
    documents: Sequence[str] = ()


def learn(training: TrainingSet[str], run: Run) -> Solution:
    starts = training.start.fields if training.start else {}
    documents = []
    for _, document in training.documents[:: 1 + len(training.documents) // _MOST_DOCUMENTS]:
        # One that cannot be read is reported when the rule is applied.
        with suppress(SuchasError):
            documents.append(read_text(document))
    jobs = [
        (field, examples, Hints(starts.get(field), training.types.get(field, "text"), documents))
        for field, examples in training.labels.items()
    ]
    learned = run.map("Learning", _learn_job, jobs, holds_the_gil=True)
    return in_one_region(training, dict(zip(training.labels, learned, strict=True)))


def learn_field(
    field: str, examples: Sequence[Labelled[str]], run: Run, hints: Hints | None = None
) -> Learned[RegexRule]:
    hints = hints or Hints()
    learned = _learn_as_labelled(field, examples, run, hints)
    if any(example.unwanted for example in examples) or not any(example.partial for example in examples):
        return learned
    longer = [with_rest_of_list(example, list(learned.rule.spans(example.document))) for example in examples]
    return learned if longer == list(examples) else _learn_as_labelled(field, longer, run, hints)


def _learn_as_labelled(
    field: str, examples: Sequence[Labelled[str]], run: Run, hints: Hints
) -> Learned[RegexRule]:
    evidence = Evidence(field, examples, hints.type)
    if not evidence.demands:
        return Learned(RegexRule(()), doubts=("No example has a value for it, so it extracts nothing.",))
    start = branches_of(hints.start, evidence.kinds) if hints.start else ()
    if start:
        evidence.take_in_strays(compiled(regex_for(start)))
    for _ in range(_MOST_ROUNDS):
        judge = Judge(evidence, start, hints.documents)
        if start and judge.fits(start):
            # The caller keeps such a start, and needs rivals that owe nothing to it.
            judge = Judge(evidence, (), hints.documents)
        covering = Covering(judge, run)
        ranked = covering.ranked_rules()[:_MOST_RULES]
        if not ranked:
            return Learned(RegexRule(()))
        # A rule of many branches took long to find, and a further round would only trade its errors.
        is_final = run.should_stop() or len(ranked[0]) > _FEW_BRANCHES
        if is_final or not evidence.take_in_strays(compiled(regex_for(ranked[0]))):
            break
    rule, *rivals = (regex_rule(_with_debits(one, judge) if hints.type == "text" else one) for one in ranked)
    odds = [exp(covering.scores[one] - covering.scores[ranked[0]]) for one in ranked]
    chances = tuple(one / sum(odds) for one in odds)
    return Learned(rule, tuple(rivals), doubts_about(rule, examples), chances=chances)


def _with_debits(rule: Rule, judge: Judge) -> Rule:
    """Text labelled `4.50` of `$4.50` would lose the minus of `-$4.00`. Such an amount is taken whole."""
    debits = []
    for left, body, right in rule:
        if body[0].role == "number" and (currency := _LAST_CURRENCY.search(left.regex)):
            label = left.regex[: currency.start()].removeprefix(r"\B")
            before = left._replace(regex=label) if label else Context(r"\B", "guard")
            debits.append(Branch(before, (Piece("-" + currency[0], "sign"), *body), right))
    longer = (*debits, *rule)
    return longer if judge.errors(longer) == judge.errors(rule) else rule


def regex_rule(rule: Rule) -> RegexRule:
    pieces = dict.fromkeys(piece for branch in rule for piece in within(branch.body))
    named = (piece for piece in pieces if piece.role in KIND_ROLES)
    kinds = (Kind(as_written(p.regex), meaning_of(p.detail.partition(",")[0], p.regex)) for p in named)
    return RegexRule(
        tuple(dict.fromkeys(as_written(b.pattern()) for b in rule)), natural=True, kinds=tuple(kinds)
    )


def _learn_job(job: tuple[str, Sequence[Labelled[str]], Hints], run: Run) -> Learned[RegexRule]:
    field, examples, hints = job
    return learn_field(field, examples, run, hints)
