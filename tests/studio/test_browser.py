"""The studio in real Chromium."""

import json
import socket
from pathlib import Path

import pytest
from click.testing import CliRunner

from suchas.cli import main
from tests.studio.acting import (
    card,
    click,
    ends_of,
    expect,
    highlighted,
    look,
    name,
    press,
    saved,
    select,
    values,
)


def copied(page, field, target):
    card(page, field).get_by_text("Explain or copy").click()
    page.get_by_label(f"Copy {field} for {target}", exact=True).click()
    expect(page.locator("#toast")).to_contain_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False).stdout


def test_text_is_labelled_corrected_reloaded_and_exported(start, visit):
    Path("gate.log").write_text("job 41200 on port 52114\njob 41377 on port 8080\njob 41502 on port 44300\n")
    page = visit(start("gate.log", lines=True))
    expect(page.get_by_text("Show it what you want")).to_be_visible()

    select(page, "52114")
    name(page, "port")
    assert saved()[0]["partial"] == ["port"]
    select(page, "41200")
    name(page, "port")
    page.locator("#marks").get_by_label("Reject 41200").click()
    expect(values(page, "unwanted")).to_have_text(["41200"])
    page.keyboard.press("ArrowRight")
    expect(page.locator("#name")).to_have_text("gate.log:2")
    select(page, "8080")
    name(page, "1")
    look(page)
    press(page, "d")
    assert saved()[0]["not"] == {"port": [{"value": "41200", "start": 4}]}
    assert "partial" not in saved()[1]

    page.locator(".line .number").first.click()
    expect(page.locator("#name")).to_have_text("gate.log:1")
    page.reload()
    expect(values(page, "wanted")).to_have_text(["52114"])
    expect(page.get_by_role("cell")).to_have_text(["52114", "8080", "44300"])

    assert copied(page, "port", "java").startswith(
        run("export", "labels.studio.json", "--to", "java").strip()
    )


def test_a_page_is_labelled_corrected_reloaded_and_exported(start, visit):
    page = visit(start("shop"))
    click(page, "£149.00")
    name(page, "price")
    expect(values(page, "guess")).to_have_text(["£219.50", "£54.00", "£389.00"])
    assert highlighted(page, "guess") == ["£219.50", "£54.00", "£389.00"]

    press(page, "x")
    expect(values(page, "unwanted")).to_have_text(["£219.50"])
    press(page, "u")
    expect(values(page, "guess")).to_have_text(["£219.50", "£54.00", "£389.00"])
    look(page)
    press(page, "a")
    page.reload()
    expect(values(page, "wanted")).to_have_text(["£149.00", "£219.50"])
    look(page)
    press(page, "d")
    expect(page.locator("#name")).not_to_have_text("page-1.html")
    assert [value["value"] for value in saved()[0]["fields"]["price"]][2:] == ["£54.00", "£389.00"]
    assert "partial" not in saved()[0]

    assert copied(page, "price", "xpath").startswith(
        run("export", "labels.studio.json", "--to", "xpath").strip()
    )


def test_a_copied_rule_carries_its_notes(start, visit):
    Path("feed.xml").write_text(
        '<f xmlns="urn:shop"><i><price>4.50</price></i><i><price>7.25</price></i></f>'
    )
    page = visit(start("feed.xml"))
    click(page, "4.50")
    name(page, "price")
    assert "urn:shop" in copied(page, "price", "xpath")
    expect(page.locator(".notes")).to_contain_text("urn:shop")


def cards(*items):
    return "".join(
        f'<div><a href="/item/{number}?ref=list">Item</a><p class="stars {stars}">Rated</p></div>'
        for number, stars in items
    )


def test_a_class_and_part_of_an_attribute_are_labelled(start, visit):
    Path("list.html").write_text(cards((4711, "Three"), (815, "One"), (92, "Five")))
    page = visit(start("list.html"))
    click(page, "Rated")
    page.get_by_role("radio", name="Three one class", exact=True).click()
    name(page, "stars")
    page.keyboard.type("/4711")
    expect(page.locator("#found")).to_have_text("@href")
    page.keyboard.press("Enter")
    name(page, "id")
    page.keyboard.type("ss")
    select(page, "815")
    name(page, "id")
    assert [value["value"] for value in saved()[0]["fields"]["id"]] == ["4711", "815"]
    expect(page.get_by_role("cell")).to_have_text(["Three", "4711", "One", "815", "Five", "92"])


