"""The crawl alone, answered from a table: nothing is fetched."""

import gzip
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenlens.crawl.markup import sitemap
from greenlens.crawl.plan import Crawl
from greenlens.crawl.urls import web_url
from greenlens.records.site import Outcome
from sites import HTML, page, redirect, text, urlset

HOME = "https://shop.test"


class Run:
    def __init__(self, routes, start=f"{HOME}/", pages=30):
        self.asked, self.read, self.rounds = [], [], []
        self.crawl = Crawl(start, self._read, pages=pages)
        while requests := self.crawl.requests:
            self.rounds.append(len(requests))
            for request in reversed(requests):
                self.asked.append(request.url)
                status, headers, body = routes.get(request.url.removeprefix(HOME), (404, {}, b""))
                outcome = Outcome(request.url, status, headers.get("Content-Type", ""), headers.get("Location"))
                self.crawl.answer(outcome, body)
        self.missed = {each.url.removeprefix(HOME): each.reason for each in self.crawl.missed}

    def _read(self, url, _data, _outline):
        self.read.append(url.removeprefix(HOME))
        return True


def linking(*paths):
    return {path: page(path) for path in paths} | {"/": page("Home", links=paths)}


@pytest.mark.parametrize(
    ("green", "about"),
    [("/sustainability", "/about-us"), ("/pages/nachhaltigkeit", "/ueber-uns"), ("/b%C3%A6rekraft", "/om-oss")],
)
def test_thirty_pages_are_read_with_sustainability_and_about_first(green, about):
    run = Run(linking("/privacy", *(f"/shop/{n}" for n in range(50)), about, green))
    assert run.read[:3] == ["/", green, about]
    assert len(run.read) == 30
    assert len(run.asked) == 32  # and robots.txt and the sitemap
    assert "/privacy" not in run.read
    assert run.crawl.pages_left == 24


def test_a_links_words_count_as_well_as_its_address():
    routes = {"/": (200, HTML, b'<a href="/p1">Socks</a><a href="/p2">Our climate work</a>'), "/p2": page("2")}
    assert Run(routes, pages=2).read == ["/", "/p2"]


def test_one_section_does_not_take_the_whole_budget():
    run = Run(linking(*(f"/sustainability/{n}" for n in range(50)), "/shop/socks", "/about"))
    assert {"/shop/socks", "/about"} < set(run.read)


def test_it_keeps_to_the_language_that_it_started_in():
    routes = linking("/de/nachhaltigkeit", "/en/socks", "/en/hats") | {"/en/": page("Start")}
    assert Run(routes, f"{HOME}/en/", pages=4).read == ["/en/", "/", "/en/socks", "/en/hats"]


def test_www_and_https_are_the_same_site_and_each_has_its_own_robots():
    routes = {
        "http://www.shop.test/": redirect(f"{HOME}/"),
        "/robots.txt": text("User-agent: *\nDisallow: /b"),
        "/": page("Home", links=["http://www.shop.test/a", "/b", "https://blog.shop.test/", "https://shop.test:8443/"]),
        "/a": page("A"),
    }
    run = Run(routes, "http://www.shop.test/")
    assert run.read == ["/", "/a"]
    assert run.missed == {"/b": "robots"}
    assert {urlsplit(url).netloc for url in run.asked} == {"shop.test", "www.shop.test"}


@pytest.mark.parametrize(
    "target",
    ["//other.test/", "https://shop.test.other.test/", "https://shop.test@other.test/", "/\\other.test", "file:///a"],
)
def test_a_redirect_off_the_site_is_never_asked_for(target):
    run = Run(linking("/out") | {"/out": redirect(target), "/robots.txt": redirect(target)})
    assert run.missed == {"/out": "off-site"}
    assert all(url.startswith(f"{HOME}/") for url in run.asked)


def test_a_meta_refresh_is_a_redirect():
    routes = {"/": (200, HTML, b'<meta http-equiv="Refresh" content="0; URL=/start">'), "/start": page("Start")}
    assert Run(routes).read == ["/start"]


