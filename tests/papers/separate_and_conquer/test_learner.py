import signal
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from random import Random

import pytest

import suchas
from suchas import Example
from suchas.labels import Value
from suchas.papers.separate_and_conquer.annotating import AnnotatedCorpus, training_half
from suchas.papers.separate_and_conquer.search import Search
from suchas.text.index import labelled_text

QUICK = {"method": "separate-and-conquer", "jobs": 4, "population": 200, "patience": 30}


def log_lines(count, seed=0):
    random, examples = Random(seed), []
    for _ in range(count):
        address = ".".join(str(random.randrange(10 ** random.randint(1, 3))) for _ in range(4))
        tag = "#" + "".join(random.choices("abcdefghijklmnopqrstuvwxyz", k=random.randint(2, 9)))
        text = f"took {random.randrange(999)}.5 ms for {address}, see {tag} or page {random.randrange(99)}"
        examples.append(Example(text, {"key": [address, tag]}))
    return examples


def extracted(extractor, text):
    return [match.value for match in extractor.extract(text)]


def test_two_kinds_of_value_get_a_pattern_each():
    extractor = suchas.learn(log_lines(30), **QUICK)
    assert len(extractor.rules["key"].patterns) == 2
    for example in log_lines(20, seed=1):
        assert extracted(extractor, example.document) == [value.text for value in example.fields["key"]]
    assert extractor.report.effort["key"] > 4 * 200 * 30 * 15 * 40


def test_the_result_depends_on_the_seed_and_not_on_the_workers():
    def outcome(**settings):
        extractor = suchas.learn(log_lines(10), **QUICK, **settings)
        return extractor.rules, extractor.rivals, extractor.report.effort

    alone = outcome(workers=1)
    assert outcome(workers=3) == alone
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert outcome(executor=executor) == alone
    assert outcome(workers=1, seed=1) != alone


def test_a_time_limit_leaves_each_field_the_best_rule_so_far():
    examples = [Example(f"bay {n}7 is #free", {"bay": f"{n}7", "state": "#free"}) for n in range(1, 7)]
    extractor = suchas.learn(examples, method="separate-and-conquer", time_limit=1e-9)
    assert extractor.report.stopped == "the time limit"
    assert extracted(extractor, "bay 57 is #free") == ["57", "#free"]


def test_ctrl_c_ends_a_search_with_the_best_rule_so_far(monkeypatch):
    advance, steps = Search.advance, []

    def interrupted(search, births):
        steps.append(births)
        signal.raise_signal(signal.SIGINT)
        return advance(search, births)

    monkeypatch.setattr(Search, "advance", interrupted)
    extractor = suchas.learn(log_lines(10), method="separate-and-conquer", workers=1)
    assert (extractor.report.stopped, len(steps)) == ("Ctrl-C", 1)
    assert len(extractor.rules["key"].patterns) == 1


def test_where_no_pattern_is_precise_the_rule_is_empty_and_the_report_says_why():
    examples = [Example("7 7", {"second": Value("7", 2)}), Example("8 8", {"second": Value("8", 2)})]
    extractor = suchas.learn(examples, **QUICK)
    assert extracted(extractor, "7 7") == []
    assert "'auto'" in extractor.report.doubts["second"][0]


def test_partial_labels_teach_values_such_as_these_and_not_everything():
    examples = [
        Example(
            f"Sent AB-{n}1, CD-{n}27 and EF-5{n} on day {n} (re-sent)", {"code": f"AB-{n}1"}, partial=True
        )
        for n in range(1, 7)
    ]
    examples += [Example("Sent XY-7 and QR-4451 later", {"code": ["XY-7", "QR-4451"]}, partial=True)] * 2
    extractor = suchas.learn(examples, **QUICK)
    assert extracted(extractor, "Sent GH-3, JK-9012 on day 4 (re-sent)") == ["GH-3", "JK-9012"]


def test_a_refused_value_is_not_taken_although_it_looks_like_a_wanted_one():
    examples = [
        Example(f"A-{n}1 A-{n}2 Z-{n}3", {"code": f"A-{n}1"}, partial=True, unwanted={"code": f"Z-{n}3"})
        for n in range(1, 9)
    ]
    values = extracted(suchas.learn(examples, **QUICK), "A-51 Z-53")
    assert values == ["A-51"]


def marks(example):
    """`+` under each desired character, `-` under each undesired one."""
    annotated = AnnotatedCorpus("field", [example])
    row = ["-" if undesired else " " for undesired in annotated.undesired]
    for start, end in annotated.desired:
        row[start:end] = "+" * (end - start)
    return "".join(row[1:-1])


@pytest.mark.parametrize(
    ("example", "expected"),
    [
        (labelled_text("14 a 4 b 4", (Value("4"),)), "-----+--- "),
        (labelled_text("14 a 4 b 4", (Value("4"), Value("4"))), "-----+---+"),
        (labelled_text("14 a 4 b 4", (Value("4", 9),)), "---------+"),
        (labelled_text("4-5 or 4", (Value("4"), Value("4-5"))), "+++----+"),
        (labelled_text("12 a 3 b 45", (Value("12"),), (Value("45"),), partial=True), "++--- -----"),
    ],
)
def test_labels_become_desired_undesired_and_unannotated_text(example, expected):
    assert marks(example) == expected


def test_training_gets_about_half_of_the_slices():
    examples = [labelled_text(f"{n}", (Value("x"),) * (n % 4)) for n in range(40)]
    halves = [training_half(examples, Random(seed)) for seed in range(20)]
    for half in halves:
        assert abs(sum(len(example.wanted) for example in half) - 30) <= 2
        assert sum(not example.wanted for example in half) == 5
    assert len({frozenset(half) for half in halves}) == 20
    assert training_half(examples[1:2], Random(0)) == examples[1:2]


@pytest.mark.parametrize("parameters", [{"population": 0}, {"random_share": 0.6, "mutation_share": 0.6}])
def test_impossible_parameters_are_refused(parameters):
    with pytest.raises(suchas.SuchasError, match=next(iter(parameters))):
        suchas.learn(log_lines(2), method="separate-and-conquer", **parameters)


@pytest.mark.parametrize("population", [1, 2, 3])
def test_a_population_too_small_to_breed_still_ends(population):
    parameters = QUICK | {"population": population, "random_share": 0, "mutation_share": 0}
    assert extracted(suchas.learn([Example("a % b", {"sign": "%"})], **parameters), "c %") == ["%"]
