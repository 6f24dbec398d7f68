"""The model's heads: from logits to probabilities, and from probabilities to decisions."""

from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from greenlens.records.labels import Labels

Floats = NDArray[np.float32]


class HeadSpec(Struct, frozen=True):
    labels: tuple[str, ...]
    exclusive: bool
    threshold: float = 0.5

    @property
    def is_boolean(self) -> bool:
        return self.labels == ("true",)


class Heads:
    """Each head owns a run of columns in the model's output, one column a label."""

    def __init__(self, specs: dict[str, HeadSpec]) -> None:
        self.specs = specs
        self._cells = [(head, label) for head, spec in specs.items() for label in spec.labels]
        self.columns = [f"{head}:{label}" for head, label in self._cells]
        ends = np.cumsum([len(spec.labels) for spec in specs.values()]).tolist()
        self._spans = {head: slice(end - len(specs[head].labels), end) for head, end in zip(specs, ends, strict=True)}
        self._exclusive = [span for head, span in self._spans.items() if specs[head].exclusive]
        self._thresholds = np.array([np.inf if specs[h].exclusive else specs[h].threshold for h, _ in self._cells])
        self._single = {head for head, spec in specs.items() if spec.exclusive}
        self._boolean = {head for head, spec in specs.items() if spec.is_boolean}

    def probabilities(self, logits: Floats) -> Floats:
        odds = np.exp(np.clip(logits, -30, 30))
        p: Floats = odds / (1 + odds)
        for span in self._exclusive:
            p[:, span] = odds[:, span] / odds[:, span].sum(axis=1, keepdims=True)
        return p

    def merge(self, windows: Floats) -> Floats:
        """One answer for a text read in windows: a label holds if any window has it, and a choice is their mean."""
        p: Floats = windows.max(axis=0)
        for span in self._exclusive:
            p[span] = windows[:, span].mean(axis=0)
        return p

    def decide(self, p: Floats) -> list[tuple[Labels, dict[str, float]]]:
        """Each row's labels, and the confidence in each of them."""
        chosen = p >= self._thresholds
        for span in self._exclusive:
            chosen[np.arange(len(p)), span.start + p[:, span].argmax(axis=1)] = True
        shown = p.astype(float).round(3)
        fields: list[dict[str, Any]] = [{} for _ in range(len(p))]
        confidence = [{"claim": claim} for claim in shown[:, self._spans["claim"].start].tolist()]
        rows, columns = chosen.nonzero()
        for row, column, value in zip(rows.tolist(), columns.tolist(), shown[chosen].tolist(), strict=True):
            head, label = self._cells[column]
            if head in self._boolean:
                fields[row][head] = True
                confidence[row][head] = value
                continue
            confidence[row][self.columns[column]] = value
            if head in self._single:
                fields[row][head] = label
            else:
                fields[row][head] = (*fields[row].get(head, ()), int(label) if head == "sdg" else label)
        return [(Labels(**each), sure) for each, sure in zip(fields, confidence, strict=True)]

    def describe(self, labels: Labels, p: Floats) -> dict[str, dict[str, object]]:
        """Every head's decision with all its probabilities, as `classify` prints them."""
        values = p.astype(float).round(4).tolist()
        return {
            head: {
                "label": getattr(labels, head),
                "p": values[span.start]
                if head in self._boolean
                else dict(zip(self.specs[head].labels, values[span], strict=True)),
            }
            for head, span in self._spans.items()
        }
