"""Turns the pages that the worker reads into a stream of blocks, with what only neighbouring pages can show."""

from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing

from greenlens import limits
from greenlens.errors import GreenlensError
from greenlens.read.pdf import furniture, joins
from greenlens.read.pdf.blocks import mark_names, write_block
from greenlens.read.pdf.hyphens import Spelling
from greenlens.read.pdf.messages import Page, Paragraph
from greenlens.read.pdf.order import reading_order
from greenlens.read.pdf.unread import UnreadPages
from greenlens.read.pdf.writing import has_word, starts_small
from greenlens.records.blocks import Block, Part

NEIGHBOURS = 4  # pages on each side that are searched for running headers: facing pages often differ
MAX_CHAIN = 40  # columns that one paragraph may run through; text without full stops must still stream
NOTE_SIZE = 0.93  # times the size of the text that points at it

Chain = list[Paragraph]


def flow(pages: Generator[Page, None, None], *, has_tesseract: bool) -> Generator[Part, None, None]:
    spelling = Spelling()
    story, unread = _Story(spelling), UnreadPages(has_tesseract=has_tesseract)
    with closing(pages):
        for page, running, last in _with_running_text(pages, spelling):
            blocks = story.add(page, running, last=last)
            yield Part(blocks, unread.after(page, last=last), page.number)


def _with_running_text(pages: Iterator[Page], spelling: Spelling) -> Iterator[tuple[Page, set[int], bool]]:
    """Each page, which of its paragraphs its neighbours repeat, and whether it is the last."""
    behind: deque[furniture.Places] = deque(maxlen=NEIGHBOURS)
    ahead: deque[tuple[Page, furniture.Places]] = deque()
    characters = 0

    def advance() -> tuple[Page, set[int], bool]:
        page, own = ahead.popleft()
        running = furniture.running_text(own, [*behind, *(places for _, places in ahead)])
        behind.append(own)
        return page, running, not ahead

    for page in pages:
        text = " ".join([paragraph.text for paragraph in page.paragraphs])
        characters += len(text)
        if characters > limits.TEXT_CHARACTERS:
            limit = f"{limits.TEXT_CHARACTERS:,} characters"
            raise GreenlensError("too-large", f"This PDF holds more than the limit of {limit}. Split it.")
        spelling.learn(text)
        ahead.append((page, furniture.places(page)))
        if len(ahead) > NEIGHBOURS:
            yield advance()
    while ahead:
        yield advance()


class _Story:
    """The document so far. What may still go on, and all that follows it, waits for the next page."""

    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling
        self._count = 0
        self._waiting: list[Chain] = []
        self._opens: list[tuple[int, Paragraph]] = []
        self._open_chains: list[Chain] = []
        self._last_of_size: dict[int, Paragraph] = {}
        self._marks: dict[str, float] = {}  # marks that no note has answered yet, with the size of their text

    def add(self, page: Page, running: set[int], *, last: bool) -> tuple[Block, ...]:
        notes = self._take_notes(page.paragraphs)
        body = [p for p in page.paragraphs if p.kind != "footnote" and p.drawn not in running and p.spans]
        body = furniture.without_contents(body)
        figures = joins.key_figures(body)
        for paragraph in joins.threaded(reading_order([p for p in body if _may_be_text(p)])):
            self._place(paragraph, page.number, figures.get(paragraph.drawn))
        self._waiting += notes
        if page.paragraphs or page.fault != "picture":  # a sentence may run on past a full-page picture
            self._close(before_page=page.number)
        if last:
            self._close(before_page=page.number + 1)
        return self._release()

    def _take_notes(self, paragraphs: list[Paragraph]) -> list[Chain]:
        """Mark as footnotes the paragraphs whose label answers a mark, here or on an earlier page."""
        here = {name: p.size for p in paragraphs for span in p.spans for name in mark_names(span)}
        self._marks |= here
        notes = []
        for paragraph in paragraphs:
            size = self._marks.get(paragraph.label)
            if size is None or not paragraph.spans or paragraph.kind == "heading":
                continue
            small = paragraph.size < NOTE_SIZE * size
            if small or not paragraph.label.isalnum() or (paragraph.label in here and paragraph.size < 8.5):
                paragraph.kind = "footnote"
                notes.append(paragraph)
        for note in notes:
            self._marks.pop(note.label, None)
        rests = [p for p in paragraphs if p.starts_column and starts_small(p.text)][-4 * joins.REACH :] if notes else []
        return [_whole_note(note, rests) for note in reading_order(notes)]

    def _place(self, paragraph: Paragraph, page: int, figure: Paragraph | None) -> None:
        size = round(paragraph.size)
        start = None if figure else joins.find_start(paragraph, page, self._opens, self._last_of_size.get(size))
        if start is not None:
            del self._opens[start]
            chain = self._open_chains.pop(start)
        elif furniture.is_wordless(paragraph):
            return
        else:
            chain = [figure] if figure else []
            self._waiting.append(chain)
        chain.append(paragraph)
        self._last_of_size[size] = paragraph
        if joins.is_open(paragraph) and len(chain) < MAX_CHAIN:
            self._opens.append((page, paragraph))
            self._open_chains.append(chain)

    def _close(self, *, before_page: int) -> None:
        stale = max(sum(page < before_page for page, _ in self._opens), len(self._opens) - joins.REACH)
        del self._opens[:stale], self._open_chains[:stale]

    def _release(self) -> tuple[Block, ...]:
        still_open = set(map(id, self._open_chains))
        count = next((i for i, chain in enumerate(self._waiting) if id(chain) in still_open), len(self._waiting))
        ready, self._waiting = self._waiting[:count], self._waiting[count:]
        self._count += count
        return tuple(write_block(n, chain, self._spelling) for n, chain in enumerate(ready, self._count - count))


def _whole_note(note: Paragraph, rests: list[Paragraph]) -> Chain:
    """A footnote with its rest, if that stands at the head of the next column of notes."""
    if joins.is_open(note):
        for rest in rests:
            beside = rest.left > note.right - 0.01 and abs(rest.top - note.bottom) < 0.15
            if beside and rest.kind == "text" and abs(rest.size - note.size) < 0.1:
                rest.kind = "footnote"
                return [note, rest]
    return [note]


def _may_be_text(paragraph: Paragraph) -> bool:
    """A figure with a full stop may be all that is left of a sentence from the column before: "2030."."""
    return has_word(paragraph.text) or paragraph.text.endswith((".", "。"))
