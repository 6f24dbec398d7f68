"""Blocks in, sentences out, each with its place in the block."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

from greenlens.normalise import UNSEEN, normalise
from greenlens.records.blocks import Block, Box, Link, Mark, Piece, Segment
from greenlens.segment.boundaries import cut
from greenlens.segment.footnotes import note_label, typed_marks

_Span = TypeVar("_Span", Piece, Mark, Link)

_PADDING = re.compile(rf"(?:[\s{UNSEEN}\ufeff\u200b•●▪■◆►✓✔✅·・|\ufe0f]|[-–—](?=\s))*")
_WORDS = re.compile(r"[^\W\d_][\W\d_]{0,3}[^\W\d_]")
_CLOSING = tuple(".,;:!?)")


def segment(block: Block) -> list[Segment]:
    """The block's sentences, in order. Stretches without a word, such as prices and figures, are left out."""
    marks = sorted((*block.marks, *typed_marks(block.text)), key=lambda mark: mark.start)
    text = _without(block.text, marks)
    segments = []
    names = block.note_names
    for start, end in _spans(text, block):
        attached = _overlapping(marks, start, end)
        start, end = _trimmed(text, start, end)
        if label := note_label(text, start, end):
            names = (*block.note_names, label[0])
            start, end = _trimmed(text, label[1], end)
        if _WORDS.search(seen := normalise(text[start:end])):
            links = tuple(dict.fromkeys(link.url for link in _overlapping(block.links, start, end)))
            segments.append(Segment(seen, start, end, _boxes(block.pieces, start, end), links, tuple(attached), names))
    return segments


def _spans(text: str, block: Block) -> Iterator[tuple[int, int]]:
    for left, right in pairwise((0, *block.seams, len(text))):
        for start, end in cut(text[left:right], heading=block.kind == "heading"):
            yield left + start, left + end


def _without(text: str, marks: Sequence[Mark]) -> str:
    """Blank the marks in place, with the space before one that punctuation follows."""
    if not marks:
        return text
    characters = list(text)
    for mark in marks:
        spaced = text[max(mark.start - 1, 0) : mark.start].isspace() and text.startswith(_CLOSING, mark.end)
        characters[mark.start - spaced : mark.end] = UNSEEN * (mark.end - mark.start + spaced)
    return "".join(characters)


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    lead = _PADDING.match(text, start, end)
    start = lead.end() if lead else start
    tail = _PADDING.match(text[start:end][::-1])
    return start, end - (tail.end() if tail else 0)


def _overlapping(spans: Sequence[_Span], start: int, end: int) -> Sequence[_Span]:
    if not spans:
        return spans
    return spans[bisect_right(spans, start, key=lambda s: s.end) : bisect_left(spans, end, key=lambda s: s.start)]


def _boxes(pieces: Sequence[Piece], start: int, end: int) -> tuple[Box, ...]:
    """A box for each line that the span covers."""
    boxes: list[Box] = []
    for piece in _overlapping(pieces, start, end):
        box = piece.box
        if boxes and _continues(last := boxes[-1], box):
            boxes[-1] = Box(box.page, last.left, min(last.top, box.top), box.right, max(last.bottom, box.bottom))
        else:
            boxes.append(box)
    return tuple(boxes)


def _continues(last: Box, box: Box) -> bool:
    same_line = last.page == box.page and last.top < (box.top + box.bottom) / 2 < last.bottom
    return same_line and last.left < box.left and abs(box.left - last.right) < min(box.bottom - box.top, 0.02)
