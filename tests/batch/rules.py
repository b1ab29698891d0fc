"""Saved rules with known patterns, so that these tests do not depend on what a learner finds."""

import json

from suchas import rule_file
from suchas.comparison import Score
from suchas.drift import profile_of
from suchas.extractor import Extractor
from suchas.records.rule import RecordRule
from suchas.regex.rule import RegexRule


def extractor_of(patterns, examples=("port 22 for root", "port 8080 for ann", "port 443 for bob")):
    rules = {name: RegexRule((pattern,)) for name, pattern in patterns.items()}
    fields = {
        name: rule_file.Statistics(Score(), (), profile_of(list(map(rule.values, examples))))
        for name, rule in rules.items()
    }
    return Extractor(rule_file.SavedRule(rule_file.VERSION, "text", "auto", RecordRule(fields=rules), fields))


def ports():
    return extractor_of({"port": r"(?<=port )\d+", "user": r"(?<=for )\w+"})


def log_of(count):
    return "".join(f"port {number} for ann\n" for number in range(1, count + 1))


def ports_in(rows):
    return [json.loads(row)["fields"]["port"] for row in rows.splitlines()]
