"""Finding a document's sentences by label or by meaning."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from greenlens.records.report import Sentence
from greenlens.records.scorecard import EsgType, Hit, Sentiment

MIN_COSINE = 0.35


def rank_evidence(sentences: Iterable[Sentence], esg_type: EsgType, sentiment: Sentiment) -> list[Hit]:
    """The sentences that have both labels, by the product of the two confidences (after Kannan and Seki 2023)."""
    return _best_first(
        (sentence, sentence.confidence[f"esg_type:{esg_type}"] * sentence.confidence[f"sentiment:{sentiment}"])
        for sentence in sentences
        if esg_type in sentence.labels.esg_type and sentence.labels.sentiment == sentiment
    )


def search(sentences: Sequence[Sentence], embeddings: NDArray[np.float32], query: NDArray[np.float32]) -> list[Hit]:
    """The sentences near `query` in meaning. `embeddings` has one row for each sentence."""
    if not sentences:
        return []
    cosines = (embeddings @ query).tolist()
    return _best_first(
        (sentence, min(cosine, 1.0))
        for sentence, cosine in zip(sentences, cosines, strict=True)
        if cosine >= MIN_COSINE and not sentence.unread
    )


def _best_first(scored: Iterable[tuple[Sentence, float]]) -> list[Hit]:
    ordered = sorted(scored, key=lambda pair: -pair[1])
    return [Hit(sentence.index, sentence.text, sentence.page, round(score, 3)) for sentence, score in ordered]
