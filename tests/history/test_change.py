import hashlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from greenlens.files import Upload, analyse_file
from greenlens.records.labels import Labels
from greenlens.store.addresses import page_address
from histories import CUT, GENERIC, NEUTRAL, PLAIN, RECYCLED, WIND, blocks, look_up, save, scroll, visit
from pdfs import make_pdf

PAGE = ["# Shop", PLAIN[0], RECYCLED, NEUTRAL, PLAIN[1], WIND, PLAIN[2], PLAIN[3]]
FEED = [f"Model {number} is made with {number}% recycled cotton." for number in range(20, 40)]


def changes(client, seen):
    """The kinds of change that there are, with their texts."""
    found = client.get(f"/v1/reports/{seen if isinstance(seen, str) else seen['id']}/changes").json
    texts = {kind: [claim["text"] for claim in found[kind]] for kind in ("added", "dropped", "unseen")}
    texts |= {k: [(p["before"]["text"], p["after"]["text"]) for p in found[k]] for k in ("reworded", "rejudged")}
    return {kind: each for kind, each in texts.items() if each}


def without(*lines):
    return [line for line in PAGE if line not in lines]


def test_the_same_claims_make_one_version_with_every_check_recorded(client):
    urls = ["https://shop.example/green", "https://www.shop.example/green/?utm_source=mail&fbclid=1#top"]
    first = visit(client, PAGE, urls[0])
    second = visit(client, [*PAGE, "Seven people are looking at this page."], urls[1])
    assert second["saved_as"] == first["saved_as"]
    assert changes(client, second) == {}
    checks = client.get(f"/v1/history/documents/{second['id']}").json["checks"]
    assert [check["url"] for check in checks] == urls
    assert checks[0]["content_hash"] == first["report"]["content_hash"] != checks[1]["content_hash"]
    assert all(check["read_at"].endswith("Z") for check in checks)


@pytest.mark.parametrize("other", ["/green?id=2", "/Green", "/green/more", ":8080/green", "/green#/route"])
def test_what_chooses_the_content_makes_another_page(other):
    assert page_address(f"https://shop.example{other}") != page_address("https://shop.example/green")


def test_added_dropped_and_reworded(client):
    visit(client, PAGE)
    less = RECYCLED.replace("80%", "60%")
    second = visit(client, ["# Shop", PLAIN[0], less, NEUTRAL, PLAIN[1], PLAIN[2], PLAIN[3], CUT])
    assert changes(client, second) == {"added": [CUT], "dropped": [WIND], "reworded": [(RECYCLED, less)]}
    assert [(entry["version"], entry["versions"]) for entry in look_up(client)] == [(2, 2), (1, 2)]


def test_a_claim_that_grew_is_reworded(client):
    visit(client, PAGE)
    longer = NEUTRAL.replace(".", " thanks to offsets.")
    assert changes(client, visit(client, [longer if line == NEUTRAL else line for line in PAGE])) == {
        "reworded": [(NEUTRAL, longer)]
    }


def test_one_visit_is_one_version_however_far_it_scrolls(client):
    seen = visit(client, FEED[:5])
    for start in (5, 10, 15):
        assert scroll(client, seen, FEED[start : start + 5], start)["saved_as"] == seen["saved_as"]
    assert [(entry["claims"], entry["checks"]) for entry in look_up(client)] == [(20, 1)]
    assert len(look_up(client, q="model 39")) == 1


def test_a_visit_that_only_seemed_to_differ_joins_the_earlier_version(client):
    first = visit(client, PAGE)
    second = visit(client, without(NEUTRAL))
    assert len(look_up(client)) == 2
    late = {"id": 50, "position": 2.5, "runs": [{"text": NEUTRAL}]}
    assert (
        client.post(f"/v1/visits/{second['id']}", json={"blocks": [late], "complete": True}).json["saved_as"]
        == first["id"]
    )
    assert [entry["checks"] for entry in look_up(client)] == [2]


