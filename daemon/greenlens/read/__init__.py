"""Bytes in, blocks out."""

import re
from collections.abc import Generator, Sequence
from pathlib import Path, PurePath

from greenlens import limits
from greenlens.errors import GreenlensError
from greenlens.records.blocks import Block, DocumentKind, Part, Source

_PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
_PAGE_START = re.compile(r"\s*<(?:!doctype html|html|head|body|\?xml|!--|meta|div|p[ >]|h1)", re.IGNORECASE)
_ARCHIVED_PAGE = re.compile(rb"(?im)^content-type: multipart/related")
_OTHER_FORMATS = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a Word or other Office file, or a zip archive. Save it as PDF or plain text",
    (b"{\\rtf",): "a rich text (RTF) file. Save it as PDF or plain text",
    (
        b"\x89PNG",
        b"\xff\xd8\xff",
        b"GIF8",
        b"RIFF",
        b"II*\x00",
        b"MM\x00*",
    ): "an image. Print it to PDF to have it read",
    (b"bplist",): "a Safari web archive. Save the page as Page Source instead",
    (b"\x1f\x8b",): "a compressed (gzip) file. Unpack it first",
}


def check_size(size: int, limit: int = limits.FILE_BYTES) -> None:
    if size > limit:
        sizes = f"{size / limits.MEGABYTE:.0f} MB, and the limit is {limit // limits.MEGABYTE} MB"
        raise GreenlensError("too-large", f"The file is {sizes}. Split it into smaller ones.")


def load(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise GreenlensError("unreadable", f"{error.strerror}.") from error


def read(data: bytes, *, name: str = "", url: str | None = None, password: str | None = None) -> Source:
    """Open a PDF, a saved page or a text file. Its content says which it is, and its name only settles doubt."""
    check_size(len(data))
    if not data:
        raise GreenlensError("empty", "The file is empty.")
    for signatures, what in _OTHER_FORMATS.items():
        if data.startswith(signatures):
            raise GreenlensError("unsupported", f"This is {what}.")
    if re.search(rb"%PDF-\d", data[:1024]):
        from greenlens.read.pdf import open_pdf

        return open_pdf(data, password=password)
    check_size(len(data), limits.MARKUP_BYTES)
    return _read_markup(data, PurePath(name).suffix.lower(), url)


def _read_markup(data: bytes, suffix: str, url: str | None) -> Source:
    from greenlens.read import html, text

    head = text.decode(data[:2048])
    is_page = suffix in _PAGE_SUFFIXES or bool(_PAGE_START.match(head))
    if suffix == ".pdf":
        found = "a web page, perhaps a login or error page," if is_page else "something else"
        raise GreenlensError("not-pdf", f"The name says PDF, but this is {found} in its place. Download it again.")
    if head.count("\0") > len(head) // 50:  # text may hold a stray one
        raise GreenlensError("unsupported", "This is not a PDF, a web page or text in a known encoding.")
    if is_page or _ARCHIVED_PAGE.search(data, 0, 2048):
        page = html.read_html(data, url=url) if is_page else html.read_archive(data)
        return whole("page", page.blocks, title=page.title, language=page.language)
    return whole("text", text.text_blocks(text.decode(data)))


def whole(kind: DocumentKind, blocks: Sequence[Block], *, title: str = "", language: str | None = None) -> Source:
    """A document that is already in memory."""

    def parts() -> Generator[Part, None, None]:
        yield Part(tuple(blocks))

    return Source(kind, title, parts(), language)
