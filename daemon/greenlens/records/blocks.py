"""What readers produce: text in reading order, before it is cut into sentences."""

from collections.abc import Generator
from typing import Literal

from msgspec import Struct

BlockKind = Literal["text", "heading", "bullet", "cell", "footnote"]
Tucked = Literal["collapsed", "alt"]
"""How text that a reader can reach is out of sight: in a closed tab or accordion, or as an image's alt text."""
DocumentKind = Literal["page", "pdf", "text", "selection", "draft"]

LINE_BREAK = "\u2028"  # a break that the author made, such as <br>; "\n" in a block is only a space


class Run(Struct, frozen=True):
    """Neighbouring characters of a web page, exactly as the DOM holds them."""

    text: str
    sup: bool = False
    link: str | None = None


class RawBlock(Struct, frozen=True):
    """What both page walkers emit: the extension's on a live page and ours on saved HTML."""

    id: int
    runs: tuple[Run, ...]
    tag: str = "p"
    within: tuple[str, ...] = ()  # the distinct tag names and ARIA roles of the element and its ancestors
    position: float = 0.0  # sorts a live page's blocks into page order
    anchor: str | None = None  # the id of the element or its nearest ancestor with one, for footnote links
    number: int | None = None  # the item's place in an ordered list
    tucked: Tucked | None = None


class Box(Struct, frozen=True, array_like=True):
    """A rectangle on a PDF page as shown (cropped and rotated), in fractions of its size from the top left."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class Piece(Struct, frozen=True, array_like=True):
    """Where `Block.text[start:end]` stands in a PDF. A piece lies on one line and within one sentence."""

    start: int
    end: int
    box: Box


class Mark(Struct, frozen=True):
    """A footnote mark at `Block.text[start:end]`, and the notes that it names ("2", "*", "#note-2")."""

    start: int
    end: int
    names: tuple[str, ...]


class Link(Struct, frozen=True):
    start: int
    end: int
    url: str


class Block(Struct, frozen=True):
    """A paragraph, heading, bullet or cell. Offsets count code points in `text`, which is not yet normalised."""

    id: int
    text: str
    kind: BlockKind = "text"
    page: int | None = None
    pieces: tuple[Piece, ...] = ()
    marks: tuple[Mark, ...] = ()
    links: tuple[Link, ...] = ()
    seams: tuple[int, ...] = ()  # where one statement ends and the next begins with nothing between them
    note_names: tuple[str, ...] = ()  # the mark names that this block would answer as a footnote
    quoted: bool = False
    tucked: Tucked | None = None
    position: float = 0.0


class Segment(Struct, frozen=True):
    """A sentence as cut from its block: `text` is `Block.text[start:end]` as a reader sees it."""

    text: str
    start: int
    end: int
    boxes: tuple[Box, ...] = ()
    links: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    note_names: tuple[str, ...] = ()


class Unread(Struct, frozen=True):
    """A part of a document that was not read, and so must never count as clean."""

    reason: str  # "language", "scanned", "garbled", "damaged", "frame" or "no-text"
    message: str  # the cause and what to do about it
    pages: tuple[int, ...] = ()


class Part(Struct, frozen=True):
    """The next stretch of a document. A block that runs on to a later page comes with that page."""

    blocks: tuple[Block, ...]
    unread: tuple[Unread, ...] = ()
    pages_done: int = 0


class Source(Struct, frozen=True):
    """An opened document. Closing `parts` stops the reading."""

    kind: DocumentKind
    title: str
    parts: Generator[Part, None, None]
    language: str | None = None  # as declared
    page_count: int | None = None
    needed_password: bool = False
