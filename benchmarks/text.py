"""The default text learner on all text tasks: quality, time and length."""

import time
from collections.abc import Sequence
from statistics import mean, median
from typing import NamedTuple

import suchas
from benchmarks import protocol
from benchmarks.protocol import SPLITS, Setting, table
from suchas import Example
from suchas.regex.rule import RegexRule

SIZES = (4, 10, 25, 100)
HARDEST = 6
KEPT_ASIDE = ("bills_date", "de_statute", "log_hdfs_block", "log_mac_ip", "receipt_date", "web_href")


class Result(NamedTuple):
    f1: float
    seconds: float
    rule: RegexRule


def tables(setting: Setting) -> str:
    tasks = protocol.text_tasks(setting.data)
    suchas.learn([Example("compile 1 first", {"value": "1"})])
    by_size = {
        size: {task: [measured(*split) for split in _splits(setting, task, size)] for task in tasks}
        for size in SIZES
    }
    model = {
        (each["suite"], each["task"]): each["f1"]
        for each in protocol.json_lines(setting.data / "model-written.jsonl")
    }

    def row(name: str, chosen: Sequence[str], splits: int = SPLITS) -> list[object]:
        return [name, *(mean(r.f1 for t in chosen for r in by_size[size][t][:splits]) for size in SIZES)]

    def model_f1(size: int) -> float | str:
        scores = [model.get((f"text, {size} values, split 0", task)) for task in tasks]
        return "" if None in scores else mean(scores)

    seconds = [[mean(r.seconds for r in results) for results in by_size[size].values()] for size in SIZES]
    lengths = [[len(str(r.rule)) for results in by_size[size].values() for r in results] for size in SIZES]
    hardest = sorted(tasks, key=lambda task: row(task, [task])[3])[:HARDEST]
    rows = [
        row(f"**Mean F1, {len(tasks)} tasks**", tasks),
        row("The six kept out of the fit", KEPT_ASIDE),
        row("First split alone", tasks, splits=1),
        ["A language model's regex, first split", *map(model_f1, SIZES)],
        *(row(f"`{task}`", [task]) for task in hardest),
        ["CPU s, median task; slowest", *(f"{median(each):.2f}; {max(each):.1f}" for each in seconds)],
        ["Median length of the regex", *(round(median(each)) for each in lengths)],
    ]
    worst = _worst_case([results[0].rule for results in by_size[25].values()], setting, tasks)
    return f"{table(['Values shown', *SIZES], rows)}\n\n{worst}"


def measured(train: Sequence[Example], test: Sequence[Example], **options: object) -> Result:
    """F1 on exact spans, and the CPU time of learning with one worker."""
    started = time.process_time()
    [rule] = suchas.learn(train, workers=1, progress=False, **options).rules.values()
    seconds = time.process_time() - started
    return Result(span_f1([rule.spans(example.document) for example in test], test), seconds, rule)


def span_f1(extracted, test: Sequence[Example]) -> float:
    found = {(number, *span) for number, spans in enumerate(extracted) for span in spans}
    wanted = {
        (number, value.start, value.start + len(value.text))
        for number, example in enumerate(test)
        for values in example.fields.values()
        for value in values
    }
    return 2 * len(found & wanted) / (len(found) + len(wanted)) if found or wanted else 1.0


def _splits(setting: Setting, task: str, values: int) -> list[tuple[list[Example], list[Example]]]:
    examples = protocol.text_task(setting.data, task)
    return [protocol.split_by_values(examples, split, values) for split in range(SPLITS)]


def _worst_case(rules: Sequence[RegexRule], setting: Setting, tasks: Sequence[str]) -> str:
    """Runs of one character or token, and of a task's own values with their last character cut off."""

    def seconds(rule: RegexRule, unit: str, size: int) -> float:
        text, started = unit * (size // len(unit)), time.process_time()
        rule.values(text)
        return time.process_time() - started

    trials = []
    for rule, task in zip(rules, tasks, strict=True):
        example = next(e for e in protocol.text_task(setting.data, task) if any(e.fields.values()))
        _, start, _ = value = next(iter(example.fields.values()))[0]
        near_miss = example.document[max(start - 25, 0) : start] + value.text[:-1]
        units = [*"1aA .-\n年", "1.", "1 ", "a ", "Ab ", "1:", value.text[:-1] or "1", near_miss]
        trials += [(seconds(rule, unit, 20_000), unit, rule) for unit in units]
    _, unit, rule = max(trials, key=lambda trial: trial[0])
    small, large = seconds(rule, unit, 250_000), seconds(rule, unit, 1_000_000)
    return (
        f"On runs of one token, or of near misses, the slowest rule takes {large:.2f} s for 1 MB, "
        f"{large / small:.1f} times as long as for 0.25 MB."
    )
