"""A check of a site: a crawl, the analysis of each page that it brings, and their sum."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from greenlens import pipeline
from greenlens.crawl.choice import topic_of
from greenlens.crawl.markup import Outline, Sitemap
from greenlens.crawl.plan import Crawl
from greenlens.errors import GreenlensError
from greenlens.files import Upload, analyse_file
from greenlens.infer.encoder import Encoder
from greenlens.judge.brand import BrandPage, brand_page, brand_score
from greenlens.judge.risk import greenwashing_risk
from greenlens.judge.trade import votes
from greenlens.records.claims import Region
from greenlens.records.report import Report, Sentence
from greenlens.records.site import FindingCount, Progress, SiteClaim, SitePage, SiteReport, Trade
from greenlens.store import Store

_SHELL_CHARACTERS = 60  # "Loading…" and a copyright line
_FRAMED_SHELL_CHARACTERS = 1_000  # a header and a footer around an empty element
_VERDICTS = ("flagged", "unsupported", "checkable", None)


class _Page(Struct, frozen=True):
    report: Report  # with its claims alone
    saved_as: str | None
    brand: BrandPage


class SiteCheck:
    """With no store it keeps nothing. Not safe to share between threads."""

    def __init__(
        self,
        start: str | Sitemap,
        encoder: Encoder,
        store: Store | None,
        *,
        pages: int,
        region: Region,
        on_page: Callable[[Report], None] = lambda _: None,
    ) -> None:
        self.id = pipeline.new_id()
        self.crawl = Crawl(start, self._read, pages=pages)
        self._read_at = pipeline.now()
        self._encoder = encoder
        self._store = store
        self._region = region
        self._on_page = on_page
        self._pages: dict[str, _Page] = {}  # by a hash of their text, since "/" and "/index.html" are one page
        self._not_saved: str | None = None

    def progress(self) -> Progress:
        crawl = self.crawl
        return Progress(self.id, crawl.requests, crawl.wait, crawl.pages_read, crawl.pages_wanted, len(crawl.missed))

    def _read(self, url: str, data: bytes, outline: Outline) -> bool:
        analysed = analyse_file(Upload(data, "Untitled.html", url, self._region), self._encoder)
        report = analysed.report
        if report.title == "Untitled.html":
            report = replace(report, title=url)
        _check_readable(report, outline)
        text_hash = pipeline.content_hash("\n".join(sentence.text for sentence in report.sentences).encode())
        if text_hash in self._pages:
            return False
        ballots = votes(report.sentences, analysed.embeddings, self._encoder.model)
        brand = brand_page(report, ballots, front=topic_of(url) in ("home", "about"))
        saved_as = None
        if self._store and report.claims:  # the user did not ask for this very page
            try:
                saved_as = self._store.save(report, analysed.embeddings)
            except GreenlensError as error:
                self._not_saved = error.message
        self._pages[text_hash] = _Page(replace(report, sentences=tuple(report.claims)), saved_as, brand)
        self._on_page(report)
        return True

    def reviewed(self, report: Report) -> Report:
        if self._store:
            with suppress(GreenlensError):  # a history that cannot be read must not hide a fresh result
                return self._store.reviewed(report)
        return report

    def result(self, trade: Trade | None = None) -> SiteReport:
        """The sum of the pages read so far."""
        pages = list(self._pages.values())
        reports = [self.reviewed(page.report) for page in pages]
        claims = _site_claims(reports)
        risk, counts = greenwashing_risk(each.claim for each in claims)
        return SiteReport(
            site=self.crawl.site,
            url=self.crawl.url,
            read_at=self._read_at,
            model=self._encoder.model.version,
            complete=self.crawl.finished,
            pages_left=self.crawl.pages_left,
            brand=brand_score([page.brand for page in pages], trade=trade),
            greenwashing_risk=risk,
            counts=counts,
            findings=_finding_counts([each.claim for each in claims]),
            claims=claims,
            pages=tuple(_site_page(report, page.saved_as) for report, page in zip(reports, pages, strict=True)),
            missed=tuple(self.crawl.missed),
            not_saved=self._not_saved,
        )


def _check_readable(report: Report, outline: Outline) -> None:
    characters = sum(len(sentence.text) for sentence in report.sentences)
    is_shell = characters < (_FRAMED_SHELL_CHARACTERS if outline.empty_mount else _SHELL_CHARACTERS)
    if outline.has_scripts and is_shell and (outline.empty_mount or not report.claims):
        raise GreenlensError("script-only", "Scripts build this page. Open it in the browser and check it there.")
    if not report.sentences:
        raise GreenlensError("no-text", "It has no text.")
    if all(sentence.unread for sentence in report.sentences):
        raise GreenlensError("language", report.unread[0].message)


def _site_claims(reports: Sequence[Report]) -> tuple[SiteClaim, ...]:
    """Each claim once, flagged ones first. Like the risk, it takes the worst verdict that it has on any page."""
    copies: dict[str, list[tuple[int, Sentence]]] = {}
    for place, report in enumerate(reports):
        for claim in report.claims:
            copies.setdefault(claim.text, []).append((place, claim))
    claims = []
    for found in copies.values():
        found.sort(key=lambda copy: _rank(copy[1]))
        claims.append(SiteClaim(found[0][1], tuple(dict.fromkeys(place for place, _ in found))))
    return tuple(sorted(claims, key=lambda each: _rank(each.claim)))


def _rank(claim: Sentence) -> tuple[bool, bool, int]:
    dismissed = claim.review is not None and claim.review.status == "not-a-claim"
    return dismissed, claim.quoted, _VERDICTS.index(claim.verdict)


def _finding_counts(claims: Sequence[Sentence]) -> tuple[FindingCount, ...]:
    titles = [{finding.name: finding.title for finding in claim.findings or ()} for claim in claims]
    counts = Counter(name for found in titles for name in found)
    title_of = {name: title for found in titles for name, title in found.items()}
    return tuple(FindingCount(name, title_of[name], count) for name, count in counts.most_common())


def _site_page(report: Report, saved_as: str | None) -> SitePage:
    risk, counts = greenwashing_risk(report.sentences)
    claims = len({claim.text for claim in report.claims})
    unread = tuple(part.message for part in report.unread)
    return SitePage(report.url or "", report.title, saved_as, claims, counts.flagged, risk, unread)
