"""Large XML and JSON, beside hand-written loops. `python -m benchmarks.streaming MB` runs alone."""

import csv
import json
import sys
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import suchas
from benchmarks.meter import MB, Meter
from benchmarks.protocol import Setting, table

LOOPS = Path(__file__).with_name("data_loops.py")


def _url(n: int) -> tuple[str, dict]:
    row = {
        "loc": f"https://shop.example/items/{n * 7919 % 1000003}/thing-{n}",
        "lastmod": f"2026-03-{n % 19 + 10}",
    }
    lastmod = "" if n % 7 == 5 else f"    <lastmod>{row['lastmod']}</lastmod>\n"
    rest = f"    <changefreq>weekly</changefreq>\n    <priority>0.{n % 9 + 1}</priority>\n"
    return f"  <url>\n    <loc>{row['loc']}</loc>\n{lastmod}{rest}  </url>", row


def _item(n: int) -> tuple[str, dict]:
    row = {"id": n + 1000, "name": f"Thing {n * 7919 % 1000003}", "price": n % 977 + 0.25}
    seller = {"id": n % 91, "city": f"Town {n % 313}"}
    rest = {"tags": [f"a{n % 5}", f"b{n % 7}"], "note": f"a longer remark on thing {n}, which nobody wants"}
    return json.dumps(row | {"seller": seller} | rest), row | {"city": seller["city"]}


# The name, and the document's opening, its nth record with its row, what parts two records, and its end.
INPUTS = {
    "xml": (
        "A sitemap",
        '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n',
        _url,
        "\n",
        "</urlset>",
    ),
    "json": ("A JSON array", '{"page": 1, "items": [', _item, ", ", '], "next": null}'),
    "jsonl": ("JSON Lines", "", _item, "\n", "\n"),
}


def _pieces(suffix: str, size: int) -> Iterator[str]:
    _, opening, record, between, end = INPUTS[suffix]
    yield opening
    for start in count(0, 100):
        yield (piece := between * bool(start) + between.join(record(n)[0] for n in range(start, start + 100)))
        if (size := size - len(piece)) <= 0:
            break
    yield end


def tables(setting: Setting | None, megabytes: int = 1000) -> str:
    with TemporaryDirectory() as folder:
        rows = [
            _measured(Meter(Path(folder)), each, megabytes // (1 if each == "xml" else 10)) for each in INPUTS
        ]
    header = ["To CSV: CPU s; peak MB", "The loop", "suchas"]
    return table(header, rows)


def _measured(meter: Meter, suffix: str, megabytes: int) -> list[str]:
    name, _, record, _, _ = INPUTS[suffix]
    records = [record(n)[1] for n in range(2)]
    example = suchas.Example("".join(_pieces(suffix, 0)), records=records, partial=True, format=suffix[:4])
    suchas.learn([example], types=dict.fromkeys(records[0], "text")).save(meter.folder / "rule.json")
    with (source := meter.folder / f"input.{suffix}").open("w") as file:
        file.writelines(_pieces(suffix, megabytes * MB))
    costs = [meter.python(LOOPS, source.name, "loop.csv")]
    costs.append(meter.extract("rule.json", source.name, "--records", output="ours.csv"))
    with (meter.folder / "loop.csv").open() as theirs, (meter.folder / "ours.csv").open() as ours:
        pairs = zip(csv.reader(theirs), islice(csv.reader(ours), 1, None), strict=True)
        if any(their != our[1:-1] for their, our in pairs):
            raise AssertionError(f"The rows for {suffix} differ.")
    for path in source, *meter.folder.glob("ours.*"):
        path.unlink()
    cells = (f"{c.cpu_seconds:.1f}; {c.peak_megabytes:.0f}" for c in costs)
    return [f"{name}, {megabytes:,} MB", *cells]


if __name__ == "__main__":
    print(tables(None, int(sys.argv[1])))