@given(shown=st.integers(1, len(FEED)), footer=st.booleans(), scrolled=st.booleans(), page=st.uuids())
def test_less_scrolling_drops_nothing(client, shown, footer, scrolled, page):
    url, ending = f"https://feed.example/{page}", [PLAIN[0]] * footer
    if scrolled:
        first = visit(client, [], url, blocks=blocks(FEED[:shown]) + blocks(ending, 999))
        scroll(client, first, FEED[shown:])
    else:
        first = visit(client, [*FEED, *ending], url)
        shown = min(shown, len(FEED) - 2) if footer else shown  # else it is a page that lost its last claim
    second = visit(client, [*FEED[:shown], *ending], url)
    assert second["saved_as"] == first["saved_as"]
    assert changes(client, second).keys() <= {"unseen"}


def test_a_closed_accordion_drops_nothing(client):
    head, rest = ["# Questions", PLAIN[0], "How do you pack?"], ["When do you ship?", *PLAIN[1:]]
    first = visit(client, [*head, RECYCLED, *rest])
    second = visit(client, [*head, *rest])
    assert (changes(client, second), second["saved_as"]) == ({"unseen": [RECYCLED]}, first["saved_as"])


def test_what_a_click_revealed_is_not_dropped_without_one(client):
    first = visit(client, without(NEUTRAL))
    revealed = {"id": 50, "position": 2.5, "runs": [{"text": NEUTRAL}]}
    client.post(f"/v1/visits/{first['id']}", json={"blocks": [revealed], "complete": True})
    assert changes(client, visit(client, without(NEUTRAL))) == {"unseen": [NEUTRAL]}


def test_a_frame_that_was_not_read_or_a_download_drops_nothing(client, services):
    visit(client, PAGE)
    assert "dropped" not in changes(client, visit(client, without(NEUTRAL), unread_frames=1))
    save(services, without(NEUTRAL))
    assert len(look_up(client)) == 1


def test_a_new_model_neither_drops_nor_adds(client, services):
    def check(model, blind_to):
        result = analyse_file(
            Upload("\n\n".join([*PAGE, model]).encode(), url="https://shop.example/"), services.encoder
        )
        sentences = [
            replace(s, labels=Labels(), verdict=None) if s.text == blind_to else s for s in result.report.sentences
        ]
        return services.store.save(replace(result.report, model=model, sentences=tuple(sentences)), result.embeddings)

    first = check("old", blind_to=WIND)
    saved = services.store.report(first)
    second = check("new", blind_to=NEUTRAL)
    assert changes(client, second) == {}
    assert client.get(f"/v1/reports/{second}/changes").json["other_model"]
    assert services.store.report(first) == saved


def test_the_same_file_read_by_a_newer_reader_has_not_changed(client, services):
    save(services, [RECYCLED, NEUTRAL], url="file:///a.txt", content_hash="same")
    second = save(services, [RECYCLED, WIND], url="file:///a.txt", content_hash="same", model="new")
    assert changes(client, second) == {}


STEPS = st.tuples(
    st.sampled_from(["visit", "visit", "scroll", "delete"]),
    st.lists(st.sampled_from([*PAGE, GENERIC]), max_size=6),
    st.integers(0, 9),
)


@given(st.lists(STEPS, max_size=8))
@settings(max_examples=25)
def test_any_run_of_visits_leaves_history_whole(client, services, steps):
    client.delete("/v1/history?everything=1")
    tabs = []
    for number, (step, lines, which) in enumerate(steps):
        if step == "visit" or not tabs:
            tabs.append(visit(client, lines))
        elif step == "scroll":
            scroll(client, tabs[which % len(tabs)], lines, first=which * number)
        else:
            client.delete(f"/v1/history?id={tabs[which % len(tabs)]['id']}")
    for tab in tabs:
        found = changes(client, tab)
        if services.store.holds(tab["id"]):
            now = client.get(f"/v1/reports/{tab['id']}").json["sentences"]
            claims = {each["text"] for each in now if "verdict" in each}
            assert {each["text"] for each in now}.isdisjoint(found.get("dropped", []))
            assert claims <= {claim.text for claim in services.store.report(tab["id"]).claims}
            assert all(look_up(client, q=f'"{claim}"') for claim in claims)
    for entry in look_up(client):
        assert entry["id"] in [check.id for check in services.store.record(entry["id"])[1]]
    services.store.check()


