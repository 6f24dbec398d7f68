import copy
from concurrent.futures import ThreadPoolExecutor

import pytest

from greenlens.server.visits import LONG_PAGE, MOST_VISITS

VAGUE = "Our jacket is eco-friendly."
EXACT = "The shell is made from 80% recycled polyester."


def block(id, text, **fields):
    return {"id": id, "position": id, "runs": [{"text": text}], **fields}


def visit(client, *blocks, **fields):
    response = client.post("/v1/visits", json={"url": "https://shop.example/a", "blocks": blocks, **fields})
    assert response.status_code == 200, response.json
    return response.json


def claims(answer):
    return [sentence["text"] for sentence in answer["report"]["sentences"]]


def test_offsets_count_code_points_even_after_a_lone_surrogate(client):
    text = f"Hello 🌍🌍 \ud83d there!  {VAGUE} Bye."
    (claim,) = visit(client, block(7, text))["report"]["sentences"]
    assert (claim["block"], text[claim["start"] : claim["end"]]) == (7, VAGUE)


def test_blocks_may_arrive_in_any_order_and_be_replaced(client):
    path = f"/v1/visits/{visit(client, block(5, EXACT))['id']}"
    assert claims(client.post(path, json={"blocks": [block(1, VAGUE)]}).json) == [VAGUE, EXACT]
    assert claims(client.post(path, json={"blocks": [block(1, "It has two pockets.")]}).json) == [EXACT]
    assert claims(client.post(path, json={"removed": [5]}).json) == []


def test_a_claim_that_scrolled_out_of_a_long_list_stays_in_history_once(client):
    first = visit(client, block(1, VAGUE), complete=True)
    path = f"/v1/visits/{first['id']}"
    assert claims(client.post(path, json={"removed": [1], "blocks": [block(2, EXACT)], "complete": True}).json) == [
        EXACT
    ]
    client.post(path, json={"blocks": [block(3, VAGUE)], "removed": [2], "complete": True})
    client.delete(path)
    assert [s["text"] for s in client.get(f"/v1/reports/{first['id']}").json["sentences"]] == [EXACT, VAGUE]


@pytest.mark.parametrize(
    ("fields", "text", "kept"),
    [
        ({}, "It has two pockets.", True),
        ({"automatic": True}, VAGUE, True),
        ({"automatic": True}, "It has two pockets.", False),
        ({"kind": "draft"}, VAGUE, False),
        ({"kind": "selection"}, VAGUE, False),
        ({"private": True}, VAGUE, False),
    ],
)
def test_what_is_kept(client, services, fields, text, kept):
    assert bool(visit(client, block(1, text), complete=True, **fields)["saved_as"]) == kept
    assert services.store.usage().documents == kept


def test_private_reading_writes_no_file_and_cannot_be_saved(client, home):
    answer = visit(client, block(1, VAGUE), complete=True, private=True)
    assert client.post(f"/v1/reports/{answer['id']}/save").status_code == 403
    assert [path.name for path in home.iterdir()] == ["token"]


def test_a_draft_is_saved_when_the_user_asks(client, services):
    answer = visit(client, block(1, VAGUE), kind="draft", url=None, complete=True)
    assert services.store.holds(client.post(f"/v1/reports/{answer['id']}/save").json["saved_as"])


def test_a_damaged_history_does_not_hide_the_marks(client, home):
    (home / "history.db").write_bytes(b"not a database" * 100)
    answer = visit(client, block(1, VAGUE), complete=True)
    assert (claims(answer), answer["save_error"]["code"]) == ([VAGUE], "damaged-history")


def test_unread_frames_are_reported(client):
    assert visit(client, block(1, VAGUE), unread_frames=2)["report"]["unread"][0]["reason"] == "frame"


def test_a_long_page_sent_in_parts_is_judged_late_only_on_request_and_loses_nothing(client):
    filler = [block(n, "The parcel waited at the depot until it was weighed. " * 20) for n in range(LONG_PAGE // 1000)]
    id = visit(client, *filler, block(1000, VAGUE))["id"]

    def send(*blocks, **fields):
        return claims(client.post(f"/v1/visits/{id}", json={"blocks": blocks, **fields}).json)

    assert send(block(1001, EXACT), more=True) == [VAGUE]
    whole = client.get(f"/v1/reports/{id}").json["sentences"]
    assert [each["text"] for each in whole if each.get("verdict")] == [VAGUE, EXACT]
    assert send(block(1000, "Wash it cold."), more=True) == [EXACT]  # a mark must never outlast its text
    assert send(block(1002, VAGUE)) == [EXACT, VAGUE]


def test_old_visits_are_forgotten(client):
    first, *_, last = (visit(client, private=True)["id"] for _ in range(MOST_VISITS + 1))
    assert [client.post(f"/v1/visits/{id}", json={}).status_code for id in (first, last)] == [404, 200]


def test_twenty_tabs_at_once(daemon):
    def check(n):
        text = f"Jacket {n} is made from {n + 50}% recycled polyester."
        answer = daemon.post(
            "/v1/visits", json={"url": f"https://s.example/{n}", "blocks": [block(1, text)], "complete": True}
        )
        return claims(answer) == [text] and answer["saved_as"] is not None

    with ThreadPoolExecutor(20) as tabs:
        assert all(tabs.map(check, range(20)))


def places(value, path=()):
    yield path
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value if isinstance(value, list) else ()):
        yield from places(inner, (*path, key))


def test_any_value_in_any_field_gets_a_result_or_a_clear_refusal(client):
    runs = [{"text": VAGUE, "sup": False, "link": "#a"}]
    full = block(1, "", runs=runs, tag="p", within=["li"], anchor="a", number=1, tucked="alt")
    valid = {
        "url": "https://a.example/",
        "title": "T",
        "language": "en",
        "kind": "page",
        "region": "US",
        "blocks": [full],
    }
    valid |= {"removed": [2], "unread_frames": 0, "complete": True, "automatic": False, "private": False}
    for path in places({"body": valid}):
        for wrong in (None, -1, 10**30, 1.5, "", "http://[", "\ud800\0", [], [[]], {"a": 1}) if path else ():
            holder = inner = {"body": copy.deepcopy(valid)}
            for key in path[:-1]:
                inner = inner[key]
            inner[path[-1]] = wrong
            response = client.post("/v1/visits", json=holder["body"])
            assert response.status_code == 200 or response.json["error"]["code"] == "bad-request", (path, wrong)
    for data in (b"", b"{", b"\xff\xfe", b"[" * 100_000, b'{"a":' * 100_000 + b'"\\ud800"'):
        assert client.post("/v1/visits", data=data).json["error"]["code"] == "bad-request"
