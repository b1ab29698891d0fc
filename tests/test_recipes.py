"""The manual's recipes give the right values for a row that was not typed."""

import csv
from pathlib import Path

import pytest
from click.testing import CliRunner

from suchas.cli import main

JOBS = {
    "access.csv access.log": (6, ["203.0.113.9", "2027-03-13", "/basket/2", "500"]),
    "disks.csv disks.txt": (6, ["tmpfs", "1%", "/run/user/1000"]),
    "invoices.csv invoices --type total=number": (4, ["2027-0120", "2027-04-09", "3D Works & Co", "1660.80"]),
    "flats.csv flats.html": (6, ["Cottage, Ferry Road", "/let/906", "1020", "2027-06-14"]),
    "orders.csv orders.json": (6, ["1004", "Mill Lane Bakery", "BAG-7", "200"]),
}


@pytest.mark.parametrize("job", JOBS)
def test_the_table_has_every_row_and_the_last_is_right(job, monkeypatch):
    monkeypatch.chdir(Path(__file__).parent.parent / "examples/recipes")
    result = CliRunner().invoke(main, f"extract {job} --format csv", catch_exceptions=False)
    _, *rows = csv.reader(result.stdout.splitlines())
    assert (len(rows), rows[-1][1:-1]) == JOBS[job]
