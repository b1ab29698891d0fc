import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import suchas
from suchas.inputs.batches import Named
from suchas.labels import Value
from suchas.studio.collection import Collection
from suchas.studio.store import Label, LabelStore

TEXTS = ["bay 12 and bay 14", "bay 7", "bay 12 and bay 14", ""]
TWELVE = Label(0, "bay", "wanted", "12", 4)
FOURTEEN = Label(0, "bay", "wanted", "14", 15)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.jsonl"


def store_at(path):
    return LabelStore(path, Collection([Named(f"line {n}", text) for n, text in enumerate(TEXTS)]))


def test_a_field_is_partial_until_it_is_called_complete(path):
    store = store_at(path)
    store.change([TWELVE, Label(0, "word", "wanted", "and", 7), Label(1, "bay", "unwanted", "7", 4)])
    first, second = suchas.read_examples(path)
    assert first.partial == {"bay", "word"}
    assert second.labels("bay").partial
    assert second.unwanted == {"bay": (Value("7", 4),)}

    store.change([Label(0, "bay", "complete"), Label(1, "word", "complete")])
    first, second = suchas.read_examples(path)
    assert first.partial == {"word"}
    assert second.fields == {"word": ()}


def test_a_change_returns_what_takes_it_back(path):
    store = store_at(path)
    store.change([TWELVE])
    reverse = store.change([Label(0, "bay", "unwanted", "12", 4), FOURTEEN, Label(0, "bay", "complete")])
    assert TWELVE not in store.labels()
    store.change(reverse)
    assert store.labels() == [TWELVE]
    assert store.change([TWELVE]) == []


def test_two_studios_and_many_threads_lose_no_label(path):
    one, two = store_at(path), store_at(path)
    one.change([TWELVE])
    two.change([FOURTEEN])
    more = [Label(1, f"field {n}", "complete") for n in range(12)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda label: one.change([label]), more))
    assert set(store_at(path).labels()) == {TWELVE, FOURTEEN, *more}


def test_labels_written_by_hand_are_kept_and_can_be_corrected(path):
    lines = [
        {"text": "elsewhere, bay 3", "fields": {"bay": "3"}},
        {"text": TEXTS[0], "fields": {"bay": ["12", "14"]}},
    ]
    path.write_text("\n".join(map(json.dumps, lines)))
    store_at(path).change([Label(0, "bay", "unwanted", "14", 15)])
    other, ours = suchas.read_examples(path)
    assert other.fields == {"bay": (Value("3"),)}
    assert (ours.fields, ours.unwanted) == ({"bay": (Value("12"),)}, {"bay": (Value("14", 15),)})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ({"text": "bay 7", "fields": {"bay": "7"}, "checked by": "night shift"}, "would not keep"),
        ({"text": "bay 7", "records": [{"bay": "7"}]}, "records"),
    ],
)
def test_what_would_be_lost_is_refused(path, line, message):
    path.write_text(json.dumps(line))
    with pytest.raises(suchas.SuchasError, match=message):
        store_at(path).change([Label(1, "word", "wanted", "bay", 0)])
    assert json.loads(path.read_text()) == line


def test_a_change_is_saved_whole_or_not_at_all(path):
    with pytest.raises(suchas.SuchasError, match="no document number 2"):
        store_at(path).change([TWELVE, Label(2, "bay", "complete")])
    assert not path.exists()


def test_suffixes_decide_the_format_of_a_mixed_folder():
    names = ["a_files/1.js", "a_files/2.js", "a_files/3.png", "a.html"]
    assert Collection([Named(name, Path(name)) for name in names]).format == "html"
