"""One or two rows of a page bring its whole list, as rows."""

import json
import pickle
import random
from itertools import groupby

import pytest

import suchas
from suchas import Example
from suchas.formats import FORMATS
from suchas.tree.learn.slots import Slots

TALKS = [
    ("May 2025", "Knots for sailors", "K-101", "Ann Reed"),
    ("May 2025", "Tides and moons", "T-2040", "Tom Hale"),
    ("May 2025", "Reading a chart", "C-33", None),
    ("June 2025", "Anchors", "A-718", "Bea Lund"),
    ("July 2025", "Weather at sea", "W-52", "Jo Marsh"),
    ("July 2025", "Night sailing", "N-906", "Ann Reed"),
]
LATER = [
    ("August 2025", "Splicing rope", "S-11", None),
    ("August 2025", "Engines", "E-4410", "Ivo Sato"),
    ("September 2025", "Radio calls", "R-78", "Cleo Vey"),
]
WORDS = ["Alder", "Birch", "Cedar", "Damson", "Elder", "Fir", "Gorse", "Hazel"]
FIELDS = "month", "title", "code", "speaker"
# A section, a record, and its optional part.
LAYOUTS = {
    "tables": (
        "<h2>{}</h2><table><tr><th>Talk</th><th>Code</th><th>Speaker</th></tr>{}</table>",
        "<tr><td><a href=#>{}</a></td><td>{}</td><td>{}</td></tr>",
        "{}",
    ),
    "cards": (
        "<section><h2>{}</h2>{}</section>",
        "<div class=card><h3>{}</h3><span class=code>{}</span>{}</div>",
        "<span class=by>{}</span>",
    ),
    "sibling rows": (
        "<h2>{}</h2><table>{}</table>",
        "<tr><td colspan=2><a href=#>{}</a></td></tr><tr><td>Code:</td><td>{}</td></tr>{}",
        "<tr><td>Speaker:</td><td>{}</td></tr>",
    ),
    "lines": ("<b>{}</b><br>{}<br>", "<a href=#>{}</a> <i>Code:</i> {}{}<br>", " <i>Speaker:</i> {}"),
    "terms": ("<h2>{}</h2><dl>{}</dl>", "<dt>{}</dt><dd>Code: <b>{}</b></dd>{}", "<dd>By: <i>{}</i></dd>"),
}


def page(layout, talks):
    section, record, optional = LAYOUTS[layout]
    months = {}
    for month, title, code, speaker in talks:
        months.setdefault(month, []).append(
            record.format(title, code, optional.format(speaker) * bool(speaker))
        )
    index = "".join(f"<li><a href=#>{title}</a></li>" for title in sorted(talk[1] for talk in talks))
    sections = "".join(section.format(month, "".join(items)) for month, items in months.items())
    return f"<!doctype html><nav><ul>{index}</ul></nav><main><h1>Talks</h1>{sections}</main>"


def rows(talks, fields=FIELDS):
    return [{field: talk[FIELDS.index(field)] for field in fields} for talk in talks]


@pytest.mark.parametrize("count", [1, 2, len(TALKS)])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_first_rows_bring_every_section_with_its_heading(layout, count):
    example = Example(page(layout, TALKS), records=rows(TALKS[:count]), partial=count < len(TALKS))
    extractor = suchas.learn([example])
    for talks in TALKS, LATER:
        assert extractor.records(page(layout, talks)) == rows(talks), extractor


def test_equally_many_values_of_each_field_are_rows_too():
    fields = {"title": [talk[1] for talk in TALKS[:2]], "code": [talk[2] for talk in TALKS[:2]]}
    extractor = suchas.learn([Example(page("cards", TALKS), fields, partial=True)])
    assert extractor.records(page("cards", LATER)) == rows(LATER, fields)


def test_emphasis_may_differ_from_one_record_to_the_next():
    source = page("sibling rows", TALKS).replace(
        "<a href=#>Night sailing</a></td>", "<b><a>Night sailing</a></b></td>"
    )
    extractor = suchas.learn([Example(source, records=rows(TALKS[:2], FIELDS[1:]), partial=True)])
    assert extractor.records(source) == rows(TALKS, FIELDS[1:])


