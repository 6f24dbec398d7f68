"""Turns the characters of a page into runs. Whatever is done per character is done in numpy."""

import re
from contextlib import closing

import numpy as np
import pypdfium2 as pdfium
from msgspec.structs import replace
from numpy.typing import NDArray

from greenlens.read.pdf.native import Characters, Floats
from greenlens.read.pdf.runs import Run
from greenlens.read.pdf.writing import CLOSERS, SUPERSCRIPTS

Flags = NDArray[np.bool_]
Indexes = NDArray[np.intp]

RUN_GAP = 0.45  # in character heights: a wider gap ends a run, and the line rules decide what it means
SLANT = 0.08  # radians: text that leans more than this has no baseline to follow

_SPACES = np.array([9, 10, 13, 32, 0xA0, *range(0x2000, 0x200C), 0x2028, 0x2029, 0x202F, 0x3000, 0xFEFF], np.uint32)
_CLOSE = f"[{re.escape(CLOSERS)}]{{0,3}}"
# A run ends after each match, so that no box holds parts of two sentences, or a word and its footnote mark.
_CUT = re.compile(
    rf"[.!?…。！？；．｡{SUPERSCRIPTS}](?:(?<=[.!?…]){_CLOSE}(?=[\sA-Z\u2e80-\uffef])|(?<=[。！？；．｡]){_CLOSE}"
    rf"|(?<=[{SUPERSCRIPTS}])[{SUPERSCRIPTS}]*)"
)
_CUT_BEFORE = re.compile(rf"[{SUPERSCRIPTS}•][{SUPERSCRIPTS}]*")


def page_runs(page: pdfium.PdfPage) -> tuple[list[Run], set[int]]:
    """The visible text of a page, and which of its runs are in a font that does not say what its glyphs mean."""
    with closing(page.get_textpage()) as text, np.errstate(all="ignore"):
        characters = Characters(text)
        if not characters.count:
            return [], set()
        glyphs = _Glyphs(characters, page)
        if not len(glyphs.index):
            return [], set()
        starts = glyphs.run_starts()
        unmapped = characters.unmapped(glyphs.index[np.append(starts[1:], 0) - 1].tolist())  # the first may be a bullet
        return glyphs.runs(starts), {drawn for drawn, flag in enumerate(unmapped) if flag == 1}


