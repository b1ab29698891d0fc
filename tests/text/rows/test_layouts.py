"""Each layout is learned from three rows, and its rule serves every use of an extractor."""

import json
import re
from contextlib import suppress

import pytest

import suchas
from benchmarks.tasks.rows import tasks
from suchas import Example, SuchasError, rule_file
from suchas.text.rows.stream import last_seam, unfit_lines
from tests.text.rows.layouts import LAYOUTS, LOG, TABLE, learned, rows_of

NUMBERS = ["64.9 -0.8 38.8 9.0", "23.1 0.4 25.7 1.5", "26.3 -1.1 27.2 0.3"]

each_layout = pytest.mark.parametrize("layout", LAYOUTS)


@each_layout
def test_all_rows_are_found_by_the_saved_rule(layout, tmp_path):
    learned(layout).save(tmp_path / "rule.json")
    assert suchas.load(tmp_path / "rule.json").records(LAYOUTS[layout][0]) == rows_of(layout)


@each_layout
def test_windows_line_ends_change_no_row(layout):
    found = learned(layout).records(LAYOUTS[layout][0].replace("\n", "\r\n"))
    assert json.dumps(found).replace(r"\r\n", r"\n") == json.dumps(rows_of(layout))


@each_layout
def test_a_match_says_where_its_value_stands(layout):
    text = LAYOUTS[layout][0]
    matches = learned(layout).extract(text)
    assert matches
    assert all(text[match.start : match.end] == match.value for match in matches)


@each_layout
def test_each_field_is_explained_and_the_rows_are_scored(layout):
    extractor = learned(layout)
    assert all(field.alternatives[0].pieces for field in extractor.explain().fields.values())
    assert (extractor.report.rows.right, extractor.report.rows.f1) == (3, 1)
    assert "whole rows" in str(extractor.report)


@pytest.mark.parametrize("layout", ["log", "blocks", "sections", "traces", "pairs", "csv"])
def test_a_field_is_exported_with_the_same_values(layout):
    text, extractor = LAYOUTS[layout][0], learned(layout)
    for field, export in extractor.export("python").items():
        found = [match[1] for match in re.finditer(export.pattern, text) if match[1]]
        assert found == extractor.values(text)[field]


@each_layout
@pytest.mark.parametrize("lines_a_batch", [1, 2, 5])
def test_a_stream_that_is_cut_at_its_seams_gives_the_same_rows(layout, lines_a_batch):
    extractor, lines = learned(layout), (LAYOUTS[layout][0] * 2).splitlines(keepends=True)
    rows, waiting = [], ""
    for first in range(0, len(lines), lines_a_batch):
        waiting += "".join(lines[first : first + lines_a_batch])
        position, carried = last_seam(extractor.saved.rule, waiting)
        rows += extractor.records(waiting[:position])
        waiting = carried + waiting[position:]
    assert rows
    assert rows + extractor.records(waiting) == extractor.records("".join(lines))


@pytest.mark.parametrize("layout", ["table", "blocks"])
def test_a_file_with_any_one_entry_changed_works_or_is_refused(layout, tmp_path):
    content, path = json.loads(rule_file.encode(learned(layout).saved)), tmp_path / "rule.json"

    def entries(node):
        for key in list(node if isinstance(node, dict) else range(len(node))):
            yield node, key
            yield from entries(node[key]) if isinstance(node[key], dict | list) else ()

    working = 0
    for node, key in entries(content["rule"]):
        sound = node[key]
        for node[key] in "(", "(x)", "", -1, 999, []:
            path.write_text(json.dumps(content))
            with suppress(SuchasError):
                working += isinstance(suchas.load(path).records(LAYOUTS[layout][0]), list)
        node[key] = sound
    assert working


def test_a_line_that_fits_no_layout_is_named():
    assert [line for _, line in unfit_lines(learned("log").saved.rule, LOG)] == ["-- restarted --"]
    assert [line.split()[0] for _, line in unfit_lines(learned("table").saved.rule, TABLE)] == ["$", "Total"]


def test_a_rule_prints_once_for_all_its_fields():
    assert learned("log").outline == {"(row)": r"^\d\S* +(?P<time>\S+) +(?P<level>\S+) +(?P<message>.*\S)"}
    assert learned("table").outline["name"] == 'the column "Name"'


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (
            "Port   Name                       Status  Errors\n"
            "Po1    to the second floor        up           3\n",
            [("Po1", "to the second floor", "up", "3")],
        ),
        ("Port  Name  Status  Errors\nGi1/0/48.100 lab up 7\n", [("Gi1/0/48.100", "lab", "up", "7")]),
        (
            "Port  Name  Status  Errors\nGi1/0/48.100\n      lab   up           7\n",
            [("Gi1/0/48.100", "lab", "up", "7")],
        ),
        ("Port  Name    Status  Errors\nPo1   東京 1  up           3\n", [("Po1", "東京 1", "up", "3")]),
        (
            "Port  Name  Status  Errors\nPo1   lab   up           3\n\n"
            "Slot  Card  Power   Watts\n1     X2    on         40\n",
            [("Po1", "lab", "up", "3")],
        ),
    ],
    ids=["wider", "overflow", "wrapped first cell", "wide characters", "another table"],
)
def test_a_table_is_read_under_its_own_header(text, rows):
    assert [tuple(row.values()) for row in learned("table").records(text)] == rows


