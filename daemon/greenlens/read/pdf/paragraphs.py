"""Stacks lines into columns of like text, and cuts each stack into paragraphs. Distances are in font sizes."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from greenlens.read.pdf.lines import LOWER, Line
from greenlens.read.pdf.messages import Paragraph, Span
from greenlens.read.pdf.runs import ASCENT, DESCENT, Frame
from greenlens.read.pdf.writing import (
    HYPHENS,
    has_sentence_end,
    has_word,
    is_cjk,
    is_dangling,
    is_finished,
    starts_small,
)
from greenlens.records.blocks import BlockKind

MAX_PITCH = 2.7  # from one baseline to the next, in double-spaced text
USUAL_PITCH = 1.45  # assumed where the page shows too little to measure it
PARAGRAPH_PITCH = 1.2  # times the pitch of the lines around
SAME_SIZE = 0.07
HEADING_SIZE = 1.15  # times the size of the page's body text
WIDE = 7  # a column at least this wide may hold running text
NEARBY = 4  # lines above and below that show where a column's edge is
COLUMNS = 256  # the page is cut into this many, so that finding the line above takes constant time

_BOLD = re.compile(r"bold|black|heavy|demi|medium|[-,](?:bd|md|blk)", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?…。！？；．｡:;]\W{0,3}$")
_NOTE_NAME = re.compile(r"[(\[（]?(\d{1,3}|[a-z]|[ivx]{1,4}|[*†‡§#]{1,4})[)\].）]?")


def find_paragraphs(lines: list[Line], frame: Frame) -> list[Paragraph]:
    stacks = _stack(lines, frame)
    pitches = _usual_pitches(stacks)
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0.0)
    return [
        _paragraph(stack, start, end, frame, body)
        for stack in stacks
        for start, end in pairwise([0, *_breaks(stack, pitches), len(stack)])
    ]


def _stack(lines: list[Line], frame: Frame) -> list[list[Line]]:
    scale = COLUMNS / frame.width
    skyline: list[Line | None] = [None] * (COLUMNS + 1)  # the lowest line so far at each x
    stack_ending_in: dict[Line, list[Line]] = {}
    for line in sorted(lines, key=lambda line: line.base):
        start = min(max(int(line.left * scale), 0), COLUMNS)
        end = min(max(int(line.right * scale), start), COLUMNS) + 1
        above = None
        for other in set(skyline[start:end]):
            overlaps = other is not None and other.left < line.right and line.left < other.right
            if other is not None and overlaps and (above is None or _nearness(other) > _nearness(above)):
                above = other
        stack = stack_ending_in.pop(above, []) if above is not None and _sits_under(line, above) else []
        stack.append(line)
        stack_ending_in[line] = stack
        if has_word(line.text) or above is None or line.size >= 0.87 * above.size:  # a stray mark parts no lines
            skyline[start:end] = [line] * (end - start)
    return list(stack_ending_in.values())


def _nearness(line: Line) -> tuple[float, float]:
    return line.base // 1, -line.left


def _sits_under(line: Line, above: Line) -> bool:
    size = line.size
    if abs(size - above.size) > SAME_SIZE * size and line.runs[0].size != above.runs[-1].size:
        return False
    overlap = min(line.right, above.right) - max(line.left, above.left)
    narrower = min(line.right - line.left, above.right - above.left)
    return 0.6 * size < line.base - above.base < MAX_PITCH * size and overlap >= 0.4 * narrower


def _usual_pitches(stacks: list[list[Line]]) -> dict[int, float]:
    """The pitch of running text at each font size: of lines that plainly go on from the one above."""
    seen: dict[int, list[float]] = {}
    for stack in stacks:
        for above, line in pairwise(stack):
            wraps = line.text[0].islower() or (len(above.text) > 15 and is_cjk(above.text[-1]))
            if wraps and not line.label and not is_finished(above.text):
                seen.setdefault(round(line.size), []).append(line.base - above.base)
    return {size: sorted(pitches)[len(pitches) // 2] for size, pitches in seen.items()}


def _breaks(stack: list[Line], pitches: dict[int, float]) -> Iterator[int]:
    start = 0
    for index in range(1, len(stack)):
        above, line = stack[index - 1], stack[index]
        if index - start > 1:
            usual = above.base - stack[index - 2].base
        else:
            usual = pitches.get(round(line.size), USUAL_PITCH * line.size)
            if index + 1 < len(stack) and starts_small(stack[index + 1].text):
                usual = stack[index + 1].base - line.base
        if _starts_paragraph(stack, index, stack[start], (line.base - above.base) / usual):
            start = index
            yield index


def _starts_paragraph(stack: list[Line], index: int, opener: Line, spacing: float) -> bool:
    above, line = stack[index - 1], stack[index]
    if line.sure_label or not any(map(str.isalnum, above.text)):
        return True
    spaced = spacing > PARAGRAPH_PITCH
    outdented = bool(opener.label) and line.left < opener.text_left - 0.5 * line.size
    restyled = line.font != above.last_font and line.font != above.font and not _changes_script(above, line)
    if is_finished(above.text) or above.text.endswith((":", "：")):
        indented = line.left - above.text_left > 0.8 * line.size and above is not opener
        if starts_small(line.text) and not line.label:
            return spaced
        return spaced or bool(line.label) or indented or restyled or _has_room(stack, index - 1, line)
    if line.label and _is_item(stack, index, opener, spaced=spaced):
        return True
    if above.text[-1] in HYPHENS and not spaced:
        return False
    wraps = starts_small(line.text) and (is_dangling(above.text) or above.text.count(" ") >= 5)
    if _in_table_row(above) and _in_table_row(line) and not wraps:
        return True
    if starts_small(line.text) or is_dangling(above.text):
        return spacing > 1.6 or (spaced and not is_dangling(above.text) and _has_room(stack, index - 1, line))
    if spaced or (outdented and above is not opener and above.left > line.left + 0.5 * line.size):
        return True
    if not has_word(above.text) and not has_word(line.text):
        return True
    return restyled or (line.size < 15 and _has_room(stack, index - 1, line))


def _changes_script(above: Line, line: Line) -> bool:
    """Latin letters and figures in Chinese or Japanese text have a font of their own."""
    return is_cjk(above.text[-1]) != is_cjk(line.text[0])


def _is_item(stack: list[Line], index: int, opener: Line, *, spaced: bool) -> bool:
    """Whether a dash or number after an unfinished line opens an item, or just happens to start the line."""
    above, line = stack[index - 1], stack[index]
    if spaced or (opener.label and abs(opener.left - line.left) < 0.6 * line.size):
        return True
    if line.label.isdigit():
        return line.font != above.last_font and not is_dangling(above.text)
    hangs = index + 1 < len(stack) and stack[index + 1].left - line.left > 0.4 * line.size
    return hangs or above.text.endswith((";", "；")) or line.label[0] == "*" or _has_room(stack, index - 1, line)


def _in_table_row(line: Line) -> bool:
    cell = line.beside
    return cell is not None and len(cell.text) < 16 and not has_word(cell.text) and any(map(str.isdigit, cell.text))


def _room(stack: list[Line], index: int) -> float:
    """How much shorter a line is than its column allows, in points."""
    line, nearby = stack[index], stack[max(index - NEARBY, 0) : index + NEARBY + 1]
    room = max([other.right for other in nearby]) - line.right
    indent = line.left - min([other.left for other in nearby])
    return room + indent if abs(room - indent) < line.size else room  # centred text has room on both sides


def _has_room(stack: list[Line], index: int, following: Line) -> bool:
    """Whether the next line's first word would easily have fitted, so that the line was ended on purpose."""
    letters = 2 if is_cjk(following.text[0]) else len(following.text.partition(" ")[0]) + 1
    word = letters * (following.right - following.left) / len(following.text)
    line = stack[index]
    # Ragged text is often balanced by hand, which leaves lines somewhat short.
    slack = line.size if is_cjk(line.text[-1]) else max(line.size, 0.2 * (line.right - line.left))
    return _room(stack, index) > word + slack


