"""Scores with bootstrap confidence intervals. A row is a pair: the true labels and the predicted ones."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Pair = tuple[Collection[Hashable], Collection[Hashable]]
Table = NDArray[np.bool_]  # a row for each example, a column for each class
Measure = Callable[[Table, Table], float]
RESAMPLES = 1_000
BINS = 10


@dataclass(frozen=True, slots=True)
class Score:
    value: float
    low: float
    high: float
    rows: int

    def __str__(self) -> str:
        return f"{100 * self.value:.1f} ({100 * self.low:.1f} to {100 * self.high:.1f})"


def _f1(truth: Table, said: Table) -> NDArray[np.float64]:
    return np.asarray(2 * (truth & said).sum(0) / np.maximum(truth.sum(0) + said.sum(0), 1))


def macro_f1(truth: Table, said: Table) -> float:
    """The mean over the classes that occur."""
    return float(_f1(truth, said)[truth.any(0)].mean())


def weighted_f1(truth: Table, said: Table) -> float:
    return float(_f1(truth, said) @ truth.sum(0) / max(truth.sum(), 1))


def accuracy(truth: Table, said: Table) -> float:
    return float((truth == said).all(1).mean())


def _bootstrap(rows: int, measure: Callable[[NDArray[np.int64]], float]) -> Score:
    draws = np.random.default_rng(0).integers(rows, size=(RESAMPLES, rows))
    low, high = np.percentile([measure(draw) for draw in draws], [2.5, 97.5])
    return Score(measure(np.arange(rows)), low, high, rows)


def score(pairs: Sequence[Pair], measure: Measure) -> Score:
    classes = list({label for pair in pairs for labels in pair for label in labels})
    truth, said = (np.array([[c in pair[side] for c in classes] for pair in pairs], bool) for side in (0, 1))
    return _bootstrap(len(pairs), lambda at: measure(truth[at], said[at]))


def share(outcomes: Sequence[float]) -> Score:
    values = np.array(outcomes, float)
    return _bootstrap(len(values), lambda at: float(values[at].mean()))


def calibration_error(p: Sequence[float], truth: Sequence[bool]) -> Score:
    """The mean gap between the probability of a claim and the share of claims, over bins of equal width."""
    bins = np.minimum(np.array(p) * BINS, BINS - 1).astype(int)
    gaps = np.array(p) - np.array(truth)
    return _bootstrap(len(gaps), lambda at: float(np.abs(np.bincount(bins[at], gaps[at])).sum() / len(at)))
