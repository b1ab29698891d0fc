import random
import re
from collections import Counter

import pytest

import suchas
from suchas import Example
from suchas.examples.resolution import training_set
from suchas.run import Run
from suchas.text.learn.bodies import LAZY
from suchas.text.learn.branch import Branch, is_safe
from suchas.text.learn.contexts import NO_CONTEXT, Context, either_context
from suchas.text.learn.evidence import Evidence
from suchas.text.learn.fitness import Judge
from suchas.text.learn.learner import learn_field
from suchas.text.learn.pieces import Piece, repeated, spelt_out


def learn(*pairs, **options):
    partial = options.pop("partial", False)
    return suchas.learn([Example(text, {"v": values}, partial=partial) for text, values in pairs], **options)


def values(extractor, text):
    return extractor.values(text)["v"]


def logins(count, seed=0):
    rng = random.Random(seed)
    for _ in range(count):
        port, pid = rng.randint(20, 65000), rng.randint(20, 65000)
        yield f"sshd[{pid}]: login from 192.0.2.{rng.randint(1, 254)} port {port} ssh2", str(port)


EVERYDAY = {
    "a label": (
        [("Judge: Ann B. Lee\nCase: 12", "Ann B. Lee"), ("Court 4\nJudge: Tom Ray\nCase: 7", "Tom Ray")],
        "Clerk: Al Bo\nJudge: José O'Neil-Smith\n",
        ["José O'Neil-Smith"],
    ),
    "a date": (
        [("paid on 3 May 2024", "3 May 2024"), ("due 17 June 2023 at noon", "17 June 2023")],
        "room 12 from 28 February 1999 on",
        ["28 February 1999"],
    ),
    "money": (
        [("total $1,250.00 incl. 20% VAT", "$1,250.00"), ("just $8.99 today", "$8.99")],
        "2.50 kg for $12,000,000.10.",
        ["$12,000,000.10"],
    ),
    "a quoted value": (
        [('{"user": "ann lee", "id": 3}', "ann lee"), ('{"id": 4, "user": "bob", "role": "x"}', "bob")],
        '{"role": "boss", "user": "Zoë_9"}',
        ["Zoë_9"],
    ),
    "Cyrillic": (
        [("Имя: Иван Петров, возраст 30", "Иван Петров"), ("Имя: Анна Ли, возраст 7", "Анна Ли")],
        "Имя: Пётр Ильич Орлов, возраст 52",
        ["Пётр Ильич Орлов"],
    ),
    "Devanagari, whose vowel signs are not letters": (
        [("नाम: राहुल उम्र 30", "राहुल"), ("नाम: प्रिया उम्र 7", "प्रिया")],
        "नाम: सुनीता उम्र 41",
        ["सुनीता"],
    ),
    "decomposed accents": (
        [("city Zu\u0308rich ok", "Zürich"), ("city Besanc\u0327on no", "Besançon"), ("city Oslo x", "Oslo")],
        "city Malmo\u0308 ok",
        ["Malmo\u0308"],
    ),
}


@pytest.mark.parametrize(("pairs", "text", "expected"), EVERYDAY.values(), ids=EVERYDAY)
def test_two_or_three_examples_are_enough(pairs, text, expected):
    extractor = learn(*pairs)
    assert values(extractor, text) == expected, extractor


@pytest.mark.parametrize(("pairs", "text", "expected"), EVERYDAY.values(), ids=EVERYDAY)
def test_a_rule_learned_on_lf_text_works_on_crlf_text(pairs, text, expected):
    assert values(learn(*pairs), (text + "\n").replace("\n", "\r\n") * 2) == expected * 2


def test_the_rule_reads_as_a_person_would_write_it():
    assert str(learn(*logins(25)).rules["v"]).removesuffix(r"\b") == r"\b(?i:port):? +(\d+)"


def test_the_name_of_the_field_tells_which_occurrence_was_meant():
    extractor = suchas.learn([Example("lift 4 went from floor 4 to floor 9", {"from": "4", "to": "9"})])
    assert extractor.values("lift 1 went from floor 20 to floor 3") == {"from": ["20"], "to": ["3"]}


