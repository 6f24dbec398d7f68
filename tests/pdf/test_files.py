"""Locked, damaged, scanned and oversized files, and the worker that keeps them away from the daemon."""

import io

import psutil
import pytest
from PIL import Image

from daemons import wait_for
from greenlens import limits
from greenlens.errors import GreenlensError
from greenlens.read import pdf
from greenlens.read.pdf import open_pdf, page_lines, page_sizes, process, render_page
from pdfs import Sheet, Text, make_pdf, scanned

PROSE = "Our factories run on wind power, and we have cut their emissions by a third since the year 2019. " * 4
needs_tesseract = pytest.mark.skipif(pdf.tesseract_path() is None, reason="Tesseract is not installed")


def read(data, **options):
    parts = list(open_pdf(data, **options).parts)
    unread = [(entry.reason, entry.pages) for part in parts for entry in part.unread]
    return " ".join(block.text for part in parts for block in part.blocks), unread


def code_of(function, *arguments, **options):
    with pytest.raises(GreenlensError) as caught:
        function(*arguments, **options)
    return caught.value.code


def test_passwords():
    data = make_pdf("We make bags.", password="sésame")
    assert code_of(open_pdf, data) == "password-needed"
    assert code_of(open_pdf, data, password="other") == "password-wrong"
    assert open_pdf(data, password="sésame").needed_password
    assert read(data, password="sésame") == ("We make bags.", [])
    assert not open_pdf(make_pdf("We make bags.", password=""), password="unneeded").needed_password


def test_a_file_that_is_cut_short_is_named_as_damaged():
    assert code_of(open_pdf, make_pdf("We make bags.")[:300]) == "damaged-pdf"


def test_too_many_pages_are_refused():
    assert code_of(open_pdf, make_pdf(*[[]] * (limits.PDF_PAGES + 1))) == "too-large"


@pytest.mark.parametrize(
    ("title", "expected"),
    [("Report 2024", "Report 2024"), ("Microsoft Word - final.docx", ""), ("Report 2019", ""), (None, "")],
)
def test_title(title, expected):
    assert open_pdf(make_pdf("Our year 2024", title=title)).title == expected


def test_a_blank_page_is_unread_only_when_all_are():
    assert read(make_pdf("We make bags.", [])) == ("We make bags.", [])
    assert read(make_pdf([], [])) == ("", [("no-text", (1, 2))])


def test_without_tesseract_scans_and_garbage_are_unread(monkeypatch):
    monkeypatch.setattr(pdf, "tesseract_path", lambda: None)
    assert read(scanned(make_pdf(PROSE))) == ("", [("scanned", (1,))])
    shifted = "".join(chr(ord(letter) - 29) if letter.islower() else letter for letter in PROSE)
    assert read(make_pdf(shifted)) == ("", [("garbled", (1,))])


@needs_tesseract
@pytest.mark.parametrize("turn", [0, 90])
def test_a_scan_goes_through_tesseract(turn):
    text, unread = read(scanned(make_pdf(PROSE), turn=turn))
    assert text.count("we have cut their emissions by a third") >= 3
    assert unread == []


def test_a_page_that_breaks_a_cap_is_unread_and_the_rest_is_read(monkeypatch):
    # The real worker, under a cap on memory that a page of two million strokes passes.
    capped = "from greenlens.read.pdf import worker; worker.MEMORY_BYTES = 200_000_000; worker.main()"
    monkeypatch.setattr(process, "WORKER", ("-c", capped))
    process.stop_workers()
    heavy = Sheet([], drawing=b"0 0 m 9 9 l S\n" * 2_000_000)
    try:
        assert read(make_pdf("We make bags.", heavy, "They last.")) == ("We make bags. They last.", [("damaged", (2,))])
    finally:
        process.stop_workers()


def test_a_worker_that_is_killed_is_replaced_and_an_idle_one_ends(monkeypatch):
    data, others = make_pdf("We make bags."), set(psutil.Process().children())
    process.stop_workers()
    page_sizes(data)
    (first,) = set(psutil.Process().children()) - others
    first.kill()
    monkeypatch.setattr(process, "IDLE_SECONDS", 0.2)
    assert page_lines(data, None, 1)[0][0] == "We make bags."
    wait_for(lambda: not set(psutil.Process().children()) - others)


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_a_line_lies_on_its_ink(rotate):
    data = make_pdf(Sheet([Text("Made with solar power", x=200, y=300, size=20)], rotate=rotate, margin=30))
    picture = Image.open(io.BytesIO(render_page(data, None, 1, 595)[0]))
    ink = picture.convert("L").point(lambda grey: 255 * (grey < 128)).getbbox()
    ((_, left, top, right, bottom),) = page_lines(data, None, 1)
    assert page_sizes(data) == [picture.size] == [(595, 842)]
    assert ink == pytest.approx((left * 595, top * 842, right * 595, bottom * 842), abs=4)
    assert code_of(render_page, data, None, 2, 595) == "not-found"
