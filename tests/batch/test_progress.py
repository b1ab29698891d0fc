import sys
import time

import pytest

from suchas.batch.progress import Progress


@pytest.mark.parametrize(
    ("on_terminal", "shown"),
    [
        (False, "4,000 documents in 40 s, 100 a second\nbad\\x1b.txt\n"),
        (True, "\r\x1b[K4,000 documents in 40 s, 100 a second\r\x1b[Kbad\\x1b.txt\n"),
    ],
)
def test_only_a_long_run_shows_progress(monkeypatch, capsys, on_terminal, shown):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: on_terminal)
    with monkeypatch.context() as clock:
        clock.setattr(time, "monotonic", iter([0, 0.5, 40, 40.1]).__next__)
        progress = Progress()
        for documents in (50, 4000, 4010):
            progress.show(documents)
    progress.say("bad\x1b.txt")
    assert capsys.readouterr().err == shown
