import json
import signal

import pytest
from click.testing import CliRunner

import suchas
from suchas.cli import main
from suchas.run import Run
from tests.batch.rules import extractor_of

QUICK_PAPER = "--method separate-and-conquer --set jobs=1 --set generations=3"
ITEMS = "<html><h1>Tents</h1><ul><li>Ridge</li><li>Dome</li><li>Tarp</li></ul>"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bays.csv").write_text(
        "text,bay\nBay 12 is free,12\nBay 7 has 30 crates,7\nBay 145 is shut,145\n"
    )
    (tmp_path / "page.html").write_text(ITEMS)
    extractor_of({"bay": r"\d+"}).save("numbers.json")
    return tmp_path


def run(line, status=0):
    result = CliRunner().invoke(main, line, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_learn_saves_the_rule_and_prints_it_with_its_fit():
    printed = run("learn bays.csv -o rule.json").stdout
    extractor = suchas.load("rule.json")
    assert extractor.values("Bay 9 has 2 doors") == {"bay": ["9"]}
    assert f"bay  {extractor.rules['bay']}\n" in printed
    assert printed.split()[-7:] == ["bay", "1.000", "1.000", "1.000", "3", "0", "0"]


def test_learn_names_the_examples_that_it_gets_wrong_and_the_effort(folder):
    (folder / "clash.csv").write_text("text,bay\nBay 12,12\nBay 12.,\nBay 7,7\n")
    printed = run(f"learn clash.csv {QUICK_PAPER}").stdout
    assert "bay in clash.csv, line" in printed and "character evaluations" in printed


def test_learn_says_that_it_was_stopped():
    assert "stopped early by the time limit" in run("learn bays.csv --time-limit 0").stderr


def test_one_item_of_a_list_brings_advice_and_partial_brings_the_list():
    assert "--partial" in run("learn page.html --field name=Ridge").stderr
    run("learn page.html --field name=Ridge --partial -o rule.json")
    assert suchas.load("rule.json").values(ITEMS) == {"name": ["Ridge", "Dome", "Tarp"]}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("learn page.html --field name=Rigde", "The nearest text is"),
        ("learn page.html --field name", "needs a name and a value"),
        ("learn page.html page.html --field name=Ridge", "--field labels one document"),
        ("learn page.html", "add --field"),
        ("learn gone.csv", "Cannot read gone.csv"),
        ("learn bays.csv --method seperate-and-conquer", "Did you mean 'separate-and-conquer'"),
        (f"learn bays.csv {QUICK_PAPER} --set job=1", "Did you mean 'jobs'"),
        (f"learn bays.csv {QUICK_PAPER} --set seed=1", "no parameter of a method"),
    ],
)
def test_a_mistake_gives_a_message_and_leaves_the_output_alone(line, message, folder):
    before = (folder / "numbers.json").read_bytes()
    assert message in run(f"{line} -o numbers.json", status=2).stderr
    assert (folder / "numbers.json").read_bytes() == before


def test_ctrl_c_saves_the_best_rule_so_far_only_as_a_new_file(folder, monkeypatch):
    def interrupted(*arguments, map=Run.map, **keywords):
        signal.raise_signal(signal.SIGINT)
        return map(*arguments, **keywords)

    monkeypatch.setattr(Run, "map", interrupted)
    before = (folder / "numbers.json").read_bytes()
    assert "left as it was" in run("learn bays.csv -o numbers.json", status=130).stderr
    assert (folder / "numbers.json").read_bytes() == before
    run("learn bays.csv -o new.json", status=130)
    assert suchas.load("new.json").fields == ["bay"]
    run("evaluate --cross-validate bays.csv", status=130)


def test_examples_are_read_in_the_encoding_given(folder):
    (folder / "old.csv").write_text("text,town\nin Łódź,Łódź\nin Kraków,Kraków\n", encoding="cp852")
    extractor_of({"town": "Kraków"}).save("one.json")
    assert "[Łódź]" in run("evaluate one.json old.csv --encoding cp852").stdout
    run("learn old.csv --encoding cp852 -o rule.json")
    assert suchas.load("rule.json").values("in Łódź") == {"town": ["Łódź"]}


def test_learn_does_not_write_over_its_examples():
    assert "would be lost" in run("learn bays.csv -o ./bays.csv", status=2).stderr


def test_evaluate_shows_a_table_and_the_mistakes_in_context():
    assert run("evaluate numbers.json bays.csv").stdout.splitlines() == [
        "field  precision  recall     F1  right  missed  extra",
        "bay        0.750   1.000  0.857      3       0      1",
        "",
        "extra bay in bays.csv, line 3",
        "  Bay 7 has [30] crates",
    ]
    assert "Mistakes not shown: 1." in run("evaluate numbers.json bays.csv --mistakes 0").stdout


def test_evaluate_gives_json():
    evaluation = json.loads(run("evaluate numbers.json bays.csv --format json").stdout)
    assert evaluation["fields"]["bay"]["precision"] == evaluation["total"]["precision"] == 0.75
    assert [(mistake["value"], mistake["start"]) for mistake in evaluation["mistakes"]] == [("30", 10)]


@pytest.mark.parametrize("rule", ["", "numbers.json"])
def test_cross_validation_needs_no_rule(rule):
    evaluation = json.loads(run(f"evaluate {rule} bays.csv --cross-validate --format json").stdout)
    assert evaluation["total"]["right"] + evaluation["total"]["missed"] == 3
    assert "3 folds" in evaluation["notes"][0]
