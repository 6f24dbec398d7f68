"""Reading a report beside its scorecard."""

import csv
import io
import json

import pypdf
import pytest

from daemons import wait_for
from pdfs import Sheet, Text, make_pdf
from report_screen import ACCIDENT, PLEDGE, ROUTINE, SPECIFIC, VAGUE, Screen, short_report

# The edges of the ink in a page's picture, of its marks and of its selectable text, as fractions of the page on screen.
EDGES = """(number) => {
  const sheet = document.querySelector(`[data-page='${number}']`);
  const picture = sheet.querySelector("img");
  const { naturalWidth: width, naturalHeight: height } = picture;
  const canvas = new OffscreenCanvas(width, height).getContext("2d");
  canvas.drawImage(picture, 0, 0);
  const { data } = canvas.getImageData(0, 0, width, height);
  const ink = [1, 1, 0, 0];
  for (let at = 0; at < width * height; at++) {
    if (data[4 * at] > 128) continue;
    const [x, y] = [(at % width) / width, Math.floor(at / width) / height];
    ink.splice(0, 4, Math.min(ink[0], x), Math.min(ink[1], y), Math.max(ink[2], x), Math.max(ink[3], y));
  }
  const page = picture.getBoundingClientRect();
  const edges = (css) => {
    const { left, top, right, bottom } = sheet.querySelector(css).getBoundingClientRect();
    return [[left, top], [right, bottom]].flatMap(([x, y]) => [(x - page.x) / page.width, (y - page.y) / page.height]);
  };
  return { ink, mark: edges(".mark"), text: edges(".text-layer span"), width: page.width };
}"""
IS_CHOSEN_IN_VIEW = """() => {
  const view = document.querySelector(".reader").getBoundingClientRect();
  const mark = document.querySelector(".reader [aria-current=true]")?.getBoundingClientRect();
  return Boolean(mark) && mark.top >= view.top && mark.bottom <= view.bottom;
}"""
CHOSEN = ".panel:not([inert]) .claim[aria-current=true] blockquote"


@pytest.fixture
def screen(browser, tmp_path):
    screen = Screen(browser, tmp_path).choose(short_report()).scored()
    screen.drawn(1)
    return screen


def test_marks_and_selectable_text_lie_on_the_ink_at_any_zoom_and_rotation(browser, tmp_path):
    turns = (0, 90, 180, 270)
    sheets = [Sheet([Text(VAGUE, x=90 + turn / 3, y=200 + turn)], rotate=turn, margin=turn / 5) for turn in turns]
    screen = Screen(browser, tmp_path).choose(make_pdf(*sheets)).scored()
    screen.drawn(1)
    widths = set()
    for page, zoom in enumerate("0++-", start=1):
        screen.tab.press("n")
        screen.tab.press(zoom)
        screen.drawn(page)
        screen.text(f"[data-page='{page}'] .text-layer", VAGUE)
        found = screen.run(EDGES, page)
        assert found["mark"] == pytest.approx(found["ink"], abs=0.01)
        assert found["text"] == pytest.approx(found["ink"], abs=0.01)
        widths.add(round(found["width"]))
    assert len(widths) == 3


def test_the_keys_walk_through_the_claims_that_pass_the_filter(screen):
    for key, claim in zip("nnnnp", (VAGUE, SPECIFIC, PLEDGE, VAGUE, PLEDGE), strict=True):
        screen.tab.press(key)
        assert screen.texts(CHOSEN) == [claim]
        assert screen.run(IS_CHOSEN_IN_VIEW)
    screen.click(".chip", "Checkable")
    screen.tab.press("p")
    assert screen.texts(CHOSEN) == [SPECIFIC]


def test_clicking_a_mark_opens_its_card(screen):
    screen.click(".text-layer span", VAGUE)
    assert screen.texts(CHOSEN) == [VAGUE]
    assert screen.text(".position").startswith("Claim 1 of")


def test_a_long_report_fills_only_the_pages_in_view_and_keeps_its_place(browser, tmp_path):
    screen = Screen(browser, tmp_path).choose(make_pdf(*[ROUTINE] * 1499, [VAGUE])).scored()
    screen.drawn(1)
    screen.enter(".page-number", "1200")
    screen.drawn(1200)
    assert len(screen.texts(".sheet img")) <= 8
    screen.click("[aria-label^='Zoom in']")
    screen.click("[aria-label^='Zoom in']")
    assert screen.page_number() == 1200
    screen.click("[aria-label^='Next claim']")
    screen.drawn(1500)
    assert screen.run(IS_CHOSEN_IN_VIEW)


def test_every_count_on_the_scorecard_opens_that_many_sentences(screen):
    counted = screen.run("""() => [...document.querySelectorAll("#scorecard :is(.bar, .cell):enabled")].map((lead) => {
      lead.click();
      const listed = document.querySelectorAll(".drilled .claim").length;
      document.querySelector(".drilled .back").click();
      return [Number((lead.querySelector(".value") ?? lead).textContent), listed];
    })""")
    assert len(counted) >= 5
    assert all(shown == listed for shown, listed in counted)


