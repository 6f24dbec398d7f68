"""A live page in each browser, with a warm daemon: first marks, a cached page, and the longest task."""

import shutil
import statistics
import tempfile
from pathlib import Path
from typing import Any

import browsers
from daemons import wait_for
from live_pages import Reader, serve_pages
from timing.clock import Figures
from timing.interfaces import warm_daemon

# Runs in one of our pages. Once the page is in front again, it gives the order that the toolbar button gives.
_CHECK = """(tabId) => void setTimeout(async () => {
  const { order } = await import("/common/tabs.js");
  const whole = new Promise((resolve) => chrome.runtime.onMessage.addListener(function heard({ kind, update }) {
    if (kind === "update") heard.last = update.complete;
    if (kind === "changed" && heard.last) resolve(chrome.runtime.onMessage.removeListener(heard));
  }));
  const start = Date.now();
  await order({ id: tabId }, { kind: "check", trigger: "page" });
  await whole;
  const func = (times) => document.documentElement.setAttribute("data-timed", times);
  chrome.scripting.executeScript({ target: { tabId }, func, args: [`${start} ${Date.now()}`] });
}, 1500)"""
# A reader presses the button with a claim in view.
_SCROLL = """() => [...document.querySelectorAll("p, li")]
  .find((each) => each.checkVisibility() && /recycl|emission|bluesign/i.test(each.textContent) && !each.closest("nav"))
  ?.scrollIntoView({ block: "center" })"""
_TIMED = "() => new Promise((done) => setTimeout(() => done(document.documentElement.dataset.timed), 300))"
# Firefox reports no long tasks, so in both browsers the longest gap in a quick timer stands for them.
_WATCH = """() => {
  const seen = (window.seen = { longest: 0, marked: null });
  let last = Date.now();
  setInterval(() => {
    seen.longest = Math.max(seen.longest, Date.now() - last);
    last = Date.now();
    if (CSS.highlights.size) seen.marked ??= last;
  }, 4);
}"""
_NO_SCRIPTS = {"Content-Security-Policy": "script-src 'none'"}  # the page's own tasks are not ours


def measure(page: Path) -> Figures:
    figures = Figures()
    for name in ("chromium", "firefox"):
        if not browsers.missing(name):
            figures |= {f"{name}: {what}, ms": value for what, value in _in_browser(name, page.read_bytes()).items()}
    return figures


def _in_browser(name: str, content: bytes) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch, warm_daemon() as daemon, serve_pages() as server:
        extension = shutil.copytree(daemon.extension, Path(scratch, "extension"))
        with browsers.launch(name, extension, Path(scratch)) as browser:
            reader = Reader(browser, daemon, server)
            reader.check("<p>Our shop is eco-friendly.")
            new, *cached = (_check(reader, content) for _ in range(4))
    return {
        "first marks": new["first"],
        "whole page": new["whole"],
        "whole cached page": statistics.median(each["whole"] for each in cached),
        "longest task": max(each["longest"] for each in (new, *cached)),
    }


def _check(reader: Any, content: bytes) -> dict[str, float]:
    tab = reader.open(content, headers=_NO_SCRIPTS)
    tab.evaluate(_SCROLL)
    reader.extension(_CHECK, tab.id)
    tab.front()
    tab.evaluate(_TIMED)  # lets the page settle
    tab.evaluate(_WATCH)
    start, end = map(int, wait_for(lambda: tab.evaluate(_TIMED), 600).split())
    seen = tab.evaluate("() => window.seen")
    reader.close(tab)
    return {"first": seen["marked"] - start, "whole": end - start, "longest": seen["longest"]}
