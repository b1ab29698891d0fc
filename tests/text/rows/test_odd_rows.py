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
LINKS = "".join(
    f"{n}: eth{n}: <{flags}> mtu 1500 qdisc fq{more} state {state} mode DEFAULT\n"
    for n, (flags, more, state) in enumerate(
        [("A,B,UP", "", "UP"), ("A,C,UP", "", "UP"), ("A,B,C", "", "DOWN"), ("A", " master br0", "UP")]
    )
)
OPTIONS = """\
real-time non-blocking time  (microseconds, -R) unlimited
core file size              (blocks, -c) 0
data seg size               (kbytes, -d) unlimited
scheduling priority                 (-e) 0
file size                   (blocks, -f) unlimited
pending signals                     (-i) 6300
"""
SECTIONS = "Idx Name      Size     VMA      Type\n  0           00000000 00000000\n" + "".join(
    f"{n:3} .part{n:<4} 0000001c {vma:08x} DATA\n"
    for n, vma in enumerate([792, 824, *range(856, 1400, 36)], 1)
)
BARRED = """\
  Column  |    Type     | Nullable | Default
----------+-------------+----------+---------
 oid      | oid         | not null |
 name     | name        | not null |
 owner    | oid         | not null |
 kind     | "char"      | not null |
 made     | time with zone |       |
"""
KEYS = "".join(
    f"pub   rsa{bits} 2021-01-1{n} {use}\n      {n}F89983E0081FDE0\nuid   Archive Key {n}\n\n"
    for n, (bits, use) in enumerate([(4096, "[SC] [trusted]")] * 3 + [(1024, "[S]")])
)
COUNTERS = "".join(
    f"port{n}:\n    RX:  bytes packets\n{size:14} {n + 7:7}\n" for n, size in enumerate([1, 5, 3, 123456])
)
YAML = "".join(
    f"  - Name: item{n}\n" + f"    Type: STT_{kind}\n" * bool(kind) + "    Binding: STB_WEAK\n"
    for n, kind in enumerate(["FUNC", "FUNC", "FILE", "", "", "", "FUNC"] * 4)
)
WARNINGS = "".join(
    f"D10{n} Missing words\n  --> src/part{n}.py:{line}:5\n   |\n"
    + "".join(f"{line - up} | def step{up}(x):\n" for up in range(above, -1, -1))
    + "   |     ^^^^\n\n"
    for n, (line, above) in enumerate([(96, 0), (72, 1), (84, 0), (31, 2), (45, 0), (58, 2), (19, 1)])
)
ACCESS = """\
10.0.0.1 ann [1/Mar] 200 512
10.0.0.2 - [1/Mar] 304 -
10.0.0.3 bob [2/Mar] 200 77
10.0.0.4 - [2/Mar] 200 9
10.0.0.4 cy [2/Mar] 404 -
"""
CASES = {
    "dashes that are labelled as missing": (
        ACCESS,
        r"^(?P<ip>\S+) (?:-|(?P<user>\S+)) .* (?:-|(?P<size>\d+))$",
    ),
    "a value that stands again further down": (
        WARNINGS,
        r"(?P<code>D\d+).*\n +--> (?P<file>.+?):(?P<line>\d+)",
    ),
    "a word and its value that the labelled rows lack": (
        LINKS,
        r"^\d: (?P<name>\w+): .* mtu (?P<mtu>\d+) qdisc (?P<qdisc>\w+).* state (?P<state>\w+)",
    ),
    "unwanted words that line up by chance": (OPTIONS, r"\((?:(?P<unit>\w+), )?(?P<flag>-\w)"),
    "a number that has letters later": (SECTIONS, r"^ +(?P<idx>\d+) .{18} (?P<vma>\w+)"),
    "bars between the cells": (
        BARRED,
        r"^ (?P<column>[a-z]+) +\| (?P<type>.*?) +\| (?P<nullable>not null)?",
    ),
    "a value below words that are alike by chance": (
        KEYS,
        r"^pub +(?P<kind>\w+).*\n +(?P<print>\w+)\nuid +(?P<uid>.+)",
    ),
    "a longer number below its title": (COUNTERS, r"^(?P<port>\w+):\n.*\n +(?P<bytes>\d+)"),
    "another key in the place of a missing one": (YAML, r"Name: (?P<name>\w+)(?:\n +Type: (?P<type>\w+))?"),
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


LATER = {
    "a last text with spaces": (
        "".join(
            f"-rw-r--r-- {n}0 {day} file{n}.txt\n"
            for n, day in enumerate(["May  9  2026", "Jan  4 21:38"] * 2)
        ),
        "lrwxrwxrwx 27 Jan  4 21:38 mtab -> ../mounts\n",
        r"^(?P<mode>\S+) (?P<size>\d+) (?P<date>.{12}) (?P<name>.+)",
    ),
    "a number that fills its brackets": (
        "".join(f"test_{n} PASSED [ {n}0%]\n" for n in range(1, 5)),
        "test_last FAILED [100%]\n",
        r"^(?P<test>\w+) (?P<result>\w+) \[ ?(?P<percent>\d+)",
    ),
    "another host": (
        "".join(f"Mar  2 10:00:0{n} box sshd[1{n}]: Failed password for user{n}\n" for n in range(4)),
        "Mar  3 11:00:00 mailhub sshd[7]: Failed password for root\n",
        r"(?P<time>\S+) \w+ sshd\[(?P<pid>\d+).* (?P<user>\w+)",
    ),
    "a second label on a value's line": (
        "".join(f"User : u{n}     Index : {n}\nLogin : 9:0{n}\nCipher : AES{n}\n\n" for n in range(4)),
        "User : ann    Index : 7\nLogin : 9:30\nCipher : DES     Hash : MD5\n",
        r"User : (?P<user>\w+).*\n.*\nCipher : (?P<cipher>\w+)",
    ),
    "fewer columns": (
        "Package  Version Location  Installer\n"
        + "".join(f"lib{n}     1.{n}     /usr/lib\n" for n in range(4)),
        "Package       Version\ncryptography  38.0.4\n",
        r"^(?P<package>[a-z]\w+) +(?P<version>\S+)",
    ),
    "another day of the week": (
        "".join(f"zone{n} 0{n}:00 = Sun Mar 2{n} offset={n}600\n" for n in range(1, 5)),
        "zone9 11:00 = Sat Oct 17 offset=0\n",
        r"^(?P<zone>\w+) .* offset=(?P<offset>\d+)",
    ),
    "another first word after a key": (
        "".join(f"subject=C = US, O = Firm {n}\nuntil=203{n}\n" for n in range(4)),
        "subject=CN = Root\nuntil=2041\n",
        r"^subject=(?P<subject>.+)\nuntil=(?P<until>.+)",
    ),
    "a quoted text with the delimiter": (
        'name,about\njit,Allow it.\nSSL,Use it.\nlog,Keep it.\ntz,"Set it."\n'.replace("\n", ",x\n"),
        'wal,"Log, then write.",x\n',
        r'^(?!name)(?P<name>\w+),"?(?P<about>.*?)"?,x',
    ),
}


@pytest.mark.parametrize("case", LATER)
def test_the_next_report_may_have_what_the_first_lacks(case):
    *texts, regex = LATER[case]
    first, later = ([found.groupdict() for found in re.finditer(regex, text, re.MULTILINE)] for text in texts)
    assert later and learned(texts[0], first).records(texts[1]) == later


def test_a_word_in_a_guard_may_follow_a_tab():
    text = "".join(
        f"  - Name:            {name}\n    Type:            {kind}\n    {more}\n"
        for name, kind, more in [
            ("start.o", "STT_FILE", "Index:           SHN_ABS"),
            ("abi_tag", "STT_OBJECT", "Section:         .note"),
            ("stuff.c", "STT_FILE", "Index:           SHN_ABS"),
            ("main", "STT_FUNC", "Section:         .text"),
        ]
    )
    regex = r"Name: +(?P<name>\S+)\s+Type: +(?P<type>\S+)(?:\s+Section: +(?P<section>\S+))?"
    rows = [found.groupdict() for found in re.finditer(regex, text)]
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
    assert not suchas.learn([Example(text, records=rows)]).report.mistakes


LOG = """\
2026-03-02 10:00:01 INFO [web] started on 0
2026-03-02 10:00:02 WARN disk low
2026-03-02 10:00:03 ERROR [db] lost 0 links
[INFO] (10:00:04) other layout
2026-03-02 10:00:05 INFO served 3 pages
[WARN] (10:00:06) second of those
"""
LOGGED = [
    dict(zip(("time", "level", "unit", "message"), row, strict=True))
    for row in [
        ("10:00:01", "INFO", "web", "started on 0"),
        ("10:00:02", "WARN", None, "disk low"),
        ("10:00:03", "ERROR", "db", "lost 0 links"),
        ("10:00:04", "INFO", None, "other layout"),
        ("10:00:05", "INFO", None, "served 3 pages"),
        ("10:00:06", "WARN", None, "second of those"),
    ]
]


def test_a_line_of_another_layout_is_not_half_read():
    assert learned(LOG, LOGGED).records(LOG) == [*LOGGED[:3], LOGGED[4]]


def test_one_row_teaches_a_second_layout():
    assert suchas.learn([Example(LOG, records=LOGGED[:4], partial=True)]).records(LOG) == LOGGED


def test_records_that_prove_complete_are_learned_once(monkeypatch):
    calls, learn_from = [], learner.learn_from
    monkeypatch.setattr(learner, "learn_from", lambda *a, **k: calls.append(a) or learn_from(*a, **k))
    rows = [{"host": f"web{n}", "load": str(7 * n)} for n in range(1, 5)]
    text = "HOST   LOAD\n" + "".join("{host}   {load}\n".format(**row) for row in rows)
    assert suchas.learn([Example(text, records=rows)]).records(text) == rows
    assert len(calls) == 1


@pytest.mark.parametrize("space", ["\xa0", "\u202f"])
def test_a_table_that_is_padded_with_no_break_spaces(space):
    table = "Disk   Use%  Mounted on\nsda1    28%  /\nsda2     0%  /dev/shm\n"
    table += "sdb1     2%  /boot\nsdc1    98%  /srv/a b\n"
    rows = [{"disk": disk, "mount": mount} for disk, mount in re.findall(r"(sd\w+) .*?(/.*)", table)]
    extractor = suchas.learn([Example(table, records=rows[:3], partial=True)])
    copied = table.replace(" ", space).replace(f"a{space}b", "a b")
    assert extractor.records(copied) == rows
