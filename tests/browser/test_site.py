"""The site check's screen, in both browsers."""

from urllib.parse import urlencode

import pytest

from browsers import OTHER_HOST
from daemons import wait_for
from sites import SHOP_MISSED, SHOP_PAGES, Site, stock_shop


@pytest.fixture
def shop():
    with Site() as site, Site() as elsewhere:
        stock_shop(site, elsewhere)
        yield site
        assert elsewhere.requests == []


def texts(tab, css):
    """The text of each element that matches, once there is one."""
    read = "(css) => [...document.querySelectorAll(css)].map((element) => element.textContent)"
    return wait_for(lambda: tab.evaluate(read, css), seconds=60)


def start(browser, shop, **query):
    tab = browser.open_own(f"site/site.html?{urlencode(query)}")
    texts(tab, "form")
    assert "/robots.txt" not in shop.paths
    tab.click("form button")
    return tab


def test_a_site_is_checked_and_the_checklist_leads(browser, daemon, shop):
    browser.open(f"{shop.url}/repairs")  # leaves a cookie in the browser
    tab = start(browser, shop, url=shop.url)
    assert texts(tab, ".tick.met h3") == ["Sustainable raw materials", "Repair for free", "Miljøfyrtårn"]
    assert "We repair any garment bought from us free of charge." in texts(tab, ".tick.met blockquote")
    assert texts(tab, ".brand-score strong") == ["26"]

    tab.click(".tabs button:nth-child(2)")
    assert "Our clothes are eco-friendly." in texts(tab, ".claim.flagged blockquote")
    tab.click(".tabs button:nth-child(3)")
    titles = texts(tab, ".listing .title")
    assert len(titles) == len(SHOP_PAGES)
    assert {"Rain jacket <img src=x>", "Café hours"} < set(titles)
    tab.click(".tabs button:nth-child(4)")
    assert set(texts(tab, ".listing a")) == set(SHOP_MISSED)

    crawled = [request for request in shop.requests[shop.paths.index("/robots.txt") :] if "favicon" not in request[0]]
    assert not any(headers["Cookie"] for _, headers in crawled)
    assert {"/members", "/members/list"}.isdisjoint(shop.paths)
    kept = {entry["title"] for entry in daemon.get("/v1/history")["entries"]}
    assert "Our footprint" in kept
    assert "Straight jeans" not in kept


def test_a_private_check_can_be_stopped_and_keeps_nothing(browser, daemon, shop):
    before = daemon.get("/v1/history")
    shop.routes["/shop/jacket"] = shop.stall
    origin = f"http://{OTHER_HOST}/*"
    with browser.granting(origin), browser.granting(f"https://{OTHER_HOST}/*"):
        tab = start(browser, shop, url=f"http://{OTHER_HOST}:{shop.port}", private=1)
    wait_for(lambda: "/shop/jacket" in shop.paths, seconds=60)
    assert "of up to 30 pages read" in texts(tab, ".standing")[0]
    tab.click(".standing button")
    assert "Stopped early" in texts(tab, ".result .notice")[0]
    assert "Repair for free" in texts(tab, ".tick.met h3")
    assert daemon.get("/v1/history") == before
    wait_for(
        lambda: not tab.evaluate("(origin) => chrome.permissions.contains({origins: [origin]})", origin), seconds=20
    )
