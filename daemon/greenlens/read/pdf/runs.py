"""Stretches of text with their place on the page: what PDFium and Tesseract both give to the layout rules."""

from msgspec import Struct

from greenlens.records.blocks import Box

ASCENT, DESCENT = 0.85, 0.25  # how far a line's box reaches from its baseline, in font sizes


class Run(Struct, gc=False):
    """Characters side by side on one baseline, within one sentence. Points, in the `Frame` of their `turn`."""

    text: str
    left: float
    right: float
    base: float
    size: float
    font: str
    last_font: str
    drawn: int  # its place in the order in which the file draws its text
    spaced: bool  # the file has a space before it
    turn: int = 0  # quarter turns clockwise from level text


class Frame(Struct, frozen=True):
    """The page, turned so that some of its text runs from left to right. The origin is at the top left."""

    page: int
    turn: int
    width: float
    height: float

    @classmethod
    def of(cls, page: int, turn: int, shown_width: float, shown_height: float) -> "Frame":
        return cls(page, turn, *((shown_height, shown_width) if turn % 2 else (shown_width, shown_height)))

    def box(self, left: float, top: float, right: float, bottom: float) -> Box:
        """A rectangle of this frame, as a box on the page as shown."""
        left, top, right, bottom = left / self.width, top / self.height, right / self.width, bottom / self.height
        if not (0 <= left <= right <= 1 and 0 <= top <= bottom <= 1):
            left, right = sorted(min(max(x, 0.0), 1.0) for x in (left, right))
            top, bottom = sorted(min(max(y, 0.0), 1.0) for y in (top, bottom))
        for _ in range(self.turn):
            left, top, right, bottom = 1 - bottom, left, 1 - top, right
        return Box(self.page, _short(left), _short(top), _short(right), _short(bottom))


def _short(fraction: float) -> float:
    """Four decimals place a mark within a tenth of a point. This is several times quicker than `round`."""
    return int(fraction * 10_000 + 0.5) / 10_000