def test_a_phrase_may_hold_the_sign_that_ends_it():
    names = ["Reed v. Orr", "Hale v. Lund", "Vey, Ltd v. Marsh", "Sato v. Dev, Inc", "Gus, Jr v. Orr"]
    source = "<!doctype html><ul>" + "".join(f"<li>{name}, 2025 AC {n}</li>" for n, name in enumerate(names))
    extractor = suchas.learn([Example(source, {"name": names[:2]}, partial=True)])
    assert extractor.values(source) == {"name": names}


def test_a_start_loses_only_the_test_that_fails():
    def offer(box, kind, price):
        advert = "<!doctype html><div class=ad><b class=price>$1</b></div>"
        return f"{advert}<div class='{box}'><b class='{kind}'>{price}</b>"

    first = Example(offer("offer today", "price", "$5"), {"price": "$5"})
    start = suchas.learn([first])
    [used] = [box for box in ("offer", "today") if box in str(start.rules["price"])]
    other = Example(offer("offer today", "amount", "$7"), {"price": "$7"})
    assert str(suchas.learn([first, other], start=start).rules["price"]) == f".{used} b"


def test_a_feed_may_have_text_after_its_end_but_no_further_tag():
    feed = '<?xml version="1.0"?><feed><item><n>One</n></item><item><n>Two</n></item></feed>'
    extractor = suchas.learn([Example(feed + "\\n", {"n": ["One", "Two"]})])
    assert extractor.values(feed + "\nOK") == {"n": ["One", "Two"]}
    with pytest.raises(suchas.SuchasError, match="not well-formed"):
        extractor.values(feed + "<feed/> OK")


def test_slots_count_as_a_loop_does():
    draw = random.Random(0)
    for _ in range(200):
        edges = sorted(draw.sample(range(40), 10))
        spans = [(start, draw.randint(start + 1, 41)) for start in edges]
        slots, nodes = Slots(spans), draw.getrandbits(42) & draw.getrandbits(42)
        counts = [sum(nodes >> number & 1 for number in range(*span)) for span in slots.spans]
        assert slots.filled(nodes) == sum(map(bool, counts))
        assert slots.repeats(nodes) == sum(counts) - sum(map(bool, counts))


def test_the_rest_of_a_code_is_no_label():
    extractor = suchas.learn(
        [Example("<!doctype html><b>4:19-ab-00217-KLM</b>", {"number": "4:19-ab-00217"})]
    )
    assert extractor.values("<!doctype html><b>2:07-cd-01544-RS-MT</b>") == {"number": ["2:07-cd-01544"]}


def test_of_equal_texts_the_one_among_the_other_fields_is_meant():
    def invoice(due, total):
        parties = "<Party><Name>Orr Ltd</Name><Town>Marlow</Town></Party>"
        line = f"<Line><Item>Rope</Item><Sum>{total}</Sum></Line>"
        return f'<?xml version="1.0"?><Invoice>{parties}<Due>{due}</Due>{line}</Invoice>'

    extractor = suchas.learn([Example(invoice("12.50", "12.50"), {"item": "Rope", "amount": "12.50"})])
    assert extractor.values(invoice("99.00", "12.50"))["amount"] == ["12.50"]


def test_a_cell_that_is_left_blank_below_is_carried_down_if_the_rows_say_so():
    cells = [("1 May", "Knots"), ("", "Tides"), ("2 May", "Anchors"), ("", "Charts")]
    source = "<!doctype html><table>" + "".join(f"<tr><td>{day}<td>{talk}" for day, talk in cells)
    wanted = [{"day": cells[number & 2][0], "talk": talk} for number, (_, talk) in enumerate(cells)]
    assert suchas.learn([Example(source, records=wanted[:2], partial=True)]).records(source) == wanted


def test_a_table_of_another_name_is_another_list():
    def table(name, talks):
        return (
            f"<table id={name}>" + "".join(f"<tr><td>{talk[1]}<td>{talk[2]}" for talk in talks) + "</table>"
        )

    source = "<!doctype html>" + table("coming", TALKS) + table("past", LATER) + table("cancelled", LATER[:2])
    extractor = suchas.learn([Example(source, records=rows(TALKS[:2], FIELDS[1:3]), partial=True)])
    assert extractor.records(source) == rows(TALKS, FIELDS[1:3])


