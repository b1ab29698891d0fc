"""The default method, as users meet it."""

import contextvars
import gc
import pickle

import pytest
from selectolax.lexbor import LexborHTMLParser

import suchas
from suchas import Example, SuchasError
from suchas.records.rule import RecordRule
from suchas.tree.engine import TreeEngine
from suchas.tree.index import PageIndex
from suchas.tree.page import keep_large_pages, parse_page
from tests.tree.samples import SAMPLES, cards, table

TWINS = "<p><span>4</span> rooms</p><div><span>4</span> floors</div>"


def learned(page, values, **options):
    return suchas.learn([Example(page, {"it": values}, format="html", **options)])


@pytest.mark.parametrize("name", SAMPLES)
def test_one_page_gives_the_rule_that_a_person_would_write(name, tmp_path):
    sample = SAMPLES[name]
    sample.learned().save(tmp_path / "rule.json")
    extractor = suchas.load(tmp_path / "rule.json")
    assert extractor.values(sample.other_page) == {"it": sample.other_values}, extractor
    assert [match.value for match in extractor.extract(sample.other_page)] == sample.other_values
    assert sample.rule in (None, str(extractor.rules["it"]))
    assert extractor.report.total.f1 == 1


def test_each_layout_gets_a_query_and_values_stay_in_document_order():
    old, new = "<p>Tents</p><b id=sum>{}</b><b>1</b>", '<span itemprop="total">{}</span><span>2</span>'
    pages = [(old, "£4"), (new, "£5"), (old, "£6")]
    extractor = suchas.learn(
        Example(page.format(value), {"it": value}, format="html") for page, value in pages
    )
    assert extractor.values(new.format("£7") + old.format("£8")) == {"it": ["£7", "£8"]}


def test_one_slip_among_many_labels_does_not_bend_the_rule():
    names = [f"Walk {letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    extractor = learned(cards(*names), [name.replace("Walk Q", "Q") for name in names])
    assert extractor.values(cards("Oars", "Sea legs")) == {"it": ["Oars", "Sea legs"]}


def test_an_unwanted_value_takes_its_kind_out_of_a_list():
    page = '<ul><li>Knots<li class="ad">Buy<li>Tides<li class="ad">Sell<li>Sails</ul>'
    extractor = learned(page, ["Knots"], partial=True, unwanted={"it": ["Buy"]})
    assert extractor.values(page) == {"it": ["Knots", "Tides", "Sails"]}


@pytest.mark.parametrize(("values", "left"), [(["A"], "3 look-alikes"), (["A", "B"], "2 look-alikes")])
def test_the_first_items_of_a_list_bring_a_word_about_the_rest(values, left):
    extractor = learned(cards("A", "B", "C", "D"), values)
    assert extractor.values(cards("A", "B", "C", "D")) == {"it": values}
    [doubt] = extractor.report.doubts["it"]
    assert left in doubt and "--partial" in doubt


@pytest.mark.parametrize("name", ["a row that moves", "a column that moves", "an exception"])
def test_no_doubt_is_raised_where_nothing_is_left_out_by_position(name):
    assert not SAMPLES[name].learned().report.doubts


@pytest.mark.parametrize(
    "xpath", ["//div/span", "/html/body/div", "//div/span/text()", "/html[1]/body[1]/div[1]/span[1]"]
)
def test_a_pin_says_which_occurrence_is_meant(xpath):
    extractor = learned(TWINS, {"value": "4", "xpath": xpath})
    assert extractor.values("<p><span>5</span> rooms</p><div><span>6</span> floors</div>") == {"it": ["6"]}
    assert extractor.report.total.f1 == 1


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("4 flours", "example 1.*'it'.*nearest text is '4 floors'"),
        ("flo ors", "nearest text"),
        ({"value": "4", "xpath": "//table"}, "nothing is there"),
        ({"value": "floors", "xpath": "//p"}, "the text there is '4 rooms'"),
        ({"value": "4", "xpath": "//p["}, "example 1.*not a valid XPath"),
    ],
)
def test_a_value_that_is_not_there_is_refused_with_what_is(value, message):
    with pytest.raises(SuchasError, match=message):
        learned(TWINS, value)


def test_decomposed_accents_are_found():
    assert learned("<h1>Cafe\u0301</h1><p>x</p>", "Café").values("<h1>Tea</h1>") == {"it": ["Tea"]}


def test_rivals_fit_the_examples_on_other_evidence():
    page = '<dl><dt>Soil<dd class="soil">sandy<dt>Light<dd class="light">shade</dl>'
    extractor = learned(page, "shade")
    rules = [rival.rule.fields["it"] for rival in extractor.rivals]
    for rule in rules:
        assert TreeEngine("html", RecordRule(fields={"it": rule})).values(page) == {"it": ["shade"]}
    assert all(any(piece in str(rule) for rule in rules) for piece in (".light", '"Light"', "of-type"))


def test_matches_keep_no_parsed_page_alive():
    extractor = pickle.loads(pickle.dumps(learned(cards("A", "B"), ["A", "B"]).engine))

    def trees():
        gc.collect()
        return sum(type(thing) is LexborHTMLParser for thing in gc.get_objects())

    before = trees()
    kept = [extractor.matches(cards("C", "D")) for _ in range(5)]
    assert trees() == before
    assert kept[0][1].xpath == "/html[1]/body[1]/div[2]/h3[1]"


def test_a_long_table_is_learned_from_and_read_whole():
    page = table("Id Name", *(f"{n} n{n}" for n in range(5000)))
    assert len(learned(page, ["n0", "n1"], partial=True).extract(page)) == 5000


@pytest.mark.parametrize("value", ["cost: {} EUR", "{} EUR"], ids=["whole", "part"])
@pytest.mark.parametrize("is_pinned", [False, True])
def test_values_that_repeat_down_a_long_table_are_each_found_once(value, is_pinned, monkeypatch):
    def prices(rows):
        return "<table>" + "".join(f"<tr><td>{n}<td>cost: {n % 3} EUR" for n in range(rows))

    values = [value.format(n % 3) for n in range(400)]
    pins = [{"value": text, "xpath": f"//tr[{n + 1}]/td[2]"} for n, text in enumerate(values)]
    reads = []
    text = PageIndex.text
    monkeypatch.setattr(PageIndex, "text", lambda index, place: reads.append(place) or text(index, place))
    assert learned(prices(400), pins if is_pinned else values).values(prices(5)) == {"it": values[:5]}
    assert len(reads) < 40 * len(values)


def test_a_kept_page_gives_the_rule_that_a_fresh_one_does():
    page = table("Id Name", *(f"{n} n{n}" for n in range(50))) + f"<!-- {'long ' * 50_000} -->"

    def rules():
        return [learned(page, [value], partial=True).rules for value in ("n0", "7", "n1")]

    context = contextvars.copy_context()
    context.run(keep_large_pages, 1)
    assert context.run(parse_page, page, "html") is context.run(parse_page, page, "html")
    assert parse_page(page, "html") is not parse_page(page, "html")
    assert context.run(rules) == rules()


def test_a_deep_page_is_learned_from_and_read_whole():
    page = "<div>" * 3000 + '<b class="it">{}</b><b>no</b>'
    assert learned(page.format("deep"), "deep").values(page.format("deeper")) == {"it": ["deeper"]}


def test_explain_puts_each_step_in_words():
    words = str(SAMPLES["a section"].learned().explain())
    assert 'stands under the <h2> "Bring"' in words and "anywhere in it, a <li> element" in words
