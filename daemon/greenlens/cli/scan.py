"""`scan`: its options. The work is in `scanning`."""

from pathlib import Path
from typing import Any

import click

from greenlens.cli import options
from greenlens.export import FORMATS


def _finding_names(_context: click.Context, _option: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...]:
    from typing import get_args

    from greenlens.records.claims import FindingName

    known = get_args(FindingName)
    chosen = tuple(name.strip() for each in names for name in each.split(","))
    if unknown := [name for name in chosen if name not in (*known, "any")]:
        raise click.BadParameter(f"there is no finding {unknown[0]!r}. Choose from any, {', '.join(known)}.")
    return known if "any" in chosen else chosen


@click.command()
@click.argument("targets", nargs=-1, required=True, metavar="FILE|FOLDER|URL...")
@click.option("--json", "as_json", is_flag=True, help="Print one report a line, as JSON.")
@click.option("--all", "every_claim", is_flag=True, help="List every claim of a long PDF.")
@click.option(
    "--region",
    type=click.Choice(["EU", "US", "UK"], case_sensitive=False),
    default="EU",
    envvar="GREENLENS_REGION",
    help="Whose rules the findings cite. Default: EU.",
)
@click.option("--no-save", is_flag=True, help="Keep nothing: no history and no cache.")
@click.option("--password", envvar="GREENLENS_PASSWORD", help="For protected PDFs. On a terminal it is asked for.")
@click.option("--sdg-index", is_flag=True, help="Also work out the SDG index, which takes longer.")
@click.option(
    "--export", "formats", type=click.Choice(list(FORMATS)), multiple=True, help="Write a file for each document."
)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=".", help="The folder for --export.")
@click.option(
    "--table", type=click.Path(dir_okay=False, path_type=Path), help="Write a CSV with a row for each document."
)
@click.option("--fail-over", type=click.IntRange(0, 100), metavar="N", help="Exit with 3 if a risk is over N.")
@click.option(
    "--fail-on", multiple=True, metavar="FINDING", callback=_finding_names, help="Exit with 3 on this finding."
)
@click.option("--site", is_flag=True, help="Read a whole site, from its address, a sitemap or a list of URLs.")
@click.option("--pages", type=click.IntRange(1, 500), default=30, help="How many pages --site reads. Default: 30.")
@click.option("--trade", help="The brand's trade for --site, in place of our guess.")
@options.model_dir
def scan(**settings: Any) -> None:
    """Analyse HTML, PDF and text files, and save them to history."""
    from greenlens.cli.scanning import Settings, run

    raise SystemExit(run(Settings(**settings)))
