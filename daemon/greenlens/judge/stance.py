"""Whether a sentence asserts its green words itself and for today, or denies, discusses or reports them."""

from greenlens.judge.lexicon import Span
from greenlens.judge.passage import Passage
from greenlens.judge.wording import Wording

_QUOTATION_MARKS = frozenset('"“”„«»「」')


def only_discusses(passage: Passage) -> bool:
    """A question, a criticism of someone's claim or a quoted rule."""
    claim = passage.claim
    if claim.has("criticism", "rule"):
        return True
    if claim.text.endswith(("?", "？")) and not claim.has("rhetorical"):
        return not any(answer.has("yes") for answer in passage.after[:1])
    # "The airline calls its flights green. The regulator found that misleading."
    someone_elses = claim.has("reported") or not _QUOTATION_MARKS.isdisjoint(claim.text)
    return someone_elses and any(other.has("criticism", "rule") for other in (*passage.after[:2], *passage.before[:1]))


def is_quoted(passage: Passage) -> bool:
    """Whether the page gives the claim as someone else's words. A PDF speaks for its publisher throughout."""
    if passage.sentence.quoted:
        return True
    if passage.document.is_pdf:
        return False
    in_marks = not _QUOTATION_MARKS.isdisjoint(passage.claim.text[:1] + passage.claim.text[-2:])
    speakers = [passage.claim, *passage.after[:1], *passage.before[:1]] if in_marks else [passage.claim]
    return any(wording.has("reported") for wording in speakers)


def holds_today(pledge: Wording, span: Span) -> bool:
    """Whether words in a pledge stand outside its goal: "Our cups are compostable, and we will be net zero by 2040"."""
    clause = pledge.clause(span)
    future = (*pledge.find("intent"), *pledge.find("deadline"))
    if any(clause[0] <= start < clause[1] for start, _ in future):
        return False
    comes_first = all(span[0] < start for start, _ in future)
    return bool(pledge.inside("already", clause) or (comes_first and pledge.inside("present", clause)))
