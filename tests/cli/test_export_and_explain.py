import json
import re

import msgspec
import pytest
from click.testing import CliRunner

import suchas
from suchas.cli import main
from suchas.records.rule import RecordRule
from suchas.regex.rule import RegexRule
from suchas.rule_file import Coverage

PAGES = [f"<html><h1>{title}</h1><p>About</p></html>" for title in ("Knots", "Tides")]


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture(scope="module")
def text_rule(tmp_path_factory):
    """A rule file with set patterns, so that these tests don't depend on what the learner picks."""
    saved = suchas.learn([suchas.Example("port 22", {"port": "22"})], workers=1).saved
    port = saved.fields["port"]
    rules = {"port": RegexRule((r"(?<=port )\d+", r"(?<=:)\d+")), "zip": RegexRule((r"(?<=,)\d{5}(?=,)",))}
    fields = {"port": msgspec.structs.replace(port, coverage=(Coverage(1, ("99\x1b[9A",)),)), "zip": port}
    path = tmp_path_factory.mktemp("rules") / "text.json"
    suchas.Extractor(msgspec.structs.replace(saved, rule=RecordRule(fields=rules), fields=fields)).save(path)
    return path


def page_rule(folder, method="auto"):
    examples = [suchas.Example(page, {"title": re.findall("<h1>(.*)</h1>", page)}) for page in PAGES]
    suchas.learn(examples, method=method, workers=1).save(folder / "page.json")
    return folder / "page.json"


def test_one_field_prints_bare_whatever_the_others_do(text_rule):
    result = run("export", text_rule, "--to", "rust", "--field", "port")
    assert result.stdout == "(?:port |:)(\\d+)\n"
    assert "group 1" in result.stderr


def test_several_fields_print_under_their_names(text_rule):
    assert run("export", text_rule, "--to", "python").stdout.endswith("\n\n# zip\n(?<=,)\\d{5}(?=,)\n")


def test_json_holds_the_flags(text_rule):
    exports = json.loads(run("export", text_rule, "--to", "javascript", "--format", "json").stdout)
    assert exports["zip"]["flags"] == "gu"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--to", "re2"], "Cannot export 'zip' to re2"),
        (["--to", "xpath"], "regex for plain text"),
        (["--to", "pyton"], "Did you mean 'python'?"),
        (["--to", "java", "--field", "prot"], "Did you mean 'port'?"),
    ],
)
def test_a_refusal_prints_no_rule(text_rule, options, message):
    result = run("export", text_rule, *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_page_rule_exports_to_selectors_only(tmp_path):
    rule = page_rule(tmp_path)
    assert "h1" in run("export", rule, "--to", "xpath").stdout
    assert "Choose from: xpath, css" in run("export", rule, "--to", "python").stderr


def test_explain_gives_each_alternative_its_examples(text_rule):
    lines = run("explain", text_rule).stdout.splitlines()
    assert lines[:5] == [
        "port: finds 1 of 1 value in the examples",
        r"  Alternative 1: (?<=port )\d+",
        '    (?<=port )  only after the text "port "',
        r"    \d+         one or more digits",
        r"    Covers 1 value, shaped like '99\x1b[9A'",
    ]
    assert lines[8] == "    Covers no value in the examples."


@pytest.mark.parametrize("method", ["auto", "k-testable", "g-testable"])
def test_explain_covers_queries_and_automata(tmp_path, method):
    explanation = json.loads(run("explain", page_rule(tmp_path, method), "--format", "json").stdout)
    (alternative,) = explanation["fields"]["title"]["alternatives"]
    assert (alternative["shapes"], alternative["samples"]) == (["Aaaaa"], [])
    assert alternative["pieces"]
