"""Puts the paragraphs of a page in reading order, by cutting it along the white space between them."""

from collections.abc import Callable

from msgspec.structs import replace

from greenlens.read.pdf.messages import Paragraph

SECTION_GAP = 0.035  # of the page's height: white space this high, right across the columns, ends a section
MAX_DEPTH = 12  # real pages need about five cuts; the cap keeps the time linear on any other
_TOUCH = 0.002  # boxes may overlap this much and still stand apart

Group = list[Paragraph]


def reading_order(paragraphs: Group) -> Group:
    by_turn: dict[int, Group] = {}
    for paragraph in paragraphs:
        by_turn.setdefault(paragraph.turn, []).append(paragraph)
    return [paragraph for group in by_turn.values() for paragraph in _order(group, 0)]


def _order(group: Group, depth: int) -> Group:
    if len(group) < 2 or depth == MAX_DEPTH:
        return sorted(group, key=lambda paragraph: paragraph.drawn)
    parts = _sections(group)
    if len(parts) == 1:
        parts = _columns(group)
    if len(parts) == 1:
        parts = _bands(group)
    if len(parts) == 1:
        return sorted(group, key=lambda paragraph: paragraph.drawn)
    return [paragraph for part in parts for paragraph in _order(part, depth + 1)]


def _columns(group: Group) -> list[Group]:
    return _split_at_gaps(group, lambda paragraph: (paragraph.left, paragraph.right))


def _bands(group: Group) -> list[Group]:
    return _split_at_gaps(group, lambda paragraph: (paragraph.top, paragraph.bottom))


def _split_at_gaps(group: Group, extent: Callable[[Paragraph], tuple[float, float]]) -> list[Group]:
    """Parts the paragraphs wherever none of them covers the axis that `extent` measures along."""
    parts: list[Group] = []
    edge = float("-inf")
    for paragraph in sorted(group, key=lambda paragraph: extent(paragraph)[0]):
        start, end = extent(paragraph)
        if start > edge - _TOUCH:
            parts.append([])
        parts[-1].append(paragraph)
        edge = max(edge, end)
    return parts


def _sections(group: Group) -> list[Group]:
    """Bands of the page, joined again where they only part because paragraphs in two columns end at one height."""
    sections: list[Group] = []
    outline: Group = []  # a stand-in for each column of the last section
    bottom = 0.0
    for band in _bands(group):
        columns = _columns(outline + band)
        same_columns = len(columns) > 1 and band[0].top - bottom < SECTION_GAP and not _is_table_row(band)
        if sections and same_columns:
            sections[-1] += band
        else:
            sections.append(band)
            columns = _columns(band)
        outline = [_widened(column) for column in columns[:MAX_DEPTH]]
        bottom = max([paragraph.bottom for paragraph in band])
    return sections


def _widened(column: Group) -> Paragraph:
    return replace(column[0], right=max([paragraph.right for paragraph in column]))


def _is_table_row(band: Group) -> bool:
    return len(band) > 1 and band[0].kind == "cell"
