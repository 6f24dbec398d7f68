from contextlib import closing

import pytest

from greenlens.infer.cache import Cache
from greenlens.records.report import fingerprint
from greenlens.store import Store


def texts(response):
    return [hit["text"] for hit in response.json["hits"]]


def test_ranking_gives_the_sentences_that_the_scorecard_counts_most_confident_first(client, upload):
    url = f"/v1/reports/{upload()}"

    ranked = client.get(f"{url}/ranking?type=human_capital&sentiment=negative").json
    first = client.get(f"{url}/ranking?type=human_capital&sentiment=negative&limit=1").json

    counted = client.get(url).json["scores"]["scorecard"]["types"][2]["negative"]
    assert sorted(hit["index"] for hit in ranked["hits"]) == counted
    assert ranked["hits"][0]["score"] >= ranked["hits"][1]["score"]
    assert first == {"hits": ranked["hits"][:1], "total": 2}


def test_search_finds_meaning_across_languages_and_exact_terms(client, upload):
    url = f"/v1/reports/{upload()}/search"

    assert set(texts(client.get(f"{url}?q=tödliche Arbeitsunfälle"))[:2]) == {
        "Two of our employees were killed in accidents at work.",
        "Several workers were injured when a machine failed.",
    }
    assert "Tier 3" in texts(client.get(f"{url}?q=tier 3"))[0]
    assert texts(client.get(f"{url}?q=Saturn's rings")) == texts(client.get(f"{url}?q= ")) == []


@pytest.mark.xfail(reason="a known weakness: see models/README.md")
def test_search_across_languages_tells_deaths_from_injuries(client, upload):
    assert "killed" in texts(client.get(f"/v1/reports/{upload()}/search?q=tödliche Arbeitsunfälle"))[0]


def test_queries_and_key_phrases_stay_out_of_the_cache(client, upload, home, model):
    url = f"/v1/reports/{upload()}"

    assert client.get(f"{url}/search?q=secret merger").status_code == 200
    assert len(client.get(f"{url}/sdg-index").json["goals"]) == 17

    sentence = "Our packaging is biodegradable."
    with closing(Cache(home)) as cache:
        cached = cache.get([fingerprint(text) for text in ("secret merger", "emissions", sentence)], model.version)
    assert list(cached) == [fingerprint(sentence)]


def test_an_edit_of_company_and_year_is_kept_and_outlives_scoring_again(client, upload, home):
    id = upload()
    [guessed] = client.post("/v1/batch", json={"ids": [id]}).json["rows"]
    assert (guessed["company"], guessed["year"], guessed["edited"]) == ("Brindle", 2023, False)

    row = client.put(f"/v1/reports/{id}/identity", json={"company": " Brindle & Sons ", "year": None}).json

    assert (row["company"], row["year"], row["edited"]) == ("Brindle & Sons", None, True)
    assert client.post("/v1/batch", json={"ids": [upload(again=1)]}).json["rows"][0]["company"] == "Brindle & Sons"
    with closing(Store(home)) as store:
        assert store.reviewed(store.report(id)).scores.scorecard.identity.company == "Brindle & Sons"


@pytest.mark.parametrize("how", [{"private": 1}, {"password": "secret"}])
def test_an_edit_is_refused_for_a_document_that_is_not_kept(client, upload, how):
    answer = client.put(f"/v1/reports/{upload(**how)}/identity", json={"company": "Brindle", "year": 2020})

    assert answer.json["error"]["code"] == "forbidden"


def test_a_batch_names_what_is_missing(client, upload):
    id = upload()

    table = client.post("/v1/batch", json={"ids": ["gone", id]}).json

    assert ([row["id"] for row in table["rows"]], table["missing"]) == ([id], ["gone"])
    assert client.post("/v1/batch/csv", json={"ids": ["gone", id]}).status_code == 404


def test_bad_input_is_refused_with_its_cause(client, upload):
    url = f"/v1/reports/{upload()}"
    answers = {
        "type": client.get(f"{url}/ranking?type=moral&sentiment=negative"),
        "limit": client.get(f"{url}/search?q=water&limit=0"),
        "docx": client.get(f"{url}/export?format=docx"),
        "year": client.put(f"{url}/identity", json={"company": "Brindle", "year": 23}),
        "ids": client.post("/v1/batch", json={"ids": "all"}),
        "Only a PDF": client.get(f"/v1/reports/{upload(b'Plain words.', name='a.txt')}/export?format=pdf"),
    }

    for cause, answer in answers.items():
        assert answer.status_code == 400
        assert cause in answer.json["error"]["message"]
