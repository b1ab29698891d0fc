"""The default method for text, a field at a time."""

from collections.abc import Sequence

from suchas.labels import Labelled
from suchas.records.learner import in_one_region
from suchas.regex.rule import RegexRule
from suchas.run import Run
from suchas.text.corpus import Corpus
from suchas.text.learn.doubts import doubts_about
from suchas.text.learn.fitness import Judge
from suchas.text.learn.lists import with_rest_of_list
from suchas.text.learn.strategy import Covering
from suchas.training import Learned, Solution, TrainingSet


def learn(training: TrainingSet[str], run: Run) -> Solution:
    learned = run.map("Learning", _learn_job, list(training.labels.items()), holds_the_gil=True)
    return in_one_region(training, dict(zip(training.labels, learned, strict=True)))


def learn_field(field: str, examples: Sequence[Labelled[str]], run: Run) -> Learned[RegexRule]:
    learned = _learn_as_labelled(field, examples, run)
    if any(example.unwanted for example in examples) or not any(example.partial for example in examples):
        return learned
    taken = [list(learned.rule.spans(example.document)) for example in examples]
    longer = list(map(with_rest_of_list, examples, taken))
    took_no_more = all(
        len(spans) <= len(example.wanted) for spans, example in zip(taken, examples, strict=True)
    )
    return _learn_as_labelled(field, longer, run) if took_no_more and longer != list(examples) else learned


def _learn_as_labelled(field: str, examples: Sequence[Labelled[str]], run: Run) -> Learned[RegexRule]:
    corpus = Corpus(field, examples)
    if not corpus.demands:
        return Learned(RegexRule(()), doubts=("No example has a value for it, so it extracts nothing.",))
    judge = Judge(corpus)
    covering = Covering(judge, run, f"Learning {field}")
    best, *others = covering.ranked_rules() or [()]
    rule, *rivals = (
        RegexRule.of(map(judge.bench.pattern, branches))
        for branches in (best, *covering.variants(best), *others)
    )
    return Learned(rule, tuple(dict.fromkeys(rivals)), doubts_about(rule, corpus))


def _learn_job(job: tuple[str, Sequence[Labelled[str]]], run: Run) -> Learned[RegexRule]:
    return learn_field(*job, run)