def test_a_row_may_have_all_but_one_cell_from_above():
    cells = "<td>Ash<td>120", "<td>Elm<td>95", "<td>Yew<td rowspan=2>33", "<td>Fir"
    source = "<!doctype html><table><tr><th>Town<th>Size<tr>" + "<tr>".join(cells)
    typed = [{"town": "Ash", "size": "120"}, {"town": "Elm", "size": "95"}]
    extractor = suchas.learn([Example(source, records=typed, partial=True)])
    assert extractor.records(source)[-1] == {"town": "Fir", "size": "33"}


def long_document(format, count):
    things = [{"name": f"Thing {n}x", "cost": f"{n % 50}.50"} for n in range(count)]
    del things[-9]["cost"]
    if format == "json":
        return json.dumps({"items": things})
    items = ("".join(f"<{key}>{text}</{key}>" for key, text in thing.items()) for thing in things)
    return f"<main><li>{'</li><li>'.join(items)}</li></main>"


@pytest.mark.parametrize("format", ["html", "xml", "json"])
def test_a_long_list_is_learned_on_an_excerpt_and_checked_whole(format):
    source = long_document(format, 4000)
    typed = [{"name": f"Thing {n}x", "cost": f"{n % 50}.50"} for n in (0, 1, 2500)]
    excerpt = FORMATS[format].excerpt(source, ["Thing 2500x"])
    assert "Thing 2500x" in excerpt
    assert len(excerpt) < len(source) / 10
    extractor = suchas.learn([Example(source, records=typed, partial=True, format=format)])
    assert extractor.report.notes == (
        "example 1: The labels are taken as examples of 4,000 such rows. 1 lack 'cost'.",
    )
    assert extractor.records(source)[3000] == {"name": "Thing 3000x", "cost": "0.50"}


@pytest.mark.parametrize("format", ["html", "xml", "json"])
def test_places_that_are_deferred_are_those_of_the_traces(format):
    source = long_document(format, 30)
    typed = [{"name": f"Thing {n}x", "cost": f"{n}.50"} for n in (0, 1)]
    extractor = suchas.learn([Example(source, records=typed, partial=True, format=format)])
    matches = extractor.extract(source)
    assert all(callable(match.locator) and type(match.key) is int for match in matches)
    assert matches == [trace.match for trace in extractor.engine.traces(extractor.engine.open(source))]
    assert pickle.loads(pickle.dumps(matches)) == matches


def test_rows_that_are_told_from_the_rest_by_position_alone_raise_a_doubt():
    source = "<!doctype html><ul>" + "".join(f"<li><b>Item {n}</b><i>{n}.00</i></li>" for n in range(40))
    typed = [{"name": f"Item {n}", "price": f"{n}.00"} for n in range(3)]
    [doubt] = suchas.learn([Example(source, records=typed)]).report.doubts["name"]
    assert "37 look-alikes" in str(doubt)


def test_a_position_that_an_excerpt_shifts_is_learned_on_the_whole():
    source = json.dumps([[f"{row}x{cell}" for cell in range(400)] for row in range(40)])
    typed = [{"near": f"{row}x3", "far": f"{row}x250"} for row in range(2)]
    assert FORMATS["json"].excerpt(source, ["0x250"])
    extractor = suchas.learn([Example(source, records=typed, partial=True, format="json")])
    assert extractor.records(source)[39] == {"near": "39x3", "far": "39x250"}


def talks_table(title="{}", code="{}"):
    """The forms are those of the later rows."""
    cells = (
        (title.format(talk[1]), code.format(talk[2])) if n > 2 else talk[1:3] for n, talk in enumerate(TALKS)
    )
    return "<table><tr><th>Talk<th>Code" + "".join("<tr><td>{}<td>{}".format(*each) for each in cells)


def from_two_talks(source):
    return suchas.learn([Example(source, records=rows(TALKS[:2], FIELDS[1:3]), partial=True, format="html")])


