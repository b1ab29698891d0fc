"""How fast a saved rule is applied to a large log, and in how much memory."""

import filecmp
import json
from collections.abc import Sequence
from itertools import filterfalse
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from regex import compile as compile_regex

import suchas
from benchmarks import protocol
from benchmarks.meter import MB, Cost, Meter
from benchmarks.protocol import Setting, table
from suchas.io.documents import read_text

# Tasks whose documents are single lines.
FIELD_TASKS = ("log_ssh_port", "log_mac_ip", "log_mixed_timestamp", "address_zip", "ja_date", "refs_author")
FIELD_SIZE = 50
# Unlike `re`, a learned rule keeps a combining mark in its word, and takes a no-break space for a space.
_READ_OTHERWISE = compile_regex(r"[\p{M}\xa0\u202f]")
PLAIN_LOOP = Path(__file__).with_name("plain_loop.py")
ROW_FORMATS = "parquet", "csv", "jsonl"
ROW_SIZE = 300
ROW_PEERS = Path(__file__).with_name("row_peers.py")


def tables(setting: Setting) -> str:
    with TemporaryDirectory() as folder:
        meter = Meter(Path(folder))
        return f"{rows(setting.data, meter)}\n\n{fields(setting.data, meter)}"


def loghub(data: Path, folder: Path, name: str, size: int) -> tuple[str, str]:
    """The rule learned from the first three lines, and all the lines repeated to `size` bytes."""
    task = protocol.json_lines(data / "lines" / f"{name}.jsonl")
    if not (rule := folder / f"{name}.json").exists():
        examples = [suchas.Example(line["text"], line["records"][0]) for line in task[:3]]
        suchas.learn(examples, documents=[line["text"] for line in task[3:]]).save(rule)
    return rule.name, _repeated(folder, [line["text"] for line in task], size)


def _repeated(folder: Path, texts: Sequence[str], size: int) -> str:
    lines = "".join(f"{text}\n" for text in texts).encode()
    with (folder / "input.log").open("wb") as log:
        log.writelines([lines] * max(size // len(lines), 1))
    return "input.log"


def _times(*ratios: float) -> list[str]:
    return [f"{ratio:.2f}x" for ratio in ratios]


def rows(data: Path, meter: Meter) -> str:
    """Each peer has the regex that a language model wrote for the log, and writes no `source`."""
    written = protocol.json_lines(data / "model-written.jsonl")
    regexes = {each["task"]: each["regex"] for each in written if each["task"].startswith("loghub-")}
    # This round is not counted: it compiles the kernels and the bytecode.
    _beside_peers(data, meter, *next(iter(regexes.items())), 20)
    lines, ratios = [], []
    for name, regex in regexes.items():
        costs = _beside_peers(data, meter, name, regex, ROW_SIZE)
        ratios.append([peer.cpu_seconds / ours.cpu_seconds for ours, peer in costs])
        seconds, peak = costs[0][0].cpu_seconds, max(ours.peak_megabytes for ours, _ in costs)
        same = _same_rows(meter.folder / "ours.parquet", meter.folder / "peer.parquet")
        lines.append(
            [
                name.removeprefix("loghub-"),
                f"{seconds:.1f}",
                *_times(*ratios[-1]),
                f"{peak:.0f}",
                f"{same:.1%}",
            ]
        )
    lines.append(["**Geometric mean**", "", *_times(*map(geometric_mean, zip(*ratios, strict=True))), "", ""])
    peers = ["Against Polars", "CSV, against a plain loop", "JSON Lines, the same"]
    return table(["`--lines --records`, one core", "To Parquet, s", *peers, "Peak MB", "Polars' rows"], lines)


def _beside_peers(data: Path, meter: Meter, name: str, regex: str, size: int) -> list[tuple[Cost, Cost]]:
    costs = []
    rule, log = loghub(data, meter.folder, name, size * MB)
    for format in ROW_FORMATS:
        ours = meter.extract(rule, log, "--lines", "--records", output=f"ours.{format}")
        costs.append((ours, meter.python(ROW_PEERS, regex, log, f"peer.{format}")))
    return costs


def _same_rows(ours: Path, peer: Path) -> float:
    import polars

    # The hand-written regexes keep the spaces at a line's end, and give an empty value for none.
    trimmed = polars.all().str.strip_chars().replace("", None)
    theirs = polars.scan_parquet(peer).select(trimmed).with_row_index("line", 1)
    line = polars.col("source").str.split(":").list.last().cast(polars.UInt32)
    mine = polars.scan_parquet(ours).with_columns(line=line).select(theirs.collect_schema().names())
    mine, theirs = (
        each.select(polars.struct(polars.all()).hash()).collect().to_series() for each in (mine, theirs)
    )
    return theirs.is_in(mine.implode()).mean()


def fields(data: Path, meter: Meter) -> str:
    """A regex for each field, from 25 values. The loop has the same regex, and must write the same bytes."""
    gains, in_records = [], []
    for task in FIELD_TASKS:
        train, test = protocol.split_by_values(protocol.text_task(data, task), 0, 25)
        (extractor := suchas.learn(train)).save(meter.folder / "rule.json")
        texts = (read_text(example.document) for example in test)
        log = _repeated(meter.folder, list(filterfalse(_READ_OTHERWISE.search, texts)), FIELD_SIZE * MB)
        regexes = json.dumps({field: str(regex) for field, regex in extractor.rules.items()})
        plain = meter.python(PLAIN_LOOP, regexes, log, "plain.jsonl").cpu_seconds
        ours = meter.extract("rule.json", log, "--lines", output="ours.jsonl").cpu_seconds
        if not filecmp.cmp(meter.folder / "plain.jsonl", meter.folder / "ours.jsonl", shallow=False):
            raise AssertionError(f"The outputs for {task} differ.")
        gains.append(plain / ours)
        rows = meter.extract("rule.json", log, "--lines", "--records", output="ours.jsonl")
        in_records.append(rows.cpu_seconds / ours)
    return (
        f"A regex for one field, on {FIELD_SIZE} MB of each of {len(gains)} text tasks, runs "
        f"{geometric_mean(gains):.1f} times as fast as a loop ({min(gains):.1f} to {max(gains):.1f}).\n"
        f"With `--records` it takes at most {max(in_records):.1f} times as long as without."
    )
