"""Finds the paragraphs that go on in another column, on another page or under a large figure."""

import re

from greenlens.read.pdf.messages import Paragraph
from greenlens.read.pdf.writing import has_sentence_end, is_cjk, is_dangling, is_finished, starts_small, word_count

REACH = 12  # how many unfinished paragraphs back the start of a sentence is looked for

_KEY_FIGURE = re.compile(r"\W{0,3}\d[\d.,]{0,12} ?(?:[%+x]|[a-zA-Z]{1,7})?\+?")


def is_open(paragraph: Paragraph) -> bool:
    """Whether the paragraph stops in the middle of a sentence."""
    text = paragraph.text
    if is_finished(text) or text.endswith((":", "：", ";", "；")):
        return False
    if paragraph.kind in ("cell", "heading"):
        return paragraph.kind == "heading" and is_dangling(text) and word_count(text) >= 6
    running = word_count(text) >= 12 and paragraph.line_count > 2
    if not paragraph.ends_column:  # a caption may stand close under it
        return running and (paragraph.full or is_dangling(text))
    return running or (word_count(text) >= 4 and (paragraph.full or is_dangling(text)))


def find_start(
    paragraph: Paragraph, page: int, opens: list[tuple[int, Paragraph]], previous: Paragraph | None
) -> int | None:
    """Which of `opens` (page and paragraph, in reading order) the paragraph carries on, if any.

    `previous` is the last paragraph before it that is set in the same size.
    """
    if not paragraph.starts_column or paragraph.kind in ("bullet", "cell", "footnote"):
        return None
    fitting = [
        index
        for index in range(len(opens) - 1, max(len(opens) - REACH, 0) - 1, -1)
        if _may_follow(paragraph, opens[index][1], same_page=opens[index][0] == page)
    ]
    drawn_before = [i for i in fitting if opens[i][0] == page and opens[i][1].last_drawn + 1 == paragraph.drawn]
    for index in drawn_before + fitting:
        start = opens[index][1]
        if _carries_on(paragraph, start, adjacent=start is previous or index in drawn_before):
            return index
    return None


def _may_follow(paragraph: Paragraph, start: Paragraph, *, same_page: bool) -> bool:
    if abs(paragraph.size - start.size) > 0.05 * start.size or start.kind == "footnote":
        return False
    if not same_page:
        return True
    to_the_right = paragraph.left > start.right - 0.01 and paragraph.top < start.bottom
    below = paragraph.top > start.bottom - 0.01 and paragraph.right > start.left
    return paragraph.turn == start.turn and (to_the_right or below)


def _carries_on(paragraph: Paragraph, start: Paragraph, *, adjacent: bool) -> bool:
    text = paragraph.text
    prose = has_sentence_end(text) or is_finished(text) or text.endswith((":", ";", "：", "；"))
    same_font = paragraph.first_font == start.font
    if starts_small(text):
        if is_dangling(start.text):
            return adjacent or (same_font and prose)
        return (prose or (adjacent and word_count(text) > 8)) and (same_font or adjacent)
    if not (adjacent and prose and paragraph.kind == "text"):
        return False
    if is_dangling(start.text):
        return True
    if not (start.full and start.ends_column):
        return False
    # A capital may start a name or a new paragraph, so all else must match.
    width = start.right - start.left
    same_width = paragraph.line_count == 1 or abs(paragraph.right - paragraph.left - width) < 0.15 * width
    running = has_sentence_end(start.text) or not start.starts_column or start.line_count > 2 or width > 0.6
    if is_cjk(start.text[-1]):
        return same_width and (running or "，" in start.text) and start.kind != "heading"
    return same_font and same_width and running and word_count(start.text) >= 7 and start.kind == "text"


def threaded(ordered: list[Paragraph]) -> list[Paragraph]:
    """Mend the reading order where the file shows how its columns are threaded.

    Two-column sections, one above the other, look like two long columns. But if a sentence breaks off and the next
    thing drawn carries it on to the right, then that, and what is drawn on beneath it, comes next.
    """
    by_drawn = {paragraph.drawn: paragraph for paragraph in ordered}
    follower: dict[int, Paragraph] = {}
    moved: set[int] = set()
    for _, start in sorted(by_drawn.items()):
        rest = by_drawn.get(start.last_drawn + 1)
        if rest is None or rest.drawn <= start.drawn or rest.drawn in moved:
            continue
        if rest.left > start.right - 0.01:
            fits = is_open(start) and rest.starts_column and _may_follow(rest, start, same_page=True)
            follows = fits and _carries_on(rest, start, adjacent=True)
        else:
            follows = start.drawn in moved and rest.right > start.left and -0.01 < rest.top - start.bottom < 0.03
        if follows:
            follower[start.drawn] = rest
            moved.add(rest.drawn)
    mended = []
    for paragraph in ordered:
        if paragraph.drawn not in moved:
            mended.append(paragraph)
            while mended[-1].drawn in follower:
                mended.append(follower[mended[-1].drawn])
    return mended


def key_figures(paragraphs: list[Paragraph]) -> dict[int, Paragraph]:
    """Large figures, by the `drawn` number of the caption that finishes them: "30%" over "less water than in 2019"."""
    figures = [p for p in paragraphs if p.size >= 13 and len(p.text) < 24 and _KEY_FIGURE.fullmatch(p.text)]
    captions = [p for p in paragraphs if p.starts_column and starts_small(p.text)] if figures else []
    found = {}
    for figure in figures[: 4 * REACH]:
        height = figure.bottom - figure.top
        for caption in captions:
            under = -0.3 * height < caption.top - figure.bottom < height and caption.left < figure.right
            beside = 0 < caption.left - figure.right < 0.03 and caption.top < figure.bottom < caption.bottom + height
            if figure.size > 1.3 * caption.size and (beside or (under and figure.left < caption.right)):
                found[caption.drawn] = figure
                break
    return found
