"""Measures, on a folder of real pages, how often a stray sentence earns points in the brand score."""

from collections.abc import Sequence
from pathlib import Path

import click
from msgspec import Struct
from msgspec.structs import replace

from greenlens.cli import options
from greenlens.files import Upload, analyse_file
from greenlens.infer.encoder import Encoder
from greenlens.infer.model import Model
from greenlens.judge.brand import CAP, CRITERIA, HEAVY, BrandPage, brand_page, brand_score
from greenlens.judge.trade import TRADES, votes
from greenlens.records.report import Report
from greenlens.records.site import Trade


class Page(Struct, frozen=True):
    path: Path
    report: Report
    brand: BrandPage


def read_page(path: Path, encoder: Encoder) -> Page:
    """Every page is taken for a home page, which is where a sentence counts most."""
    analysed = analyse_file(Upload(path.read_bytes(), path.name, path.name), encoder)
    ballots = votes(analysed.report.sentences, analysed.embeddings, encoder.model)
    return Page(path, analysed.report, brand_page(analysed.report, ballots, front=True))


def unguarded_score(pages: Sequence[Page]) -> int:
    """What the site would get if any sentence that the model marks ticked its criterion."""
    slugs = {slug for page in pages for sentence in page.report.sentences for slug in sentence.labels.criteria}
    return min(sum(CRITERIA[slug].weight for slug in slugs), CAP)


def heavy_met(site: Sequence[BrandPage], trade: Trade | None) -> set[str]:
    return {tick.slug for tick in brand_score(site, trade=trade).criteria if tick.points >= HEAVY}


def print_pages(pages: Sequence[Page]) -> None:
    print("| Page, as a site of its own | Sentences | Trade guessed | Unguarded | Score | Met |\n" + "|---" * 6 + "|")
    for page in pages:
        brand = brand_score([page.brand])
        met = ", ".join(f"{tick.slug} ({tick.sentences})" for tick in brand.criteria if tick.points)
        row = (page.path.name, page.report.sentence_count, brand.trade, unguarded_score([page]), brand.score, met)
        print("|", " | ".join(map(str, row)), "|")


def print_whole(name: str, pages: Sequence[Page]) -> None:
    site = [page.brand for page in pages]
    scores = ", ".join(f"{trade} {brand_score(site, trade=trade).score}" for trade in TRADES)
    sentences = sum(page.report.sentence_count for page in pages)
    print(f"\n{name} as one site ({len(pages)} pages, {sentences:,} sentences)")
    print(f"  unguarded {unguarded_score(pages)}; guessed trade {brand_score(site).score}; by trade: {scores}")


def print_planted(pages: Sequence[Page], strangers: Sequence[Page]) -> None:
    """Put each sentence that the model ties to a 20-point criterion on every other page, one at a time."""
    strays = {
        sentence.text: (page, replace(page.report, sentences=(sentence,)))
        for page in pages
        for sentence in page.report.sentences
        if any(CRITERIA[slug].weight >= HEAVY for slug in sentence.labels.criteria)
    }
    print(f"\nPlanted, as a footer: each of {len(strays)} sentences that the model ties to a {HEAVY}-point criterion")
    on_one = [(stray, [page.brand]) for source, stray in strays.values() for page in pages if page is not source]
    on_all = [(stray, [page.brand for page in strangers if page is not source]) for source, stray in strays.values()]
    for name, trials in (("on one other page", on_one), ("on the off-topic pages as one site", on_all)):
        guessed = sum(earns(stray, site, [None]) for stray, site in trials)
        worst = sum(earns(stray, site, list(TRADES)) for stray, site in trials)
        print(f"  {name}: of {len(trials):,} trials, {guessed} earn it in the guessed trade and {worst} in any trade")


def earns(stray: Report, site: Sequence[BrandPage], trades: Sequence[Trade | None]) -> bool:
    proofs = brand_page(replace(stray, url=site[0].url), (), front=True).proofs if site else ()
    planted = [replace(page, proofs=page.proofs + proofs) for page in site]
    return bool(proofs) and any(heavy_met(planted, trade) - heavy_met(site, trade) for trade in trades)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--off-topic", multiple=True, metavar="PATTERN", help="Pages of no brand, where any point is a stray.")
@options.model_dir
def main(folder: Path, off_topic: tuple[str, ...], model_dir: Path) -> None:
    encoder = Encoder(Model(model_dir))
    pages = [read_page(path, encoder) for path in sorted(folder.glob("*.htm*"))]
    if len(pages) < 2:
        raise click.UsageError("The folder needs at least two HTML files.")
    print(f"Model {encoder.model.version}\n")
    print_pages(pages)
    if strangers := [page for page in pages if any(map(page.path.match, off_topic))]:
        print_whole("The off-topic pages", strangers)
    print_whole("All pages", pages)
    print_planted(pages, strangers)


if __name__ == "__main__":
    main()
