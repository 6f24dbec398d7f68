"""Joins runs into lines by where they stand, whatever order the file draws them in. Gaps are in font sizes."""

import re
from itertools import pairwise

from greenlens.read.pdf.runs import Frame, Run
from greenlens.read.pdf.writing import SUPERSCRIPTS, has_word, is_cjk, is_finished, starts_small

WORD_GAP = 0.85  # between runs drawn one after the other; wider is a gutter, a table or a stretched space
STRAY_GAP = 0.5  # between runs drawn apart
STRETCHED_GAP = 4.0  # the widest space of a justified line
LABEL_GAP = 4.5  # between a bullet and its text
SPACE = 0.17
ROWS = 2048  # the page is cut into this many rows, so that finding a run's line takes constant time

BULLETS = "•●○◦▪▫■□◆◇►▶▸▹➢➣➤➔→✓✔✗❖♦‣⁃∙·‧・▲△★☆※◎\ue000-\uf8ff\x7f-\x9f"
_NUMBERING = r"\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4})\)|(?:\d{1,2}|[a-z]|[ivx]{2,4})\.|\[\d{1,3}\]"
_LONE_LABEL = re.compile(rf"[{BULLETS}]|[-–—>»›+o§]|//|[*†‡]{{1,4}}|\d{{1,3}}|{_NUMBERING}")
_BULLET = re.compile(rf"[{BULLETS}]+ *")
_NUMBERED = re.compile(
    rf"(?:[-–—>»›]|//|{_NUMBERING}|\d{{1,3}}(?= [A-ZÀ-Ý“])) +|[*†‡]{{1,4}} *|\([a-z]\)(?=[A-Z])"
    rf"|[（(]?[\d一二三四五六七八九十]{{1,2}}[）)、] *|\d{{1,2}}\.(?=[\u2e80-\u9fff])"
)
_MARK = re.compile(
    r"[(\[]?(?:\d{1,3}|[a-z]|[ivx]{1,4}|[*†‡§#]{1,4})[)\]]?"
    r"(?:[,;]? ?[(\[]?(?:\d{1,3}|[*†‡]|(?<=[,(])[a-z])[)\]]?){0,5},?"
)
_UNIT = re.compile(r"(?:(?<![^\W\d])(?:[kcmdhNSM]?m|ft|[Ii]n|yd|mi)|[x×] ?10)$")
_RAISE = str.maketrans("0123456789", SUPERSCRIPTS)
LOWER = str.maketrans(SUPERSCRIPTS, "0123456789")


class Line:
    __slots__ = (
        *("base", "beside", "drawn", "font", "label", "last_font", "left"),
        *("marks", "right", "runs", "size", "sure_label", "text", "text_left"),
    )

    def __init__(self, run: Run) -> None:
        self.runs = [run]
        self.left, self.right, self.base, self.size, self.drawn = run.left, run.right, run.base, run.size, run.drawn
        self.text, self.font, self.last_font, self.text_left = run.text, run.font, run.last_font, run.left
        self.beside: Line | None = None  # the next line to its right
        self.marks: tuple[int, ...] = ()  # which runs are footnote marks
        self.label = ""  # the bullet or number that `text` starts with
        self.sure_label = False  # it cannot be part of a sentence, as "(2)" or a dash can

    def add(self, run: Run) -> None:
        # A line takes its size from its text, not from a bullet, a drop capital or a raised number before it.
        first = self.runs[0]
        opening = len(self.runs) == 1 and len(first.text) <= 4 and len(run.text) > len(first.text) + 1
        if (opening and has_word(run.text)) or (run.size > 1.15 * self.size and self.right - self.left < 3 * run.size):
            self.base, self.size = run.base, run.size
        self.runs.append(run)
        self.right = max(self.right, run.right)

    def takes(self, run: Run) -> bool:
        last, size = self.runs[-1], max(self.size, run.size)
        gap, drop = (run.left - self.right) / size, (run.base - self.base) / size
        following = run.drawn == last.drawn + 1
        if gap < (-1.0 if following else -0.4):
            return False
        if len(self.runs) == 1 and gap < LABEL_GAP and abs(drop) < 0.6 and _is_label_of(last, run, gap):
            return True
        if gap > (WORD_GAP if following else STRAY_GAP):
            return False
        if run.size < 0.87 * self.size:  # a superscript or subscript, but not a caption beside a large figure
            return -0.7 < drop < 0.4 and (run.size > 0.6 * self.size or len(run.text) < 9 or abs(drop) < 0.05)
        return abs(drop) < (0.7 if self.size < 0.87 * run.size and len(last.text) < 9 else 0.3)


