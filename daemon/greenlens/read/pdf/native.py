"""Asks PDFium about many characters at once.

Its API answers for one character at a time. Through pypdfium2 a call costs over a microsecond; a bare function pointer,
driven by `map` and writing straight into an array, costs a tenth of that.
"""

import ctypes
from collections.abc import Iterable
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

Floats = NDArray[np.float64]
_BATCH = 8192


def _bare(function: Any, result: Any = ctypes.c_int, *arguments: Any) -> Any:
    bare = ctypes.PYFUNCTYPE(result, *arguments)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    if not arguments:
        bare.argtypes = None  # type: ignore[assignment]
    return bare


_box = _bare(raw.FPDFText_GetLooseCharBox)
_origin = _bare(raw.FPDFText_GetCharOrigin)
_matrix = _bare(raw.FPDFText_GetMatrix)
_unicode = _bare(raw.FPDFText_GetUnicode, ctypes.c_uint)
_unmapped = _bare(raw.FPDFText_HasUnicodeMapError)
_size = _bare(raw.FPDFText_GetFontSize, ctypes.c_double)
_object = _bare(raw.FPDFText_GetTextObject, ctypes.c_void_p)
_font = _bare(raw.FPDFTextObj_GetFont, ctypes.c_void_p, ctypes.c_void_p)
_scratch = (ctypes.c_double * (3 * _BATCH))()


@cache
def _slots(stride: int, offset: int) -> list[Any]:
    return [ctypes.byref(_scratch, stride * index + offset) for index in range(_BATCH)]


class Characters:
    """The characters of a page, by PDFium's index. Coordinates are the file's own."""

    def __init__(self, text: pdfium.PdfTextPage) -> None:
        self._text = text
        self._handle = ctypes.byref(ctypes.c_char.from_address(ctypes.cast(text.raw, ctypes.c_void_p).value or 0))
        self.count = max(text.count_chars(), 0)

    def codes(self) -> NDArray[np.uint32]:
        units = (ctypes.c_ushort * (2 * self.count + 1))()
        if raw.FPDFText_GetText(self._text.raw, 0, self.count, units) == self.count + 1:
            codes = np.frombuffer(memoryview(units), np.uint16, self.count).astype(np.uint32)
            unsure = np.flatnonzero(codes == 0xFFFE)  # a line-end hyphen, or a character without a code
            codes[unsure] = list(map(_unicode, repeat(self._handle), unsure.tolist()))
            return codes
        # PDFium left control characters out, so its text no longer lines up with its indexes.
        codes = np.fromiter(map(_unicode, repeat(self._handle), range(self.count)), np.uint32, self.count)
        return np.where(codes > 0x10FFFF, 0xFFFD, codes).astype(np.uint32)

    def boxes(self, indexes: list[int]) -> Floats:
        """Rows of left, top, right, bottom: as wide as the character's advance, as high as its font."""
        return self._gather(_box, indexes, np.float32, 4, _slots(16, 0))

    def origins(self, indexes: list[int]) -> Floats:
        return self._gather(_origin, indexes, np.float64, 2, _slots(16, 0), _slots(16, 8))

    def matrices(self, indexes: list[int]) -> Floats:
        return self._gather(_matrix, indexes, np.float32, 6, _slots(24, 0))

    def sizes(self, indexes: list[int]) -> Floats:
        return np.fromiter(map(_size, repeat(self._handle), indexes), np.float64, len(indexes))

    def unmapped(self, indexes: list[int]) -> list[int]:
        return list(map(_unmapped, repeat(self._handle), indexes))

    def fonts(self, indexes: list[int]) -> list[str]:
        fonts = list(map(_font, map(_object, repeat(self._handle), indexes)))
        names = {font: _font_name(font) for font in set(fonts)}
        return [names[font] for font in fonts]

    def _gather(self, function: Any, indexes: list[int], kind: Any, width: int, *slots: Iterable[Any]) -> Floats:
        rows = np.empty((len(indexes), width))
        for start in range(0, len(indexes), _BATCH):
            batch = indexes[start : start + _BATCH]
            sum(map(function, repeat(self._handle), batch, *slots))
            rows[start : start + _BATCH] = np.frombuffer(memoryview(_scratch), kind, len(batch) * width).reshape(
                -1, width
            )
        return rows


def _font_name(address: int | None) -> str:
    name = ctypes.create_string_buffer(128)
    raw.FPDFFont_GetBaseFontName(ctypes.cast(address or 0, raw.FPDF_FONT), name, len(name))
    return name.value.decode("latin-1").rpartition("+")[2]  # a subset's name starts with a random tag and "+"
