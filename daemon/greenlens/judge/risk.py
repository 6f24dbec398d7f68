"""The greenwashing risk: one number from a document's verdicts."""

from collections import Counter
from collections.abc import Iterable

from greenlens.records.claims import RiskCounts
from greenlens.records.report import Sentence

FEW_CLAIMS = 5  # below this, one claim moves the score by a quarter of its range or more

# A repeated claim takes the first of these that any of its copies has.
_STANDINGS = ("flagged", "unsupported", "checkable", "partly_checked", "quoted")


def greenwashing_risk(sentences: Iterable[Sentence]) -> tuple[int | None, RiskCounts]:
    """Give 100 × (flagged + unsupported / 2) / scored claims, rounded half up, or None if no claim is scored."""
    standings: dict[str, str] = {}
    for sentence in sentences:
        if is_counted(sentence):
            wording = "".join(filter(str.isalnum, sentence.text.casefold()))
            own = standing(sentence)
            standings[wording] = min(own, standings.get(wording, own), key=_STANDINGS.index)
    tally = Counter(standings.values())
    scored = tally["flagged"] + tally["unsupported"] + tally["checkable"]
    counts = RiskCounts(**tally, few=0 < scored < FEW_CLAIMS)
    if not scored:
        return None, counts
    points = 100 * counts.flagged + 50 * counts.unsupported
    return (2 * points + scored) // (2 * scored), counts


def is_counted(sentence: Sentence) -> bool:
    dismissed = sentence.review is not None and sentence.review.status == "not-a-claim"
    return sentence.labels.claim and sentence.verdict is not None and not dismissed


def standing(claim: Sentence) -> str:
    if claim.quoted:
        return "quoted"
    if claim.partly_checked and not claim.findings:
        return "partly_checked"
    return str(claim.verdict)
