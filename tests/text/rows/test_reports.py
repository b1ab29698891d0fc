"""Model-written reports, each of a kind that the first three rows do not show in full."""

import pytest

import suchas
from benchmarks.suites import measured
from benchmarks.tasks.rows import tasks, written
from suchas import Example

TASKS = {task.name: task for task in (*tasks(), *written())}
KINDS = {
    "a block with one more line than the labelled ones": "same-heading",
    "equal values, told apart by their own keys": "n-ip-int",
    "counts that are all 0, named by the words after them": "counters-xr",
    "a heading that has the last one's value again": "multi-next-hop",
    "a label that ends another label": "hsrp",
    "words where the examples have one word or a number": "cp-if",
    "a value without what followed it in the examples": "events",
    "flags between a record's number and its keys": "mt-nat",
    "two fields under one title, and the second missing": "mt-arp",
    "a remark in brackets that some rows lack": "eigrp-top",
    "a key that the labelled lines lack": "l-postfix",
    "addresses that all lack their ports": "nat-many",
    "several layouts, one of them the start of another": "route-ios",
    "a record whose fields come in another order": "ssh-config",
    "a last labelled block that is longer than the others": "route-map",
    "a row under the titles that looks unlike the first": "eos-env",
    "dashes in the place of addresses": "nat-xlate",
    "a header above cells between bars": "boxed",
    "an unwanted dash that is a value later": "l-w3c",
    "words of another column that look more alike": "last",
}


@pytest.mark.parametrize("name", KINDS.values(), ids=KINDS)
def test_all_rows_follow_from_the_first_three(name):
    assert measured(TASKS[name]).f1 == 1


def test_a_port_that_nobody_wants_may_be_missing():
    assert measured(TASKS["nat-many"]._replace(fields=["protocol", "ig", "ilp"])).f1 == 1


def rows_of(text, names, first):
    records = [dict(zip(names.split(), row.split(), strict=True)) for row in first]
    extractor = suchas.learn([Example(text, records=records, partial=True)], types={"n": "text"})
    return [" ".join(row[name] or "" for name in names.split()) for row in extractor.records(text)]


def test_what_follows_the_last_value_may_differ():
    lines = ["a.py:1:class A(B):", "a.py:9:class Cd(E):", "b/c.py:12:class Fg(H):"]
    lines += ["b/d.py:3:class Plain:", "b/e.py:40:class Other:"]
    wanted = ["a.py 1 A", "a.py 9 Cd", "b/c.py 12 Fg", "b/d.py 3 Plain", "b/e.py 40 Other"]
    assert rows_of("\n".join(lines), "path n name", wanted[:3]) == wanted


def test_a_number_may_fill_its_brackets():
    text = "".join(f"  [{n:2}] .part{n} {n * 64:08x}\n" for n in range(7, 13))
    wanted = [f"{n} .part{n}" for n in range(7, 13)]
    assert rows_of(text, "n name", wanted[:3]) == wanted


def test_a_sum_that_ends_with_its_name_is_no_row():
    text = "   12   340 a.txt\n    7    19 b.txt\n  118  2200 c.txt\n   40 12000 d.txt\n  177 14559 total\n"
    wanted = ["12 a.txt", "7 b.txt", "118 c.txt", "40 d.txt"]
    assert rows_of(text, "n name", wanted[:3]) == wanted


def test_a_last_text_is_not_cut_to_look_like_the_first_ones():
    texts = ["add and remove users", "default icon theme", "sound topology files"]
    texts += [f"tools for the x86-64 kind, part {n}{'.1' * n}" for n in range(1, 9)]
    lines = (
        f"ii  pkg{n:<7}{f'1.{n}' + '+deb~' * (n > 2):10}{'all' if n < 3 else 'i386':8}{about}\n"
        for n, about in enumerate(texts)
    )
    text = "St  Name      Version   Kind    Description\n" + "".join(lines)
    first = [{"name": f"pkg{n}", "version": f"1.{n}", "about": texts[n]} for n in range(3)]
    assert suchas.learn([Example(text, records=first, partial=True)]).values(text)["about"] == texts


def test_a_comment_is_no_row():
    text = "ip 0 IP\nicmp 1 ICMP\ntcp 6 TCP\n# 9 unused\nudp 17 UDP\n"
    wanted = ["ip 0", "icmp 1", "tcp 6", "udp 17"]
    assert rows_of(text, "name n", wanted[:3]) == wanted


def test_a_report_with_another_layout_leaves_the_first_as_it_was_read():
    def report(form, peers):
        rows = [{"peer": f"10.0.0.{n}", "n": str(n + 30), "state": state} for n, state in peers]
        return "".join(form.format(**row) for row in rows), rows

    old = "{peer} {state}\n  Session: {n}\n  Last packet: Up, session {n}\n"
    new = "Session {n} to {peer}\n  Status: {state}\n  Last packet: Up, session {n}\n"
    text, rows = report(old, [(1, "Up"), (2, "Up"), (3, "Up"), (4, "Down")])
    other, others = report(new, [(5, "Up"), (6, "Up")])
    examples = [Example(text, records=rows[:3], partial=True), Example(other, records=others)]
    extractor = suchas.learn(examples, start=suchas.learn(examples[:1], types={"n": "text"}))
    assert extractor.records(text) == rows and extractor.records(other) == others
