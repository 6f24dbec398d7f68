"""Says which pages were not read, why, and what the user can do about it."""

from greenlens.read.pdf.messages import Page
from greenlens.records.blocks import Unread

_CAUSES = {
    "scanned": "The text is a picture, as in a scan.",
    "garbled": "The text is in a font that does not say which letters it draws.",
}
_INSTALL = "Install Tesseract OCR, with the document's language, and score the file again."
_OCR_FAILED = "Tesseract could not make it out. Install its data for the document's language, or get a better copy."
_DAMAGED = "The page is damaged, or too complex to read. Open the file in a PDF viewer, save a copy and try that."
_NO_TEXT = "No text was found. If there is some, it is part of a picture: get a copy whose text can be selected."


class UnreadPages:
    """Blank pages and photographs are usual in a report. They count as unread only if they are most of it."""

    def __init__(self, *, has_tesseract: bool) -> None:
        self._cure = _OCR_FAILED if has_tesseract else _INSTALL
        self._pictures: list[int] = []
        self._blanks: list[int] = []

    def after(self, page: Page, *, last: bool) -> tuple[Unread, ...]:
        unread = []
        if page.fault == "picture":
            self._pictures.append(page.number)
        elif page.fault == "damaged":
            unread.append(Unread("damaged", _DAMAGED, (page.number,)))
        elif page.fault:
            unread.append(Unread(page.fault, f"{_CAUSES[page.fault]} {self._cure}", (page.number,)))
        elif not page.paragraphs:
            self._blanks.append(page.number)
        if last and len(self._blanks) == page.number:
            unread.append(Unread("no-text", _NO_TEXT, tuple(self._blanks)))
        elif last and self._pictures and 2 * len(self._pictures) >= page.number - len(self._blanks):
            unread.append(Unread("no-text", _NO_TEXT, tuple(self._pictures)))
        return tuple(unread)
