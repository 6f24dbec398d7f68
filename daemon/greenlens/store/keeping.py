"""What history keeps of a report."""

from msgspec.structs import replace

from greenlens.records.report import Report, Sentence

_WHOLE = ("pdf", "selection", "draft")  # the last two reach the store only when the user saves them


def kept_part(report: Report) -> Report:
    """A page loses every sentence but its claims, their context and evidence, and those behind its scores."""
    wanted = {sentence.index for sentence in report.sentences if report.kind in _WHOLE or _is_scored(sentence)}
    for claim in report.claims:
        wanted.update((claim.index - 1, claim.index, claim.index + 1), (passage.index for passage in claim.evidence))
    kept = (sentence for sentence in report.sentences if sentence.index in wanted)
    # Reviews have a table of their own, and are applied on the way out.
    return replace(report, sentences=tuple(replace(each, review=None) if each.review else each for each in kept))


def _is_scored(sentence: Sentence) -> bool:
    labels = sentence.labels
    return bool(labels.esg_type or labels.sdg or labels.risks or labels.criteria or labels.shade != "none")
