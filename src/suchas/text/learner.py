"""The default method for text: a rule for whole rows where the text has rows, else a regex a field."""

from msgspec.structs import replace

from suchas.regex.rule import RegexRule
from suchas.run import Run
from suchas.text.rows.learn.learner import ranked_rules
from suchas.training import Learned, Solution, TrainingSet


def learn(training: TrainingSet[str], run: Run) -> Solution:
    if not training.by_field and (ranked := ranked_rules(training)):
        rules, chances = zip(*ranked, strict=True)
        found = {name for _, record in rules[0].walk() for name in record.fields}
        nothing = Learned(RegexRule(()), doubts=("No example has a value for it, so it extracts nothing.",))
        empty = {name: nothing for name in training.labels if name not in found}
        best, *rivals = (replace(rule, fields=dict.fromkeys(empty, nothing.rule)) for rule in rules)
        return Solution(best, empty, tuple(rivals), chances)
    from suchas.text.learn.learner import learn as learn_each_field

    return learn_each_field(training, run)
