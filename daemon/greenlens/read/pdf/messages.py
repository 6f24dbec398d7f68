"""What the PDF worker and its parent say to each other, and how it crosses the pipe."""

from typing import IO, Literal

from msgspec import Struct

from greenlens.records.blocks import BlockKind, Box

EXIT_TOO_SLOW = 71
EXIT_TOO_BIG = 72

Action = Literal["open", "close", "read", "sizes", "render", "lines", "annotate"]
Fault = Literal["scanned", "garbled", "damaged", "picture"]
TextLine = tuple[str, float, float, float, float]


class Note(Struct, frozen=True):
    """An annotation on one page: a highlight over its boxes, or else an icon that opens."""

    subject: str
    text: str
    colour: tuple[int, int, int]
    boxes: tuple[Box, ...]
    highlight: bool = True


class Request(Struct, frozen=True):
    """`open` is followed by a frame that holds the file. Every other action is on the file opened last."""

    action: Action
    page: int = 0
    width: int = 0
    password: str | None = None
    tesseract: str | None = None
    notes: tuple[Note, ...] = ()


class Opened(Struct, frozen=True):
    title: str
    page_count: int
    needed_password: bool


class Span(Struct, frozen=True, array_like=True, gc=False):
    """Text that lies on one line and within one sentence."""

    text: str
    box: Box
    mark: bool = False  # it is a footnote mark
    ends_line: bool = False


class Paragraph(Struct, array_like=True):
    """Lines that belong together on one page. Positions are fractions of the page, turned so that the text is level."""

    spans: list[Span]
    text: str  # the lines joined by spaces, without footnote marks: for rules to look at
    kind: BlockKind
    left: float
    top: float
    right: float
    bottom: float
    size: float  # in points
    font: str  # at its end
    first_font: str
    line_count: int
    drawn: int  # its place in the order in which the file draws its text
    last_drawn: int
    full: bool  # the last line reaches the edge of its column, so the text may go on elsewhere
    starts_column: bool  # no text stands right above it
    ends_column: bool
    label: str = ""  # the footnote name that it starts with
    label_in_text: bool = False  # a bare number, which stays in the text unless the paragraph proves to be a footnote
    turn: int = 0


class Page(Struct, frozen=True):
    number: int
    paragraphs: list[Paragraph]
    fault: Fault | None = None  # why some or all of the page was not read


def write_frame(pipe: IO[bytes], payload: bytes) -> None:
    pipe.write(len(payload).to_bytes(8))
    pipe.write(payload)
    pipe.flush()


def read_frame(pipe: IO[bytes]) -> bytes:
    header = pipe.read(8)
    size = int.from_bytes(header)
    payload = pipe.read(size)
    if len(header) < 8 or len(payload) < size:
        raise EOFError
    return payload
