import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from greenlens.judge.identity import guess_identity
from greenlens.judge.names import SHADES, TYPES, risk_classes
from greenlens.judge.scorecard import MAX_STRETCHES, score, with_claims
from greenlens.records.blocks import Unread
from greenlens.records.claims import Review
from greenlens.records.labels import Labels
from greenlens.records.report import Sentence
from greenlens.records.scorecard import Scorecard

GREEN = Labels(esg_type=("environmental",))
CLAIM = replace(GREEN, claim=True)
PLEDGE = replace(GREEN, commitment=True, sdg=(13,))


def sentence(index, labels, *, text="Some words.", page=None, **more):
    verdict = "unsupported" if labels.claim else None
    place = {"index": index, "page": page, "block": index, "start": 0, "end": len(text)}
    return Sentence(text=text, language="en", labels=labels, verdict=verdict, **place, **more)


def card_of(labels):
    return score([sentence(*pair) for pair in enumerate(labels)], title="", page_count=None, unread=())


def subsets(items):
    return st.lists(st.sampled_from(list(items)), unique=True, max_size=2).map(tuple)


any_labels = st.builds(
    Labels,
    claim=st.booleans(),
    esg_type=subsets(TYPES),
    sentiment=st.sampled_from(["positive", "neutral", "negative"]),
    impact=st.sampled_from(["opportunity", "neutral", "risk"]),
    shade=st.sampled_from([*SHADES, "none"]),
    sdg=subsets(range(1, 18)),
    specificity=st.booleans(),
    commitment=st.booleans(),
    risks=subsets(risk_classes()),
)


@given(st.lists(any_labels, max_size=30))
def test_every_figure_leads_to_sentences_with_its_label(labels):
    card = card_of(labels)

    for topic in card.types:
        for mood in ("positive", "neutral", "negative"):
            expected = [i for i, each in enumerate(labels) if topic.slug in each.esg_type and each.sentiment == mood]
            assert list(getattr(topic, mood)) == expected
    assert all(topic.slug in labels[i].risks for topic in card.risks for i in topic.indexes)
    assert all(labels[i].shade == shade.slug for shade in card.shades.mix for i in shade.indexes)
    assert all(goal.goal in labels[i].sdg for goal in card.goals for i in goal.indexes)
    assert all(labels[i].commitment and not labels[i].specificity for i in card.cheap_talk.hits)
    assert card.cheap_talk.out_of == len(card.cheap_talk.hits + card.specific_commitments)
    assert card.indexes() <= {i for i, each in enumerate(labels) if each != Labels()}
    assert msgspec.json.decode(msgspec.json.encode(card), type=Scorecard) == card


@given(st.integers(1, 3000), st.lists(st.floats(0, 1), max_size=30))
def test_stretches_cover_every_page_once_and_hold_each_claim(page_count, places):
    pages = sorted(1 + round(place * (page_count - 1)) for place in places)
    claims = [sentence(i, CLAIM, page=page) for i, page in enumerate(pages)]

    stretches = score(claims, title="", page_count=page_count, unread=()).stretches

    assert len(stretches) <= MAX_STRETCHES
    assert [page for each in stretches for page in range(each.first, each.last + 1)] == list(range(1, page_count + 1))
    assert [i for each in stretches for i in each.indexes] == list(range(len(pages)))
    assert all(each.first <= pages[i] <= each.last for each in stretches for i in each.indexes)


def test_what_was_not_read_is_marked_and_is_in_no_base():
    sentences = [sentence(i, CLAIM, page=1) for i in range(50)] + [sentence(50, Labels(), page=2, unread=True)]

    card = score(sentences, title="", page_count=3, unread=[Unread("language", "Not read.", (2,))])

    assert [stretch.unread for stretch in card.stretches] == [False, True, False]
    assert card.claim_rate.value == 1000


def test_cheap_talk_is_the_share_of_climate_commitments_that_are_not_specific():
    not_on_climate = replace(PLEDGE, sdg=(6,))

    card = card_of([PLEDGE] * 3 + [replace(PLEDGE, specificity=True)] * 9 + [not_on_climate] * 5)

    assert (card.cheap_talk.value, card.cheap_talk.hits) == (25, (0, 1, 2))


