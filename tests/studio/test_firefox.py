"""A text and a page labelled in Firefox, by Mozilla's driver, since Playwright needs a special build."""

import shutil
import socket
from pathlib import Path

import pytest

from tests.studio.acting import ENDS, HIGHLIGHTED, saved

marionette = pytest.importorskip("marionette_driver.marionette")
ENTER = "\ue007"
# No name resolves, so even a failing test reaches nothing beyond this machine.
LOOPBACK_ONLY = {"network.dns.disabled": True, "network.proxy.type": 0}


class Tab:
    def __init__(self, driver):
        self.driver = driver

    def run(self, function, *given):
        return self.driver.execute_script(f"return ({function})(...arguments)", given, sandbox=None)

    def wait_for(self, expression, wanted):
        from marionette_driver import Wait

        Wait(self.driver, timeout=90).until(
            lambda _: self.run(f"() => {expression}") == wanted, message=expression
        )

    def shows(self, selector, texts):
        self.wait_for(f"[...document.querySelectorAll({selector!r})].map((one) => one.textContent)", texts)

    def visit(self, address):
        self.driver.navigate(address)
        self.wait_for("document.querySelector('#stage').ariaBusy", "false")

    def drag_over(self, text, whole_way=True):
        root = "frames[0]?.document.body ?? document.querySelector('#stage')"
        start, end = (
            [round(at) for at in point] for point in self.run(f"(text) => ({ENDS})({root}, [text, ''])", text)
        )
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(*start).pointer_down().pointer_move(
            *(end if whole_way else start)
        ).pointer_up().perform()

    def type(self, keys):
        self.driver.actions.sequence("key", "keyboard").send_keys(keys).perform()


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    firefox = shutil.which("firefox-esr") or shutil.which("firefox")
    if firefox is None:
        pytest.skip("This test needs `firefox-esr` on PATH.")
    log = tmp_path_factory.mktemp("firefox") / "log"
    driver = marionette.Marionette(
        bin=str(Path(firefox).resolve()),
        port=free_port(),
        headless=True,
        prefs=LOOPBACK_ONLY,
        gecko_log=str(log),
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1400, height=1000)
        yield Tab(driver)
    finally:
        driver.cleanup()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def test_a_text_is_labelled(start, tab):
    Path("gate.log").write_text(
        "😀 job 41200 on port 52114\njob 41377 on port 8080\njob 41502 on port 44300\n"
    )
    tab.visit(start("gate.log", lines=True))
    tab.drag_over("52114")
    tab.type(f"port{ENTER}")
    tab.shows("[role=cell]", ["52114", "8080", "44300"])
    tab.wait_for(f"({HIGHLIGHTED})('guess')", ["8080", "44300"])
    tab.drag_over("job 41377", whole_way=False)
    tab.shows(".chip.guess code", ["8080"])
    tab.type("a")
    tab.shows(".chip.wanted code", ["8080"])
    labels = [example["fields"]["port"] for example in saved()]
    assert labels == [[{"value": "52114", "start": 20}], [{"value": "8080", "start": 18}]]


def test_a_page_is_labelled(start, tab):
    tab.visit(start("shop"))
    tab.drag_over("£149.00", whole_way=False)
    tab.type(f"price{ENTER}")
    tab.shows(".chip.guess code", ["£219.50", "£54.00", "£389.00"])
    tab.wait_for(f"({HIGHLIGHTED})('guess')", ["£219.50", "£54.00", "£389.00"])
    price = "frames[0].document.querySelector('.price')"
    colour = f"getComputedStyle({price}, '::highlight(guess-85)').backgroundColor"
    assert tab.run(f"() => {colour}").startswith("oklch")
    tab.drag_over("Ridge")
    tab.type(f"model{ENTER}")
    tab.shows(".chip.wanted code", ["Ridge", "£149.00"])
    fields = saved()[0]["fields"]
    assert [fields[name][0]["value"] for name in ("price", "model")] == ["£149.00", "Ridge"]
