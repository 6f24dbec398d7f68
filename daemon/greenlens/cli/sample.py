"""A first try: Chromium with the paired extension, on our sample page."""

import os
import shutil
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import click

from greenlens.paths import EXTENSION_DIR

SAMPLE = EXTENSION_DIR / "sample" / "jacket.html"


class _SamplePage(BaseHTTPRequestHandler):
    """Extensions may not read file:// pages by default, so the sample has a server of its own."""

    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(SAMPLE.read_bytes())

    def log_message(self, *_: object, **__: object) -> None:
        pass


@contextmanager
def show_sample(home: Path, extension: Path) -> Iterator[None]:
    # Google's own builds of Chrome ignore --load-extension.
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        click.echo("Chromium is not on PATH, so no browser was opened. Load the extension as above.", err=True)
        yield
        return
    with ThreadingHTTPServer(("127.0.0.1", 0), _SamplePage) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        flags = [f"--user-data-dir={home / 'chromium'}", f"--load-extension={extension}", "--no-first-run"]
        flags += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            flags.append("--no-sandbox")  # Chromium does not start as root without it
        page = f"http://127.0.0.1:{server.server_port}/{SAMPLE.name}"
        click.echo(
            "Opening Chromium. Press greenlens in its toolbar, under the jigsaw piece, to check the sample page."
        )
        with subprocess.Popen(
            [chromium, *flags, page], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as browser:
            try:
                yield
            finally:
                browser.terminate()
                server.shutdown()
