"""Commands that read history: look something up, show a saved result, and tell what changed."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from greenlens.cli import data, options
from greenlens.cli.data import opened_store
from greenlens.cli.output import counted, plain, print_json

if TYPE_CHECKING:
    from greenlens.records.history import Entry, Found, Hit, Lookup, PledgeQuote, Quote
    from greenlens.store import Store

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _when(moment: str) -> str:
    return datetime.fromisoformat(moment).astimezone().strftime("%Y-%m-%d %H:%M")


def _on_page(sentence: Hit | Quote | PledgeQuote) -> str:
    return plain(sentence.text) + (f" (p. {sentence.page})" if sentence.page else "")


def _print_entry(entry: Entry) -> None:
    facts = [entry.id, _when(entry.last_read_at), counted(entry.claims, "claim")]
    if entry.greenwashing_risk is not None:
        facts.append(f"risk {entry.greenwashing_risk}")
    if entry.versions > 1:
        facts.append(f"version {entry.version} of {entry.versions}")
    click.secho(plain(entry.title or "Untitled"), bold=True)
    click.secho(f"  {plain(' | '.join([*facts, *filter(None, [entry.url])]))}", dim=True)
    for hit in entry.hits:
        click.echo(f"  > {_on_page(hit)}" + (f" [{hit.verdict}]" if hit.verdict else ""))


def _by_meaning(store: Store, lookup: Lookup, model_dir: Path) -> Found:
    from greenlens.infer.model import Model
    from greenlens.store.meaning import reindex

    model = Model(model_dir)
    for done, _ in enumerate(reindex(store, model.embed, model=model.version)):
        if not done:
            click.echo("Indexing history for this model. That happens once.", err=True)
    return store.search_meaning(lookup, model.embed([lookup.q])[0], model=model.version)


@click.command()
@click.argument("words", nargs=-1)
@click.option("--meaning", is_flag=True, help="Search by meaning, in any covered language.")
@click.option("--site", metavar="HOST", help="Only this site and its subdomains.")
@click.option("--since", metavar="DATE", help="Only what was read on this day or later.")
@click.option("--until", metavar="DATE", help="Only what was read on this day or earlier.")
@click.option("--verdict", type=click.Choice(["flagged", "unsupported", "checkable"]))
@click.option("--finding", metavar="NAME", help="Such as generic or no-baseline.")
@click.option("--shade", type=click.Choice(["dark_green", "medium_green", "light_green", "yellow", "red"]))
@click.option("--sdg", type=click.IntRange(1, 17), metavar="GOAL", help="A Sustainable Development Goal, 1 to 17.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="At most this many documents.")
@click.option("--json", "as_json", is_flag=True, help="Print one entry per line.")
@options.model_dir
def history(words: tuple[str, ...], meaning: bool, as_json: bool, model_dir: Path, **filters: Any) -> None:
    """Look up what you have read. With no WORDS, list all of it."""
    from msgspec import ValidationError, convert

    from greenlens.errors import GreenlensError
    from greenlens.records.history import Lookup

    try:
        lookup = convert({"q": " ".join(words), **filters}, Lookup)
    except ValidationError as error:
        raise GreenlensError("bad-request", f"That search cannot be run: {error}.") from None
    with opened_store() as store:
        found = _by_meaning(store, lookup, model_dir) if meaning and lookup.q.strip() else store.search(lookup)
    for entry in found.entries:
        (print_json if as_json else _print_entry)(entry)
    if not found.total and not as_json:
        click.echo("History is empty." if lookup == Lookup() else "Nothing in history matches.", err=True)


@click.command()
@click.argument("id")
@click.option("--json", "as_json", is_flag=True, help="Print the saved report.")
def show(id: str, as_json: bool) -> None:
    """Show a saved document: its checks, and its claims with when each was seen."""
    with opened_store() as store:
        report = store.reviewed(store.report(id))
        if as_json:
            print_json(report)
            return
        _print_entry(store.entry(id))
        _, checks, _ = store.record(id)
        seen = store.sightings(report)
    click.secho("\nChecks", bold=True)
    for check in checks:
        click.echo(plain(f"  {check.read_at}  sha256:{check.content_hash}  {check.url or ''}"))
    click.secho("\nClaims" if report.claims else "\nNo claims", bold=True)
    for claim in report.claims:
        facts = [str(claim.verdict), *(finding.name for finding in claim.findings or ())]
        facts += [f"p. {claim.page}"] if claim.page else []
        facts += [f"your review: {claim.review.status}"] if claim.review else []
        if dates := seen.get(claim.index):
            facts.append(f"first seen {_when(dates.first)}, last {_when(dates.last)}")
        click.echo(f"  {plain(claim.text)}")
        click.secho(f"    {' | '.join(facts)}", dim=True)


@click.command()
@click.argument("id")
@json_option
def changes(id: str, as_json: bool) -> None:
    """Tell how a saved version's claims differ from the version before."""
    with opened_store() as store:
        found = store.changes(store.entry(id).id)
    if as_json:
        print_json(found)
        return
    if found.since is None:
        click.echo("This is the first version in history.")
        return
    lines = [f"added     {_on_page(claim)}" for claim in found.added]
    lines += [f"dropped   {_on_page(claim)}" for claim in found.dropped]
    lines += [f"reworded  {_on_page(pair.before)}\n       to {_on_page(pair.after)}" for pair in found.reworded]
    lines += [f"verdict   {_on_page(p.after)} [{p.before.verdict} to {p.after.verdict}]" for p in found.rejudged]
    lines += [f"not seen  {_on_page(claim)}" for claim in found.unseen]
    click.secho(f"Since {_when(found.since)}", bold=True)
    click.echo("\n".join(lines) or "No claim was added, dropped or reworded.")
    if found.other_model:
        click.echo("The two were scored by different models or rules, so only their words are compared.")


@click.command()
@click.argument("before")
@click.argument("after")
@json_option
@options.model_dir
def compare(before: str, after: str, as_json: bool, model_dir: Path) -> None:
    """Compare two saved documents, given by their ids: scores, and what became of each pledge."""
    from greenlens.infer.model import Model
    from greenlens.judge import compare as judge

    with opened_store() as store:
        first, second = (store.reviewed(store.report(each)) for each in (before, after))
        gone = store.proven_gone(before, after)
    result = judge.compare(first, second, Model(model_dir).embed, gone=gone)
    if as_json:
        print_json(result)
        return
    click.echo(f"Before: {plain(first.title)}\nAfter:  {plain(second.title)}")
    for note in result.notes:
        click.echo(plain(note))
    click.secho(f"\n{'':32}{'Before':>9}{'After':>9}", bold=True)
    for figure in result.figures:
        values = ("-" if value is None else f"{value:,g}" for value in (figure.before, figure.after))
        click.echo(f"{figure.name:32}" + "".join(f"{value:>9}" for value in values))
    for match in result.pledges:
        status = "not seen" if match.status == "unseen" else match.status
        click.echo(f"\n{click.style(status.capitalize(), bold=True)}  {plain(match.reason)}".rstrip())
        for side, pledge in (("before", match.before), ("after", match.after)):
            if pledge:
                click.echo(f"  {side:7}{_on_page(pledge)}")


COMMANDS = (history, show, changes, compare, *data.COMMANDS)
