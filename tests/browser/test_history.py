"""The history pages, in both browsers."""

from daemons import wait_for
from histories import CUT, GENERIC, NEUTRAL, PLAIN, PNG, RECYCLED, WIND, blocks, save
from pdfs import make_pdf

HOSTILE = '<img src=x onerror="document.title=1">'
TEXTS = "(css) => [...document.querySelectorAll(css)].map((element) => element.textContent)"


def shows(tab, css, expected):
    wait_for(lambda: tab.evaluate(TEXTS, css) == expected, seconds=60)


def press(tab, text, within="main"):
    css = f"{within} button"
    wait_for(lambda: text in tab.evaluate(TEXTS, f"{css}:enabled"), seconds=60)
    tab.click(css, tab.evaluate(TEXTS, css).index(text))


def test_looking_up_changes_citing_and_comparing(browser, daemon, services):
    url, weaker = "https://shop.example/green", CUT.replace("50%", "30%")
    save(services, ["🌍 " + RECYCLED], title=HOSTILE, url="https://other.example/")
    report = save(services, make_pdf(PLAIN[0], NEUTRAL), url=None)
    save(services, [PLAIN[0], GENERIC, CUT, *PLAIN[1:]], title="Shop", read_at="2026-01-10T12:00:00Z")
    start = {"url": url, "title": "Shop", "blocks": blocks([PLAIN[0], weaker, *PLAIN[1:], WIND]), "complete": True}
    seen = daemon.post("/v1/visits", json=start)
    daemon.post(f"/v1/reports/{seen['id']}/keep", json={"screenshot": PNG})

    tab = browser.open_own("history/history.html?q=recycled&finding=own-label")
    shows(tab, ".state h2", ["Nothing matches"])
    press(tab, "Clear")
    shows(tab, ".entry h3", [HOSTILE])
    shows(tab, ".hit mark", ["recycled"])
    press(tab, "Meaning")
    tab.fill("[type=search]", "Jeder Flug ist klimaneutral")
    shows(tab, ".entry:first-child .hit:first-child .sentence", [NEUTRAL])
    assert tab.evaluate("() => document.querySelector('.hit').href").endswith(f"report.html?id={report}&claim=1")

    tab = browser.open_own(f"history/document.html?id={seen['id']}")
    shows(tab, ".changes .dropped li", [GENERIC])
    shows(tab, ".changes .added li", [WIND])
    shows(tab, ".changes del, .changes ins", ["50", "30"])
    wait_for(lambda: tab.evaluate("() => document.querySelector('.keepsake img').naturalWidth"))
    tab.evaluate("() => { navigator.clipboard.writeText = async (text) => { document.title = text; }; }")
    press(tab, "Copy citation")
    assert tab.evaluate("() => document.title").startswith(f"“{weaker}” Shop, {url} (read ")

    tab = browser.open_own("history/history.html?site=shop.example")
    tab.click("[data-pick]", 0)
    tab.click("[data-pick]", 1)
    tab.click(".tabs button", 1)
    shows(tab, '[data-status="weakened"] .quote strong', ["50% by 2035", "30% by 2035"])

    tab = browser.open_own("history/over-time.html?site=shop.example")
    shows(tab, ".pages td:nth-child(3)", ["2 versions"])
    assert len(tab.evaluate(TEXTS, ".chart circle")) == 2


def test_pause_score_again_export_delete_and_import(browser, daemon, services):
    save(services, make_pdf(RECYCLED), model="older")
    both = ["PDF", "Version 2 of 2", "PDF", "Version 1 of 2"]
    tab = browser.open_own("history/history.html")
    tab.click("[role=switch]")
    press(tab, "Resume")
    press(tab, "Score again")
    shows(tab, ".entry .tag", both)
    shows(tab, ".offers .notice", [])

    export = browser.downloaded(lambda: press(tab, "Export all history"))
    press(tab, "Delete history…")
    shows(tab, "dialog button:disabled", ["Delete"])
    tab.click("dialog [type=radio]", 2)
    press(tab, "Delete", within="dialog")
    shows(tab, ".state h2", ["Nothing here yet"])
    shows(tab, ".facts p:first-child strong", ["0"])
    assert daemon.get("/v1/jobs") == {"jobs": []}

    tab.upload("[type=file]", [export])
    shows(tab, ".entry .tag", both)
    daemon.stop()
    shows(browser.open_own("history/history.html"), ".state h2", ["The daemon is not running"])