@pytest.mark.parametrize(
    "forms",
    [
        ('{} <span class="badge">New</span>', "{}"),
        ('<span style="display: none">2025</span>{}', "{}"),
        ("<b>{}</b><br><i>Moved to the hall</i>", "{}<sup>1</sup>"),
        ("{}*", "{} (withdrawn)"),
    ],
)
def test_a_remark_that_no_labelled_row_has_is_left_out_with_a_doubt(forms):
    extractor = from_two_talks(source := talks_table(*forms))
    assert extractor.records(source) == rows(TALKS, FIELDS[1:3]), extractor
    assert [match.value for match in extractor.extract(source)] == [c for talk in TALKS for c in talk[1:3]]
    assert extractor.report.doubts
    assert extractor.export("xpath")["title"].notes


def test_a_second_code_on_a_further_line_is_no_remark():
    source = talks_table(code="{}<br>Z-99")
    assert "Z-99" in str(from_two_talks(source).records(source))


def test_a_star_within_a_grade_is_no_footnote():
    source = "<!doctype html><ul>" + "".join(f"<li>{grade}" for grade in ("B", "A", "A*", "C"))
    extractor = suchas.learn([Example(source, {"grade": ["B", "A"]}, partial=True)])
    assert extractor.values(source) == {"grade": ["B", "A", "A*", "C"]}


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("layout", ["tables", "cards", "terms"])
def test_the_first_values_of_one_field_bring_its_list(layout, count):
    codes = [talk[2] for talk in TALKS]
    extractor = suchas.learn([Example(page(layout, TALKS), {"code": codes[:count]}, partial=True)])
    assert extractor.values(page(layout, TALKS)) == {"code": codes}, extractor


def from_first_values(field, lists, format="html"):
    return suchas.learn([Example(source, {field: v[:2]}, partial=True, format=format) for source, v in lists])


def links(names, folder="who"):
    return ", ".join(f"<a href=/{folder}/{len(name)}>{name}</a>" for name in names)


def credits(names, notes=""):
    boxes = (f"Editor{'s' * (len(names) > 1)}:", names), ("Artists:", ["Gil Roy", "Una Bell"])
    shown = "".join(f"<div class=box><h4>{label}</h4>{links(some)}</div>" for label, some in boxes)
    return f"<main>{shown}</main><section><div class=box>{notes}</div></section>", names


PEOPLE = [["Ann Reed"], ["Tom Hale", "Bea Lund", "Jo Marsh"], ["Ivo Sato"]]


@pytest.mark.parametrize(("field", "pages"), [("editor", 1), ("name", 2)])
def test_a_list_ends_with_the_label_that_names_it(field, pages):
    extractor = from_first_values(field, map(credits, PEOPLE[1:][:pages]))
    for source, names in map(credits, PEOPLE):
        assert extractor.values(source) == {field: names}, extractor


def test_a_value_that_stands_twice_is_meant_where_the_other_pages_have_theirs():
    notes = links(["Ivo Sato", *WORDS])
    extractor = from_first_values("editor", [credits(PEOPLE[2], notes), *map(credits, PEOPLE[:2])])
    source, names = credits(PEOPLE[1], notes)
    assert extractor.values(source) == {"editor": names}, extractor


def test_a_link_to_another_folder_from_another_box_is_not_of_the_list():
    def shop(names):
        bold = "".join(f"<b>{links([name], 'kind')}</b>" for name in names)
        return f"<div><p>{bold}</p></div><div><p><b>{links(['Write to us'], 'mail')}</b></p></div>", names

    extractor = from_first_values("tree", [shop(WORDS[:3]), shop(WORDS[3:5])])
    assert extractor.values(shop(WORDS)[0]) == {"tree": WORDS}, extractor


def test_values_that_skip_items_are_one_of_each_group_on_several_pages_too():
    def book(words):
        parts = (f"<part><leaf>{w} one</leaf><leaf>{w} two</leaf><leaf>{w} end</leaf></part>" for w in words)
        return f"<book>{''.join(parts)}</book>", [f"{w} two" for w in words]

    extractor = from_first_values("middle", [book(WORDS[:4]), book(WORDS[4:])], "xml")
    source, values = book(WORDS)
    assert extractor.values(source) == {"middle": values}, extractor