def _paragraph(stack: list[Line], start: int, end: int, frame: Frame, body: float) -> Paragraph:
    lines = stack[start:end]
    first, last = lines[0], lines[-1]
    # "30 Plants were ..." may start with a footnote's number or with a count. Only the page's marks can tell.
    label = first.label if first.sure_label or not first.label.isdigit() else ""
    text = " ".join([line.text for line in lines])[len(label) :].lstrip()
    spans = [span for line in lines for span in _spans(line, frame, label if line is first else "")]
    name = _NOTE_NAME.fullmatch(first.label.translate(LOWER))
    left, right = min([line.left for line in lines]), max([line.right for line in lines])
    return Paragraph(
        spans=spans,
        text=text,
        kind=_kind(lines, text, label, body),
        left=left / frame.width,
        top=(first.base - ASCENT * first.size) / frame.height,
        right=right / frame.width,
        bottom=(last.base + DESCENT * last.size) / frame.height,
        size=last.size,
        font=last.last_font,
        first_font=first.font,
        line_count=len(lines),
        drawn=first.drawn,
        last_drawn=last.runs[-1].drawn,
        full=_room(stack, end - 1) < max(6 * last.size, 0.25 * (right - left)) and right - left > WIDE * last.size,
        starts_column=start == 0,
        ends_column=end == len(stack),
        label=name.group(1) if name else "",
        label_in_text=label != first.label,
        turn=frame.turn,
    )


def _kind(lines: list[Line], text: str, label: str, body: float) -> BlockKind:
    first = lines[0]
    if (
        len(lines) <= 4
        and len(text) < 200
        and not is_finished(text)
        and not (len(text) > 80 and has_sentence_end(text))
    ):
        if first.size > HEADING_SIZE * body:
            return "heading"
        if not label and any(map(_in_table_row, lines)):
            return "cell"
        if len(lines) <= 2 and first.font == lines[-1].last_font and _BOLD.search(first.font) and not first.sure_label:
            return "heading"
    return "bullet" if label else "text"


def _spans(line: Line, frame: Frame, label: str) -> Iterator[Span]:
    """The line's runs, without its label, joined up to each possible sentence end or footnote mark."""
    top, bottom = line.base - ASCENT * line.size, line.base + DESCENT * line.size
    runs, skip = line.runs, len(label)
    text, left = "", None
    for index, run in enumerate(runs):
        piece = " " + run.text if run.spaced and index else run.text
        if skip:
            piece, skip = piece[skip:], max(skip - len(piece), 0)
            if not piece:
                continue
        if left is None:
            left = max(run.left, line.text_left) if label else run.left
        text += piece
        last, mark = index + 1 == len(runs), index in line.marks
        if last or mark != (index + 1 in line.marks) or (not mark and _SENTENCE_END.search(text[-4:])):
            yield Span(text, frame.box(left, top, max(run.right, left), bottom), mark, last)
            text, left = "", None
