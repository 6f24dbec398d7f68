"""A document's ESG figures, from the labels of its sentences. docs/scorecard.md gives each rule in words."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import ceil

from msgspec.structs import replace

from greenlens.judge.identity import guess_identity
from greenlens.judge.names import GOALS, SHADES, TYPES, risk_classes
from greenlens.judge.risk import is_counted, standing
from greenlens.records.blocks import Unread
from greenlens.records.report import Sentence
from greenlens.records.scorecard import Goal, Impact, Indexes, Ratio, Scorecard, Shade, Shades, Stretch, Topic

FEW_SENTENCES = 10  # below this, one sentence moves a share by more than ten points
FEW_FOR_RATE = 50
MAX_STRETCHES = 60
# Measured: company reports have 19% and more, product pages up to 11%, a meeting's invitation 2%.
ESG_PERCENT = 15
ESG_CHAPTER = 100  # so many sentences are worth scoring even inside a long annual report
SHADE_PERCENT = 75  # the middle shade would call an oil company green, as reports dwell on their greenest activities

_CLIMATE_GOALS = frozenset((7, 13))
_CLIMATE_RISKS = frozenset(("climate-risks", "greenhouse-gas-emissions", "energy-efficiency-and-renewables"))
_FULL_STOP = re.compile(r"[.!;。！；][)”’\"」]?$")
_PAGE_REFERENCE = re.compile(r"\bpp?\. ?\d")
_SHADE_RULE = (
    f"The overall shade is the greenest that {SHADE_PERCENT}% of the sentences on an activity reach. It is a model's "
    "estimate of what the text describes, not a rating of the company, and not one by CICERO or S&P."
)


def score(sentences: Sequence[Sentence], *, title: str, page_count: int | None, unread: Iterable[Unread]) -> Scorecard:
    """Work out every figure but the SDG index, in time linear in the sentences."""
    read = [sentence for sentence in sentences if not sentence.unread]
    share = _ratio(list(filter(_is_environmental_or_social, read)), len(read), needed=FEW_SENTENCES)
    mainly_esg = bool(read) and 100 * len(share.hits) >= ESG_PERCENT * len(read)
    is_esg = mainly_esg or len(share.hits) >= ESG_CHAPTER
    typed = [sentence for sentence in read if sentence.labels.esg_type]
    # Outside an ESG report, boards and ballots are routine: they are no risk class and no goal.
    telling = (
        read if is_esg else [s for s in typed if _is_environmental_or_social(s) or s.labels.sentiment == "negative"]
    )
    commitments = list(filter(_is_climate_commitment, read))
    card = Scorecard(
        identity=guess_identity(sentences, title=title, paged=bool(page_count)),
        sentences_read=len(read),
        esg_share=share,
        notice=None if mainly_esg else _notice(share, is_esg=is_esg),
        is_esg=is_esg,
        unit="page" if page_count else "sentence",
        stretches=_stretches(sentences, page_count, unread),
        types=tuple(_topics(typed, lambda s: s.labels.esg_type, TYPES)),
        impact=_impact(typed),
        shades=_shades(telling),
        goals=_goals(telling),
        risks=_risks(telling),
        cheap_talk=_ratio([s for s in commitments if not s.labels.specificity], len(commitments), needed=FEW_SENTENCES),
        specific_commitments=_indexes(s for s in commitments if s.labels.specificity),
    )
    return with_claims(card if is_esg else _without_overall_values(card), read)


def with_claims(card: Scorecard, sentences: Iterable[Sentence]) -> Scorecard:
    """Fill in the figures on claims. Call it again once reviews are applied: the claims alone are enough."""
    claims = [sentence for sentence in sentences if is_counted(sentence)]
    rate = _ratio(claims, card.sentences_read, needed=FEW_FOR_RATE, per=1000)
    if not card.stretches:
        return replace(card, claim_rate=rate)
    first, last = card.stretches[0].first, card.stretches[-1].last
    width = card.stretches[0].last - first + 1
    places: dict[tuple[int, str], list[int]] = defaultdict(list)
    for claim in claims:
        place = (claim.page or first) if card.unit == "page" else claim.index
        places[(min(place, last) - first) // width, standing(claim)].append(claim.index)
    stretches = tuple(
        replace(
            stretch,
            flagged=tuple(places[number, "flagged"]),
            unsupported=tuple(places[number, "unsupported"]),
            checkable=tuple(places[number, "checkable"]),
            unscored=tuple(sorted(places[number, "quoted"] + places[number, "partly_checked"])),
        )
        for number, stretch in enumerate(card.stretches)
    )
    return replace(card, claim_rate=rate, stretches=stretches)


def _is_environmental_or_social(sentence: Sentence) -> bool:
    return sentence.labels.esg_type not in ((), ("governance",))


def _is_climate_commitment(sentence: Sentence) -> bool:
    labels = sentence.labels
    if not labels.commitment or "environmental" not in labels.esg_type or not _is_statement(sentence):
        return False
    return bool(_CLIMATE_GOALS.intersection(labels.sdg) or _CLIMATE_RISKS.intersection(labels.risks))


def _is_statement(sentence: Sentence) -> bool:
    """A heading, a chart's label or a GRI index line cannot be specific, and would be cheap talk for that alone."""
    whole = sentence.kind == "bullet" or (sentence.kind != "heading" and _FULL_STOP.search(sentence.text))
    return bool(whole) and not _PAGE_REFERENCE.search(sentence.text)


