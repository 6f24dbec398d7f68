"""A report as a few lines for a person to read."""

import shutil
import sys
import textwrap
from itertools import groupby

import click

from greenlens.cli.output import counted, plain
from greenlens.records.report import Report, Sentence

MOST_CLAIMS = 40  # of a PDF; a long report has hundreds, which would push its summary off the screen
_COLOURS = {"flagged": "red", "unsupported": "yellow", "checkable": "blue"}
_INDENT = 14


def print_report(report: Report, *, every_claim: bool) -> None:
    claims = report.claims
    click.secho(plain(report.title), bold=True)
    pages = [counted(report.page_count, "page")] if report.page_count else []
    was_read = any(not sentence.unread for sentence in report.sentences)
    found = counted(len(claims), "green claim") if was_read else "nothing could be read"
    click.echo(", ".join([*pages, counted(report.sentence_count, "sentence"), found]))
    shown = claims
    if report.kind == "pdf" and not every_claim and len(claims) > MOST_CLAIMS:
        shown = sorted(sorted(claims, key=lambda c: c.verdict != "flagged")[:MOST_CLAIMS], key=lambda c: c.index)
    if shown:
        click.echo()
    for claim in shown:
        _print_claim(claim)
    if len(shown) < len(claims):
        click.echo(f"\nThese are {len(shown)} of {len(claims):,} claims, flagged ones first. --all lists every one.")
    click.echo()
    _print_scores(report)
    for part in report.unread:
        _echo(f"Not read. {part.message}{f' (pages {_ranges(part.pages)})' if part.pages else ''}", colour="yellow")
    click.echo()


def _print_claim(claim: Sentence) -> None:
    verdict = "part checked" if claim.partly_checked and not claim.findings else str(claim.verdict)
    notes = [
        *([f"page {claim.page}"] if claim.page else []),
        *(["quoted, so not scored"] if claim.quoted else []),
        *([claim.review.status] if claim.review else []),
    ]
    text = _wrapped(claim.text + (f" ({', '.join(notes)})" if notes else ""), _INDENT)
    click.echo(click.style(f"{verdict:<{_INDENT}}", fg=_COLOURS.get(verdict), bold=True) + text.lstrip())
    for finding in claim.findings or ():
        words = claim.text[finding.start : finding.end]
        click.secho(_wrapped(f'{finding.name}, "{words}": {finding.why} {finding.cure}', _INDENT + 2), dim=True)


def _print_scores(report: Report) -> None:
    risk, counts, card = report.scores.greenwashing_risk, report.scores.counts, report.scores.scorecard
    if risk is not None:
        tally = f"{counts.flagged} flagged, {counts.unsupported} unsupported, {counts.checkable} checkable"
        few = " It rests on few claims." if counts.few else ""
        click.secho(f"Greenwashing risk {risk} of 100 ({tally}).{few}", bold=True)
        _echo(f"It rates wording, not truth or the product. Rules for {report.region}.")
    elif report.claims:
        _echo("No greenwashing risk: every claim is quoted from someone else or only partly checked.")
    if report.kind != "pdf":
        return
    if card.notice:
        _echo(card.notice)
    if card.is_esg:
        _echo("Sentences by type: " + ", ".join(f"{topic.name.lower()} {len(topic.indexes):,}" for topic in card.types))
        if card.cheap_talk.value is not None:
            _echo(f"Cheap talk: {card.cheap_talk.value:.0f}% of climate commitments are not specific.")
        if card.shades.overall:
            _echo(f"Overall shade of the activities described (an estimate): {card.shades.overall.replace('_', ' ')}")


def _ranges(pages: tuple[int, ...]) -> str:
    runs = ([page for _, page in run] for _, run in groupby(enumerate(pages), key=lambda pair: pair[1] - pair[0]))
    return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)


def _wrapped(text: str, indent: int) -> str:
    if not sys.stdout.isatty():  # unbroken lines suit grep
        return " " * indent + plain(text)
    width = max(min(shutil.get_terminal_size().columns, 120), 40)
    return textwrap.fill(plain(text), width, initial_indent=" " * indent, subsequent_indent=" " * indent)


def _echo(text: str, *, colour: str | None = None) -> None:
    click.secho(_wrapped(text, 0), fg=colour)
