"""Many reports in one table."""

import csv

from daemons import wait_for
from pdfs import make_pdf
from report_screen import SPECIFIC, VAGUE, Screen, long_report, short_report


def numbered(number):
    """A report with one flagged claim, and `number` checkable ones."""
    cuts = [SPECIFIC.replace("12%", f"{percent + 2}%") for percent in range(number)]
    return f"{number}.pdf", make_pdf([VAGUE], *([cut] for cut in cuts), title=f"Report {number}")


def titles(screen):
    return screen.texts("tr.scored a")


def test_forty_files_go_on_after_the_tab_is_closed(browser, daemon, tmp_path):
    screen = Screen(browser, tmp_path).choose(("long.pdf", long_report()), *map(numbered, range(1, 40)))
    screen.text("main header", "goes on if you close this tab")
    screen.tab.close()
    wait_for(lambda: [job["state"] for job in daemon.get("/v1/jobs")["jobs"]] == ["done"] * 40, 300)
    daemon.stop()
    daemon.start()

    table = Screen(browser, tmp_path, "batch")
    table.text("main header", "40 of 40 files scored")
    table.click("th button", "Claims")
    assert titles(table)[:3] == ["Report 39", "Report 38", "Report 37"]
    table.click("th button", "Report")
    assert titles(table)[:4] == ["Long", "Report 1", "Report 2", "Report 3"]


def test_company_and_year_can_be_corrected_and_are_exported(browser, tmp_path):
    screen = Screen(browser, tmp_path, "batch").choose(numbered(1), numbered(2))
    screen.text("main header", "2 of 2")
    screen.enter("[name=company]", "Ålesund & Søn")
    screen.text(".toast", "Saved")
    screen.run("() => document.querySelector('.toast').remove()")
    screen.enter("[name=year]", "2021")
    screen.text(".toast", "Saved")

    table = Screen(browser, tmp_path, "batch")
    table.text("main header", "2 of 2")
    assert table.run("() => document.querySelector('[name=company]').value") == "Ålesund & Søn"
    file = browser.downloaded(lambda: table.press("Export CSV"))
    first, second = csv.DictReader(file.read_text(encoding="utf-8-sig").splitlines())
    assert (first["company"], first["year"], second["document"]) == ("Ålesund & Søn", "2021", "Report 2")


def test_bad_locked_and_repeated_files_do_not_stop_the_rest(browser, tmp_path):
    twin = numbered(1)[1]
    files = {"bad.pdf": b"%PDF-1.7", "locked.pdf": short_report("Locked", password="key"), "a.pdf": twin, "b.pdf": twin}
    screen = Screen(browser, tmp_path, "batch").choose(*files.items())
    screen.text("main header", "1 of 3 files scored, 2 not scored")
    assert "damaged" in screen.text("tr", "bad.pdf")
    screen.enter("[type=password]", "key")
    assert "Not saved" in screen.text("tr.scored", "Locked")
    assert titles(screen) == ["Locked", "Report 1"]


def test_a_restart_under_an_open_table_loses_nothing(browser, daemon, tmp_path):
    screen = Screen(browser, tmp_path, "batch").choose(("long.pdf", long_report()), numbered(1))
    screen.text("main header", "goes on if you close this tab")
    daemon.stop(kill=True)
    screen.text(".state", "not running")
    daemon.start()
    screen.text("main header", "2 of 2")
    assert titles(screen) == ["Long", "Report 1"]


def test_a_restart_under_a_closed_table_lists_what_to_add_again(browser, daemon, tmp_path):
    screen = Screen(browser, tmp_path, "batch").choose(("long.pdf", long_report(1000)), numbered(1))
    screen.text("main header", "goes on if you close this tab")
    screen.tab.close()
    daemon.stop(kill=True)
    daemon.start()
    table = Screen(browser, tmp_path, "batch")
    assert "restarted" in table.text("tr:has(.error)", "1.pdf")
    table.choose(numbered(1)).text("main header", "1 of 2 files scored, 1 not scored")


def test_a_report_deleted_from_history_leaves_no_trace(browser, daemon, run_cli, tmp_path):
    Screen(browser, tmp_path, "batch").choose(("private name.pdf", short_report())).text("main header", "1 of 1")
    [entry] = daemon.get("/v1/history")["entries"]
    assert run_cli("forget", entry["id"], "--yes").returncode == 0
    table = Screen(browser, tmp_path, "batch")
    table.text(".drop-zone:not([hidden])")
    assert not [key for key in table.run("() => chrome.storage.local.get(null)") if key.startswith("batch:")]
