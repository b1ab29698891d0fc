import json
import subprocess
import sys
from pathlib import Path
from queue import Queue

import httpx
import pytest
from click.testing import CliRunner

from suchas.cli import main
from suchas.studio.server import labels_file_for

LABEL = {"field": "invoice", "verdict": "wanted", "value": "INV-2210", "start": 39}


@pytest.fixture(scope="module")
def client():
    with httpx.Client(trust_env=False, timeout=120) as client:
        yield client


def test_only_the_studios_own_page_is_answered(start, client):
    address = start("mail")
    url = httpx.URL(address)
    assert url.host == "127.0.0.1"
    assert client.get(address).status_code == 200
    refused = [
        client.get(url.join("/")),
        client.get(url.join("/guess/state")),
        client.get(url.join("/é/state")),
        client.get(f"{address}state", headers={"Host": f"elsewhere.test:{url.port}"}),
        client.post(
            f"{address}documents/0/labels", json=[LABEL], headers={"Origin": "http://elsewhere.test"}
        ),
        client.post(f"{address}documents/0/labels", json=[LABEL], headers={"Origin": "http://127.0.0.1:1"}),
        client.post(f"{address}documents/0/labels", json=[LABEL], headers={"Origin": "null"}),
    ]
    assert {response.status_code for response in refused} == {403}
    assert not Path("labels.jsonl").exists()
    assert httpx.URL(start("mail")).path != url.path


def test_the_address_on_the_browsers_command_line_works_once(start, client, monkeypatch):
    opened = Queue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    address = start("mail", open_browser=True)
    given = opened.get(timeout=10)
    assert client.get(given, follow_redirects=True).url == address
    assert client.get(given).status_code == 403


@pytest.mark.parametrize("path", ["server.log", "mail/1.txt", "%2e%2e/app.py", "documents/3", "documents/-1"])
def test_nothing_but_the_given_documents_is_served(start, client, path):
    assert client.get(start("mail") + path).status_code in (400, 404)


def test_a_malformed_change_is_refused(start, client):
    address = start("mail")
    for change in (
        {"field": " "},
        {"value": None},
        {"start": -1},
        {"verdict": "complete"},
        {"start": 40},
        {"xpath": "/a"},
    ):
        assert client.post(f"{address}documents/0/labels", json=[LABEL | change]).status_code == 400
    assert not Path("labels.jsonl").exists()


def test_an_unreadable_document_is_named_and_spoils_nothing(start, client):
    Path("mail/0.txt").write_bytes(bytes(100))
    address = start("mail")
    client.post(f"{address}documents/1/labels", json=[LABEL])
    results = client.get(f"{address}downloads/results.jsonl").text.splitlines()
    assert "binary" in results[0]
    assert "INV-2210" in results[1]
    assert "binary" in client.get(f"{address}documents/0").json()["problem"]
    assert "binary" in client.get(f"{address}documents?count=2").json()[0]["problem"]


def test_nested_records_are_downloaded_as_the_command_writes_them(start, client):
    def order(name, *items):
        return {"name": name, "items": [{"sku": sku} for sku in items]}

    Path("orders").mkdir()
    first = [order("Ann", "a1", "b2"), order("Bob", "c3"), order("Cy", "d4", "e5")]
    Path("orders/1.json").write_text(json.dumps(first))
    Path("orders/2.json").write_text(json.dumps([order("Di", "f6"), order("Di", "g7", "h8")]))
    Path("orders/3.json").write_text("{")
    Path("labels.jsonl").write_text(json.dumps({"file": "orders/1.json", "records": first}) + "\n")
    address = start("orders")
    got = client.get(f"{address}downloads/results.jsonl").text
    Path("rule.json").write_bytes(client.get(f"{address}downloads/rule.json").content)
    CliRunner().invoke(main, ["extract", "rule.json", "orders", "--records", "-o", "all.jsonl"])
    assert got == Path("all.jsonl").read_text()
    assert json.loads(got.splitlines()[4])["record"] == order("Di", "g7", "h8")


def test_a_killed_studio_resumes(folder, client, monkeypatch):
    def labels_after(changes):
        command = [sys.executable, "-m", "suchas", "studio", ".", "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as studio:
            try:
                address = studio.stdout.readline().strip()
                client.post(f"{address}documents/0/labels", json=changes)
                marks = client.get(f"{address}documents/0").json()["marks"]
                return client.get(f"{address}about").json()["documents"], [
                    mark["value"] for mark in marks if mark["verdict"] == "wanted"
                ]
            finally:
                studio.kill()

    monkeypatch.chdir("mail")
    assert labels_after([LABEL]) == labels_after([]) == (3, ["INV-2210"])


@pytest.mark.parametrize(
    ("inputs", "name"),
    [(["mail/"], "mail"), (["mail/1.txt", "mail/2.txt"], "mail"), (["mail/*.txt"], "mail"), (["-"], "input")],
)
def test_the_labels_file_is_named_after_the_input(folder, inputs, name):
    assert labels_file_for(inputs) == Path(f"{name}.labels.jsonl")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "nowhere: There is no such file"),
        (["mail", "--labels", "invoices.csv"], "JSON Lines"),
        (["mail", "--labels", "nowhere/labels.jsonl"], "Cannot write"),
        (["shop", "--labels", "server.jsonl"], "labels text, but"),
    ],
)
def test_a_mistake_in_the_call_is_named(folder, arguments, message):
    result = CliRunner().invoke(main, ["studio", "--no-browser", *arguments])
    assert result.exit_code == 2
    assert message in result.stderr


def settled(client, address):
    client.get(f"{address}downloads/rule.json").raise_for_status()
    return {field["name"]: field for field in client.get(f"{address}state").json()["fields"]}


def test_a_selected_yes_is_a_value_and_a_field_may_be_left_with_rejections_alone(start, client):
    Path("votes.log").write_text("anna said yes\noskar said no\n")
    address = start("votes.log", lines=True)
    vote = {"field": "vote", "verdict": "wanted", "value": "yes", "start": 10}
    name = {"field": "name", "verdict": "unwanted", "value": "said", "start": 5}
    client.post(f"{address}documents/0/labels", json=[vote, name]).raise_for_status()
    client.post(f"{address}documents/1/labels", json=[vote | {"value": "no", "start": 11}])
    assert settled(client, address)["vote"]["summary"]["commonest"] == [["yes", 1]]
    assert set(client.get(f"{address}documents/0").json()["guessed"]) == {"vote", "name"}


def test_a_rule_outlasts_a_renaming_and_other_fields_but_not_its_labels(start, client):
    address = start("mail")
    client.post(f"{address}documents/0/labels", json=[LABEL])
    learned = settled(client, address)["invoice"]["code"]
    client.post(f"{address}field/regex?field=invoice", json=(regex := r"(?:INV|CRN)-\d{2,9}"))
    assert settled(client, address)["invoice"]["code"] == regex
    client.post(f"{address}documents/0/labels", json=[LABEL | {"field": "prefix", "value": "INV"}])
    client.post(f"{address}field/name?field=invoice", json="number")
    assert settled(client, address)["number"]["code"] == regex
    client.post(f"{address}field/name?field=prefix", content="null")
    client.post(f"{address}field/name?field=number", json="invoice")
    assert [field["code"] for field in settled(client, address).values()] == [regex]
    client.post(f"{address}field/regex?field=invoice", content="null")
    assert settled(client, address)["invoice"]["code"] == learned
