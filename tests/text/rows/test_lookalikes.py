"""What the first rows share by chance is not taken for their layout. What they share by design is."""

import re

import pytest

import suchas
from suchas import Example

PACKAGE_LOG = """\
2026-03-02 10:00:01 status unpacked libc-bin:amd64 2.36-9
2026-03-02 10:00:01 status half-configured libxau6:amd64 1.0.9-1
2026-03-02 10:00:02 status installed tzdata:all 2026a-1
2026-03-02 10:00:03 startup archives unpack
2026-03-02 10:00:03 install libgd3:amd64 <none> 2.3.3-9
2026-03-02 10:00:04 configure zlib1g:amd64 1:1.2.13-1 <none>
2026-03-02 10:00:05 status installed zlib1g:amd64 1:1.2.13-1
"""
STATEMENT = """\
CARD PAYMENT TO CORNER SHOP 12,50.17 GBP, RATE 1.00/GBP ON 14-01-2026
CARD PAYMENT TO Blue Door Cafe,4.60 GBP, RATE 1.00/GBP ON 16-01-2026
CARD PAYMENT TO GARAGE,41.08 GBP, RATE 1.00/GBP ON 18-01-2026
DIRECT DEBIT PAYMENT TO WATER BOARD,93.17 EUR, RATE 1.00/GBP ON 24-01-2026
"""
SERVICES = """\
# If you need a huge list of used numbers please install the other package.

tcpmux\t\t1/tcp\t\t\t\t# TCP port service multiplexer
echo\t\t7/tcp
echo\t\t7/udp
discard\t\t9/tcp\t\tsink null
ssh\t\t22/tcp\t\t\t\t# SSH Remote Login Protocol
kerberos\t88/tcp\t\tkrb5 kerberos-sec\t# Kerberos v5
"""
COMMITS = "".join(
    f"commit {number}f3a{number}c\nAuthor: {author} <dev{number}@example.org>\n\n    Mend part {number}\n\n"
    for number, author in enumerate(["Release Build Robot"] * 3 + ["Docs Team", "ci"], 1)
)
TRACES = "".join(
    f'2026-07-01 10:00:0{n} ERROR failed\nTraceback (most recent call last):\n  File "a.py", line 9\n'
    f"    {source}\n{error}: no luck\n"
    f"2026-07-01 10:00:1{n} INFO served\n"
    for n, (source, error) in enumerate(
        [("x = f(y)", "KeyError"), ("x = f(y)", "ValueError"), ("x = f(y)", "OSError"), ("go()", "TypeError")]
    )
)
NEIGHBOURS = """\
Process ID 1 VRF default
 Neighbor ID     Pri State    Address
 10.0.0.2          1 FULL     10.1.1.2
 10.0.0.3          1 INIT     10.1.1.3
 10.0.0.4          1 FULL     10.1.1.4
 10.0.0.5        128 FULL     10.1.1.5
"""
WRAPPED = """\
 0   address=10.0.0.1/24 interface=ether1
 1   address=10.0.1.1/24 interface=ether2
 2   address=192.0.2.17/28 interface=wan
10   address=10.100.200.129/25
     interface=ether12
"""
CASES = {
    "other messages with as many words": (
        PACKAGE_LOG,
        r"^(?P<time>\S+ \S+) status (?P<state>\S+) (?P<package>[^:]+):(?P<arch>\S+) (?P<version>\S+)",
    ),
    "more words before a preposition": (STATEMENT, r"TO (?P<payee>[^,]+),(?P<amount>\S+) (?P<currency>\w+)"),
    "a sentence above the rows": (
        SERVICES,
        r"^(?P<name>\w+)\t+(?P<port>\d+)/(?P<kind>\w+)(?:.*# (?P<about>.*))?",
    ),
    "one author": (COMMITS, r"commit (?P<commit>\w+)\n.*<(?P<email>.*)>\s+(?P<subject>.*)"),
    "one line of source": (TRACES, r"^(?P<time>\S+ \S+) ERROR.*\n(?:.*\n){3}(?P<error>\w+):"),
    "a heading's value in each row": (
        NEIGHBOURS,
        r"^ (?P<neighbor>\d\S+) +(?P<priority>\d+) (?P<state>\w+) +(?P<address>\S+)",
    ),
    "no key on a further line yet": (
        WRAPPED,
        r"(?P<index>\d+) +address=(?P<address>\S+)\s+interface=(?P<port>\S+)",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_later_rows_are_read_as_they_were_meant(case):
    text, regex = CASES[case]
    heading = {"process": "1", "vrf": "default"} if text is NEIGHBOURS else {}
    rows = [heading | found.groupdict() for found in re.finditer(regex, text, re.MULTILINE)]
    assert len(rows) > 3
    assert suchas.learn([Example(text, records=rows[:3], partial=True)]).records(text) == rows


def test_a_correction_below_a_heading_keeps_the_table():
    first = "Site: north\nHost    Owner        Load\n"
    first += "web1    web team       12\nweb2                    7\ndb1     data           40\n"
    other = "Site: south\nmail3 (post) load=9\n"
    later = "Site: east\nHost    Owner        Load\ndns1    the net team    1\ndns2                    2\n"
    rows = [("web1", "web team", "12"), ("web2", None, "7"), ("db1", "data", "40")]
    examples = [
        Example(first, records=[{"site": "north", "host": h, "owner": o, "load": n} for h, o, n in rows]),
        Example(other, records=[{"site": "south", "host": "mail3", "owner": "post", "load": "9"}]),
    ]
    start = suchas.learn(examples[:1])
    corrected = suchas.learn(examples, start=start, documents=[later])
    assert corrected.records(other) == [{"site": "south", "host": "mail3", "owner": "post", "load": "9"}]
    assert [row["owner"] for row in corrected.records(later)] == ["the net team", None]


def test_single_tabs_part_the_cells_however_long_they_are():
    zones = [
        ("AD", "Europe/Andorra", "all"),
        ("AE", "Asia/Dubai", "the coast"),
        ("AQ", "Antarctica/Casey", "base"),
    ]
    zones += [("AU", "Australia/Perth", "Western Australia"), ("AR", "America/Argentina/Salta", "north")]
    text = "#code\tcoordinates\tTZ\t\t\tcomments\n"
    text += "".join(f"{code}\t+4230+00131\t{zone}\t{remark}\n" for code, zone, remark in zones)
    rows = [dict(zip(("code", "zone", "remark"), own, strict=True)) for own in zones]
    assert suchas.learn([Example(text, records=rows[:3], partial=True)]).records(text) == rows
