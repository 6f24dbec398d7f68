import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenlens.files import Upload, analyse_file
from greenlens.infer.encoder import Encoder
from greenlens.judge.brand import CRITERIA, BrandPage, brand_page, brand_score
from greenlens.judge.trade import TRADES, votes
from greenlens.records.site import Proof
from sites import page

ORGANIC = "All our T-shirts are made from 100% certified organic cotton."
RECYCLED = "This jacket is made from 100% recycled polyester."


def said(url="/", *, front=True, language="en", filler=0, **counts):
    """A page with so many different sentences for each criterion."""
    proofs = tuple(
        (slug.replace("_", "-"), Proof(f"{url} {language} {slug} {'x' * n}", language, url, url, 0.9))
        for slug, count in counts.items()
        for n in range(count)
    )
    return BrandPage(url, front, frozenset(map(str, range(filler))), proofs, ())


def standings(pages, trade="fashion"):
    ticks = brand_score(pages, trade=trade).criteria
    return {tick.slug: tick.standing for tick in ticks if tick.standing not in ("not-found", "other-trade")}


@pytest.fixture
def read(model):
    def read_page(*paragraphs):
        analysed = analyse_file(Upload(page("Page", *paragraphs)[2], url="https://shop.test/"), Encoder(model))
        return brand_page(analysed.report, votes(analysed.report.sentences, analysed.embeddings, model), front=True)

    return read_page


def test_the_criteria_are_the_models(model):
    assert len(CRITERIA) == 27
    assert set(CRITERIA) == set(model.heads.specs["criteria"].labels)


def test_the_score_is_the_sum_of_the_weights():
    assert brand_score([said(minimal_waste=2, repair_for_free=1, co2_reporting=1)], trade="fashion").score == 28


def test_the_score_is_capped():
    brand = brand_score([said(**dict.fromkeys(CRITERIA, 2))], trade="food")
    assert (brand.score, brand.points) == (100, 134)


def test_no_page_gives_no_score():
    assert brand_score([]).score is None


def test_a_main_service_is_not_counted_again():
    pages = [said(rental_main_service=3, rental_additional_service=1)]
    assert standings(pages) == {"rental-main-service": "met", "rental-additional-service": "covered"}
    assert brand_score(pages, trade="fashion").score == 20


def test_one_corner_of_a_shop_is_an_additional_service():
    pages = [said(f"/{n}") for n in range(9)] + [said("/used", front=False, second_hand_main_service=4)]
    assert standings(pages) == {"second-hand-main-service": "mentioned", "second-hand-additional-service": "met"}


def test_food_criteria_earn_a_clothes_shop_nothing():
    pages = [said(ecological=5, local_produce=5)]
    assert [brand_score(pages, trade=trade).score for trade in ("fashion", "food")] == [0, 40]


def test_a_translation_is_no_second_sentence():
    assert standings([said(minimal_waste=1), said(language="de", minimal_waste=1)]) == {"minimal-waste": "mentioned"}


def test_more_text_takes_more_sentences():
    assert standings([said(minimal_waste=2, filler=2000)]) == {"minimal-waste": "mentioned"}
    assert standings([said(minimal_waste=3, filler=2000)]) == {"minimal-waste": "met"}


@given(st.sampled_from(list(CRITERIA)), st.sampled_from(list(TRADES)), st.integers(1, 30))
def test_one_sentence_never_earns_twenty_points_however_often_it_stands(slug, trade, pages):
    assert brand_score([said(**{slug: 1})] * pages, trade=trade).score <= 5


def test_two_real_sentences_meet_a_criterion_and_one_with_another_figure_does_not(read):
    assert standings([read(ORGANIC), read(RECYCLED)]) == {"sustainable-raw-materials": "met"}
    assert standings([read(RECYCLED), read(RECYCLED.replace("100", "90"))]) == {
        "sustainable-raw-materials": "mentioned"
    }


@pytest.mark.parametrize(
    "sentence",
    [
        f"</p><blockquote>{RECYCLED}</blockquote><p>",
        "Are your jackets made from recycled polyester?",
        "By 2090, all our products will be made from recycled materials.",
        "Our packaging is made from 100% recycled paper.",
        "We hold the ISO 14001 environmental management certificate.",
    ],
)
def test_what_shows_no_criterion(read, sentence):
    assert read(sentence).proofs == ()


@pytest.mark.parametrize(
    ("trade", "paragraphs"),
    [
        ("fashion", ["Kleider, Hosen und Jacken für Damen.", "Unsere Läden laufen mit Ökostrom."]),
        ("goods", ["We build oak tables and bookcases.", "Every sofa comes with a ten-year guarantee."]),
        ("food", ["Vi leverer ferske grønnsaker og oppskrifter til middag hver uke."]),
        ("energy", ["Compare our electricity plans and see what you pay per kWh."]),
        ("travel", ["Achetez vos billets de train et consultez les horaires."]),
        ("other", ["We offer mortgages and savings accounts.", "Our offices run on wind power."]),
    ],
)
def test_the_trade_is_guessed_from_what_is_sold(read, trade, paragraphs):
    assert brand_score([read(*paragraphs)]).trade == trade