def test_a_chart_leads_to_the_page_and_escape_leads_back(screen):
    screen.click(".columns [aria-label^='Claims, page 4']")
    assert screen.texts(CHOSEN) == [SPECIFIC]
    assert screen.page_number() == 4
    screen.tab.press("Escape")
    screen.tab.press("ArrowRight")
    assert screen.run("() => document.activeElement.ariaLabel").startswith("Claims, page 5")


def test_search_ranking_pledges_and_the_sdg_index_lead_to_sentences(screen):
    screen.press("Evidence")
    screen.enter("[type=search]", "fatal injuries at work")
    screen.text("#evidence .claim", "Similarity")
    assert screen.texts("#evidence blockquote")[0] == ACCIDENT
    screen.run("() => { document.querySelector('[aria-label=Topic]').value = 'human_capital'; }")
    screen.press("Rank")
    screen.text("#evidence .claim", "Confidence")
    screen.click("#evidence blockquote button", ACCIDENT)
    assert screen.page_number() == 2

    screen.press("Pledges")
    assert "2040" in screen.text(".timeline h3")
    screen.click(".pledge button")
    assert screen.page_number() == 5

    screen.press("SDGs")
    screen.press("Work out the index")
    assert "keywords only" in screen.text(".goal summary", "17.")
    assert len(screen.texts(".goal")) == 17


def test_a_review_changes_the_score_and_the_marks_and_is_kept(browser, daemon, screen, tmp_path):
    before = screen.text(".risk-score")
    screen.tab.press("n")
    screen.click("#claims summary")
    screen.click("#claims [name=not-a-claim]")
    screen.text("#claims .tag", "Not a claim")
    assert screen.run("() => document.activeElement.name") == "not-a-claim"
    assert screen.text(".risk-score") != before
    assert screen.texts("[data-page='1'] .mark.flagged") == []
    [entry] = daemon.get("/v1/history")["entries"]
    reopened = Screen(browser, tmp_path, id=entry["id"], claim=0)
    assert VAGUE in reopened.text(".claim[aria-current=true][data-review=not-a-claim]")


def test_each_export_is_a_file_of_its_kind(browser, screen):
    files = {}
    for format in ("claims-csv", "csv", "json", "html", "pdf"):
        screen.press("Export")
        files[format] = browser.downloaded(lambda format=format: screen.click(f".menu [name={format}]"))
    assert files["pdf"].name == "Larkfield Sustainability Report 2024 (marked).pdf"
    assert pypdf.PdfReader(io.BytesIO(files["pdf"].read_bytes())).pages[0].annotations
    assert json.loads(files["json"].read_bytes())["page_count"] == 5
    assert "Greenwashing risk" in files["html"].read_text(encoding="utf-8")
    rows = {
        format: list(csv.DictReader(files[format].read_text("utf-8-sig").splitlines()))
        for format in ("csv", "claims-csv")
    }
    assert [row["text"] for row in rows["claims-csv"]] == [VAGUE, SPECIFIC, PLEDGE]
    assert ACCIDENT in [row["text"] for row in rows["csv"]]


def test_a_page_that_was_not_read_is_never_shown_as_clean(browser, tmp_path):
    russian = "Наша компания каждый год сокращает выбросы и бережно относится к окружающей среде."
    screen = Screen(browser, tmp_path).choose(make_pdf(ROUTINE, russian)).scored()
    assert "Not read" in screen.text("#scorecard .notice")
    assert "No greenwashing risk can be given" in screen.text("#scorecard section")
    assert "not read" in screen.text("[data-page='2'] .unread")
    assert screen.texts("[data-page='1'] .unread") == []


def test_a_web_page_gets_the_scorecard_beside_its_sentences_and_stays_text(browser, daemon, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    texts = [f"Lot {number} is sold by the metre {markup}." for number in range(300)] + [VAGUE]
    blocks = [{"id": id, "position": id, "runs": [{"text": text}]} for id, text in enumerate(texts)]
    visit = daemon.post(
        "/v1/visits", json={"url": "https://shop.example/", "title": markup, "blocks": blocks, "complete": True}
    )
    screen = Screen(browser, tmp_path, id=visit["id"]).scored()
    assert screen.text("h1") == markup
    assert screen.texts("main img") == []
    screen.tab.press("n")
    wait_for(lambda: screen.run(IS_CHOSEN_IN_VIEW), 20)
    assert screen.texts(".prose .mark.flagged") == [VAGUE]
    assert len(screen.texts(".prose p")) == 301

    daemon.request("DELETE", f"/v1/visits/{visit['id']}")
    saved = Screen(browser, tmp_path, id=visit["saved_as"]).scored()
    assert "sentences not kept" in saved.text(".prose .gap")
    assert saved.texts(".prose .mark") == [VAGUE]
