import json
import os
import plistlib
import socket
from pathlib import Path

import pytest

from greenlens import pairing
from greenlens.cli.autostart import login_entry
from greenlens.paths import EXTENSION_DIR
from pdfs import make_pdf

SAMPLE = EXTENSION_DIR / "sample" / "jacket.html"
HEADS = {"claim", "esg_type", "sentiment", "impact", "shade", "sdg", "specificity", "commitment", "risks", "criteria"}
EXACT = "Our boxes are made from 80% recycled paper."


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_scan_prints_the_contract_and_one_bad_file_stops_no_other(run_cli, tmp_path):
    result = run_cli("scan", tmp_path / "missing.pdf", SAMPLE, "--json")
    (report,) = lines(result)
    assert (result.returncode, result.stderr) == (1, f"{tmp_path / 'missing.pdf'}: No such file or directory.\n")
    assert 0 < report["scores"]["greenwashing_risk"] <= 100
    for sentence in report["sentences"]:
        assert sentence["page"] is None and set(sentence["labels"]) >= HEADS
        assert ("verdict" in sentence) == ("findings" in sentence) == sentence["labels"]["claim"]
    assert [entry["title"] for entry in lines(run_cli("history", "polyester", "--json"))] == [report["title"]]


def test_scan_takes_a_folder_and_writes_exports_without_overwriting(run_cli, tmp_path):
    folder = tmp_path / "in"
    (folder / "page_files").mkdir(parents=True)
    for name in ("page.html", "copy.html", "page_files/advert.html", ".hidden.html"):
        (folder / name).write_text(f"<title>Same</title><p>{EXACT}", encoding="utf-8")
    (folder / "report.PDF").write_bytes(make_pdf(EXACT))
    result = run_cli("scan", folder, "--export", "csv", "--out", tmp_path / "out", "--table", tmp_path / "all.csv")
    assert result.returncode == 0, result.stderr
    assert len(list((tmp_path / "out").iterdir())) == 3
    assert len((tmp_path / "all.csv").read_bytes().splitlines()) == 4


def test_a_document_cannot_steer_the_terminal(run_cli, tmp_path):
    (path := tmp_path / "a.html").write_text(f"<title>\x1b]0;x\x07</title><p>\x1b[2J\x9b{EXACT}", encoding="utf-8")
    output = run_cli("scan", path).stdout
    assert EXACT in output and not set(output) & set("\x1b\x07\x9b")


@pytest.mark.parametrize(
    ("text", "options", "code"),
    [
        ("Our jacket is eco-friendly.", ["--fail-over", "50"], 3),
        ("Our jacket is eco-friendly.", ["--fail-on", "generic"], 3),
        ("Our jacket is eco-friendly.", ["--fail-on", "overreach", "--fail-over", "100"], 0),
        (EXACT, ["--fail-on", "any"], 0),
        ("Наша упаковка полностью перерабатывается.", ["--fail-over", "50"], 1),
        (EXACT, ["--fail-on", "typo"], 2),
    ],
)
def test_scan_as_a_gate(run_cli, home, tmp_path, text, options, code):
    (path := tmp_path / "copy.txt").write_text(text, encoding="utf-8")
    assert run_cli("scan", path, "--no-save", *options).returncode == code
    assert not list(home.iterdir())


def test_classify_answers_each_line_in_order_and_stores_nothing(run_cli, home):
    rows = [
        json.dumps({"text": EXACT}),
        "not json",
        '{"text": "It opens at nine."}',
        '{"text": "Наша упаковка экологична."}',
    ]
    result = run_cli("classify", input="\ufeff" + "\r\n".join(rows))
    claim, bad, other, russian = lines(result)
    assert set(claim) >= HEADS and len(claim["sdg"]["p"]) == 17
    assert claim["claim"]["label"] and claim["claim"]["p"] > 0.5 > other["claim"]["p"]
    assert "error" in bad and "unread" in russian and "unread" not in claim
    assert (result.returncode, "line 2" in result.stderr, list(home.iterdir())) == (1, True, [])


def test_a_second_serve_gets_a_plain_message(daemon, run_cli):
    result = run_cli("serve", "--port", "0")
    assert (result.returncode, result.stderr) == (1, f"Error: greenlens is already running, on port {daemon.port}.\n")
    assert run_cli("pair").stdout == f"{daemon.port}:{daemon.token}\n"
    doctor = run_cli("doctor")
    assert doctor.returncode == 0 and f"answers on {daemon.port}" in doctor.stdout


def test_a_taken_port_gets_a_plain_message(run_cli, home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run_cli("serve", "--port", port)
        assert (result.returncode, result.stderr.count("\n")) == (1, 1) and "another program" in result.stderr
        pairing.write_paired_copy(home, port)
        (home / "history.db").write_bytes(b"not a database" * 100)
        doctor = run_cli("doctor")
    assert (doctor.returncode, doctor.stdout.count("FAULT")) == (1, 2)


def test_an_old_paired_copy_is_refreshed_and_still_paired(daemon):
    paired = (daemon.extension / "pairing.json").read_bytes()
    daemon.stop()
    (daemon.extension / "manifest.json").write_text("{}", encoding="utf-8")
    (daemon.extension / "retired.js").touch()
    assert not pairing.is_current(daemon.home)
    daemon.start()
    assert pairing.is_current(daemon.home) and (daemon.extension / "pairing.json").read_bytes() == paired


def test_autostart_on_and_off(run_cli, tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CONFIG_HOME", "APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "user"))

    def entries():
        return list((tmp_path / "user").rglob("greenlens.*"))

    run_cli("autostart", "on")
    assert b"serve" in entries()[0].read_bytes()
    run_cli("autostart", "off")
    assert not entries()


def test_login_entries_keep_an_awkward_path_whole(monkeypatch):
    monkeypatch.setenv("APPDATA", os.curdir)
    python = Path("100% $green", "python")
    assert plistlib.loads(login_entry("darwin", python, None)[1])["ProgramArguments"][0] == str(python)
    assert rb'"100%% \\$green' in login_entry("linux", python, None)[1]
    assert b'"100%% $green' in login_entry("win32", python, None)[1]
