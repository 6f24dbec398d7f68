"""Which pledge in one document is which in another, and what became of it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import filterfalse
from typing import get_args

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from greenlens.folding import fold
from greenlens.judge.changes import fully_read
from greenlens.judge.pledge_likeness import Embed, Likeness
from greenlens.judge.pledge_terms import same_terms, shift, terms
from greenlens.judge.wording import Wording
from greenlens.records.history import PledgeMatch, PledgeQuote, PledgeStatus
from greenlens.records.report import Report, Sentence, fingerprint

# The least likeness for two pledges to be one. Equal terms are evidence in themselves, and a change is an accusation.
_REPEATED = 0.6  # within a document
_KEPT = 0.56
_CHANGED = 0.65
_MENTIONED = 0.4  # with equal terms: too little to call it kept, too much to call it dropped
_CANDIDATES = 50  # pledges tried as the match of one
_ECHOES = 20  # sentences tried as the restatement of one pledge
_DIGITS = re.compile(r"\d+")


def _distinct(report: Report, likeness: Likeness) -> list[list[PledgeQuote]]:
    """A report states its main pledges many times. Each group is one pledge, its shortest wording first."""
    sentences = {claim.index: claim for claim in report.claims}
    quotes = [
        PledgeQuote(pledge, claim.text, claim.page, claim.language)
        for pledge in report.pledges
        if (claim := sentences.get(pledge.index))
        and not claim.quoted
        and not (claim.review and claim.review.status == "not-a-claim")
    ]
    quotes.sort(key=lambda quote: len(quote.text))
    alike = likeness.between(quotes, quotes)
    groups: dict[int, list[PledgeQuote]] = {}
    for place, quote in enumerate(quotes):
        leaders = (n for n in _above(alike[place], _REPEATED) if n in groups)
        leader = next((n for n in leaders if same_terms(quotes[n].pledge, quote.pledge)), place)
        groups.setdefault(leader, []).append(quote)
    return list(groups.values())


def _above(scores: NDArray[np.float32], least: float) -> list[int]:
    """The places of the scores that are high enough, best first."""
    places = np.flatnonzero(scores >= least)
    return list(places[np.argsort(-scores[places], kind="stable")].tolist())


def _best_pairs(scores: NDArray[np.float32], least: float) -> list[tuple[int, int]]:
    pairs = [(i, j) for i, row in enumerate(scores) for j in _above(row, least)[:_CANDIDATES]]
    return sorted(pairs, key=lambda pair: -scores[pair])


def _pair_up(
    old: Sequence[list[PledgeQuote]], new: Sequence[list[PledgeQuote]], likeness: Likeness
) -> tuple[list[PledgeMatch], list[PledgeQuote], list[PledgeQuote]]:
    """The matches, and the pledges of each side that have none."""
    (old_group, olds), (new_group, news) = (
        ([number for number, group in enumerate(side) for _ in group], [quote for group in side for quote in group])
        for side in (old, new)
    )
    alike = likeness.between(olds, news)
    matches: list[PledgeMatch] = []
    old_done: set[int] = set()
    new_done: set[int] = set()

    def match(pairs: Iterable[tuple[int, int]]) -> None:
        for i, j in pairs:
            free = old_group[i] not in old_done and new_group[j] not in new_done
            if free and (outcome := shift(olds[i].pledge, news[j].pledge)):
                matches.append(PledgeMatch(outcome[0], olds[i], news[j], outcome[1]))
                old_done.add(old_group[i])
                new_done.add(new_group[j])

    # Equal terms go first, so that an interim target is not taken for a weakening of the long-term one.
    codes: dict[object, int] = {}
    old_terms, new_terms = ([codes.setdefault(terms(q.pledge), len(codes)) for q in side] for side in (olds, news))
    pairs = _best_pairs(alike * np.equal.outer(old_terms, new_terms), _KEPT)
    equal = [(i, j) for i, j in pairs if same_terms(olds[i].pledge, news[j].pledge)]
    match(equal)
    # What is left may be one more wording of a pledge that is matched, which is neither dropped nor new.
    old_done.update(old_group[i] for i, j in equal if alike[i, j] >= _REPEATED)
    new_done.update(new_group[j] for i, j in equal if alike[i, j] >= _REPEATED)

    alike[:, [j for j, group in enumerate(new_group) if group in new_done]] = 0
    match((i, j) for i, j in _best_pairs(alike, _CHANGED) if olds[i].pledge.year or olds[i].pledge.amount)
    return (
        matches,
        [group[0] for number, group in enumerate(old) if number not in old_done],
        [group[0] for number, group in enumerate(new) if number not in new_done],
    )


def _echoes(
    quotes: Sequence[PledgeQuote], report: Report, likeness: Likeness
) -> Iterator[tuple[PledgeQuote, PledgeQuote | None]]:
    """For each pledge, a sentence of the other document that restates it though it was not read as a pledge."""
    same_words = {fold(sentence.text): sentence for sentence in report.sentences} if quotes else {}
    pledged = {pledge.index for pledge in report.pledges}
    by_number = defaultdict(list)
    for sentence in report.sentences if quotes else ():
        if sentence.index not in pledged and not sentence.unread:
            for number in set(_DIGITS.findall(sentence.text)):
                by_number[number].append(sentence)

    for quote in quotes:
        amount, words = set(_DIGITS.findall(quote.pledge.amount or "")), set(fold(quote.text).split())
        dated = [each for each in by_number[str(quote.pledge.year)] if amount <= set(_DIGITS.findall(each.text))]
        dated.sort(key=lambda each: -len(words.intersection(fold(each.text).split())))
        verbatim = same_words.get(fold(quote.text))
        tried = [
            PledgeQuote(replace(quote.pledge, index=each.index), each.text, each.page, each.language)
            for each in ([verbatim] if verbatim else filterfalse(_retracts, dated[:_ECHOES]))
        ]
        yield quote, _nearest(quote, tried, likeness, _KEPT)


def _retracts(sentence: Sentence) -> bool:
    """A withdrawal ("we no longer aim to...") has the pledge's own words and numbers."""
    wording = Wording(sentence.text, sentence.language)
    return wording.has("retraction") or (wording.has("intent") and not wording.affirms("intent"))


