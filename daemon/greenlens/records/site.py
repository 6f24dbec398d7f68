"""A check of a whole site: what to fetch, what came back, and what the brand says of itself."""

from typing import Literal

from msgspec import Struct

from greenlens.records.claims import FindingName, RiskCounts
from greenlens.records.report import Sentence

DEFAULT_PAGES = 30
MOST_PAGES = 500

Trade = Literal["fashion", "goods", "food", "energy", "travel", "other"]
Failure = Literal["unreachable", "timeout", "too-large", "no-access", "hidden-redirect"]
Standing = Literal["met", "covered", "mentioned", "not-found", "other-trade"]


class Request(Struct, frozen=True):
    """One GET for a fetcher to make, without cookies and without following a redirect."""

    url: str
    limit: int  # bytes
    seconds: int


class Outcome(Struct, frozen=True):
    """What came of a request, apart from its body."""

    url: str
    status: int = 0
    content_type: str = ""
    location: str | None = None
    failure: Failure | None = None
    message: str = ""  # the failure in the fetcher's own words, if it knows more


class Missed(Struct, frozen=True):
    """An address that was not read, and so says nothing either way."""

    url: str
    reason: str
    message: str


class Progress(Struct, frozen=True):
    id: str
    requests: tuple[Request, ...]  # those still to be answered; none when the check is over
    wait: float  # seconds to let pass before making them
    pages_read: int
    pages_wanted: int
    missed: int


class Proof(Struct, frozen=True):
    """A sentence that speaks for a criterion."""

    text: str
    language: str
    url: str
    title: str
    confidence: float


class Tick(Struct, frozen=True):
    """One line of the checklist."""

    slug: str
    name: str
    description: str
    weight: int
    standing: Standing
    points: int
    note: str  # why it earns nothing although the site speaks of it
    proofs: tuple[Proof, ...]  # the surest few
    sentences: int  # how many different ones there are in all


class Brand(Struct, frozen=True):
    score: int | None  # None when no page was read
    points: int  # before the cap
    trade: Trade
    trade_guessed: bool
    trades: dict[Trade, str]  # each one's name
    criteria: tuple[Tick, ...]


class SitePage(Struct, frozen=True):
    url: str
    title: str
    saved_as: str | None
    claims: int
    flagged: int
    greenwashing_risk: int | None
    unread: tuple[str, ...]  # a message for each part of it that was not read


class SiteClaim(Struct, frozen=True):
    claim: Sentence  # as it stands on the first of its pages
    pages: tuple[int, ...]  # places in `SiteReport.pages`


class FindingCount(Struct, frozen=True):
    name: FindingName
    title: str
    claims: int


class SiteReport(Struct, frozen=True, kw_only=True):
    site: str
    url: str
    read_at: str
    model: str
    complete: bool  # false if it was stopped, or is still running
    pages_left: int  # links found and not followed
    brand: Brand
    greenwashing_risk: int | None
    counts: RiskCounts
    findings: tuple[FindingCount, ...]
    claims: tuple[SiteClaim, ...]
    pages: tuple[SitePage, ...]
    missed: tuple[Missed, ...]
    not_saved: str | None  # why history lacks pages that it should hold
