"""Which reads are of the same page, and which site a page belongs to."""

import re
from contextlib import suppress
from urllib.parse import SplitResult, parse_qsl, unquote, urlencode, urlsplit

from greenlens.errors import GreenlensError
from greenlens.records.report import Report

# Only names that never choose the content: "ref" and "source" sometimes do.
_TRACKING = re.compile(
    r"(utm|mtm|pk|hsa|mc|oly|vero|gad|pd_rd|pf_rd)_\w*|_(ga|gl|hsenc|hsmi|kx|openstat)|__(hstc|hssc|hsfp)"
    r"|(g|d|fb|ms|tt|tw|y|ys)cli?k?id|msclkid|gclsrc|[gw]braid|srsltid|igsh(id)?|mkt_tok|li_fat_id|epik|s_kwcid|ef_id"
    r"|irclickid|cjevent|awc|ref_|ref_src|spm|wt\.mc_id|wt_mc|cmpid|icid|s_cid|hsctatracking",
    re.IGNORECASE,
)
_DEFAULT_PORTS = (None, 80, 443)


def _web(url: str | None) -> SplitResult | None:
    with suppress(ValueError):
        parts = urlsplit(url or "")
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:  # `port` raises on a bad one
            return parts
    return None


def site_of(url: str | None) -> str | None:
    parts = _web(url)
    if parts is None:
        return None
    host = str(parts.hostname).rstrip(".").removeprefix("www.")
    with suppress(UnicodeError):
        host = host.encode("idna").decode()  # as browsers send it
    return host


def named_site(name: str) -> str:
    """The site that a user means by "example.com", "www.example.com" or a whole URL."""
    site = site_of(name.strip() if "://" in name else f"https://{name.strip()}")
    if not site:
        raise GreenlensError("bad-request", f"{name!r} is not a site. Give a host name, such as example.com.")
    return site


def on_site(column: str) -> str:
    """SQL for "is the site in the parameter `:site`, or a subdomain of it"."""
    return f"({column} = :site OR substr({column}, -length(:site) - 1) = '.' || :site)"


def page_address(url: str) -> str:
    parts = _web(url)
    if parts is None:
        return url.partition("#")[0]
    port = "" if parts.port in _DEFAULT_PORTS else f":{parts.port}"
    # Latin-1 maps every byte to a character, so addresses in any encoding stay distinct.
    pairs = parse_qsl(parts.query, keep_blank_values=True, encoding="latin-1")
    query = urlencode(sorted(pair for pair in pairs if not _TRACKING.fullmatch(pair[0])))
    path = unquote(parts.path, errors="backslashreplace").rstrip("/")
    # "#/shop" and "#!shop" are how some sites spell a path: they are not places within one page.
    route = parts.fragment.partition("?")[0].strip("!/") if parts.fragment.startswith(("/", "!")) else ""
    return f"{site_of(url)}{port}{path}{'?' * bool(query)}{query}{'#' * bool(route)}{route}"


def address_of(report: Report) -> str:
    """Documents with one address are versions of each other."""
    if report.kind in ("selection", "draft"):
        return f"{report.kind}:{report.id}"
    return page_address(report.url) if report.url else f"sha256:{report.content_hash}"


def review_address(report: Report) -> str:
    """Where a review holds: on the page, in a selection from it too, and from one draft to the next."""
    if report.kind in ("selection", "draft"):
        return page_address(report.url) if report.url else report.kind
    return address_of(report)
