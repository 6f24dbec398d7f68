"""A report boiled down to one row of a table."""

from greenlens.records.report import Report
from greenlens.records.scorecard import BatchRow

TOP_GOALS = 3


def batch_row(report: Report) -> BatchRow:
    card, counts = report.scores.scorecard, report.scores.counts
    types = {topic.slug: len(topic.indexes) for topic in card.types}
    return BatchRow(
        id=report.id,
        title=report.title,
        url=report.url,
        company=card.identity.company,
        year=card.identity.year,
        edited=card.identity.edited,
        greenwashing_risk=report.scores.greenwashing_risk,
        few_claims=counts.few,
        claims=len(card.claim_rate.hits),
        flagged=counts.flagged,
        unsupported=counts.unsupported,
        checkable=counts.checkable,
        sentences_read=card.sentences_read,
        claims_per_1000=card.claim_rate.value,
        cheap_talk=card.cheap_talk.value,
        shade=card.shades.overall,
        opportunity_share=card.impact.opportunity_share.value,
        esg_share=card.esg_share.value,
        is_esg=card.is_esg,
        environmental=types.get("environmental", 0),
        social_capital=types.get("social_capital", 0),
        human_capital=types.get("human_capital", 0),
        governance=types.get("governance", 0),
        top_goals=tuple(goal.goal for goal in card.goals[:TOP_GOALS]) if card.is_esg else (),
        page_count=report.page_count,
        unread_pages=tuple(sorted({page for part in report.unread for page in part.pages})),
        unread=tuple(part.message for part in report.unread),
        region=report.region,
        read_at=report.read_at,
        model=report.model,
    )
