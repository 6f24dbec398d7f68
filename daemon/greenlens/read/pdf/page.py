"""Reads one page, inside the worker: from its text where it has some, else from its picture."""

from collections.abc import Iterator

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from greenlens.read.pdf import ocr
from greenlens.read.pdf.garbage import sift
from greenlens.read.pdf.glyphs import page_runs
from greenlens.read.pdf.lines import Line, find_lines
from greenlens.read.pdf.messages import Fault, Page, Paragraph, TextLine
from greenlens.read.pdf.paragraphs import find_paragraphs
from greenlens.read.pdf.runs import ASCENT, DESCENT, Frame, Run
from greenlens.records.blocks import Box

STAMP_CHARACTERS = 250  # a scan may carry this much real text: a header, a page number, a signature stamp
CAPTION_CHARACTERS = 100  # but this much, in several lines within the margins, is the caption of a picture
MARGIN = 0.05
TITLE_SIZE = 16  # points. Real text this large shows a designed page, such as a cover, and not a scan
NOISE_CHARACTERS = 60  # less than this among good text is icons or a formula
SCAN_AREA = 0.2  # of the page
OUTLINED_SEGMENTS = 600  # about thirty letters that were turned into curves


def read_page(page: pdfium.PdfPage, number: int, tesseract: str | None) -> Page:
    runs, noise = sift(*page_runs(page))
    fault = _fault(page, runs, noise)
    if fault in ("scanned", "garbled") and tesseract and (recognised := ocr.recognise(page, tesseract)):
        runs, fault = recognised, None
    return Page(number, lay_out(runs, number, *page.get_size()), fault)


def lay_out(runs: list[Run], number: int, width: float, height: float) -> list[Paragraph]:
    return [found for frame, lines in _lines(runs, number, width, height) for found in find_paragraphs(lines, frame)]


def text_lines(page: pdfium.PdfPage, number: int) -> list[TextLine]:
    found = []
    for frame, lines in _lines(sift(*page_runs(page))[0], number, *page.get_size()):
        for line in lines:
            box = frame.box(line.left, line.base - ASCENT * line.size, line.right, line.base + DESCENT * line.size)
            text = "".join(" " * run.spaced + run.text for run in line.runs).strip()
            found.append((text.replace("\x02", "-").replace("\xad", "-"), box.left, box.top, box.right, box.bottom))
    return found


def _lines(runs: list[Run], number: int, width: float, height: float) -> Iterator[tuple[Frame, list[Line]]]:
    """The lines of each direction of text, the direction with the most runs first."""
    by_turn: dict[int, list[Run]] = {}
    for run in runs:
        by_turn.setdefault(run.turn, []).append(run)
    for turn, alike in sorted(by_turn.items(), key=lambda item: -len(item[1])):
        frame = Frame.of(number, turn, width, height)
        yield frame, find_lines(alike, frame)


def _fault(page: pdfium.PdfPage, runs: list[Run], noise: int) -> Fault | None:
    characters = sum([len(run.text) for run in runs])
    if noise > min(NOISE_CHARACTERS, characters):
        return "garbled"
    if characters > STAMP_CHARACTERS:
        return None
    text = "".join([run.text for run in runs])
    if len(set(text)) >= 5 and 2 * sum(map(str.isalnum, text)) < len(set(text)):
        return "garbled"  # a few signs, and hardly a letter among them
    height = page.get_height()
    caption = sum([len(run.text) for run in runs if MARGIN * height < run.base < (1 - MARGIN) * height])
    if caption > CAPTION_CHARACTERS and characters - caption < caption and not _is_stamp(runs):
        return None
    if any(run.size >= TITLE_SIZE and len(run.text) > 3 for run in runs):
        return None
    if not _has_artwork(page):
        return None
    if ocr.shows_text(page, _boxes(runs, page)):
        return "scanned"
    return "picture"


def _is_stamp(runs: list[Run]) -> bool:
    return len({round(run.base) for run in runs}) <= 2


def _boxes(runs: list[Run], page: pdfium.PdfPage) -> list[Box]:
    width, height = page.get_size()
    return [
        Frame.of(0, run.turn, width, height).box(run.left, run.base - run.size, run.right, run.base + 0.4 * run.size)
        for run in runs
    ]


def _has_artwork(page: pdfium.PdfPage) -> bool:
    """Whether the page has pictures or curves enough to hold text."""
    area, segments = 0.0, 0
    for item in page.get_objects((raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH)):
        if item.type == raw.FPDF_PAGEOBJ_PATH:
            segments += raw.FPDFPath_CountSegments(item.raw)
        elif item.level:  # inside a form, whose scale its bounds leave out
            return True
        else:
            left, bottom, right, top = item.get_bounds()
            area += (right - left) * (top - bottom)
        if segments > OUTLINED_SEGMENTS or area > SCAN_AREA * page.get_width() * page.get_height():
            return True
    return False