class _Glyphs:
    """The characters that are inked on the page as shown, in points from its top left."""

    def __init__(self, characters: Characters, page: pdfium.PdfPage) -> None:
        self._characters, self._rotation = characters, page.get_rotation() // 90
        self._width, self._height = page.get_size()
        self._crop = page.get_bbox()
        codes = characters.codes()
        blank = codes == 32
        unusual = np.flatnonzero((codes < 32) | (codes >= 0xA0))
        blank[unusual] = (codes[unusual, None] == _SPACES).any(axis=1)
        index = np.flatnonzero(~blank)
        boxes, origins = characters.boxes(listed := index.tolist()), characters.origins(listed)
        x0, y0 = self._shown(boxes[:, 0], boxes[:, 1])
        x1, y1 = self._shown(boxes[:, 2], boxes[:, 3])
        x, y = self._shown(origins[:, 0], origins[:, 1])
        place = np.array([np.minimum(x0, x1), np.minimum(y0, y1), np.maximum(x0, x1), np.maximum(y0, y1), x, y])
        keep = (np.abs(x0 + x1 - self._width) <= self._width) & (np.abs(y0 + y1 - self._height) <= self._height)
        keep &= np.isfinite(x + y) & ~_overprinted(codes[index], place)

        unseen = _spaces_in_ligatures(codes, index, place)
        blank[unseen] = False
        codes[unseen] = 0xFFFF
        self._breaks = np.cumsum(codes == 10)
        self._blanks = np.cumsum(blank)
        codes[blank] = 32
        codes[index[~keep]] = 0xFFFF  # taken out once the text is cut, as until then offsets must hold
        self._codes = codes
        self._text = codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
        self.index: Indexes = index[keep]
        self._place: Floats = place if keep.all() else place[:, keep]

    def _shown(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        left, bottom, right, top = self._crop
        match self._rotation:
            case 0:
                return x - left, top - y
            case 1:
                return y - bottom, x - left
            case 2:
                return right - x, y - bottom
            case _:
                return top - y, right - x

    def run_starts(self) -> Indexes:
        left, top, right, bottom, x, y = self._place
        height, width = (bottom - top)[1:], (right - left)[1:]
        gap_x = np.maximum(left[1:] - right[:-1], left[:-1] - right[1:])
        gap_y = np.maximum(top[1:] - bottom[:-1], top[:-1] - bottom[1:])
        level = (np.abs(y[1:] - y[:-1]) < 0.06 * height) & (gap_x < RUN_GAP * height)
        level &= np.abs(height - (bottom - top)[:-1]) < 0.4 * height
        upright = (np.abs(x[1:] - x[:-1]) < 0.06 * width) & (gap_y < RUN_GAP * width)
        # A turned letter has its origin within its box. An upright one above another is a table's cell, unless CJK.
        upright &= (x[1:] - left[1:] > 0.08 * width) | (self._codes[self.index[1:]] >= 0x2010)
        breaks = self._breaks[self.index]
        joined = (level | upright) & (breaks[1:] == breaks[:-1])
        cuts = [match.end() for match in _CUT.finditer(self._text)]
        cuts += [match.start() for match in _CUT_BEFORE.finditer(self._text)]
        starts = np.concatenate(([True], ~joined, [False]))
        starts[np.searchsorted(self.index, cuts)] = True
        return np.flatnonzero(starts[:-1])

    def runs(self, starts: Indexes) -> list[Run]:
        ends = np.append(starts[1:], len(self.index)) - 1
        first, last = self.index[starts], self.index[ends]
        left, top = np.minimum.reduceat(self._place[:2], starts, axis=1)
        right, bottom = np.maximum.reduceat(self._place[2:4], starts, axis=1)
        x, y = self._place[4:, starts]

        firsts = first.tolist()
        middles = self.index[(starts + ends) // 2].tolist()  # the first character may be a bullet
        a, b, c, d, _, _ = self._characters.matrices(middles).T
        angle = np.nan_to_num(np.arctan2(-b, a)) / (np.pi / 2) + self._rotation
        slanted = np.abs(angle - np.rint(angle)) > SLANT / (np.pi / 2)
        turn = np.rint(angle).astype(int) % 4
        # Vertical Japanese and Chinese keep their characters upright, and only move down the page.
        stacked = (turn == 0) & (self._place[5, ends] - y > 0.5 * (right - left)) & (bottom - top > right - left)
        if (ends - starts)[stacked].sum() > len(self.index) / 3:
            stacked |= (turn == 0) & (ends == starts)
        turn[stacked] = 1

        start = np.choose(turn, [left, top, self._width - right, self._height - bottom])
        end = np.choose(turn, [right, bottom, self._width - left, self._height - top])
        base = np.choose(turn, [y, self._width - x, self._height - y, x])
        extent = np.where(turn % 2, right - left, bottom - top)
        size = np.abs(self._characters.sizes(middles) * (a * d - b * c) / np.hypot(a, b))
        # A Type 3 font can have any unit, so its size is believed only if its glyphs bear it out.
        size = np.clip(np.where((size > extent / 3) & ((size < extent * 8) | (extent < 0.1)), size, extent), 1, 500)
        base = np.where(stacked, self._width - x + 0.3 * size, base)

        texts = [self._text[i : j + 1] for i, j in zip(firsts, last.tolist(), strict=True)]
        if "\uffff" in self._text:
            texts = [text.replace("\uffff", "") for text in texts]
        spaced = np.append(False, self._blanks[first[1:]] > self._blanks[last[:-1]])
        spaced[1:] &= self._breaks[first[1:]] == self._breaks[last[:-1]]
        fonts = self._characters.fonts(firsts), self._characters.fonts(last.tolist())
        places = (column.tolist() for column in (start, end, base, size))
        runs = list(map(Run, texts, *places, *fonts, range(len(texts)), spaced.tolist(), turn.tolist()))
        return _straighten(runs, slanted.tolist()) if slanted.any() else runs


def _overprinted(codes: NDArray[np.uint32], place: Floats) -> Flags:
    """Characters drawn again at almost the same spot, to look bold or to cast a shadow."""
    left, top, right, bottom, x, y = place
    again, at_once = np.zeros((2, len(codes)), bool)
    # Sorting by character, row and x puts copies side by side. Two grids, as copies may straddle a row of one.
    for shift in (0.0, 0.5):
        order = np.argsort((codes * 8192.0 + np.floor(y / 4 + shift)) * 32768 + x)
        close = np.flatnonzero(np.abs(np.diff(x[order])) < 2.5)
        one, other = np.minimum(order[close], order[close + 1]), np.maximum(order[close], order[close + 1])
        dx, dy = np.abs(x[one] - x[other]), np.abs(y[one] - y[other])
        same = (codes[one] == codes[other]) & (dx <= 0.3 * (right - left)[one]) & (dy <= 0.3 * (bottom - top)[one])
        ligature = (other - one == 1) & (dx + dy == 0)  # "ff" is two characters in one place
        again[other[same & ~ligature]] = True
        at_once[other[same & (other - one <= 4)]] = True
    # One match alone, with a letter drawn long before, is chance: two different texts lie over each other.
    return again & (at_once | np.roll(again, 1) | np.roll(again, -1))


def _spaces_in_ligatures(codes: NDArray[np.uint32], index: Indexes, place: Floats) -> Indexes:
    """InDesign draws a space under a ligature, to stand for its second letter: "eff orts". It takes up no room."""
    left, top, right, bottom, _, _ = place
    before = np.flatnonzero(np.diff(index) == 2)
    code = codes[index[before]]
    ligature = (
        ((left[before] == left[before - 1]) & (codes[index[before - 1]] == ord("f"))) | (code >= 0xFB00) | (code < 32)
    )
    touching = np.abs(left[before + 1] - right[before]) < 0.06 * (bottom - top)[before]
    spaces: Indexes = index[before[ligature & touching]] + 1
    return spaces


def _straighten(runs: list[Run], slanted: list[bool]) -> list[Run]:
    """Slanted or curved text, as on a badge, falls apart into letters. Those drawn in a row go together again."""
    whole: list[Run] = []
    for run, leans, leaned in zip(runs, slanted, [False, *slanted], strict=False):
        if leans and leaned:
            before, line = runs[run.drawn - 1], whole[-1]
            if before.turn == run.turn and abs(run.base - before.base) < 1.2 * run.size + (before.right - before.left):
                line.text += " " * run.spaced + run.text
                line.left, line.right = min(line.left, run.left), max(line.right, run.right)
                continue
        whole.append(replace(run))
    return whole
