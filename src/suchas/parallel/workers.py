"""Mapping a job over items in local processes, of which this one is one.

`ProcessPoolExecutor` is about a tenth slower on two cores, since it sends batches through pipes and threads.
It also waits for ever if a worker is killed while it sends a result.
"""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
import weakref
from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from multiprocessing.connection import Connection
from multiprocessing.context import BaseContext
from multiprocessing.heap import Arena
from pathlib import Path
from types import ModuleType
from typing import Any

from suchas.errors import SuchasError
from suchas.parallel import WORKER_KILLED, trays
from suchas.parallel.trays import TRAY_SIZE, Tray, loaded

_UNDER_WAY_A_WORKER = 12
_LONGEST_BACKLOG = 8
_MOST_LENT = 16


def map_on_processes[Item, Result](
    job: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """Lazily and in order. An item is done here if the helpers have enough."""
    rack = _Rack(_LONGEST_BACKLOG * (workers - 1))
    under_way: deque[_Helper | tuple[Result]] = deque()

    def next_result() -> Any:
        first = under_way.popleft()
        return first[0] if isinstance(first, tuple) else first.result()

    with ExitStack() as stack:
        context = multiprocessing.get_context(_start_method())
        with _signals_held(), _main_script_hidden(context):
            helpers = [stack.enter_context(closing(_Helper(context, job, rack))) for _ in range(workers - 1)]
        for item in items:
            helper = min(helpers, key=_Helper.backlog)
            under_way.append(helper if helper.accepts(item) else (job(item),))
            while under_way and (
                isinstance(first := under_way[0], tuple)
                or first.finished
                or len(under_way) == _UNDER_WAY_A_WORKER * workers
            ):
                yield next_result()
        while under_way:
            yield next_result()


def _start_method() -> str | None:
    """The program's own choice. Else a fork, which imports nothing, if no other thread could hold a lock."""
    is_alone = sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1
    return multiprocessing.get_start_method(allow_none=True) or ("fork" if is_alone else None)


class _Rack:
    """An item goes in an even tray, and its result in the next."""

    def __init__(self, most_sent: int) -> None:
        self._most_sent = most_sent
        self.free = list(range(0, 2 * (most_sent + _MOST_LENT), 2))
        self._arena = Arena(2 * len(self.free) * TRAY_SIZE)

    def __getstate__(self) -> object:
        return {"_arena": self._arena}

    def __getitem__(self, tray: int) -> memoryview:
        return memoryview(self._arena.buffer)[tray * TRAY_SIZE : (tray + 1) * TRAY_SIZE]

    def result(self, tray: int, places: array[int]) -> Any:
        """The pair is free once the result is dropped. While many are kept, further ones are copies."""
        memory = (ctypes.c_char * TRAY_SIZE).from_buffer(self[tray + 1])
        weakref.finalize(memory, self.free.append, tray)
        is_copied = len(self.free) <= self._most_sent
        return loaded(memoryview(memory).cast("B"), places, bytearray if is_copied else memoryview)


class _Helper:
    """Another process, which does the job on the items that it accepts, in their order.

    A message is a tray's number and the places in it. Without places, the load follows through the pipe.
    """

    def __init__(self, context: Any, job: Callable[[Any], object], rack: _Rack) -> None:
        self.finished: deque[object] = deque()
        self._rack, self._sent, self._longest = rack, deque[int](), 0
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(job, rack, far_end), daemon=True)
        with far_end:
            self._process.start()

    def backlog(self) -> int:
        while self._sent and self._rack[self._sent[0] + 1][0]:
            self._receive()
        return len(self._sent)

    def accepts(self, item: object) -> bool:
        """Its backlog grows only as it runs dry, since nobody shares that at the end."""
        self._longest = min(self._longest + (not self._sent), _LONGEST_BACKLOG)
        if len(self._sent) >= self._longest:
            return False
        tray = self._rack.free.pop()
        places = Tray(self._rack[tray]).put(item)
        # Both ends of the pipe might wait to write.
        if self._sent and not places:
            self._rack.free.append(tray)
            return False
        self._rack[tray + 1][0] = False
        with _noticing_death():
            _send(self._pipe, tray, places, item)
        self._sent.append(tray)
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
        tray = self._sent.popleft()
        with _noticing_death():
            places = array("q", self._pipe.recv_bytes())[1:]
            result = self._rack.result(tray, places) if places else self._pipe.recv()
        if not places:
            self._rack.free.append(tray)
        if isinstance(result, Exception):
            raise result
        self.finished.append(result)


def _send(pipe: Connection, tray: int, places: array[int], load: object) -> None:
    pipe.send_bytes(array("q", [tray]) + places)
    if not places:
        pipe.send(load)


@contextmanager
def _noticing_death() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError) as error:
        raise SuchasError(WORKER_KILLED) from error


@contextmanager
def _main_script_hidden(context: BaseContext) -> Iterator[None]:
    """A process that is not forked would run the user's script again, and with no main guard, all of it."""
    script = sys.modules["__main__"]
    if context.get_start_method() != "fork":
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


def _serve(job: Callable[[Any], object], rack: _Rack, pipe: Connection) -> None:
    """A helper's life. Ctrl-C is the parent's to handle, and no helper outlives it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            tray, places = (message := array("q", pipe.recv_bytes()))[0], message[1:]
            trays.for_result = outgoing = Tray(rack[tray + 1])
            try:
                places = outgoing.put(result := job(loaded(rack[tray], places) if places else pipe.recv()))
            except Exception as error:
                places = outgoing.put(result := error)
            # The parent sees this far sooner than it could poll the pipe.
            outgoing.memory[0] = True
            _send(pipe, tray, places, result)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
