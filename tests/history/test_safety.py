"""Crashes, full disks, other writers and files that we cannot read: none may cost what was saved."""

import os
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPException

import pytest

from daemons import wait_for
from greenlens.errors import GreenlensError
from greenlens.records.history import Lookup
from greenlens.store import Store, schema
from greenlens.store.files import named_files
from histories import GENERIC, RECYCLED, blocks, files_holding, look_up, rows, save
from pdfs import make_pdf

LONG = [f"Model {number} is made with 40% recycled cotton." for number in range(150)]
DIE_AFTER = """
import os, sys
from greenlens.cli import main
from greenlens.store import documents, erasing, files
owner, name = {"file": (files.Files, "add"), "rows": (documents, "write_check"), "erase": (erasing, "erase"),
               "commit": (files.Files, "settle")}[sys.argv[1]]
step = getattr(owner, name)
setattr(owner, name, lambda *args: (name == "settle" or step(*args), os._exit(9)))
main(sys.argv[2:])
"""
WITH_LIMIT = """
import resource, sys
from greenlens.cli import main
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[1]),) * 2)
main(sys.argv[2:])
"""


def python(script, *args):
    return subprocess.run([sys.executable, "-c", script, *map(str, args)], capture_output=True, encoding="utf-8")


def whole_documents(home):
    """The ids in history, after making sure that every one is whole and that no file is left over."""
    with closing(Store(home)) as store:
        store.check()
        entries = store.search(Lookup()).entries
        for entry in entries:
            report = store.report(entry.id)
            assert len(report.claims) == entry.claims > 0 and entry.checks
            assert entry.id in {each.id for each in store.search(Lookup(q=report.sentences[-1].text)).entries}
        with store.reading() as db:
            assert db.execute("SELECT count(*) FROM vectors").fetchone() == (len(entries),)
            assert sorted(named_files(db)) == sorted(
                path.name for path in (home / "files").rglob("*") if path.is_file()
            )
        return {entry.id for entry in entries}


def page(number):
    return {"url": f"https://shop.example/{number}", "blocks": blocks(LONG), "complete": True}


def is_being_written(home):
    with closing(sqlite3.connect(home / "history.db", timeout=0)) as db:
        try:
            db.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False


def test_killing_the_daemon_in_mid_write_loses_nothing_that_it_confirmed(daemon, home):
    confirmed = []

    def keep_saving():
        with suppress(OSError, HTTPException):
            while True:
                confirmed.append(daemon.post("/v1/visits", json=page(len(confirmed)))["saved_as"])

    for _ in range(3):
        before = len(confirmed)
        (saver := threading.Thread(target=keep_saving)).start()
        wait_for(lambda before=before: len(confirmed) > before + 1 and is_being_written(home))
        daemon.stop(kill=True)
        saver.join()
        assert set(confirmed) <= whole_documents(home)
        daemon.start()


@pytest.mark.parametrize(("step", "saved"), [("file", 0), ("rows", 0), ("commit", 1)])
def test_dying_at_each_step_of_saving_a_pdf_leaves_all_of_it_or_none(services, home, tmp_path, step, saved):
    earlier = save(services, [GENERIC])
    (tmp_path / "report.pdf").write_bytes(make_pdf(RECYCLED))
    assert python(DIE_AFTER, step, "scan", tmp_path / "report.pdf").returncode == 9
    left = whole_documents(home)
    assert earlier in left and len(left) == 1 + saved


@pytest.mark.parametrize(("step", "deleted"), [("erase", False), ("commit", True)])
def test_a_deletion_cut_short_is_undone_or_finished(services, home, step, deleted):
    saved = save(services, make_pdf(RECYCLED))
    assert python(DIE_AFTER, step, "forget", saved, "--yes").returncode == 9
    assert whole_documents(home) == (set() if deleted else {saved})
    assert bool(files_holding(home, "recycled plastic")) != deleted


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on file size")
@pytest.mark.parametrize("too_big", ["rows", "file"])
def test_a_full_disk_is_named_and_costs_nothing(services, home, tmp_path, run_cli, too_big):
    earlier = save(services, [GENERIC])
    services.store.close()
    file = tmp_path / "report.pdf"
    file.write_bytes(
        make_pdf(*(LONG[n::10] for n in range(10))) if too_big == "rows" else make_pdf(RECYCLED) + b" " * 300_000
    )
    result = python(WITH_LIMIT, 150_000, "scan", file)
    assert result.returncode and "disk has room" in result.stderr and "Traceback" not in result.stderr
    assert whole_documents(home) == {earlier}
    assert run_cli("scan", file).returncode == 0
    assert len(whole_documents(home)) == 2


