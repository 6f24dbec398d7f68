"""The nine rules. Each gives the words at fault, or None where there are none or the passage cures them."""

from collections.abc import Callable
from dataclasses import dataclass

from greenlens.judge.case import PROSE, SURE, TITLE, TRIGGERS, Case
from greenlens.judge.lexicon import Span, overlap
from greenlens.judge.passage import TOPICS, Passage
from greenlens.judge.stance import holds_today, only_discusses
from greenlens.judge.support import gives_share, has_figure, is_specific, states_conditions
from greenlens.judge.wording import Wording
from greenlens.records.claims import FindingName

_CONCRETE = ("waste", "water", "concrete", "content_word", "material")
_SUBSTANCES = ("lead", "phosphate", "bisphenol", "mercury", "microbeads", "hormones")  # each banned in some products


def generic(case: Case) -> Span | None:
    passage = case.passage
    spans = case.asserted("broad", "generic") or case.implied("broad", "generic")
    if not spans:
        return None
    sourcing = all(any(overlap(span, word) for word in case.claim.find("sourcing")) for span in spans)

    def explains(wording: Wording) -> bool:
        return (
            is_specific(wording)
            or _gives_reason(wording)
            or (passage.document.region == "EU" and wording.affirms("ecolabel"))
            or (sourcing and wording.affirms("sourcing_scheme"))
        )

    # "Eco-friendly, plastic-free brush" lists two features, and neither explains the other.
    listed = case.claim.near("measure", spans[0], 5) and ":" not in case.claim.text and not has_figure(case.claim)
    if (explains(case.claim) and not listed) or any(
        explains(note) and not _limit(passage, note) for note in passage.notes
    ):
        return None
    # A figure for a site or a past year that comes first reports on the firm, and does not explain what follows it.
    leading = [other for other in passage.before[:1] if not other.has("site", "base_year") or case.claim.has("firm")]
    neighbours = (*passage.after[:3], *leading)
    cured = any(explains(other) and passage.on_subject(other) and not _limit(passage, other) for other in neighbours)
    return None if cured or _is_spelt_out(passage) else spans[0]


def _gives_reason(wording: Wording) -> bool:
    """Something concrete after "because", "that means" or a colon."""
    for _, end in (*wording.find("explains"), *wording.find("colon_sign")):
        rest = (end, len(wording.text))
        vague = ("broad", "neutral", "label", "comparison", "disposal", "intent", "banned")
        if not any(wording.inside(name, rest) for name in vague) and any(wording.inside(n, rest) for n in _CONCRETE):
            return True
    return False


def _is_spelt_out(passage: Passage) -> bool:
    """Whether the block goes on with a plain claim that uses no stock phrase: "It is pressed from rice husks"."""
    sentence = passage.next_in_block
    if sentence is None or not sentence.labels.claim or not set(sentence.labels.kinds) <= {"content", "energy"}:
        return False
    following = passage.after[0]
    return passage.on_subject(following) and not following.has(*TRIGGERS, "intent", "offsets", "funding", "share_not")


def offset_neutrality(case: Case) -> Span | None:
    passage, claim = case.passage, case.claim
    spans = case.asserted("neutral", "neutrality") + case.asserted("compensated", "neutrality")
    if not spans and not claim.has("funding"):
        spans = case.implied("neutral", "neutrality")
        if passage.is_kind("neutrality", confidence=SURE) and not (case.goal or passage.document.is_report):
            spans = claim.affirmed("offsets") or spans
    around = (*passage.own, *passage.after[:3], *passage.before[:1])
    if not spans:
        # "A 40% smaller footprint, thanks to carbon credits"
        reduced = case.asserted("comparison", "comparison") if claim.has("climate") else []
        by_offsets = reduced and any(w.affirms("by_offsets") for w in (*passage.own, *passage.after[:1]))
        return reduced[0] if by_offsets else None
    if claim.has("intent") and not any(holds_today(claim, span) for span in spans):
        return None
    if any(wording.affirms("offsets", "compensated") for wording in around):
        return spans[0]
    disowned = any(wording.has("offsets", "no_offsets") for wording in around)
    explained = any(wording.affirms("real_cuts") for wording in around) or _names_its_cuts(claim)
    return None if disowned or explained else spans[0]