def test_a_few_wrong_labels_do_not_change_the_rule():
    pairs = list(logins(25))
    pairs[3] = pairs[3][0], []
    pairs[9] = pairs[9][0], "login"
    extractor = learn(*pairs)
    assert all(values(extractor, line) == [port] for line, port in logins(20, seed=1))
    assert {mistake.origin for mistake in extractor.report.mistakes} == {"example 4", "example 10"}


def test_partial_labels_bring_the_unlabelled_ones():
    lines = list(logins(12))
    text, ports = "\n".join(line for line, _ in lines), [port for _, port in lines]
    assert values(learn((text, ports[:2]), partial=True), text) == ports


def test_a_refused_value_is_not_extracted():
    text = "cost 12 EUR, cost 7 EUR, cost 90 USD, cost 33 EUR"
    extractor = suchas.learn([Example(text, {"v": ["12", "7"]}, partial=True, unwanted={"v": "90"})])
    assert values(extractor, text) == ["12", "7", "33"]


def test_two_kinds_of_value_get_a_branch_each():
    rng = random.Random(1)
    addresses = [".".join(str(rng.randint(1, 255)) for _ in range(4)) for _ in range(8)]
    mails = [f"{name}@{host}.org" for name in ("ann", "bo", "chris", "di") for host in ("example", "mail")]
    words = ["sent 12 to", "from", "saw 3.5 of", "ask"]
    extractor = learn(
        *((f"{rng.choice(words)} {value} {rng.choice(words)}", value) for value in addresses + mails)
    )
    assert len(extractor.rules["v"].patterns) == 2
    assert values(extractor, "v1.2 by eve@shop.org at 10.0.0.7") == ["eve@shop.org", "10.0.0.7"]


def test_a_rare_false_hit_far_from_any_value_is_found_in_a_long_text():
    filler = "nothing to see in this line\n" * 400
    pairs = [
        (f"{filler}got {n} apples\n{filler}got {n + 1} pears\n{filler}", str(n)) for n in (12, 345, 6789)
    ]
    assert values(learn(*pairs), "got 5 pears, got 80 apples") == ["80"]


def test_more_values_than_one_search_looks_at():
    extractor = learn(*logins(400))
    assert extractor.report.total.f1 == 1


def test_contradictions_are_named():
    doubts = learn(("port 22 open", "22"), ("port 22 open", []), ("port 80 open", "80")).report.doubts["v"]
    assert "example 1 and example 2 contradict" in doubts[0]


def test_values_with_no_pattern_are_not_memorised():
    pairs = [
        ("the cat sat on the mat today", "cat"),
        ("we went to a shop and left", "and"),
        ("rain falls mainly in spain", "falls"),
        ("nobody knows why it broke", "broke"),
        ("green ideas sleep very well", "green"),
        ("all good things must come soon", "must"),
    ]
    extractor = learn(*pairs)
    assert re.search(r"No good rule.*example \d", extractor.report.doubts["v"][0])
    assert not any(value in str(extractor.rules["v"]) for _, value in pairs)


def test_the_first_item_of_a_list_brings_a_hint():
    [doubt] = learn(("fruit: apple, pear, plum", "apple")).report.doubts["v"]
    assert "2 look-alikes" in doubt
    assert "--partial" in doubt


def test_the_hint_holds():
    extractor = learn(("fruit: apple, pear, plum", "apple"), partial=True)
    assert values(extractor, "fruit: fig, lime, date, kiwi") == ["fig", "lime", "date", "kiwi"]


def test_a_field_without_values_extracts_nothing_and_says_so():
    extractor = suchas.learn([Example("port 22", {"v": [], "port": "22"})])
    assert values(extractor, "port 22") == []
    assert "No example has a value" in extractor.report.doubts["v"][0]


def test_a_time_limit_gives_the_best_rule_so_far():
    extractor = learn(*logins(10), time_limit=1e-9)
    assert extractor.report.stopped == "the time limit"
    assert extractor.report.total.recall > 0.5


def test_any_labelled_text_gives_a_rule_that_saves_and_loads(tmp_path):
    rng = random.Random(3)
    for _ in range(15):
        texts = [
            "".join(rng.choices("aZ19 ,.\n\r\t-]^\\(é中\u0301😀_", k=rng.randint(1, 40)))
            for _ in range(rng.randint(1, 4))
        ]
        cuts = [sorted(rng.sample(range(len(text) + 1), 2)) for text in texts]
        pairs = [
            (text, {"value": text[a:b], "start": a})
            for text, (a, b) in zip(texts, cuts, strict=True)
            if text[a:b].strip()
        ]
        if pairs:
            extractor = learn(*pairs)
            extractor.save(tmp_path / "rule.json")
            assert suchas.load(tmp_path / "rule.json").extract(texts[0]) == extractor.extract(texts[0])


