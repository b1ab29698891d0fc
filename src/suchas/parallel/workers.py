"""Mapping a job over items in local processes, of which this one is one.

`ProcessPoolExecutor` is about a tenth slower on two cores, since it sends batches through pipes and threads.
It also waits for ever if a worker is killed while it sends a result.
"""

import ctypes
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from multiprocessing.connection import Connection
from multiprocessing.heap import Arena
from time import process_time
from types import ModuleType
from typing import Any

from suchas.errors import SuchasError
from suchas.parallel import WORKER_KILLED, Item, Result

Receipt = list[slice] | bytes
"""Where the parts of a load are in its tray or, if that is too small, the load itself."""

_UNDER_WAY_A_WORKER = 8
# A helper must not run dry while this process writes. But nobody shares its backlog at the end.
_BACKLOG_OF_SLOW_ITEMS, _BACKLOG_OF_QUICK_ITEMS, _QUICK_SECONDS = 3, 6, 0.01
_TRAY_SIZE = 2**22
_ALIGNMENT = 64


def map_on_processes(job: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    """Lazily and in order. An item is done here if the helpers have enough."""
    trays = _Trays(_BACKLOG_OF_QUICK_ITEMS * workers)
    under_way: deque[_Helper | tuple[Result]] = deque()
    longest = _BACKLOG_OF_SLOW_ITEMS

    def next_result() -> Any:
        first = under_way.popleft()
        return first[0] if isinstance(first, tuple) else first.result()

    with ExitStack() as stack:
        with _signals_held(), _main_script_hidden():
            helpers = [stack.enter_context(closing(_Helper(job, trays))) for _ in range(workers - 1)]
        for turn, item in enumerate(items):
            helper = min(helpers, key=_Helper.backlog)
            # Backlogs start short, so that a few long items spread out.
            if helper.backlog() < min(1 + turn // (4 * workers), longest) and helper.accepts(item):
                under_way.append(helper)
            else:
                start = process_time()
                under_way.append((job(item),))
                is_quick = process_time() - start < _QUICK_SECONDS
                longest = _BACKLOG_OF_QUICK_ITEMS if is_quick else _BACKLOG_OF_SLOW_ITEMS
            while under_way and (
                isinstance(first := under_way[0], tuple)
                or first.finished
                or len(under_way) == _UNDER_WAY_A_WORKER * workers
            ):
                yield next_result()
        while under_way:
            yield next_result()


class _Trays:
    """Shared memory, since a pipe is far slower. An item goes in an even tray, and its result in the next.

    A load's large buffers are copied in, and are read where they lie.
    """

    def __init__(self, pairs: int) -> None:
        self._arena = Arena(2 * pairs * _TRAY_SIZE)
        self.free = list(range(0, 2 * pairs, 2))
        self._lent = weakref.WeakValueDictionary[int, Any]()

    def __getstate__(self) -> object:
        return {"_arena": self._arena}

    def put(self, tray: int, load: object) -> Receipt:
        buffers: list[pickle.PickleBuffer] = []
        head = pickle.dumps(load, pickle.HIGHEST_PROTOCOL, buffer_callback=buffers.append)
        places, start, memory = [], 0, self.memory(tray)
        for part in (memoryview(head), *(each.raw() for each in buffers)):
            if (end := start + len(part)) > _TRAY_SIZE:
                return pickle.dumps(load, pickle.HIGHEST_PROTOCOL) if buffers else head
            memory[start:end] = part
            places.append(slice(start, end))
            start = end + -end % _ALIGNMENT
        return places

    def memory(self, tray: int) -> memoryview:
        return memoryview(self._arena.buffer)[tray * _TRAY_SIZE : (tray + 1) * _TRAY_SIZE]

    def result(self, tray: int, receipt: Receipt) -> Any:
        """The pair is free once the result is dropped. While many are kept, further ones are copies."""
        memory = (ctypes.c_char * _TRAY_SIZE).from_buffer(self.memory(tray + 1))
        weakref.finalize(memory, self.free.append, tray)
        is_copied = len(self._lent) >= _BACKLOG_OF_QUICK_ITEMS
        self._lent[tray] = memory
        return _loaded(memoryview(memory).cast("B"), receipt, bytearray if is_copied else memoryview)


def _loaded(memory: memoryview, receipt: Receipt, buffer_of: Callable[[Any], Any] = memoryview) -> Any:
    if isinstance(receipt, bytes):
        return pickle.loads(receipt)
    return pickle.loads(memory[receipt[0]], buffers=[buffer_of(memory[place]) for place in receipt[1:]])


class _Helper:
    """Another process, which does the job on the items that it accepts, in their order."""

    def __init__(self, job: Callable[[Any], object], trays: _Trays) -> None:
        self.finished: deque[object] = deque()
        self._trays, self._sent = trays, deque[int]()
        self._pipe, far_end = multiprocessing.Pipe()
        self._process = multiprocessing.Process(target=_serve, args=(job, trays, far_end), daemon=True)
        with far_end:
            self._process.start()

    def backlog(self) -> int:
        while self._sent and self._pipe.poll():
            self._receive()
        return len(self._sent)

    def accepts(self, item: object) -> bool:
        """One too large for a tray needs an idle helper, or both ends of the pipe might wait to write."""
        tray = self._trays.free.pop()
        receipt = self._trays.put(tray, item)
        if isinstance(receipt, bytes) and self.backlog():
            self._trays.free.append(tray)
            return False
        with _noticing_death():
            self._pipe.send((tray, receipt))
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
        with _noticing_death():
            receipt = self._pipe.recv()
        if isinstance(receipt, Exception):
            raise receipt
        self.finished.append(self._trays.result(self._sent.popleft(), receipt))


@contextmanager
def _noticing_death() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError) as error:
        raise SuchasError(WORKER_KILLED) from error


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
        while True:
            tray, receipt = pipe.recv()
            try:
                pipe.send(trays.put(tray + 1, job(_loaded(trays.memory(tray), receipt))))
            except Exception as error:
                pipe.send(error)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
