"""A file on its way to a report: refusals, passwords, cancelling and a daemon that goes away."""

from msgspec.structs import replace

from daemons import wait_for
from greenlens import limits
from greenlens.files import Upload, analyse_file
from greenlens.intake import keep
from report_screen import SPECIFIC, VAGUE, Screen, long_report, short_report

DROP = """(bytes, size) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(bytes), new Uint8Array(size)], "dropped.pdf"));
  const drop = new Event("drop", { bubbles: true, cancelable: true });
  document.querySelector("main").dispatchEvent(Object.assign(drop, { dataTransfer }));
}"""


def history(daemon):
    return [entry["title"] for entry in daemon.get("/v1/history")["entries"]]


def test_a_dropped_file_is_scored_and_one_past_the_limit_is_never_sent(browser, daemon, tmp_path):
    screen = Screen(browser, tmp_path)
    screen.text(".drop-zone")
    screen.run(DROP, [], limits.FILE_BYTES + 1)
    assert screen.problem() == "too-large"
    assert f"{limits.FILE_BYTES // limits.MEGABYTE} MB" in screen.text(".trouble")
    assert daemon.get("/v1/jobs")["jobs"] == []
    screen.run(DROP, list(short_report("Dropped")), 0)
    assert screen.scored().text("h1") == "Dropped"


def test_a_damaged_file_and_an_unknown_id_say_so(browser, tmp_path):
    assert Screen(browser, tmp_path).choose(b"%PDF-1.7 and no more").problem() == "damaged-pdf"
    assert Screen(browser, tmp_path, id="gone").problem() == "not-found"


def test_a_locked_pdf_asks_for_its_password_and_is_kept_only_when_saved(browser, daemon, tmp_path):
    screen = Screen(browser, tmp_path).choose(short_report("Locked", password="sésame 1"))
    screen.enter("[type=password]", "wrong")
    screen.text(".error", "does not open it")
    screen.enter("[type=password]", "sésame 1")
    screen.scored().drawn(1)
    assert history(daemon) == []

    screen.press("Save to history")
    screen.text(".title-bar a", "Versions")
    [entry] = daemon.get("/v1/history")["entries"]
    daemon.stop()
    daemon.start()
    saved = Screen(browser, tmp_path, id=entry["id"]).scored()
    saved.enter(".reader [type=password]", "sésame 1")
    saved.drawn(1)
    assert "same" not in saved.run("async () => location.href + JSON.stringify(await chrome.storage.local.get(null))")


def test_claims_show_while_reading_and_cancel_keeps_nothing(browser, daemon, tmp_path):
    screen = Screen(browser, tmp_path).choose(long_report(1000))
    screen.text(".sheet .mark")
    assert screen.texts("#claims blockquote") == [VAGUE]
    assert "of 1,002" in screen.text(".reading")
    screen.press("Cancel")
    assert screen.problem() == "cancelled"
    wait_for(lambda: daemon.get("/v1/jobs")["jobs"][0]["state"] == "cancelled")
    assert history(daemon) == []


def test_a_restart_in_mid_job_ends_in_the_whole_result(browser, daemon, tmp_path):
    screen = Screen(browser, tmp_path).choose(long_report())
    screen.text(".claim")
    daemon.stop(kill=True)
    screen.text(".banner", "daemon has stopped")
    daemon.start()
    assert screen.scored().texts("#claims blockquote") == [VAGUE, SPECIFIC]
    assert screen.texts(".banner") == [""]
    screen.drawn(1)
    assert history(daemon) == ["Long"]


def test_a_restart_under_a_tab_without_the_file_says_so(browser, daemon, tmp_path):
    screen = Screen(browser, tmp_path, id=daemon.post("/v1/jobs", data=long_report(1000))["id"])
    screen.text(".claim")
    daemon.stop(kill=True)
    daemon.start()
    assert screen.problem() == "interrupted"


def test_a_pdf_scored_by_another_model_can_be_scored_again(browser, daemon, services, tmp_path):
    upload = Upload(short_report())
    old = analyse_file(upload, services.private_encoder)
    id = keep(services.store, replace(old, report=replace(old.report, model="an older one")), upload.data)
    screen = Screen(browser, tmp_path, id=id)
    screen.text(".banner", "another model")
    screen.press("Score again")
    wait_for(lambda: daemon.get("/v1/history")["entries"][0]["model"] == daemon.get("/v1/status")["model"])
    assert screen.scored().texts(".banner") == [""]
