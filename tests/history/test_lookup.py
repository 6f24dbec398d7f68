import json
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenlens.folding import find_terms, fold, search_terms
from greenlens.records.history import Lookup
from histories import GENERIC, NEUTRAL, PLAIN, RECYCLED, WIND, look_up, save, titles, visit
from pdfs import make_pdf


@pytest.fixture
def shelf(services):
    save(
        services,
        [NEUTRAL, GENERIC],
        title="Skylark Air",
        url="https://www.air.example/a",
        read_at="2026-03-10T12:00:00Z",
    )
    save(
        services, [RECYCLED, WIND], title="L'Oréal Søl", url="https://shop.sol.example/", read_at="2026-05-10T12:00:00Z"
    )
    save(services, ["Unser Versand ist klimaneutral und schont die Umwelt."], title="Größe", url="https://de.example/")
    save(
        services,
        ["当社の製品は再生プラスチックを使用し、環境にやさしい製品です。"],
        title="日本",
        url="https://jp.example/",
    )


@pytest.mark.usefixtures("shelf")
def test_words_are_found_whatever_their_case_accents_or_punctuation(client):
    expected = {
        "ECO-FRIENDLY": ["Skylark Air"],
        "eco friendly!": ["Skylark Air"],
        "skylark neutral": ["Skylark Air"],
        "neutral": ["Größe", "Skylark Air"],
        '"carbon neutral"': ["Skylark Air"],
        '"neutral carbon"': [],
        "loreal sol": ["L'Oréal Søl"],
        unicodedata.normalize("NFD", "L’ORÉAL"): ["L'Oréal Søl"],
        "grosse": ["Größe"],
        "80%": ["L'Oréal Søl"],
        "80 %": ["L'Oréal Søl"],
        "8": [],
        "再生": ["日本"],
        "環": ["日本"],
        "生再": [],
        "skylark bottles": [],
        '"': [],
        "NEAR(a b) OR * ^ \0 ' --": [],
    }
    assert {words: titles(client, q=words) for words in expected} == expected
    assert len(titles(client)) == 4


@pytest.mark.usefixtures("shelf")
def test_filters_narrow_the_list(client):
    assert titles(client, site="https://air.example/elsewhere") == ["Skylark Air"]
    assert titles(client, site="sol.example") == ["L'Oréal Søl"]
    assert titles(client, site="ol.example") == []
    assert titles(client, since="2026-03-09", until="2026-03-11") == ["Skylark Air"]
    assert titles(client, since="2026-05-10T00:00Z", until="2026-06-01") == ["L'Oréal Søl"]
    assert titles(client, q="jackets", finding="generic") == ["Skylark Air"]
    assert titles(client, q="flight", finding="generic") == []
    assert titles(client, q="bottles", verdict="checkable") == ["L'Oréal Søl"]
    assert titles(client, q="bottles", verdict="flagged") == []
    assert [hit["text"] for hit in look_up(client, shade="dark_green", sdg=7)[0]["hits"]] == [WIND]


@pytest.mark.parametrize("query", ["since=soon", "since=2026-02-01&until=2026-01-01", "sdg=18", "site=/", "limit=0"])
def test_a_bad_filter_is_refused(client, query):
    assert client.get(f"/v1/history?{query}").json["error"]["code"] == "bad-request"


@pytest.mark.usefixtures("shelf")
def test_results_come_in_pages(client):
    first, second = (client.get(f"/v1/history?limit=3&offset={offset}").json for offset in (0, 3))
    assert first["total"] == 4
    assert [*first["entries"], *second["entries"]] == look_up(client)


@pytest.mark.usefixtures("shelf")
def test_meaning_crosses_languages_and_heeds_filters(client):
    best = look_up(client, q="Flaschen aus recyceltem Kunststoff", by="meaning")[0]
    assert best["hits"][0]["text"] == RECYCLED
    flagged = look_up(client, q="Flaschen aus recyceltem Kunststoff", by="meaning", verdict="flagged")
    assert all(hit["verdict"] == "flagged" for entry in flagged for hit in entry["hits"])
    assert titles(client, q="vols neutres en carbone", by="meaning", site="air.example") == ["Skylark Air"]


def test_another_models_documents_are_indexed_anew_and_left_as_saved(client, services):
    saved = save(services, [RECYCLED], model="older")
    before = services.store.report(saved)
    assert client.get("/v1/history?q=recycled+bottles&by=meaning").json == {"entries": [], "total": 0, "unindexed": 1}
    assert client.post("/v1/history/index").json == {"unindexed": 0}
    assert [entry["id"] for entry in look_up(client, q="recycled bottles", by="meaning")] == [saved]
    assert services.store.report(saved) == before


def test_a_hit_opens_the_saved_pdf_at_its_sentence(client, services):
    pdf = make_pdf(PLAIN[0], [PLAIN[1], RECYCLED])
    save(services, pdf)
    (entry,) = look_up(client, q="recycled")
    (hit,) = entry["hits"]
    assert (hit["page"], [hit["text"][start:end] for start, end in hit["marks"]]) == (2, ["recycled"])
    assert client.get(f"/v1/reports/{entry['id']}").json["sentences"][hit["index"]]["text"] == RECYCLED
    assert client.get(f"/v1/reports/{entry['id']}/pages/2/image").status_code == 200
    assert client.get(f"/v1/history/documents/{entry['id']}/pdf").data == pdf


def test_the_command_prints_an_entry_a_line_and_no_control_characters(services, run_cli):
    save(services, [RECYCLED], title="Bottles\x1b[2J")
    save(services, [NEUTRAL], title="Flights", url="https://air.example/")
    assert len(run_cli("history", "--json").stdout.splitlines()) == 2
    assert json.loads(run_cli("history", "carbon", "neutral", "--json").stdout)["title"] == "Flights"
    assert (
        json.loads(run_cli("history", "--meaning", "--limit", 1, "--json", "klimaneutral fliegen").stdout)["title"]
        == "Flights"
    )
    shown = run_cli("history", "bottles").stdout
    assert RECYCLED in shown and "\x1b" not in shown
    refused = run_cli("history", "--finding", "nonsense")
    assert refused.returncode and len(refused.stderr.splitlines()) == 1


def test_looking_up_words_loads_neither_numpy_nor_the_model(client):
    visit(client, [RECYCLED])
    command = [sys.executable, "-X", "importtime", "-m", "greenlens", "history", "bottles"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert RECYCLED in result.stdout
    assert "numpy" not in result.stderr and "onnxruntime" not in result.stderr


@given(st.text())
def test_any_text_is_a_valid_search(services, text):
    assert services.store.search(Lookup(q=text)).total == 0


@given(st.text())
def test_a_text_holds_its_own_words_and_their_marks_are_in_order(text):
    terms = search_terms(text.replace('"', " ").replace("“", " ").replace("„", " "))
    assert all(term in fold(text) for term in terms)
    edges = [edge for span in find_terms(text, terms) for edge in span]
    assert edges == sorted(set(edges)) and all(0 <= edge <= len(text) for edge in edges)
    assert bool(edges) == bool(terms)
