"""Looking for a label first selects what searching the whole page does."""

import random

import pytest

from suchas.tree.conditions import After, Before, Starts
from suchas.tree.page import parse_page
from suchas.tree.query import Query, Step
from suchas.tree.selector import Selector

LABELS = [
    "Net price:",
    "Net&nbsp;price:",
    " Net\n price: ",
    "Net prices:",
    "Net price",
    "Net price: 4",
    "Net",
]
LABELS += ["<b>Net price</b>:", "Net <i>price:</i>", "N<i>et price:</i>", "Old Net price:", "Weight:"]
ROWS = ["<tr><td>{}<td>v<td>w", "<tr><td>u<th><b>{}</b></th> <td>v", "<tr><td><script>{}</script><td>v"]


@pytest.mark.parametrize(
    "test",
    [
        After("Net price:"),
        After("Net price:", plural="Net prices:"),
        Before("Net price"),
        Starts("Net price:"),
    ],
    ids=str,
)
def test_a_label_is_found_however_it_is_marked_up(test):
    query, rng = Query((Step("td", (test,)),)), random.Random(0)
    practised, choosing, found = Selector(query, 0), Selector(query, 0), 0
    for _ in range(300):
        rows = (rng.choice(ROWS).format(rng.choice(LABELS)) for _ in range(rng.randrange(4)))
        page = parse_page(f"<table>{''.join(rows)}", "html")
        wanted = [node.mem_id for node in page.elements("td") if test.holds(node, page)]
        practised._looks_for_label = True
        assert [node.mem_id for node in practised.nodes(page)] == wanted
        filled = [node.mem_id for node in page.elements("td") if page.text(node)]
        assert [hit.node.mem_id for hit in choosing.select(page)] == [one for one in wanted if one in filled]
        found += len(wanted)
    assert found > 20
