"""Web addresses: their one spelling, and which of them belong to a site."""

from urllib.parse import quote, urljoin, urlsplit, urlunsplit

from greenlens.errors import GreenlensError

REDIRECTS = (301, 302, 303, 307, 308)
_KEPT = "%/:=&?~+!$,;@()*[]|"
_DEFAULT_PORTS = {"http": 80, "https": 443}


def web_url(link: str, base: str = "") -> str | None:
    """The link as it goes on the wire, or None unless it is a plain http(s) address.

    The result is rebuilt from its parts, in ASCII, so that a browser and Python cannot read two hosts into it.
    """
    try:
        parts = urlsplit(urljoin(base, link.strip().replace("\\", "/")))
        host = (parts.hostname or "").encode("idna").decode()
        port = "" if parts.port in (None, _DEFAULT_PORTS.get(parts.scheme)) else f":{parts.port}"
        path, query = quote(_without_dots(parts.path or "/"), _KEPT + "'"), quote(parts.query, _KEPT)
    except ValueError:
        return None
    if parts.scheme not in _DEFAULT_PORTS or "@" in parts.netloc or not host or quote(host, ":") != host:
        return None
    return urlunsplit((parts.scheme, (f"[{host}]" if ":" in host else host) + port, path, query, ""))


def _without_dots(path: str) -> str:
    """A browser resolves "/a/../b" before it asks, so robots.txt must be held against "/b"."""
    path = path.replace("%2e", ".").replace("%2E", ".")
    return urlsplit(urljoin("http://host/", f".{path}")).path if "/." in path else path


def required_url(link: str) -> str:
    if url := web_url(link):
        return url
    raise GreenlensError("bad-request", "Give a web address that starts with http:// or https:// and has no password.")


def site_name(url: str) -> str:
    """A site is a host and port, with or without "www." and over http or https. Another subdomain is another site."""
    return urlsplit(url).netloc.removeprefix("www.")


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"
