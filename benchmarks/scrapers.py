"""The peers for pages: autoscraper, scrapely and mlscraper, run in a Python of their own.

It is made so, with a C compiler at hand, and given as `--peers peers/bin/python`:

    python3.11 -m venv peers
    peers/bin/pip install autoscraper==1.1.14 mlscraper==1.0.0rc3 'beautifulsoup4<4.13' 'w3lib<2'
    peers/bin/pip install 'cython<3' numpy six setuptools wheel
    peers/bin/pip download --no-deps --no-build-isolation --no-binary :all: scrapely==0.14.1
    tar -xf scrapely-0.14.1.tar.gz && cd scrapely-0.14.1
    ../peers/bin/cython -f scrapely/_htmlpage.pyx scrapely/extraction/_similarity.pyx
    ../peers/bin/pip install --no-build-isolation .
"""

import subprocess
from collections.abc import Sequence
from pathlib import Path

import msgspec

from suchas import Example
from suchas.io.documents import read_text

PEERS = ("autoscraper", "scrapely", "mlscraper")
_DRIVER = Path(__file__).with_name("scrapers_driver.py")


class PeerRun(msgspec.Struct, frozen=True):
    """`values[page][field]` for the test pages, and CPU times. Extraction starts from the decoded text.

    `learned` holds the fields for which the peer found any rule.
    """

    values: list[dict[str, list[str]]]
    learned: list[str]
    learning_seconds: float
    extraction_seconds: float


def run_peers(
    python: Path,
    train: Sequence[Example],
    test: Sequence[Example],
    fields: Sequence[str],
    peers: Sequence[str] = PEERS,
    seconds_a_field: float = 6.0,
) -> dict[str, PeerRun]:
    """Each peer's run. Learning a field is given up after `seconds_a_field` of CPU time."""
    task = {
        "peers": peers,
        "fields": fields,
        "seconds_a_field": seconds_a_field,
        "train": [
            {
                "text": read_text(example.document, is_page=True),
                "fields": {
                    field: [value.text for value in example.fields.get(field, ())] for field in fields
                },
            }
            for example in train
        ],
        "test": [read_text(example.document, is_page=True) for example in test],
    }
    # Isolated, so that the modules beside the driver cannot hide the peers' own.
    done = subprocess.run(
        [python, "-I", _DRIVER], input=msgspec.json.encode(task), stdout=subprocess.PIPE, check=True
    )
    return msgspec.json.decode(done.stdout, type=dict[str, PeerRun])
