"""Sentences and the report that holds them."""

import hashlib

from msgspec import Struct

from greenlens.records.blocks import BlockKind, Box, DocumentKind, Tucked, Unread
from greenlens.records.claims import Evidence, Finding, Pledge, Region, Review, RiskCounts, Verdict
from greenlens.records.labels import Labels
from greenlens.records.scorecard import Scorecard


class Sentence(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One sentence, heading or bullet. In JSON, a field that holds its default is left out."""

    index: int  # its place in reading order; every reference to a sentence uses this
    text: str  # as a reader sees it
    page: int | None
    block: int
    start: int  # code points in the block's raw text
    end: int
    language: str
    labels: Labels
    confidence: dict[str, float] = {}
    kind: BlockKind = "text"
    boxes: tuple[Box, ...] = ()
    links: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    footnotes: tuple[str, ...] = ()
    quoted: bool = False
    tucked: Tucked | None = None
    unread: bool = False  # its language is not covered, so `labels` holds defaults
    # On claims only:
    verdict: Verdict | None = None
    findings: tuple[Finding, ...] | None = None
    partly_checked: bool = False
    evidence: tuple[Evidence, ...] = ()
    key: str | None = None  # changes when the claim or its support does; a review hangs on it
    review: Review | None = None


class Scores(Struct, frozen=True):
    greenwashing_risk: int | None
    counts: RiskCounts
    scorecard: Scorecard


class Report(Struct, frozen=True, kw_only=True):
    id: str
    title: str
    url: str | None  # exactly as read; a file:// URL for a file
    kind: DocumentKind
    language: str
    region: Region
    read_at: str  # UTC, ISO 8601
    content_hash: str  # SHA-256 of the file, or of a live page's text
    model: str
    rules: str
    page_count: int | None
    sentence_count: int  # `sentences` may hold fewer: a visit's reply and a saved page keep only some
    complete: bool  # false while more text is to come
    unread: tuple[Unread, ...]
    scores: Scores
    pledges: tuple[Pledge, ...]
    sentences: tuple[Sentence, ...]

    @property
    def claims(self) -> list[Sentence]:
        return [sentence for sentence in self.sentences if sentence.labels.claim]


def fingerprint(text: str) -> bytes:
    """The name of a sentence in the cache, which holds no text."""
    return hashlib.blake2b(text.encode(), digest_size=16).digest()
