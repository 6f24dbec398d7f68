"""Scores the findings on labelled passages, through `greenlens.analyse_text`, beside a keyword-only baseline."""

from collections.abc import Sequence
from pathlib import Path

import click
import msgspec

import greenlens
from greenlens.judge.wording import Wording

# The baseline raises a finding wherever its keywords stand: no model, no negation and no cure.
KEYWORDS = {
    "generic": "broad",
    "offset-neutrality": "neutral",
    "unplanned-pledge": "deadline",
    "no-baseline": "comparison",
    "overreach": "limit",
    "own-label": "label",
    "legal-minimum": "banned",
    "unqualified-disposal": "disposal",
    "unquantified-content": "content",
}


class Row(msgspec.Struct, frozen=True):
    text: str
    lang: str
    findings: frozenset[str] = frozenset()
    optional: frozenset[str] = frozenset()  # these count neither way
    label: bool = False  # in accused-claims: the claim was accused of greenwashing


class Score(msgspec.Struct, frozen=True):
    precision: float
    recall: float
    f1: float
    clean: int
    clean_flagged: int


def read_rows(path: Path) -> list[Row]:
    return msgspec.json.Decoder(Row).decode_lines(path.read_bytes())


def by_product(row: Row) -> set[str]:
    """The language is left to detection, as it is when a user scans a text file."""
    return {finding.name for claim in greenlens.analyse_text(row.text).claims for finding in claim.findings or ()}


def by_keywords(row: Row) -> set[str]:
    wording = Wording(row.text, row.lang)
    return {name for name, keywords in KEYWORDS.items() if wording.has(keywords)}


def score(rows: Sequence[Row], raised: Sequence[set[str]]) -> Score:
    pairs = [(row.findings, names - (row.optional - row.findings)) for row, names in zip(rows, raised, strict=True)]
    right = sum(len(wanted & found) for wanted, found in pairs)
    all_wanted, all_found = sum(len(wanted) for wanted, _ in pairs), sum(len(found) for _, found in pairs)
    clean = [found for wanted, found in pairs if not wanted]
    return Score(
        precision=100 * right / max(all_found, 1),
        recall=100 * right / max(all_wanted, 1),
        f1=200 * right / max(all_found + all_wanted, 1),
        clean=len(clean),
        clean_flagged=sum(map(bool, clean)),
    )


def print_scores(path: Path, *, mistakes: bool) -> None:
    rows = read_rows(path)
    raised = [by_product(row) for row in rows]
    click.echo(f"{path.parent.name}/{path.name}: {len(rows)} passages")
    for name, result in (("greenlens", score(rows, raised)), ("keywords", score(rows, list(map(by_keywords, rows))))):
        click.echo(
            f"  {name:<9}  micro F1 {result.f1:.1f}  precision {result.precision:.1f}  recall {result.recall:.1f}"
            f"  clean flagged {result.clean_flagged} of {result.clean}"
        )
    for row, names in zip(rows, raised, strict=True):
        missed, extra = row.findings - names, names - row.findings - row.optional
        if mistakes and (missed or extra):
            click.echo(f"  missed {sorted(missed)} extra {sorted(extra)}: {row.text!r}")


def print_accused(path: Path) -> None:
    accused = [row for row in read_rows(path) if row.label]
    seen = sum(bool(greenlens.analyse_text(row.text).claims) for row in accused)
    click.echo(f"accused claims seen as claims: {seen} of {len(accused)}")


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder with labelled/findings and labelled/accused-claims. Only their totals are printed.",
)
@click.option("--mistakes", is_flag=True, help="List the passages of FILES that came out wrong.")
def main(files: Sequence[Path], data: Path | None, mistakes: bool) -> None:
    """Score the findings on FILES of labelled passages, or on the test sets of a data folder."""
    if not files and data is None:
        raise click.UsageError("Name a file of passages, or a folder with --data.")
    for path in files:
        print_scores(path, mistakes=mistakes)
    if data is not None:
        findings, accused = (data / "labelled" / name / "test.jsonl" for name in ("findings", "accused-claims"))
        if not (findings.is_file() and accused.is_file()):
            raise click.UsageError(f"{findings} and {accused} must both exist.")
        print_scores(findings, mistakes=False)
        print_accused(accused)


if __name__ == "__main__":
    main()
