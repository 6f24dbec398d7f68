"""Plain text: paragraphs, whether hard-wrapped or a line each."""

import re
from itertools import pairwise

from turbohtml.detect import detect

from greenlens.records.blocks import LINE_BREAK, Block, BlockKind

_PARAGRAPH_GAP = re.compile(r"\n[^\S\n]*+\n\s*+|\f")
_ITEM = re.compile(r"\s*+(?:[-–•+]|\d{1,2}[.)])\s")
_HEADING = re.compile(r"#{1,6} ")
_MARKDOWN = re.compile(
    r"(?<![\w*])\*\*(\w[^*\n]{0,300}+)\*\*|!?\[([^\[\]\n]{1,300}+)\]\([^()\s]{1,2000}+\)"
)  # bold, links
_WRAP_WIDTHS = range(36, 133)  # editors and mail programs wrap within these
_SPLIT_WORD = re.compile(r"(?<=[^\W\d_])-\n(?=[^\W\d_])")


def decode(data: bytes) -> str:
    return data.decode(detect(data).codec or "utf-8", errors="replace").removeprefix("\ufeff")


def text_blocks(text: str) -> list[Block]:
    text = _MARKDOWN.sub(lambda found: found[1] or found[2], re.sub(r"\r\n?", "\n", text))
    pieces = (piece for paragraph in _PARAGRAPH_GAP.split(text) for piece in _items(paragraph))
    return [Block(number, piece, kind) for number, (piece, kind) in enumerate(pieces) if piece.strip()]


def _items(paragraph: str) -> list[tuple[str, BlockKind]]:
    """A paragraph's list items and headings, each on its own."""
    groups: list[tuple[list[str], BlockKind]] = []
    for line in paragraph.split("\n"):
        if heading := _HEADING.match(line):
            groups += [([line[heading.end() :]], "heading"), ([], "text")]
        elif item := _ITEM.match(line):
            groups.append(([line[item.end() :]], "bullet"))
        elif groups:
            groups[-1][0].append(line)
        else:
            groups.append(([line], "text"))
    return [(unwrap(lines), kind) for lines, kind in groups]


def unwrap(lines: list[str]) -> str:
    """Join lines, keeping as breaks only those that the author made: the next word would have fitted."""
    lines = [line.strip() for line in lines if line.strip()]
    if not lines:
        return ""
    width = max(map(len, lines))
    # Prose ends with a stop or has lines that start in mid-sentence. A list of statements has neither.
    is_prose = lines[-1].endswith(tuple(".!?。")) or any(line[0].islower() for line in lines[1:])
    wrapped = is_prose and width in _WRAP_WIDTHS
    joined = [lines[0]]
    for line, following in pairwise(lines):
        full = wrapped and len(line) + 1 + len(following.split(maxsplit=1)[0]) > 0.9 * width
        joined += ["\n" if full or line.endswith("-") else LINE_BREAK, following]
    return _SPLIT_WORD.sub("-", "".join(joined))