def test_the_command_line_and_the_daemon_write_at_once(daemon, home, tmp_path, run_cli):
    files = [tmp_path / f"{number}.txt" for number in range(20)]
    for file in files:
        file.write_text(f"{RECYCLED}\n\n{GENERIC}", encoding="utf-8")
    with ThreadPoolExecutor() as pool:
        scans = [pool.submit(run_cli, "scan", *files[half::2]) for half in (0, 1)]
        visits = []
        while not all(scan.done() for scan in scans):
            start = {**page(len(visits)), "blocks": blocks([RECYCLED])}
            visits.append(daemon.post("/v1/visits", json=start)["saved_as"])
    assert [scan.result().returncode for scan in scans] == [0, 0]
    assert len(whole_documents(home) - set(visits)) == 20 and None not in visits


def test_many_first_runs_at_once_make_one_history(home):
    def first_run(_):
        with closing(Store(home)) as store:
            store.pause(paused=False)
            return store.usage().documents

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(first_run, range(8))) == [0] * 8


def make_newer(path):
    rows(path, f"PRAGMA user_version = {schema.VERSION + 1}")


def make_foreign(path):
    path.unlink()
    rows(path, "CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (make_newer, "newer-history"),
        (make_foreign, "damaged-history"),
        (lambda path: path.write_bytes(b"not a database" * 100), "damaged-history"),
        (lambda path: path.write_bytes(path.read_bytes()[:10_000]), "damaged-history"),
        (
            lambda path: path.write_bytes(path.read_bytes()[:8192].ljust(path.stat().st_size, b"\xff")),
            "damaged-history",
        ),
    ],
)
def test_a_newer_or_damaged_file_is_refused_untouched(client, services, home, spoil, code):
    save(services, make_pdf(RECYCLED))
    services.store.close()
    spoil(home / "history.db")
    before = (home / "history.db").read_bytes()
    for answer in (client.get("/v1/history"), client.delete("/v1/history?everything=1")):
        assert answer.json["error"]["code"] == code
    with pytest.raises(GreenlensError, match="left as it is"):
        save(services, [GENERIC])
    assert client.post("/v1/visits", json={"blocks": blocks([GENERIC]), "complete": True}).json["report"]["sentences"]
    services.store.close()
    assert (home / "history.db").read_bytes() == before
    assert len(services.store.files.stored()) == 1


def test_moving_the_file_aside_starts_anew_and_spares_its_pdfs(client, services, home):
    save(services, make_pdf(RECYCLED))
    services.store.close()
    (home / "history.db").rename(home / "aside.db")
    save(services, make_pdf(GENERIC))
    assert (len(look_up(client)), len(services.store.files.stored())) == (1, 2)


def test_a_later_step_migrates_the_file_or_leaves_it_as_it_was(services, home, monkeypatch):
    saved = save(services, [GENERIC])
    released, step = schema.MIGRATIONS, ("ALTER TABLE documents ADD COLUMN colour TEXT",)
    monkeypatch.setattr(schema, "VERSION", len(released) + 1)
    monkeypatch.setattr(schema, "MIGRATIONS", (*released, (*step, "DROP TABLE absent")))
    with pytest.raises(GreenlensError):
        whole_documents(home)
    monkeypatch.setattr(schema, "MIGRATIONS", (*released, step))
    assert whole_documents(home) == {saved}
    assert rows(home / "history.db", "PRAGMA user_version") == [(len(released) + 1,)]


def test_a_new_model_offers_to_score_pdfs_again_and_keeps_the_old_result(client, services, run_cli):
    old = save(services, make_pdf(RECYCLED), model="older")
    before = services.store.report(old)
    assert [entry["id"] for entry in client.get("/v1/history/usage").json["outdated"]] == [old]
    assert run_cli("rescore").returncode == 0
    assert client.get("/v1/history/usage").json["outdated"] == []
    assert services.store.report(old) == before
    new = look_up(client)[0]["id"]
    assert "different models" in client.get(f"/v1/history/compare?before={old}&after={new}").json["notes"][0]
