"""Give each claim its findings, its evidence and its verdict."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from greenlens.judge.case import Case
from greenlens.judge.evidence import Match, best_evidence, similar_sentences
from greenlens.judge.findings import faults
from greenlens.judge.guidance import finding
from greenlens.judge.passage import Document, Passage
from greenlens.judge.pledges import Goal, describe, identity, is_pledge, pooled, read_goal
from greenlens.judge.stance import is_quoted, only_discusses
from greenlens.judge.support import supporting
from greenlens.judge.wording import LONGEST, Wording
from greenlens.records.blocks import DocumentKind
from greenlens.records.claims import Pledge, Region, Verdict
from greenlens.records.report import Sentence, fingerprint


def judge_claims(
    sentences: Sequence[Sentence], embeddings: NDArray[np.float32], *, region: Region, kind: DocumentKind, year: int
) -> tuple[list[Sentence], tuple[Pledge, ...]]:
    """Judge the claims among `sentences`, which are in reading order and have one row of `embeddings` each.

    `year` is the year of reading, which tells a goal from a past event.
    """
    document = Document(sentences, region, is_pdf=kind == "pdf", year=year)
    places = [place for place, sentence in enumerate(sentences) if sentence.labels.claim]
    passages = {place: Passage(document, place) for place in places}
    matches = dict(zip(places, similar_sentences(sentences, embeddings, places), strict=True))
    goals = pooled({place: goal for place in places if (goal := _goal(passages[place], matches[place]))})
    judged = list(sentences)
    pledges: dict[object, Pledge] = {}
    for place, passage in passages.items():
        goal = goals.get(place)
        judged[place] = _judge(passage, goal, matches[place])
        if goal is not None and (pledge := describe(passage, goal)) and (pledge.year or pledge.amount):
            pledges.setdefault(identity(pledge) or passage.claim.folded, pledge)
    return judged, tuple(pledges.values())


def _goal(passage: Passage, matches: Sequence[Match]) -> Goal | None:
    if not is_pledge(passage) or only_discusses(passage):
        return None
    return read_goal(passage, [Wording(sentence.text, sentence.language) for sentence, _ in matches])


def _judge(passage: Passage, goal: Goal | None, matches: Sequence[Match]) -> Sentence:
    claim, document = passage.sentence, passage.document
    found, partly_checked = faults(Case(passage, goal))
    support = supporting(passage)
    verdict: Verdict = "flagged" if found else "checkable" if support else "unsupported"
    basis = (claim.text, verdict, *found, *(wording.text for wording in (*passage.notes, *support)))
    beside = [each for each, wording in zip(passage.following, passage.after, strict=True) if wording in support]
    return replace(
        claim,
        verdict=verdict,
        findings=tuple(
            finding(name, span, region=document.region, is_report=document.is_pdf) for name, span in found.items()
        ),
        partly_checked=partly_checked or len(claim.text) > LONGEST,
        evidence=best_evidence(claim, matches, beside),
        quoted=is_quoted(passage),
        key=fingerprint("\n".join(basis)).hex(),
    )