def test_labels_and_cross_references_are_not_cheap_talk():
    texts = ["Net zero 2050", "See Net zero by 2050, pp. 12-15.", "We will act on the climate.", "我们将减少碳排放。"]

    card = score([sentence(i, PLEDGE, text=text) for i, text in enumerate(texts)], title="", page_count=None, unread=())

    assert card.cheap_talk.hits == (2, 3)


def test_too_few_sentences_give_no_number():
    card = card_of([replace(PLEDGE, claim=True, shade="red", impact="risk")] * 9)

    assert card.is_esg
    assert len(card.cheap_talk.hits) == 9
    assert {card.cheap_talk.value, card.claim_rate.value, card.impact.opportunity_share.value} == {None}
    assert card.shades.overall is None


@pytest.mark.parametrize(("reds", "overall"), [(0, "dark_green"), (5, "dark_green"), (6, "red")])
def test_more_than_a_quarter_of_red_activities_makes_the_whole_red(reds, overall):
    labels = [replace(GREEN, shade="red")] * reds + [replace(GREEN, shade="dark_green")] * (20 - reds)

    assert card_of(labels + [GREEN] * 40).shades.overall == overall


def test_routine_governance_does_not_make_an_esg_report():
    routine = Labels(esg_type=("governance",), risks=("corporate-governance",), sdg=(16,), impact="opportunity")

    card = card_of([routine] * 200 + [PLEDGE] * 10)

    assert not card.is_esg
    assert "not read as an ESG report" in card.notice
    assert not card.risks
    assert [goal.goal for goal in card.goals] == [13]
    assert (card.cheap_talk.value, card.impact.opportunity_share.value) == (None, None)


def test_an_esg_chapter_in_a_long_report_is_scored_with_a_notice():
    card = card_of([Labels()] * 2000 + [PLEDGE] * 100)

    assert card.cheap_talk.value == 100
    assert "100 of 2,100" in card.notice


def test_a_claim_marked_as_none_leaves_the_rate_and_the_map():
    card = card_of([CLAIM] * 2 + [GREEN] * 98)

    card = with_claims(card, [sentence(0, CLAIM, review=Review("not-a-claim")), sentence(1, CLAIM)])

    assert (card.claim_rate.value, card.stretches[0].indexes) == (10, (1,))


def test_every_risk_class_of_the_model_has_a_name(model):
    assert set(risk_classes()) == set(model.heads.specs["risks"].labels)


@pytest.mark.parametrize(
    ("title", "texts", "company", "year"),
    [
        (
            "r.pdf",
            ["Net zero by 2040", "Climate Report 2023", "At Brindle we brew.", "Brindle's kilns."],
            "Brindle",
            2023,
        ),
        ("Report 2016", ["Fennick Mills Ltd. Report 2019", "In 2019 Fennick grew."], "Fennick Mills", 2019),
        ("Bericht", ["Nachhaltigkeitsbericht 2022 der Talwerk AG", "Die Umwelt zählt."], "Talwerk", 2022),
        ("报告", ["青岚纺织股份有限公司", "2021年度社会责任报告"], "青岚纺织股份有限公司", 2021),
        ("notes.pdf", ["The Group's view.", "The world's water is short.", "At Home we save it."], None, None),
    ],
)
def test_company_and_year_are_guessed_from_a_report(title, texts, company, year):
    sentences = [sentence(i, Labels(), text=text) for i, text in enumerate(texts)]

    guess = guess_identity(sentences, title=title, paged=True)

    assert (guess.company, guess.year) == (company, year)


def test_a_base_year_is_not_the_year_of_the_report():
    sentences = [sentence(0, Labels(), text="We cut our emissions by 12% against 2019.")]

    assert guess_identity(sentences, title="Sustainability Report 2024", paged=True).year == 2024


def test_a_page_takes_its_company_from_its_title_and_no_year_from_its_footer():
    guess = guess_identity([sentence(0, Labels(), text="© 2019 Brindle")], title="Rain jacket | Brindle", paged=False)

    assert (guess.company, guess.year) == ("Brindle", None)
