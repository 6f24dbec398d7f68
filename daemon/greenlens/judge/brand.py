"""The brand score of Lien (2023): which criteria a site's own words meet, and the sum of their weights."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from importlib.resources import files

import msgspec
from msgspec import Struct

from greenlens.judge.trade import TRADES, Vote, elect
from greenlens.records.report import Report, Sentence
from greenlens.records.site import Brand, Proof, Standing, Tick, Trade

CAP = 100
HEAVY = 20  # the weight from which one sentence is not enough
_SURE = 0.9  # the head's own threshold suits one sentence; a site gives it thousands of chances to be wrong
_SENTENCES_PER_PROOF = 2_000  # strays grow with the text, and so does the number of sentences asked for
_CORE_SHARE = 0.2  # of the pages: what a business mainly does comes up all over its site
_SHORTEST = 15  # bytes of letters, so that a menu word or a product's name shows nothing
_SHOWN = 3


class Criterion(Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of brand-criteria.toml, which explains the fields."""

    slug: str
    name: str
    weight: int
    description: str
    trades: tuple[Trade, ...] = tuple(TRADES)
    core: bool = False
    main: str | None = None
    inherits: bool = False
    needs: str = ""
    unless: str | None = None


CRITERIA = {
    criterion.slug: criterion
    for criterion in msgspec.toml.decode(
        files(__package__).joinpath("brand-criteria.toml").read_bytes(), type=dict[str, list[Criterion]]
    )["criteria"]
}


class BrandPage(Struct, frozen=True):
    """What the brand score needs of one page."""

    url: str
    front: bool  # the home page or an about page, where a business says what it is
    wordings: frozenset[str]
    proofs: tuple[tuple[str, Proof], ...]  # each with its criterion's slug
    votes: tuple[Vote, ...]


def wording(text: str) -> str:
    """The letters alone: a footer, or a product line with another figure in it, is the same sentence again."""
    return "".join(filter(str.isalpha, text.casefold()))


def brand_page(report: Report, votes: Iterable[Vote], *, front: bool) -> BrandPage:
    url = report.url or ""
    proofs = (
        (slug, Proof(sentence.text, sentence.language, url, report.title, sentence.confidence[f"criteria:{slug}"]))
        for sentence in report.sentences
        for slug in sentence.labels.criteria
        if slug in CRITERIA and _shows(sentence, CRITERIA[slug])
    )
    wordings = frozenset(wording(sentence.text) for sentence in report.sentences)
    return BrandPage(url, front, wordings, tuple(proofs), tuple(votes))


def _shows(sentence: Sentence, criterion: Criterion) -> bool:
    text = sentence.text
    return (
        sentence.confidence[f"criteria:{criterion.slug}"] >= _SURE
        and not sentence.quoted
        and "pledge" not in sentence.labels.kinds
        and not text.endswith(("?", "？"))
        and len(wording(text).encode()) >= _SHORTEST
        and re.search(criterion.needs, text, re.IGNORECASE) is not None
        and not (criterion.unless and re.search(criterion.unless, text, re.IGNORECASE))
    )


def brand_score(pages: Sequence[BrandPage], *, trade: Trade | None = None) -> Brand:
    """Tick the checklist. Without a `trade`, the pages decide it."""
    chosen = trade or elect(vote for page in pages for vote in page.votes)
    site = _Site(pages, chosen)
    ticks = tuple(site.tick(criterion) for criterion in CRITERIA.values())
    points = sum(tick.points for tick in ticks)
    return Brand(min(points, CAP) if pages else None, points, chosen, trade is None, TRADES, ticks)


class _Site:
    def __init__(self, pages: Sequence[BrandPage], trade: Trade) -> None:
        self._pages = pages
        self._trade = trade
        self._needed = 2 + len(frozenset().union(*(page.wordings for page in pages))) // _SENTENCES_PER_PROOF
        # A repeated sentence is credited to the first page that has it, so a footer is on one page.
        self._proofs: dict[str, dict[str, Proof]] = defaultdict(dict)
        for page in sorted(pages, key=lambda page: not page.front):
            for slug, proof in page.proofs:
                self._proofs[slug].setdefault(wording(proof.text), proof)

    def tick(self, criterion: Criterion) -> Tick:
        found = self._proofs[criterion.slug]
        if criterion.inherits and criterion.main:
            of_main = self._proofs[criterion.main]
            found = (of_main if len(of_main) >= self._needed else {}) | found
        proofs = sorted(found.values(), key=lambda proof: -proof.confidence)
        standing, note = self._standing(criterion, proofs)
        return Tick(
            slug=criterion.slug,
            name=criterion.name,
            description=criterion.description,
            weight=criterion.weight,
            standing=standing,
            points=criterion.weight if standing == "met" else 0,
            note=note,
            proofs=tuple(proofs[:_SHOWN]),
            sentences=len(proofs),
        )

    def _standing(self, criterion: Criterion, proofs: Sequence[Proof]) -> tuple[Standing, str]:
        if self._trade not in criterion.trades:
            return "other-trade", ""
        if criterion.main and self.tick(CRITERIA[criterion.main]).standing == "met":
            return "covered", "Counted once, as the main service."
        if not proofs:
            return "not-found", ""
        different = max(Counter(proof.language for proof in proofs).values())  # a translation is no second sentence
        if criterion.weight >= HEAVY and different < self._needed:
            return "mentioned", f"It takes {self._needed} different sentences, and the pages read have {different}."
        if criterion.core and not self._is_core(criterion, proofs):
            return "mentioned", "The site speaks of it as a sideline, not as its main business."
        return "met", ""

    def _is_core(self, criterion: Criterion, proofs: Sequence[Proof]) -> bool:
        urls = {proof.url for proof in proofs}
        up_front = any(page.front and page.url in urls for page in self._pages)
        as_sideline = sum(
            len(self._proofs[other.slug])
            for other in CRITERIA.values()
            if other.inherits and other.main == criterion.slug
        )
        return (up_front or len(urls) >= _CORE_SHARE * len(self._pages)) and len(proofs) > as_sideline
