"""A floor under the text learner, on a part of the tasks that its weights are fitted on."""

from pathlib import Path
from random import Random

from benchmarks.suites import measured, summary, written_tasks
from suchas.text.learn import prior
from suchas.weights import read_weights

FOLDER = Path(__file__).parents[1] / "benchmarks/tasks"
SUITES = ("columns", "machines", "mixed", "people")
TASKS = [task for suite in SUITES for task in written_tasks(FOLDER / f"{suite}.jsonl")[::16]]
LEAST_F1, LEAST_WHOLLY_RIGHT = 0.9, 0.62


def is_above_the_floor(tasks):
    f1, wholly_right, *_ = summary([measured(task) for task in tasks])
    return f1 >= LEAST_F1 and wholly_right >= LEAST_WHOLLY_RIGHT


def test_three_examples_mostly_give_the_rule_that_was_meant():
    assert is_above_the_floor(TASKS)


def test_the_floor_needs_the_fitted_weights(monkeypatch):
    table = read_weights(prior.WEIGHTS)
    # The costs stay, so that the rules still fit their examples.
    names = [name for name in table if not name.startswith("cost")]
    scrambled = dict(zip(names, Random(0).sample([table[name] for name in names], len(names)), strict=True))
    monkeypatch.setattr(prior, "read_weights", lambda _: table | scrambled)
    assert not is_above_the_floor(TASKS)
