"""A small document of each layout, with all its rows. Rules are learned from the first three."""

from functools import cache

import suchas

LOG = """\
2026-03-02 10:00:01 INFO 0 jobs waiting
2026-03-02 10:00:02 WARN disk at 91% on /var
2026-03-02 10:00:05 INFO 12 INFO lines dropped
-- restarted --
2026-03-03 09:14:00 ERROR cannot open "a, b.txt"
"""
TABLE = """\
$ ports
Port      Name           Status       Errors
--------  -------------  -----------  ------
Gi1/0/1   uplink         up                0
Gi1/0/2   Printer hall   up                0
Gi1/0/3                  down             14
Te1/1/10  AP 3           admin down     1200
Total                                   1214
"""
BLOCKS = """\
[web]
host = web01
port = 80

[db]
port = 5432
host = db-2

[cache]
host = cache.example.org

[mail]
# proxy_host = none
port=25
host=mx
"""
SECTIONS = """\
Office: Leeds
  Ann Reed        1,200.00
  Carl Diaz         980.50
Office: New York
  Mei Lin         2,010.00
  Ola Nordmann       75.00
  Prince              1.00
"""
TRACES = """\
2026-03-02 10:00:01 INFO Started
2026-03-02 10:00:02 ERROR Request failed
java.io.IOException: closed
\tat a.B.run(B.java:12)
2026-03-02 10:00:03 INFO Cache warm
2026-03-02 10:00:04 ERROR Giving up

Caused by: a.Timeout
2026-03-02 10:00:05 INFO Done
"""
PAIRS = """\
ts=1 level=info user=ann msg="logged in"
ts=2 level=warn msg="slow query" user=bob
ts=3 level=info msg=tick
ts=4 user=mei extra=1 level=error
"""
CSV = """\
sku,name,note,price
A-1,Kettle,,24.90
K-22,"Cable, 2 m",new,4.50
Z-3,Desk lamp,last one,13.00
B-4,"Tea",,2.50
"""
DITTO = """\
Class  Item      Status
Power  Supply 0  OK
       Supply 1  Absent
Fans   Fan 1     OK
       Fan 2     Failed
       Fan 3     OK
"""

LAYOUTS = {
    "log": (LOG, "time level message", [
        ("10:00:01", "INFO", "0 jobs waiting"),
        ("10:00:02", "WARN", "disk at 91% on /var"),
        ("10:00:05", "INFO", "12 INFO lines dropped"),
        ("09:14:00", "ERROR", 'cannot open "a, b.txt"'),
    ]),
    "table": (TABLE, "port name status errors", [
        ("Gi1/0/1", "uplink", "up", "0"),
        ("Gi1/0/2", "Printer hall", "up", "0"),
        ("Gi1/0/3", None, "down", "14"),
        ("Te1/1/10", "AP 3", "admin down", "1200"),
    ]),
    "blocks": (BLOCKS, "name host port", [
        ("web", "web01", "80"),
        ("db", "db-2", "5432"),
        ("cache", "cache.example.org", None),
        ("mail", "mx", "25"),
    ]),
    "sections": (SECTIONS, "office person pay", [
        ("Leeds", "Ann Reed", "1,200.00"),
        ("Leeds", "Carl Diaz", "980.50"),
        ("New York", "Mei Lin", "2,010.00"),
        ("New York", "Ola Nordmann", "75.00"),
        ("New York", "Prince", "1.00"),
    ]),
    "traces": (TRACES, "level message", [
        ("INFO", "Started"),
        ("ERROR", "Request failed\njava.io.IOException: closed\n\tat a.B.run(B.java:12)"),
        ("INFO", "Cache warm"),
        ("ERROR", "Giving up\n\nCaused by: a.Timeout"),
        ("INFO", "Done"),
    ]),
    "pairs": (PAIRS, "level user msg", [
        ("info", "ann", "logged in"),
        ("warn", "bob", "slow query"),
        ("info", None, "tick"),
        ("error", "mei", None),
    ]),
    "csv": (CSV, "sku name note", [
        ("A-1", "Kettle", None),
        ("K-22", "Cable, 2 m", "new"),
        ("Z-3", "Desk lamp", "last one"),
        ("B-4", "Tea", None),
    ]),
    "ditto": (DITTO, "class item status", [
        ("Power", "Supply 0", "OK"),
        ("Power", "Supply 1", "Absent"),
        ("Fans", "Fan 1", "OK"),
        ("Fans", "Fan 2", "Failed"),
        ("Fans", "Fan 3", "OK"),
    ]),
}  # fmt: skip


def rows_of(layout):
    _, fields, rows = LAYOUTS[layout]
    return [dict(zip(fields.split(), row, strict=True)) for row in rows]


@cache
def learned(layout):
    return suchas.learn([suchas.Example(LAYOUTS[layout][0], records=rows_of(layout)[:3], partial=True)])
