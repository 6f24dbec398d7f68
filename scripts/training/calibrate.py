"""The `calibrate` step: on the dev rows, fit each head's temperature and threshold."""

# Types are checked without torch installed.
# mypy: allow-untyped-decorators

from collections.abc import Sequence

import torch
from torch import Tensor

from training.fitting import Corpus, predict
from training.heads import EXCLUSIVE, SPANS
from training.labels import TAGS
from training.losses import as_tensors, loss_of, probabilities
from training.rows import Row
from training.sources import ORDINARY
from training.student import Student

SCALES = [step / 20 for step in range(5, 31)]
THRESHOLDS = [step / 20 for step in range(6, 15)]
# Dev sets are small, so a threshold must earn this much F1 for each 0.1 that it lies from 0.5.
CAUTION = 0.004
OUT_OF_TURN = 0.1  # share of the ordinary rows that a head may tag; they are far harder than real pages


@torch.no_grad()
def calibrate(student: Student, rows: Sequence[Row]) -> None:
    """The temperatures go into the last layer, so the exported logits need no further treatment."""
    dev = [row for row in rows if row.split == "dev"]
    logits = predict(student, Corpus(student.tokenizer, [row.text for row in dev]))[0]
    targets, all_weights = as_tensors([row.labels for row in dev])
    ordinary = [i for i, row in enumerate(dev) if row.source == ORDINARY]
    for head, span in SPANS.items():
        weights = torch.zeros_like(all_weights)
        weights[:, span] = all_weights[:, span]
        weights = _each_set_alike(dev, targets, weights)
        if not weights.any():
            continue
        scale = min(SCALES, key=lambda scale: loss_of(logits * scale, targets, weights).item())
        student.logits.weight[span] *= scale
        student.logits.bias[span] *= scale
        if head not in EXCLUSIVE:
            p = probabilities(logits * scale)
            allowed = quiet_thresholds(p[ordinary, span]) if head in TAGS else THRESHOLDS
            student.thresholds[head] = _best(allowed, p, targets, weights)
        print(f"{head}: temperature {1 / scale:.2f}, threshold {student.thresholds[head]}")


def quiet_thresholds(ordinary: Tensor) -> list[float]:
    """Those that keep a tag quiet, given its probabilities on ordinary text; the highest, if none does.

    A tag's dev rows are mostly on its topic and pages mostly are not, so dev cannot speak for a bar under 0.5.
    """
    loudest, most = ordinary.amax(1), OUT_OF_TURN * len(ordinary)
    return [t for t in THRESHOLDS if t >= 0.5 and (loudest >= t).sum() <= most] or THRESHOLDS[-1:]


def _each_set_alike(dev: Sequence[Row], targets: Tensor, weights: Tensor) -> Tensor:
    """The largest dev set was picked for being hard, and must not set the bar alone. Sets of only "no" have no say."""
    alike = torch.zeros_like(weights)
    for source in {row.source for row in dev}:
        at = [i for i, row in enumerate(dev) if row.source == source]
        if (targets[at] * weights[at]).any():
            alike[at] = weights[at] / weights[at].sum()
    return alike


def f1_of(said: Tensor, targets: Tensor, weights: Tensor) -> float:
    return float(2 * (said * targets * weights).sum() / ((said + targets) * weights).sum().clamp(min=1e-9))


def _best(thresholds: Sequence[float], p: Tensor, targets: Tensor, weights: Tensor) -> float:
    return max(thresholds, key=lambda t: f1_of(p >= t, targets, weights) - 10 * CAUTION * abs(t - 0.5))
