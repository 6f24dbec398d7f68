"""Pages that are pictures: whether they show text, and what Tesseract reads in them. Nothing touches the disk."""

import math
import re
import subprocess
from functools import cache
from statistics import median

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray

from greenlens.read.pdf.runs import Run
from greenlens.records.blocks import Box

Pixels = NDArray[np.uint8]

DPI = 250
MAX_PIXELS = 16_000_000
SECONDS = 120
MIN_CONFIDENCE = 70  # of 100. Clean print gives over 90; text on its side or in a missing language, under 60
JUNK_CONFIDENCE = 50  # a line with no better word than this is a logo or a pattern
GLANCE_PIXELS = 700_000  # enough to see the strokes of 8-point type on A4
MIN_LINES = 2  # counted once in each strip that they cross
_BULLET = re.compile(r"[¢©®@°«»=+]|[(\[{]\w{0,2}[)\]}]|\w{0,2}[{}|]")  # what Tesseract makes of bullets and icons
_LANGUAGES = ("eng", "deu", "fra", "spa", "ita", "nld", "nor", "swe", "dan", "jpn", "chi_sim", "chi_tra")


def shows_text(page: pdfium.PdfPage, known: list[Box]) -> bool:
    """A quick look for lines of print outside `known`: bands of sharp strokes on plain ground, unlike a photograph."""
    pixels = _grey(page, GLANCE_PIXELS).astype(np.int16)
    height, width = pixels.shape
    unknown = np.ones(pixels.shape, bool)
    for box in known:
        unknown[
            int(box.top * height) : int(box.bottom * height) + 1, int(box.left * width) : int(box.right * width)
        ] = 0
    return _count_lines(pixels, unknown) >= MIN_LINES or _count_lines(pixels.T, unknown.T) >= MIN_LINES


def _count_lines(pixels: NDArray[np.int16], unknown: NDArray[np.bool_]) -> float:
    contrast = np.abs(pixels[:, 2:] - pixels[:, :-2]) * unknown[:, 2:]
    count = 0.0
    # Narrow strips, so that lines are still level in a crooked scan, and a picture beside them does not hide them.
    for strip in np.array_split(contrast, 8, axis=1):
        edges = strip > 48
        strokes = (edges[:, 1:] & ~edges[:, :-1]).sum(axis=1)
        quiet = np.flatnonzero((strokes <= 3) & ((strip > 12).sum(axis=1) < 0.12 * strip.shape[1]))
        after = np.searchsorted(quiet, np.flatnonzero(strokes >= 9))
        bands, rows = np.unique(after[(after > 0) & (after < len(quiet))], return_counts=True)
        heights = quiet[bands] - quiet[bands - 1]
        lines = heights[(rows >= 3) & (heights < np.minimum(45, 4 * rows))]
        count += float(np.where(lines < 20, 1, 0.2).sum())  # a few words of display type are a cover or a logo
    return count


def recognise(page: pdfium.PdfPage, tesseract: str) -> list[Run] | None:
    """The words of the page, or None if Tesseract cannot read them well enough to be scored."""
    pixels = _grey(page, MAX_PIXELS)
    scale = page.get_width() / pixels.shape[1]
    try:
        runs = _words(pixels, scale, 0, tesseract)
        if runs is None:
            found = re.search(r"Orientation in degrees: (90|180|270)", _call(tesseract, pixels, "--psm", "0"))
            if found:
                runs = _words(pixels, scale, int(found.group(1)) // 90, tesseract)
    except (OSError, subprocess.SubprocessError):
        return None
    return runs


def _grey(page: pdfium.PdfPage, most_pixels: int) -> Pixels:
    width, height = page.get_size()
    scale = min(DPI / 72, math.sqrt(most_pixels / (width * height)), 16_000 / max(width, height))
    bitmap = page.render(scale=scale, grayscale=True)
    pixels: Pixels = bitmap.to_numpy().reshape(bitmap.height, bitmap.width, -1)[:, :, 0].copy()
    return pixels


def _words(pixels: Pixels, scale: float, turn: int, tesseract: str) -> list[Run] | None:
    table = _call(tesseract, np.rot90(pixels, turn), "-l", _languages(tesseract), "-c", "tessedit_create_tsv=1")
    paragraphs: dict[tuple[str, str], dict[str, list[list[str]]]] = {}
    for row in (line.split("\t") for line in table.splitlines()[1:]):
        if len(row) == 12 and row[11].strip():
            paragraphs.setdefault((row[2], row[3]), {}).setdefault(row[4], []).append(row)
    words = [word for lines in paragraphs.values() for line in lines.values() for word in line]
    letters = sum(len(word[11]) for word in words)
    if not words or sum(float(word[10]) * len(word[11]) for word in words) < MIN_CONFIDENCE * letters:
        return None
    if sum(len(word[11]) for word in words if int(word[9]) > 2 * int(word[8])) > letters / 2:
        return None  # Tesseract reads text that runs down the page, but its boxes then make no lines
    runs: list[Run] = []
    usual = _font_size(words) * scale
    for lines in paragraphs.values():
        size = _font_size([word for line in lines.values() for word in line]) * scale
        size = usual if 0.75 < size / usual < 1.3 else size  # the estimate is rough, and sizes decide paragraphs
        for line in lines.values():
            if max(float(word[10]) for word in line) < JUNK_CONFIDENCE:
                continue
            base = median(int(word[7]) + int(word[9]) for word in line) * scale
            for word in line:
                text, left, right = word[11].strip(), int(word[6]) * scale, (int(word[6]) + int(word[8])) * scale
                opens = word is line[0] or left - runs[-1].right > 1.2 * size
                if not opens:  # a word space, measured from ink to ink, must not part the line
                    runs[-1].right = max(runs[-1].right, left - 0.3 * size)
                elif _BULLET.fullmatch(text):
                    text = "•"
                runs.append(Run(text, left, right, base, size, "", "", len(runs), True, turn))
    return runs


def _font_size(words: list[list[str]]) -> float:
    """In pixels. A word's box follows its letters, and the tall ones are about nine tenths of the font size."""
    heights = sorted(int(word[9]) for word in words)
    return max(heights[len(heights) * 4 // 5] / 0.9, 4.0)


def _call(tesseract: str, pixels: Pixels, *options: str) -> str:
    picture = b"P5 %d %d 255\n" % (pixels.shape[1], pixels.shape[0]) + pixels.tobytes()
    command = [tesseract, "stdin", "stdout", "--dpi", str(DPI), *options]
    return subprocess.run(command, input=picture, capture_output=True, timeout=SECONDS).stdout.decode(errors="replace")


@cache
def _languages(tesseract: str) -> str:
    listing = subprocess.run([tesseract, "--list-langs"], input=b"", capture_output=True, timeout=SECONDS).stdout
    installed = listing.decode(errors="replace").split()
    return "+".join(language for language in _LANGUAGES if language in installed) or "eng"