def _targets(quotes: Sequence[PledgeQuote], report: Report) -> list[PledgeQuote]:
    """A report is full of forecasts and undated hopes. That one has no match in another report says nothing."""
    if report.kind != "pdf":
        return list(quotes)
    firm = {
        claim.index
        for claim in report.claims
        if claim.labels.commitment
        and ("pledge" in claim.labels.kinds or Wording(claim.text, claim.language).affirms("intent"))
    }
    return [quote for quote in quotes if quote.pledge.year and quote.pledge.index in firm]


def _nearest(quote: PledgeQuote, others: Sequence[PledgeQuote], likeness: Likeness, least: float) -> PledgeQuote | None:
    return next((others[place] for place in _above(likeness.between([quote], others)[0], least)), None)


def _year(report: Report) -> int:
    return (report.kind == "pdf" and report.scores.scorecard.identity.year) or int(report.read_at[:4])


def match_pledges(
    before: Report, after: Report, embed: Embed, *, gone: Collection[bytes] | None = None
) -> tuple[PledgeMatch, ...]:
    """Every distinct pledge of either document, the setbacks first and then by date."""
    likeness = Likeness(before, after, embed)
    new = _distinct(after, likeness)
    matches, lost, fresh = _pair_up(_distinct(before, likeness), new, likeness)
    standing = [quote for group in new for quote in group]

    def unmatched(quote: PledgeQuote) -> PledgeMatch:
        due = quote.pledge.year
        if due and due < _year(before):
            return PledgeMatch("unseen", quote, None, "It was already in the past.")
        if not (fully_read(after) if gone is None else fingerprint(quote.text) in gone):
            return PledgeMatch("unseen", quote, None, "It may stand in a part that was not read.")
        rivals = [other for other in standing if same_terms(quote.pledge, other.pledge)]
        if rival := _nearest(quote, rivals, likeness, _MENTIONED):
            return PledgeMatch("unseen", quote, rival, "It may be this pledge, which has the same amount and date.")
        if before.kind == "pdf" and not quote.pledge.amount:
            return PledgeMatch("unseen", quote, None, "It names no amount, so it may stand in other words.")
        came_due = due and due <= _year(after)
        return PledgeMatch("dropped", quote, None, "It had come due, and may have been met." if came_due else "")

    for quote, echo in _echoes(_targets(lost, before), after, likeness):
        matches.append(PledgeMatch("kept", quote, echo) if echo else unmatched(quote))
    for quote, echo in _echoes(_targets(fresh, after), before, likeness):
        matches.append(PledgeMatch("kept" if echo else "new", echo, quote))

    def order(match: PledgeMatch) -> tuple[int, int, int]:
        pledge = next(quote.pledge for quote in (match.before, match.after) if quote)
        return get_args(PledgeStatus).index(match.status), pledge.year or 9999, pledge.index

    return tuple(sorted(matches, key=order))