def test_a_value_that_runs_over_several_rows_does_not_set_the_level_of_the_list():
    def diary(texts):
        cells = "".join(f"<tr><td>{n or ''}</td><td>{text}</td></tr>" for n, text in texts)
        return f"<table>{cells}</table>"

    broken = diary([(1, "Sown in"), (0, "the spring"), (2, "Thinned out"), (3, "Watered")])
    whole = diary(enumerate(WORDS, 1))
    extractor = from_first_values("entry", [(broken, ["Sown in the spring", "Thinned out"]), (whole, WORDS)])
    assert extractor.values(whole) == {"entry": WORDS}, extractor


def test_a_page_without_its_values_does_not_count_against_the_rule():
    def steps(box, words):
        items = "".join(f"<li class=step>{word}" for word in words)
        return f"<nav><ul><li>Home</ul></nav><{box} class={box}s><ul>{items}</ul></{box}>"

    lists = [(steps("div", WORDS[:3]), WORDS), (steps("div", WORDS[3:6]), WORDS[3:])]
    other = steps("section", [f"Plant {word}" for word in WORDS])
    script = "<script>say('Dig a hole')</script>"
    extractor = from_first_values("step", [*lists, (other + script, ["Dig a hole"])])
    assert len(extractor.values(other)["step"]) == len(WORDS), extractor


TREES = [{"name": w, "note": f"Grows to {n + 3} metres."} for n, w in enumerate(WORDS)]


def from_two_rows(source, wanted, format="html"):
    return suchas.learn([Example(source, records=wanted[:2], partial=True, format=format)])


def test_headings_over_no_record_neither_give_rows_nor_tie_the_rule_to_one_section():
    def terms(some):
        return "<dl>" + "".join("<dt>{name}<dd>{note}".format(**tree) for tree in some) + "</dl>"

    parts = [("Preface", []), ("Woods", TREES[:3]), ("Soils", []), ("Hedges", TREES[3:]), ("Links", [])]
    source = "".join(f"<h2 id={h}>{h}</h2><p>Words.</p>{terms(some)}" for h, some in parts)
    wanted = [{"part": heading} | tree for heading, some in parts for tree in some]
    assert from_two_rows(source, wanted).records(source) == wanted


def sections(parts, box="{}"):
    """From each part's level, heading and trees."""
    cells = "<tr><td>{name}</td><td>{note}</td></tr>"
    tables = ("".join(cells.format(**tree) for tree in some) for *_, some in parts)
    shown = (
        f"<h{n}>{h}</h{n}><table>{table}</table>" for (n, h, _), table in zip(parts, tables, strict=True)
    )
    return f"<main><h1>Trees</h1>{''.join(map(box.format, shown))}</main><h3>About us</h3>"


@pytest.mark.parametrize("layout", ["tables", "cards", "terms"])
def test_a_first_section_of_one_row_does_not_make_each_section_a_row(layout):
    source, wanted = page(layout, TALKS[3:] + LATER), rows(TALKS[3:] + LATER, FIELDS[:2])
    assert from_two_rows(source, wanted).records(source) == wanted


def test_the_first_cell_under_each_heading_is_no_list_where_the_rows_skip_the_rest():
    parts = [(2, "Woods", TREES[:2]), (2, "Hedges", TREES[2:5]), (2, "Parks", TREES[5:])]
    wanted = [{"part": heading, "name": some[0]["name"]} for _, heading, some in parts]
    assert from_two_rows(sections(parts), wanted).records(sections(parts)) == wanted


@pytest.mark.parametrize(
    ("levels", "headings", "box", "meant"),
    [
        ("323", ["Woods", "Hedges", "Parks"], "{}", [0, 1, 2]),
        ("232", ["Woods", "Hedges", "Parks"], "<section>{}</section>", [0, 1, 2]),
        ("232", ["May 2025", "June 2025", "July 2025"], "{}", [0, 1, 2]),
        ("232", ["Woods", "Wet woods", "Parks"], "{}", [0, 0, 2]),
    ],
    ids=["higher", "in its own box", "of the same shape", "of a part of the section"],
)
def test_a_heading_of_another_level(levels, headings, box, meant):
    groups = TREES[:3], TREES[3:5], TREES[5:]
    source = sections(list(zip(levels, headings, groups, strict=True)), box)
    wanted = [{"part": headings[n]} | tree for n, some in zip(meant, groups, strict=True) for tree in some]
    assert from_two_rows(source, wanted).records(source) == wanted


