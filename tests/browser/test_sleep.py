"""A laptop's lid closes in mid-job: browser, daemon and PDF reader all stand still while the clock runs on."""

import os
import time
from contextlib import suppress

import psutil

from daemons import wait_for
from live_pages import Reader, eventually, marks, serve_pages
from report_screen import SPECIFIC, VAGUE, Screen, long_report

# Past 300, a service worker's time for an event and the daemon's for an idle connection have both run out.
SECONDS = float(os.environ.get("GREENLENS_TEST_SLEEP", 1))


def sleep_machine():
    processes = psutil.Process().children(recursive=True)
    try:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
        time.sleep(SECONDS)
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()


def test_a_page_and_a_report_are_finished_after_a_sleep(browser, daemon, tmp_path):
    filler = "".join(f"<p>Parcel {n} waited at the depot until it was weighed on Friday.</p>" for n in range(3000))
    with serve_pages() as server:
        page = Reader(browser, daemon, server).open(f"<p>{VAGUE}</p>{filler}<p>{SPECIFIC}</p>")
        screen = Screen(browser, tmp_path).choose(long_report(400))
        screen.text(".claim")
        browser.press_button(page)
        wait_for(lambda: marks(page))
        assert daemon.get("/v1/jobs")["jobs"][0]["state"] == "running"
        sleep_machine()
        eventually(lambda: marks(page), [VAGUE, SPECIFIC])
    screen.tab.front()
    assert screen.scored().texts("#claims blockquote") == [VAGUE, SPECIFIC]
    assert sorted(entry["title"] for entry in daemon.get("/v1/history")["entries"]) == ["Long", "Shop"]