def test_blank_leading_cells_repeat_those_above_across_a_seam():
    extractor, text = learned("table"), TABLE.replace("Te1/1/10", " " * 8)
    assert extractor.records(text)[3] == {
        "port": "Gi1/0/3",
        "name": "AP 3",
        "status": "admin down",
        "errors": "1200",
    }
    position, carried = last_seam(extractor.saved.rule, text)
    assert extractor.records(text[:position]) + extractor.records(
        carried + text[position:]
    ) == extractor.records(text)


def test_a_line_is_named_rather_than_cut_inside_its_last_word():
    text = "Port  Name  Status  Errors\nPo1   lab2  err-disabled2\nPo2   lab   up           3\n"
    assert learned("table").values(text)["status"] == ["up"]
    assert [line[:3] for _, line in unfit_lines(learned("table").saved.rule, text)] == ["Po1"]


def test_a_dash_is_no_value_where_the_labels_say_so():
    text = "Host   Load  Owner\nweb1   0.4   ann\nweb2   -     bob\ndb1    1.2   mei\ndb2    -     -\n"
    rows = [("web1", "0.4", "ann"), ("web2", None, "bob"), ("db1", "1.2", "mei"), ("db2", None, None)]
    records = [dict(zip(("host", "load", "owner"), row, strict=True)) for row in rows]
    assert suchas.learn([Example(text, records=records[:3], partial=True)]).records(text) == records


def test_a_minus_sign_may_take_the_space_between_numbers():
    examples = [
        Example(f" {a}{b:>4}   {c}{d:>4}", {"a": a, "b": b, "c": c, "d": d})
        for a, b, c, d in map(str.split, NUMBERS)
    ]
    assert suchas.learn(examples).records(" 18.4 6.3   96.0-9.9") == [
        {"a": "18.4", "b": "6.3", "c": "96.0", "d": "-9.9"}
    ]


def test_a_no_break_space_parts_cells():
    [row] = learned("log").records("2026-03-02\xa010:00:01\xa0INFO 5\xa0kg")
    assert row == {"time": "10:00:01", "level": "INFO", "message": "5\xa0kg"}


def test_a_very_long_line_gives_its_row():
    message = "a" + " " * 40_000 + "b"
    assert learned("log").records(f"2026-03-02 10:00:01 INFO {message} \n")[0]["message"] == message


def test_replace_rewrites_the_values_of_rows():
    assert learned("log").replace(LOG, "<{field}>").startswith("2026-03-02 <time> <level> <message>\n")


def lines(*rows):
    return [Example(text, dict(zip(("time", "level"), values, strict=True))) for text, *values in rows]


PLAIN = lines(
    ("10:00:01 INFO started", "10:00:01", "INFO"),
    ("10:00:02 WARN slow disk", "10:00:02", "WARN"),
    ("11:30:00 INFO done", "11:30:00", "INFO"),
)


def test_a_correction_adds_a_layout_and_keeps_the_first():
    corrected = suchas.learn(
        [*PLAIN, *lines(("[ERROR] (12:00:00) gone", "12:00:00", "ERROR"))], start=suchas.learn(PLAIN)
    )
    assert corrected.records("09:00:00 DEBUG x\n[INFO] (09:00:01) y z") == [
        {"time": "09:00:00", "level": "DEBUG"},
        {"time": "09:00:01", "level": "INFO"},
    ]


def test_an_example_that_leaves_a_field_unsaid_does_not_deny_it():
    extractor = suchas.learn([*PLAIN, Example("12:00:00 ERROR gone", {"time": "12:00:00"})])
    assert extractor.values("12:00:00 ERROR gone")["level"] == ["ERROR"]


def test_prose_keeps_a_regex_for_each_field():
    texts = [
        "We shipped order {} and charged ${} today.",
        "Thanks! Order {} came to ${}.",
        "Your order {} (${}) is late",
    ]
    values = [("A-17", "12.50"), ("B-204", "7.00"), ("C-9", "130.25")]
    examples = [
        Example(t.format(*v), {"order": v[0], "total": v[1]}) for t, v in zip(texts, values, strict=True)
    ]
    assert suchas.learn(examples).saved.rule.is_flat


def test_a_line_with_a_value_is_no_header_of_a_table(tmp_path):
    [task] = (task for task in tasks() if task.name == "two-a-line")
    suchas.learn(task.examples()).save(tmp_path / "rule.json")
    people = [record["person"] for example in task.examples() for record in example.records]
    assert people
    assert not any(person.text in (tmp_path / "rule.json").read_text() for person in people)


def test_a_long_text_is_learned_from_its_opening_and_a_row_far_below_still_counts():
    lines = [f"{n % 7} node{n % 5} {'up' if n % 3 else 'down'}" for n in range(9000)]
    text = "\n".join([*lines, "3 node1 up, draining"])
    first = [dict(zip(("slot", "node", "state"), line.split(), strict=True)) for line in lines[:3]]
    last = {"slot": "3", "node": "node1", "state": "up, draining"}
    for records in first, [*first, last]:
        extractor = suchas.learn([suchas.Example(text, records=records, partial=True)])
        assert len(extractor.values(text)["node"]) == 9001 and not extractor.report.mistakes
    assert extractor.values(text)["state"][-1] == "up, draining"
