"""`scan --site`: fetches what a site check asks for, and prints its result."""

import sys
import time
from collections.abc import Callable, Sequence
from multiprocessing.pool import ThreadPool
from pathlib import Path

import click

from greenlens.cli.fetch import get
from greenlens.cli.output import complain, print_json
from greenlens.cli.site_summary import print_site
from greenlens.crawl.check import SiteCheck
from greenlens.crawl.markup import Sitemap, sitemap
from greenlens.crawl.plan import AT_ONCE
from greenlens.crawl.urls import required_url
from greenlens.errors import GreenlensError
from greenlens.infer.encoder import Encoder
from greenlens.judge.trade import TRADES
from greenlens.read import load
from greenlens.records.claims import Region
from greenlens.records.report import Report
from greenlens.records.site import Failure, Outcome, Request, SiteReport
from greenlens.store import Store

_FAILURES: dict[str, Failure] = {"timeout": "timeout", "too-large": "too-large"}


def scan_site(
    targets: Sequence[str],
    *,
    encoder: Encoder,
    store: Store | None,
    pages: int,
    region: Region,
    as_json: bool,
    trade: str | None = None,
    on_result: Callable[[SiteReport], None] = lambda _: None,
) -> list[Report]:
    """Check one site, print the result and return each page's report. Ctrl-C prints what was read until then."""
    chosen = next((each for each in TRADES if each == trade), None)
    if trade and not chosen:
        raise click.BadParameter(f"choose from {', '.join(TRADES)}.", param_hint="--trade")
    reports: list[Report] = []
    check = SiteCheck(_start(targets), encoder, store, pages=pages, region=region, on_page=reports.append)
    try:
        _crawl(check)
    finally:
        result = check.result(chosen)
        if result.pages:
            (print_json if as_json else print_site)(result)
    if not result.pages:
        cause = result.missed[0].message if result.missed else "It lists no page of this site."
        raise GreenlensError("unreadable", f"{targets[0]}: No page could be read. {cause}")
    if result.not_saved:
        complain(result.site, f"Not saved to history. {result.not_saved}")
    on_result(result)
    return [check.reviewed(report) for report in reports]


def _start(targets: Sequence[str]) -> str | Sitemap:
    """One address is where to start. Several, or files, are the list of what to read."""
    lists = [_listed(target) for target in targets]
    if len(targets) == 1:
        return lists[0].urls[0] if "://" in targets[0] else lists[0]
    if any(each.is_index for each in lists):
        raise GreenlensError("bad-request", "Give a sitemap index on its own.")
    return Sitemap([url for each in lists for url in each.urls])


def _listed(target: str) -> Sitemap:
    try:
        listed = Sitemap([required_url(target)]) if "://" in target else sitemap(load(Path(target)))
    except GreenlensError as error:
        hint = " A site's address starts with https://." if error.code == "unreadable" else ""
        raise GreenlensError(error.code, f"{target}: {error}{hint}") from error
    if not listed or not listed.urls:
        raise GreenlensError(
            "bad-request", f"{target}: This is not a sitemap, or a list with one address on each line."
        )
    return listed


def _crawl(check: SiteCheck) -> None:
    crawl = check.crawl
    bar = click.progressbar(
        range(crawl.pages_wanted), label=crawl.site, show_pos=True, file=sys.stderr, hidden=not sys.stderr.isatty()
    )
    # Unlike an executor, this pool does not hold up Ctrl-C until a slow server has answered.
    with bar, ThreadPool(AT_ONCE) as pool:
        while requests := crawl.requests:
            time.sleep(crawl.wait)
            for outcome, body in pool.map(_fetch, requests, chunksize=1):
                crawl.answer(outcome, body)
            bar.update(crawl.pages_read - bar.pos)


def _fetch(request: Request) -> tuple[Outcome, bytes]:
    try:
        response = get(request.url, limit=request.limit, seconds=request.seconds)
    except GreenlensError as error:
        return Outcome(request.url, failure=_FAILURES.get(error.code, "unreachable"), message=error.message), b""
    return Outcome(request.url, response.status, response.content_type, response.location), response.data
