"""A Dask cluster as an executor."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from suchas.errors import SuchasError

if TYPE_CHECKING:
    from concurrent.futures import Executor

_SECONDS_TO_CONNECT = 10


@contextmanager
def cluster_executor(address: str | None) -> Iterator[Executor | None]:
    """An executor on the scheduler at `address`, if there is one. Dask reruns the jobs of a lost worker."""
    if address is None:
        yield None
        return
    try:
        import distributed
    except ImportError as error:
        raise SuchasError("--scheduler needs Dask. Install it with: pip install distributed") from error
    from concurrent.futures import CancelledError
    from importlib.util import find_spec

    try:
        client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise SuchasError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        on_scheduler = client.run_on_scheduler(find_spec, "suchas")  # type: ignore[no-untyped-call]
        if not on_scheduler or not all(client.run(find_spec, "suchas").values()):
            raise SuchasError(f"Install suchas on the scheduler at {address} and on all of its workers.")
        try:
            yield client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        except (distributed.KilledWorker, CancelledError) as error:
            raise SuchasError(f"The cluster at {address} gave up on a job. {error}") from error