def test_a_claim_out_of_sight_for_one_version_is_still_known(client):
    visit(client, PAGE)
    assert changes(client, visit(client, [*PAGE[:3], GENERIC]))["added"] == [GENERIC]
    third = visit(client, [*PAGE[:3], GENERIC, *without(WIND)[3:]])
    assert changes(client, third) == {"dropped": [WIND]}


def test_a_tab_left_open_does_not_bring_its_old_page_back(client):
    visit(client, PAGE)
    old_tab = visit(client, PAGE)
    visit(client, without(WIND))
    scroll(client, old_tab, [PLAIN[4]])
    assert len(look_up(client)) == 2


def test_a_file_is_read_whole_so_its_last_claim_can_be_dropped(client, services, run_cli):
    save(services, [RECYCLED, WIND], url="file:///copy.txt", kind="text")
    second = save(services, [RECYCLED], url="file:///copy.txt", kind="text")
    assert changes(client, second) == {"dropped": [WIND]}
    assert f"dropped   {WIND}" in run_cli("changes", second).stdout


def test_a_claim_knows_when_it_was_first_and_last_seen(client, services, run_cli):
    days = [f"2026-0{month}-10T12:00:00.000Z" for month in (1, 2, 3)]
    first = save(services, [RECYCLED, WIND], read_at=days[0])
    save(services, [RECYCLED, WIND], read_at=days[1])
    save(services, [RECYCLED, NEUTRAL], read_at=days[2])
    assert client.get(f"/v1/reports/{first}/seen").json["seen"] == {
        "0": {"first": days[0], "last": days[2]},
        "1": {"first": days[0], "last": days[1]},
    }
    assert run_cli("show", first).stdout.count("first seen 2026-01-1") == 2


def test_each_pdf_at_an_address_is_kept_and_one_file_is_stored_once(services, home):
    pdfs = [make_pdf([RECYCLED, line]) for line in PLAIN[:2]]
    saved = [save(services, pdf) for pdf in pdfs]
    assert save(services, pdfs[1]) == saved[1]
    save(services, pdfs[1], url=None)
    assert [services.store.pdf(each) for each in saved] == pdfs
    assert {path.name for path in services.store.files.stored()} == {hashlib.sha256(pdf).hexdigest() for pdf in pdfs}


def test_a_pdf_seen_again_needs_no_new_analysis(client, services):
    pdf = make_pdf(RECYCLED)
    known = services.store.report(save(services, pdf))
    assert services.store.see_again(replace(known, id="again")) == known.id
    assert services.store.see_again(replace(known, id="copy", url="file:///copy.pdf")) == "copy"
    assert services.store.pdf("copy") == pdf
    assert [entry["checks"] for entry in look_up(client, q="recycled bottles", by="meaning")] == [1, 2]


def test_a_site_shows_its_pages_and_its_risk_over_time(client, services):
    save(services, [GENERIC], url="https://shop.example/a", read_at="2026-01-10T12:00:00Z")
    save(services, [RECYCLED], url="https://eu.shop.example/b", read_at="2026-02-10T12:00:00Z")
    save(services, [RECYCLED], url="https://shop.example/a", read_at="2026-03-10T12:00:00Z")
    save(services, [GENERIC], url="https://other.example/")
    site = client.get("/v1/history/sites/shop.example").json
    assert [(point["greenwashing_risk"], point["pages"]) for point in site["timeline"]] == [(100, 1), (50, 2), (0, 2)]
    assert [page["versions"] for page in site["pages"]] == [2, 1]
    assert len(client.get("/v1/history/sites").json["sites"]) == 3
