"""Getting a report from a link."""

import pytest

from browsers import OTHER_HOST
from daemons import wait_for
from greenlens import limits
from report_screen import VAGUE, Screen, short_report
from sites import HTML, Site, page, redirect

PDF = {"Content-Type": "application/pdf"}
NAMED = {"Content-Disposition": "attachment; filename*=UTF-8''%C3%A9t%C3%A9"}
LOGIN = b"<title>Investors</title><form><input name=user><input type=password></form>"


@pytest.fixture
def site():
    def members_only():
        _, headers = server.requests[-1]
        if "member=yes" in headers.get("Cookie", ""):
            return 200, PDF, short_report("For members")
        return redirect("/gate")

    with Site() as server:
        server.other = f"http://{OTHER_HOST}:{server.port}"
        server.routes = {
            "/get?id=7": (200, NAMED, short_report(None)),
            "/open.pdf": (200, PDF, short_report()),
            "/members.pdf": members_only,
            "/gate": (200, HTML, LOGIN),
            "/enter": (200, {**HTML, "Set-Cookie": "member=yes; HttpOnly; SameSite=Lax"}, b"<p>Welcome"),
            "/forbidden.pdf": (403, HTML, b"No"),
            "/moved.pdf": redirect(f"{server.other}/open.pdf"),
            "/guarded.pdf": redirect(f"{server.other}/sso/start"),
            "/landing.pdf": page("Our reports", VAGUE),
            "/picture": (200, {"Content-Type": "image/gif"}, b"GIF89a"),
            "/huge.pdf": (200, {**PDF, "Content-Length": limits.FILE_BYTES + 1}, short_report() * 50),
            "/cut.pdf": (200, {**PDF, "Content-Length": 99_999}, short_report()),
        }
        yield server


def test_a_link_with_no_pdf_ending_is_scored_and_named(browser, daemon, site, tmp_path):
    screen = Screen(browser, tmp_path, url=f"{site.url}/get?id=7").scored()
    assert screen.text("h1") == "été"
    [entry] = daemon.get("/v1/history")["entries"]
    assert entry["url"] == f"{site.url}/get?id=7"


def test_a_login_page_is_named_and_the_report_opens_once_signed_in(browser, daemon, site, tmp_path):
    screen = Screen(browser, tmp_path, url=f"{site.url}/members.pdf")
    assert screen.problem() == "sign-in"
    assert daemon.get("/v1/jobs")["jobs"] == []
    browser.open(f"{site.url}/enter")
    screen.press("Try again")
    assert screen.scored().text("h1") == "For members"


def test_a_private_download_carries_no_cookies_and_keeps_nothing(browser, daemon, site, tmp_path):
    browser.open(f"{site.url}/enter")
    screen = Screen(browser, tmp_path, url=f"{site.url}/members.pdf", private=1)
    assert screen.problem() == "sign-in"
    assert [headers["Cookie"] for path, headers in site.requests if path == "/members.pdf"] == [None]
    screen.choose(short_report("Secret plans")).scored().drawn(1)
    assert "nothing is kept" in screen.text(".title-bar")
    assert "Secret" not in screen.run("() => document.title")
    assert daemon.get("/v1/history")["entries"] == []
    assert not any(b"eco-friendly" in path.read_bytes() for path in daemon.home.glob("*.*") if path.is_file())

    requested = "() => performance.getEntriesByType('resource').find(({ name }) => name.endsWith('/pages')).name"
    report = screen.run(requested).removeprefix(daemon.url).removesuffix("/pages")
    assert daemon.request("GET", report)[0] == 200
    screen.tab.close()
    wait_for(lambda: daemon.request("GET", report)[0] == 404, 20)


@pytest.mark.parametrize(("host", "path"), [(OTHER_HOST, "/open.pdf"), ("127.0.0.1", "/moved.pdf")])
def test_another_host_is_asked_for_from_a_button(browser, site, tmp_path, host, path):
    screen = Screen(browser, tmp_path, url=f"http://{host}:{site.port}{path}")
    assert screen.problem() == "needs-access"
    before = screen.run("async () => (await chrome.permissions.getAll()).origins")
    with browser.granting("http://other.test/*"):
        screen.press("Allow other.test")
        assert screen.scored().text("h1").startswith("Larkfield")
        after = screen.run("async () => (await chrome.permissions.getAll()).origins")
    assert set(after) - set(before) == {"http://other.test/*"}


def test_each_failed_download_names_its_cause(browser, daemon, site, tmp_path):
    causes = {
        f"{site.url}/forbidden.pdf": "sign-in",
        f"{site.url}/guarded.pdf": "sign-in",
        f"{site.url}/missing.pdf": "unreachable",
        f"{site.url}/cut.pdf": "unreachable",
        f"{site.url}/picture": "not-pdf",
        f"{site.url}/huge.pdf": "too-large",
        (tmp_path / "report.pdf").as_uri(): "local",
    }
    assert {url: Screen(browser, tmp_path, url=url).problem() for url in causes} == causes
    assert daemon.get("/v1/jobs")["jobs"] == []


def test_a_web_page_in_place_of_the_pdf_can_be_scored_as_it_is(browser, site, tmp_path):
    screen = Screen(browser, tmp_path, url=f"{site.url}/landing.pdf")
    assert screen.problem() == "web-page"
    screen.press("Score the page itself")
    assert screen.scored().texts(".prose .mark") == [VAGUE]
