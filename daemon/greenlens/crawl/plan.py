"""The course of a crawl: it asks for requests a round at a time, and is told what came of each."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from greenlens.crawl.choice import Frontier, is_action
from greenlens.crawl.content import PAGE_TYPES, media_type, with_charset
from greenlens.crawl.markup import SITEMAP_BYTES, Outline, Sitemap, outline, sitemap
from greenlens.crawl.robots import ROBOTS_BYTES, Robots
from greenlens.crawl.urls import REDIRECTS, origin_of, site_name, web_url
from greenlens.errors import GreenlensError
from greenlens.records.site import Failure, Missed, Outcome, Request
from greenlens.store.addresses import page_address

AT_ONCE = 2
PAGE_BYTES = 10_000_000
_SECONDS = 30
_MOST_HOPS = 5
_MOST_SITEMAPS = 6
_TRIES_PER_PAGE = 3  # so that a site of dead links or empty shells comes to an end
_LIMITS = {"robots": ROBOTS_BYTES, "sitemap": SITEMAP_BYTES, "page": PAGE_BYTES}
_FAILURES: dict[Failure, str] = {
    "unreachable": "The server could not be reached.",
    "timeout": f"The server did not answer within {_SECONDS} seconds.",
    "too-large": "It is too large to read.",
    "no-access": "The browser was not given access to this host.",
    "hidden-redirect": "It redirects, and the browser did not say where to.",
}

Reader = Callable[[str, bytes, Outline], bool]
"""Reads a page, and says whether it was new. It raises GreenlensError for one that cannot be read."""


class _Task(Struct, frozen=True):
    kind: Literal["robots", "sitemap", "page"]
    url: str
    trail: tuple[str, ...] = ()  # the addresses that redirected here
    given: bool = False  # named by the user, so it may turn out to be a sitemap

    @property
    def asked(self) -> str:
        return (*self.trail, self.url)[0]


class Crawl:
    """Rounds make the choice of pages independent of which answer comes first, and of who fetches."""

    def __init__(self, start: str | Sitemap, read: Reader, *, pages: int) -> None:
        """From an address, links are followed. From a sitemap or a list, only the pages in it are read."""
        self.url = start if isinstance(start, str) else start.urls[0]
        self.site = site_name(self.url)
        self.pages_wanted = pages
        self.pages_read = 0
        self.finished = False
        self.missed: list[Missed] = []
        self._read = read
        self._first: str | None = None  # the first page read, at its final address
        self._follows_links = isinstance(start, str)
        self._robots: dict[str, Robots] = {}
        self._frontier = Frontier()
        self._queue: deque[_Task] = deque()
        self._round: dict[str, _Task] = {}
        self._answers: dict[str, tuple[Outcome, bytes]] = {}
        self._sitemaps: set[str] = set()
        self._tries = 0
        if isinstance(start, str):
            self._frontier.claim(start)
            self._queue.append(_Task("page", start, given=True))
        else:
            self._take_list(start, given=True)
        self._plan_round()

    @property
    def requests(self) -> tuple[Request, ...]:
        """What is still to be fetched in this round. Empty when the crawl is over."""
        waiting = (task for task in self._round.values() if task.url not in self._answers)
        return tuple(
            Request(task.url, SITEMAP_BYTES if task.given else _LIMITS[task.kind], _SECONDS) for task in waiting
        )

    @property
    def wait(self) -> float:
        return max((robots.delay for robots in self._robots.values()), default=0.0)

    @property
    def pages_left(self) -> int:
        return len(self._frontier) + sum(task.kind == "page" for task in (*self._queue, *self._round.values()))

    def answer(self, outcome: Outcome, body: bytes) -> None:
        if outcome.url not in self._round or outcome.url in self._answers:
            raise GreenlensError("bad-request", "The check is not waiting for that address.")
        self._answers[outcome.url] = outcome, body
        if len(self._answers) == len(self._round):
            finished, answers = self._round, self._answers
            self._round, self._answers = {}, {}
            for task in finished.values():
                self._settle(task, *answers[task.url])
            self._plan_round()

    def _plan_round(self) -> None:
        room = min(1 if self.wait else AT_ONCE, self.pages_wanted - self.pages_read)
        while len(self._round) < room and (task := self._next_task()):
            origin = origin_of(task.url)
            if task.url in self._round:  # two links that redirect to one page
                continue
            if task.kind != "robots" and origin not in self._robots:
                self._queue.appendleft(task)
                task = _Task("robots", f"{origin}/robots.txt")
            elif task.kind != "robots" and (refusal := self._robots[origin].refusal(task.url)):
                self._miss(task, "robots", refusal)
                continue
            self._round[task.url] = task
            if task.kind != "page":  # what it says bears on the next choice
                break
        self.finished = not self._round

    def _next_task(self) -> _Task | None:
        if self._queue:
            return self._queue.popleft()
        if not self._frontier or self._tries >= _TRIES_PER_PAGE * self.pages_wanted:
            return None
        self._tries += 1
        url = self._frontier.pop()
        return _Task("page", url)

    def _settle(self, task: _Task, outcome: Outcome, body: bytes) -> None:
        try:
            if outcome.failure:
                raise GreenlensError(outcome.failure, outcome.message or _FAILURES[outcome.failure])
            if outcome.status in REDIRECTS and outcome.location:
                self._redirect(task, web_url(outcome.location, task.url))
            elif outcome.status != 200:
                raise GreenlensError("status", f"The server answered with status {outcome.status}.")
            elif task.kind == "robots":
                self._robots[origin_of(task.asked)] = Robots(body)
            elif (task.kind == "sitemap" or task.given) and (listed := sitemap(body)):
                self._follows_links &= not task.given
                self._take_list(listed, given=not self._follows_links)
            elif task.kind == "page":
                self._take_page(task, outcome.content_type, body)
            else:
                raise GreenlensError("not-sitemap", "It is not a sitemap.")
        except GreenlensError as error:
            if task.kind == "robots":
                is_down = outcome.failure is not None or outcome.status >= 500 or outcome.status == 429
                self._robots[origin_of(task.asked)] = Robots(trouble=error.message if is_down else None)
            else:
                self._miss(task, error.code, error.message)

    def _miss(self, task: _Task, reason: str, message: str) -> None:
        if task.kind == "page" or not self._follows_links:  # a sitemap that nobody asked for is only a hint
            self.missed.append(Missed(task.asked, reason, message))
        if task.given and reason != "off-site" and not task.asked.endswith((".xml", ".gz", ".txt")):
            self._offer(f"{origin_of(task.url)}/")  # the user may have been in the basket, or in a PDF

    def _redirect(self, task: _Task, target: str | None) -> None:
        if target is None or site_name(target) != self.site:
            raise GreenlensError("off-site", f"It redirects off the site, to {target or 'something that is no page'}")
        if len(task.trail) >= _MOST_HOPS:
            raise GreenlensError("redirects", "It redirects without end, as pages that need cookies do.")
        if task.kind == "page" and is_action(target) and not is_action(task.url):
            raise GreenlensError("sign-in", "It redirects to a login or account page.")
        trail = (*task.trail, task.url)
        if task.kind != "page" or page_address(target) in map(page_address, trail) or self._frontier.claim(target):
            self._queue.appendleft(replace(task, url=target, trail=trail))

    def _take_list(self, listed: Sitemap, *, given: bool) -> None:
        if listed.is_index:
            self._ask_for_sitemaps(listed.urls)
            return
        for url in listed.urls:
            if not given:
                self._offer(url)
            elif site_name(url) == self.site:
                self._frontier.add(url, given=True)
            elif len(self.missed) < self.pages_wanted:
                self.missed.append(Missed(url, "off-site", f"It is not on {self.site}. Check each site on its own."))

    def _ask_for_sitemaps(self, links: Sequence[str]) -> None:
        urls = [url for link in links if (url := web_url(link, self.url)) and site_name(url) == self.site]
        # Shops split theirs by kind, and the pages about the brand are in the one named so.
        for url in sorted(map(self._at_home, urls), key=lambda url: "page" not in url):
            if url not in self._sitemaps and len(self._sitemaps) < _MOST_SITEMAPS:
                self._sitemaps.add(url)
                self._queue.append(_Task("sitemap", url))

    def _take_page(self, task: _Task, content_type: str, body: bytes) -> None:
        if (kind := media_type(content_type)) not in ("", *PAGE_TYPES):
            raise GreenlensError("not-html", f"It is not a web page but {kind}. Check it on its own.")
        data = with_charset(body, content_type)
        page = outline(data, task.url)
        if page.forwards_to and page_address(page.forwards_to) != page_address(task.url):
            self._redirect(task, page.forwards_to)
            return
        if self._follows_links:
            if self._first is None:
                self._first = task.url
                origin = origin_of(task.url)
                self._offer(f"{origin}/")
                self._ask_for_sitemaps(self._robots[origin].sitemaps or [f"{origin}/sitemap.xml"])
            for url, label in page.links:
                self._offer(url, label)
        self.pages_read += self._read(task.url, data, page)

    def _offer(self, url: str, label: str = "") -> None:
        if site_name(url) == self.site:
            self._frontier.add(self._at_home(url), label)

    def _at_home(self, url: str) -> str:
        """The address with the scheme and host that the site answers on, which saves a redirect."""
        return origin_of(self._first) + url.removeprefix(origin_of(url)) if self._first else url
