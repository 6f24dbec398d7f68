"""Commands that give the user hold of their history: delete, pause, export, import and score again."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from greenlens.cli import options
from greenlens.cli.output import complain, counted, plain, print_json
from greenlens.errors import GreenlensError
from greenlens.paths import data_home

if TYPE_CHECKING:
    from greenlens.store import Store


def opened_store() -> closing[Store]:
    from greenlens.store import Store

    return closing(Store(data_home()))


@click.command()
@click.argument("id", required=False)
@click.option("--site", metavar="HOST", help="All from this site and its subdomains.")
@click.option("--since", metavar="DATE", help="What was read on this day or later.")
@click.option("--until", metavar="DATE", help="What was read on this day or earlier.")
@click.option("--everything", is_flag=True, help="All history, reviews and the cache.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def forget(id: str | None, site: str | None, since: str | None, until: str | None, everything: bool, yes: bool) -> None:
    """Delete a document (by its ID), a site, a period or everything. It cannot be undone."""
    from greenlens.store.erasing import Scope

    scope = Scope(id=id, site=site, since=since, until=until, everything=everything)
    with opened_store() as store:
        doomed = store.would_delete(scope)
        if not yes:
            what = f"{counted(doomed.documents, 'document')} ({counted(doomed.checks, 'check')})"
            click.confirm(f"Delete {what}, with their reviews and evidence?", abort=True, err=True)
        erased = store.delete(scope)
    click.echo(f"Deleted {counted(erased.documents, 'document')} ({counted(erased.checks, 'check')}).")


@click.command()
def pause() -> None:
    """Stop saving to history."""
    with opened_store() as store:
        store.pause(paused=True)
    click.echo("History is paused. Nothing is saved until you run: greenlens resume")


@click.command()
def resume() -> None:
    """Save to history again."""
    with opened_store() as store:
        store.pause(paused=False)
    click.echo("History is on.")


@click.command()
def usage() -> None:
    """Show how much history holds, and whether it is paused."""
    with opened_store() as store:
        held = store.usage()
    click.echo(f"{counted(held.documents, 'document')}, {held.bytes / 1e6:,.1f} MB in {plain(str(store.home))}")
    click.echo(f"{counted(held.pdfs, 'PDF')}, {held.keepsakes:,} kept as evidence, {counted(held.reviews, 'review')}")
    click.echo("History is paused." if held.paused else "History is on.")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Export all history, with PDFs, reviews and evidence, to a new ZIP file."""
    from greenlens.store.archive import export_history

    with opened_store() as store:
        file.touch(mode=0o600, exist_ok=False)
        try:
            with file.open("wb") as target:
                number = export_history(store, target)
        except BaseException as error:
            file.unlink()  # half an export would pass for a backup
            if isinstance(cause := error.__cause__ or error, OSError):
                raise OSError(cause.errno, cause.strerror, file) from error
            raise
    click.echo(f"Exported {counted(number, 'document')} to {plain(str(file))}.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Import an export. It adds to history and removes nothing."""
    from greenlens.store.archive import import_history

    with opened_store() as store, file.open("rb") as source:
        try:
            result = import_history(store, source)
        except GreenlensError as error:
            raise GreenlensError(error.code, f"{file}: {error}") from error
    click.echo(f"Imported {counted(result.added, 'document')}; {result.already_there:,} already there.")


@click.command()
def corrections() -> None:
    """Print the claims that you marked done or "not a claim", as JSON Lines for training."""
    with opened_store() as store:
        for row in store.corrections():
            print_json(row)


@click.command()
@options.model_dir
def rescore(model_dir: Path) -> None:
    """Score the stored PDFs that another model or other rules scored. The old results stay, as earlier versions."""
    from greenlens.files import Upload, analyse_file
    from greenlens.infer.encoder import Encoder
    from greenlens.infer.model import Model
    from greenlens.judge import RULES_VERSION

    encoder, failed = Encoder(Model(model_dir)), False
    with opened_store() as store:
        if store.usage().paused:
            raise GreenlensError("paused", "History is paused, so nothing would be saved. Run: greenlens resume")
        outdated = store.outdated_pdfs(model=encoder.model.version, rules=RULES_VERSION)
        for entry in outdated:
            try:
                pdf, region = store.pdf(entry.id), store.report(entry.id).region
                result = analyse_file(Upload(pdf, entry.title, entry.url, region), encoder)
                store.save(result.report, result.embeddings, pdf=pdf)
            except GreenlensError as error:
                complain(entry.title, error)
                failed = True
            else:
                was, now = (
                    "none" if risk is None else risk
                    for risk in (entry.greenwashing_risk, result.report.scores.greenwashing_risk)
                )
                click.echo(f"{plain(entry.title)}: risk was {was}, is now {now}")
    if not outdated:
        click.echo("Every stored PDF has a result from this model and these rules.")
    if failed:
        raise SystemExit(1)


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def graph(folder: Path) -> None:
    """Write documents and their SDGs into FOLDER, as CSV files for Neo4j's import."""
    from greenlens.export.graph import graph_files

    with opened_store() as store:
        files = graph_files(store.latest_reports())
    folder.mkdir(parents=True, exist_ok=True)
    if taken := [name for name in files if (folder / name).exists()]:
        raise GreenlensError("storage", f"{folder / taken[0]} exists already. Name an empty folder.")
    for name, content in files.items():
        (folder / name).write_bytes(content)
    click.echo(f"Wrote {', '.join(files)} to {plain(str(folder))}.")


COMMANDS = (forget, pause, resume, usage, backup, restore, rescore, corrections, graph)