def _names_its_cuts(claim: Wording) -> bool:
    reasons = ((end, len(claim.text)) for _, end in claim.find("explains"))
    return any(claim.inside("concrete", reason) for reason in reasons)


def unplanned_pledge(case: Case) -> Span | None:
    goal = case.goal
    if goal is None or goal.backed:
        return None
    if not goal.definite and case.claim.has("broad"):
        return None  # "committed to a green world" is a broad claim before it is a goal
    return goal.span


def no_baseline(case: Case) -> Span | None:
    passage, claim = case.passage, case.claim
    spans = case.stated("comparison", "comparison")
    if not spans and case.goal is not None and not case.goal.backed:
        spans = claim.affirmed("cut")  # a planned target shows its missing base year on the timeline instead
    if not spans or claim.has("baseline") or len(claim.find("quantity")) > 1:
        return None
    if passage.document.is_report and claim.has("period"):
        return None  # in an annual report, a change "in 2021" is against the year before
    if any(note.has("baseline", "year", "reference") for note in passage.notes):
        return None

    def compares(other: Wording) -> bool:
        named = other.affirms("reference") or (other.has("baseline") and other.has(*TOPICS, "quantity", "share"))
        return named and not other.has("price") and passage.on_topic(other) and not other.has("aside")

    return None if any(map(compares, passage.beside)) else spans[0]


def overreach(case: Case) -> Span | None:
    passage, claim = case.passage, case.claim
    if case.goal is not None or passage.sentence.kind == "footnote":
        return None
    if not any(_limit(passage, other) for other in (*passage.notes, *passage.after[:2])) and not claim.has("bracket"):
        return None
    if claim.has("limit") and not claim.has("bracket"):
        return None
    spans = [span for name in TRIGGERS for span in claim.find(name)]
    if not spans:
        return claim.whole if claim.length <= PROSE else None
    return min((span for span in spans if not claim.denies(span)), default=None)


def _limit(passage: Passage, other: Wording) -> bool:
    """Whether `other` confines the claim to a part that the claim does not name."""
    claim, is_note = passage.claim, other in passage.notes
    if not other.has("limit", "scoping") and not is_note:
        return False
    parts = {other.words(span)[:5] for name in ("part", "packaging", "site") for span in other.find(name)}
    if not parts or any(part in claim.folded for part in parts):
        return False
    if claim.has("main_part") and other.has("part"):
        return False
    if claim.has("part") or (claim.has("packaging") and other.has("packaging")):
        return is_note and other.has("limit") and not claim.has("part")
    if other.has("scoping") or (other.has("limit") and (is_note or other.has(*TRIGGERS) or len(other.text) < 40)):
        return other.has("limit") or not other.has("whole", "baseline")
    # "Recycled trainers*" over "*The laces are recycled polyester"
    if is_note and other.length < TITLE and not other.has("whole", "baseline", "year", "condition", "share"):
        return True  # "*In the lining", "*At our Leeds store"
    return is_note and other.has(*TRIGGERS) and not other.has("whole", "baseline", "condition", "site")


def own_label(case: Case) -> Span | None:
    passage, claim = case.passage, case.claim
    spans = case.asserted("label", "label")
    if not spans or claim.affirms("scheme") or _names_certifier(claim):
        return None
    if any(note.has("scheme") or _names_certifier(note) for note in passage.notes):
        return None
    neighbours = [other for other in passage.beside if other.affirms("scheme") or _names_certifier(other)]
    return None if any(map(passage.on_subject, neighbours)) else spans[0]