def test_thirty_fields_with_digits_in_their_labels():
    rows = [{f"k{n}": str((7 * n + 131 * row) % 997) for n in range(30)} for row in range(4)]
    *examples, last = (Example(" ".join(map("=".join, row.items())), row) for row in rows)
    training = training_set(examples)
    for field, labels in training.labels.items():
        assert learn_field(field, labels, Run()).rule.values(last.document) == [rows[-1][field]]


def test_a_kind_is_explained_by_its_name():
    extractor = learn(
        ("Paid on 4 March 2021", "4 March 2021"), ("17 June 2023 at the latest", "17 June 2023")
    )
    assert "a date such as 3 May 2027" in str(extractor.explain())
    assert values(extractor, "Order 5 Widgets 300") == []


def test_rivals_differ_and_have_their_chances():
    examples = [Example(f"ordered {n} boxes, shipped {n} boxes", {"v": n}) for n in ("12", "7", "30")]
    learned = learn_field("v", training_set(examples).labels["v"], Run())
    chances = Counter()
    for rule, chance in zip((learned.rule, *learned.rivals), learned.chances, strict=True):
        chances[tuple(rule.values("ordered 4 boxes, shipped 3 boxes"))] += chance
    assert chances.total() == pytest.approx(1)
    assert min(chances["4",], chances["3",]) > 0.05


def test_a_choice_of_contexts_with_an_exception_takes_a_further_one():
    comma, dot, colon = (Context(sign, "sign") for sign in (",", r"\.", ": "))
    merged = either_context((comma, dot))
    guarded = merged._replace(regex=merged.regex + "(?<!x,)", traits=(*merged.traits, "with an exception"))
    assert re.findall(either_context((guarded, colon)).regex + r"(\d)", "a,1 x,2 b.3 c: 4") == ["1", "3", "4"]


@pytest.mark.parametrize(
    ("pairs", "text", "wanted"),
    [
        ([("0715", "715"), ("1340", "1340"), ("2205", "2205")], "0005", ["5"]),
        ([("id 00042 x", "42"), ("id 00917 y", "917"), ("id 01200 z", "1200")], "id 12005 q", ["12005"]),
        ([("SKU-007", "7"), ("SKU-120", "120"), ("SKU-045", "45")], "SKU-000", ["0"]),
    ],
)
def test_a_number_without_its_leading_zeros(pairs, text, wanted):
    assert values(learn(*pairs), text) == wanted


def test_an_amount_keeps_its_minus_and_takes_no_hyphen():
    extractor = learn(("Paid $4.50 today", "$4.50"), ("Total: $12.00", "$12.00"), ("a fee of $3.25", "$3.25"))
    assert values(extractor, "Refund -$4.00, of $5-$10") == ["-$4.00", "$5", "$10"]


def test_an_amount_without_its_currency_is_taken_whole_where_a_minus_stands_before_that():
    pairs = ("Paid $4.50 today", "4.50"), ("Total: $12.00", "12.00"), ("a fee of $3.25", "3.25")
    text = "Refund -$4.00, of $5-$10"
    assert values(learn(*pairs), text) == ["-$4.00", "5", "10"]


