"""What needs the clock and an idle machine: a second worker, and start-up."""

import os
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import suchas
from benchmarks import protocol
from benchmarks.meter import MB, Meter
from benchmarks.protocol import Setting, table
from benchmarks.throughput import loghub
from suchas.io.documents import size_of

LOG_SIZE = 1000
PAGES = 4000
TRIES = 5


def tables(setting: Setting) -> str:
    """Two separate runs at once show what the machine allows."""
    with TemporaryDirectory() as folder:
        meter = Meter(Path(folder))
        log = [*loghub(setting.data, meter.folder, "loghub-HDFS", LOG_SIZE * MB), "--lines", "--records"]
        pages = _pages(setting.data, meter.folder)
        with (meter.folder / log[1]).open() as lines:
            (meter.folder / "small.log").write_text("".join(next(lines) for _ in range(20)))
        few = [log[0], "small.log", *log[2:]]
        inputs = {
            f"A log of {LOG_SIZE:,} MB": (log, few, os.devnull),
            "The same, to a Parquet file": (log, few, "rows.parquet"),
            f"{PAGES:,} pages": (pages, [pages[0], "pages/0.html"], os.devnull),
        }
        # Writing the inputs to disk would keep the second core busy.
        os.sync()
        rows = []
        for name, (large, small, output) in inputs.items():
            extract = partial(meter.extract, output=output)
            start_up = median(extract(*small).wall_seconds for _ in range(11))
            ways = [{}, {"workers": 2}, {"copies": 2}]
            tries = [[extract(*large, **way) for way in ways] for _ in range(TRIES)]
            one, two, apart = map(min, zip(*tries, strict=True))
            gains = one.wall_seconds / two.wall_seconds, 2 * one.wall_seconds / apart.wall_seconds
            cells = f"{one.wall_seconds:.1f}", *(f"{gain:.2f}x" for gain in gains), round(two.peak_megabytes)
            rows.append([name, *cells, start_up])
    header = ["One worker, s", "Two workers", "Two separate runs", "Peak MB", "20 lines or 1 page, s"]
    return table(["Wall time", *header], rows)


def _pages(data: Path, folder: Path) -> list[str]:
    """The rule for the site whose pages are of median size, and a folder of links to its test pages."""
    sites = [protocol.site(data, name) for name in protocol.sites(data)]
    sites.sort(key=lambda site: median(size_of(example.document) for example in site))
    train, test = protocol.split_by_pages(sites[len(sites) // 2], 0, 3)
    suchas.learn(train).save(folder / "pages.json")
    (folder / "pages").mkdir()
    for number, example in zip(range(PAGES), cycle(test)):
        (folder / "pages" / f"{number}.html").symlink_to(Path(example.document).resolve())
    return ["pages.json", "pages"]