def _notice(share: Ratio, *, is_esg: bool) -> str:
    if not share.out_of:
        return "No text was read, so there is nothing to score."
    part = f"{len(share.hits):,} of {share.out_of:,}"
    if is_esg:
        return f"Only a part is on environmental or social matters ({part} sentences). The rest lowers the claim rate."
    return (
        "This does not read as an ESG report, so it gets no overall ESG figures. "
        f"Sentences on environmental or social matters: {part}."
    )


def _without_overall_values(card: Scorecard) -> Scorecard:
    return replace(
        card,
        impact=replace(card.impact, opportunity_share=replace(card.impact.opportunity_share, value=None)),
        shades=replace(card.shades, overall=None),
        cheap_talk=replace(card.cheap_talk, value=None),
    )


def _indexes(sentences: Iterable[Sentence]) -> Indexes:
    return tuple(sentence.index for sentence in sentences)


def _ratio(hits: Sequence[Sentence], out_of: int, *, needed: int, per: int = 100) -> Ratio:
    value = round(per * len(hits) / out_of, 1) if out_of >= needed else None
    return Ratio(value, _indexes(hits), out_of, needed)


def _stretches(sentences: Sequence[Sentence], page_count: int | None, unread: Iterable[Unread]) -> tuple[Stretch, ...]:
    if page_count:
        first, last = 1, page_count
        missed = {page for part in unread for page in part.pages}
    elif sentences:
        first, last = sentences[0].index, sentences[-1].index
        missed = {sentence.index for sentence in sentences if sentence.unread}
    else:
        return ()
    width = ceil((last - first + 1) / MAX_STRETCHES)
    spans = (range(start, min(start + width, last + 1)) for start in range(first, last + 1, width))
    return tuple(Stretch(span[0], span[-1], unread=not missed.isdisjoint(span)) for span in spans)


def _topics(
    sentences: Iterable[Sentence], slugs_of: Callable[[Sentence], Iterable[str]], names: dict[str, tuple[str, str]]
) -> list[Topic]:
    cells: dict[tuple[str, str], list[int]] = defaultdict(list)
    for sentence in sentences:
        for slug in slugs_of(sentence):
            cells[slug, sentence.labels.sentiment].append(sentence.index)
    return [
        Topic(slug, name, pillar, *(tuple(cells[slug, mood]) for mood in ("positive", "neutral", "negative")))
        for slug, (name, pillar) in names.items()
    ]


def _risks(sentences: Iterable[Sentence]) -> tuple[Topic, ...]:
    topics = _topics((s for s in sentences if s.labels.esg_type), lambda s: s.labels.risks, risk_classes())
    return tuple(sorted((topic for topic in topics if topic.indexes), key=lambda topic: -len(topic.indexes)))


def _impact(sentences: Sequence[Sentence]) -> Impact:
    opportunities = [sentence for sentence in sentences if sentence.labels.impact == "opportunity"]
    risks = [sentence for sentence in sentences if sentence.labels.impact == "risk"]
    share = _ratio(opportunities, len(opportunities) + len(risks), needed=FEW_SENTENCES)
    return Impact(share.hits, _indexes(risks), share)


def _shades(sentences: Sequence[Sentence]) -> Shades:
    mix = tuple(
        Shade(slug, name, _indexes(s for s in sentences if s.labels.shade == slug)) for slug, name in SHADES.items()
    )
    ordered = [shade.slug for shade in mix for _ in shade.indexes]
    overall = ordered[ceil(len(ordered) * SHADE_PERCENT / 100) - 1] if len(ordered) >= FEW_SENTENCES else None
    return Shades(mix, overall, FEW_SENTENCES, _SHADE_RULE)


def _goals(sentences: Iterable[Sentence]) -> tuple[Goal, ...]:
    found: dict[int, list[int]] = defaultdict(list)
    for sentence in sentences:
        for goal in sentence.labels.sdg:
            found[goal].append(sentence.index)
    return tuple(
        Goal(goal, GOALS[goal], tuple(found[goal])) for goal in sorted(found, key=lambda g: (-len(found[g]), g))
    )
