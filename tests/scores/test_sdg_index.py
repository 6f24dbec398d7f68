import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import greenlens
from greenlens.infer.encoder import Encoder
from greenlens.judge.phrases import KEY_PHRASES, MOST_CANDIDATES, candidates, key_phrases
from greenlens.judge.sdg_index import KEYWORDS, band, passage_scores, sdg_index

WATER = (
    "Safe drinking water and sanitation now reach the villages near our plants, through new wells and pipes. "
    "We treat all wastewater before it returns to the river, and we test the quality of the water every week. "
    "Hygiene training and toilets with running water are offered wherever water is scarce. "
)


def test_the_formula_and_its_bands():
    scores = passage_scores(np.full(17, 0.8, np.float32), np.full(17, 0.4, np.float32))

    assert scores == pytest.approx([68] * 16 + [20], abs=1e-3)
    assert passage_scores(np.ones(17, np.float32), np.ones(17, np.float32))[16] == 50
    assert passage_scores(np.zeros(17, np.float32), -np.ones(17, np.float32)).min() == 0
    assert [band(n) for n in (9, 10, 29, 30, 59, 60)] == ["very low", "low", "low", "medium", "medium", "high"]


def test_a_near_copy_of_a_chosen_phrase_yields_to_a_different_one():
    phrases = np.array([[0.8, 0.6, 0], [0.79, 0.613, 0], [0.7, 0, 0.714]], np.float32)

    assert key_phrases(phrases, np.array([1, 0, 0], np.float32)) == [0, 2, 1]
    assert len(set(key_phrases(np.eye(30, dtype=np.float32), np.ones(30, np.float32)))) == KEY_PHRASES


def test_phrases_hold_no_stop_word_and_span_no_comma():
    [found] = candidates([("The solar panels, wind and 40 CO2 filters", "en")])

    assert set(found) == {"solar", "panels", "solar panels", "wind", "co2", "filters", "co2 filters"}


def test_chinese_phrases_do_not_cut_through_a_term():
    texts = ["降低温室气体浓度", "报告温室气体数据", "控制温室气体来源"]

    found = candidates([(text, "zh") for text in texts])[0]

    assert found[0] == "温室气体"
    assert "室气体" not in found


@given(
    st.lists(st.tuples(st.text("ab c-,2é水の能源的", max_size=200), st.sampled_from(["en", "zh", "ja"])), max_size=4)
)
def test_candidates_are_few_and_come_from_their_passage(passages):
    for (text, _), found in zip(passages, candidates(passages), strict=True):
        assert len(found) <= MOST_CANDIDATES
        assert all(phrase in " ".join(text.split()) for phrase in found)


def test_a_text_on_water_is_high_on_goal_6_whatever_its_length(model):
    report = greenlens.analyse_text(WATER * 8)

    index = sdg_index(report.sentences, Encoder(model))
    longer = sdg_index(greenlens.analyse_text(WATER * 40).sentences, Encoder(model))

    water = index.goals[5]
    assert water.band == "high"
    assert water == max(index.goals, key=lambda goal: goal.score)
    assert any("water" in phrase for phrase in water.phrases)
    assert water.passages[0].text == " ".join(report.sentences[i].text for i in water.passages[0].indexes)
    assert abs(longer.goals[5].score - water.score) <= 2
    assert not index.goals[4].passages
    assert [goal.goal for goal in index.goals if goal.keywords_only] == [17]


@pytest.mark.parametrize("repeats", [0, 1])
def test_too_few_passages_give_no_index(model, repeats):
    index = sdg_index(greenlens.analyse_text("Water. " + WATER * repeats).sentences, Encoder(model))

    assert {(goal.score, goal.band) for goal in index.goals} == {(None, None)}
    assert index.rule.startswith("Too few sentences")


def test_the_keywords_were_embedded_with_the_shipped_model(model):
    about = json.loads(KEYWORDS.with_suffix(".json").read_text(encoding="utf-8"))

    assert about["model"] == model.version, "run scripts/embed-keywords"


def test_the_command_prints_the_index(run_cli, tmp_path):
    path = tmp_path / "water.txt"
    path.write_text(WATER * 8, encoding="utf-8")

    printed = run_cli("scan", "--sdg-index", path).stdout.partition("SDG index")[2]

    assert printed.index("Clean water and sanitation") < printed.index("No poverty")
    assert "keywords only" in printed
