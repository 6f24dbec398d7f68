"""What changed between two reads of a page. "Dropped" is an accusation, so every doubt makes it "not seen"."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from greenlens.folding import fold
from greenlens.records.history import Quote, Rewording, Trace
from greenlens.records.report import Report, Sentence, fingerprint

_LONGEST_CUT = 6  # sentences, about a paragraph. A longer hole in a live page may be a part that did not load
_REWORDED = 0.5  # the share of their letter triples that two wordings of one claim have in common
_COMMON = 200  # a triple in more claims than this tells none apart, and would make matching quadratic
_FULL_STOPS = (".", "!", "。", "！")


def absent_claims(claims: Iterable[Quote], report: Report, seen: Collection[bytes]) -> set[bytes]:
    """The claims whose words are nowhere in the report, however it is now cut, cased or labelled."""
    missing = [claim.text for claim in claims if fingerprint(claim.text) not in seen]
    text = fold(" ".join(sentence.text for sentence in report.sentences)) if missing else ""
    return {fingerprint(claim) for claim in missing if fold(claim) not in text}


def fully_read(report: Report, *, known: Collection[str] = ()) -> bool:
    """Text in a language that we do not cover is still there to compare, and a `known` gap hides nothing new."""
    return report.complete and all(gap.reason == "language" or gap.message in known for gap in report.unread)


def surely_cut(before: Trace, report: Report, *, live: bool) -> set[bytes]:
    """The sentences of an earlier read that this one would have met if they were still there."""
    if not fully_read(report, known=before.frames) or (before.live and not live):  # a download runs no scripts
        return set()
    places = {fingerprint(sentence.text): place for place, sentence in enumerate(report.sentences)}
    if not live:
        # A download that shares nothing with the last is more likely a sign-in or error page.
        is_file = report.kind == "pdf" or not (report.url or "").startswith("http")
        return set(before.outline) if is_file or not places.keys().isdisjoint(before.outline) else set()

    runs = [list(run) for _, run in groupby(before.outline, key=places.__contains__)]
    cut: set[bytes] = set()
    still_to_come = sum(each in places for each in before.outline)
    for number, run in enumerate(runs):
        if run[0] in places:
            still_to_come -= len(run)
        # Text must survive on both sides, and enough after the hole to be more than the footer of an endless list.
        elif number > 0 and len(run) <= min(_LONGEST_CUT, still_to_come):
            above, below = runs[number - 1][-1], runs[number + 1][0]
            if not _looks_closed(report.sentences, places[above], places[below]):
                # What took a scroll or a click to appear is cut only if what appeared after it is there again.
                cut.update(each for each in run if each not in before.late or below in before.late)
    return cut


def _looks_closed(sentences: Sequence[Sentence], above: int, below: int) -> bool:
    """Some accordions take their text out of the page when closed, which leaves a label with nothing under it."""
    label, following = sentences[above], sentences[below]
    if label.text.endswith(_FULL_STOPS) or label.labels.claim or label.kind == "cell":
        return False
    is_title = above == 0 and label.kind == "heading"
    goes_on = following.labels.claim or (label.kind == following.kind == "bullet")
    return not is_title and not goes_on


def _triples(text: str) -> set[str]:
    folded = fold(text)
    return {folded[start : start + 3] for start in range(len(folded) - 2)}


def pair_rewordings(absent: Sequence[Quote], added: Sequence[Quote]) -> list[Rewording]:
    """Match claims that left with claims that came, the most alike first and each at most once."""
    new = [_triples(claim.text) for claim in added]
    holders = defaultdict(list)
    for place, triples in enumerate(new):
        for triple in triples:
            holders[triple].append(place)

    candidates = []
    for old_place, claim in enumerate(absent):
        old = _triples(claim.text)
        votes = Counter(place for triple in old if len(holders[triple]) <= _COMMON for place in holders[triple])
        for place, _ in votes.most_common(10):
            likeness = 2 * len(old & new[place]) / (len(old) + len(new[place]))
            if likeness >= _REWORDED:
                candidates.append((-likeness, old_place, place))

    pairs: dict[int, int] = {}
    taken = set()
    for _, old_place, place in sorted(candidates):
        if place not in pairs and old_place not in taken:
            pairs[place] = old_place
            taken.add(old_place)
    return [Rewording(absent[old_place], added[place]) for place, old_place in sorted(pairs.items())]
