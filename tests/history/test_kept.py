"""What history keeps of each kind of reading, and what the user adds to it."""

import base64
import json
import os

import pytest

from daemons import wait_for
from histories import GENERIC, PLAIN, PNG, RECYCLED, files_holding, look_up, rows, scroll, visit
from pdfs import make_pdf

SECRET = "Signed in as Quillfeather Zebedee."
PAGE = [SECRET, PLAIN[0], PLAIN[1], RECYCLED, PLAIN[2], PLAIN[3], PLAIN[4], GENERIC]


def upload(client, pdf, query="", **headers):
    job = client.post(f"/v1/jobs?name=report.pdf&{query}", data=pdf, headers=headers).json
    return wait_for(lambda: (now := client.get(f"/v1/jobs/{job['id']}").json)["state"] == "done" and now)


def review(client, seen, text, status, note=""):
    key = next(claim["key"] for claim in seen["report"]["sentences"] if claim["text"] == text)
    path = f"/v1/reports/{seen['id']}/reviews/{key}"
    return client.put(path, json={"status": status, "note": note}) if status else client.delete(path)


def cached(home):
    return (home / "cache.db").exists() and rows(home / "cache.db", "SELECT * FROM outputs")


def test_a_page_keeps_its_claims_and_their_context_but_not_the_rest(client, services, home):
    kept = [sentence.text for sentence in services.store.report(visit(client, PAGE)["saved_as"]).sentences]
    assert {PLAIN[1], RECYCLED, PLAIN[2], GENERIC} <= set(kept)
    assert files_holding(home, "recycled plastic")
    assert not files_holding(home, "quillfeather")


def test_a_page_with_no_claims_is_kept_only_if_asked_about(client):
    assert visit(client, PLAIN, automatic=True)["saved_as"] is None
    assert look_up(client) == []
    assert visit(client, PLAIN)["saved_as"]
    assert visit(client, PAGE, "https://other.example/", automatic=True)["saved_as"]


def test_a_pdf_keeps_its_file_and_its_whole_result(client, services):
    pdf = make_pdf(PAGE)
    saved = upload(client, pdf)["saved_as"]
    assert services.store.pdf(saved) == pdf
    assert [sentence.text for sentence in services.store.report(saved).sentences] == PAGE


@pytest.mark.parametrize("kind", ["draft", "selection", "locked"])
def test_drafts_selections_and_locked_pdfs_are_kept_only_when_saved(client, home, kind):
    pdf = make_pdf(PAGE, password="sesame")
    read = (
        upload(client, pdf, **{"X-Greenlens-Password": "sesame"})
        if kind == "locked"
        else visit(client, PAGE, kind=kind)
    )
    assert look_up(client) == []
    assert not files_holding(home, "recycled plastic", pdf) and not cached(home)
    assert client.post(f"/v1/reports/{read['id']}/save").json["saved_as"]
    assert len(look_up(client, q="quillfeather")) == 1
    assert not files_holding(home, "sesame")


def test_private_reading_leaves_nothing_whatever_is_asked(client, home):
    seen, pdf = visit(client, PAGE, private=True), make_pdf(PAGE)
    upload(client, pdf, "private=1")
    refused = [
        review(client, seen, GENERIC, "done", "my note"),
        client.post(f"/v1/reports/{seen['id']}/keep", json={"screenshot": PNG}),
        client.post(f"/v1/reports/{seen['id']}/save"),
    ]
    assert [answer.status_code for answer in refused] == [403] * 3
    assert client.get(f"/v1/reports/{seen['id']}/changes").json["since"] is None
    assert not files_holding(home, "recycled", "shop.example", "my note", seen["id"], pdf) and not cached(home)


def test_nothing_is_saved_while_paused_nor_later_from_that_tab(client, home, run_cli):
    run_cli("pause")
    seen = visit(client, PAGE)
    assert client.get("/v1/history/usage").json["paused"]
    assert client.post(f"/v1/reports/{seen['id']}/keep", json={}).json["error"]["code"] == "paused"
    client.put("/v1/history/paused", json={"paused": False})
    assert scroll(client, seen, [PLAIN[0]])["saved_as"] is None
    assert not files_holding(home, "recycled", "shop.example")
    assert visit(client, PAGE)["saved_as"]
    assert "1 document" in run_cli("usage").stdout


def test_evidence_is_the_full_text_and_a_screenshot_as_they_were(client):
    seen = visit(client, PAGE)
    client.post(f"/v1/reports/{seen['id']}/keep", json={"screenshot": PNG})
    scroll(client, seen, ["This came later."])
    (kept,) = client.get(f"/v1/history/documents/{seen['id']}").json["keepsakes"]
    assert (kept["text"], kept["content_hash"]) == ("\n\n".join(PAGE), seen["report"]["content_hash"])
    assert client.get(f"/v1/history/screenshots/{kept['id']}").data == base64.b64decode(PNG.split(",")[1])


def test_evidence_needs_a_picture_and_the_live_page(client):
    seen = visit(client, PAGE)
    for screenshot in ("data:image/png;base64,PHN2Zz4=", "data:,é"):
        assert client.post(f"/v1/reports/{seen['id']}/keep", json={"screenshot": screenshot}).status_code == 400
    client.delete(f"/v1/visits/{seen['id']}")
    assert client.post(f"/v1/reports/{seen['id']}/keep", json={}).json["error"]["code"] == "not-live"


def test_a_review_lasts_until_the_claim_changes(client):
    def reviews(seen):
        return [claim["review"] for claim in seen["report"]["sentences"] if "review" in claim]

    review(client, visit(client, PAGE), GENERIC, "ignored", "Asked legal")
    assert reviews(visit(client, PAGE, "https://shop.example/green?utm_id=1")) == [
        {"status": "ignored", "note": "Asked legal"}
    ]
    assert reviews(visit(client, PAGE, "https://shop.example/other")) == []
    assert reviews(visit(client, [*PAGE[:-1], GENERIC.replace("jackets", "coats")])) == []
    assert (
        client.put(f"/v1/reports/{visit(client, PAGE)['id']}/reviews/nokey", json={"status": "done"}).status_code == 404
    )


def test_not_a_claim_leaves_the_score_and_exports_as_a_correction(client, run_cli):
    def risks():
        (entry,) = look_up(client)
        return entry["greenwashing_risk"], client.get(f"/v1/reports/{entry['id']}").json["scores"]["greenwashing_risk"]

    seen = visit(client, PAGE)
    review(client, seen, GENERIC, "not-a-claim")
    review(client, seen, RECYCLED, "done")
    scroll(client, seen, [])
    assert risks() == (0, 0)
    expected = [{"text": GENERIC, "lang": "en", "claim": False}, {"text": RECYCLED, "lang": "en", "claim": True}]
    for lines in (client.get("/v1/history/corrections").text, run_cli("corrections").stdout):
        assert [json.loads(line) for line in lines.splitlines()] == expected
    review(client, seen, GENERIC, None)
    assert risks() == (50, 50)


def test_reviewing_a_draft_does_not_store_its_text(client, home):
    review(client, visit(client, PAGE, None, kind="draft"), GENERIC, "done")
    assert "review" in visit(client, PAGE, None, kind="draft")["report"]["sentences"][-1]
    assert not files_holding(home, "jackets")


@pytest.mark.skipif(os.name != "posix", reason="Windows has no permission bits")
def test_every_file_is_its_owners_only(client, home):
    upload(client, make_pdf(PAGE))
    assert [path for path in home.rglob("*") if path.stat().st_mode & 0o077] == []
