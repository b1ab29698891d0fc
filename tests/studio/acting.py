"""What a user does in the studio, with a real mouse and keyboard."""

import json
from pathlib import Path

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

ENDS = """(root, [wanted, before]) => {
  const texts = root.ownerDocument.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (!texts.nextNode().data.includes(before + wanted));
  const text = texts.currentNode, start = text.data.indexOf(before + wanted) + before.length;
  const range = root.ownerDocument.createRange(), window = root.ownerDocument.defaultView;
  range.setStart(text, start);
  range.setEnd(text, start + wanted.length);
  text.parentElement.scrollIntoView({block: "nearest"});
  const boxes = [...range.getClientRects()], first = boxes[0], last = boxes.at(-1);
  const frame = window.frameElement?.getBoundingClientRect() ?? {x: 0, y: 0};
  return [[frame.x + first.left + 1, frame.y + first.top + first.height / 2],
          [frame.x + last.right - 1, frame.y + last.top + last.height / 2]];
}"""
HIGHLIGHTED = """(look) => [...(frames[0] ?? window).CSS.highlights]
  .filter(([name]) => name.startsWith(look)).flatMap(([, ranges]) => [...ranges].map(String))"""


def ends_of(page, text, after=""):
    """Where the first `text` on the stage begins and ends on the screen."""
    answered(page)
    in_frame = page.locator("#stage iframe").count()
    root = page.frame_locator("#stage iframe").locator("body") if in_frame else page.locator("#stage")
    return root.evaluate(ENDS, [text, after])


def select(page, text, after=""):
    start, end = ends_of(page, text, after)
    # Playwright's own drag waits for a script in each frame, and a page's frame runs none.
    browser = page.context.new_cdp_session(page)
    for kind, (x, y) in [("Pressed", start), ("Moved", end), ("Released", end)]:
        event = {"type": f"mouse{kind}", "x": x, "y": y, "button": "left", "clickCount": 1}
        browser.send("Input.dispatchMouseEvent", event)


def click(page, text, after=""):
    (x, y), _ = ends_of(page, text, after)
    page.mouse.click(x + 4, y)


def name(page, field):
    """Names the field of what was selected, and waits for the rule."""
    page.keyboard.type(field)
    press(page, "Enter")


def press(page, key):
    """Presses a key that changes the labels, and waits for the rule."""
    page.keyboard.press(key)
    learned(page)


def answered(page):
    expect(page.locator("body")).to_have_attribute("data-waiting", "0")


def learned(page):
    answered(page)
    expect(page.locator("#status")).to_have_attribute("data-activity", "idle")


def look(page):
    """Finish takes only what has been on the screen long enough to be seen."""
    answered(page)
    page.wait_for_timeout(500)


def values(page, verdict):
    return page.locator(f".chip.{verdict} code")


def highlighted(page, look):
    return page.evaluate(HIGHLIGHTED, look)


def card(page, field):
    return page.get_by_role("region", name=field, exact=True)


def saved():
    path = Path("labels.jsonl")
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []
