"""Findings, verdicts, evidence and pledges, from text through the real model."""

from pathlib import Path

import pytest

import evaluate_findings
import greenlens
from pdfs import make_pdf

HERE = Path(__file__).parent


def claims(text, **options):
    return greenlens.analyse_text(text, **options).claims


def names(text, **options):
    return {finding.name for claim in claims(text, **options) for finding in claim.findings}


@pytest.mark.parametrize("file", ["development.jsonl", "second.jsonl", "third.jsonl", "fourth.jsonl"])
def test_model_labelled_passages_meet_the_targets(file):
    rows = evaluate_findings.read_rows(HERE / file)
    score = evaluate_findings.score(rows, [evaluate_findings.by_product(row) for row in rows])
    assert score.f1 >= 85
    assert score.clean_flagged <= 0.08 * score.clean


def test_optional_findings_count_neither_way():
    row = evaluate_findings.Row("", "en", frozenset({"generic", "overreach"}), frozenset({"own-label"}))
    score = evaluate_findings.score([row], [{"generic", "own-label"}])
    assert (score.precision, score.recall) == (100, 50)


@pytest.mark.parametrize(
    ("name", "claim", "words", "cure"),
    [
        ("generic", "Our 🌍 jacket is eco-friendly.", "eco-friendly", "It is made of 80% recycled wool."),
        ("offset-neutrality", "Our beer is carbon neutral.", "carbon neutral", "We use no offsets."),
        ("unplanned-pledge", "We will be net zero by 2040.", "net zero by 2040", "The SBTi validated this target."),
        ("no-baseline", "This bottle uses 30% less plastic.", "30% less", "That is compared with our 2020 bottle."),
        ("own-label", "Our paper is certified sustainable.", "certified", "It is FSC certified."),
        ("legal-minimum", "Our spray is CFC-free for the ozone layer.", "CFC-free", "That is required by law."),
        ("unqualified-disposal", "Our cups are compostable.", "compostable", "They meet EN 13432."),
        ("unquantified-content", "This scarf has recycled wool.", "recycled wool", "The recycled share is 60%."),
    ],
)
def test_a_finding_points_at_its_words_and_goes_when_cured(name, claim, words, cure):
    [judged] = claims(claim)
    [finding] = [each for each in judged.findings if each.name == name]
    assert judged.verdict == "flagged"
    assert judged.text[finding.start : finding.end] == words
    assert name in names(f"{claim} Orders ship in 3 days and are 20% off.")
    assert name not in names(f"{claim} {cure}")


def test_small_print_that_limits_a_claim_is_overreach():
    assert names("Our shoes are 100% recycled.*\n\n*Applies to the laces only.") == {"overreach"}
    assert names("Our laces are 100% recycled.*\n\n*Applies to the laces only.") == set()


def test_a_figure_about_the_company_does_not_explain_a_product():
    assert "generic" in names("Our jackets are eco-friendly.\n\nWe cut our carbon emissions by 40% since 2019.")
    assert "generic" in names("We cut our Scope 1 and 2 emissions by 18% against 2019. Our range is eco-friendly.")


def test_the_neighbour_that_supports_a_claim_is_its_first_evidence():
    claim = claims("Our jacket is eco-friendly.\n\nMade from 80% recycled wool.")[0]
    assert (claim.verdict, claim.evidence[0].text) == ("checkable", "Made from 80% recycled wool.")


def test_an_ecolabel_cures_in_the_eu_only():
    text = "This paint is eco-friendly and carries the EU Ecolabel."
    assert [names(text, region=region) for region in ("EU", "US", "UK")] == [set(), {"generic"}, {"generic"}]


@pytest.mark.parametrize(
    ("region", "reference", "site"),
    [("EU", "Annex I 4a", "eur-lex.europa.eu"), ("US", "260.4", "ecfr.gov"), ("UK", "unambiguous", "gov.uk")],
)
def test_the_reference_follows_the_region(region, reference, site):
    [finding] = claims("Our jacket is eco-friendly.", region=region)[0].findings
    assert reference in finding.reference
    assert site in finding.url


def test_a_claim_without_a_finding_is_checkable_only_if_it_gives_something_to_verify():
    assert claims("Our bottles are made of 80% recycled plastic.")[0].verdict == "checkable"
    assert claims("All our offices run on wind power.")[0].verdict == "unsupported"


def test_a_rule_that_cannot_see_a_cure_raises_nothing_and_is_not_scored():
    report = greenlens.analyse_text("Ci impegniamo a raggiungere zero emissioni nette entro il 2040.")
    [claim] = report.claims
    assert (claim.findings, claim.partly_checked) == ((), True)
    assert report.scores.greenwashing_risk is None


def test_a_reported_claim_is_marked_but_not_scored():
    report = greenlens.analyse_text("The airline said that its flights are carbon neutral.")
    [claim] = report.claims
    assert (claim.verdict, claim.quoted) == ("flagged", True)
    assert (report.scores.greenwashing_risk, report.scores.counts.quoted) == (None, 1)


def test_the_key_changes_with_the_support_and_not_with_the_price():
    claim = "Our jacket is eco-friendly."
    cheap, dear, backed = (
        claims(f"{claim} {rest}")[0].key for rest in ("It costs €90.", "It costs €95.", "It is 80% recycled wool.")
    )
    assert cheap == dear != backed


def test_a_pledge_is_taken_apart():
    text = "We will cut Scope 1 and 2 emissions by 42% by 2035 against 2019. The SBTi has validated this target."
    pledge = greenlens.analyse_text(text).pledges[0]
    assert (pledge.what, pledge.amount, pledge.percent) == ("Emissions", "42%", 42)
    assert (pledge.year, pledge.base_year, pledge.scopes) == (2035, 2019, (1, 2))
    assert (pledge.interim, pledge.plan, pledge.checked) == (False, False, True)


def test_a_pledge_whose_year_is_over_has_passed():
    text = "We will be carbon neutral by 2020.\n\nWe will use only recycled packaging by 2099."
    assert [pledge.passed for pledge in greenlens.analyse_text(text).pledges] == [True, False]


def test_a_plan_twenty_pages_later_is_evidence_and_cures_the_pledge():
    pledge = "We aim to reach net zero emissions by 2050."
    plan = "Our transition plan for net zero emissions replaces every gas boiler and cuts emissions by 60%."
    filler = [f"The board met in room {number} and approved the minutes of the meeting." for number in range(20)]
    [finding] = greenlens.analyse(make_pdf(pledge, *filler)).claims[0].findings
    assert finding.name == "unplanned-pledge"
    assert finding.reference.startswith("The test for consumer copy")
    claim = greenlens.analyse(make_pdf(pledge, *filler, plan)).claims[0]
    assert claim.findings == ()
    assert [(each.text, each.page) for each in claim.evidence] == [(plan, 22)]


def test_a_figure_for_the_firm_does_not_explain_the_broad_claim_after_it():
    assert "generic" in names("We cut our Scope 1 emissions by 18% against 2019. Our new range is eco-friendly.")
