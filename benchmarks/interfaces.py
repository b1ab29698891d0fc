"""Each kind of document through each way in, beside what one would write by hand.

`python -m benchmarks.interfaces RECORDS [library|commands|first_runs]...` runs alone.
"""

import csv
import gc
import json
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat

import suchas
from benchmarks.by_hand import FIELDS, READERS
from benchmarks.made_documents import KINDS, parcels
from benchmarks.meter import Meter
from benchmarks.protocol import Setting, table

BY_HAND = Path(__file__).with_name("by_hand.py")
SMALL, LARGE = 20, 100_000
SHOWN = 3
# The kind, the output, and the rival's way where it is not the kind's own reader.
COMMANDS = (
    *(("log", output, None) for output in ("csv", "jsonl", "xlsx")),
    *(("log", "parquet", way) for way in ("Polars", "DuckDB")),
    *((kind, "csv", None) for kind in KINDS if kind != "log"),
    *((kind, "csv", "jq") for kind in ("json", "jsonl")),
)


def tables(setting: Setting | None, records: int = LARGE, only: Sequence[str] = ()) -> str:
    with TemporaryDirectory() as folder:
        meter = Meter(Path(folder))
        parts = [part for part in (library, commands, first_runs) if part.__name__ in only or not only]
        return "\n\n".join(part(meter, records) for part in parts)


def examples_of(kind: str, records: int = SMALL) -> list[suchas.Example]:
    rows, made = parcels(records, seed=1), KINDS[kind]
    if kind in ("log", "jsonl") and records == SMALL:
        return [suchas.Example(made.record(**row), row, format=made.format) for row in rows[:SHOWN]]
    return [suchas.Example(made.document(rows), records=rows[:SHOWN], partial=True, format=made.format)]


def learned(kind: str, records: int = SMALL) -> suchas.Extractor:
    return suchas.learn(examples_of(kind, records), workers=1, progress=False)