def test_a_level_that_opens_sections_is_that_of_their_parts():
    weeks = [(2, "Week 1", []), (3, "Day 1", TREES[:3]), (3, "Day 2", TREES[3:5]), (2, "Week 2", TREES[5:])]
    wanted = [{"part": f"Week {1 + (n > 4)}"} | tree for n, tree in enumerate(TREES)]
    assert from_two_rows(sections(weeks), wanted).records(sections(weeks)) == wanted


def test_the_first_paragraph_after_a_heading_is_found_whatever_stands_between():
    between = ["", "<ul><li>hardy</ul>", "<ul><li>tall</ul><pre>x</pre>"]
    source = "".join(
        f"<h4>{tree['name']}</h4>{between[n % 3]}<p>{tree['note']}</p><p>Plant it in bed {n}.</p>"
        for n, tree in enumerate(TREES)
    )
    assert from_two_rows(source, TREES).records(source) == TREES


def test_a_class_of_every_other_row_is_no_mark():
    cells = '<div class="{0}-row-color name">{name}</div><div class="{0}-row-color note">{note}</div>'
    boxes = TREES[:1], TREES[1:]
    rows = ("".join(cells.format(("even", "odd")[n % 2], **t) for n, t in enumerate(box)) for box in boxes)
    source = "".join(f"<section>{box}</section>" for box in rows)
    assert from_two_rows(source, TREES).records(source) == TREES


def test_two_odd_first_items_bring_the_plain_ones_without_their_permalinks():
    names = [f"<code>{word}</code>" if n < 2 else word for n, word in enumerate(WORDS)]
    source = "<dl>" + "".join(f'<dt>{name}<a href="#t{n}">¶</a><dd>Tree.' for n, name in enumerate(names))
    wanted = [{"name": word, "link": f"#t{n}"} for n, word in enumerate(WORDS)]
    assert from_two_rows(source, wanted).records(source) == wanted


def test_a_title_is_not_placed_in_the_summary_that_repeats_it():
    wanted = [{"name": word, "note": f"{word} is common here."} for word in WORDS]
    section = "<section><h3><b>{name}</b></h3><p><b>{name}</b> is common here.<p>Unlike <b>Oak</b>.</section>"
    source = "".join(section.format(**tree) for tree in wanted)
    assert from_two_rows(source, wanted).records(source) == wanted


def test_a_rule_for_xml_holds_beyond_the_file_and_the_parent_that_were_labelled():
    def wood(name, some):
        tree = '<tree name="{name}"><about note="{note}">As others do, it stands in {wood}.</about></tree>'
        trees = "".join(tree.format(wood=name, **one) for one in some)
        return f'<wood name="{name}"><about>Old.</about>{trees}</wood>'

    def feed(name):
        return f'<survey name="{name}"><by>Us</by>{"".join(wood(*part) for part in parts)}</survey>'

    parts = [("north_wood", TREES[:4]), ("low_wood", TREES[4:6]), ("far_wood", TREES[6:])]
    wanted = [{"wood": wood} | tree for wood, some in parts for tree in some]
    assert from_two_rows(feed("spring"), wanted, "xml").records(feed("autumn")) == wanted


def test_the_last_sentence_is_a_part():
    ends = ["Upheld", "Sent back", "Upheld in part, and sent back", "Struck out"]
    leads = [
        "The J. Orr claim fails.",
        "A fence is no wall. It may stay.",
        "Rent was due.",
        "Mr. Li was late.",
    ]
    wanted = [{"name": word, "outcome": end} for word, end in zip(WORDS, ends, strict=False)]
    source = "".join(
        f"<div><h3>{row['name']}</h3><p>{lead} {row['outcome']}.</p></div>"
        for row, lead in zip(wanted, leads, strict=True)
    )
    assert from_two_rows(source, wanted).records(source) == wanted


def test_one_code_that_is_cut_before_its_ending_holds_for_other_letters():
    extractor = suchas.learn([Example("<p class=c>AB-1234-XL</p>", {"code": "AB-1234"}, format="html")])
    assert extractor.values("<p class=c>CD-9876-S</p>") == {"code": ["CD-9876"]}


