import sqlite3
from contextlib import closing

import pytest

from greenlens.records.report import fingerprint
from histories import GENERIC, NEUTRAL, PLAIN, PNG, RECYCLED, files_holding, look_up, rows, save, scroll, titles, visit
from pdfs import make_pdf

CLAIM = "Our xqzjvk bottles are made with 80% recycled plastic."
UNKEPT = "Signed in as Quillfeather."


def indexed_triples(home):
    with closing(sqlite3.connect(home / "history.db")) as db:
        db.execute("CREATE VIRTUAL TABLE temp.terms USING fts5vocab(main, words, row)")
        return {term for (term,) in db.execute("SELECT term FROM terms")}


def cached(home):
    return {name for (name,) in rows(home / "cache.db", "SELECT sentence FROM outputs")}


@pytest.mark.parametrize("scope", ["id", "site", "period", "everything"])
def test_what_is_deleted_is_gone_from_every_file(client, services, home, scope):
    def others(numbers):
        for number in numbers:
            save(services, [GENERIC, NEUTRAL], url=f"https://stays.example/{number}", read_at="2020-01-01T12:00:00Z")

    others(range(20))
    pdf = make_pdf(CLAIM)
    seen = visit(client, [UNKEPT, *PLAIN, CLAIM], "https://doomed.example/wombatpath", "Wombat title")
    key = seen["report"]["sentences"][0]["key"]
    client.put(f"/v1/reports/{seen['id']}/reviews/{key}", json={"status": "done", "note": "Wombat note"})
    client.post(f"/v1/reports/{seen['id']}/keep", json={"screenshot": PNG})
    scroll(client, seen, [RECYCLED])
    report = save(services, pdf, url="https://cdn.doomed.example/r.pdf")
    client.put(f"/v1/reports/{report}/identity", json={"company": "Wombat Ltd", "year": 2025})
    others(range(20, 40))
    traces = ["xqzjvk", "wombat", "doomed.example", "quillfeather", pdf, b"\x89PNG", fingerprint(UNKEPT)]
    assert all(files_holding(home, trace) for trace in traces) and "qzj" in indexed_triples(home)

    queries = {
        "id": [f"id={seen['id']}", f"id={report}"],
        "site": ["site=doomed.example"],
        "period": ["since=2021-01-01"],
        "everything": ["everything=1"],
    }
    assert all(client.delete(f"/v1/history?{query}").status_code == 200 for query in queries[scope])

    assert files_holding(home, *traces, "qzj") == []
    assert not indexed_triples(home) & {"xqz", "qzj", "jvk", "wom"}
    assert not cached(home) & {fingerprint(text) for text in (UNKEPT, CLAIM, RECYCLED)}
    assert len(look_up(client, q="jackets")) == services.store.check().documents == (0 if scope == "everything" else 40)


def test_a_tab_still_open_does_not_bring_a_deleted_page_back(client, home):
    seen = visit(client, [CLAIM])
    client.delete(f"/v1/history?id={seen['id']}")
    assert scroll(client, seen, [GENERIC])["saved_as"] is None
    assert not files_holding(home, "xqzjvk")
    assert client.post(f"/v1/reports/{seen['id']}/save").json["saved_as"]


def test_nor_does_it_when_the_daemon_has_forgotten_the_visit(client):
    seen = visit(client, [CLAIM])
    client.delete(f"/v1/history?id={seen['id']}")
    client.delete(f"/v1/visits/{seen['id']}")
    assert visit(client, [CLAIM], continues=seen["id"])["saved_as"] is None


def test_a_later_version_holds_no_words_of_a_deleted_one(client, services, home):
    first = save(services, [GENERIC, CLAIM])
    second = save(services, [GENERIC])
    assert client.get(f"/v1/reports/{second}/changes").json["dropped"]
    client.delete(f"/v1/history?id={first}")
    assert not files_holding(home, "xqzjvk")
    assert client.get(f"/v1/reports/{second}/changes").json["since"] is None


def test_a_period_takes_its_checks_and_spares_a_page_also_read_outside_it(client, services, home):
    save(services, [CLAIM], url="https://shop.example/?utm_id=january", read_at="2026-01-10T12:00:00Z")
    save(services, [CLAIM], url="https://shop.example/", read_at="2026-03-10T12:00:00Z")
    assert client.delete("/v1/history?until=2026-02-01").json == {"documents": 0, "checks": 1}
    assert len(look_up(client, q="xqzjvk")) == 1
    assert not files_holding(home, "january", "2026-01-10")


def test_a_pdf_stays_while_another_document_has_it(client, services):
    pdf = make_pdf(CLAIM)
    first, second = save(services, pdf), save(services, pdf, url="file:///copy.pdf")
    client.delete(f"/v1/history?id={first}")
    assert services.store.pdf(second) == pdf


@pytest.mark.parametrize("query", ["", "site=", "since=", "id=", "sight=shop.example", "everything=1&site=a.example"])
def test_an_unclear_request_deletes_nothing(client, query):
    visit(client, [CLAIM])
    assert client.delete(f"/v1/history?{query}").status_code in (400, 404)
    assert titles(client) == ["Shop"]


def test_the_command_asks_first(client, run_cli):
    visit(client, [CLAIM])
    assert "Delete 1 document" in run_cli("forget", "--everything", input="n\n").stderr
    assert titles(client) == ["Shop"]
    assert run_cli("forget", "--site", "shop.example", "--yes").returncode == 0
    assert titles(client) == []
