"""Finding a document's sentences by label or by meaning."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from greenlens.folding import fold
from greenlens.records.report import Sentence
from greenlens.records.scorecard import EsgType, Hit, Sentiment

MIN_COSINE = 0.35  # unrelated queries, such as "pizza recipe", stay below this in a 126-page report
_FRAGMENT_BYTES = 25  # a bare heading is near any short query


def rank_evidence(sentences: Iterable[Sentence], esg_type: EsgType, sentiment: Sentiment) -> list[Hit]:
    """The sentences that have both labels, by the product of the two confidences (after Kannan and Seki 2023)."""
    return _best_first(
        (sentence, sentence.confidence[f"esg_type:{esg_type}"] * sentence.confidence[f"sentiment:{sentiment}"])
        for sentence in sentences
        if esg_type in sentence.labels.esg_type and sentence.labels.sentiment == sentiment
    )


def search(
    sentences: Sequence[Sentence], embeddings: NDArray[np.float32], words: str, meaning: NDArray[np.float32]
) -> list[Hit]:
    """The sentences near `words` in meaning. `embeddings` has a row a sentence; `meaning` is that of `words`.

    Meaning alone misses names and terms such as "Scope 3", so a sentence that holds the very words moves halfway to 1.
    """
    phrase = fold(words).rstrip()
    found = []
    for sentence, cosine in zip(sentences, (embeddings @ meaning).clip(0, 1).tolist(), strict=True):
        if phrase and phrase in fold(sentence.text):
            found.append((sentence, (1 + cosine) / 2))
        elif cosine >= MIN_COSINE and len(sentence.text.encode()) >= _FRAGMENT_BYTES:
            found.append((sentence, cosine))
    return _best_first(found)


def _best_first(scored: Iterable[tuple[Sentence, float]]) -> list[Hit]:
    ordered = sorted(scored, key=lambda pair: -pair[1])
    return [Hit(sentence.index, sentence.text, sentence.page, round(score, 3)) for sentence, score in ordered]
