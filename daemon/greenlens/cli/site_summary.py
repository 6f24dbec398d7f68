"""A site check as a few screens of text, checklist first."""

import click

from greenlens.cli.output import counted, plain
from greenlens.records.site import Brand, SiteReport, Tick

MOST_CLAIMS = 20


def print_site(site: SiteReport) -> None:
    click.secho(f"What {site.site} says of itself", bold=True)
    extent = [f"{counted(len(site.pages), 'page')} read"]
    extent += [f"{len(site.missed):,} not read"] if site.missed else []
    extent += [f"{site.pages_left:,} more found"] if site.pages_left else []
    click.echo(", ".join(extent) + ("." if site.complete else ". The check was stopped early."))
    _print_brand(site.brand)
    _print_claims(site)
    gaps = [(each.url, each.message) for each in site.missed]
    gaps += [(page.url, message) for page in site.pages for message in page.unread]
    if gaps:
        click.secho("\nNot read", bold=True)
    for url, message in gaps:
        click.echo(plain(f"  {url}: {message}"))


def _print_brand(brand: Brand) -> None:
    guess = " (a guess: set it with --trade)" if brand.trade_guessed else ""
    click.echo(f"Trade: {brand.trades[brand.trade].lower()}{guess}\n")
    for standing in ("met", "covered", "mentioned", "not-found"):
        for tick in brand.criteria:
            if tick.standing == standing:
                _print_tick(tick)
    capped = f", capped from {brand.points}" if brand.points != brand.score else ""
    click.secho(f"\nBrand score {brand.score} of 100{capped}.", bold=True)
    click.echo("It adds up what the brand says of itself. Nothing here is verified.")


def _print_tick(tick: Tick) -> None:
    is_met = tick.standing == "met"
    points = f"+{tick.points}" if is_met else ""
    line = f"[{'x' if is_met else ' '}] {points:>3} {tick.name}{f'. {tick.note}' if tick.note else ''}"
    click.secho(line, bold=is_met)
    for proof in tick.proofs[:1]:
        click.echo(plain(f'        "{proof.text}"'))
        click.secho(plain(f"        {proof.url}"), dim=True)


def _print_claims(site: SiteReport) -> None:
    click.secho(f"\n{counted(len(site.claims), 'green claim')}", bold=True)
    for each in site.claims[:MOST_CLAIMS]:
        more = f" and {counted(len(each.pages) - 1, 'more page')}" if len(each.pages) > 1 else ""
        notes = [finding.name for finding in each.claim.findings or ()] + ["quoted, so not scored"] * each.claim.quoted
        click.echo(plain(f"{each.claim.verdict:<13}{each.claim.text}" + (f" ({', '.join(notes)})" if notes else "")))
        click.secho(plain(f"{'':13}{site.pages[each.pages[0]].url}{more}"), dim=True)
    if len(site.claims) > MOST_CLAIMS:
        click.echo(f"These are the first {MOST_CLAIMS}, flagged ones first. --json lists every one.")
    if site.findings:
        click.echo("\nFindings: " + ", ".join(f"{each.name} {each.claims}" for each in site.findings))
    if site.greenwashing_risk is not None:
        counts = site.counts
        tally = f"{counts.flagged} flagged, {counts.unsupported} unsupported, {counts.checkable} checkable"
        few = " It rests on few claims." if counts.few else ""
        click.secho(f"Greenwashing risk {site.greenwashing_risk} of 100 ({tally}).{few}", bold=True)
        click.echo("It rates wording, not truth or the product.")
