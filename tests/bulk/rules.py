"""Saved rules with known patterns, so that these tests do not depend on what a learner finds."""

import json

from suchas import storage
from suchas.drift import profile_of
from suchas.extractor import Extractor
from suchas.records import Layout
from suchas.regex.rule import RegexRule
from suchas.report import Score


def extractor_of(patterns, examples=("port 22 for root", "port 8080 for ann", "port 443 for bob")):
    fields = {}
    for name, pattern in patterns.items():
        rule = RegexRule((pattern,))
        fields[name] = storage.SavedField(rule, Score(), (), profile_of(list(map(rule.values, examples))))
    return Extractor(storage.SavedRule(storage.VERSION, "text", "auto", fields, Layout()))


def ports():
    return extractor_of({"port": r"(?<=port )\d+", "user": r"(?<=for )\w+"})


def log_of(count):
    return "".join(f"port {number} for ann\n" for number in range(1, count + 1))


def ports_in(rows):
    return [json.loads(row)["fields"]["port"] for row in rows.splitlines()]
