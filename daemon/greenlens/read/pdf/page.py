"""Reads one page."""

import pypdfium2 as pdfium

from greenlens.read.pdf.messages import Page, Paragraph, Span, TextLine
from greenlens.records.blocks import Box


def text_lines(page: pdfium.PdfPage, number: int) -> list[TextLine]:
    text, (width, height) = page.get_textpage(), page.get_size()
    rects = [text.get_rect(index) for index in range(text.count_rects())]
    return [
        (text.get_text_bounded(*r), r[0] / width, 1 - r[3] / height, r[2] / width, 1 - r[1] / height) for r in rects
    ]


def read_page(page: pdfium.PdfPage, number: int, tesseract: str | None) -> Page:
    spans = [Span(text, Box(number, *box)) for text, *box in text_lines(page, number)]
    return Page(number, [Paragraph(spans, "", "text", 0, 0, 1, 1, 10, "", 1, 0, False, True, True)])
