import os
import shutil

import pytest

import browsers
from daemons import Daemon
from live_pages import Reader, serve_pages


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser_name(request):
    if lacking := browsers.missing(request.param):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Not on PATH: {', '.join(lacking)}")
    return request.param


def launched(name, daemon, scratch):
    """The browser has a copy of the paired extension to itself, which a restart of the daemon leaves alone."""
    return browsers.launch(name, shutil.copytree(daemon.extension, scratch / "extension"), scratch)


@pytest.fixture
def browser(browser_name, daemon, tmp_path):
    with launched(browser_name, daemon, tmp_path) as running:
        yield running


@pytest.fixture(scope="module")
def shared_reader(browser_name, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("reader")
    with (
        Daemon(scratch / "home") as daemon,
        launched(browser_name, daemon, scratch) as running,
        serve_pages() as server,
    ):
        yield Reader(running, daemon, server)


@pytest.fixture
def reader(shared_reader):
    """One browser and daemon for a whole module, which cannot also use `browser`."""
    yield shared_reader
    shared_reader.close_tabs()