def test_a_start_page_that_cannot_be_read_gives_way_to_the_home_page():
    run = Run(
        linking("/a") | {"/report.pdf": (200, {"Content-Type": "application/pdf"}, b"%PDF-")}, f"{HOME}/report.pdf"
    )
    assert (run.read, run.missed) == (["/", "/a"], {"/report.pdf": "not-html"})


def test_a_redirect_loop_ends():
    assert Run({"/": redirect("/a"), "/a": redirect("/")}).missed == {"/": "redirects"}


@pytest.mark.parametrize(
    ("robots", "is_read"),
    [
        ((404, {}, b""), True),
        ((503, {}, b""), False),
        (text("\ufeffUser-agent: *\nDisallow: /"), False),
        (text("User-agent: greenlens\nDisallow: /\n\nUser-agent: *\nAllow: /"), False),
        (text("User-agent: other\nDisallow: /"), True),
    ],
)
def test_robots_txt_is_asked_first_and_obeyed(robots, is_read):
    run = Run({"/robots.txt": robots, "/": page("Home")})
    assert run.asked[0] == f"{HOME}/robots.txt"
    assert (f"{HOME}/" in run.asked) == is_read
    assert run.missed == ({} if is_read else {"/": "robots"})


def test_a_crawl_delay_means_one_request_at_a_time():
    run = Run(linking("/a", "/b") | {"/robots.txt": text("User-agent: *\nCrawl-delay: 2")})
    assert (run.crawl.wait, max(run.rounds), len(run.read)) == (2, 1, 3)


def test_a_sitemap_is_read_through_its_index_and_links_are_not_followed():
    routes = linking("/a", "/b") | {
        "/index.xml": urlset(f"{HOME}/pages.xml.gz", f"{HOME}/lost.xml", tag="sitemapindex"),
        "/pages.xml.gz": (200, {}, gzip.compress(urlset(f"{HOME}/", f"{HOME}/a", "https://other.test/")[2])),
    }
    run = Run(routes, f"{HOME}/index.xml")
    assert run.read == ["/", "/a"]
    assert run.missed == {"https://other.test/": "off-site", "/lost.xml": "status"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_is_read_as_editors_save_it(encoding):
    listed = sitemap(f"# ours\r\n{HOME}/a\r\n\r\n  {HOME}/b  \r\n".encode(encoding))
    assert listed.urls == [f"{HOME}/a", f"{HOME}/b"]


def test_a_sitemap_gives_pages_and_not_their_images():
    xml = f"<urlset><url><loc><![CDATA[{HOME}/a]]></loc><image:loc>{HOME}/i</image:loc><loc>{HOME}/?a&amp;b</loc>"
    assert sitemap(xml.encode()).urls == [f"{HOME}/a", f"{HOME}/?a&b"]


def test_a_site_of_dead_links_ends():
    run = Run({"/": page("Home", links=[f"/{n}" for n in range(100)])}, pages=5)
    assert len(run.missed) == 15


_PATHS = st.sampled_from(
    ["/", "/a", "/a/", "/b", "/c", "/closed", "/closed/d", f"{HOME}/a/%2e./closed", "//other.test/e"]
)
_ANSWERS = _PATHS.map(redirect) | st.lists(_PATHS).map(lambda links: page("Page", links=links))


@given(st.dictionaries(_PATHS, _ANSWERS, min_size=5), st.integers(1, 6))
def test_any_site_is_crawled_within_the_rules(routes, pages):
    run = Run(routes | {"/robots.txt": text("User-agent: *\nDisallow: /closed")}, pages=pages)
    assert run.crawl.finished
    assert max(run.rounds) <= 2
    assert len(run.read) == len(set(run.read)) <= pages
    assert all(url.startswith(f"{HOME}/") and "/closed" not in url for url in run.asked)


@given(st.text("ab./\\:@?#%[] \té1") | st.text())
def test_an_address_has_one_spelling(link):
    url = web_url(link, f"{HOME}/x/")
    assert url is None or (url.isascii() and web_url(url) == url)
