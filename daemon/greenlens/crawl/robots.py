"""What a site's robots.txt lets us read (RFC 9309)."""

from protego import Protego

ROBOTS_BYTES = 2_000_000
_AGENT = "greenlens"
_LONGEST_DELAY = 30.0  # seconds; at this pace a default check takes a quarter of an hour


class Robots:
    def __init__(self, data: bytes = b"", *, trouble: str | None = None) -> None:
        """`trouble` says why the file could not be fetched. Its rules are then unknown, so nothing is allowed."""
        self._rules = Protego.parse(data.decode("utf-8-sig", errors="replace"))
        self._trouble = trouble
        self.sitemaps = list(self._rules.sitemaps)
        self.delay = min(max(0.0, self._rules.crawl_delay(_AGENT) or 0.0), _LONGEST_DELAY)

    def refusal(self, url: str) -> str | None:
        if self._trouble:
            return f"{self._trouble} Nothing is read while the site's robots.txt cannot be fetched."
        return None if self._rules.can_fetch(url, _AGENT) else "The site's robots.txt does not allow it."
