"""The daemon when it is idle, when it is busy, and after long use."""

import statistics
import time
from collections.abc import Iterator
from itertools import count, islice

import psutil

from daemons import Daemon, wait_for
from timing.clock import Figures, megabytes, seconds
from timing.inputs import Inputs
from timing.interfaces import warm_daemon

_SETTLE = 5  # seconds
_ADDRESSES = count()


def _blocks(paragraphs: Iterator[str], number: int, *, first: int = 0) -> list[dict[str, object]]:
    texts = islice(paragraphs, number)
    return [{"id": id, "position": id, "runs": [{"text": text}]} for id, text in enumerate(texts, start=first)]


def _visit(daemon: Daemon, paragraphs: Iterator[str], number: int, *, complete: bool) -> str:
    url = f"https://shop.example/{next(_ADDRESSES)}"
    return str(
        daemon.post("/v1/visits", json={"url": url, "blocks": _blocks(paragraphs, number), "complete": complete})["id"]
    )


def _first_marks(daemon: Daemon, paragraphs: Iterator[str]) -> float:
    """The answer to a viewport of 32 new sentences, in milliseconds."""
    taken = []
    for _ in range(15):
        taken.append(seconds(lambda: _visit(daemon, paragraphs, 8, complete=False)))
        time.sleep(0.1)  # so that the report is in full flow again
    return 1000 * statistics.median(taken)


def measure(inputs: Inputs) -> Figures:
    paragraphs, figures = inputs.paragraphs(), Figures()
    with warm_daemon() as daemon:
        process = psutil.Process(daemon.process.pid)
        process.cpu_percent()
        time.sleep(_SETTLE)
        figures |= {"idle CPU, %": process.cpu_percent(), "idle, MB": megabytes(process.pid)}

        figures["first marks when idle, ms"] = _first_marks(daemon, paragraphs)
        jobs = [daemon.post("/v1/jobs", data=inputs.report(pages).read_bytes()) for pages in (150, 125, 118)]
        wait_for(lambda: daemon.get(f"/v1/jobs/{jobs[0]['id']}")["pages_done"])
        figures["first marks while a report runs, ms"] = _first_marks(daemon, paragraphs)
        daemon.finished(jobs[-1])

        changing = f"/v1/visits/{_visit(daemon, paragraphs, 100, complete=True)}"

        def change() -> None:
            daemon.post(changing, json={"blocks": _blocks(paragraphs, 1, first=50), "complete": True})

        figures["a change to a page of 400 sentences, ms"] = 1000 * seconds(change, times=200)
        for done in range(1, 2001):
            _visit(daemon, paragraphs, 3, complete=True)
            if done in (200, 2000):
                figures[f"after {done:,} pages, MB"] = process.memory_info().rss / 1e6
    return figures
