"""Passages elsewhere in a document that bear on a claim, found by their embeddings."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from greenlens.judge.wording import Wording
from greenlens.records.claims import Evidence
from greenlens.records.report import Sentence

_SHOWN = 3
_CLOSEST = 12  # sentences per claim that the word lists then look at
_SIMILAR = 0.55  # cosine; below it, sentences of real reports share little more than the field
_RESTATED = 0.97  # above it, a sentence only repeats the claim
_BONUSES = {"percent": 0.06, "quantity": 0.06, "base_year": 0.04, "scheme": 0.06, "check": 0.06}
_SHORTEST = 12  # characters

# Claims meet the candidates nearest to them, which keeps the time linear. A 500-page report has fewer in all.
_CANDIDATES = 4_096
_CLAIMS_AT_ONCE = 256

Match = tuple[Sentence, float]


def similar_sentences(
    sentences: Sequence[Sentence], embeddings: NDArray[np.float32], places: Sequence[int]
) -> Iterator[list[Match]]:
    """For the sentence at each place, the others that are most like it, with their cosines."""
    candidates = np.array([place for place, sentence in enumerate(sentences) if _may_bear(sentence)], dtype=np.intp)
    for first in range(0, len(places), _CLAIMS_AT_ONCE):
        batch = list(places[first : first + _CLAIMS_AT_ONCE])
        middle = int(np.searchsorted(candidates, batch[len(batch) // 2]))
        start = max(0, min(middle - _CANDIDATES // 2, len(candidates) - _CANDIDATES))
        pool = candidates[start : start + _CANDIDATES]
        for cosines in embeddings[batch] @ embeddings[pool].T:
            close = np.flatnonzero((cosines >= _SIMILAR) & (cosines < _RESTATED))
            best = close[np.argsort(-cosines[close], kind="stable")[:_CLOSEST]]
            yield [(sentences[place], cosine) for place, cosine in zip(pool[best], cosines[best].tolist(), strict=True)]


def _may_bear(sentence: Sentence) -> bool:
    labels = sentence.labels
    return len(sentence.text) >= _SHORTEST and (labels.claim or "environmental" in labels.esg_type)


def best_evidence(claim: Sentence, matches: Sequence[Match], beside: Sequence[Sentence]) -> tuple[Evidence, ...]:
    """The neighbours that support a claim, then the closest matches with a quantity, base year, scheme or check."""
    ranked = {sentence.text: (math.inf, sentence) for sentence in beside if sentence.text != claim.text}
    for sentence, cosine in matches:
        if sentence.text in ranked or sentence.text in (claim.text, *claim.footnotes):
            continue
        wording = Wording(sentence.text, sentence.language)
        if bonus := sum(_BONUSES[name] for name in wording.which(_BONUSES)):
            ranked[sentence.text] = cosine + bonus, sentence
    best = sorted(ranked.values(), key=lambda entry: -entry[0])[:_SHOWN]
    return tuple(Evidence(sentence.index, sentence.text, sentence.page) for _, sentence in best)
