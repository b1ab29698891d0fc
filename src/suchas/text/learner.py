"""The default method for text: a rule for whole rows where the text has rows, and else a regex for each field."""

from collections.abc import Sequence

from msgspec.structs import replace

from suchas.regex.rule import RegexRule
from suchas.run import Run
from suchas.text.rows.learn.learner import ranked_rules
from suchas.text.rows.learn.placement import Row, placed_rows
from suchas.training import Learned, Solution, TrainingSet

_MOST_RIVALS = 6


def learn(training: TrainingSet[str], run: Run) -> Solution:
    rows = placed_rows(training.examples) if _may_have_rows(training) else None
    if rows and _are_laid_out(rows) and (rules := ranked_rules(training, rows)):
        found = {name for own in rows for row in own for name in row.cells}
        nothing = Learned(RegexRule(()), doubts=("No example has a value for it, so it extracts nothing.",))
        empty = {name: nothing for name in training.labels if name not in found}
        best, *rivals = (replace(rule, fields=dict.fromkeys(empty, nothing.rule)) for rule in rules)
        return Solution(best, empty)
    from suchas.text.learn.learner import learn as learn_each_field

    return learn_each_field(training, run)


def _may_have_rows(training: TrainingSet[str]) -> bool:
    values = [labelled.wanted for own in training.labels.values() for labelled in own]
    if any("\n" in value.text for own in values for value in own):
        return True
    if all(example.is_one_line for example in training.examples):
        return sum(any(labelled.wanted for labelled in own) for own in training.labels.values()) > 1 and all(
            len(own) <= 1 for own in values
        )
    return any(len(own) > 1 for own in values)


def _are_laid_out(rows: Sequence[Sequence[Row]]) -> bool:
    return True
