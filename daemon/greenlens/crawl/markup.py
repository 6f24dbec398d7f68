"""The addresses in a page, a sitemap or a list."""

import re
import zlib
from contextlib import suppress
from itertools import islice

import turbohtml
from msgspec import Struct

from greenlens.crawl.urls import web_url
from greenlens.read.text import decode

SITEMAP_BYTES = 50_000_000  # the sitemap protocol's own limit
_SITEMAP_URLS = 50_000  # likewise
_SITEMAP = re.compile(r"<(?:\w+:)?(urlset|sitemapindex)[\s>]")
_LOCATION = re.compile(r"<(?!image:|video:)(?:\w{1,20}:)?loc>\s*+(?:<!\[CDATA\[)?([^<\]]*+)")
_REFRESH = re.compile(r"\s*[0-5](?:\.\d*)?\s*[;,]\s*url\s*=\s*['\"]?([^'\"]+)", re.IGNORECASE)
_LABEL_CHARACTERS = 60  # a longer link is a teaser or a product, whose words say little about the page


class Outline(Struct, frozen=True):
    """What a crawl needs of a page besides its text."""

    links: list[tuple[str, str]]  # each address with its label
    forwards_to: str | None  # a redirect by <meta http-equiv="refresh">
    has_scripts: bool
    empty_mount: bool  # the element that a script would fill is there, and empty


class Sitemap(Struct, frozen=True):
    urls: list[str]
    is_index: bool = False  # its addresses are further sitemaps


def outline(data: bytes, url: str) -> Outline:
    document = turbohtml.parse(data, scripting=True, positions=False, detect_encoding=True)
    declared = document.select_one("base[href]")
    base = (declared and web_url(declared.attr("href") or "", url)) or url
    links = []
    for anchor in document.select('a[href]:not([rel~="nofollow" i], [download])'):
        if target := web_url(anchor.attr("href") or "", base):
            label = " ".join(anchor.text.split())
            links.append((target, label if len(label) <= _LABEL_CHARACTERS else ""))
    refresh = document.select_one('meta[http-equiv="refresh" i]')
    forward = _REFRESH.match(refresh.attr("content") or "") if refresh else None
    mounts = document.select("#root, #app, #__next, #__nuxt, app-root, main")
    return Outline(
        links,
        web_url(forward[1], base) if forward else None,
        document.select_one("script") is not None,
        any(not mount.text.strip() for mount in mounts),
    )


def sitemap(data: bytes) -> Sitemap | None:
    """An XML sitemap, packed or not, or a list with an address on each line. None for anything else."""
    with suppress(zlib.error):
        data = zlib.decompressobj(wbits=31).decompress(data, SITEMAP_BYTES)
    if kind := _SITEMAP.search(decode(data[:4096])):
        # Real sitemaps are often ill-formed (a bare "&", a cut-off end), which an XML parser would refuse.
        places = (found[1].replace("&amp;", "&") for found in islice(_LOCATION.finditer(decode(data)), _SITEMAP_URLS))
        return Sitemap([url for place in places if (url := web_url(place))], kind[1] == "sitemapindex")
    if not re.search(r"\A\s*(?:#.*\s+)*+https?://", decode(data[:4096]), re.IGNORECASE):
        return None
    return Sitemap([url for line in decode(data).splitlines()[:_SITEMAP_URLS] if (url := web_url(line))])
