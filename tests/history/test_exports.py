import csv
import io
import os
from contextlib import closing
from zipfile import ZipFile

import pytest

from greenlens.errors import GreenlensError
from greenlens.store import Store
from greenlens.store.archive import Restored, export_history, import_history
from histories import GENERIC, NEUTRAL, PLAIN, PNG, RECYCLED, WIND, look_up, rows, save, visit
from pdfs import make_pdf

TABLES = ("documents", "contents", "checks", "keepsakes", "reviews", "identities", "sentences", "vectors")


@pytest.fixture
def exported(client, services):
    visit(client, [*PLAIN, GENERIC, RECYCLED, WIND])
    seen = visit(client, [*PLAIN, GENERIC, RECYCLED, WIND])
    key = seen["report"]["sentences"][0]["key"]
    client.put(f"/v1/reports/{seen['id']}/reviews/{key}", json={"status": "not-a-claim", "note": "Zwei\nZeilen 🌍"})
    client.post(f"/v1/reports/{seen['id']}/keep", json={"screenshot": PNG})
    visit(client, [*PLAIN, GENERIC, NEUTRAL])
    report = save(services, make_pdf(WIND), url=None)
    client.put(f"/v1/reports/{report}/identity", json={"company": "Acme", "year": 2025})
    with client.get("/v1/history/export") as answer:
        return answer.data


@pytest.fixture
def other(tmp_path):
    (tmp_path / "other").mkdir()
    with closing(Store(tmp_path / "other")) as store:
        yield store


def test_export_and_import_round_trip_exactly(exported, home, other):
    assert import_history(other, io.BytesIO(exported)) == Restored(3, 0)
    assert import_history(other, io.BytesIO(exported)) == Restored(0, 3)
    for table in TABLES:
        original = rows(home / "history.db", f"SELECT * FROM {table}")
        assert original and rows(other.home / "history.db", f"SELECT * FROM {table}") == original
    export_history(other, again := io.BytesIO())
    assert again.getvalue() == exported


def test_an_import_brings_back_what_was_deleted(exported, client):
    def everything():
        return [look_up(client, q=words, by=by) for words in ("", "wind power") for by in ("words", "meaning")]

    before = everything()
    client.delete("/v1/history?everything=1")
    assert client.post("/v1/history/import", data=exported).json == {"added": 3, "already_there": 0}
    assert everything() == before


@pytest.mark.parametrize(
    ("member", "edit", "code"),
    [
        ("documents.jsonl", lambda data: data[:-40], "bad-archive"),
        ("documents.jsonl", lambda data: data.replace(b'"file":"', b'"file":"../'), "bad-archive"),
        ("documents.jsonl", lambda data: data.replace(b'"rows":"', b'"rows":"AAAA'), "bad-archive"),
        ("files/", lambda data: data + b"x", "bad-archive"),
        ("manifest.json", lambda data: data.replace(b'"format":1', b'"format":2'), "newer-history"),
    ],
)
def test_an_unsound_export_imports_nothing(exported, other, member, edit, code):
    with ZipFile(io.BytesIO(exported)) as source, ZipFile(changed := io.BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(name, edit(source.read(name)) if name.startswith(member) else source.read(name))
    with pytest.raises(GreenlensError) as refusal:
        import_history(other, changed)
    assert refusal.value.code == code
    assert (other.usage().documents, other.usage().reviews, other.files.stored()) == (0, 0, [])


def test_the_commands_write_over_no_file(exported, run_cli, tmp_path):
    file = tmp_path / "all.zip"
    assert run_cli("backup", file).returncode == 0
    assert os.name != "posix" or not file.stat().st_mode & 0o077
    assert "3 already there" in run_cli("restore", file).stdout
    assert file.read_bytes() == exported
    file.write_bytes(exported[:-100])
    for command in ("backup", "restore"):
        result = run_cli(command, file)
        assert result.returncode and "all.zip" in result.stderr and len(result.stderr.splitlines()) == 1
    assert file.read_bytes() == exported[:-100]


def test_the_graph_joins_the_latest_versions_to_their_goals(client, services, run_cli, tmp_path):
    save(services, [GENERIC])
    latest = save(services, [WIND, RECYCLED], title='=HYPERLINK("x")')
    assert run_cli("graph", tmp_path / "graph").returncode == 0
    with ZipFile(io.BytesIO(client.get("/v1/history/graph").data)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert files == {path.name: path.read_bytes() for path in (tmp_path / "graph").iterdir()}
    documents, goals, edges = (list(csv.DictReader(io.StringIO(data.decode()))) for data in files.values())
    assert [(row["id:ID(Document)"], row["title"][:2]) for row in documents] == [(latest, "'=")]
    assert [row["code:ID(Goal)"] for row in goals] == [str(goal) for goal in range(1, 18)]
    assert {(edge[":START_ID(Document)"], edge[":TYPE"]) for edge in edges} == {(latest, "ASSOCIATED_WITH")}
    assert "7" in {edge[":END_ID(Goal)"] for edge in edges}
    assert sum(float(edge["weight:float"]) for edge in edges) == pytest.approx(1, abs=0.001)
