"""Standard error during a run: failures as they happen, and on a terminal how far it has come."""

import sys
import time

from suchas.display.safe import for_terminal

_QUIET_SECONDS = 1.0
_SECONDS_ON_TERMINAL = 0.2
_SECONDS_IN_LOG = 30.0
_CLEAR_LINE = "\r\x1b[K"


class Progress:
    """One line that is rewritten on a terminal; in a job's log, a line now and then."""

    def __init__(self) -> None:
        self._on_terminal = sys.stderr.isatty()
        self._pause = _SECONDS_ON_TERMINAL if self._on_terminal else _SECONDS_IN_LOG
        self._start = time.monotonic()
        self._due = self._start + max(self._pause, _QUIET_SECONDS)
        self._line = ""

    def show(self, documents: int) -> None:
        now = time.monotonic()
        if now < self._due:
            return
        self._due = now + self._pause
        seconds = now - self._start
        line = f"{documents:,} documents in {seconds:.0f} s, {documents / seconds:,.0f} a second"
        if self._on_terminal:
            self._line = line
            print(_CLEAR_LINE + line, end="", file=sys.stderr, flush=True)
        else:
            self.say(line)

    def clear(self) -> None:
        if self._line:
            self._line = ""
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)

    def say(self, message: str) -> None:
        self.clear()
        print(for_terminal(message), file=sys.stderr)
