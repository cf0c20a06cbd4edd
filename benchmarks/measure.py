"""Time a piece of work: the median of several runs, and its peak memory."""

import shutil
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

import psutil

_CACHE = tempfile.TemporaryDirectory()  # always the same, since workers keep the one that they started with


@dataclass(frozen=True)
class Timing:
    seconds: float
    """The median over the runs."""
    peak_mb: float
    """The most memory that this process and its children held at once, above what they began with."""
    result: Any
    """What the last run returned."""


@dataclass(frozen=True)
class Comparison:
    """One line of the benchmark table."""

    work: str
    against: str
    seconds: float
    their_seconds: float
    peak_mb: float
    accuracy: str = ""
    """Ours and theirs on the same data, such as "auROC .845 / .844"."""
    note: str = ""
    """How a slow side was scaled, if it was."""


def measure(work: Callable[[], Any], runs: int = 5) -> Timing:
    """Call ``work`` several times."""
    samples, done = [_resident_mb()], threading.Event()

    def watch() -> None:
        while not done.wait(0.1):
            samples.append(_resident_mb())

    watcher = threading.Thread(target=watch)
    watcher.start()
    seconds = []
    try:
        for _ in range(runs):
            start = time.perf_counter()
            result = work()
            seconds.append(time.perf_counter() - start)
    finally:
        done.set()
        watcher.join()
    return Timing(statistics.median(seconds), max(*samples, _resident_mb()) - samples[0], result)


def uncached(work: Callable[[], Any]) -> Callable[[], Any]:
    """The same work, with an empty result cache at each call."""

    def from_nothing() -> Any:
        shutil.rmtree(f"{_CACHE.name}/results", ignore_errors=True)
        with patch.dict("os.environ", CONVSUM_CACHE=_CACHE.name):
            return work()

    return from_nothing


def _resident_mb() -> float:
    total, me = 0, psutil.Process()
    for process in [me, *me.children(recursive=True)]:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 1e6
