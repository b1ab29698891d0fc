"""How fast a saved rule is applied, and in how much memory."""

import filecmp
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

import suchas
from benchmarks import protocol
from benchmarks.protocol import Setting, table
from benchmarks.scrapers import run_peers
from suchas.io.documents import read_text, size_of

MB = 10**6
MAIN_LOG = "log_ssh_port"
# The other tasks whose documents are single lines. The last four played no part in tuning.
OTHER_LOGS = (
    *("log_android_tid", "log_hdfs_block", "log_mac_ip", "log_mixed_timestamp"),
    *("refs_date", "address_zip", "de_statute", "ja_date", "refs_author"),
)
PLAIN_LOOP = Path(__file__).with_name("plain_loop.py")
ROW_SIZES = {"parquet": 300, "csv": 100, "jsonl": 100}
ROW_PEERS = Path(__file__).with_name("row_peers.py")
# A child inherits its parent's peak memory, so a small process starts each command and reports on it.
_METER = """
import os, sys, time
start = time.perf_counter()
copies = [os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ) for _ in range(int(sys.argv[1]))]
(_, status, used), *_ = [os.wait4(copy, 0) for copy in copies]
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float


class Bench(NamedTuple):
    """The data, and a scratch folder for the large files made from it."""

    data: Path
    folder: Path

    def cost(self, *arguments: object, copies: int = 1) -> Cost:
        """Of `python ARGUMENTS`, with bytecode cached as it is in an installed package."""
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(self.folder)}
        command = [sys.executable, "-S", "-c", _METER, *map(str, [copies, sys.executable, *arguments])]
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, check=True)
        return Cost(*map(float, done.stdout.split()))

    def extract(
        self, *arguments: object, workers: int = 1, output: str = os.devnull, copies: int = 1
    ) -> Cost:
        return self.cost(
            "-m", "suchas", "extract", *arguments, "--workers", workers, "-o", output, copies=copies
        )

    def log(self, task: str, size: int) -> tuple[str, str]:
        """The rule learned from 25 values, and the test documents repeated to `size` bytes."""
        train, test = protocol.split_by_values(protocol.text_task(self.data, task), 0, 25)
        if not (self.folder / f"{task}.json").exists():
            suchas.learn(train).save(self.folder / f"{task}.json")
        self._repeat([read_text(example.document) for example in test], size)
        return f"{task}.json", "input.log"

    def loghub(self, name: str, size: int) -> tuple[str, str]:
        """The rule learned from the first three lines, and all the lines repeated to `size` bytes."""
        task = list(map(json.loads, (self.data / "lines" / f"{name}.jsonl").read_text().splitlines()))
        if not (rule := self.folder / f"{name}.json").exists():
            examples = [suchas.Example(line["text"], line["records"][0]) for line in task[:3]]
            suchas.learn(examples, documents=[line["text"] for line in task[3:]]).save(rule)
        self._repeat([line["text"] for line in task], size)
        return rule.name, "input.log"

    def _repeat(self, texts: Sequence[str], size: int) -> None:
        lines = "".join(f"{text}\n" for text in texts).encode()
        with (self.folder / "input.log").open("wb") as log:
            log.writelines([lines] * max(size // len(lines), 1))

    def pages(self, count: int) -> tuple[str, str]:
        """The rule for the site whose pages are of median size, and a folder of links to its test pages."""
        sites = [protocol.site(self.data, name) for name in protocol.sites(self.data)]
        sites.sort(key=lambda site: median(size_of(example.document) for example in site))
        train, test = protocol.split_by_pages(sites[len(sites) // 2], 0, 3)
        suchas.learn(train).save(self.folder / "pages.json")
        folder = self.folder / f"pages-{count}"
        folder.mkdir()
        for number, example in zip(range(count), cycle(test)):
            (folder / f"{number}.html").symlink_to(Path(example.document).resolve())
        return "pages.json", folder.name


def tables(setting: Setting) -> str:
    with TemporaryDirectory() as folder:
        bench = Bench(setting.data, Path(folder))
        parts = [rows(bench), start_up(bench), logs(bench), workers(bench), memory(bench)]
    return "\n\n".join([pages(setting), *parts] if setting.peers else parts)


def pages(setting: Setting) -> str:
    rows, ratios, limits = [], [], []
    for name in protocol.sites(setting.data):
        train, test = protocol.split_by_pages(protocol.site(setting.data, name), 0, 3)
        runs = run_peers(
            setting.peers, train, test, list(protocol.scored_fields(train, test)), seconds_a_field=1
        )
        rates = {peer: len(test) / run.extraction_seconds for peer, run in runs.items() if run.learned}
        if not rates:
            rows.append([name, "", "none learned a rule", "", ""])
            continue
        fastest = max(rates, key=rates.__getitem__)
        extractor = suchas.learn(train)
        extractor.values(train[0].document)
        texts = [read_text(example.document, is_page=True) for example in test]
        ours = _rate(extractor.values, texts)
        ratios.append(ours / rates[fastest])
        limits.append(_rate(LexborHTMLParser, texts) / rates[fastest])
        rows.append(
            [name, f"{ours:,.0f}", f"{rates[fastest]:,.0f} ({fastest})", *_times(ratios[-1], limits[-1])]
        )
    rows.append(["**Geometric mean**", "", "", *_times(geometric_mean(ratios), geometric_mean(limits))])
    header = ["Pages a second, one core", "suchas", "Fastest peer", "Ratio", "Ratio for lexbor's parse alone"]
    return table(header, rows)


def _rate(read: Callable[[str], object], texts: Sequence[str]) -> float:
    start = time.process_time()
    for text in texts:
        read(text)
    return len(texts) / (time.process_time() - start)


def _times(*ratios: float) -> list[str]:
    return [f"{ratio:.2f}x" for ratio in ratios]


def rows(bench: Bench) -> str:
    """Each peer has the regex that a language model wrote for the log, and writes no `source`."""
    written = map(json.loads, (bench.data / "model-written.jsonl").read_text().splitlines())
    regexes = {each["task"]: each["regex"] for each in written if each["task"].startswith("loghub-")}
    # This round is not counted: it compiles the kernels and the bytecode.
    _beside_peers(bench, *next(iter(regexes.items())), dict.fromkeys(ROW_SIZES, 2))
    lines, ratios = [], []
    for name, regex in regexes.items():
        costs = _beside_peers(bench, name, regex, ROW_SIZES)
        ratios.append([peer.cpu_seconds / ours.cpu_seconds for ours, peer in costs])
        seconds, peak = costs[0][0].cpu_seconds, max(ours.peak_megabytes for ours, _ in costs)
        same = _same_rows(bench.folder / "ours.parquet", bench.folder / "peer.parquet")
        lines.append([name, f"{seconds:.1f}", *_times(*ratios[-1]), f"{peak:.0f}", f"{same:.1%}"])
        print(*lines[-1], file=sys.stderr)
    lines.append(["**Geometric mean**", "", *_times(*map(geometric_mean, zip(*ratios, strict=True))), "", ""])
    peers = ["Against Polars", "CSV, against a plain loop", "JSON Lines, the same"]
    return table(["`--lines --records`, one core", "To Parquet, s", *peers, "Peak MB", "Polars' rows"], lines)


def _beside_peers(bench: Bench, name: str, regex: str, sizes: dict[str, int]) -> list[tuple[Cost, Cost]]:
    costs = []
    for format, size in sizes.items():
        rule, log = bench.loghub(name, size * MB)
        ours = bench.extract(rule, log, "--lines", "--records", output=f"ours.{format}")
        costs.append((ours, bench.cost("-P", ROW_PEERS, regex, log, f"peer.{format}")))
    return costs


def _same_rows(ours: Path, peer: Path) -> float:
    import polars

    theirs = polars.scan_parquet(peer).with_row_index("line", 1)
    line = polars.col("source").str.split(":").list.last().cast(polars.UInt32)
    mine = polars.scan_parquet(ours).with_columns(line=line).select(theirs.collect_schema().names())
    mine, theirs = (
        each.select(polars.struct(polars.all()).hash()).collect().to_series() for each in (mine, theirs)
    )
    return theirs.is_in(mine.implode()).mean()


def logs(bench: Bench) -> str:
    rows, ratios = [], []
    for task, size in [(MAIN_LOG, 500), *((task, 50) for task in OTHER_LOGS)]:
        rule, log = bench.log(task, size * MB)
        regexes = {field: str(regex) for field, regex in suchas.load(bench.folder / rule).rules.items()}
        plain = bench.cost("-P", PLAIN_LOOP, json.dumps(regexes), log, "plain.jsonl").cpu_seconds
        ours = bench.extract(rule, log, "--lines", output="ours.jsonl").cpu_seconds
        if not filecmp.cmp(bench.folder / "plain.jsonl", bench.folder / "ours.jsonl", shallow=False):
            raise AssertionError(f"The outputs for {task} differ.")
        ratios.append(plain / ours)
        in_records = bench.extract(rule, log, "--lines", "--records", output="ours.jsonl").cpu_seconds
        rows.append([task, size, f"{ours:.1f}", f"{plain:.1f}", *_times(ratios[-1]), f"{in_records:.1f}"])
    rows.append(["**Geometric mean**", "", "", "", *_times(geometric_mean(ratios)), ""])
    header = ["MB", "suchas, s", "Plain loop, s", "Ratio", "With `--records`, s"]
    return table(["A regex for each field, `--lines`, one core", *header], rows)


def workers(bench: Bench) -> str:
    """The best of three tries each. Two separate runs at once show what the machine allows."""
    rows = []
    inputs = {
        "2 GB log": [*bench.loghub("loghub-HDFS", 2000 * MB), "--lines", "--records"],
        "10,000 pages": bench.pages(10_000),
    }
    for name, arguments in inputs.items():
        ways = [{}, {"workers": 2}, {"copies": 2}]
        tries = [[bench.extract(*arguments, **way).wall_seconds for way in ways] for _ in range(3)]
        one, two, apart = map(min, zip(*tries, strict=True))
        rows.append([name, f"{one:.2f}", f"{two:.2f}", *_times(one / two, 2 * one / apart)])
    return table(
        ["Wall time", "One worker, s", "Two workers, s", "Ratio", "Ratio for two separate runs"], rows
    )


def memory(bench: Bench) -> str:
    inputs = {"2 GB log": [*bench.log(MAIN_LOG, 2000 * MB), "--lines"], "100,000 pages": bench.pages(100_000)}
    costs = {name: bench.extract(*arguments, workers=2) for name, arguments in inputs.items()}
    rows = [[name, f"{cost.peak_megabytes:.0f}", f"{cost.wall_seconds:.1f}"] for name, cost in costs.items()]
    return table(["Two workers", "Largest process, MB", "Wall time, s"], rows)


def start_up(bench: Bench) -> str:
    rule, log = bench.log(MAIN_LOG, 0)
    small = bench.folder / "small.log"
    small.write_text("".join((bench.folder / log).read_text().splitlines(keepends=True)[:20]))
    rows = []
    for name, arguments in {"20 lines of text": (rule, small), "A web page": bench.pages(1)}.items():
        seconds = median(bench.extract(*arguments).wall_seconds for _ in range(11))
        rows.append([name, seconds])
    return table(["`suchas extract`, start to end", "Median, s"], rows)
