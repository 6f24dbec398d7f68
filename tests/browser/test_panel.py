import json

from browsers import OTHER_HOST
from daemons import wait_for
from live_pages import eventually, marks, text_of
from pdfs import make_pdf

VAGUE = "Our jacket is eco-friendly."
EXACT = "The shell is made from 80% recycled polyester."
PLEDGE = "We will cut our emissions by 50% by 2030 against 2019."
QUOTES = "() => [...document.querySelectorAll('.claim blockquote')].map((quote) => quote.textContent)"


def says(tab, words):
    wait_for(lambda: words in text_of(tab), 60)


def test_the_panel_lists_filters_and_scrolls_to_claims(reader):
    tab = reader.check(
        f"<p>{VAGUE}</p><h2>Care</h2><p style='height: 5000px'>Wash it.</p>"
        f"<h2>Fabric</h2><p>{EXACT}</p><h2>Later</h2><p>{PLEDGE}</p>"
    )
    panel = reader.panel(tab)
    eventually(lambda: panel.evaluate(QUOTES), [VAGUE, EXACT, PLEDGE])
    assert "Rates the wording" in text_of(panel, ".risk")
    choose = """(value) => {
      Object.assign(document.querySelector(".filter select"), {value}).dispatchEvent(new Event("change"));
    }"""
    panel.evaluate(choose, "Checkable")
    assert panel.evaluate(QUOTES)[0] == EXACT
    panel.evaluate("() => document.querySelector('.claim blockquote button').focus()")
    panel.press("Enter")
    eventually(lambda: (marks(tab, "current"), tab.evaluate("() => scrollY > 4000")), ([EXACT], True))
    panel.click(".tabs button", 1)
    says(panel, "against 2019")
    assert "2030" in text_of(panel, ".timeline h3")


def test_a_review_takes_the_mark_away_and_survives_a_revisit(reader):
    tab = reader.check(f"<p>{VAGUE}</p>")
    panel = reader.panel(tab)
    panel.click(".claim summary")
    says(panel, "First and last seen")
    panel.fill("[name=note]", "Agreed with legal")
    panel.click("[name=ignored]")
    eventually(lambda: marks(tab), [])
    for status in ("idle", "done"):
        reader.browser.press_button(tab)
        eventually(lambda: reader.state(tab)["status"], status)
    says(panel, "Agreed with legal")
    assert marks(tab) == []


def test_the_panel_says_what_changed_and_keeps_evidence(reader):
    tab = reader.check(f"<p>{VAGUE}</p>")
    reader.browser.press_button(tab)
    eventually(lambda: marks(tab), [])
    tab.evaluate("(text) => document.body.append(text)", EXACT)
    reader.browser.press_button(tab)
    says(panel := reader.panel(tab), "1 added")
    panel.click(".tools button", 1)
    wait_for(lambda: reader.daemon.get("/v1/history/usage")["keepsakes"])


def test_page_text_enters_the_panel_only_as_text(reader):
    tab = reader.check("<p>Our &lt;img src=x id=planted&gt; jacket is eco-friendly and made from recycled polyester.")
    says(panel := reader.panel(tab), "<img src=x id=planted>")
    assert panel.evaluate("() => document.querySelectorAll('#planted').length") == 0


def test_each_state_has_its_own_words(reader):
    says(reader.panel(reader.open("<p>Not asked")), "Nothing is read until you ask")
    says(reader.panel(reader.check("<p>The shop opens at nine.")), "No green claims found")
    russian = reader.check("<p>Наша упаковка полностью перерабатывается.")
    says(panel := reader.panel(russian), "does not cover Russian")
    assert "No green claims" not in text_of(panel) and reader.badge(russian) == "?"

    known = {tab["id"] for tab in reader.tabs()}
    own = reader.open_own("draft/draft.html")
    own.id = next(tab["id"] for tab in reader.tabs() if tab["id"] not in known)
    reader.browser.press_button(own)
    says(reader.panel(own), "Extensions may not read this page")


def test_a_stopped_daemon_is_named_with_its_command_and_trying_again_works(reader):
    reader.daemon.stop()
    try:
        panel = reader.panel(tab := reader.check(f"<p>{VAGUE}"))
        says(panel, "greenlens serve")
    finally:
        reader.daemon.start()
    panel.click(".state > button")
    eventually(lambda: marks(tab), [VAGUE])


