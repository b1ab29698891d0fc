"""No label is wrong or lost, however fast the user is and however slow the learner."""

from pathlib import Path

import pytest

import suchas
from tests.studio.acting import (
    answered,
    card,
    click,
    expect,
    highlighted,
    learned,
    look,
    name,
    press,
    saved,
    select,
    values,
)

pytestmark = pytest.mark.usefixtures("slow")

USERS = ["root", "www-data", "anna", "git", "root", "deploy", "oskar", "mail"]
IPS = [f"10.{n}.{7 * n}.{200 - 23 * n}" for n in range(8)]
LINES = [
    f"job {410 + n} login for {user} from {ip} ok"
    for n, (user, ip) in enumerate(zip(USERS, IPS, strict=True))
]
PRICES = [f"£{n}.50" for n in range(10, 30)]


@pytest.fixture
def log(start, visit):
    Path("gate.log").write_text("\n".join(LINES))
    return visit(start("gate.log", lines=True))


@pytest.fixture
def listing(start, visit):
    """Three pages of twenty prices, of which the first is labelled."""
    Path("list").mkdir()
    items = "".join(f"<li><b>Item {n}</b> <i class=price>{price}</i>" for n, price in enumerate(PRICES))
    for number in "123":
        Path(f"list/{number}.html").write_text(f"<h1>Page {number}</h1><ul>{items}</ul>")
    page = visit(start("list"))
    click(page, PRICES[0])
    name(page, "price")
    expect(values(page, "guess")).to_have_count(19)
    return page


def labels(field, kind="fields"):
    """For each labelled document, its values."""
    return [[value["value"] for value in example.get(kind, {}).get(field, [])] for example in saved()]


def finished():
    return [example for example in saved() if "partial" not in example]


def label(page, value, field, after=""):
    select(page, value, after)
    name(page, field)


def test_each_line_gets_its_own_guess(log, start, visit):
    select(log, IPS[0])
    log.keyboard.type("ip\n")
    for key in ["a", "ArrowRight"] * 2:
        log.keyboard.press(key)
        log.wait_for_timeout(400)
    learned(log)
    expect(values(log, "guess")).to_have_text([IPS[2]])
    for key in ["a", "ArrowRight"] * 5:
        log.keyboard.press(key)
    learned(log)
    by_line = dict(zip((example["text"] for example in saved()), labels("ip"), strict=True))
    assert by_line == {line: [ip] for line, ip in zip(LINES, IPS, strict=True) if line in by_line}
    assert by_line.keys() >= {LINES[0], *LINES[2:7]}
    again = visit(start("gate.log", lines=True))
    expect(card(again, "ip")).to_contain_text("8 of 8 lines")


def test_fifteen_keys_give_fifteen_labels(listing):
    for pause in [0, 100, 300] * 5:
        listing.keyboard.press("a")
        listing.wait_for_timeout(pause)
    learned(listing)
    assert labels("price") == [PRICES[:16]]


def test_a_rejection_never_falls_on_the_value_just_accepted(listing):
    listing.keyboard.type("aax")
    learned(listing)
    assert (labels("price"), labels("price", "not")) == ([PRICES[:3]], [PRICES[3:4]])


def test_a_key_after_the_last_guess_does_nothing(log):
    label(log, IPS[0], "ip")
    log.keyboard.press("ArrowRight")
    expect(values(log, "guess")).to_have_text([IPS[1]])
    log.keyboard.type("aax")
    learned(log)
    assert (labels("ip"), labels("ip", "not")) == ([IPS[:1], IPS[1:2]], [[], []])


def test_a_correction_replaces_the_guess_though_finish_follows_at_once(log):
    label(log, "root", "user")
    log.get_by_label("Rule of user").fill(r"for (\w+)")
    press(log, "Enter")
    label(log, IPS[0], "ip")
    log.keyboard.press("ArrowRight")
    expect(values(log, "guess")).to_have_text(["www", IPS[1]])
    look(log)
    select(log, "www-data")
    log.keyboard.type("\nd")
    learned(log)
    assert (labels("user")[1], labels("ip")[1]) == (["www-data"], IPS[1:2])
    assert finished() == saved()[1:]
    expect(log.locator("#problem")).to_be_hidden()


def test_finish_waits_for_a_rule(log, slow):
    slow.clear()
    select(log, IPS[0])
    log.keyboard.type("ip\n")
    log.keyboard.press("ArrowRight")
    look(log)
    log.keyboard.press("d")
    expect(log.locator("#toast")).to_contain_text("no rule for ip yet")
    expect(log.locator("#done")).to_be_disabled()
    assert (labels("ip"), finished()) == ([IPS[:1]], [])


@pytest.mark.parametrize("gesture", ["double click", "held key", "bouncing key"])
def test_one_gesture_finishes_one_document(listing, gesture):
    look(listing)
    if gesture == "double click":
        listing.locator("#done").dblclick(delay=150)
    elif gesture == "bouncing key":
        listing.keyboard.type("ddd")
    else:
        for _ in range(12):
            listing.keyboard.down("d")
            listing.wait_for_timeout(100)
        listing.keyboard.up("d")
    learned(listing)
    assert [example["file"] for example in finished()] == ["list/1.html"]
    assert labels("price") == [PRICES]


