"""What one would write in place of `suchas extract --lines --records`: row_peers.py REGEX LOG OUTPUT."""

import csv
import json
import os
import re
import sys
from pathlib import Path


def to_parquet(pattern, log, output):
    os.environ["POLARS_MAX_THREADS"] = "1"
    import polars

    groups = polars.col("line").str.extract_groups(pattern)
    polars.scan_lines(log, name="line").select(groups).unnest("line").sink_parquet(output)


def to_text(pattern, log, output):
    regex = re.compile(pattern)
    with (
        Path(log).open(encoding="utf-8") as lines,
        Path(output).open("w", encoding="utf-8", newline="") as rows,
    ):
        matches = filter(None, map(regex.match, lines))
        if output.endswith(".csv"):
            csv.writer(rows).writerows(found.groups() for found in matches)
        else:
            encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
            rows.writelines(encode(found.groupdict()) + "\n" for found in matches)


if __name__ == "__main__":
    (to_parquet if sys.argv[3].endswith(".parquet") else to_text)(*sys.argv[1:])
