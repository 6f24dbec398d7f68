"""What history keeps, and what it answers."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from greenlens.records.blocks import DocumentKind
from greenlens.records.claims import FindingName, Pledge, Verdict

Shade = Literal["dark_green", "medium_green", "light_green", "yellow", "red"]
Digest = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]
"""The SHA-256 of a stored file, which is also its name."""
QUERY_CHARACTERS = 5_000


class Lookup(Struct, frozen=True, kw_only=True):
    """A search. With nothing set it lists everything, newest first."""

    q: Annotated[str, Meta(max_length=QUERY_CHARACTERS)] = ""
    by: Literal["words", "meaning"] = "words"
    site: str | None = None
    since: str | None = None  # an ISO 8601 day or time; local unless it names a zone
    until: str | None = None  # a day counts whole
    verdict: Verdict | None = None
    finding: FindingName | None = None
    shade: Shade | None = None
    sdg: Annotated[int, Meta(ge=1, le=17)] | None = None
    limit: Annotated[int, Meta(ge=1)] | None = None
    offset: Annotated[int, Meta(ge=0)] = 0


class Hit(Struct, frozen=True):
    """A sentence that answers a search."""

    index: int
    text: str
    page: int | None
    verdict: Verdict | None
    marks: tuple[tuple[int, int], ...] = ()  # the words searched for, in code points
    score: float | None = None  # by meaning: the cosine, less for a sentence that is no claim


class Entry(Struct, frozen=True):
    """One version of a document."""

    id: str
    title: str
    url: str | None
    site: str | None
    kind: DocumentKind
    read_at: str
    last_read_at: str
    greenwashing_risk: int | None
    claims: int
    flagged: int
    model: str
    rules: str
    version: int
    versions: int
    checks: int
    keepsakes: int
    hits: tuple[Hit, ...] = ()


class Found(Struct, frozen=True):
    entries: tuple[Entry, ...]
    total: int
    unindexed: int = 0  # documents that a search by meaning left out, since another model indexed them


class Check(Struct, frozen=True):
    """One reading of a document."""

    id: str
    read_at: str
    url: str | None
    content_hash: str


class Keepsake(Struct, frozen=True):
    """A page kept as evidence: its full text and a screenshot, as they were at `kept_at`."""

    id: str
    check: str
    kept_at: str
    url: str | None
    content_hash: str
    text: str
    screenshot: Digest | None
    media_type: Literal["image/png", "image/jpeg"] | None


class Seen(Struct, frozen=True):
    first: str
    last: str


class Trace(Struct, frozen=True):
    """A version's sentences as fingerprints: enough to tell what changed and to empty the cache, and no text."""

    outline: tuple[bytes, ...]  # every sentence, in reading order
    late: frozenset[bytes] = frozenset()  # those that came only as the visit went on, by scrolling or a click
    others: frozenset[bytes] = frozenset()  # those that left the page, or that only a later check saw
    gone: frozenset[bytes] = frozenset()  # earlier claims that this read shows to be dropped
    missed: frozenset[bytes] = frozenset()  # earlier claims that it lacks, but may not have reached
    frames: tuple[str, ...] = ()  # what was said of frames that could not be read
    live: bool = False  # read in a browser, where what is on the page depends on what the reader did


class Quote(Struct, frozen=True):
    """A claim, and where to open it."""

    document: str
    index: int
    text: str
    page: int | None
    verdict: Verdict | None


class Rewording(Struct, frozen=True):
    before: Quote
    after: Quote


class Changes(Struct, frozen=True):
    """How a check differs from the ones before it."""

    since: str | None = None  # the check before; None for a first one
    previous: str | None = None  # the version before, if this check made a new one
    added: tuple[Quote, ...] = ()
    dropped: tuple[Quote, ...] = ()
    reworded: tuple[Rewording, ...] = ()
    rejudged: tuple[Rewording, ...] = ()  # the same words, with other support
    unseen: tuple[Quote, ...] = ()  # absent, but the read may not have reached them
    other_model: bool = False


PledgeStatus = Literal["weakened", "postponed", "dropped", "unseen", "new", "kept"]


class PledgeQuote(Struct, frozen=True):
    pledge: Pledge
    text: str
    page: int | None
    language: str


class PledgeMatch(Struct, frozen=True):
    status: PledgeStatus
    before: PledgeQuote | None
    after: PledgeQuote | None
    reason: str = ""


class Side(Struct, frozen=True):
    """One of two documents compared."""

    id: str
    title: str
    url: str | None
    read_at: str
    year: int | None
    model: str
    rules: str


class Figure(Struct, frozen=True):
    name: str
    before: float | None
    after: float | None


class Comparison(Struct, frozen=True):
    before: Side
    after: Side
    figures: tuple[Figure, ...]
    pledges: tuple[PledgeMatch, ...]
    notes: tuple[str, ...]  # what makes the two less than comparable


class SitePoint(Struct, frozen=True):
    """A site's risk over the latest version of each page, after a day on which one was saved."""

    at: str
    greenwashing_risk: int | None
    pages: int
    claims: int


class SiteSummary(Struct, frozen=True):
    site: str
    pages: int
    last_read_at: str


class SiteView(Struct, frozen=True):
    site: str
    pages: tuple[Entry, ...]  # the latest version of each
    timeline: tuple[SitePoint, ...]


class Usage(Struct, frozen=True):
    documents: int
    pdfs: int
    keepsakes: int
    reviews: int
    bytes: int
    paused: bool
