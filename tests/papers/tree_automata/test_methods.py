import json

import pytest

import suchas
from suchas import Example, SuchasError

METHODS = ["k-testable", "g-testable"]


def card(organization, updated="12/4/98", footer="<p>Fine print</p>"):
    """The page of slide 10, whose two rows differ only in their labels."""
    rows = {"lastupdate": updated, "organization": organization}
    table = "".join(f"<tr><td>{label}</td><td><b>{value}</b></td></tr>" for label, value in rows.items())
    return f"<!doctype html><table>{table}</table><div><h2>About</h2>{footer}</div>"


def cards():
    names = {"ABC": "1/2/98", "Mill & co": "3/4/98", "Forge": "5/6/98"}
    return [Example(card(name, date), {"org": name}) for name, date in names.items()]


def listing(*items):
    return (
        f"<?xml version='1.0'?><list><head>Tools</head>{''.join(f'<item>{i}</item>' for i in items)}</list>"
    )


@pytest.mark.parametrize("method", METHODS)
def test_the_context_and_k_are_chosen_so_that_like_rows_are_told_apart(method, tmp_path):
    suchas.learn(cards(), method=method).save(tmp_path / "rule.json")
    extractor = suchas.load(tmp_path / "rule.json")
    assert extractor.rules["org"].context == "organization"
    (match,) = extractor.extract(card("Wharf"))
    assert (match.value, match.xpath) == (
        "Wharf",
        "/html[1]/body[1]/table[1]/tbody[1]/tr[2]/td[2]/b[1]/text()[1]",
    )


def test_too_small_a_k_takes_both_rows():
    extractor = suchas.learn(cards(), method="k-testable", k=2)
    assert extractor.values(card("Wharf")) == {"org": ["12/4/98", "Wharf"]}


def test_only_wildcards_forgive_a_change_far_from_the_value():
    changed = card("Wharf", footer="<div><p>Fine print</p></div>")
    assert suchas.learn(cards(), method="k-testable", k=2).values(changed) == {"org": []}
    assert "Wharf" in suchas.learn(cards(), method="g-testable", k=2, l=1).values(changed)["org"]


def test_cross_validation_prefers_the_k_that_holds_on_another_page():
    lists = [["saw", "awl"], ["axe", "file", "rasp"], ["adze", "vice", "plane", "gouge"]]
    extractor = suchas.learn(
        [Example(listing(*items), {"tool": items}) for items in lists], method="k-testable"
    )
    wanted = [f"tool {n}" for n in range(3000)]
    assert extractor.values(listing(*wanted)) == {"tool": wanted}


def test_a_page_deeper_than_the_stack():
    def nested(depth, value):
        return f"<?xml version='1.0'?>{'<a>' * depth}<b>{value}</b>{'</a>' * depth}"

    extractor = suchas.learn([Example(nested(1500, "one"), {"core": "one"})], method="g-testable")
    assert extractor.values(nested(2000, "two")) == {"core": ["two"]}


def test_tags_are_not_taken_for_our_own_labels(tmp_path):
    def point(x, y):
        return f"<?xml version='1.0'?><p><x/><CDATA>{x}</CDATA><y_left>{y}</y_left></p>"

    examples = [Example(point(1, 2), {"y": "2"}), Example(point(3, 4), {"y": "4"})]
    suchas.learn(examples, method="k-testable").save(tmp_path / "rule.json")
    extractor = suchas.load(tmp_path / "rule.json")
    assert "<x>_right(<CDATA>)" in extractor.rules["y"].forks
    assert extractor.values(point(5, 6)) == {"y": ["6"]}


def test_a_repeated_value_is_marked_where_the_other_values_are():
    def page(other, name):
        return f"<!doctype html><p>{other}</p><h1>{name}</h1>"

    examples = [Example(page("Oak", "Oak"), {"name": "Oak"}), Example(page("Ash", "Elm"), {"name": "Elm"})]
    assert suchas.learn(examples, method="k-testable").values(page("Yew", "Fir")) == {"name": ["Fir"]}


def test_a_value_that_is_no_whole_node_is_named():
    extractor = suchas.learn([Example(card("ABC Ltd"), {"org": "ABC"}, origin="a.html")], method="g-testable")
    assert (
        "whole text nodes only, so it cannot learn from 'ABC' (a.html)" in extractor.report.doubts["org"][0]
    )
    assert extractor.values(card("ABC Ltd")) == {"org": []}


def test_a_value_that_is_not_in_the_page_is_an_error():
    with pytest.raises(SuchasError, match="not in its document"):
        suchas.learn([Example(card("ABC"), {"org": "XYZ"})], method="k-testable")


@pytest.mark.parametrize(
    ("method", "parameters", "message"),
    [
        ("k-testable", {"l": 1}, "leave out l"),
        ("k-testable", {"k": 1}, ">= 2"),
        ("g-testable", {"k": 3, "l": 3}, "Lower l"),
        ("g-testable", {"k": 99}, "<= 12"),
    ],
)
def test_impossible_parameters_are_refused(method, parameters, message):
    with pytest.raises(SuchasError, match=message):
        suchas.learn(cards(), method=method, **parameters)


@pytest.mark.parametrize("fork", ["", "a(b", "a(b))", "a b", "(a)", "a(,)", "a(" * 5000 + "b" + ")" * 5000])
def test_a_damaged_fork_is_found_on_loading(fork, tmp_path):
    path = tmp_path / "rule.json"
    suchas.learn(cards(), method="k-testable", k=2).save(path)
    saved = json.loads(path.read_text())
    saved["rule"]["fields"]["org"]["forks"].append(fork)
    path.write_text(json.dumps(saved))
    with pytest.raises(SuchasError, match="is damaged"):
        suchas.load(path)


def test_the_place_is_explained_in_words():
    (branch,) = suchas.learn(cards(), method="g-testable", k=4, l=2).rules["org"].explained()
    meanings = {piece.code: piece.meaning for piece in branch.pieces}
    assert meanings["td(CONTEXT, td_left(b_left(x)))"] == (
        "the value comes first in <b>, which comes first in <td>, which follows <td>, close to the context"
    )
