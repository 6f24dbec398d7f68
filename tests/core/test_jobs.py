import pytest

from daemons import wait_for
from pdfs import make_pdf

CLAIM = "Our boxes are made from 80% recycled paper."


def long_pdf(pages=150):
    return make_pdf(
        *([f"Mill {n}-{line} cut its emissions by {line + 2}% since 2019." for line in range(12)] for n in range(pages))
    )


def ended(client, job):
    def poll():
        now = client.get(f"/v1/jobs/{job['id']}").json
        return now["state"] not in ("queued", "running") and now

    return wait_for(poll)


def test_a_pdf_is_scored_saved_and_then_known(client):
    data = make_pdf(CLAIM)
    job = ended(client, client.post("/v1/jobs?name=boxes.pdf", data=data).json)
    (claim,) = client.get(f"/v1/reports/{job['id']}").json["sentences"]
    assert (claim["text"], claim["page"], job["saved_as"]) == (CLAIM, 1, job["id"])
    assert client.get(f"/v1/reports/{job['id']}/pages/1/image").mimetype.startswith("image/")
    again = client.post("/v1/jobs?name=boxes.pdf", data=data).json
    assert again["state"] == "done"
    assert client.get(f"/v1/reports/{again['id']}").json["sentences"] == [claim]


def test_claims_appear_while_reading_and_a_cancelled_job_keeps_nothing(client, services):
    with services.traffic.urgent():  # holds the job back, as a page in view does
        job = client.post("/v1/jobs", data=long_pdf()).json
        waiting = client.post("/v1/jobs", data=CLAIM).json
        early = wait_for(lambda: client.get(f"/v1/jobs/{job['id']}?after=2").json["claims"])
        assert early[0]["index"] >= 2 and early[0]["verdict"]
        assert client.get(f"/v1/reports/{job['id']}").json["error"]["code"] == "unfinished"
        assert client.delete(f"/v1/jobs/{job['id']}").json["state"] == "cancelled"
    assert ended(client, waiting)["state"] == "done"
    assert not services.store.holds(job["id"])


def test_a_bad_file_fails_alone(client):
    bad, good = (client.post("/v1/jobs", data=data).json for data in (b"%PDF-1.4 cut short", CLAIM))
    assert (ended(client, bad)["error"]["code"], ended(client, good)["state"]) == ("damaged-pdf", "done")


def test_a_private_job_is_unlisted_and_leaves_no_file(client, home):
    job = ended(client, client.post("/v1/jobs?private=1", data=make_pdf(CLAIM)).json)
    assert client.get(f"/v1/reports/{job['id']}/pages/1/text").json["lines"][0][0] == CLAIM
    assert client.get("/v1/jobs").json["jobs"] == []
    assert [path.name for path in home.iterdir()] == ["token"]


def test_a_protected_pdf_is_kept_only_when_the_user_asks_and_its_password_never(client, home):
    data = make_pdf(CLAIM, password="sésame")
    assert ended(client, client.post("/v1/jobs", data=data).json)["error"]["code"] == "password-needed"
    job = ended(client, client.post("/v1/jobs", data=data, headers={"X-Greenlens-Password": "s%C3%A9same"}).json)
    assert (job["state"], job["saved_as"], (home / "cache.db").exists()) == ("done", None, False)
    assert client.post(f"/v1/reports/{job['id']}/save").json["saved_as"]
    assert not [path for path in home.rglob("*") if path.is_file() and "sésame".encode() in path.read_bytes()]


@pytest.mark.parametrize("kill", [True, False])
def test_a_restart_in_mid_job_leaves_nothing_half_saved(daemon, kill):
    data = long_pdf()
    job = daemon.post("/v1/jobs", data=data)
    wait_for(lambda: daemon.get(f"/v1/jobs/{job['id']}")["pages_done"])
    daemon.stop(kill=kill)
    daemon.start()
    assert daemon.get(f"/v1/jobs/{job['id']}")["error"]["code"] == "not-found"
    again = daemon.finished(daemon.post("/v1/jobs", data=data))
    assert daemon.get(f"/v1/reports/{again['id']}")["sentence_count"] == 150 * 12
