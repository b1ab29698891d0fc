"""What one would write to read the made-up documents: by_hand.py KIND INPUT OUTPUT.

Each function imports its own library, so that a run pays only for that one.
"""

import csv
import io
import json
import os
import re
import sys
from functools import cache
from pathlib import Path

FIELDS = ("parcel", "town", "state", "weight")
LINE = r"\] (?P<parcel>\w+) -> (?P<town>\S+) \((?P<state>\w+)\) (?P<weight>[\d.]+) kg"
JQ = "[.ref, .to.town, .state, .kg] | @csv"
_VALUES = "".join(f"Value {field} (\\S+)\n" for field in FIELDS) + "\nStart\n"
_TEMPLATES = {
    "table": r"  ^${parcel}\s+${town}\s+${state}\s+${weight}\s+bay -> Record",
    "blocks": "  ^Parcel: ${parcel}\n  ^Town: ${town}\n  ^State: ${state}\n  ^Weight: ${weight} -> Record",
}


def log(text):
    return [found.groupdict() for found in re.finditer(LINE, text)]


@cache
def _machine(kind):
    import textfsm

    return textfsm.TextFSM(io.StringIO(_VALUES + _TEMPLATES[kind]))


def _by_textfsm(kind, text):
    _machine(kind).Reset()
    return _machine(kind).ParseTextToDicts(text)


def html(text):
    from lxml import etree

    paths = "h3/a", "p/b[@class='town']", "span[@class='state']", "span[@class='kg']"
    items = etree.HTML(text).xpath("//li[@class='parcel']")
    return [_row(*map(item.findtext, paths)) for item in items]


def xml(text):
    from lxml import etree

    items = etree.fromstring(text)
    return [_row(item.get("ref"), *map(item.findtext, ("to/town", "state", "kg"))) for item in items]


def _of_json(items):
    return [_row(item["ref"], item["to"]["town"], item["state"], item["kg"]) for item in items]


def _row(parcel, town, state, weight):
    return {"parcel": parcel, "town": town, "state": state, "weight": weight}


READERS = {
    "log": ("`re`", log),
    "table": ("TextFSM", lambda text: _by_textfsm("table", text)),
    "blocks": ("TextFSM", lambda text: _by_textfsm("blocks", text)),
    "html": ("lxml", html),
    "xml": ("lxml", xml),
    "json": ("`json`", lambda text: _of_json(json.loads(text)["parcels"])),
    "jsonl": ("`json`", lambda text: _of_json(map(json.loads, text.splitlines()))),
}


def write(rows, output):
    if output.suffix == ".xlsx":
        from xlsxwriter import Workbook

        with Workbook(output, {"constant_memory": True}) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, list(row.values()))
        return
    with output.open("w", newline="", encoding="utf-8") as file:
        if output.suffix == ".csv":
            csv.writer(file).writerows(map(dict.values, rows))
        else:
            file.writelines(json.dumps(row) + "\n" for row in rows)


def polars(source, output):
    os.environ["POLARS_MAX_THREADS"] = "1"
    import polars

    groups = polars.col("line").str.extract_groups(LINE)
    polars.scan_lines(source, name="line").select(groups).unnest("line").sink_parquet(output)


def duckdb(source, output):
    import duckdb

    lines = f"read_csv('{source}', columns={{'line': 'text'}}, delim='\t', header=false, auto_detect=false)"
    rows = f"select unnest(regexp_extract(line, '{LINE}', {list(FIELDS)})) from {lines}"
    duckdb.connect(config={"threads": 1}).sql(rows).write_parquet(output)


def jq(source, output):
    os.dup2(os.open(output, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 1)
    os.execvp("jq", ["jq", "-r", JQ if source.endswith(".jsonl") else f".parcels[] | {JQ}", source])


def fill(source, output):
    with Path(source).open(newline="", encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    write(({"text": text} | log(text)[0] for text in texts), Path(output))


if __name__ == "__main__":
    way, source, output = sys.argv[1:]
    if way in READERS:
        write(READERS[way][1](Path(source).read_text(encoding="utf-8")), Path(output))
    else:
        {"Polars": polars, "DuckDB": duckdb, "jq": jq, "fill": fill}[way](source, output)
