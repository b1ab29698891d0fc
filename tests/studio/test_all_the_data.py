"""Seeing what the rule does in every document."""

import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner
from openpyxl import load_workbook

from suchas.cli import main
from tests.studio.acting import card, click, expect, highlighted, learned, name, press, saved, select, values


def line(number):
    """Of ten lines, one has no size, and one has two."""
    sizes = {3: "", 7: f" size={number}1 size=5"}.get(number % 10, f" size={number % 4 + 1}00")
    return f"job {number:06} on {'delta' if number % 10 == 9 else 'alpha'}{sizes} done"


def open_log(start, visit, count):
    Path("jobs.log").write_text("\n".join(map(line, range(count))))
    page = visit(start("jobs.log", lines=True))
    select(page, "100", after="size=")
    name(page, "size")
    edit(page, r"size=(\d+)")
    return page


@pytest.fixture
def log(start, visit):
    return open_log(start, visit, 200)


def edit(page, regex):
    page.get_by_label("Rule of size").fill(regex)
    press(page, "Enter")


def download(page, button):
    page.get_by_role("button", name="Download", exact=True).click()
    with page.expect_download() as downloading:
        page.locator("#downloads").get_by_role("button", name=button).click()
    downloading.value.save_as(path := Path(f"got-{downloading.value.suggested_filename}"))
    return path


def test_counts_values_and_search_filter_the_lines_and_the_rows(log):
    size, lines, count = card(log, "size"), log.locator(".line .text"), log.locator("#row-count")
    expect(size).to_contain_text("180 of 200 lines")
    expect(count).to_have_text("200 rows")
    size.get_by_role("button", name="20 without").click()
    expect(lines).to_have_text([line(n) for n in range(3, 200, 10)])
    expect(count).to_have_text("0 rows")
    size.get_by_role("button", name="20 with several").click()
    expect(lines).to_have_text([line(n) for n in range(7, 200, 10)])
    expect(count).to_have_text("40 rows")
    expect(size.locator(".value").first).to_have_text("10050")
    size.locator(".value").first.click()
    expect(log.locator("#shown h2")).to_have_text("50 of 200 lines")
    log.keyboard.type("fDELTA\n")
    expect(lines).to_have_text([line(n) for n in range(9, 200, 10)])
    log.keyboard.press("Escape")
    expect(log.locator("#shown h2")).to_have_text("200 lines")


def test_what_a_change_did_is_said_and_can_be_looked_at(log):
    edit(log, r"alpha size=(\d+)")
    expect(log.locator("#changes")).to_have_text("size:40 fewer")
    log.get_by_role("button", name="40 fewer").click()
    expect(log.locator(".line .was").first).to_have_text("was 5")
    select(log, "200", after="000009 on delta size=")
    press(log, "Enter")
    expect(log.locator("#changes")).to_contain_text("more lines")
    expect(card(log, "size")).to_contain_text("Your regex did not fit the labels")
    press(log, "u")
    expect(log.get_by_label("Rule of size")).to_have_value(r"alpha size=(\d+)")


def test_a_regex_is_checked_followed_and_kept_for_the_next_run(log, start, visit):
    edit(log, r"size=(\d+")
    expect(log.locator("#toast")).to_contain_text("missing )")
    edit(log, r"(?i)SIZE=(1\d+)")
    expect(log.get_by_role("cell").nth(1)).to_have_text("100")
    log.wait_for_function("!String([...CSS.highlights.get('guess-85')]).includes('200')")
    again = visit(start("jobs.log", lines=True))
    expect(again.get_by_label("Rule of size")).to_have_value(r"(?i)SIZE=(1\d+)")


def test_downloads_are_the_typed_rows_on_screen_and_what_the_command_writes(log):
    log.get_by_label("Type of size").select_option("number")
    learned(log)
    assert saved()[0]["types"] == {"size": "number"}
    for button in ("CSV", "JSON Lines"):
        got = download(log, button)
        command = shlex.split(log.locator("#command").text_content())
        assert CliRunner().invoke(main, command[1:]).exit_code == 0
        assert got.read_bytes() == Path(command[-1]).read_bytes()
    log.keyboard.type("f000017\n")
    expect(log.get_by_role("cell")).to_have_text(["171", "5"])
    rows = list(load_workbook(download(log, "Excel")).active.values)
    assert [row[:2] for row in rows] == [("source", "size"), ("jobs.log:18", 171), ("jobs.log:18", 5)]
    assert download(log, "The rule").read_bytes() == Path("labels.studio.json").read_bytes()


def test_a_hundred_thousand_lines_and_rows_scroll_to_their_end(start, visit):
    page = open_log(start, visit, 100_000)
    expect(card(page, "size")).to_contain_text("90,000 of 100,000 lines")
    page.locator("#stage").evaluate("stage => stage.scrollTo(0, stage.scrollHeight)")
    expect(page.locator(".line .text").last).to_have_text(line(99_999))
    small = page.locator("#table").bounding_box()["height"]
    page.keyboard.press("t")
    assert page.locator("#table").bounding_box()["height"] > 3 * small
    page.locator("#table").evaluate("table => table.scrollTo(0, table.scrollHeight)")
    expect(page.get_by_role("rowheader").last).to_have_text("jobs.log:100000")
    assert page.locator(".line, [role=row]").count() < 500
    page.get_by_role("rowheader").last.click()
    expect(page.locator("#name")).to_have_text("jobs.log:100000")


def test_a_doubt_is_a_question_that_one_click_answers(start, visit):
    users = ["root", "anna", "www-data", "oskar", "git-sync", "mail"] * 5
    Path("gate.log").write_text("\n".join(f"{n} login for {user} ok" for n, user in enumerate(users)))
    page = visit(start("gate.log", lines=True))
    select(page, "root")
    name(page, "size")
    edit(page, r"for ([a-z]+)")
    card(page, "size").get_by_role("button", name="in doubt").click()
    expect(page.locator("#shown")).to_contain_text("Doubts about size")
    page.locator(".question .subject").filter(has_text="-").first.click()
    meant = page.locator(".readings button").filter(has_text="-")
    value = meant.text_content()
    meant.click()
    learned(page)
    assert saved()[1]["fields"]["size"][0]["value"] == value
    assert "not" not in saved()[1]
    assert value in highlighted(page, "wanted")


def test_a_narrow_window_keeps_the_list_in_reach_and_back_returns(start, visit):
    page = visit(start("shop"))
    page.set_viewport_size({"width": 900, "height": 700})
    click(page, "£149.00")
    name(page, "price")
    expect(page.locator("#row-count")).to_have_text("15 rows")
    for part in ("#list .entry >> nth=0", "#done", ".rule .found"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    page.locator(".entry").nth(2).click()
    expect(page.locator("#name")).to_have_text("page-3.html")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#name")).to_have_text("page-2.html")
    for earlier in ("page-3.html", "page-1.html"):
        page.go_back()
        expect(page.locator("#name")).to_have_text(earlier)
    expect(values(page, "wanted")).to_have_text(["£149.00"])