def library(meter: Meter, records: int) -> str:
    """The same records, as many small documents and as one large one."""
    rows = []
    for kind, made in KINDS.items():
        extractor, (rival, by_hand) = learned(kind), READERS[kind]
        wanted = parcels(records // 5)
        small = [made.document(wanted[at : at + SMALL]) for at in range(0, len(wanted), SMALL)]
        large = [made.document(wanted)]
        if _as_text(extractor.records(*large)) != wanted or _as_text(by_hand(*large)) != wanted:
            raise AssertionError(f"The rows for {kind} are wrong.")
        ratios = []
        for documents in small, large:
            ways = [partial(map, read) for read in (by_hand, extractor.values, extractor.records)]
            theirs, *ours = (_seconds(way, documents) for way in [*ways, extractor.extract_many])
            ratios.append([each / theirs for each in ours])
        learning = _seconds(partial(map, partial(learned, records=len(wanted))), [kind], times=1)
        cells = (f"{few:.1f}; {many:.1f}" for few, many in zip(*ratios, strict=True))
        rows.append([made.title, rival, *cells, f"{learning:.1f}"])
    header = ["Rival", "`values`", "`records`", "`extract_many`", f"Learning from {records // 5:,}, s"]
    return table(["Library: our time over the rival's, small; large", *header], rows)


def _as_text(rows: Sequence[dict]) -> list[dict[str, str]]:
    return [{field: str(value) for field, value in row.items()} for row in rows]


def _seconds(way: Callable[[list[str]], Iterator], documents: list[str], times: int = 2) -> float:
    return min(repeat(lambda: list(way(documents)), gc.enable, time.process_time, times, number=1))


def commands(meter: Meter, records: int) -> str:
    for kind in KINDS:
        learned(kind).save(meter.folder / f"{kind}.rule.json")
    # What compiles the kernels and the bytecode is not counted.
    (meter.folder / "in.log").write_text(KINDS["log"].document(parcels(3 * LARGE)), encoding="utf-8")
    for output in "ours.csv", "ours.parquet":
        meter.extract("log.rule.json", "in.log", "--lines", "--records", output=output)
    # A short run is at the mercy of the machine, so each side has its best of three.
    *small, large = (list(_commands(meter, count)) for count in (SMALL, SMALL, SMALL, records))
    rows = [
        [*many[:2], *_beside(*(min(few[side] for few in tries) for side in (2, 3))), *_beside(*many[2:])]
        for *tries, many in zip(*small, large, strict=True)
    ]
    header = ["Rival", f"{SMALL} records", "Ratio", f"{records:,} records", "Ratio"]
    return table(["Command line: CPU seconds, ours / the rival's", *header], rows)


def _beside(ours: float, theirs: float) -> list[str]:
    return [f"{ours:.2f} / {theirs:.2f}", f"{ours / theirs:.1f}"]


def _commands(meter: Meter, count: int) -> Iterator[tuple[str, str, float, float]]:
    rows = parcels(count)
    for kind, made in KINDS.items():
        (meter.folder / f"in.{kind}").write_text(made.document(rows), encoding="utf-8")

    def by_hand(way: str, source: str, output: str) -> float:
        return meter.python(BY_HAND, way, source, f"theirs.{output}").cpu_seconds

    for kind, output, way in COMMANDS:
        options = ["--records", *["--lines"] * (kind == "log")]
        ours = meter.extract(f"{kind}.rule.json", f"in.{kind}", *options, output=f"ours.{output}")
        if output == "csv":
            _check_rows(meter.folder / "ours.csv", rows)
        rival = way or READERS[kind][0] + ", XlsxWriter" * (output == "xlsx")
        theirs = by_hand(way or kind, f"in.{kind}", output)
        yield f"{KINDS[kind].title}, to {output}", rival, ours.cpu_seconds, theirs
    ours = meter.suchas("check", "log.rule.json", "in.log", "--lines", "--workers", 1)
    yield "`check` of a log", "`re`, to csv", ours.cpu_seconds, by_hand("log", "in.log", "csv")
    _write_sheet(meter.folder / "sheet.csv", rows)
    ours = meter.suchas("fill", "sheet.csv", "--column", "text", "-o", "filled.csv")
    _check_rows(meter.folder / "filled.csv", rows)
    (meter.folder / "filled.csv").unlink()
    yield "`fill` of a CSV, learning included", "`re`", ours.cpu_seconds, by_hand("fill", "sheet.csv", "csv")


def _check_rows(path: Path, wanted: list[dict[str, str]]) -> None:
    with path.open(newline="", encoding="utf-8-sig") as file:
        if [{field: row[field] for field in FIELDS} for row in csv.DictReader(file)] != wanted:
            raise AssertionError(f"The rows of {path.name} are wrong.")


def _write_sheet(path: Path, rows: list[dict[str, str]]) -> None:
    """The lines of the log, with the first few rows typed beside them."""
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, ["text", *FIELDS])
        writer.writeheader()
        writer.writerows(
            {"text": KINDS["log"].record(**row)} | (row if n < SHOWN else {}) for n, row in enumerate(rows)
        )


def first_runs(meter: Meter, records: int) -> str:
    """Three examples in and a table out. A first run has bytecode, as after `pip install`, but no kernels."""
    rows = []
    for kind, count in ("log", SMALL), ("log", records), ("log", 10 * records), ("html", SMALL):
        made = KINDS[kind]
        (meter.folder / f"in.{kind}").write_text(made.document(parcels(count)), encoding="utf-8")
        if kind == "log":
            _write_sheet(examples := meter.folder / "examples.csv", parcels(SHOWN))
        else:
            shown = parcels(SMALL, seed=1)
            example = {"text": made.document(shown), "records": shown[:SHOWN], "partial": True}
            examples = meter.folder / "examples.jsonl"
            examples.write_text(json.dumps(example | {"format": made.format}))
        arguments = [examples, f"in.{kind}", "--records", *["--lines"] * (kind == "log")]
        meter.extract(*arguments, output="ours.csv")
        run = partial(_freshly_installed(meter).extract, *arguments, output="ours.csv")
        rows.append([f"{made.title}, {count:,} records", *(f"{run().cpu_seconds:.2f}" for _ in range(2))])
    return table(
        ["`suchas extract EXAMPLES INPUT`, CPU seconds", "First run after installing", "Later"], rows
    )


def _freshly_installed(meter: Meter) -> Meter:
    shutil.rmtree(site := meter.folder / "site", ignore_errors=True)
    kernels = shutil.ignore_patterns("*.o", "*.nbi", "*.nbc")
    shutil.copytree(Path(suchas.__file__).parent, site / "suchas", ignore=kernels)
    return meter._replace(settings={"PYTHONPATH": str(site), "XDG_CACHE_HOME": str(site)})


if __name__ == "__main__":
    print(tables(None, int(sys.argv[1]), sys.argv[2:]))