def _names_certifier(wording: Wording) -> bool:
    """A name after "certified by", which covers the schemes that no list can hold."""
    if wording.has("self_awarded"):
        return False
    return any(wording.text[end : end + 2].strip()[:1].isupper() for _, end in wording.find("certifier"))


def legal_minimum(case: Case) -> Span | None:
    passage, claim = case.passage, case.claim
    around = (*passage.own, *passage.after[:2], *passage.before)
    substances = list(claim.find("banned"))
    for name in _SUBSTANCES:
        if claim.has(name) and any(wording.has(f"{name}_in") for wording in around):
            substances += claim.find(name)
    spans = [
        (min(substance[0], free[0]), max(substance[1], free[1]))
        for substance in substances
        for free in claim.near("free", substance, 40)[:1]
    ] + claim.affirmed("duty")
    return None if not spans or any(wording.has("compliance") for wording in around) else spans[0]


def unqualified_disposal(case: Case) -> Span | None:
    passage = case.passage
    spans = case.stated("disposal", "disposal")
    if not spans or states_conditions(case.claim):
        return None
    if any(states_conditions(note) or note.has("duration") for note in passage.notes):
        return None
    cured = any(states_conditions(other) and passage.on_subject(other) for other in passage.beside)
    return None if cured else spans[0]


def unquantified_content(case: Case) -> Span | None:
    passage, claim = case.passage, case.claim
    asserted = case.stated("content", "content")
    spans = [span for span in asserted if not gives_share(claim, span)]
    if not spans or any(note.has("share") for note in passage.notes):
        return None
    quantified = {claim.words(span) for span in asserted if span not in spans}
    if quantified and (claim.words(spans[0]) in quantified or not claim.has("conjunction")):
        return None  # "Recycled fleece: 80% recycled polyester" says one thing twice

    def quantifies(other: Wording) -> bool:
        if not other.has("share") or not passage.on_subject(other):
            return False
        shares = (gives_share(other, span) for span in (*other.find("content"), *other.find("content_word")))
        return other.has("proportion") or any(shares)

    return None if any(map(quantifies, passage.beside)) else spans[0]


@dataclass(frozen=True)
class Rule:
    name: FindingName
    check: Callable[[Case], Span | None]
    kind: str | None  # the model's kind of claim that the rule is about
    needs: tuple[str, ...]  # the lists without which it could not see a cure


RULES = (
    Rule("generic", generic, "generic", ("broad", "measure")),
    Rule("offset-neutrality", offset_neutrality, "neutrality", ("neutral", "real_cuts")),
    Rule("unplanned-pledge", unplanned_pledge, "pledge", ("deadline", "plan", "check")),
    Rule("no-baseline", no_baseline, "comparison", ("comparison", "baseline")),
    Rule("overreach", overreach, None, ("limit", "part")),
    Rule("own-label", own_label, "label", ("label", "certifier")),
    Rule("legal-minimum", legal_minimum, "free-of", ("free", "compliance")),
    Rule("unqualified-disposal", unqualified_disposal, "disposal", ("disposal", "condition")),
    Rule("unquantified-content", unquantified_content, "content", ("content", "fraction")),
)


def faults(case: Case) -> tuple[dict[FindingName, Span], bool]:
    """The words at fault by finding, and whether a rule that bears on the claim could not run in its language."""
    passage, lexicon = case.passage, case.claim.lexicon
    runnable = [rule for rule in RULES if lexicon.covers("negation", *rule.needs)]
    partly_checked = not runnable or any(
        passage.is_kind(rule.kind) if rule.kind else bool(passage.notes) for rule in RULES if rule not in runnable
    )
    found = {rule.name: span for rule in runnable if (span := rule.check(case))}
    if found and (only_discusses(passage) or _is_small_print(passage)):
        return {}, partly_checked
    return found, partly_checked


def _is_small_print(passage: Passage) -> bool:
    """Small print that gives a figure or a condition is support, and is judged with the claim that it serves."""
    return passage.sentence.kind == "footnote" and (has_figure(passage.claim) or passage.claim.has("limit", "scoping"))
