"""Writing an examples file and reading its labels back."""

import json

from hypothesis import settings

from suchas import read_examples
from suchas.examples import checks
from suchas.examples.resolution import training_set

SEEDED = settings(max_examples=60, derandomize=True, database=None, deadline=None)


def written(path, content):
    """`content` is bytes, text, or the objects of a JSON Lines file."""
    if isinstance(content, list):
        content = "".join(json.dumps(line) + "\n" for line in content)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def checked(examples):
    """The examples with their values as they were found in the documents."""
    examples = checks.checked(examples)
    return [
        example.changed(fields={name: labels.wanted for name, labels in resolved.labels.items()})
        for example, resolved in zip(examples, training_set(examples).examples, strict=True)
    ]


def read(path, content, **options):
    return checked(read_examples(written(path, content), **options))


def labels(examples):
    return [
        {name: [value.text for value in values] for name, values in example.fields.items()}
        for example in examples
    ]


def pins(example):
    return {name: [(value.text, value.start) for value in values] for name, values in example.fields.items()}
