import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenlens.judge.pledge_terms import same_terms, shift
from greenlens.records.claims import Pledge
from histories import CUT, PLAIN, save, visit
from pdfs import make_pdf

NET_ZERO = "We will reach net zero emissions by 2050."
PACKAGING = "We will make 100% of our packaging recyclable by 2035."
WATER = "We will reduce water use in our factories by 30% by 2036."
POWER = "We will buy 100% renewable electricity by 2035."


def outcomes(client, before, after):
    matches = client.get(f"/v1/history/compare?before={before}&after={after}").json["pledges"]
    return {(m["status"], *((m[side] or {}).get("text") for side in ("before", "after"))) for m in matches}


def reports(services, *documents, **fields):
    return [save(services, make_pdf(lines), url=None, **fields) for lines in documents]


def test_pledges_are_kept_new_dropped_weakened_or_postponed(client, services, run_cli):
    restated = "Our goal is to achieve net zero emissions by 2050."
    weaker, later = CUT.replace("50%", "30%"), WATER.replace("2036", "2040")
    ids = reports(services, [NET_ZERO, CUT, PACKAGING, WATER], [later, POWER, weaker, restated])
    assert outcomes(client, *ids) == {
        ("kept", NET_ZERO, restated),
        ("weakened", CUT, weaker),
        ("postponed", WATER, later),
        ("dropped", PACKAGING, None),
        ("new", None, POWER),
    }
    assert "The date moved from 2036 to 2040." in run_cli("compare", *ids).stdout
    assert json.loads(run_cli("compare", *ids, "--json").stdout)["figures"][0]["name"] == "Greenwashing risk"


def test_a_new_interim_target_weakens_nothing_and_a_repeat_counts_once(client, services):
    step = "We will cut our carbon emissions by 25% by 2032."
    ids = reports(services, [CUT, PLAIN[0], CUT], [step, CUT])
    assert outcomes(client, *ids) == {("kept", CUT, CUT), ("new", None, step)}


@pytest.mark.parametrize(
    ("before", "after", "statuses"),
    [
        (CUT, "Our goal is to reduce greenhouse gas emissions by 30% by 2035.", {"weakened"}),
        (NET_ZERO, "We are committed to achieving net zero by 2060.", {"postponed"}),
        (CUT, "We will cut our water use by 30% by 2035.", {"dropped", "new"}),
        (CUT, "We will cut our waste by 50% by 2035.", {"dropped", "new"}),
    ],
)
def test_pledges_match_by_their_subject_and_not_their_phrasing(client, services, before, after, statuses):
    assert {status for status, _, _ in outcomes(client, *reports(services, [before], [after]))} == statuses


def test_a_withdrawal_is_no_restatement(client, services):
    withdrawn = "We no longer aim to cut our carbon emissions by 50% by 2035."
    assert outcomes(client, *reports(services, [CUT], [withdrawn])) == {("dropped", CUT, None)}


def test_the_same_terms_for_something_else_keep_nothing(client, services):
    ids = reports(services, [PACKAGING, POWER], [POWER])
    assert outcomes(client, *ids) == {("dropped", PACKAGING, None), ("kept", POWER, POWER)}


def test_a_pledge_is_matched_across_languages(client, services):
    german = "Wir werden unsere CO2-Emissionen bis 2035 um 40 % senken."
    assert outcomes(client, *reports(services, [CUT], [german])) == {("weakened", CUT, german)}


def test_a_pledge_beyond_where_the_reader_scrolled_is_not_dropped(client):
    first, second = visit(client, [CUT, PLAIN[0], PACKAGING]), visit(client, [POWER, CUT])
    assert ("unseen", PACKAGING, None) in outcomes(client, first["id"], second["id"])


def pledge(amount=None, percent=None, year=2030, scopes=()):
    return Pledge(0, "", amount, percent, year, None, scopes, False, False, False, False)


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [
        (pledge("1,000 tonnes"), pledge("900 tonnes"), "weakened"),
        (pledge("1.5 million"), pledge("2 million"), "kept"),
        (pledge("50%", 50), pledge("50%", 50, year=None), "weakened"),
        (pledge("50%", 50, scopes=(1, 2, 3)), pledge("50%", 50, scopes=(1, 2)), "weakened"),
        (pledge("50%", 50), pledge("90%", 90, year=2040), None),
        (pledge("50%", 50, scopes=(1, 2)), pledge("30%", 30, scopes=(3,)), None),
    ],
)
def test_what_a_change_of_terms_amounts_to(before, after, status):
    assert (shift(before, after) or [None])[0] == status


@given(st.none() | st.integers(1, 100), st.none() | st.integers(2020, 2060), st.sets(st.integers(1, 3)))
def test_an_unchanged_pledge_is_kept(percent, year, scopes):
    same = pledge(percent and f"{percent}%", percent, year, tuple(scopes))
    assert same_terms(same, same) and shift(same, same) == ("kept", "")
