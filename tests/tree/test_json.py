import json
import shutil
import subprocess

import pytest
from click.testing import CliRunner

import suchas
from benchmarks.tasks.responses import tasks
from suchas import Example, SuchasError
from suchas.cli import main
from suchas.examples.resolution import training_set
from suchas.run import Run
from suchas.tree.json.parser import MAX_JSON_DEPTH
from suchas.tree.learn.json.learner import learn as learn_json

BOOKS = '{"books": [{"title": "Moth", "price": 4.50}, {"title": "Salt Barn", "price": 12}]}'
ROWS = [{"title": "Moth", "price": "4.50"}, {"title": "Salt Barn", "price": "12"}]
needs_jq = pytest.mark.skipif(not shutil.which("jq"), reason="jq is not installed")


def learned(value, fields=None, **options):
    return suchas.learn(
        [Example(value if isinstance(value, str) else json.dumps(value), fields, format="json", **options)]
    )


@pytest.fixture(scope="module")
def books():
    return learned(BOOKS, records=ROWS)


def jq(program, text):
    done = subprocess.run(["jq", "-c", program], input=text.encode(), capture_output=True, check=True)
    return list(map(json.loads, done.stdout.splitlines()))


@pytest.mark.parametrize("number", ["1.50", "1e5", "-0", "-0.0", "1E+400", "123456789012345678901234567890"])
def test_a_number_stays_as_it_is_written(books, number):
    document = f'{{"books":[{{"price":{number}}}]}}'
    assert books.values(document)["price"] == [match.value for match in books.extract(document)] == [number]


@pytest.mark.parametrize("nothing", ["null", "NaN", '" "', "{}", "[]", '{"amount": 3}'])
def test_what_is_no_value_leaves_a_gap(books, nothing):
    document = f'{{"books": [{{"title": "A", "price": {nothing}}}, 7, {{"price": 2, "title": "B"}}]}}'
    assert books.records(document) == [{"title": "A", "price": None}, {"title": "B", "price": "2"}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_saved_file_reads_the_same(books, encoding, tmp_path):
    (path := tmp_path / "a.json").write_text(
        '\r\n{"books": {"title": "Café \\u0041\\ud83d\n"}}\r\n', encoding
    )
    assert books.records(path) == [{"title": "Café A\ufffd", "price": None}]


def test_a_match_has_its_pointer_which_pins_a_label():
    value = {"a/b": "7", "list": [{"n": "7"}]}
    for pointer in "/a~1b", "/list/0/n":
        extractor = learned(value, {"it": {"value": "7", "xpath": pointer}})
        assert [match.xpath for match in extractor.extract(json.dumps(value))] == [pointer]


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ('{"books": [1,\n 2,]}', "not valid JSON: .* at line 2"),
        ("<html>Too many requests</html>", "not valid JSON"),
        ('{"x":' + "[" * MAX_JSON_DEPTH + "]" * MAX_JSON_DEPTH + "}", "limit of 500 levels"),
        ("[" * 100_000, "limit of 500 levels"),
    ],
    ids=["comma", "page", "deep", "far too deep"],
)
def test_a_bad_document_is_refused_with_the_cause(books, document, message):
    for read in books.values, books.records, books.extract:
        with pytest.raises(SuchasError, match=message):
            read(document)


def test_brackets_in_a_string_are_no_depth(books):
    assert books.values(json.dumps({"books": [{"title": "[" * 2000}]}))["title"] == ["[" * 2000]


def test_records_that_all_the_labels_leave_out_are_filtered():
    def jobs(*states):
        return [{"id": 100 + n, "name": f"Job {n}", "status": state} for n, state in enumerate(states)]

    rows = [{"id": 100 + n, "name": f"Job {n}"} for n in (0, 2, 3)]
    extractor = learned(jobs("open", "shut", "open", "open", "held"), records=rows)
    assert extractor.records(json.dumps(jobs("shut", "open"))) == [{"id": "101", "name": "Job 1"}]


