"""One way to run many tasks: on this machine's cores, or on a Dask cluster."""

import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

import joblib
from tqdm.auto import tqdm

from convsum_lib.errors import InputError

R = TypeVar("R")

CONNECT_SECONDS = 5
_WORKER_SECONDS = 60
_AHEAD_PER_CORE = 32


def run_tasks(
    function: Callable[..., R], tasks: Iterable[tuple[Any, ...]], description: str, scheduler: str = ""
) -> Iterator[R]:
    """Yield ``function(*task)`` for each task, in order, behind a progress bar.

    Tasks are drawn only a little ahead of the workers. They must carry their data and not paths to it,
    since the workers of the Dask ``scheduler`` need not share this machine's disk.
    """
    total = len(tasks) if isinstance(tasks, Sized) else None
    tasks = iter(tasks)
    first = list(islice(tasks, 2))
    jobs = -1 if scheduler or len(first) > 1 else 1  # one task is not worth starting a process for
    with connect(scheduler) as backend:
        parallel = joblib.Parallel(jobs, backend, return_as="generator", batch_size=1)
        calls = (joblib.delayed(function)(*task) for task in chain(first, tasks))
        # joblib does not wait for results to be taken, so a slow reader would make them pile up.
        ahead = _AHEAD_PER_CORE * (joblib.cpu_count() if isinstance(backend, str) else backend.threads)
        rounds = (parallel(chain([call], islice(calls, ahead))) for call in calls)
        yield from progress(chain.from_iterable(rounds), description, total)


def progress(items: Iterable[R], description: str, total: int | None = None) -> Iterable[R]:
    """A progress bar in a terminal or a notebook, for work that takes over a second."""
    watched = "ipykernel" in sys.modules or sys.stderr.isatty()
    return tqdm(items, description, total, leave=False, delay=1, disable=not watched)


@contextmanager
def connect(scheduler: str) -> Iterator["str | _Cluster"]:
    """Yield the joblib backend: local processes, or the cluster of a scheduler that has workers."""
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
        yield _Cluster(client)


class _Cluster(joblib.ParallelBackendBase):
    """joblib's tasks as Dask futures.

    joblib's own Dask backend places arguments on one worker, so that they die with it, and waits forever
    when Dask itself fails a task.
    """

    supports_retrieve_callback = True

    def __init__(self, client: Any) -> None:
        super().__init__(nesting_level=0)
        self.executor = client.get_executor(pure=False)
        self.threads = sum(client.nthreads().values())

    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(self.threads, 2)  # with 1, joblib would run the tasks here

    def submit(self, func: Callable[[], Any], callback: Callable[[Future[Any]], None]) -> Future[Any]:
        future = self.executor.submit(func)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Future[Any]) -> Any:
        return future.result()
