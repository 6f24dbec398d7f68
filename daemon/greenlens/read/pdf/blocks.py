"""Writes a chain of paragraphs out as one block, with the place of each piece and its footnote marks."""

import re

from greenlens.read.pdf.hyphens import Spelling, ends_in_hyphen
from greenlens.read.pdf.messages import Paragraph, Span
from greenlens.read.pdf.writing import SUPERSCRIPTS, is_cjk
from greenlens.records.blocks import Block, Mark, Piece

_NAME = re.compile(r"\d+|[a-z]+|[*†‡§#]+")
_LOWER = str.maketrans(SUPERSCRIPTS, "0123456789")
_STARS = re.compile(r"(?<=[^\s*])(?:\*{1,3}|[†‡])(?![\w*])")
_UNBROKEN = re.compile(r"(?:\w[/—]|\d–|(?:https?://|www\.)\S*[-_=?&#])$")


def mark_names(span: Span) -> tuple[str, ...]:
    """The footnotes that a span points at. Stars are marks even when they are not raised."""
    if span.mark:
        return tuple(_NAME.findall(span.text.translate(_LOWER)))
    return tuple(_STARS.findall(span.text)) if _has_star(span.text) else ()


def _has_star(text: str) -> bool:
    return "*" in text or "†" in text or "‡" in text


def write_block(number: int, chain: list[Paragraph], spelling: Spelling) -> Block:
    spans = [span for paragraph in chain for span in paragraph.spans]
    head = chain[0]
    parts: list[str] = []
    pieces: list[Piece] = []
    marks: list[Mark] = []
    length = 0
    for index, span in enumerate(spans):
        text, joint = span.text, ""
        if not index:
            text = text.removeprefix(head.label) if head.kind == "footnote" and head.label_in_text else text
            text = text.lstrip()
        if span.ends_line and index + 1 < len(spans):
            text, joint = _line_end(text, spans[index + 1].text, spelling)
        text = text.replace("\x02", "-").replace("\xad", "-")
        start, end = length + text.startswith(" "), length + len(text)
        if start < end:
            pieces.append(Piece(start, end, span.box))
        if span.mark:
            marks.append(Mark(start, end, mark_names(span)))
        elif _has_star(text):
            marks += [
                Mark(length + star.start(), length + star.end(), (star.group(),)) for star in _STARS.finditer(text)
            ]
        parts += text, joint
        length = end + len(joint)
    kind = chain[-1].kind if head.kind == "heading" else head.kind
    names = (head.label,) if kind == "footnote" else ()
    return Block(number, "".join(parts), kind, spans[0].box.page, tuple(pieces), tuple(marks), note_names=names)


def _line_end(text: str, following: str, spelling: Spelling) -> tuple[str, str]:
    """A line's last span as it reads in running text, and what parts it from the next line."""
    if not text:
        return text, ""
    if ends_in_hyphen(text):
        joint = spelling.joint(text, following)
        return text[:-1] + joint[:1], joint[1:]
    if is_cjk(text[-1]) or is_cjk(following[0]) or (not text[-1].isalnum() and _UNBROKEN.search(text[-120:])):
        return text, ""
    return text, " "
