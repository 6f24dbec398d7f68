"""The history pages, in Chromium, against a real daemon."""

import shutil
from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from histories import CUT, GENERIC, NEUTRAL, PLAIN, PNG, RECYCLED, WIND, blocks, save
from pdfs import make_pdf

HOSTILE = '<img src=x onerror="document.title=1">'


@pytest.fixture
def show(daemon, tmp_path):
    """Opens one of the history pages."""
    arguments = [
        "--headless=new",
        f"--load-extension={daemon.extension}",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch_persistent_context(
            tmp_path / "profile",
            executable_path=shutil.which("chromium"),
            headless=False,
            args=arguments,
            ignore_default_args=["--disable-extensions"],
        )
        with closing(browser):
            worker = browser.service_workers[0] if browser.service_workers else browser.wait_for_event("serviceworker")
            page, errors = browser.new_page(), []
            page.on("pageerror", lambda error: errors.append(error))
            expect.set_options(timeout=30_000)

            def go(address):
                page.goto(f"{'/'.join(worker.url.split('/')[:3])}/history/{address}")
                return page

            yield go
            assert errors == []


def test_search_filter_and_open_a_hit(services, show):
    save(services, ["🌍 " + RECYCLED, GENERIC], title=HOSTILE)
    save(services, make_pdf(PLAIN[0], NEUTRAL), url=None, title="Annual report")
    page = show("history.html?q=recycled")
    expect(page.locator(".entry h3")).to_have_text([HOSTILE])
    expect(page.locator(".hit mark")).to_have_text(["recycled"])

    page.get_by_label("Finding").select_option("generic")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("button", name="Meaning", exact=True).click()
    page.get_by_role("searchbox").fill("Jeder Flug ist klimaneutral")
    expect(page.locator(".hit .sentence").first).to_have_text(NEUTRAL)
    page.locator(".hit").first.click()
    page.wait_for_url("**/report/report.html?id=*&claim=1")
    expect(page.get_by_text(NEUTRAL).locator("visible=true").first).to_be_visible()
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("Jeder Flug ist klimaneutral")


def test_changes_evidence_citation_comparison_and_site(daemon, services, show):
    url, weaker = "https://shop.example/green", CUT.replace("50%", "30%")
    save(services, [PLAIN[0], GENERIC, CUT, *PLAIN[1:]], title="Shop", read_at="2026-01-10T12:00:00Z")
    start = {"url": url, "title": "Shop", "blocks": blocks([PLAIN[0], weaker, *PLAIN[1:], WIND]), "complete": True}
    seen = daemon.post("/v1/visits", json=start)
    daemon.post(f"/v1/reports/{seen['id']}/keep", json={"screenshot": PNG})

    page = show(f"document.html?id={seen['id']}")
    expect(page.locator(".changes .dropped li")).to_have_text([GENERIC])
    expect(page.locator(".changes .added li")).to_have_text([WIND])
    expect(page.locator(".changes del, .changes ins")).to_have_text(["50", "30"])
    expect(page.get_by_alt_text("Screenshot of the page")).to_have_js_property("naturalWidth", 1)
    page.get_by_role("button", name="Copy citation").first.click()
    expect(page.get_by_text("Citation copied")).to_be_visible()

    page = show("history.html")
    page.get_by_role("searchbox").press("ControlOrMeta+v")
    assert page.get_by_role("searchbox").input_value().startswith(f"“{weaker}” Shop, {url} (read ")
    page = show("history.html")
    for place in (0, 1):
        page.get_by_role("button", name="Compare").nth(place).click()
    expect(page.locator('[data-status="weakened"] .quote strong')).to_have_text(["50% by 2035", "30% by 2035"])

    page = show("over-time.html?site=shop.example")
    expect(page.locator(".chart circle")).to_have_count(2)
    expect(page.get_by_role("link", name="2 versions")).to_be_visible()


def test_pause_score_again_export_delete_and_import(daemon, services, show, tmp_path):
    save(services, make_pdf(RECYCLED), model="older")
    page = show("history.html")
    page.get_by_role("switch").click()
    page.get_by_role("button", name="Resume").click()
    page.get_by_role("button", name="Score again").click()
    expect(page.locator(".entry")).to_have_count(2)

    with page.expect_download() as export:
        page.get_by_role("button", name="Export all history").click()
    export.value.save_as(tmp_path / "all.zip")
    page.get_by_role("button", name="Delete history").click()
    confirm = page.get_by_role("dialog").get_by_role("button", name="Delete")
    expect(confirm).to_be_disabled()
    page.get_by_label("Everything").check()
    expect(page.get_by_text("This deletes 2 documents")).to_be_visible()
    confirm.click()
    expect(page.get_by_text("Nothing here yet")).to_be_visible()
    assert daemon.get("/v1/jobs") == {"jobs": []}

    page.locator("[type=file]").set_input_files(tmp_path / "all.zip")
    expect(page.locator(".entry")).to_have_count(2)
    daemon.stop()
    expect(show("history.html").get_by_text("The daemon is not running")).to_be_visible()
