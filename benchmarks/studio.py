"""How long the studio keeps its user waiting, in Chromium: `python -m benchmarks.studio`.

Times run from a key to the frame that shows its effect. They are the CPU time of the server and the browser
together, or with `--wall` the clock's, which needs an idle machine.
"""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.protocol import Setting

OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
FRAME = "new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))"
APPEARS = f"""(selector) => new Promise((resolve) => {{
  const look = () => document.querySelector(selector) && (watcher.disconnect(), resolve({FRAME}));
  const watcher = new MutationObserver(look);
  watcher.observe(document, {{ subtree: true, childList: true, attributes: true }});
  look();
}})"""
ANSWERED = "body[data-waiting='0']"
FRAMES = 200
SCROLL = f"async (box) => {{ for (let n = 0; n < {FRAMES}; n++) {{ box.scrollBy(0, 60); await {FRAME}; }} }}"


def clock() -> float:
    if "--wall" in sys.argv:
        return time.perf_counter()
    total = 0.0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            # Playwright's driver is the benchmark's own.
            total += sum(child.cpu_times()[:4]) * (child.ppid() != os.getpid() or "studio" in child.cmdline())
    return total


def log(count: int) -> str:
    random = Random(0)
    return "".join(
        f"Dec 10 09:{n // 60 % 60:02}:{n % 60:02} gate sshd[{24000 + n}]: Failed password for "
        f"{random.choice(['root', 'anna', 'git']) if n else 'oskar'} "
        f"from 10.{random.randrange(256) if n else 7}.{n % 256}.9 port {38000 + n % 9000} ssh2\n"
        for n in range(count)
    )


def listing(count: int, first: int = 0) -> str:
    cards = (
        f'<li class="card"><a href="/item/{n}"><h3>Lamp {n}x</h3></a> <span class="price">£{n}.50</span>'
        f'<p class="stock">{n + 2} left</p> '
        "<p>A lamp of <b>brass</b> and glass, for a desk or a shelf.</p></li>"
        for n in range(first, first + count)
    )
    return f"<!doctype html><title>Lamps</title><h1>Lamps</h1><ul>{''.join(cards)}</ul>"


@contextmanager
def studio(browser: Browser, folder: Path, *inputs: str) -> Iterator[Page]:
    """A page whose learner has loaded."""
    command = [sys.executable, "-m", "suchas", "studio", *inputs, "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            address, page = server.stdout.readline().decode(), browser.new_page()  # type: ignore[union-attr]
            page.set_viewport_size({"width": 1400, "height": 900})
            page.goto(address)
            until(page, "#stage[aria-busy=false]", clock())
            time.sleep(8)
            yield page
            page.close()
        finally:
            server.kill()


def until(page: Page, selector: str, began: float) -> float:
    page.evaluate(APPEARS, selector)
    return clock() - began


def label(page: Page, value: str, field: str) -> tuple[float, float, float]:
    """Seconds until the label is shown, then the new field's rule, then its count over all documents."""
    page.keyboard.type(f"/{value}\n{field}")
    page.locator("#choices code").first.wait_for()
    began = clock()
    page.keyboard.press("Enter")
    card = f".rule[aria-label={field}]"
    shown = (
        f".chip.wanted [title^={field}]",
        f"body:has({card} .code:not([hidden])) #done:enabled",
        f"{card} .found",
    )
    saved, guessed, counted = (until(page, selector, began) for selector in shown)
    until(page, "#status[data-activity=idle]", began)
    return saved, guessed, counted


def tables(setting: Setting | None = None) -> str:
    in_log = {"10.7.0.9": "ip", "oskar": "user", "38000": "port"}
    in_page = {"£0.50": "price", "Lamp 0x": "name", "2 left": "stock"}
    rows = [
        "| Documents | Next one opens | Label shown | Guesses shown | All counted | A frame of scrolling |"
    ]
    rows.append("| --- " * 6 + "|")
    with TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        (folder / "pages").mkdir()
        files = {"short.log": log(2000), "long.log": log(100_000), "large.html": listing(26_000)}
        files |= {f"pages/{n:02}.html": listing(20, 20 * n) for n in range(50)}
        for file, content in files.items():
            (folder / file).write_text(content)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        for title, inputs, labels in [
            ("2,000 lines", ["short.log", "--lines"], in_log),
            ("100,000 lines", ["long.log", "--lines"], in_log),
            ("50 pages of 20 products", ["pages"], in_page),
            ("A page of 5 MB, with 390,000 nodes", ["pages/00.html", "large.html"], {}),
        ]:
            with studio(browser, folder, *inputs) as page:
                rows.append(f"| {title} | {' | '.join(measured(page, labels))} |")
    return "\n".join(rows)


def measured(page: Page, labels: dict[str, str]) -> list[str]:
    times = [label(page, value, field) for value, field in labels.items()]
    began = clock()
    page.keyboard.press("ArrowRight")
    opened = f"{until(page, ANSWERED, began):.2f} s"
    if not labels:
        return [opened, "", "", "", ""]
    began = clock()
    page.locator("#table").evaluate(SCROLL)
    frame = f"{1000 * (clock() - began) / FRAMES:.0f} ms"
    return [opened, *(f"{median(each):.2f} s" for each in zip(*times, strict=True)), frame]


if __name__ == "__main__":
    print(tables())
