import pytest
from click.testing import CliRunner

from suchas.cli import main
from tests.batch.rules import ports


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, which holds rule.json."""
    monkeypatch.chdir(tmp_path)
    ports().save("rule.json")
    return tmp_path


@pytest.fixture
def suchas(folder):
    return lambda *arguments, input=None: CliRunner().invoke(main, arguments, input, catch_exceptions=False)
