"""Both of our text methods beside RegexGenerator, on the same examples."""

from statistics import mean, median

import suchas
from benchmarks import protocol, regexgenerator
from benchmarks.protocol import Setting, table
from benchmarks.text import measured, span_f1

# The quickest for RegexGenerator, and for the published method.
QUICK = ("address_zip", "log_android_tid", "log_hdfs_block", "pubmed_mutation", "tweets_all", "tweets_url")
RIVAL_JOBS = 4
METHODS = ("auto", "separate-and-conquer")


def tables(setting: Setting) -> str:
    """Without the jar, RegexGenerator's figures are those of its recorded runs."""
    recorded = protocol.json_lines(setting.data / "regexgenerator.jsonl")
    rival = {r["task"]: (r["f1"], r["cpu_s"]) for r in recorded if r["jobs"] == RIVAL_JOBS and "f1" in r}
    splits = {task: protocol.split_by_values(protocol.text_task(setting.data, task), 0, 25) for task in rival}
    for task, (train, test) in splits.items() if setting.jar else ():
        outcome = regexgenerator.learn(setting.jar, train, RIVAL_JOBS)
        rival[task] = span_f1(outcome.spans(test), test), outcome.cpu_seconds
    for method in METHODS:
        suchas.learn([suchas.Example("compile 1 first", {"value": "1"})], method=method)
    default = {task: measured(*splits[task])[:2] for task in rival}
    published = [measured(*splits[task], method=METHODS[1])[:2] for task in QUICK]
    rows = [
        [
            f"The {len(rival)} that RegexGenerator finishes",
            _cell(default.values()),
            "",
            _cell(rival.values()),
        ],
        [
            f"{len(QUICK)} quick ones",
            *map(_cell, (map(default.get, QUICK), published, map(rival.get, QUICK))),
        ],
    ]
    return table(["Mean F1; median CPU s", "Default", "Published method", "RegexGenerator"], rows)


def _cell(runs) -> str:
    scores, seconds = zip(*runs, strict=True)
    return f"{mean(scores):.3f}; {median(seconds):.2f}"
