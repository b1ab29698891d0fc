"""Rows that are odd in some way, which the first three do not show."""

import re

import pytest

import suchas
from suchas import Example, learner

PEERS = """\
Peer        Uptime    Prefixes  State
10.0.0.1    00:04:11  120       up
10.0.0.2    01:14:09  7         up
10.0.0.3    11:00:52  31        up
10.0.0.4    never     n/a       idle
10.0.0.5    -         -         shut
"""
PADDED = "".join(
    f"VLAN{n:04}  {cost:>4}  root\n" for n, cost in [(1, 4), (2, 19), (5, 4), (20, 8), (1001, 4)]
)
NUMBERED = """\
 0   name=lan mtu=1500
 1   name=wan mtu=1492
 2   name=lab mtu=9000
 3 X name=old mtu=1500
10 DR name=vpn type=tunnel mtu=1400
"""
SIDE_BY_SIDE = "".join(
    f"Port: {n}\n  Mode: {mode} Speed: {speed}\n  Owner: team{n}\n"
    for n, (mode, speed) in enumerate([("auto", 100), ("auto", 10), ("auto", 40), ("fixed", 25)])
)
CASES = {
    "a word or a dash in a number's place": (
        PEERS,
        r"^(?P<peer>\d\S+) +(?P<uptime>\S+) +(?P<prefixes>\S+) +(?P<state>\S+)",
    ),
    "zeros that pad a number": (PADDED, r"^VLAN0*(?P<vlan>\d+) +(?P<cost>\d+)"),
    "flags that no labelled row has": (NUMBERED, r"^ *(?P<id>\d+).* name=(?P<name>\S+).* mtu=(?P<mtu>\d+)"),
    "a label after another label's value": (
        SIDE_BY_SIDE,
        r"^Port: (?P<port>\d+)\n.*Speed: (?P<speed>\d+)\n +Owner: (?P<owner>\S+)",
    ),
}


def learned(text, rows):
    return suchas.learn([Example(text, records=rows[:3], partial=True)])


@pytest.mark.parametrize("case", CASES)
def test_later_rows_are_read_as_they_were_meant(case):
    text, regex = CASES[case]
    rows = [found.groupdict() for found in re.finditer(regex, text, re.MULTILINE)]
    assert len(rows) > 3
    assert learned(text, rows).records(text) == rows


def test_the_first_rows_may_be_all_alike():
    calls = [("read", "3")] * 3 + [("write", "1"), ("read", "3"), ("close", "14")]
    text = "".join(f"12:00:0{n} call={call} fd={fd}\n" for n, (call, fd) in enumerate(calls))
    rows = [{"call": call, "fd": fd} for call, fd in calls]
    assert learned(text, rows).records(text) == rows


def test_a_heading_with_nothing_below_it_is_no_row():
    racks = {"north": [("web1", "12"), ("web2", "7")], "east": [], "south": [("db1", "40"), ("db2", "3")]}
    text = "".join(
        f"Rack: {rack}\n" + "".join(f"  {host} load {load}\n" for host, load in hosts)
        for rack, hosts in racks.items()
    )
    rows = [{"rack": rack, "host": host, "load": load} for rack in racks for host, load in racks[rack]]
    extractor = learned(text, rows)
    assert extractor.records(text) == rows
    assert extractor.values(text)["rack"] == list(racks)


def test_records_that_prove_complete_are_learned_once(monkeypatch):
    calls, learn_from = [], learner.learn_from
    monkeypatch.setattr(learner, "learn_from", lambda *a, **k: calls.append(a) or learn_from(*a, **k))
    rows = [{"host": f"web{n}", "load": str(7 * n)} for n in range(1, 5)]
    text = "HOST   LOAD\n" + "".join("{host}   {load}\n".format(**row) for row in rows)
    assert suchas.learn([Example(text, records=rows)]).records(text) == rows
    assert len(calls) == 1
