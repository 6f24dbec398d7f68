"""Give each claim its findings and its verdict."""

import re
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from greenlens.records.blocks import DocumentKind
from greenlens.records.claims import Finding, Pledge, Region, Verdict
from greenlens.records.report import Sentence, fingerprint

_BROAD = re.compile(r"\b(?:eco-?friendly|environmentally friendly|sustainable|green)\b", re.IGNORECASE)


def judge_claims(
    sentences: Sequence[Sentence], embeddings: NDArray[np.float32], *, region: Region, kind: DocumentKind, year: int
) -> tuple[list[Sentence], tuple[Pledge, ...]]:
    return [_judge(sentence) if sentence.labels.claim else sentence for sentence in sentences], ()


def _judge(claim: Sentence) -> Sentence:
    support = " ".join((claim.text, *claim.footnotes))
    specific = any(map(str.isdigit, support))
    findings: tuple[Finding, ...] = ()
    if not specific and (broad := _BROAD.search(claim.text)):
        findings = (
            Finding(
                "generic",
                *broad.span(),
                title="Broad claim",
                why="It asserts a broad benefit without saying what the benefit is.",
                cure="Say right there what is better for the environment, and by how much.",
                reference="EU Unfair Commercial Practices Directive, Annex I 4a",
                url="https://eur-lex.europa.eu/eli/dir/2024/825/oj",
            ),
        )
    verdict: Verdict = "flagged" if findings else "checkable" if specific else "unsupported"
    return replace(claim, verdict=verdict, findings=findings, key=fingerprint(support).hex())
