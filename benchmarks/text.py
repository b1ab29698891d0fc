"""The default text learner on all text tasks: quality, time, length, and how it scales."""

import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import suchas
from benchmarks import protocol
from benchmarks.protocol import SPLITS, Setting, table
from suchas import Example
from suchas.errors import SuchasError
from suchas.regex.export import export_regex
from suchas.regex.rule import RegexRule

SIZES = (4, 10, 25, 100)
KEPT_ASIDE = ("bills_date", "de_statute", "log_hdfs_block", "log_mac_ip", "receipt_date", "web_href")
LIKE_THE_PAPER = ("tweets_all", "headers_ip_date", "bills_date_mixed")


class Result(NamedTuple):
    f1: float
    seconds: float
    rule: RegexRule


def tables(setting: Setting) -> str:
    tasks = protocol.text_tasks(setting.data)
    suchas.learn([Example("compile 1 first", {"value": "1"})])

    def runs(values: int, relabel=list, chosen: Sequence[str] = tasks) -> dict[str, list[Result]]:
        splits = {task: _splits(setting, task, values) for task in chosen}
        return {task: [measured(relabel(train), test) for train, test in splits[task]] for task in chosen}

    by_size = {size: runs(size) for size in SIZES}
    usual = [result for results in by_size[25].values() for result in results]
    seconds = [mean(result.seconds for result in results) for results in by_size[25].values()]
    first_rules = [results[0].rule for results in by_size[25].values()]
    summary = [
        *((f"Mean F1 from {size} values", _mean_f1(by_size[size])) for size in SIZES),
        ("Mean F1 from 25 values, tasks kept aside", _mean_f1({t: by_size[25][t] for t in KEPT_ASIDE})),
        ("F1 lost at 25 values given as strings", _mean_f1(by_size[25]) - _mean_f1(runs(25, _as_strings))),
        (
            "F1 lost with every other one of 25, `partial`, against 12",
            _mean_f1(runs(12)) - _mean_f1(runs(25, _every_other)),
        ),
        ("CPU seconds to learn from 25 values, median task", median(seconds)),
        ("The same, slowest task", max(seconds)),
        ("Median length of the regex, 25 values", round(median(len(str(result.rule)) for result in usual))),
        *(
            (
                f"Rules that export to {target}, of {len(usual)}",
                sum(_is_exportable(result.rule, target) for result in usual),
            )
            for target in ("re2", "rust")
        ),
        (
            "Slowest rule on hostile text: seconds a MB, and growth from 0.25 to 1 MB",
            _worst_case(first_rules, setting, tasks),
        ),
    ]
    at_50 = runs(50, chosen=LIKE_THE_PAPER)
    _plot(setting, by_size)
    return "\n\n".join(
        [
            table(["Measure", "Result"], summary),
            "![Mean F1 against the number of values](images/text-f1.png)",
            table(
                ["Task", *(f"F1, {size}" for size in SIZES), "CPU s, 25", "Length, 25"],
                [
                    [
                        task + " *" * (task in KEPT_ASIDE),
                        *(_mean_f1({task: by_size[size][task]}) for size in SIZES),
                        spent,
                        round(median(len(str(r.rule)) for r in by_size[25][task])),
                    ]
                    for task, spent in zip(tasks, seconds, strict=True)
                ],
            ),
            table(
                ["Task like the paper's", "F1, 25", "F1, 50", "F1, 100"],
                [
                    [task, *(_mean_f1({task: by[task]}) for by in (by_size[25], at_50, by_size[100]))]
                    for task in LIKE_THE_PAPER
                ],
            ),
            table(["Large examples", "Values", "MB", "CPU s", "Peak MB"], _scaling(setting)),
        ]
    )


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
    return 2 * len(found & wanted) / (len(found) + len(wanted))


def _splits(setting: Setting, task: str, values: int) -> list[tuple[list[Example], list[Example]]]:
    examples = protocol.text_task(setting.data, task)
    return [protocol.split_by_values(examples, split, values) for split in range(SPLITS)]


def _is_exportable(rule: RegexRule, target: str) -> bool:
    try:
        export_regex(rule, target)
    except SuchasError:
        return False
    return True


def _mean_f1(by_task: dict[str, list[Result]]) -> float:
    return mean(result.f1 for results in by_task.values() for result in results)


def _as_strings(examples: Sequence[Example]) -> list[Example]:
    return [
        Example(
            e.document, {name: [v.text for v in values] for name, values in e.fields.items()}, format="text"
        )
        for e in examples
    ]


def _every_other(examples: Sequence[Example]) -> list[Example]:
    numbers = count()
    return [
        Example(
            e.document,
            {name: [v for v in values if next(numbers) % 2 == 0] for name, values in e.fields.items()},
            partial=True,
            format="text",
        )
        for e in examples
    ]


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
    return f"{large:.2f} s, {large / small:.1f}x"


def _scaling(setting: Setting) -> list[list[object]]:
    def front(task: str, values: int) -> list[Example]:
        return protocol.split_by_values(protocol.text_task(setting.data, task), 0, values)[0]

    cases = [(task, front(task, 1000)) for task in ("headers_ip_date", "tweets_all", "refs_author")]
    cases += [
        (task, protocol.text_task(setting.data, task) * copies)
        for task in ("bills_date_mixed", "web_phone_or_fax")
        for copies in (1, 4)
    ]
    rows = []
    for task, examples in cases:
        # A process of its own, so that the peak is this run's.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            seconds, peak = process.submit(_cost_of_learning, examples).result()
        values = sum(len(values) for example in examples for values in example.fields.values())
        rows.append(
            [task, values, f"{sum(len(e.document) for e in examples) / 1e6:.1f}", f"{seconds:.1f}", peak]
        )
    return rows


def _cost_of_learning(examples: Sequence[Example]) -> tuple[float, int]:
    seconds = measured(examples, examples[:50]).seconds
    status = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
    return seconds, int(status["VmHWM"].split()[0]) // 1024


def _plot(setting: Setting, by_size: dict[int, dict[str, list[Result]]]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.5), layout="constrained")
    axes = figure.subplots()
    for task in by_size[SIZES[0]]:
        axes.plot(
            SIZES, [_mean_f1({task: by_size[size][task]}) for size in SIZES], color="0.82", linewidth=0.8
        )
    axes.plot(SIZES, [_mean_f1(by_size[size]) for size in SIZES], marker="o", label="mean (grey: each task)")
    axes.set(xscale="log", xlabel="Values in the examples", ylabel="F1", ylim=(0, 1.02))
    axes.set_xticks(SIZES, map(str, SIZES))
    axes.legend(loc="lower right")
    figure.savefig(setting.images / "text-f1.png", dpi=110)
