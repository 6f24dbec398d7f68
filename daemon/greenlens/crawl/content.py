"""What a response's Content-Type says about its bytes."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress
from email.message import Message

PAGE_TYPES = ("text/html", "application/xhtml+xml")


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def with_charset(data: bytes, content_type: str) -> bytes:
    """Text whose encoding the header names, as UTF-8 with a byte-order mark, which outranks any <meta> in it."""
    import turbohtml.detect  # noqa: F401 (registers the browsers' reading of each label, as "whatwg-LABEL")

    header = Message()
    header["Content-Type"] = content_type
    charset = header.get_content_charset()
    is_text = media_type(content_type) in (*PAGE_TYPES, "text/plain") and b"%PDF-" not in data[:1024]
    if data and charset and is_text and not data.startswith((BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE)):
        with suppress(LookupError):
            return data.decode(f"whatwg-{charset}", errors="replace").encode("utf-8-sig")
    return data
