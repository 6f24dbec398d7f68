"""Look-up by meaning: a scan of every kept sentence's embedding, stored as signed bytes."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from greenlens.records.history import Found, Hit, Lookup
from greenlens.records.report import Sentence
from greenlens.store import Store, documents
from greenlens.store.documents import Vectors
from greenlens.store.search import HITS, Filters

_SCALE = 127  # a cosine comes out right to about 0.002
# A reader looks for statements, yet a stray label of two words is near to every short query. So rows are shortened.
_CLAIM, _SENTENCE, _FRAGMENT = 1.0, 0.92, 0.8
_FRAGMENT_BYTES = 40  # in UTF-8: about six words, or a dozen Japanese characters
_RELATED = 0.4  # the least score worth showing
_NEAR_BEST = 0.25  # how far under the best hit another may be
_BATCH = 32  # documents: small enough for their rows to stay in the processor's cache


def pack(embeddings: NDArray[np.float32], sentences: Sequence[Sentence], model: str) -> Vectors:
    weights = np.array([_weight(sentence) for sentence in sentences], np.float32)
    return Vectors(model, np.rint(embeddings * weights[:, None] * _SCALE).astype(np.int8).tobytes())


def _weight(sentence: Sentence) -> float:
    if sentence.labels.claim:
        return _CLAIM
    return _FRAGMENT if len(sentence.text.encode()) < _FRAGMENT_BYTES else _SENTENCE


def _cosines(rows: bytes, query: NDArray[np.float32]) -> NDArray[np.float32]:
    matrix = np.frombuffer(rows, np.int8).reshape(-1, len(query)).astype(np.float32)
    # einsum stays on this thread; BLAS would wake others for each small batch.
    return np.asarray(np.einsum("ij,j->i", matrix, query) / _SCALE)


def by_meaning(db: sqlite3.Connection, lookup: Lookup, query: NDArray[np.float32], model: str) -> Found:
    filters = Filters(lookup)
    rows = db.execute(
        f"""SELECT number, rows FROM documents d JOIN vectors v ON document = number
        WHERE v.model = :model AND length(rows) AND {filters.document}""",
        {**filters.values, "model": model},
    )
    scores: dict[int, NDArray[np.float32]] = {}
    best: dict[int, float] = {}
    while batch := list(islice(rows, _BATCH)):
        cosines = _cosines(b"".join(blob for _, blob in batch), query)
        edges = np.cumsum([0, *(len(blob) // len(query) for _, blob in batch)])
        for place in np.flatnonzero(np.maximum.reduceat(cosines, edges[:-1]) >= _RELATED):
            number, own = batch[place][0], cosines[edges[place] : edges[place + 1]]
            scores[number] = own * _passes(db, number, filters) if filters.sentence else own
            best[number] = float(scores[number].max())

    floor = max(_RELATED, max(best.values(), default=0) - _NEAR_BEST)
    ranked = sorted((number for number in best if best[number] >= floor), key=lambda n: (-best[n], -n))
    entries = (
        replace(documents.read_entry(db, number), hits=_hits(db, number, scores[number], floor))
        for number in ranked[lookup.offset :][: lookup.limit]
    )
    return Found(tuple(entries), len(ranked), len(unindexed(db, model)))


def _passes(db: sqlite3.Connection, number: int, filters: Filters) -> NDArray[np.uint8]:
    """1 for each of the document's sentences that the filters let through, and 0 for the others."""
    (digits,) = db.execute(
        f"""SELECT group_concat(passes, '') FROM
        (SELECT {filters.sentence} AS passes FROM sentences s WHERE document = :number ORDER BY position)""",
        {**filters.values, "number": number},
    ).fetchone()
    return np.frombuffer(digits.encode(), np.uint8) - np.uint8(ord("0"))


def _hits(db: sqlite3.Connection, number: int, scores: NDArray[np.float32], floor: float) -> tuple[Hit, ...]:
    hits: dict[str, Hit] = {}
    for place in np.argsort(-scores, kind="stable")[:HITS]:
        if scores[place] >= floor:
            position, text, page, verdict = db.execute(
                "SELECT position, text, page, verdict FROM sentences WHERE document = ? ORDER BY 1 LIMIT 1 OFFSET ?",
                (number, int(place)),
            ).fetchone()
            score = round(min(1.0, float(scores[place])), 2)
            hits.setdefault(text, Hit(position, text, page, verdict, score=score))
    return tuple(hits.values())


def unindexed(db: sqlite3.Connection, model: str) -> list[int]:
    """Documents whose embeddings another model made, newest first. Its space is not this one's."""
    rows = db.execute("SELECT document FROM vectors WHERE model != ? ORDER BY document DESC", (model,))
    return [number for (number,) in rows]


def reindex(store: Store, embed: Callable[[Sequence[str]], NDArray[np.float32]], *, model: str) -> Iterator[int]:
    """Embed what another model indexed, a document a step, and yield how many are left. Results stay as saved."""
    with store.reading() as db:
        numbers = unindexed(db, model)
    for done, number in enumerate(numbers, start=1):
        with store.reading() as db:
            sentences = _sentences(db, number)
        rows = pack(embed([each.text for each in sentences]), sentences, model).rows if sentences else b""
        with store.writing() as db:
            if _sentences(db, number) == sentences:  # neither deleted nor updated meanwhile
                db.execute("UPDATE vectors SET model = ?, rows = ? WHERE document = ?", (model, rows, number))
        yield len(numbers) - done


def _sentences(db: sqlite3.Connection, number: int) -> tuple[Sentence, ...]:
    held = db.execute("SELECT 1 FROM documents WHERE number = ?", (number,)).fetchone()
    return documents.read_report(db, number).sentences if held else ()
