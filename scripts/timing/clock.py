"""Ways to take a figure."""

import statistics
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

Figures = dict[str, float | str]


def seconds(work: Callable[[], object], *, times: int = 1) -> float:
    """The median of `times` runs."""
    taken = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        taken.append(time.perf_counter() - start)
    return statistics.median(taken)


def megabytes(pid: int) -> float:
    """The resident memory of a process and its children."""
    total, parent = 0, psutil.Process(pid)
    for process in (parent, *parent.children(recursive=True)):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 1e6


def peak_megabytes(pid: int, work: Callable[[], object]) -> float:
    running = threading.Thread(target=work)
    running.start()
    peak = 0.0
    while running.is_alive():
        peak = max(peak, megabytes(pid))
        running.join(0.05)
    return peak
