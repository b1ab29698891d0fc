import pytest

import suchas
from suchas import Example, SuchasError
from suchas.cross_validation import cross_validate
from suchas.report import Score
from tests.batch.rules import extractor_of

NUMBERS = extractor_of({"n": r"\d+"})
NUMBERS_AND_WORDS = extractor_of({"n": r"\d+", "word": "[a-z]+"})


def pin(text, start):
    return {"value": text, "start": start}


@pytest.mark.parametrize(
    ("labels", "score"),
    [
        ({"fields": {"n": ["4", "4", "9"]}}, Score(3, 0, 0)),
        ({"fields": {"n": ["4", "9"]}}, Score(2, 0, 0)),
        ({"fields": {"n": ["9", "to"]}}, Score(1, 2, 1)),
        ({"fields": {"n": []}}, Score(0, 3, 0)),
        ({"fields": {"n": [pin("4", 5), "9"]}}, Score(2, 1, 0)),
        ({"fields": {"n": ["4", pin("4", 0), "9"]}}, Score(3, 0, 0)),
        ({"fields": {"n": ["9", "to"]}, "partial": True}, Score(1, 0, 1)),
        ({"fields": {"n": "9"}, "partial": True, "unwanted": {"n": "4"}}, Score(1, 2, 0)),
        ({"fields": {"n": ["4", "9"]}, "unwanted": {"n": pin("4", 0)}}, Score(2, 1, 0)),
        ({"unwanted": {"n": "9"}}, Score(0, 1, 0)),
        ({"fields": {"N": ["4", "4", "9"]}}, Score(3, 0, 0)),
        ({"exhaustive": True}, Score(0, 3, 0)),
    ],
)
def test_what_counts_as_right_extra_and_missed(labels, score):
    assert suchas.evaluate(NUMBERS, [Example("4 to 4 to 9", **labels)]).fields == {"n": score}


def test_a_value_that_is_taken_more_often_than_listed_is_noted():
    [note] = suchas.evaluate(NUMBERS, [Example("4 to 4", {"n": "4"})]).notes
    assert "'n'" in note and "pin" in note


def test_any_spelling_is_right_but_a_stray_line_end_is_not():
    rule = extractor_of({"n": r"[^\n]+"})
    assert suchas.evaluate(rule, [Example("3\xa0May\n", {"n": "3 May"})]).total == Score(1, 0, 0)
    assert suchas.evaluate(rule, [Example("3 May\r\n", {"n": "3 May"})]).total == Score(0, 1, 1)


def test_mistakes_have_their_place_and_context():
    evaluation = suchas.evaluate(NUMBERS, [Example("often ten or 7.", {"n": "ten"})])
    assert [(m.kind, m.before, m.value, m.after, m.start, m.origin) for m in evaluation.mistakes] == [
        ("missed", "often ", "ten", " or 7.", 6, "example 1"),
        ("extra", "often ten or ", "7", ".", 13, "example 1"),
    ]


def test_a_field_on_one_side_only_gets_a_note_and_no_score():
    evaluation = suchas.evaluate(NUMBERS_AND_WORDS, [Example("Bay 4", {"n": "4", "place": "Bay"})])
    assert (evaluation.fields, evaluation.mistakes) == ({"n": Score(1, 0, 0)}, ())
    assert "'place'" in evaluation.notes[0] and "'word'" in evaluation.notes[1]


def test_a_misspelt_field_is_refused():
    with pytest.raises(SuchasError, match=r"example 1: .*'wrod'. Did you mean 'word'"):
        suchas.evaluate(NUMBERS_AND_WORDS, [Example("a 4", {"n": "4", "wrod": "a"})])


def test_a_long_list_is_scored_whole():
    numbers = list(map(str, range(20_000)))
    evaluation = suchas.evaluate(NUMBERS, [Example(" ".join(numbers), {"n": numbers[::2]})])
    assert evaluation.total == Score(10_000, 10_000, 0)


def page(title, price):
    return f"<html><h1>{title}</h1><p class=price>{price}</p><p class=note>New</p>"


def test_pages_are_scored_by_value_and_by_pin_and_a_label_must_be_there():
    rule = suchas.learn([Example(page("Ridge", "£4"), {"price": "£4"})])

    def total(value):
        return suchas.evaluate(rule, [Example(page("£7", "£7"), {"price": value})]).total

    assert total("£7") == total({"value": "£7", "xpath": "//p[1]"}) == Score(1, 0, 0)
    assert total("New") == total({"value": "£7", "xpath": "//h1"}) == Score(0, 1, 1)
    with pytest.raises(SuchasError, match="'£70' is not in its document"):
        total("£70")


def test_cross_validation_scores_each_document_by_a_rule_that_never_saw_it():
    examples = [
        Example(page(title, f"£{len(title)}"), {"price": f"£{len(title)}"}) for title in ("A", "Bc", "Def")
    ]
    only_here = Example(page("Fell", "£4"), {"price": "£4", "title": "Fell"})
    evaluation = cross_validate([*examples, only_here, only_here])
    assert evaluation.fields == {"price": Score(5, 0, 0), "title": Score(0, 0, 2)}
    with pytest.raises(SuchasError, match="Label another"):
        cross_validate([only_here, only_here])


def test_a_rule_file_s_name_is_no_extractor():
    with pytest.raises(SuchasError, match="from `learn` or `load`"):
        suchas.evaluate("rule.json", [Example("port 22", {"port": "22"})])


def test_what_is_taken_beyond_partial_labels_is_shown():
    [note] = suchas.evaluate(NUMBERS, [Example("4, 15 and 16", {"n": "4"}, partial=True)]).notes
    assert "2 more for 'n', such as '15', '16'" in note


def test_a_heading_that_the_rows_repeat_is_not_missed_where_its_text_recurs():
    def example(name, variants, notes=""):
        listed = "".join(f"<variant>{each}</variant>" for each in variants)
        document = f"<?xml version='1.0'?><all><layout><name>{name}</name>{listed}</layout>{notes}</all>"
        return Example(document, records=[{"layout": name, "variant": each} for each in variants])

    extractor = suchas.learn([example("de", ["neo", "tr"]), example("fr", ["oss", "bepo", "afnor"])])
    evaluation = suchas.evaluate(extractor, [example("us", ["intl", "mac"], "<was><name>us</name></was>")])
    assert evaluation.fields["layout"] == Score(right=1)