def find_lines(runs: list[Run], frame: Frame) -> list[Line]:
    """The lines that runs of one direction make, in the order drawn."""
    _lower_drop_capitals(runs)
    scale = ROWS / frame.height
    rows: list[Line | None] = [None] * (ROWS + 1)  # the rightmost line so far at each height
    lines = []
    for run in sorted(runs, key=lambda run: run.left):
        middle = min(max(int((run.base - 0.3 * run.size) * scale), 0), ROWS)
        high = min(max(int((run.base - 0.65 * run.size) * scale), 0), ROWS)
        line, other = rows[middle], rows[high]
        if line is not None and line.takes(run):
            line.add(run)
        elif other is not None and other is not line and other.takes(run):
            (line := other).add(run)
        else:
            before, line = line, Line(run)
            lines.append(line)
            if before is not None and abs(before.base - run.base) < 0.6 * run.size:
                before.beside = line
        low = min(middle + int(0.35 * run.size * scale) + 1, ROWS + 1)
        rows[high:low] = [line] * (low - high)
    lines.sort(key=lambda line: line.drawn)
    lines = _close_stretched_spaces(lines)
    for line in lines:
        _finish(line)
    return lines


def _is_label_of(label: Run, run: Run, gap: float) -> bool:
    if len(label.text) > 6 or not _LONE_LABEL.fullmatch(label.text) or not has_word(run.text):
        return False
    if label.text.isdigit():  # more often a table cell or a page number than a footnote's number
        return run.drawn == label.drawn + 1 and gap < 3 and label.size < 1.1 * run.size
    return run.drawn == label.drawn + 1 or gap < 2


def _lower_drop_capitals(runs: list[Run]) -> None:
    for capital, run in pairwise(runs):
        if capital.size > 2 * run.size and len(capital.text) == 1 and capital.text.isupper():
            beside = abs(run.left - capital.right) < run.size and 0 < capital.base - run.base < capital.size
            if beside and run.text[0].isalpha():
                capital.base, capital.size, capital.right, capital.font = run.base, run.size, run.left, run.font
                run.spaced = capital.text in "AI" and run.spaced


def _close_stretched_spaces(lines: list[Line]) -> list[Line]:
    """A wide gap is a justified line's space, not a gutter, if the line above or below runs across it."""
    joined: set[Line] = set()
    for index, line in enumerate(lines):
        last_gap = 0.0
        while line not in joined and (after := line.beside) is not None and after not in joined:
            gap = (after.left - line.right) / line.size
            level = abs(after.base - line.base) < 0.1 * line.size and abs(after.size - line.size) < 0.1 * line.size
            if not (level and 0 < gap < STRETCHED_GAP and after.drawn == line.runs[-1].drawn + 1):
                break
            words = line.runs[-1].text, after.runs[0].text
            lone = " " not in words[0] or " " not in words[1] or is_finished(words[0])
            if not (lone or gap < 1.3) or not has_word(" ".join((line.text, *words))):
                break
            next_gap = (after.beside.left - after.right) / line.size if after.beside else 0.0
            even = min(abs(gap - next_gap), abs(gap - last_gap)) < 0.06 and any(map(starts_small, (*words, line.text)))
            if not (even or any(_spans_gap(other, line, after) for other in lines[max(index - 12, 0) : index + 14])):
                break
            line.runs += after.runs
            line.right, line.beside, last_gap = after.right, after.beside, gap
            joined.add(after)
    return [line for line in lines if line not in joined]