@pytest.mark.parametrize(
    ("written", "label", "other", "value"),
    [
        ("<b>Low Tide</b>", "Low Tide", "<b>Salt &amp; Tide</b>", "Salt & Tide"),
        ("Ash &amp; Elm", "Ash & Elm", "Caf&eacute;", "Café"),
        ("Ash &amp; Elm", "Ash &amp; Elm", "Caf&eacute;", "Caf&eacute;"),
    ],
)
def test_entities_are_decoded_in_markup_and_where_a_label_asks(written, label, other, value):
    extractor = learned([{"t": written}, {"t": other}], {"it": label}, partial=True)
    assert extractor.values(json.dumps([{"t": other}])) == {"it": [value]}


def test_a_field_may_have_two_paths():
    texts = {'{"user": {"name": "Ann"}}': "Ann", '{"actor": "Bo", "user": 4}': "Bo"}
    extractor = suchas.learn([Example(text, {"who": who}, format="json") for text, who in texts.items()])
    assert extractor.values('{"actor": "Cy"}\n{"user": {"name": "Di"}}') == {"who": ["Cy", "Di"]}


def test_a_member_that_was_equal_by_chance_is_a_rival():
    items = [{"sku": f"s{n}", "net": 10 + n, "gross": 10 + n + (n > 1)} for n in range(5)]
    rows = [{"sku": f"s{n}", "amount": 10 + n} for n in range(2)]
    example = Example(json.dumps(items), records=rows, partial=True, format="json")
    found = learn_json(training_set([example]), Run()).fields["amount"]
    assert {str(found.rule), str(found.rivals[0])} == {".[].net", ".[].gross"}
    assert found.chances[1] > 0.4


def test_each_line_of_json_lines_is_a_document(books, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "book.json").write_text(BOOKS)
    (tmp_path / "examples.csv").write_text("file,title\nbook.json,Moth\nbook.json,Salt Barn\n")
    (tmp_path / "a.jsonl").write_text(
        '{"books":[{"title":"A"}]}\r\n\r\n{"books":\r\n{"books":[{"title":"B"}]}'
    )
    result = CliRunner().invoke(main, ["extract", "examples.csv", "a.jsonl"])
    rows = list(map(json.loads, result.stdout.splitlines()))
    assert [row["record"]["title"] for row in rows] == ["A", None, "B"]
    assert [row["source"] for row in rows if "error" in row] == ["a.jsonl:3"]


@pytest.mark.parametrize(
    "script",
    [
        '<script id="__NEXT_DATA__" type="application/json">%s</script>',
        '<script type="application/ld+json">/*<![CDATA[*/%s/*]]>*/</script>',
        "<script>var n = 1; window.__STATE__ = %s; start()</script>",
        "<script>window['state'] = JSON.parse('%s')</script>",
    ],
)
def test_records_in_a_script_stand_beside_what_the_page_shows(script, tmp_path):
    rows = [row | {"shop": "Fell"} for row in ROWS]
    suchas.learn([Example(f"<html><h1>Fell</h1>{script % BOOKS}", records=rows)]).save(tmp_path / "rule.json")
    other = '{"books":[{"title":"A"},{"price":1},{"price":2,"title":"B"}]}'
    found = suchas.load(tmp_path / "rule.json").records(f"<html>{script % other}<h1>Tarn</h1>")
    assert [list(row.values()) for row in found] == [
        ["A", None, "Tarn"],
        [None, "1", "Tarn"],
        ["B", "2", "Tarn"],
    ]


def test_an_object_literal_need_not_be_json():
    page = "<html><script>const shop = {books: [%s], open: !0};</script>"
    extractor = suchas.learn(
        [Example(page % "{title: 'Moth', price: 4.50},", records=ROWS[:1], partial=True)]
    )
    other = page % r"{price: undefined, /* new */ title: 'It\'s \x41'}, {'title': `B`, price: 2}"
    assert extractor.records(other) == [{"title": "It's A", "price": None}, {"title": "B", "price": "2"}]