@pytest.mark.parametrize("talks", [TALKS, TALKS[:3], TALKS[2:]], ids=["months", "one month", "one a month"])
@pytest.mark.parametrize(
    "record",
    [
        "<tr><td>{2}</td><td><b>{1}</b></td></tr><tr><td></td><td>Given in the hall</td></tr>",
        "<tr><td>Talk:</td><td>{1}</td></tr><tr><td>Code:</td><td>{2}</td></tr>",
        "<tr class=talk><td>{2}<td><a href=#>{1}</a><tr><td><td>by <a href=#>Us</a>",
    ],
)
def test_what_stands_between_the_first_rows_is_the_rest_of_a_record(record, talks):
    def table(talks):
        months = groupby(talks, lambda talk: talk[0])
        body = "".join(
            f"<tr><td colspan=2><b>{month}</b></td></tr>" + "".join(record.format(*talk) for talk in some)
            for month, some in months
        )
        return f"<table>{body}</table>"

    extractor = from_two_rows(table(talks), rows(talks, FIELDS[:2]))
    assert extractor.records(table(LATER)) == rows(LATER, FIELDS[:2])


def test_a_price_without_its_sign_is_the_one_that_is_not_struck_out():
    wanted = [{"name": word, "price": f"{7 * number + 3}.50"} for number, word in enumerate(WORDS)]
    plain, reduced = "<bdi>${}</bdi>", "<del><bdi>$99.00</bdi></del> <ins><bdi>${}</bdi></ins>"
    source = "".join(
        f"<li><h2>{row['name']}</h2><span class=price>{form.format(row['price'])}</span></li>"
        for row, form in zip(wanted, [plain, plain, plain, reduced] * 2, strict=True)
    )
    assert from_two_rows(source, wanted).records(source) == wanted


def test_a_name_that_the_first_titles_happen_to_hold_is_read_after_its_label():
    titles = ["Orr v. Lund", "Sato v. Eng", "Hale v. Reed", "In re Vey"]
    wanted = [{"title": t, "judge": j} for t, j in zip(titles, ["Lund", "Sato", "Marsh", "Orr"], strict=True)]
    record = "<div><h3><a href=#>{title}</a></h3><p>Filed: 03/20/2025 | Author: {judge}</p></div>"
    source = "".join(record.format(**row) for row in wanted)
    assert from_two_rows(source, wanted).records(source) == wanted


def test_marks_in_place_of_a_value_stay_whole():
    days = ["14", "28", "11*", "**", "25"]
    source = "<table>" + "".join(f"<tr><td>{w}<td>{day}" for w, day in zip(WORDS, days, strict=False))
    found = from_two_rows(source, [{"tree": "Alder", "day": "14"}, {"tree": "Birch", "day": "28"}])
    assert found.values(source)["day"] == ["14", "28", "11", "**", "25"]


def test_a_number_before_its_unit_is_not_looked_for_in_the_next_row():
    wanted = [
        {"name": word, "size": size} for word, size in zip(WORDS, ["1", "12", "8", "340"], strict=False)
    ]
    lines = (f"<a href=#>{row['name']}</a> 20 Mar 10:1{n} {row['size']}K\n" for n, row in enumerate(wanted))
    source = f"<pre>{''.join(lines)}</pre>"
    assert from_two_rows(source, wanted).records(source) == wanted


def test_a_column_that_is_blank_in_the_labelled_rows_is_found_by_its_header():
    notes = [None, None, "Felled", None, "Leans"]
    wanted = [{"tree": w, "note": note, "plot": f"P-{len(w)}"} for w, note in zip(WORDS, notes, strict=False)]
    body = "".join(f"<tr><td>{row['tree']}<td><td>{row['note'] or ''}<td>{row['plot']}" for row in wanted)
    source = f"<table><tr><th>Tree<th>Owner<th>Notes<th>Plot{body}</table>"
    extractor = from_two_rows(source, wanted)
    assert extractor.records(source) == wanted
    assert list(extractor.records(source)[0]) == ["tree", "note", "plot"]
    assert "“Notes”" in extractor.report.doubts["note"][0]
