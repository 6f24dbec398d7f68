"""Writes notes into a page as annotations, inside the worker."""

import ctypes
from collections.abc import Sequence

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from greenlens.read.pdf.messages import Note
from greenlens.records.blocks import Box

OPACITY = 110  # of 255


def add_note(page: pdfium.PdfPage, note: Note) -> None:
    annotation = raw.FPDFPage_CreateAnnot(page.raw, raw.FPDF_ANNOT_HIGHLIGHT if note.highlight else raw.FPDF_ANNOT_TEXT)
    quads = [_corners(page, box) for box in note.boxes]
    if note.highlight:
        for quad in quads:
            raw.FPDFAnnot_AppendAttachmentPoints(annotation, raw.FS_QUADPOINTSF(*quad))
    xs, ys = [x for quad in quads for x in quad[::2]], [y for quad in quads for y in quad[1::2]]
    raw.FPDFAnnot_SetRect(annotation, raw.FS_RECTF(min(xs), max(ys), max(xs), min(ys)))
    raw.FPDFAnnot_SetColor(annotation, raw.FPDFANNOT_COLORTYPE_Color, *note.colour, OPACITY if note.highlight else 255)
    raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_PRINT if note.highlight else 0)
    for key, value in ((b"T", "greenlens"), (b"Subj", note.subject), (b"Contents", note.text)):
        wide = ctypes.create_string_buffer(value.encode("utf-16-le", "replace") + b"\0\0")
        raw.FPDFAnnot_SetStringValue(annotation, key, ctypes.cast(wide, raw.FPDF_WIDESTRING))
    raw.FPDFPage_CloseAnnot(annotation)


def _corners(page: pdfium.PdfPage, box: Box) -> Sequence[float]:
    """The box in the file's own coordinates, corner by corner in the Z order that viewers expect."""
    left, bottom, right, top = page.get_bbox()
    corners: list[float] = []
    for x, y in ((box.left, box.top), (box.right, box.top), (box.left, box.bottom), (box.right, box.bottom)):
        for _ in range(page.get_rotation() // 90):
            x, y = y, 1 - x
        corners += left + x * (right - left), top - y * (top - bottom)
    return corners
