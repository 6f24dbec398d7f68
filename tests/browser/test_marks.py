import json
from pathlib import Path

import pytest

from browsers import OTHER_HOST
from daemons import wait_for
from live_pages import eventually, marks

ROOT = Path(__file__).parent.parent.parent
CASES = [json.loads(line) for line in (ROOT / "tests" / "cases.jsonl").read_bytes().splitlines()]
VAGUE = "Our jacket is eco-friendly."
EXACT = "The shell is made from 80% recycled polyester."
LATER = "All our shops run on 100% wind power."
APART = "<h2>Care</h2><p>Wash it cold.</p><h2>Fabric</h2>"  # or the figure beside it would cure the vague claim
ADD = "(html) => document.body.insertAdjacentHTML('beforeend', html)"


def claims(reader, tab):
    return json.loads(reader.state(tab)["visit"])["report"]["sentences"]


def blocks_by_text(reader, tab):
    """A block keeps its id for as long as it is not sent again."""
    return {claim["text"]: claim["block"] for claim in claims(reader, tab)}


@pytest.mark.parametrize("case", [case for case in CASES if case["suffix"] == ".html"], ids=lambda case: case["id"])
def test_case_on_a_live_page(reader, case):
    tab = reader.check(case["content"].encode(case["encoding"]))
    found = [claim["text"] for claim in claims(reader, tab)]
    assert set(case["claims"]) <= set(found)
    assert not [text for text in found for words in case["absent"] if words in text]
    assert len(marks(tab)) == len(found)


def test_marks_sit_on_exactly_the_claim_and_a_second_press_clears_them(reader):
    body = f"<p>Hi 👩🏽‍🌾🎉 there! Our <b>jacket</b> is <i>eco</i>-friendly. It zips.</p>{APART}<p>\n  {EXACT}\n</p>"
    tab = reader.open(body, headers={"Content-Security-Policy": "default-src 'none'"})
    before = tab.evaluate("() => document.documentElement.outerHTML")
    reader.browser.press_button(tab)
    eventually(lambda: (marks(tab, "flagged"), marks(tab, "checkable")), ([VAGUE], [EXACT]))
    assert tab.evaluate("() => document.documentElement.outerHTML") == before
    eventually(lambda: reader.badge(tab), "2")
    reader.browser.press_button(tab)
    eventually(lambda: (marks(tab), reader.badge(tab)), ([], ""))


def test_shadow_roots_and_frames(reader):
    frames = "".join(f"<iframe src={reader.serve(LATER, host=host)}></iframe>" for host in ("127.0.0.1", OTHER_HOST))
    shadow = f"<div><template shadowrootmode=open><p>{VAGUE}</p><p><slot></slot></p></template>{EXACT}</div>"
    tab = reader.check(shadow + frames)
    assert marks(tab) == sorted([VAGUE, EXACT, LATER])
    assert tab.evaluate("() => document.querySelector('div').shadowRoot.adoptedStyleSheets.length") == 1
    assert json.loads(reader.state(tab)["visit"])["report"]["unread"][0]["reason"] == "frame"


def test_fields_and_editable_areas_are_never_read(reader):
    fields = f"<textarea>{VAGUE}</textarea><input value='{VAGUE}'><div contenteditable><p>{VAGUE}</p></div>"
    assert [claim["text"] for claim in claims(reader, reader.check(f"{fields}<p>{EXACT}"))] == [EXACT]


def test_alt_text_and_closed_sections_are_listed_and_an_opened_one_is_sent_alone(reader):
    tab = reader.check(f"<p>{VAGUE}</p><details><summary>More</summary><p>{EXACT}</details><img alt='{LATER}'>")
    assert [claim.get("tucked") for claim in claims(reader, tab)] == [None, "collapsed", "alt"]
    before = blocks_by_text(reader, tab)
    tab.click("summary")
    eventually(lambda: [claim.get("tucked") for claim in claims(reader, tab)], [None, None, "alt"])
    assert blocks_by_text(reader, tab)[VAGUE] == before[VAGUE]


def test_later_content_is_checked_in_page_order_and_changed_text_loses_its_mark(reader):
    tab = reader.check(f"<p id=a>{VAGUE}</p><p>{EXACT}</p>")
    before = blocks_by_text(reader, tab)
    tab.evaluate("(text) => document.querySelector('#a').insertAdjacentHTML('afterend', `<p>${text}`)", LATER)
    eventually(lambda: list(blocks_by_text(reader, tab)), [VAGUE, LATER, EXACT])
    assert before.items() <= blocks_by_text(reader, tab).items()
    tab.evaluate("() => document.querySelector('#a').firstChild.replaceData(14, 12, 'blue and yellow')")
    eventually(lambda: (marks(tab), reader.badge(tab)), (sorted([LATER, EXACT]), "2"))


def test_a_change_of_route_is_another_page_in_history(reader):
    tab = reader.check(f"<main><p>{VAGUE}</p></main><footer>{LATER}</footer>")
    before = blocks_by_text(reader, tab)
    route = "(text) => { history.pushState({}, '', '/next'); document.querySelector('main').textContent = text; }"
    tab.evaluate(route, EXACT)
    eventually(lambda: marks(tab), sorted([EXACT, LATER]))
    reader.settled(tab)
    assert blocks_by_text(reader, tab)[LATER] == before[LATER]
    saved = reader.daemon.get(f"/v1/history/documents/{json.loads(reader.state(tab)['visit'])['saved_as']}")
    assert "/next" in json.dumps(saved)