def test_json_ld_is_read_by_its_type():
    def page(*things):
        return "<html>" + "".join(
            f'<script type="application/ld+json">{json.dumps(t)}</script>' for t in things
        )

    extractor = suchas.learn([Example(page({"@type": "Product", "name": "Kettle"}), {"name": "Kettle"})])
    graph = {"@graph": [{"@type": "Person", "name": "Ann"}, {"@type": ["Product"], "name": "Pot"}]}
    assert extractor.values(page({"@type": "WebSite", "name": "Shop"}, graph)) == {"name": ["Pot"]}


@needs_jq
@pytest.mark.parametrize("task", [t for t in tasks() if "markup" not in t.name], ids=lambda task: task.name)
def test_jq_gives_the_same_values(task):
    extractor = suchas.learn(task.examples())
    text = task.test[1].text
    for field, values in extractor.values(text).items():
        found = jq(str(extractor.export("jq")[field]), text)
        # jq writes 12 for 12.0, as the export's note says.
        assert values
        assert [value.removesuffix(".0") for value in found] == [value.removesuffix(".0") for value in values]


@needs_jq
def test_jq_takes_odd_keys_and_shapes():
    key = 'a"\\(b)é'
    extractor = learned({key: [{"n": "x"}, {"n": "y"}]}, {"it": ["x", "y"]})
    text = json.dumps({key: [{"n": " p\u00a0 q"}, 3, None, {"n": [True, {}, 5]}, [{"n": "r"}], {"n": ""}]})
    assert (
        jq(str(extractor.export("jq")["it"]), text)
        == extractor.values(text)["it"]
        == ["p q", "true", "5", "r"]
    )


def test_jq_is_refused_where_it_would_change_the_values(books):
    with pytest.raises(SuchasError, match=r"'price' to jq.*1\.50"):
        books.export("jq")


def test_comments_and_their_replies_are_each_a_row():
    replies = [{"by": "bo", "text": "hello"}, {"by": "cy", "text": "and you"}]
    comments = [{"by": "ann", "text": "hi there", "replies": replies}, {"by": "di", "text": "late"}]
    rows = [{"by": each["by"], "text": each["text"]} for each in (comments[0], *replies, comments[1])]
    extractor = learned({"comments": comments}, records=rows[:2], partial=True)
    assert extractor.records(json.dumps({"comments": comments})) == rows


@pytest.mark.parametrize("is_keyed", [False, True])
def test_a_wanted_value_does_not_pick_out_its_own_item_in_the_rule(tmp_path, is_keyed):
    people = {f"{name.lower()}@example.org": f"{name} Ray" for name in ("Ann", "Bob", "Cy", "Di")}
    keyed = {email: {"name": name} for email, name in people.items()}
    listed = [{"name": name, "email": email} for email, name in people.items()]
    document = json.dumps({"people": keyed if is_keyed else listed})
    wanted = {"name": "Bob Ray", "email": "bob@example.org"}
    extractor = learned(document, wanted)
    extractor.save(tmp_path / "rule.json")
    assert wanted in extractor.records(document)
    assert "bob" not in (tmp_path / "rule.json").read_text().lower()


def test_a_pin_says_which_of_two_equal_parts_is_meant():
    label = {"value": "12", "xpath": "/size", "start": 3}
    extractor = suchas.learn([Example('{"size": "12x12 cm"}', {"height": [label]}, format="json")])
    assert extractor.values('{"size": "30x45 cm"}') == {"height": ["45"]}


def test_a_member_beside_lists_of_one_kind_is_their_heading():
    def response(count):
        lists = {key: [{"no": f"{key}-{n}"} for n in range(count)] for key in ("closed", "open")}
        return json.dumps({"court": "X1", **lists})

    def wanted(count):
        return [{"court": "X1", "no": f"{key}-{n}"} for key in ("closed", "open") for n in range(count)]

    extractor = suchas.learn([Example(response(2), records=wanted(2), format="json")])
    assert extractor.records(response(3)) == wanted(3)