def test_a_wrong_token_another_version_and_pairing_by_hand(reader):
    def pair_with(port, token):
        reader.extension("(pairing) => chrome.storage.local.set({pairing})", {"port": port, "token": token})

    health = json.dumps({"name": "greenlens", "version": "9.0", "protocol": 99}).encode()
    reader.server.pages["/v1/health"] = (health, {})
    pair_with(reader.server.server_port, "any")
    says(reader.panel(reader.check(f"<p>{VAGUE}")), "The versions do not match")
    pair_with(reader.daemon.port, "wrong")
    says(reader.panel(reader.check(f"<p>{VAGUE}")), "greenlens pair")
    options = reader.open_own("options/options.html")
    says(options, "Not connected")
    options.fill("form input", f"{reader.daemon.port}:{reader.daemon.token}")
    options.press("Enter")
    says(options, "Connected. Your history")
    assert marks(reader.check(f"<p>{VAGUE}")) == [VAGUE]


def test_a_site_is_checked_unasked_only_once_the_user_turns_it_on(reader):
    granted = reader.extension("() => chrome.permissions.getAll()")["origins"]
    assert [origin for origin in granted if "extension" not in origin] == ["http://127.0.0.1/*"]
    panel = reader.panel(reader.check(f"<p>{VAGUE}"))
    with reader.browser.granting("https://127.0.0.1/*"):
        panel.click(".tools input")
    eventually(lambda: reader.extension("async () => (await chrome.storage.local.get('sites')).sites"), ["127.0.0.1"])
    elsewhere, here = reader.open(f"<p>{EXACT}", host=OTHER_HOST), reader.open(f"<p>{EXACT}")
    eventually(lambda: marks(here), [EXACT])
    assert marks(elsewhere) == []
    reader.extension("() => chrome.storage.local.set({sites: []})")


def test_a_draft_is_judged_as_it_is_edited_and_not_kept(reader):
    kept = reader.daemon.get("/v1/history/usage")["documents"]
    draft = reader.open_own("draft/draft.html")
    says(draft, "Nothing to check yet")
    for text, verdict in ((VAGUE, "flagged"), (EXACT, "checkable")):
        draft.fill("textarea", f"It zips. {text}")
        eventually(lambda verdict=verdict: text_of(draft, f".editor mark.{verdict}"), text)
        assert draft.evaluate(QUOTES) == [text]
    assert reader.daemon.get("/v1/history/usage")["documents"] == kept


def test_the_menus_lead_to_the_report_and_to_history(reader):
    link = reader.serve(make_pdf(EXACT, title="Shell report"), headers={"Content-Type": "application/pdf"})
    tab = reader.open("<p>Links")
    reader.browser.choose_menu(tab, {"menuItemId": "report", "linkUrl": link})
    wait_for(lambda: "Shell report" in json.dumps(reader.daemon.get("/v1/history?q=polyester")))
    reader.browser.choose_menu(tab, {"menuItemId": "lookup", "selectionText": "a & b"})
    views = "async () => (await chrome.runtime.getContexts({})).map((context) => context.documentUrl ?? '').join()"
    wait_for(lambda: "history.html?q=a+%26+b" in reader.extension(views))


def test_a_web_page_can_neither_call_the_daemon_read_the_token_nor_make_the_extension_fetch(reader):
    bait = reader.serve("Never asked for")
    tab = reader.check(f"<p>{VAGUE}")
    attempts = """async (daemon, token, origin, bait) => {
      const tried = (url, options) => fetch(url, options).then((answer) => answer.text(), () => "blocked");
      postMessage({kind: "update", id: null, start: {url: bait}, update: {}}, "*");
      const frame = Object.assign(document.createElement("iframe"), {src: `${origin}/report/report.html?url=${bait}`});
      document.body.append(frame);
      await tried(`${daemon}/v1/jobs`, {method: "POST", mode: "no-cors", body: "Planted text"});
      return [
        await tried(`${daemon}/v1/health`),
        await tried(`${daemon}/v1/history`, {headers: {Authorization: `Bearer ${token}`}}),
        await tried(`${origin}/pairing.json`),
        await tried(`${origin}/common/client.js`),
        String(globalThis.chrome?.runtime?.sendMessage),
      ];
    }"""
    jobs = reader.daemon.get("/v1/jobs")
    outcome = tab.evaluate(attempts, reader.daemon.url, reader.daemon.token, reader.browser.origin, bait)
    assert outcome == [*["blocked"] * 4, "undefined"]
    reader.check(f"<p>{EXACT}")  # time enough for anything that was set off
    assert reader.daemon.get("/v1/jobs") == jobs
    assert not [path for path in reader.server.asked if bait.endswith(path)]
