"""Finds what is on a page but is not its text: running headers, page numbers, contents lists and figures in tables."""

import re
from collections.abc import Iterable
from itertools import pairwise

from greenlens.read.pdf.messages import Page, Paragraph
from greenlens.read.pdf.writing import has_sentence_end, has_word, is_finished, starts_small, word_count

EDGE = 0.075  # of the page: body text hardly ever lies this far out
MARGIN = 0.13
DRIFT = 0.006  # how far a running header may move between pages
CONTENTS_ENTRIES = 5

_DIGITS = re.compile(r"[\d\s]+")
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|seite|pagina|página|sida?|side|p\.) ?\d+(?: ?(?:/|of|von|de|sur|di|van|av|af) ?\d+)?"
    r"|第 ?\d+ ?[页頁].{0,9}|[ivx]{3,6})\W*",
    re.IGNORECASE,
)
_CONTENTS = re.compile(
    r"(?:table of )?contents?|in this report|inside this report|index|inhalt(?:sverzeichnis)?"
    r"|sommaire|table des matières"
    r"|[ií]ndice|contenidos?|sommario|inhoud(?:sopgave)?|innehåll(?:sförteckning)?|innhold|indhold|目 ?[录錄次]",
    re.IGNORECASE,
)
_LEADER = re.compile(r"(?:[.·…_] ?){5}\W{0,3}\d{1,4}(?: |$)")
_ENTRY_NUMBER = re.compile(r"^(\d{1,3})(?: |$)| (\d{1,3})$")
_FIGURE = re.compile(r"\d[\d.,]*")

Places = dict[str, list[Paragraph]]


def places(page: Page) -> Places:
    """The page's short paragraphs, by their text without its numbers."""
    found: Places = {}
    for paragraph in page.paragraphs:
        if paragraph.line_count <= 4 and len(paragraph.text) < 400 and has_word(paragraph.text):
            alike = found.setdefault(_DIGITS.sub("", paragraph.text), [])
            if len(alike) < 8:
                alike.append(paragraph)
    return found


def running_text(own: Places, neighbours: Iterable[Places]) -> set[int]:
    """The `drawn` numbers of the paragraphs that nearby pages repeat in the same place."""
    repeats: dict[int, int] = {}
    running = set()
    for other in neighbours:
        for key in own.keys() & other.keys():
            for paragraph in own[key]:
                if any(_same_place(paragraph, twin) for twin in other[key]):
                    repeats[paragraph.drawn] = repeats.get(paragraph.drawn, 0) + 1
                    if _is_running(paragraph, repeats[paragraph.drawn]):
                        running.add(paragraph.drawn)
    return running


def _same_place(one: Paragraph, other: Paragraph) -> bool:
    if abs(one.top - other.top) > DRIFT or one.turn != other.turn:
        return False
    return abs(one.left - other.left) < 3 * DRIFT or _outwardness(one) < MARGIN  # facing pages mirror their headers


def _outwardness(paragraph: Paragraph) -> float:
    return min(paragraph.bottom, 1 - paragraph.top)


def _is_running(paragraph: Paragraph, repeats: int) -> bool:
    """The more a paragraph looks like body text, the more proof it takes to drop it."""
    outwardness = _outwardness(paragraph)
    if is_finished(paragraph.text) and word_count(paragraph.text) > 3:
        return outwardness < EDGE and repeats >= 2
    if outwardness < EDGE:
        return True
    return repeats >= (2 if outwardness < MARGIN else 4) and (outwardness < MARGIN or word_count(paragraph.text) <= 8)


def is_wordless(paragraph: Paragraph) -> bool:
    """A page number, or figures with at most their units."""
    text = paragraph.text
    if not has_word(text):
        return True
    if len(text) < 24 and _PAGE_NUMBER.fullmatch(text):
        return True
    if not text[0].isalpha() and not is_finished(text) and (figures := _FIGURE.findall(text)):
        words = [word for word in _FIGURE.sub(" ", text).split() if has_word(word)]
        return text.isascii() and len(figures) >= 2 * len(words) and all(len(word) < 8 for word in words)
    return False


def without_contents(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Drop a list of contents, and keep any prose beside it."""
    led = {paragraph.drawn for paragraph in paragraphs if _LEADER.search(paragraph.text)}
    title = next((p for p in paragraphs if len(p.text) < 24 and _CONTENTS.fullmatch(p.text) and p.size >= 10), None)
    if title is None and len(led) < CONTENTS_ENTRIES and not _lists_pages(paragraphs):
        return [paragraph for paragraph in paragraphs if paragraph.drawn not in led or is_finished(paragraph.text)]
    led |= {paragraph.drawn for paragraph in paragraphs if "......" in paragraph.text}
    entries = [p for p in paragraphs if p.drawn in led or _entry_number(p) is not None]
    if sum(entry.line_count for entry in entries) < CONTENTS_ENTRIES:
        return paragraphs
    top, bottom = min(entry.top for entry in entries) - 0.03, max(entry.bottom for entry in entries) + 0.03
    return [
        p
        for p in paragraphs
        if p is not title and p.drawn not in led and (_is_prose(p) or p.bottom < top or p.top > bottom)
    ]


def _is_prose(paragraph: Paragraph) -> bool:
    text = paragraph.text
    return word_count(text) >= 4 and (
        text.endswith((".", "。")) or (paragraph.line_count > 2 and has_sentence_end(text))
    )


def _entry_number(paragraph: Paragraph) -> int | None:
    if paragraph.label.isdigit():
        return int(paragraph.label)
    found = _ENTRY_NUMBER.search(paragraph.text) if len(paragraph.text) < 120 else None
    return int(found.group(1) or found.group(2)) if found else None


def _lists_pages(paragraphs: list[Paragraph]) -> bool:
    """An untitled list of contents: short titles, about one to each number, with numbers that rise unevenly."""
    numbers = [int(p.text) for p in sorted(paragraphs, key=lambda p: p.drawn) if p.text.isdecimal() and len(p.text) < 4]
    if len(numbers) < max(8, 0.3 * len(paragraphs)) or len(numbers) > 0.55 * len(paragraphs):
        return False
    steps = [after - before for before, after in pairwise(numbers)]
    titles = [p for p in paragraphs if has_word(p.text) and not starts_small(p.text)]
    return (
        sum(0 <= step < 40 for step in steps) >= 0.9 * len(steps) and len(set(steps)) > 3 and len(titles) >= len(steps)
    )
