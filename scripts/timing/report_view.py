"""The report view in Chromium, from choosing a PDF to seeing it. The page takes the times on its own clock."""

import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Page

import browsers
from pdfs import make_pdf
from timing.clock import Figures
from timing.interfaces import warm_daemon

_PATIENCE = 1_800_000  # milliseconds
_REPEATS = 5

# As soon as there is a claim, go to it, as a reader would: a mark counts only once its page is drawn under it.
_WATCH = """() => {
  let start = 0;
  window.times = {};
  addEventListener("change", () => { start = performance.now(); }, { capture: true, once: true });
  const signs = {
    page: () => [...document.querySelectorAll(".sheet img")].some((picture) => picture.naturalWidth),
    claim: () => document.querySelector(".claim"),
    mark: () => document.querySelector(".sheet:has(.mark[aria-current=true]) img")?.naturalWidth,
    scorecard: () => document.querySelector("#scorecard section"),
    failure: () => document.querySelector(".trouble"),
  };
  const look = () => {
    for (const [name, sign] of Object.entries(signs)) {
      if (name in times || !sign()) continue;
      times[name] = performance.now() - start;
      if (name === "claim") document.querySelector("[aria-label^='Next claim']").click();
    }
  };
  new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
  document.addEventListener("load", look, true);
}"""
_FINISHED = "() => times.failure || (times.scorecard && times.page && (times.mark || !times.claim))"

_SCROLL = """async () => {
  const reader = document.querySelector(".reader");
  const frames = [];
  for (let last = await new Promise(requestAnimationFrame); frames.length < 300; ) {
    reader.scrollTop += 60;
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return frames;
}"""


def _open(page: Page, address: str, pdf: Path) -> dict[str, float]:
    page.goto(address)
    page.evaluate(_WATCH)
    page.set_input_files("input[type=file]", pdf)
    page.wait_for_function(_FINISHED, polling=250, timeout=_PATIENCE)
    times: dict[str, float] = page.evaluate("times")
    if "failure" in times:
        raise RuntimeError(page.inner_text(".trouble"))
    return times


def _figures(page: Page, address: str, pdf: Path) -> Figures:
    first = _open(page, address, pdf)
    frames = page.evaluate(_SCROLL)
    again = [_open(page, address, pdf) for _ in range(_REPEATS)]
    return {
        "first page drawn, ms": first["page"],
        "first claim listed, ms": first.get("claim", "no claims"),
        "first mark on its drawn page, ms (goal 1,000)": first.get("mark", "no claims"),
        "scorecard, s": first["scorecard"] / 1000,
        "seen before: scorecard and marks, ms (goal 300)": statistics.median(times["scorecard"] for times in again),
        "seen before: first page drawn, ms": statistics.median(times["page"] for times in again),
        "scrolling: median frame, ms": statistics.median(frames),
        "scrolling: 95th percentile frame, ms": statistics.quantiles(frames, n=20)[-1],
    }


def measure(pdf: Path) -> Figures:
    """The daemon has read one other small PDF before, so that its worker is running, and has never seen this one."""
    with (
        warm_daemon() as daemon,
        tempfile.TemporaryDirectory() as scratch,
        browsers.launch("chromium", daemon.extension, Path(scratch)) as browser,
    ):
        address = f"{browser.origin}/report/report.html"
        page = browser.context.new_page()
        (small := Path(scratch, "small.pdf")).write_bytes(make_pdf("Our boxes are made of 80% recycled paper."))
        _open(page, address, small)
        return _figures(page, address, pdf)
