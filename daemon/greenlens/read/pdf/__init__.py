"""PDFs: their text as blocks, and their pages for the viewer. The worker imports this too, so it stays light."""

import shutil
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from greenlens import limits
from greenlens.errors import GreenlensError
from greenlens.read.pdf.flow import flow
from greenlens.read.pdf.messages import Action, Note, Page, Request, TextLine
from greenlens.read.pdf.process import Worker, WorkerDiedError
from greenlens.records.blocks import Source

__all__ = ["open_pdf", "page_lines", "page_sizes", "render_page", "tesseract_path", "with_notes"]

MIN_WIDTH, MAX_WIDTH = 16, 4000  # of a page image, in pixels
PAGES_AHEAD = 16
FATAL_PAGES = 3  # each may have cost the full time cap, so the rest of such a file is given up

_viewer = Worker()  # a process of its own, so that a page image never waits for a report
_spare_readers: deque[Worker] = deque(maxlen=1)
_OTHER_TESSERACTS = (r"C:\Program Files\Tesseract-OCR\tesseract.exe", "/opt/homebrew/bin/tesseract")


def open_pdf(data: bytes, *, password: str | None = None) -> Source:
    """Open a PDF. Its pages are read as `parts` is consumed, a little ahead of it."""
    if len(data) > limits.FILE_BYTES:
        megabytes = limits.FILE_BYTES // limits.MEGABYTE
        raise GreenlensError("too-large", f"This PDF is over the limit of {megabytes} MB. Split it and try the parts.")
    try:
        reader = _spare_readers.pop()
    except IndexError:
        reader = Worker()
    try:
        opened = reader.open(data, password)
    except GreenlensError:
        _spare_readers.append(reader)
        raise
    tesseract = tesseract_path()
    pages = _read_pages(reader, data, password, opened.page_count, tesseract)
    parts = flow(pages, has_tesseract=tesseract is not None)
    return Source("pdf", opened.title, parts, page_count=opened.page_count, needed_password=opened.needed_password)


def page_sizes(data: bytes, password: str | None = None) -> list[tuple[float, float]]:
    """The width and height of each page as shown, in points."""
    return _viewer.ask(data, password, Request("sizes"), list[tuple[float, float]])


def render_page(data: bytes, password: str | None, number: int, width: int) -> tuple[bytes, str]:
    """A picture of a page, and its media type. Pages count from 1."""
    return _viewer.ask(data, password, _page_request("render", number, width), tuple[bytes, str])


def page_lines(data: bytes, password: str | None, number: int) -> list[TextLine]:
    """Each line of a page as (text, left, top, right, bottom), in fractions of the page."""
    return _viewer.ask(data, password, _page_request("lines", number), list[TextLine])


def with_notes(data: bytes, password: str | None, notes: Sequence[Note]) -> bytes:
    """A copy of the file with the notes as annotations."""
    writer = Worker()  # of its own, as the notes change the file that it holds
    try:
        return writer.ask(data, password, Request("annotate", notes=tuple(notes)), bytes)
    finally:
        writer.stop()


def tesseract_path() -> str | None:
    # Its Windows installer leaves PATH alone, and a daemon started at login on macOS lacks Homebrew's.
    return next(filter(None, map(shutil.which, ("tesseract", *_OTHER_TESSERACTS))), None)


def _page_request(action: Action, number: int, width: int = 0) -> Request:
    if not 1 <= number <= limits.PDF_PAGES:
        raise GreenlensError("not-found", f"This PDF has no page {number}.")
    return Request(action, page=number, width=min(max(width, MIN_WIDTH), MAX_WIDTH))


def _read_pages(
    reader: Worker, data: bytes, password: str | None, count: int, tesseract: str | None
) -> Generator[Page, None, None]:
    deaths = 0

    def read(number: int) -> Page:
        nonlocal deaths
        if deaths < FATAL_PAGES:
            try:
                return reader.ask(data, password, Request("read", page=number, tesseract=tesseract), Page)
            except WorkerDiedError:
                deaths += 1
        return Page(number, [], "damaged")

    def release() -> None:
        reader.close_file()
        _spare_readers.append(reader)

    thread = ThreadPoolExecutor(1, "pdf-reader")
    ahead: deque[Future[Page]] = deque()
    try:
        for number in range(1, count + 1):
            ahead.append(thread.submit(read, number))
            if len(ahead) > PAGES_AHEAD:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        for future in ahead:
            future.cancel()
        with suppress(RuntimeError):  # the interpreter is shutting down
            thread.submit(release)
        thread.shutdown(wait=not ahead)  # a cancelled job does not wait for the page in hand