@pytest.mark.parametrize(
    ("pairs", "text", "wanted"),
    [
        ([("Qty: 3 boxes", "3"), ("a Qty: 40", "40"), ("Qty: 7, red", "7")], "Qty: 1,200.5", ["1,200.5"]),
        ([("a=1; sid=k3; b=2", "k3"), ("sid=Zx8; b=1", "Zx8"), ("c=4; sid=7b; d", "7b")], "sid=a1", ["a1"]),
        ([("code 482913.", "482913"), ("771204 it is", "771204"), ("use 093355", "093355")], "40021187", []),
        ([("see Mr. Li now", "Li"), ("Mrs. Roy is in", "Roy"), ("to Ms. Ek", "Ek")], "Bye. Dr. Wu", ["Wu"]),
        ([("is <b>up</b> now", "up"), ("<b>a b</b>", "a b")], "<b>x</b> or <b>y</b>", ["x", "y"]),
        ([("1|red|x", "red"), ("22|blue|y", "blue"), ("3|teal|z", "teal")], "4|sky blue|w", ["sky blue"]),
        ([("12kg", "kg"), ("300ml", "ml"), ("5m", "m")], "2.5cm", ["cm"]),
        ([("Room 12 is", "12"), ("in room 7.", "7"), ("to room 301", "301")], "see room 21B", ["21B"]),
    ],
    ids=["decimals", "last field", "whole token", "title", "whole label", "cell", "unit", "room"],
)
def test_the_habits_of_a_careful_person(pairs, text, wanted):
    extractor = learn(*pairs)
    assert values(extractor, text) == wanted, extractor


@pytest.mark.parametrize(
    ("stamps", "wanted"),
    [
        (("2026-03-01 14:05:09", "2026-03-12 09:30:00"), "2026-04-01 02:30:00 PM"),
        (("01/03/2026 14:05", "12/03/2026 09:30"), "01/04/2026 14:30 +0200"),
    ],
)
def test_a_timestamp_keeps_its_half_of_the_day_and_its_zone(stamps, wanted):
    extractor = learn(
        (f"sent {stamps[0]} by Al", stamps[0]),
        (f"At {stamps[1]}, it left", stamps[1]),
        types={"v": "datetime"},
    )
    assert extractor.rules["v"].values(f"Came {wanted} today") == [wanted], extractor


def test_no_word_edge_cuts_the_bracket_off_a_phone_number():
    numbers = "212-555-0101", "305.555.0188", "646 555 0123"
    extractor = learn(
        *zip(map(str.format, ("call {}.", "{} is mine", "or at {}"), numbers), numbers, strict=True)
    )
    assert values(extractor, "Try (415) 555-0100") == ["(415) 555-0100"], extractor


def test_a_label_that_every_value_has_beats_its_last_sign():
    extractor = learn(("at 10 got job_123", "123"), ("job_99 ok in 5", "99"), ("7 of job_4567 sent", "4567"))
    assert values(extractor, "task_12 job_5") == ["5"]


def test_a_repeat_that_divides_a_text_in_many_ways_is_never_run():
    space, digit = Piece(" ?", "space"), Piece(r"\d", "digits")
    assert is_safe((digit, repeated((space, digit), 1)))
    assert not is_safe((digit, repeated((space, Piece(r"\w{1,2}", "alphanumerics")), 1)))


def test_a_lone_false_hit_far_into_a_very_long_example_is_shut_out():
    quiet = "all is well and there is nothing to tell\n"
    text = "from 10.0.0.1 port\nto 192.168.10.200 ok\nat=172.16.5.4\n" + quiet * 9_050
    text += "kernel version 5.4.0.1 up\n" + quiet * 9_000
    wanted = ["10.0.0.1", "192.168.10.200", "172.16.5.4"]
    assert values(learn((text, wanted)), text) == wanted


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("Invoice no: {}", "Order no: 5\nInvoice no: Q-7"),
        ("Customer.......... {}", "Customer......\nSite.......... 5\nCustomer.... Q-7"),
    ],
)
def test_a_key_is_whole_and_its_dots_are_of_any_number(line, text):
    extractor = learn(*((f"Acme\n{line.format(code)}\nThanks", code) for code in ("AB-12", "K-992", "R-3")))
    assert values(extractor, text) == ["Q-7"], extractor


def test_values_of_several_words_keep_the_endings_that_some_have():
    parts = ["12 CFR 226", "7 CFR 21a note", "40 CFR 60(b)", "9 CFR 3(a)(2)", "21 CFR 820 note", "5 CFR 77b"]
    frames = ["see {} for more", "under {} it is", "{} applies to 3 of them"]
    extractor = learn(*((frame.format(part), part) for frame, part in zip(frames * 2, parts, strict=True)))
    wanted = ["14 CFR 91(c) note", "2 CFR 200"]
    assert values(extractor, "as in {} and (by {}) too".format(*wanted)) == wanted, extractor


