"""Exports and `Match.xpath`, in lxml and in a real browser. Random queries hold all evaluators together."""

import random
import re
import shutil

import pytest
from lxml import etree

import suchas
from suchas import Example, SuchasError
from suchas.records.rule import RecordRule
from suchas.tree import conditions as c
from suchas.tree.engine import TreeEngine
from suchas.tree.export import export_rule
from suchas.tree.learn.forest import Forest, members
from suchas.tree.nodes import TEXT
from suchas.tree.page import parse_page
from suchas.tree.query import Query, Step
from suchas.tree.rule import QueryRule
from tests.studio.conftest import LOOPBACK_ONLY, QUIET
from tests.tree.samples import SAMPLES

TAGS = ["div", "span", "b"]
TEXTS = [
    "Size",
    " Size\n",
    "Size&nbsp;",
    "Sizes",
    'a "b" c\'s',
    "7 kg",
    " ",
    "&nbsp;",
    "<!-- Size -->",
    "<br>",
]
PLAIN = [
    c.Class("x"),
    c.Class("w-1/2"),
    c.Attribute("lang"),
    c.Attribute("lang", "en"),
    c.Attribute("lang", "e", "^="),
    c.Related("child", "b"),
    c.Related("ancestor", "div", c.Class("x")),
    c.Related("previous", "span"),
    c.Column("Size"),
]
WORDY = [
    *map(c.Position, (1, 2, -1, -2)),
    c.After("Size"),
    c.After('a "b" c\'s'),
    c.After("Size", "b", "Sizes"),
    c.Before("Size"),
    c.Starts("Size"),
    c.Contains("kg"),
    c.Related("since", "b"),
]
SAME_NODES = """([selector, paths, namespaces, xml]) => {
    const page = xml ? new DOMParser().parseFromString(xml, "application/xml") : document;
    const all = (path) => {
        const found = page.evaluate(path, page, (prefix) => namespaces[prefix], 7, null);
        return Array.from({ length: found.snapshotLength }, (_, n) => found.snapshotItem(n));
    };
    const theirs = selector.xpath ? all(selector.xpath)
        : [...page.querySelectorAll(selector.css)].filter((node) => node.textContent.trim());
    const ours = paths.flatMap(all);
    return ours.length === paths.length && theirs.length === ours.length
        && theirs.every((node, n) => node === ours[n]);
}"""


def random_markup(rng, depth=4):
    if not depth or rng.random() < 0.3:
        return rng.choice(TEXTS)
    if rng.random() < 0.1:
        cells = (f"<td{rng.choice(['', '', ' colspan=2'])}>{rng.choice(TEXTS)}</td>" for _ in range(9))
        return (
            "<table><tbody>"
            + "".join(f"<tr>{next(cells)}{next(cells)}{next(cells)}</tr>" for _ in "123")
            + "</tbody></table>"
        )
    tag, marks = (
        rng.choice(TAGS),
        rng.choice(["", ' class="x"', ' class="w-1/2  x"', ' lang="en"', ' lang="es"']),
    )
    return f"<{tag}{marks}>{''.join(random_markup(rng, depth - 1) for _ in range(rng.randint(1, 4)))}</{tag}>"


def random_query(rng):
    tags = [rng.choice(TAGS) for _ in range(rng.randint(1, 2))] + rng.choice([[], [], ["td"], [TEXT]])
    steps = []
    for tag in tags:
        tests = rng.sample(WORDY if tag == TEXT else PLAIN + WORDY, rng.choice([0, 1, 1, 2]))
        tests = [c.Not(test) if rng.random() < 0.2 else test for test in tests]
        steps.append(Step(tag, tuple(tests), tag == TEXT or (bool(steps) and rng.random() < 0.4)))
    only = rng.choice([None, None, None, "first", "last"])
    return Query(tuple(steps), only=only)


def random_cases(seed):
    rng = random.Random(seed)
    source = "<!DOCTYPE html><body>" + "".join(random_markup(rng) for _ in range(12))
    return source, parse_page(source, "html"), [QueryRule((random_query(rng),)) for _ in range(150)]


def paths_of(rule, page):
    return [page.xpath(hit.node, hit.attribute) for hit in rule.nodes(page)]


@pytest.fixture(scope="module")
def tab():
    if (chromium := shutil.which("chromium")) is None:
        pytest.skip("Testing exports in a browser needs `chromium` on PATH.")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*QUIET, LOOPBACK_ONLY]).new_page()