def test_a_value_in_a_script_is_labelled(start, visit):
    Path("pages").mkdir()
    for number, maker in enumerate(["Möbel & Co", "Nordic Oak", "Größe / 2"]):
        data = json.dumps(
            {"@type": "Product", "also": maker, "brand": {"name": maker}}
            if number
            else {"@type": "Product", "brand": {"name": maker}}
        )
        Path(f"pages/{number}.html").write_text(
            f'<script type="application/ld+json">{data}</script><h1>Chair</h1>'
        )
    page = visit(start("pages"))
    page.keyboard.type("ss")
    select(page, r"M\u00f6bel & Co")
    name(page, "maker")
    expect(page.get_by_role("cell")).to_have_text(["Möbel & Co", "Nordic Oak", "Größe / 2"])
    for _ in range(2):
        page.keyboard.press("ArrowRight")
        look(page)
        press(page, "a")
    assert [example["fields"]["maker"][0]["value"] for example in saved()[1:]] == ["Nordic Oak", "Größe / 2"]
    expect(page.locator("#problem, .remark").filter(visible=True)).to_have_count(0)


def test_a_value_and_part_of_one_are_labelled_in_json(start, visit):
    items = [
        {"title": 'Moth "lamp"', "size": "12x12 cm", "price": 4.5},
        {"title": "Käfer", "size": "30x45 cm", "price": 7},
    ]
    Path("items.json").write_text(json.dumps({"next": None, "items": items}))
    page = visit(start("items.json"))
    click(page, "Moth")
    name(page, "title")
    select(page, "12", after="12x")
    name(page, "height")
    assert saved()[0]["fields"] == {
        "title": [{"value": 'Moth "lamp"', "xpath": "/items/0/title"}],
        "height": [{"value": "12", "xpath": "/items/0/size", "start": 3}],
    }
    expect(page.get_by_role("cell")).to_have_text(['Moth "lamp"', "12", "Käfer", "45"])
    expect(values(page, "guess")).to_have_text(["Käfer", "45"])
    assert highlighted(page, "guess") == ["Käfer", "45"]


@pytest.mark.parametrize(("file", "lines"), [("a.txt", False), ("a.txt", True), ("a.html", False)])
def test_right_to_left_text_reads_right_to_left(start, visit, file, lines):
    Path(file).write_text("חשבונית 4711 שולמה!")
    page = visit(start(file, lines=lines))
    (first, _), (number, _), (last, _) = (ends_of(page, text)[0] for text in ("חשבונית", "4711", "!"))
    assert first > number > last
    select(page, "4711")
    name(page, "invoice")
    expect(page.get_by_role("cell")).to_have_text(["4711"])


def test_an_xml_attribute_and_part_of_a_text_are_labelled(start, visit):
    page = visit(start("buoys"))
    click(page, "N14")
    name(page, "code")
    select(page, "bank")
    name(page, "word")
    fields = saved()[0]["fields"]
    assert fields["code"] == [{"value": "N14", "xpath": "/*[1]/*[2]/@code"}]
    assert fields["word"] == [{"value": "bank", "xpath": "/*[1]/*[2]/*[1]/text()[1]"}]
    assert highlighted(page, "wanted") == ["N14", "bank"]


def test_offsets_count_code_points_and_keep_crlf(start, visit):
    text = "👩‍🔬 first\r\n𝒳 ref AB-123 🎉\r\n\r\n😀 ref CD-456\r\n"
    Path("note.txt").write_bytes(text.encode())
    page = visit(start("note.txt"))
    select(page, "AB-123")
    name(page, "ref")
    page.keyboard.press("/")
    page.keyboard.type("cd-456\n")
    expect(page.get_by_label("Field name")).to_be_focused()
    press(page, "Enter")
    assert saved()[0]["fields"]["ref"] == [{"value": v, "start": text.index(v)} for v in ("AB-123", "CD-456")]
    assert highlighted(page, "wanted") == ["AB-123", "CD-456"]