def test_documents_show_that_a_value_fills_its_brackets():
    pairs = [
        (f"{name} ({v}) unstable", v) for name, v in (("ab", "1.2-3"), ("cde", "10.4-1"), ("f", "2.0.1-12"))
    ]
    texts = ["gh (1.3+dfsg-2) stable", "ijk (4.1~rc1-1) unstable", "lm (3.3-1) unstable"]
    assert values(learn(*pairs, documents=texts), texts[0]) == ["1.3+dfsg-2"]


def test_an_unlabelled_second_mention_does_not_narrow_the_rule():
    days = ["2021-03-04", "2019-11-30", "2024-06-17", "2020-01-09", "2022-08-25", "2023-12-01"]
    frames = ["paid {} by card", "{} was the day", "sent on {}", "to {}, or so", "due ({})", "as of {} only"]
    texts = list(map(str.format, frames, days))
    texts[0] += f", copy {days[0]} filed"
    pairs = [(text, {"value": day, "start": text.index(day)}) for text, day in zip(texts, days, strict=True)]
    assert values(learn(*pairs), "a copy 2018-02-03 filed") == ["2018-02-03"]


def test_the_path_of_a_url_follows_any_host():
    urls = {
        "https://a.com/x/y?q=1": "/x/y",
        "http://www.bc.com/about": "/about",
        "https://d.com/p/7?z": "/p/7",
    }
    assert values(learn(*urls.items()), "https://e.org:81/new-in?k=2") == ["/new-in"]


def test_a_citation_runs_to_its_abbreviation():
    extractor = learn(
        ("Das folgt aus § 12 Abs. 1 BGB und gilt fort.", "§ 12 Abs. 1 BGB"),
        ("Nach § 7 StPO ist die Frist gewahrt.", "§ 7 StPO"),
        ("Er rügt § 301 Satz 2 Nr. 4 ZPO als verletzt.", "§ 301 Satz 2 Nr. 4 ZPO"),
    )
    assert values(extractor, "Gemäß § 44a Abs. 3 VwGO ist sie es.") == ["§ 44a Abs. 3 VwGO"], extractor


def test_citations_may_have_several_openings():
    cited = [
        "§ 12 Abs. 1 BGB",
        "Art. 3 Abs. 1 GG",
        "§ 7 StPO",
        "Art. 6 DSGVO",
        "§ 301 Satz 2 Nr. 4 ZPO",
        "§ 9 HGB",
    ]
    leads = ["Das folgt aus", "Es gilt", "Er rügt", "Verletzt ist", "Sie nennt", "Dazu kommt"]
    ends = [".", " entsprechend.", " als verletzt.", ", wie gezeigt.", " ( dazu oben ).", " hinzu."]
    pairs = [(f"{lead} {each}{end}", each) for lead, each, end in zip(leads, cited, ends, strict=True)]
    pairs.append(("Weder § 2 UWG noch Art. 14 GG helfen.", ["§ 2 UWG", "Art. 14 GG"]))
    extractor = learn(*pairs)
    for each in "§ 44a Abs. 3 VwGO", "Art. 8 EMRK":
        assert values(extractor, f"Gemäß {each} ist sie es.") == [each], extractor


def test_odd_forms_and_a_wrong_label_leave_the_common_form_alone():
    rng = random.Random(2)
    days = [f"20{rng.randint(10, 29)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}" for _ in range(8)]
    words = ["paid", "order 12 left", "see you", "box 7 came", "until"]
    pairs = [(f"{rng.choice(words)} {day} {rng.choice(words)}", day) for day in days]
    pairs += [("sent 3 May 2024 by post", "3 May 2024"), ("17 June 2021 was it", "17 June 2021")]
    extractor = learn(*pairs, ("we met last week in room 4", "last week"))
    assert values(extractor, "lot 5 of 1999-12-31, or 9 April 2030") == ["1999-12-31", "9 April 2030"]


def test_no_lazy_body_is_tried_after_a_lazy_context_on_long_lines():
    examples = [Example(f"{'word ' * 80}see ({n} of it) now", {"v": f"({n} of it)"}) for n in (1, 22, 333)]
    judge = Judge(Evidence("v", training_set(examples).labels["v"]))
    body = (*spelt_out("( "), LAZY, *spelt_out(")"))
    assert judge.allows(Branch(NO_CONTEXT, body, NO_CONTEXT))
    assert not judge.allows(Branch(Context("^.*?", "first"), body, NO_CONTEXT))
