"""A saved rule loads as it was saved, and any other file gets a message."""

import json
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import suchas
from suchas import Example, SuchasError, rule_file
from tests.batch.rules import extractor_of
from tests.examples.samples import SEEDED

PAGE = "<html><h1>Tents</h1><ul><li><b>Ridge</b><i>Costs 4 now</i><li><b>Dome</b><i>Costs 7 now</i></ul>"
RECORDS = [{"name": "Ridge", "price": "4"}, {"name": "Dome", "price": "7"}]
KINDS = {
    "regex": (Example("Ridge 4\nDome 7\n", records=RECORDS), "auto"),
    "query": (Example(PAGE, {"kind": "Tents"}, records=RECORDS), "auto"),
    "automaton": (Example(PAGE, {"name": ["Ridge", "Dome"]}), "g-testable"),
}
OTHER_VALUES = [None, -1, 10**30, 0.5, "", "(", "\0", "xml", [], [[]], {}, True]


@cache
def learned(kind):
    example, method = KINDS[kind]
    return suchas.learn([example], method=method)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("saved") / "rule.json"


@pytest.mark.parametrize("kind", KINDS)
def test_a_learned_rule_loads_as_it_was_saved(kind, path):
    extractor, document = learned(kind), KINDS[kind][0].document
    extractor.save(path)
    loaded = suchas.load(path)
    assert rule_file.encode(loaded.saved) == path.read_bytes()
    assert loaded.rules == extractor.rules
    assert loaded.extract(document) == extractor.extract(document) != []
    assert loaded.records(document) == extractor.records(document)


@SEEDED
@given(st.dictionaries(st.text(min_size=1), st.sampled_from([r"\d+", r'"[^"\\]+"', "é😀"]), min_size=1))
def test_any_field_name_is_kept(path, patterns):
    extractor = extractor_of(patterns)
    extractor.save(path)
    loaded = suchas.load(path)
    assert (loaded.saved.rule, loaded.fields) == (extractor.saved.rule, extractor.fields)
    assert loaded.saved.profiles == extractor.saved.profiles


@pytest.mark.parametrize("kind", KINDS)
@SEEDED
@given(share=st.floats(0, 0.99))
def test_a_file_that_is_cut_short_is_refused(kind, path, share):
    content = rule_file.encode(learned(kind).saved)
    path.write_bytes(content[: int(share * len(content))])
    with pytest.raises(SuchasError, match="damaged"):
        suchas.load(path)


def slots(node):
    for key in list(node if isinstance(node, dict) else range(len(node))):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from slots(node[key])


@pytest.mark.parametrize("kind", KINDS)
def test_a_file_with_any_one_entry_changed_works_or_is_refused(kind, path):
    content = json.loads(rule_file.encode(learned(kind).saved))
    refused = 0
    for node, key in slots(content):
        sound = node[key]
        for node[key] in OTHER_VALUES:
            path.write_text(json.dumps(content))
            refused += 1
            with suppress(SuchasError):
                suchas.load(path).records(KINDS[kind][0].document)
                refused -= 1
        node[key] = sound
    assert refused > len(OTHER_VALUES)


def test_a_newer_file_says_so_whatever_else_it_holds(path):
    path.write_text(json.dumps({"suchas": rule_file.VERSION + 1, "fields": "something new"}))
    with pytest.raises(SuchasError, match="newer suchas"):
        suchas.load(path)


CARDS = ["4929 1156 0734 8821", "5500 2317 9046 1123", "6011 8852 3370 4459"]


@pytest.mark.parametrize("layout", ["Paid by card {} today", "<html><p>Paid by</p><b class=card>{}</b>"])
def test_the_file_holds_shapes_and_no_part_of_a_value(layout, path):
    extractor = suchas.learn([Example(layout.format(card), {"card": card}) for card in CARDS])
    assert CARDS[0] in str(extractor.explain())
    extractor.save(path)
    assert [group for card in CARDS for group in card.split() if group in path.read_text()] == []
    assert "shaped like '9999 9999 9999 9999'" in str(suchas.load(path).explain())


@pytest.mark.parametrize(
    "address", ["https://example.com/shop?page=2", " www.example.com/a\n", "example.com"]
)
def test_an_address_is_not_taken_for_its_page(address):
    for read in (learned("query").records, learned("query").values, learned("query").extract):
        with pytest.raises(SuchasError, match="is an address"):
            read(address)
    assert extractor_of({"host": r"example\.com"}).values(address) == {"host": ["example.com"]}


def test_an_edited_rule_is_explained_without_the_fit_of_the_learned_one(tmp_path):
    examples = [suchas.Example(f"port {n} of {n + 7}", {"port": str(n)}) for n in (22, 8080, 443)]
    path = tmp_path / "rule.json"
    suchas.learn(examples).save(path)
    assert "finds 3 of 3" in repr(suchas.load(path).explain())
    content = json.loads(path.read_text())
    content["rule"]["fields"]["port"]["patterns"] = [r"of (\d+)"]
    path.write_text(json.dumps(content))
    suchas.load(path).save(path)
    explained = repr(suchas.load(path).explain())
    assert "edited since" in explained
    assert "finds" not in explained and "Covers" not in explained
