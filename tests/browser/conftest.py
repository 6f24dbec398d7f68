import os
import shutil

import pytest

import browsers


@pytest.fixture(params=["chromium", "firefox"])
def browser_name(request):
    if lacking := browsers.missing(request.param):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Not on PATH: {', '.join(lacking)}")
    return request.param


@pytest.fixture
def browser(browser_name, daemon, tmp_path):
    """A fresh browser with the paired extension. It has a copy of its own, which a restart of the daemon leaves alone."""
    with browsers.launch(browser_name, shutil.copytree(daemon.extension, tmp_path / "extension"), tmp_path) as running:
        yield running