@pytest.mark.parametrize("seed", range(4))
def test_the_engine_the_learner_and_lxml_select_the_same_nodes(seed):
    source, page, rules = random_cases(seed)
    forest, tree = Forest([page]), etree.HTML(source)
    for rule in rules:
        paths = paths_of(rule, page)
        assert paths_of(rule, parse_page(source, "html")) == paths
        assert [page.xpath(forest.nodes[n]) for n in members(forest.select(rule.queries[0]))] == paths, str(
            rule
        )
        assert tree.xpath(export_rule(rule, "html", "xpath").xpath) == [
            tree.xpath(path)[0] for path in paths
        ], str(rule)
    assert sum(bool(rule.nodes(page)) for rule in rules) > 20


@pytest.mark.parametrize(
    "label",
    [
        "<b>Net weight</b>",
        "<i>Net weight</i>",
        "<b>Net\nweight</b>",
        "<b>N<u>et</u> weight</b>",
        "Net weight",
    ],
)
def test_a_label_is_found_however_else_the_page_spells_it(label):
    row = "<div><p>{}<span>{}</span></p></div>".format
    rule = QueryRule((Query((Step("span", (c.After("Net weight"),)),)),))
    source = row("<b>Net weight</b>", "2 kg") + row("<b>Size</b>", "L") * 30 + row(label, "3 kg")
    exported = etree.HTML(source).xpath(export_rule(rule, "html", "xpath").xpath)
    # From the second page on, the label is looked for first.
    for _ in range(3):
        assert [hit.value for hit in rule.hits(parse_page(source, "html"))] == ["2 kg", "3 kg"]
    assert [node.text for node in exported] == ["2 kg", "3 kg"]


def test_chromium_selects_the_same_nodes_for_random_queries(tab):
    source, page, rules = random_cases(9)
    tab.set_content(source)
    jobs = []
    for rule in rules:
        jobs.append([{"xpath": export_rule(rule, "html", "xpath").xpath}, paths_of(rule, page), {}, None])
        try:
            jobs.append([{"css": export_rule(rule, "html", "css").css}, paths_of(rule, page), {}, None])
        except SuchasError as error:
            assert "xpath" in str(error)
    assert tab.evaluate(f"(jobs) => jobs.filter((job) => !({SAME_NODES})(job))", jobs) == []
    assert len(jobs) > len(rules) + 10


def test_chromium_selects_the_same_nodes_for_learned_rules(tab):
    for sample in (sample for name, sample in SAMPLES.items() if "JSON" not in name):
        extractor = sample.learned()
        export = extractor.export("xpath")["it"]
        paths = list(dict.fromkeys(match.xpath for match in extractor.extract(sample.other_page)))
        xml = sample.other_page if sample.format == "xml" else tab.set_content(sample.other_page)
        assert tab.evaluate(SAME_NODES, [{"xpath": export.xpath}, paths, export.namespaces, xml]), export


def test_a_match_is_where_chromium_has_it_in_a_sloppy_page(tab):
    page = "<noscript><p>x</noscript><table><b>1</b><tr><td><b>2</table>"
    page += "<p><b>3<p>4</b><o:p><b>5</b></o:p><svg><a>6"
    tab.set_content(page)
    engine = TreeEngine(
        "html", RecordRule(fields={"it": QueryRule((Query((Step("b"),)), Query((Step("a"),))))})
    )
    read = "(path) => document.evaluate(path, document, null, 2, null).stringValue"
    assert [tab.evaluate(read, match.xpath) for match in engine.matches(page)] == list("123456")


@pytest.mark.parametrize("name", [name for name in SAMPLES if "JSON" not in name and "inline" not in name])
def test_lxml_gives_the_values_of_learned_rules(name):
    sample = SAMPLES[name]
    export = sample.learned().export("xpath")["it"]
    tree = etree.XML(sample.other_page) if sample.format == "xml" else etree.HTML(sample.other_page)
    found = tree.xpath(export.xpath, namespaces=export.namespaces)
    texts = [
        " ".join((node if isinstance(node, str) else "".join(node.itertext())).split()) for node in found
    ]
    assert [
        value for text in texts for value in re.findall(export.pattern or ".+", text)
    ] == sample.other_values
    assert not any("lxml" in note for note in export.notes)


def test_the_export_says_where_lxml_gives_another_answer():
    extractor = suchas.learn([Example("<!DOCTYPE html><b class=it>1<p>2</b>3</p>", {"it": ["1", "2"]})])
    assert any("lxml" in note for note in extractor.export("xpath")["it"].notes)


def test_css_is_given_where_it_can_say_the_rule_and_refused_with_the_reason_elsewhere():
    export = SAMPLES["an attribute"].learned().export("css")["it"]
    assert export.css == 'a[rel="next"][href]' and "href" in export.notes[0]
    with pytest.raises(SuchasError, match='column headed "Yield"'):
        SAMPLES["a column that moves"].learned().export("css")
