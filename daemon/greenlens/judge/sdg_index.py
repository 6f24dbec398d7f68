"""The SDG index of SDGDetector (Mandilara et al.): a classifier and key phrases, for each passage and goal."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain
from math import ceil

import numpy as np
from msgspec import Struct

from greenlens.infer.encoder import Encoder
from greenlens.infer.heads import Floats
from greenlens.judge.names import GOALS
from greenlens.judge.phrases import candidates, key_phrases
from greenlens.paths import MODEL_DIR
from greenlens.records.report import Sentence
from greenlens.records.scorecard import Band, GoalIndex, Passage, SdgIndex

KEYWORDS = MODEL_DIR / "sdg-keywords.npz"
KEYWORDS_ONLY_GOAL = 17
_CLASSIFIER_WEIGHTS = np.array([0.7] * 16 + [0.0])
_COSINE_WEIGHTS = np.array([0.3] * 16 + [0.5])
_BANDS: tuple[tuple[int, Band], ...] = ((60, "high"), (30, "medium"), (10, "low"), (0, "very low"))

TOP_PERCENT = 5  # a share and not a number, so that length alone raises no score
FEW_PASSAGES = 3
_PASSAGE_BYTES = 500  # about 80 words, like the excerpts that the classifier learned from; bytes even out Chinese
_FRAGMENT_BYTES = 60  # a lone heading or table cell says too little to be scored
_ABOUT_A_GOAL = 30  # the medium band
_SHOWN_PASSAGES = 3
_SHOWN_PHRASES = 6
_STRIDE = 8  # passages between two chances to give way


class _Scored(Struct, frozen=True):
    sentences: list[Sentence]
    text: str
    scores: Floats  # 0 to 100, a column a goal
    phrases: dict[str, Floats]  # each key phrase's cosine to each goal


def sdg_index(
    sentences: Sequence[Sentence], encoder: Encoder, *, checkpoint: Callable[[], None] = lambda: None
) -> SdgIndex:
    """Score all 17 goals. Give it an encoder with no cache: deleting a document would not remove its phrases."""
    scored = list(_score_passages(list(_passages(sentences)), encoder, checkpoint))
    top = max(FEW_PASSAGES, ceil(len(scored) * TOP_PERCENT / 100))
    if len(scored) < FEW_PASSAGES:
        rule = f"Too few sentences: the index needs {FEW_PASSAGES} passages, and there are {len(scored)}."
    else:
        rule = (
            f"A goal's index is the mean of its {top:,} strongest passages out of {len(scored):,} (the top "
            f"{TOP_PERCENT}%, at least {FEW_PASSAGES}). It shows what the text speaks of, not progress on a goal. "
            "Key phrases alone give any text about 10."
        )
    return SdgIndex(tuple(_goal_index(goal, scored, top) for goal in GOALS), len(scored), rule)


def passage_scores(probabilities: Floats, cosines: Floats) -> Floats:
    """0 to 100 for each goal, from the classifier and the key phrases' mean cosine to the goal's keywords."""
    scores: Floats = 100 * (_CLASSIFIER_WEIGHTS * probabilities + _COSINE_WEIGHTS * cosines.clip(0, 1))
    return scores


def band(score: int) -> Band:
    return next(name for floor, name in _BANDS if score >= floor)


@cache
def _keyword_means() -> Floats:
    """A row a goal. Its dot product with a unit vector is that vector's mean cosine to the goal's keywords."""
    with np.load(KEYWORDS) as file:
        vectors, goals = file["vectors"].astype(np.float32), file["goals"]
    return np.stack([vectors[goals == goal].mean(axis=0) for goal in GOALS])


def _passages(sentences: Sequence[Sentence]) -> Iterator[list[Sentence]]:
    passage: list[Sentence] = []
    size = 0
    for sentence in sentences:
        if sentence.unread:
            continue
        length = len(sentence.text.encode())
        if passage and (size + length > _PASSAGE_BYTES or _breaks(passage[-1], sentence)):
            if size >= _FRAGMENT_BYTES:
                yield passage
            passage, size = [], 0
        passage.append(sentence)
        size += length
    if size >= _FRAGMENT_BYTES:
        yield passage


def _breaks(last: Sentence, following: Sentence) -> bool:
    opens_section = following.kind == "heading" and last.kind != "heading"
    return opens_section or following.page != last.page or following.index != last.index + 1


def _score_passages(
    passages: list[list[Sentence]], encoder: Encoder, checkpoint: Callable[[], None]
) -> Iterator[_Scored]:
    texts = [" ".join(sentence.text for sentence in passage) for passage in passages]
    offered = candidates([(text, passage[0].language) for text, passage in zip(texts, passages, strict=True)])
    columns = [encoder.columns.index(f"sdg:{goal}") for goal in GOALS]
    vectors: dict[str, Floats] = {}
    for start in range(0, len(passages), _STRIDE):
        checkpoint()
        stride = slice(start, start + _STRIDE)
        new = [phrase for phrase in dict.fromkeys(chain(*offered[stride])) if phrase not in vectors]
        vectors.update(zip(new, encoder.embed(new), strict=True))
        for place, reading in enumerate(encoder.read(texts[stride]), start):
            if phrases := offered[place]:
                rows = np.stack([vectors[phrase] for phrase in phrases])
                chosen = key_phrases(rows, reading.embedding.astype(np.float32))
                cosines = rows[chosen] @ _keyword_means().T
                scores = passage_scores(reading.p[columns], cosines.mean(axis=0))
                by_phrase = {phrases[row]: cosine for row, cosine in zip(chosen, cosines, strict=True)}
                yield _Scored(passages[place], texts[place], scores, by_phrase)


def _goal_index(goal: int, scored: Sequence[_Scored], top: int) -> GoalIndex:
    column = goal - 1
    strongest = sorted(scored, key=lambda passage: -passage.scores[column])[:top] if len(scored) >= top else []
    score = round(float(np.mean([passage.scores[column] for passage in strongest]))) if strongest else None
    keywords_only = goal == KEYWORDS_ONLY_GOAL
    # Every text has a best passage for every goal. Only one that is about the goal is worth a reader's time.
    relevant = [passage for passage in strongest if keywords_only or passage.scores[column] >= _ABOUT_A_GOAL]
    return GoalIndex(
        goal=goal,
        name=GOALS[goal],
        score=score,
        band=None if score is None else band(score),
        keywords_only=keywords_only,
        indexes=tuple(sentence.index for passage in strongest for sentence in passage.sentences),
        passage_count=sum(bool(passage.scores[column] >= _ABOUT_A_GOAL) for passage in scored),
        phrases=_goal_phrases(relevant, column),
        passages=tuple(_shown(passage, column) for passage in relevant[:_SHOWN_PASSAGES]),
    )


def _goal_phrases(passages: Sequence[_Scored], column: int) -> tuple[str, ...]:
    """The key phrases nearest to the goal, with recurring ones preferred, and none that repeats another's words."""
    times = Counter(phrase for passage in passages for phrase in passage.phrases)
    cosines = {phrase: row[column] for passage in passages for phrase, row in passage.phrases.items()}
    shown: list[str] = []
    for phrase in sorted(times, key=lambda phrase: -cosines[phrase] * times[phrase] ** 0.1):
        if len(shown) < _SHOWN_PHRASES and not any(phrase in other or other in phrase for other in shown):
            shown.append(phrase)
    return tuple(shown)


def _shown(passage: _Scored, column: int) -> Passage:
    indexes = tuple(sentence.index for sentence in passage.sentences)
    return Passage(indexes, passage.text, passage.sentences[0].page, round(float(passage.scores[column])))
