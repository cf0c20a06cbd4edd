"""One way to run many tasks: on this machine's cores, or on a Dask cluster."""

import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

import joblib
from tqdm.auto import tqdm

from convsum_lib.errors import InputError

R = TypeVar("R")

Bar: Callable[..., Any] = tqdm
"""What draws progress. A lesson puts one here that leaves nothing in its notebook."""

CORES_FILE = "CONVSUM_CORES_FILE"
"""The environment variable that names a file in which the runner says how many cores are free just now."""

CONNECT_SECONDS = 5
_WORKER_SECONDS = 60
_AHEAD_PER_CORE = 32


def run_tasks(
    function: Callable[..., R],
    tasks: Iterable[tuple[Any, ...]],
    description: str,
    scheduler: str = "",
    total: int | None = None,
) -> Iterator[R]:
    """Yield ``function(*task)`` for each task, in order, behind a progress bar.

    Tasks are drawn only a little ahead of the workers. They must carry their data and not paths to it,
    since the workers of the Dask ``scheduler`` need not share this machine's disk.
    """
    total = len(tasks) if isinstance(tasks, Sized) else total
    tasks = iter(tasks)
    first = list(islice(tasks, 2))
    jobs = -1 if scheduler else _cores() if len(first) > 1 else 1  # one task is not worth a process
    with connect(scheduler) as backend:
        with joblib.parallel_config(backend):
            parallel = joblib.Parallel(jobs, return_as="generator", batch_size=1)
            # joblib does not wait for results to be taken, so a slow reader would make them pile up.
            ahead = _AHEAD_PER_CORE * joblib.effective_n_jobs(jobs)
        # Given as arguments, the data would be placed on one of Dask's workers, and die with it.
        calls = (joblib.delayed(partial(function, *task))() for task in chain(first, tasks))
        rounds = (_started(parallel, chain([call], islice(calls, ahead))) for call in calls)
        yield from progress(chain.from_iterable(rounds), description, total)


def progress(items: Iterable[R], description: str, total: int | None = None) -> Iterable[R]:
    """A progress bar in a terminal or a notebook, for work that takes over a second."""
    watched = "ipykernel" in sys.modules or sys.stderr.isatty()
    return Bar(items, description, total, leave=False, delay=1, disable=not watched)


@contextmanager
def connect(scheduler: str) -> Iterator[str]:
    """Yield the name of the joblib backend: local processes, or a scheduler's cluster once it has workers."""
    if not scheduler:
        yield "loky"
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError('a scheduler needs Dask: install convsum with its "cluster" extra') from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS)
    except (OSError, ValueError, TypeError):
        raise InputError(f"no Dask scheduler answers at {scheduler}") from None
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")  # tasks carry their data on purpose
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(f"the Dask scheduler at {scheduler} has no workers") from None
        yield "dask"


def _cores() -> int:
    with suppress(KeyError, OSError, ValueError):
        return int(Path(os.environ[CORES_FILE]).read_bytes())
    return -1


def _started(parallel: joblib.Parallel, calls: Iterable[Any]) -> Iterator[Any]:
    """Workers that start now inherit a deafness to Ctrl-C, so that only this process answers it."""
    if threading.current_thread() is not threading.main_thread():
        return parallel(calls)
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        return parallel(calls)
    finally:
        signal.signal(signal.SIGINT, handler)