def test_two_tabs_keep_and_undo_their_own_labels(start, visit):
    address = start("mail")
    one, two = visit(address), visit(address)
    select(one, "INV-2210")
    name(one, "invoice")
    select(two, "$12,480.50")
    name(two, "amount")
    expect(values(one, "wanted")).to_have_text(["INV-2210", "$12,480.50"])
    press(one, "u")
    assert list(saved()[0]["fields"]) == ["amount"]


def test_a_field_is_renamed_and_removed(start, visit):
    page = visit(start("mail"))
    select(page, "INV-2210")
    name(page, "<b>invioce")
    page.get_by_label("Rename <b>invioce").fill("invoice")
    press(page, "Enter")
    assert list(saved()[0]["fields"]) == ["invoice"]
    page.get_by_label("Remove invoice").click()
    expect(page.get_by_text("Show it what you want")).to_be_visible()
    assert saved() == []


def test_what_a_pages_styles_hide_can_be_labelled(start, visit):
    Path("late.html").write_text(
        "<style>main { display: none }</style><main>Ref<br>A-7<p>Shown by a script</main>"
    )
    page = visit(start("late.html"))
    click(page, "A-7")
    expect(page.locator("#choices code").first).to_have_text("Ref A-7 Shown by a script")
    page.keyboard.press("ArrowDown")
    name(page, "ref")
    assert saved()[0]["fields"]["ref"] == [{"value": "A-7", "xpath": "/html[1]/body[1]/main[1]/text()[2]"}]


@pytest.mark.parametrize("file", ["long.html", "long.xml"])
def test_a_long_document_is_drawn_on_scrolling_and_for_a_value_far_down(file, start, visit):
    Path(file).write_text("<div>" + "".join(f"<p>Row {n}.</p>" for n in range(9000)) + "</div>")
    page = visit(start(file))
    is_page = file.endswith("html")
    scroller = page.frame_locator("iframe").locator("html") if is_page else page.locator("#stage")
    rows = scroller.locator("p" if is_page else ".node .node")
    at_first = rows.count()
    scroller.evaluate("(element) => element.scrollTo(0, element.scrollHeight)")
    expect(rows).not_to_have_count(at_first)
    assert at_first < rows.count() < 9000
    page.locator("#find").fill("Row 8990.")
    page.keyboard.press("Enter")
    expect(page.locator("#choices code").first).to_have_text("Row 8990.")
    expect(rows).to_have_count(9000)


OUTSIDE = """<!doctype html><html><head><base href="{0}/">
<meta http-equiv="refresh" content="0; url={0}/moved">
<link rel="preconnect" href="{0}"><link rel="stylesheet" href="{0}/a.css"><script src="{0}/a.js"></script>
<style>@import "{0}/b.css"; @font-face {{ font-family: f; src: url({0}/f.woff) }}
h1 {{ font-family: f; background: url({0}/b.png); color: rgb(1, 2, 3) }}</style></head>
<body background="{0}/c.png" onload="top.ran = true"><h1>Saved page</h1><script>top.ran = true</script>
<img src="{0}/d.png" srcset="{0}/e.png 2x" onerror="top.ran = true">
<p style="background: url({0}/f.png)">Hello</p>
<a href="{0}/link" ping="{0}/ping" target="_top" onclick="top.ran = true">A link</a>
<form action="{0}/form"><button formaction="{0}/button">Send</button>
<input type="image" src="{0}/g.png"></form>
<iframe src="{0}/frame"></iframe><object data="{0}/object"></object>
<video poster="{0}/h.png" src="{0}/v"></video>
<svg onload="top.ran = true"><image href="{0}/i.png"/></svg></body></html>"""


def test_a_page_runs_no_script_and_loads_nothing(start, visit):
    with socket.create_server(("127.0.0.1", 0)) as other_host:
        Path("saved.html").write_text(OUTSIDE.format(f"http://127.0.0.1:{other_host.getsockname()[1]}"))
        address = start("saved.html")
        page = visit(address)
        expect(page.frame_locator("iframe").locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
        for text in ("A link", "Send"):
            click(page, text)
            expect(page.locator("#choices code").first).to_have_text(text)
            page.keyboard.press("Escape")
        page.keyboard.type("ss")
        expect(page.locator(".source")).to_contain_text("top.ran = true")
        assert page.url.startswith(address)
        assert page.evaluate("window.ran") is None
        other_host.settimeout(0.3)
        with pytest.raises(TimeoutError):
            other_host.accept()
