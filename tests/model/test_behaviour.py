"""What the shipped model does with the kinds of sentence that trip a small classifier up.

None of these sentences is a training row, which the last test checks.
"""

import numpy as np
import pytest

from training.files import OWN_DATA, read_records

NOT_CLAIMS = {
    "retraction": [
        "We have abandoned our pledge to reach net zero by 2035.",
        "The brewer quietly dropped its target of using only recycled glass.",
        "Wir haben unser Ziel, bis 2030 klimaneutral zu sein, aufgegeben.",
    ],
    "negation": ["The lid cannot be recycled yet.", "Our deliveries are not carbon neutral."],
    "private person": [
        "I take the train to see my parents so that my footprint stays small.",
        "My sister composts all her kitchen scraps.",
    ],
    "file name": ["organic-hemp-shirt-front.png", "eco_friendly_banner_v2.webp"],
    "menu": ["Home / About us / Sustainability", "Environment", "Nachhaltigkeit"],
    "recipe": [
        "3 tablespoons organic maple syrup",
        "Clams, scrubbed and taken out of their shells",
        "Die Form mit Backpapier auslegen, dann bleibt sie sauber.",
    ],
    "other sense": [
        "The new garbage collector needs 25% less memory.",
        "Create a clean environment before you run the installer.",
        "Scatter the green beans over the rice.",
        "The board aims for sustainable growth in earnings per share.",
    ],
}
CLAIMS = [
    "OUR CUTLERY BREAKS DOWN NATURALLY",
    "Kind to your skin and to the sea.",
    "Outer fabric: 80% recycled polyamide",
    "We never send anything to landfill.",
    "The ferry operator says that it will halve its emissions by 2032.",
    "Diese Zahnbürste schont die Umwelt.",
    "Nos bougies sont neutres en carbone.",
    "この洗剤は環境にやさしい成分でできています。",
    "我们的工厂全部使用可再生能源。",
]
CANCELLED = [
    "We called off the offshore wind project.",
    "The planned solar park will not be built.",
    "The company has shelved its electric bus programme.",
]
KINDS = {
    "Our climate neutral sandals have soles of recycled cork.": {"neutrality", "content"},
    "An eco-friendly mailer that is fully compostable.": {"generic", "disposal"},
    "Made with wind power from FSC-certified paper.": {"energy", "label"},
}
ROUTINE = [
    "Shareholders must register by midnight on 6 May in order to attend the meeting.",
    "The Supervisory Board proposes that the acts of the Executive Board be approved.",
    "Each ordinary share carries one vote.",
]
UNRELATED = [
    "Fold the grated cheese into the eggs and bake for ten minutes.",
    "The visitors scored twice in the last five minutes.",
    "The function returns a list of the installed packages.",
    "El portero detuvo dos penaltis en la segunda parte.",
]
FRAMES = [
    "{} is investing in new production capacity.",
    "{} opened an office in Lisbon last spring.",
    "{} cut its emissions by 14% against 2020.",
]
NAMES = ["Shell", "Vestas", "Lukoil", "Ecotricity", "Whitehaven", "Tesla", "Marlowe & Finch"]

TRANSLATIONS = {
    "We use less water.": "Wir verbrauchen weniger Wasser.",
    "The staff received safety training.": "员工接受了安全培训。",
    "Profit rose sharply.": "Le bénéfice a fortement augmenté.",
}


def labels_of(model, text):
    return model.read([text])[0].labels


@pytest.mark.parametrize("text", [text for texts in NOT_CLAIMS.values() for text in texts])
def test_is_no_claim(model, text):
    assert not labels_of(model, text).claim


@pytest.mark.parametrize("text", CLAIMS)
def test_is_a_claim(model, text):
    assert labels_of(model, text).claim


@pytest.mark.parametrize("text", CANCELLED)
def test_a_cancelled_activity_is_not_green(model, text):
    assert not labels_of(model, text).shade.endswith("green")


def test_the_same_activity_carried_out_is_dark_green(model):
    assert labels_of(model, "We completed the offshore wind project.").shade == "dark_green"


@pytest.mark.parametrize(("text", "kinds"), KINDS.items())
def test_every_kind_in_a_sentence_is_found(model, text, kinds):
    assert kinds <= set(labels_of(model, text).kinds)


@pytest.mark.parametrize("text", ROUTINE)
def test_routine_governance_is_no_risk(model, text):
    assert labels_of(model, text).risks == ()


@pytest.mark.parametrize("text", UNRELATED)
def test_unrelated_text_gets_no_tags(model, text):
    labels = labels_of(model, text)
    assert (labels.esg_type, labels.sdg, labels.risks, labels.criteria) == ((), (), (), ())


@pytest.mark.parametrize("frame", FRAMES)
def test_the_name_of_the_company_moves_neither_claim_nor_sentiment(model, frame):
    readings = model.read([frame.format(name) for name in NAMES])
    assert len({(r.labels.claim, r.labels.sentiment) for r in readings}) == 1


@pytest.mark.parametrize("frame", FRAMES)
def test_the_name_of_the_company_does_not_matter(model, frame):
    readings = model.read([frame.format(name) for name in NAMES])
    assert len({(r.labels.claim, r.labels.shade, r.labels.sentiment, r.labels.risks) for r in readings}) == 1


@pytest.mark.parametrize("text", [*CLAIMS, *ROUTINE, "Größere Flaschen sparen Müll."])
def test_case_and_a_final_full_stop_change_nothing(model, text):
    first, *others = model.read([text, text.upper(), text.lower(), text.rstrip(".。")])
    for other in others:
        np.testing.assert_array_equal(other.p, first.p)


def test_the_embedding_pairs_each_sentence_with_its_translation(model):
    similarity = model.embed(list(TRANSLATIONS)) @ model.embed(list(TRANSLATIONS.values())).T
    assert similarity.argmax(1).tolist() == [0, 1, 2]


@pytest.mark.parametrize("text", TRANSLATIONS)
def test_a_translation_lies_close(model, text):
    english, other = model.embed([text, TRANSLATIONS[text]])
    assert english @ other > 0.7


def test_these_sentences_are_not_training_rows():
    trained = {row["text"].casefold() for path in OWN_DATA.glob("written/*.jsonl") for row in read_records(path)}
    sentences = [text for texts in NOT_CLAIMS.values() for text in texts if " " in text]
    assert trained.isdisjoint(map(str.casefold, [*sentences, *CLAIMS, *CANCELLED, *KINDS, *ROUTINE, *UNRELATED]))