def test_a_line_that_is_out_of_sight_is_not_finished(start, visit):
    Path("gate.log").write_text("\n".join(LINES * 20))
    page = visit(start("gate.log", lines=True))
    label(page, IPS[0], "ip")
    look(page)
    page.locator("#stage").evaluate("stage => stage.scrollTo(0, 2000)")
    press(page, "d")
    assert finished() == []
    expect(page.locator(".line[aria-current=true]")).to_be_in_viewport()
    press(page, "d")
    assert len(finished()) == 1


def test_a_name_may_begin_with_a_digit(log):
    label(log, IPS[0], "ip")
    label(log, "root", "user")
    label(log, "410", "2nd_id")
    label(log, "anna", "2")
    assert [labels(field) for field in ("user", "2nd_id")] == [[["root"], ["anna"]], [["410"], []]]
    assert finished() == []


@pytest.mark.parametrize(("after", "start_at"), [("Ages ", 5), ("Ages 12-", 8)])
def test_a_label_has_its_offset_within_its_node(start, visit, after, start_at):
    Path("toys").mkdir()
    Path("toys/1.html").write_text("<h1>Kite</h1><p>\n  Ages 12-12</p>")
    Path("toys/2.html").write_text("<h1>Ball</h1><p>Ages 30-45</p>")
    page = visit(start("toys"))
    label(page, "12", "age", after)
    assert saved()[0]["fields"]["age"][0]["start"] == start_at
    expect(page.get_by_role("cell")).to_have_text(["12", "30" if start_at == 5 else "45"])


def test_labels_of_lines_that_are_gone_follow_their_field(log, start, visit):
    label(log, IPS[0], "ip")
    label(log, "root", "user")
    label(log, IPS[5], "ip")
    label(log, "deploy", "user")
    Path("gate.log").write_text("\n".join(LINES[3:]))
    page = visit(start("gate.log", lines=True))
    page.get_by_label("Rename ip").fill("host")
    press(page, "Enter")
    assert (labels("host"), labels("ip")) == ([IPS[:1], IPS[5:6]], [[], []])
    page.get_by_label("Remove user").click()
    expect(page.locator("#toast")).to_contain_text("Removed user")
    assert suchas.learn(suchas.read_examples("labels.jsonl")).fields == ["host"]


def test_undo_outlasts_a_reload(log):
    label(log, IPS[0], "ip")
    label(log, "root", "user")
    before = saved()
    for field in ("ip", "user"):
        log.get_by_label(f"Remove {field}").click()
        expect(card(log, field)).to_have_count(0)
    assert saved() == []
    log.reload()
    expect(log.locator("#undo")).to_be_enabled()
    log.keyboard.type("uu")
    learned(log)
    assert saved() == before


def test_keys_colours_and_columns_stay(log):
    def order():
        hues = "cards => cards.map(card => card.style.getPropertyValue('--hue'))"
        select(log, "ok")
        keys = log.locator("#known button").all_text_contents()
        log.keyboard.press("Escape")
        return (
            keys,
            log.get_by_role("columnheader").all_text_contents()[1:],
            log.locator(".rule").evaluate_all(hues),
        )

    label(log, IPS[5], "zone")
    label(log, "deploy", "user")
    keys, columns, colours = order()
    assert (keys, columns) == (["zone1", "user2"], ["zone", "user"])
    label(log, "root", "user")
    assert order() == (keys, columns, colours)
    log.get_by_label("Rename zone").fill("ip")
    press(log, "Enter")
    expect(log.get_by_role("columnheader")).to_have_text(["Source", "ip", "user"])
    assert order() == (["ip1", "user2"], ["ip", "user"], colours)


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("a.txt", "sent 250 of 250 bytes\nsent 31 of 64 bytes"),
        ("a.html", "<p>sent 250</p><div>of 250 bytes</div>"),
    ],
)
def test_a_second_copy_of_a_value_is_rejected_without_a_warning(start, visit, file, content):
    Path(file).write_text(content)
    page = visit(start(file))
    label(page, "250", "sent", after="sent ")
    label(page, "250", "sent", after="of ")
    page.locator("#marks").get_by_label("Reject 250").last.click()
    learned(page)
    expect(values(page, "unwanted")).to_have_text(["250"])
    assert highlighted(page, "wanted") == ["250"]
    expect(page.locator("#problem, .remark").filter(visible=True)).to_have_count(0)
    expect(page.locator("#side")).not_to_contain_text("contradict")


def test_a_label_is_refused_if_its_file_has_changed(start, visit):
    page = visit(start("mail"))
    select(page, "INV-2210")
    expect(page.locator("#choices code")).to_have_text("INV-2210")
    Path("mail/1.txt").write_text("Another text altogether, and long enough to have that place in it.")
    page.keyboard.type("invoice\n")
    answered(page)
    expect(page.locator("#toast")).to_contain_text("not saved")
    assert saved() == []
