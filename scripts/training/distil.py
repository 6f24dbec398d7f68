"""The `distil` step: teach a small student the teachers' answers, the labels and the base model's embedding."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity

from training.ask import answers
from training.fitting import DEVICE, Corpus, Indices, Schedule, fit, mixed_precision, on_device
from training.heads import COLUMNS, EXCLUSIVE, SPANS
from training.labels import WEAK
from training.losses import as_tensors, loss_of, probabilities, with_social
from training.rows import Row
from training.student import Student

HEAT = 2.0  # softens the teachers' answers, so that the student also learns which wrong labels are near
MEANING = 10.0  # weight of the embedding's distance from the teachers'
OWN_LABELS = 3.0  # where no expert speaks; there they also take the place of the teachers' answers
PICKED_SHARE = 0.6  # an epoch sees at least this share of the unlabelled rows that were picked for a specialist
SAMENESS = 14.0  # weight of the gap between a row's probabilities and those of its renamed twin

_AT_ONCE = 65_536  # rows whose probabilities are taken together, to bound the memory
_HEAD_WEIGHTS = torch.ones(len(COLUMNS) + 1, device=DEVICE)
_HEAD_WEIGHTS[SPANS["claim"]] = 4.0
for _head in ("esg_type", "specificity", "commitment", "risks"):
    _HEAD_WEIGHTS[SPANS[_head]] = 2.0


def imitation_loss(logits: Tensor, wanted: Tensor, known: Tensor) -> Tensor:
    """How far logits are from the `wanted` ones, in the cells that are `known`."""
    return HEAT * loss_of(logits / HEAT, probabilities(wanted / HEAT), _HEAD_WEIGHTS * known)


def meaning_loss(embedding: Tensor, meaning: Tensor) -> Tensor:
    return MEANING * (1 - cosine_similarity(embedding, meaning))


def _uncontradicted(wanted: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    """The cells in which no firm label says that the teachers are wrong. An exclusive head stands or falls whole."""
    said = torch.cat([probabilities(some) for some in torch.split(wanted, _AT_ONCE)])
    wrong = (weights > WEAK) & ((said - targets).abs() > 0.5)
    for head in EXCLUSIVE:
        wrong[:, SPANS[head]] = wrong[:, SPANS[head]].any(1, keepdim=True)
    return ~wrong


def distil(
    student: Student,
    rows: Sequence[Row],
    teachers: Sequence[Path],
    *,
    schedule: Schedule,
    word_rate: float,
    pool_share: float,
    progress: Path,
) -> None:
    """`rows` must hold no dev row."""
    paired = np.array([bool(row.twin) for row in rows])
    twin_of = len(rows) + np.cumsum(paired) - 1  # twins follow the rows in the corpus
    corpus = Corpus(student.tokenizer, [row.text for row in rows] + [row.twin for row in rows if row.twin])
    targets, weights = as_tensors([row.labels for row in rows])
    wanted, answered, expert = answers(teachers, [row.question for row in rows])
    meaning, has_meaning, _ = answers(teachers, [row.text for row in rows], "meaning")  # a name is part of the meaning
    overruled = on_device(np.array([row.overrules for row in rows]))[:, None] & (weights > WEAK)
    overruled &= ~with_social(expert)
    known = with_social(answered) & _uncontradicted(wanted, targets, weights) & ~overruled
    weights = torch.where(overruled, weights * OWN_LABELS, weights)

    def batch_loss(group: Indices) -> Tensor:
        first, others = group[paired[group]], group[~paired[group]]
        at = on_device(np.concatenate([first, first, others]))
        with mixed_precision():
            logits, embedding = student(*corpus.inputs(np.concatenate([first, twin_of[first], others])))
        is_twin = on_device(np.repeat([0, 1, 0], [len(first), len(first), len(others)])).bool()
        named, renamed = probabilities(logits[: 2 * len(first)]).tensor_split(2)
        return (
            imitation_loss(logits, wanted[at], known[at])
            + (meaning_loss(embedding, meaning[at]) * (has_meaning[at, 0] & ~is_twin)).mean()
            + loss_of(logits, targets[at], weights[at])
            + SAMENESS * ((named - renamed).abs() * _HEAD_WEIGHTS).sum() / len(logits)
        )

    picked = expert.any(1) & ~expert.all(1)
    pool_shares = np.where(picked.cpu(), max(pool_share, PICKED_SHARE), pool_share)
    repeats = np.where([row.split == "pool" for row in rows], pool_shares, 1) * [row.repeat for row in rows]
    fit(student, corpus, repeats, batch_loss, schedule=schedule, rates={"words": word_rate}, progress=progress)
