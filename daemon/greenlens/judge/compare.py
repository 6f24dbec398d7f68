"""Two documents side by side: their figures, and what became of each pledge."""

from collections.abc import Collection, Iterator

from greenlens.judge.changes import fully_read
from greenlens.judge.pledge_likeness import Embed
from greenlens.judge.pledge_matching import match_pledges
from greenlens.records.history import Comparison, Figure, Side
from greenlens.records.report import Report


def compare(before: Report, after: Report, embed: Embed, *, gone: Collection[bytes] | None = None) -> Comparison:
    """For two versions of one page, `gone` holds the fingerprints of the claims that are known to be dropped."""
    old, new = _figures(before), _figures(after)
    return Comparison(
        before=_side(before),
        after=_side(after),
        figures=tuple(Figure(name, old[name], new[name]) for name in old if (old[name], new[name]) != (None, None)),
        pledges=match_pledges(before, after, embed, gone=gone),
        notes=tuple(_notes(before, after)),
    )


def _side(report: Report) -> Side:
    year = report.scores.scorecard.identity.year
    return Side(report.id, report.title, report.url, report.read_at, year, report.model, report.rules)


def _figures(report: Report) -> dict[str, float | None]:
    counts, card = report.scores.counts, report.scores.scorecard
    return {
        "Greenwashing risk": report.scores.greenwashing_risk,
        "Flagged claims": counts.flagged,
        "Unsupported claims": counts.unsupported,
        "Checkable claims": counts.checkable,
        "Claims per 1,000 sentences": card.claim_rate.value,
        "Cheap talk, % of commitments": card.cheap_talk.value,
        "On ESG matters, % of sentences": card.esg_share.value,
        "Sentences read": card.sentences_read,
        "Pages": report.page_count,
    }


def _notes(before: Report, after: Report) -> Iterator[str]:
    if before.model != after.model:
        yield f"They were scored by different models ({before.model} and {after.model}), which can move every figure."
    if before.rules != after.rules:
        yield f"They were judged by different rules ({before.rules} and {after.rules}), which can move verdicts."
    if before.region != after.region:
        yield f"They were judged for different regions ({before.region} and {after.region})."
    if not fully_read(before):
        yield "Part of the first was not read, so a pledge listed as new may have been there."
    if not fully_read(after):
        yield "Part of the second was not read, so a pledge that it lacks may stand in that part."