def _spans_gap(other: Line, line: Line, after: Line) -> bool:
    return (
        abs(other.left - line.left) < 2.5 * line.size
        and 0.8 * line.size < abs(other.base - line.base) < 2.2 * line.size
        and abs(other.size - line.size) < 0.1 * line.size
        and (other.right >= after.left or _flush(other, line))
    )


def _flush(one: Line, other: Line) -> bool:
    """Whether two loose lines are both made of single words, and end at one edge."""
    edges = []
    for line in (one, other):
        for _ in range(8):
            if line.beside is None or line.beside.drawn != line.runs[-1].drawn + 1:
                break
            line = line.beside
        edges.append(line.right if line.text.isalpha() and line.text.islower() else None)
    return edges[0] is not None and edges[1] is not None and abs(edges[0] - edges[1]) < 0.2 * one.size


def _finish(line: Line) -> None:
    """Settle the line's spaces, footnote marks and label."""
    runs = line.runs
    if len(runs) > 1:
        line.marks = tuple(index for index in range(1, len(runs)) if _is_mark(runs[index], runs[index - 1], line))
        for before, run in pairwise(runs):
            run.spaced = _has_space(before, run, line.size)
        runs[0].spaced = False
        kept = [run for index, run in enumerate(runs) if index not in line.marks] if line.marks else runs
        line.text = "".join([" " + run.text if run.spaced else run.text for run in kept])
        line.last_font = kept[-1].last_font
    first = runs[0]
    if len(runs) > 1 and _is_raised(first, line) and _MARK.fullmatch(first.text.translate(LOWER)):
        line.label, line.sure_label = first.text, True
    elif len(runs) > 1 and runs[1].left - first.right > 0.6 * line.size and _LONE_LABEL.fullmatch(first.text):
        line.label, line.sure_label = first.text, not first.text[0].isdigit() or runs[1].left - first.right > line.size
    elif not first.text[0].isalpha() or first.text[1:2] in ".)、" or first.text[0] in "iv":
        found = (bullet := _BULLET.match(line.text)) or _NUMBERED.match(line.text)
        if found and found.end() < len(line.text):
            line.label, line.sure_label = found.group().rstrip(), bullet is not None
    if line.label == first.text and len(runs) > 1:
        line.text_left, line.font = runs[1].left, runs[1].font
    elif line.label:
        line.text_left += min((len(line.label) + 1) * 0.4 * line.size, first.right - first.left)


def _is_raised(run: Run, line: Line) -> bool:
    return run.text[0] in SUPERSCRIPTS or (run.size < 0.9 * line.size and line.base - run.base > 0.15 * line.size)


def _is_mark(run: Run, before: Run, line: Line) -> bool:
    if not _is_raised(run, line):
        return False
    text = run.text.translate(LOWER)
    if (text in ("2", "3") and _UNIT.search(before.text[-6:])) or (text == "2" and before.text.endswith("CO")):
        run.text = "2" if before.text.endswith("CO") else text.translate(_RAISE)
        return False
    ordinal = text in ("e", "a", "o") and before.text[-1] in "0123456789IVX"
    return not ordinal and (text == "," or _MARK.fullmatch(text) is not None)


def _has_space(before: Run, run: Run, size: float) -> bool:
    gap = (run.left - before.right) / size
    if is_cjk(before.text[-1]) and is_cjk(run.text[0]):
        return False
    if run.size < 0.87 * size and len(run.text) < 3:  # PDFium often puts a space before the 2 of CO2
        return gap > 0.2
    return gap > SPACE or (run.spaced and run.drawn == before.drawn + 1 and gap > -0.2 and before.size >= 0.87 * size)
