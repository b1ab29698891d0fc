"""Flags beside RegexGenerator. A document is a yes if its text task has a value in it."""

import re
import subprocess
import time
from collections.abc import Iterator, Sequence
from random import Random

import suchas
from benchmarks import regexgenerator
from benchmarks.protocol import Setting, table, text_task
from suchas import Example
from suchas.io.documents import read_text

TASKS = ("log_ssh_port", "tweets_url", "address_zip")
EACH = 10
RIVAL_JOBS = 2
RIVAL_SECONDS = 600


def tables(setting: Setting) -> str:
    rows = [row for task in TASKS for row in compared(text_task(setting.data, task), task, setting)]
    return table(("Task", "Program", "Accuracy", "CPU seconds"), rows)


def split(examples: Sequence[Example], each: int, seed: int = 0) -> tuple[list[Example], list[Example]]:
    """So many yeses and as many noes, and all the rest."""
    mixed = Random(seed).sample(examples, len(examples))
    train = [one for answer in (True, False) for one in [e for e in mixed if is_yes(e) == answer][:each]]
    return train, [example for example in mixed if example not in train]


def is_yes(example: Example) -> bool:
    return any(example.fields.values())


def accuracy(answers: Sequence[object], test: Sequence[Example]) -> float:
    return sum(bool(said) == is_yes(each) for said, each in zip(answers, test, strict=True)) / len(test)


def compared(examples: Sequence[Example], task: str, setting: Setting) -> Iterator[tuple]:
    train, test = split(examples, EACH)
    labelled = [Example(each.document, {"flag": is_yes(each)}) for each in train]
    suchas.learn(labelled, workers=1)
    start = time.process_time()
    extractor = suchas.learn(labelled, workers=1)
    seconds = time.process_time() - start
    answers = [extractor.values(each.document)["flag"][0] for each in test]
    yield task, "suchas", accuracy(answers, test), f"{seconds:.2f}"
    for name, given in (
        (("whole yeses", list(map(_whole, train))), ("the values", train)) if setting.jar else ()
    ):
        try:
            rival = regexgenerator.learn(setting.jar, given, RIVAL_JOBS, RIVAL_SECONDS)
        except subprocess.TimeoutExpired:
            yield task, f"RegexGenerator, {name}", "", f"over {RIVAL_SECONDS}"
            continue
        yield (
            task,
            f"RegexGenerator, {name}",
            accuracy(rival.spans(test), test),
            f"{rival.cpu_seconds:.0f}",
        )


def _whole(example: Example) -> Example:
    found = re.search(r"(?s)\S(?:.*\S)?", read_text(example.document))
    return Example(
        example.document, {"flag": {"value": found[0], "start": found.start()} if is_yes(example) else []}
    )
