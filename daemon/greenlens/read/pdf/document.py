"""An open PDF, inside the worker."""

import io
import math
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from greenlens import limits
from greenlens.errors import GreenlensError
from greenlens.read.pdf.annotate import add_note
from greenlens.read.pdf.messages import Note, Opened, Page, TextLine
from greenlens.read.pdf.page import read_page, text_lines

MAX_PIXELS = 24_000_000
MAX_SIDE = 16_000  # pixels
LETTER = (612.0, 792.0)

# What authoring programs leave in the title field: a file's name, or a template's placeholder.
_NO_TITLE = re.compile(
    r"^(?:microsoft (?:word|powerpoint|excel) - |untitled|unbenannt|sans titre|(?:document|dokument|layout|slide|folie"
    r"|presentation|print|title) ?\d*$|powerpoint[ -]pr|[\W\d]*$)"
    r"|\.(?:pdf|docx?|indd|qx[dp]|pptx?|xlsx?|ai|dvi|rtf)$|\\",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")


class Document:
    def __init__(self, data: bytes, password: str | None) -> None:
        pdf = _load(data, None)
        self._needed_password = pdf is None
        if pdf is None and not password:
            raise GreenlensError("password-needed", "This PDF is locked. Give its password to read it.")
        if pdf is None and (pdf := _load(data, password)) is None:
            raise GreenlensError("password-wrong", "That password does not open this PDF. Check it and try again.")
        self._pdf: pdfium.PdfDocument = pdf
        self._count = len(self._pdf)
        if self._count > limits.PDF_PAGES:
            self.close()
            raise GreenlensError(
                "too-large",
                f"This PDF has {self._count:,} pages, over the limit of {limits.PDF_PAGES:,}. Split it.",
            )

    def close(self) -> None:
        self._pdf.close()

    def describe(self) -> Opened:
        return Opened(self._title(), self._count, self._needed_password)

    def sizes(self) -> list[tuple[float, float]]:
        return [self._size(index) for index in range(self._count)]

    def read(self, number: int, tesseract: str | None) -> Page:
        try:
            with self._page(number) as page:
                return read_page(page, number, tesseract)
        except GreenlensError:
            return Page(number, [], "damaged")

    def lines(self, number: int) -> list[TextLine]:
        with self._page(number) as page:
            return text_lines(page, number)

    def render(self, number: int, width: int) -> tuple[bytes, str]:
        with self._page(number) as page:
            across, down = page.get_size()
            # The bitmap's size is rounded up, so aim just under the width asked for.
            scale = min((width - 0.01) / across, math.sqrt(MAX_PIXELS / (across * down)), MAX_SIDE / down)
            picture = page.render(scale=scale, rev_byteorder=True).to_pil()
        encoded = io.BytesIO()
        # JPEG is several times quicker to write than PNG. Full colour resolution keeps coloured text sharp.
        picture.convert("RGB").save(encoded, "JPEG", quality=88, subsampling=0)
        return encoded.getvalue(), "image/jpeg"

    def annotate(self, note: Note) -> None:
        with self._page(note.boxes[0].page) as page:
            add_note(page, note)

    def save(self) -> bytes:
        self._pdf.save(copy := io.BytesIO())
        return copy.getvalue()

    @contextmanager
    def _page(self, number: int) -> Iterator[pdfium.PdfPage]:
        if not 1 <= number <= self._count:
            raise GreenlensError("not-found", f"This PDF has no page {number}.")
        try:
            with closing(self._pdf[number - 1]) as page:
                if min(page.get_size()) <= 0:
                    raise pdfium.PdfiumError("The page has no area.")
                yield page
        except pdfium.PdfiumError as error:
            raise GreenlensError("damaged-pdf", f"Page {number} of this PDF is damaged.") from error

    def _size(self, index: int) -> tuple[float, float]:
        try:
            width, height = self._pdf.get_page_size(index)
        except pdfium.PdfiumError:
            return LETTER
        return (round(width, 2), round(height, 2)) if min(width, height) >= 1 else LETTER

    def _title(self) -> str:
        try:
            title = " ".join(self._pdf.get_metadata_value("Title").replace("\0", "").split())[:300]
        except UnicodeDecodeError:
            return ""
        return "" if len(title) < 2 or _NO_TITLE.search(title) or self._is_stale(title) else title

    def _is_stale(self, title: str) -> bool:
        """A report made from an earlier year's file often keeps that year's title. Its cover gives it away."""
        years = set(_YEAR.findall(title))
        if not years:
            return False
        try:
            on_cover = set(_YEAR.findall(" ".join(line[0] for line in self.lines(1))))
        except GreenlensError:
            return False
        return bool(on_cover) and min(on_cover) > max(years)


def _load(data: bytes, password: str | None) -> pdfium.PdfDocument | None:
    """The opened file, or None if the password does not open it."""
    try:
        return pdfium.PdfDocument(data, password=password)
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            return None
        if error.err_code == raw.FPDF_ERR_SECURITY:
            raise GreenlensError(
                "protected-pdf", "This PDF is locked by a certificate or by rights management. Ask for an open copy."
            ) from error
        raise GreenlensError(
            "damaged-pdf", "This PDF is damaged or cut short, and cannot be opened. Download or export it again."
        ) from error
