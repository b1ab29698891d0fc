import shutil
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from suchas.inputs.sources import Reading
from suchas.studio.lessons import Lessons
from suchas.studio.server import Studio

EXAMPLES = Path(__file__).parents[2] / "examples"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# No name resolves, so even a failing test reaches nothing beyond this machine.
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with a copy of the sample documents."""
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def start(folder):
    """Starts a studio that saves to labels.jsonl, and gives its address."""
    with ExitStack() as stack:

        def start(*inputs, lines=False, open_browser=False):
            studio = Studio(inputs, Reading(lines=lines), Path("labels.jsonl"))
            thread = threading.Thread(target=studio.run, args=[open_browser])
            thread.start()
            stack.callback(thread.join)
            stack.callback(studio.stop)
            return studio.address

        yield start


@pytest.fixture
def slow(monkeypatch):
    """Learning takes longer than a brisk user's next few keys. While the event is clear, it never ends."""
    learn, may_learn = Lessons.learn, threading.Event()

    def slowly(*given):
        time.sleep(0.6)
        may_learn.wait()
        return learn(*given)

    monkeypatch.setattr(Lessons, "learn", slowly)
    may_learn.set()
    yield may_learn
    may_learn.set()


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("The studio's browser tests need `chromium` on PATH.")
    sync_api = pytest.importorskip("playwright.sync_api")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*QUIET, LOOPBACK_ONLY])


@pytest.fixture
def visit(browser):
    """Opens a tab. An error in its scripts fails the test."""
    from playwright.sync_api import expect

    # The first rule of a fresh installation waits for the learner to compile.
    expect.set_options(timeout=90_000)
    errors = []
    with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.on("weberror", lambda error: errors.append(error.error))

        def visit(address):
            page = context.new_page()
            page.goto(address)
            expect(page.locator("#stage")).to_have_attribute("aria-busy", "false")
            return page

        yield visit
    assert errors == []
