"""The same documents through Python, the command line and HTTP, each time with an empty cache."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil

import greenlens
from daemons import Daemon
from greenlens.export import FORMATS
from timing.clock import Figures, peak_megabytes, seconds
from timing.inputs import SENTENCE, Inputs


def command(*arguments: object, home: Path | None = None, text: str = "") -> None:
    with tempfile.TemporaryDirectory() as empty:
        subprocess.run(
            [sys.executable, "-m", "greenlens", *map(str, arguments)],
            env={**os.environ, "GREENLENS_HOME": str(home or empty)},
            input=text.encode(),
            stdout=subprocess.DEVNULL,
            check=True,
        )


@contextmanager
def warm_daemon() -> Iterator[Daemon]:
    with tempfile.TemporaryDirectory() as home, Daemon(home) as daemon:
        score(daemon, b"Our shop is eco-friendly, and we have cut its emissions.")
        yield daemon


def score(daemon: Daemon, data: bytes) -> str:
    """Send a file, wait, and fetch its report, as the extension does."""
    job = daemon.finished(daemon.post("/v1/jobs", data=data))
    status, _ = daemon.request("GET", f"/v1/reports/{job['id']}")
    assert status == 200, job
    return str(job["id"])


def documents(inputs: Inputs) -> Figures:
    (sentence := inputs.scratch / "sentence.txt").write_text(SENTENCE, encoding="utf-8")
    short, long = inputs.report(15), inputs.report(150)
    files = {
        "one sentence": sentence,
        "product page": inputs.product_page,
        "5 MB page": inputs.huge_page(),
        f"real report, {inputs.reports[short]} pages": short,
        f"real report, {inputs.reports[long]} pages": long,
        "made report, 150 pages": inputs.made_report(150),
        "made report, 1,500 pages": inputs.made_report(1500),
    }
    greenlens.analyse_text(SENTENCE)
    return {f"{name}: {what}": value for name, path in files.items() for what, value in _document(path).items()}


def _document(path: Path) -> Figures:
    data = path.read_bytes()
    figures: Figures = {"Python, s": seconds(lambda: greenlens.analyse(data))}
    figures["command line from cold, s"] = seconds(lambda: command("scan", path))
    with warm_daemon() as daemon:

        def first_time() -> None:
            figures["HTTP, s"] = seconds(lambda: score(daemon, data))

        figures["daemon's peak, MB"] = peak_megabytes(daemon.process.pid, first_time)
        figures["HTTP, seen before, s"] = seconds(lambda: score(daemon, data))
    return figures


def commands(inputs: Inputs) -> Figures:
    home, long = inputs.scratch / "home", inputs.report(150)
    sample = greenlens.paths.EXTENSION_DIR / "sample" / "jacket.html"
    rows = "".join(json.dumps({"text": text}) + "\n" for text, _ in zip(inputs.sentences(), range(2000), strict=False))
    figures: Figures = {
        "--help, s": seconds(lambda: command("--help"), times=5),
        "scan of a small page, s": seconds(lambda: command("scan", sample), times=5),
        "classify, 2,000 sentences, s": seconds(lambda: command("classify", text=rows)),
        f"scan of a folder, {sum(inputs.reports.values())} pages, s": seconds(
            lambda: command("scan", long.parent, home=home)
        ),
        "history WORDS, s": seconds(lambda: command("history", "recycled", home=home), times=5),
        f"scan --site, {len(inputs.pages) + 1} pages, s": _site(inputs.pages[0].parent),
    }
    if hasattr(os, "sched_setaffinity"):
        this, cores = psutil.Process(), psutil.Process().cpu_affinity() or []
        for count in (1, len(cores)):
            this.cpu_affinity(cores[:count])
            figures[f"scan of {inputs.reports[long]} pages, cores {count}, s"] = seconds(
                lambda: command("scan", long), times=3
            )
    return figures


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object, **__: object) -> None:
        pass


def _site(folder: Path) -> float:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            return seconds(lambda: command("scan", "--site", f"http://127.0.0.1:{server.server_port}/"))
        finally:
            server.shutdown()


def exports(inputs: Inputs) -> Figures:
    with warm_daemon() as daemon:
        id, other = (score(daemon, inputs.report(pages).read_bytes()) for pages in (150, 120))
        paths = {f"export {format}": f"reports/{id}/export?format={format}" for format in FORMATS} | {
            "page image": f"reports/{id}/pages/9/image",
            "search by meaning": f"reports/{id}/search?q=fuel+savings",
            "SDG index": f"reports/{id}/sdg-index",
            "compare": f"history/compare?before={other}&after={id}",
        }

        def fetch(path: str) -> None:
            status, body = daemon.request("GET", f"/v1/{path}")
            assert status == 200, body

        return {f"{name}, s": seconds(partial(fetch, path)) for name, path in paths.items()}
