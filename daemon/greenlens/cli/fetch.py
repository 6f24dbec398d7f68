"""The command line's downloader: GET over http(s), with no cookies. The daemon itself never fetches."""

import time
import urllib.error
import urllib.request
import zlib
from http.client import HTTPException, HTTPResponse
from pathlib import PurePosixPath
from urllib.parse import quote, unquote, urlsplit

from msgspec import Struct

from greenlens import __version__, limits
from greenlens.crawl.content import PAGE_TYPES, media_type, with_charset
from greenlens.crawl.urls import REDIRECTS, required_url, web_url
from greenlens.errors import GreenlensError

_MOST_REDIRECTS = 10
_SILENCE_SECONDS = 30
_DOWNLOAD_SECONDS = 600  # the largest file allowed, at 3 Mbit/s
_CHUNK = 1 << 16


class Downloaded(Struct, frozen=True):
    data: bytes
    url: str  # after redirects
    name: str


class Response(Struct, frozen=True):
    status: int
    content_type: str = ""
    location: str | None = None
    data: bytes = b""


def download(url: str) -> Downloaded:
    """A page or file, ready for `read`."""
    asked = url = required_url(url)
    for _ in range(_MOST_REDIRECTS + 1):
        response = get(url)
        if response.status not in REDIRECTS or not response.location:
            return _downloaded(response, asked, url)
        if not (target := web_url(response.location, url)):
            raise GreenlensError("download", "It redirects to something that is not a web address.")
        url = target
    raise GreenlensError("download", "It redirects without end, as pages that need cookies do. Save it in a browser.")


def _downloaded(response: Response, asked: str, url: str) -> Downloaded:
    if response.status != 200:
        advice = " Save it in a browser and scan the file." if response.status in (401, 403, 429) else ""
        raise GreenlensError("download", f"The server answered with status {response.status}.{advice}")
    is_page = media_type(response.content_type) in PAGE_TYPES and b"%PDF-" not in response.data[:1024]
    if is_page and _file_name(asked).lower().endswith(".pdf"):
        raise GreenlensError(
            "not-pdf", "The server sent a web page, perhaps a login page, in place of the PDF. Save it in a browser."
        )
    name = _file_name(url) or str(urlsplit(url).hostname)
    if is_page and not name.lower().endswith((".html", ".htm")):
        name += ".html"
    return Downloaded(with_charset(response.data, response.content_type), url, name)


def _file_name(url: str) -> str:
    return PurePosixPath(unquote(urlsplit(url).path)).name


def get(url: str, *, limit: int = limits.FILE_BYTES, seconds: float = _DOWNLOAD_SECONDS) -> Response:
    """One request. A redirect is handed back, so that the caller decides whether to follow it."""
    # Built from these handlers alone, the opener knows no file:, ftp:, redirects or cookies.
    opener = urllib.request.OpenerDirector()
    for handler in (urllib.request.ProxyHandler(), urllib.request.HTTPHandler(), urllib.request.HTTPSHandler()):
        opener.add_handler(handler)
    request = urllib.request.Request(url, headers={"User-Agent": f"greenlens/{__version__}", "Accept": "*/*"})
    deadline = time.monotonic() + seconds
    try:
        with opener.open(request, timeout=min(seconds, _SILENCE_SECONDS)) as response:
            data = _body(response, limit, deadline) if response.status == 200 else b""
            # http.client decodes headers as Latin-1, so this gives back the bytes that the server sent.
            location = quote(response.headers.get("Location", ""), "%/:=&?#~+!$,;'@()*[]|", encoding="latin-1")
            return Response(response.status, response.headers.get("Content-Type", ""), location or None, data)
    except (OSError, HTTPException, zlib.error) as error:
        cause = error.reason if isinstance(error, urllib.error.URLError) else error
        if isinstance(cause, TimeoutError):
            raise GreenlensError("timeout", "The server took too long to answer.") from error
        words = " ".join(str(getattr(cause, "strerror", None) or cause).split())
        raise GreenlensError("download", f"The download failed: {words}.") from error


def _body(response: HTTPResponse, limit: int, deadline: float) -> bytes:
    too_large = GreenlensError("too-large", f"It is larger than the limit of {limit // limits.MEGABYTE} MB.")
    if (response.length or 0) > limit:
        raise too_large
    # Some servers compress although we did not ask them to.
    unpacker = zlib.decompressobj(wbits=31) if response.headers.get("Content-Encoding") == "gzip" else None
    data = bytearray()
    while chunk := response.read1(_CHUNK):
        data += unpacker.decompress(chunk, limit + 1 - len(data)) if unpacker else chunk
        if len(data) > limit:
            raise too_large
        if time.monotonic() > deadline:
            raise TimeoutError
    if response.length:
        raise GreenlensError("download", "The connection closed before the end. Try again.")
    return bytes(data)
