import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

import suchas
from suchas.examples.resolution import training_set
from suchas.inputs.batches import Named
from suchas.labels import Value
from suchas.studio.collection import Collection
from suchas.studio.labelling import Label
from suchas.studio.store import LabelStore
from suchas.studio.surface import Extent

TEXTS = ["bay 12 and bay 14", "bay 7", "bay 12 and bay 14", ""]
TWELVE = Label("bay", "wanted", "12", 4)
FOURTEEN = Label("bay", "wanted", "14", 15)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.jsonl"


def collection_of(texts, format=None):
    return Collection([Named(f"line {n}", text) for n, text in enumerate(texts)], format)


def store_at(path):
    return LabelStore(path, collection_of(TEXTS))


def labels_in(store):
    return {label for entry in store.labelling().entries.values() for label in entry.labels}


def test_a_field_is_partial_until_it_is_called_complete(path):
    store = store_at(path)
    store.change(0, [TWELVE, Label("word", "wanted", "and", 7)])
    store.change(1, [Label("bay", "unwanted", "7", 4)])
    first, second = suchas.read_examples(path)
    assert first.partial == {"bay", "word"}
    assert second.labels("bay").partial
    assert second.unwanted == {"bay": (Value("7", 4),)}

    store.change(0, [Label("bay", "complete")])
    store.change(1, [Label("word", "complete")])
    first, second = suchas.read_examples(path)
    assert first.partial == {"word"}
    assert second.fields["word"] == ()
    assert "word" not in second.partial


def test_a_tab_undoes_its_own_change_alone(path):
    store = store_at(path)
    store.change(0, [TWELVE])
    store.change(0, [Label("bay", "unwanted", "12", 4), FOURTEEN], "one")
    store.change(1, [seven := Label("bay", "wanted", "7", 4)], "two")
    assert TWELVE not in labels_in(store)
    assert store.undo("one").document == 0
    assert labels_in(store) == {TWELVE, seven}
    assert not store.can_undo("one")


def test_a_value_replaces_those_that_it_overlaps(path):
    store = store_at(path)
    store.change(0, [TWELVE, FOURTEEN])
    store.change(2, [longer := Label("bay", "wanted", "bay 12", 0)])
    assert labels_in(store) == {longer, FOURTEEN}


def test_two_studios_and_many_threads_lose_no_label(path):
    one, two = store_at(path), store_at(path)
    one.change(0, [TWELVE])
    two.change(0, [FOURTEEN])
    more = [Label(f"field {n}", "complete") for n in range(12)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda label: one.change(1, [label]), more))
    assert labels_in(store_at(path)) == {TWELVE, FOURTEEN, *more}


def test_labels_written_by_hand_are_kept_and_can_be_corrected(path):
    lines = [
        {"text": "elsewhere, bay 3", "fields": {"bay": "3"}},
        {"text": TEXTS[0], "fields": {"bay": ["12", "14"]}},
    ]
    path.write_text("\n".join(map(json.dumps, lines)))
    store_at(path).change(0, [Label("bay", "unwanted", "14", 15)])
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
        store_at(path).change(1, [Label("word", "wanted", "bay", 0)])
    assert json.loads(path.read_text()) == line


def test_a_change_is_saved_whole_or_not_at_all(path):
    with pytest.raises(suchas.SuchasError, match="not at that place"):
        store_at(path).change(1, [Label("bay", "wanted", "7", 4), FOURTEEN])
    assert not path.exists()


@pytest.mark.parametrize(
    ("format", "documents"),
    [
        ("text", ["yes 12-12 on 03/04/2026", "no 1,204 on 25/03/2026", "yes 7 on 03/25/2026"]),
        ("html", ["<p class='a b'>Ages <b>12</b>-12</p><p>yes", "<p class=a>no</p><script>n='12'</script>"]),
        ("json", ['{"a": "12-12", "b": [true, 12]}', '{"a": "no", "b": {"12": "03/04/2026"}}']),
    ],
)
def test_no_run_of_requests_leaves_a_file_that_learn_refuses(path, format, documents):
    random, collection = Random(0), collection_of(documents, format)
    store, fields = LabelStore(path, collection), ["size", "Size", "sizes", "szie", "when"]

    def label():
        number = random.randrange(len(documents))
        nodes, characters = (10, 5) if format == "html" else (1, 40)
        start, end = sorted((random.randrange(nodes), random.randrange(characters)) for _ in range(2))
        for place in collection.surface(number).places(Extent(start, random.choice([start, end])))[:1]:
            verdict = random.choice(["wanted", "wanted", "unwanted", None])
            new = Label(random.choice(fields), verdict, place.value, place.start, place.xpath)
            store.change(number, [new], random.choice("ab"))

    requests = [
        *[label] * 6,
        lambda: store.change(random.randrange(len(documents)), [Label(random.choice(fields), "complete")]),
        lambda: store.rename(random.choice(fields), random.choice([*fields, None]), "a"),
        lambda: store.set_type(random.choice(fields), random.choice(["text", "number", "date", "url"]), "b"),
        lambda: store.undo(random.choice("ab")),
    ]
    files = set()
    for _ in range(200):
        with suppress(suchas.SuchasError):
            random.choice(requests)()
        if path.exists() and path.read_bytes() not in files:
            files.add(path.read_bytes())
            training_set(suchas.read_examples(path))
    assert len(files) > 15


def test_suffixes_decide_the_format_of_a_mixed_folder():
    names = ["a_files/1.js", "a_files/2.js", "a_files/3.png", "a.html"]
    assert Collection([Named(name, Path(name)) for name in names]).format == "html"
