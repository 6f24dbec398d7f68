"""Labels as tensors, and how far logits are from them."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from training.fitting import DEVICE
from training.heads import COLUMNS, EXCLUSIVE, PLACES, SOCIAL_TYPES, SPANS
from training.labels import Labels

# Which exclusive head each column belongs to, as a matrix, so that all their softmaxes are taken at once.
_MEMBERS = torch.zeros(len(EXCLUSIVE), len(COLUMNS) + 1, dtype=torch.bool, device=DEVICE)
for _row, _head in enumerate(EXCLUSIVE):
    _MEMBERS[_row, SPANS[_head]] = True
_IN_SOFTMAX = _MEMBERS.any(0)


def as_tensors(rows: Sequence[Labels]) -> tuple[Tensor, Tensor]:
    """Targets and weights, with the extra "social" column last."""
    targets, weights = np.zeros((2, len(rows), len(COLUMNS) + 1), np.float32)
    for i, labels in enumerate(rows):
        for place, (target, weight) in labels.items():
            targets[i, PLACES[place]], weights[i, PLACES[place]] = target, weight
    return torch.from_numpy(targets).to(DEVICE), torch.from_numpy(weights).to(DEVICE)


def with_social(logits: Tensor) -> Tensor:
    outside, inside = SOCIAL_TYPES
    return torch.cat([logits, torch.maximum(logits[:, outside], logits[:, inside])[:, None]], 1)


def _log_softmax(logits: Tensor, known: Tensor) -> Tensor:
    totals = logits[:, None].masked_fill(~(_MEMBERS & known[:, None]), -1e4).logsumexp(-1, keepdim=True)
    return logits - (totals * _MEMBERS).sum(1)


def probabilities(logits: Tensor) -> Tensor:
    logits = with_social(logits)
    everything = torch.ones_like(logits, dtype=torch.bool)
    return torch.where(_IN_SOFTMAX, _log_softmax(logits, everything).clamp(max=0).exp(), logits.sigmoid())


def loss_of(logits: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    """Cross-entropy per row. A column of weight 0 is unknown, and in an exclusive head is left out of the softmax."""
    logits = with_social(logits)
    independent = binary_cross_entropy_with_logits(logits, targets, reduction="none")
    exclusive = -_log_softmax(logits, weights > 0) * targets
    return (torch.where(_IN_SOFTMAX, exclusive, independent) * weights).sum() / len(logits)