def thread(depth, name="a"):
    replies = [thread(depth - 1, name + letter) for letter in "xy"] if depth else []
    return {"by": name, "text": f"from {name}!", "replies": replies}


def comments_in(comment):
    own = {"by": comment["by"], "text": comment["text"]}
    return [own, *(each for reply in comment["replies"] for each in comments_in(reply))]


@pytest.mark.parametrize("around", [lambda top: {"comments": [top]}, lambda top: [top], lambda top: top])
def test_replies_are_read_at_any_depth(around):
    first, deeper = thread(1), thread(4, "b")
    example = Example(json.dumps(around(first)), records=comments_in(first)[:2], partial=True, format="json")
    extractor = suchas.learn([example])
    assert extractor.records(json.dumps(around(deeper))) == comments_in(deeper)


def test_replies_that_no_label_speaks_of_raise_a_doubt():
    tops = [thread(0), thread(0, "b"), thread(2, "c")]
    rows = [comments_in(top)[0] for top in tops[:2]]
    assert suchas.learn([Example(json.dumps(tops), records=rows, partial=True, format="json")]).report.doubts


@pytest.mark.parametrize("key", ["email", "name"])
def test_an_item_that_is_singled_out_is_not_known_by_its_data(key):
    people = [{key: f"Person {letter}", "phone": f"555-010{n}"} for n, letter in enumerate("ABCDE")]
    extractor = suchas.learn([Example(json.dumps({"people": people}), {"phone": "555-0102"}, format="json")])
    assert str(extractor.rules["phone"]) == ".people[2].phone"


@pytest.mark.parametrize("times", [1, 2])
@pytest.mark.parametrize(
    "member",
    [
        ("name", "{} Ray"),
        ("from", "{} Ray"),
        ("login", "{}"),
        ("to", "{}@example.org"),
        ("note", "phone {} at ten"),
    ],
)
def test_a_filter_never_quotes_a_person(member, times):
    names = ["Ann", "Bob", "Cy", "Di"] * (1 if member[0] == "note" else times)
    items = [{member[0]: member[1].format(name), "value": f"v-{n}x"} for n, name in enumerate(names)]
    wanted = {"phone": [item["value"] for item in items[1::4]]}
    extractor = suchas.learn([Example(json.dumps(items), wanted, format="json")])
    assert extractor.values(json.dumps(items)) == wanted
    assert "Bob" not in str(extractor.rules["phone"])


@pytest.mark.parametrize("key", ["buyer", "patient", "name", "diagnosis", "account"])
@pytest.mark.parametrize("places", [[1], [0, 2]])
def test_a_filter_quotes_no_value_of_a_key_that_names_no_category(key, places):
    items = [{key: text, "value": f"v-{n}x"} for n, text in enumerate(["maria", "jon", "maria", "lee"])]
    example = Example(json.dumps(items), {"dose": [items[n]["value"] for n in places]}, format="json")
    rule = str(suchas.learn([example, example]).rules["dose"])
    assert rule.endswith(".value")
    assert "select" not in rule


def test_a_word_that_each_record_has_once_picks_out_its_item():
    def case(n):
        events = ["Filed", *["Argued"] * (n % 2), "Decided", *["Closed"] * (n > 2)]
        return {"title": f"Case {n}", "log": [{"event": e, "on": f"{n}/{len(e)}"} for e in events]}

    document, wanted = (
        json.dumps(list(map(case, range(5)))),
        [{"title": f"Case {n}", "day": f"{n}/7"} for n in range(5)],
    )
    extractor = suchas.learn([Example(document, records=wanted[:2], partial=True, format="json")])
    assert extractor.records(document) == wanted
