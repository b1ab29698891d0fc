"""What one would write in place of `suchas extract --records`: data_loops.py INPUT OUTPUT.csv."""

import csv
import json
import sys
from pathlib import Path

SITEMAP = "{http://www.sitemaps.org/schemas/sitemap/0.9}"


def xml(path):
    from lxml import etree

    for _, url in etree.iterparse(path, tag=f"{SITEMAP}url"):
        yield url.findtext(f"{SITEMAP}loc"), url.findtext(f"{SITEMAP}lastmod")
        url.clear()
        while url.getprevious() is not None:
            del url.getparent()[0]


def array(path):
    import ijson

    with path.open("rb") as file:
        yield from map(_row, ijson.items(file, "items.item"))


def lines(path):
    with path.open(encoding="utf-8") as file:
        yield from map(_row, map(json.loads, file))


def _row(item):
    return item["id"], item["name"], item["price"], item["seller"]["city"]


if __name__ == "__main__":
    source, output = map(Path, sys.argv[1:])
    with output.open("w", newline="", encoding="utf-8") as rows:
        csv.writer(rows).writerows({".xml": xml, ".json": array, ".jsonl": lines}[source.suffix](source))
