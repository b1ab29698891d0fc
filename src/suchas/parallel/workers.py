"""A pool of local processes for one job, of which this process is one.

`ProcessPoolExecutor` is about a tenth slower on two cores, since it sends batches through pipes and threads.
It also waits for ever if a worker is killed while it sends a result.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from multiprocessing.connection import Connection
from types import ModuleType
from typing import Any, NamedTuple

from suchas.parallel import Pending

UNDER_WAY_A_WORKER = 4
_LONGEST_BACKLOG = 3
_TRAY_SIZE = 4 * 2**20


class Processes:
    """The helpers get the job once, as they start. Results must be asked for in the order of their items."""

    def __init__(self, job: Callable[[Any], object], workers: int) -> None:
        self._turns = count()
        self._round = UNDER_WAY_A_WORKER * workers
        with ExitStack() as stack:
            with _signals_held(), _main_script_hidden():
                self._helpers = [stack.enter_context(closing(_Helper(job))) for _ in range(workers - 1)]
            self.close = stack.pop_all().close

    def submit(self, job: Callable[[Any], object], item: object, /) -> Pending:
        """The job is done here and now if the helpers have enough."""
        helper = min(self._helpers, key=_Helper.backlog)
        # Backlogs start short, so that a few long items spread out.
        has_room = helper.backlog() < min(1 + next(self._turns) // self._round, _LONGEST_BACKLOG)
        if has_room and helper.accepts(item):
            return _NextResult(helper)
        finished: Future[object] = Future()
        finished.set_result(job(item))
        return finished


class _NextResult(NamedTuple):
    helper: "_Helper"

    def done(self) -> bool:
        return bool(self.helper.finished)

    def result(self) -> Any:
        return self.helper.result()

    def cancel(self) -> bool:
        return False


class _Helper:
    """Another process, which does the job on the items that it accepts, in their order."""

    def __init__(self, job: Callable[[Any], object]) -> None:
        self.finished: deque[object] = deque()
        self._sent = self._received = 0
        self._trays = _Trays()
        self._pipe, far_end = multiprocessing.Pipe()
        self._process = multiprocessing.Process(target=_serve, args=(job, self._trays, far_end), daemon=True)
        with far_end:
            self._process.start()

    def backlog(self) -> int:
        while self._received < self._sent and self._pipe.poll():
            self._receive()
        return self._sent - self._received

    def accepts(self, item: object) -> bool:
        """One too large for a tray needs an idle helper, or both ends of the pipe might wait to write."""
        receipt = self._trays.put(self._sent, item)
        if isinstance(receipt, bytes) and self.backlog():
            return False
        with _noticing_death():
            self._pipe.send(receipt)
        self._sent += 1
        return True

    def result(self) -> Any:
        if not self.finished:
            self._receive()
        return self.finished.popleft()

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()

    def _receive(self) -> None:
        with _noticing_death():
            receipt = self._pipe.recv()
        if isinstance(receipt, Exception):
            raise receipt
        self.finished.append(self._trays.take(self._received, receipt))
        self._received += 1


class _Trays:
    """Shared memory that carries an item out and its result back, in rotation. A pipe is far slower."""

    def __init__(self) -> None:
        self._memory = multiprocessing.RawArray("B", _LONGEST_BACKLOG * _TRAY_SIZE)

    def put(self, turn: int, load: object) -> int | bytes:
        """The receipt for `take`: the load's size or, where the tray is too small, the load itself."""
        data = pickle.dumps(load, pickle.HIGHEST_PROTOCOL)
        if len(data) > _TRAY_SIZE:
            return data
        self._tray(turn, len(data))[:] = data
        return len(data)

    def take(self, turn: int, receipt: int | bytes) -> Any:
        return pickle.loads(self._tray(turn, receipt) if isinstance(receipt, int) else receipt)

    def _tray(self, turn: int, size: int) -> memoryview:
        start = turn % _LONGEST_BACKLOG * _TRAY_SIZE
        return memoryview(self._memory).cast("B")[start : start + size]


@contextmanager
def _noticing_death() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError) as error:
        raise BrokenExecutor from error


@contextmanager
def _main_script_hidden() -> Iterator[None]:
    """A process that is not forked would run the user's script again, and with no main guard, all of it."""
    script = sys.modules["__main__"]
    if multiprocessing.get_start_method() != "fork":
        sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script


@contextmanager
def _signals_held() -> Iterator[None]:
    """An interruption while helpers start could be lost, or reach one that does not yet ignore it."""
    if sys.platform == "win32":
        yield
        return
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def _serve(job: Callable[[Any], object], trays: _Trays, pipe: Connection) -> None:
    """A helper's life. Ctrl-C is the parent's to handle, and no helper outlives it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        for turn in count():
            receipt = pipe.recv()
            try:
                pipe.send(trays.put(turn, job(trays.take(turn, receipt))))
            except Exception as error:
                pipe.send(error)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
