"""The `compare` step: teachers and students side by side on the dev rows, to choose between them."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from training.calibrate import f1_of
from training.heads import EXCLUSIVE, PLACES, SOCIAL, SPANS
from training.losses import as_tensors, probabilities
from training.rows import Row

FEWEST = 15  # positive labels, below which a score says nothing


def compare(dev: Sequence[Row], logits: Mapping[str, Tensor]) -> None:
    """Print the micro F1 at 0.5 (for an exclusive head, the accuracy) of each head on each set that labels it."""
    targets, weights = as_tensors([row.labels for row in dev])
    said = {name: _decisions(values, weights) for name, values in logits.items()}
    table = []
    print(" " * 46, *(f"{name[-10:]:>10}" for name in said))
    for source in dict.fromkeys(row.source for row in dev):
        at = [i for i, row in enumerate(dev) if row.source == source]
        for head in [*SPANS, SOCIAL]:
            cells = at, PLACES[head]
            if targets[cells].sum() >= FEWEST:
                table.append([f1_of(decisions[cells], targets[cells], weights[cells]) for decisions in said.values()])
                print(f"{source.removesuffix('.jsonl'):<31}{head:<15}", *(f"{100 * f1:10.1f}" for f1 in table[-1]))
    print(f"{'mean':<46}", *(f"{100 * sum(column) / len(column):10.1f}" for column in zip(*table, strict=True)))


def _decisions(logits: Tensor, weights: Tensor) -> Tensor:
    p = probabilities(logits)
    said = p >= 0.5
    for span in (SPANS[head] for head in EXCLUSIVE):
        known = p[:, span] * (weights[:, span] > 0)
        said[:, span] = known == torch.amax(known, 1, keepdim=True)
    return said