def test_a_react_page_keeps_working(reader):
    builds = [ROOT / "node_modules" / name / "umd" / f"{name}.production.min.js" for name in ("react", "react-dom")]
    if not builds[0].exists():
        pytest.skip("React is missing: run `npm ci`")
    script = {"Content-Type": "text/javascript"}
    tab = reader.open(
        "<div id=app></div>"
        + "".join(f"<script src={reader.serve(path.read_bytes(), headers=script)}></script>" for path in builds)
        + """<script>
        const e = React.createElement;
        function App() {
          const [share, set] = React.useState(50);
          return e("div", null, e("p", null, "The shell is made from ", share, "% recycled polyester."),
            e("button", {onClick: () => set(share + 30)}, "More"));
        }
        ReactDOM.createRoot(document.querySelector("#app")).render(e(App));
        </script>"""
    )
    reader.browser.press_button(tab)
    eventually(lambda: marks(tab), [EXACT.replace("80", "50")])
    tab.click("button")
    eventually(lambda: marks(tab), [EXACT])


def test_the_viewport_is_marked_first(reader):
    filler = "".join(f"<p>Order {n} was packed on a Tuesday and left the depot by noon.</p>" for n in range(3000))
    tab = reader.open(f"<p>{VAGUE}</p>{filler}<p>{EXACT}</p>")
    tab.evaluate("() => scrollTo(0, document.body.scrollHeight)")
    reader.browser.press_button(tab)
    assert wait_for(lambda: marks(tab)) == [EXACT]
    eventually(lambda: marks(tab), [VAGUE, EXACT])


def test_deep_nesting_lone_surrogates_and_a_page_that_never_stops(reader):
    tab = reader.open("<p id=clock></p><div id=deep hidden role=tabpanel></div>")
    tab.evaluate(
        """(vague, exact) => {
          let inner = document.querySelector("#deep");
          for (let n = 0; n < 10000; n++) inner = inner.appendChild(document.createElement("div"));
          inner.append(exact);
          document.body.append("Half an emoji \\ud83c here. " + vague);
          setInterval(() => { document.querySelector("#clock").textContent = "The time is " + Date.now(); }, 20);
        }""",
        VAGUE,
        EXACT,
    )
    reader.browser.press_button(tab)
    eventually(lambda: marks(tab), [VAGUE, EXACT])
    tab.evaluate(ADD, f"<p>{LATER}")
    eventually(lambda: marks(tab), [LATER, VAGUE, EXACT])


def test_only_the_selection_is_checked_and_it_is_not_kept(reader):
    tab = reader.open(f"<p>It zips. {VAGUE} {EXACT}</p>")
    select = """(length) => {
      const text = document.querySelector("p").firstChild;
      getSelection().setBaseAndExtent(text, 9, text, 9 + length);
    }"""
    tab.evaluate(select, len(VAGUE))
    reader.browser.choose_menu(tab, {"menuItemId": "selection", "selectionText": VAGUE, "frameId": 0})
    eventually(lambda: marks(tab), [VAGUE])
    assert json.loads(reader.state(tab)["visit"])["saved_as"] is None


def test_a_mark_shows_its_card(reader):
    tab = reader.check(f"<p style='position: fixed; top: 50px; left: 50px; margin: 0; font-size: 20px'>{VAGUE}</p>")
    height = "() => document.querySelector('greenlens-card')?.offsetHeight ?? 0"
    tab.point(90, 62)
    small = wait_for(lambda: tab.evaluate(height))
    tab.point(92, 62, click=True)
    wait_for(lambda: tab.evaluate(height) > max(small, 200))
    tab.press("Escape")
    assert tab.evaluate(height) == 0


def test_a_restart_of_the_daemon_loses_nothing(reader):
    tab = reader.check(f"<p>{VAGUE}")
    reader.daemon.stop(kill=True)
    reader.daemon.start()
    tab.evaluate(ADD, f"<p>{EXACT}")
    eventually(lambda: marks(tab), [VAGUE, EXACT])


def test_a_stopped_service_worker_loses_nothing(reader):
    filler = "".join(f"<p>Parcel {n} waited at the depot until it was weighed on Friday.</p>" for n in range(2000))
    tab = reader.open(f"<p>{VAGUE}</p>{filler}<p>{EXACT}</p>")
    reader.browser.press_button(tab)
    wait_for(lambda: marks(tab))
    reader.browser.stop_background()
    eventually(lambda: marks(tab), [VAGUE, EXACT])


def test_a_tab_that_closes_or_leaves_before_its_answer_leaves_nothing_behind(reader):
    filler = "".join(f"<p>Crate {n} is made from recycled wood, which is kind to the planet.</p>" for n in range(1500))
    closing, leaving = reader.open(filler), reader.open(filler)
    for tab in (closing, leaving):
        reader.browser.press_button(tab)
        wait_for(lambda tab=tab: marks(tab))
    reader.close(closing)
    leaving.evaluate("(url) => { location.href = url; }", reader.serve("<p>Nothing here"))
    eventually(lambda: (reader.state(leaving), reader.badge(leaving)), ({}, ""))
    assert (marks(leaving), marks(reader.check(f"<p>{VAGUE}"))) == ([], [VAGUE])
