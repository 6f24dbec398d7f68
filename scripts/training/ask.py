"""The `ask` step, which makes a teacher of an existing model, and the files in which all teachers' answers are kept."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from greenlens.infer.model import Model
from training.files import TrainingError, key_of, whole
from training.fitting import DEVICE

_AT_ONCE = 16_384  # texts whose answers an interruption can cost


def ask(model: Model, texts: Sequence[str], path: Path) -> None:
    add_answers(path, texts, lambda some: dict(zip(("logits", "meaning"), model.first_window(some), strict=True)))


def add_answers(path: Path, texts: Sequence[str], answer: Callable[[Sequence[str]], dict[str, np.ndarray]]) -> None:
    """Add an answer for each text that `path` does not hold yet."""
    kept = dict(np.load(path)) if path.exists() else {}
    texts = list(dict.fromkeys(texts))
    new = [text for text, held in zip(texts, np.isin(keys_of(texts), kept.get("keys", [])), strict=True) if not held]
    for start in range(0, len(new), _AT_ONCE):
        some = new[start : start + _AT_ONCE]
        added = {"keys": keys_of(some)} | {part: values.astype("f2") for part, values in answer(some).items()}
        kept = {part: np.concatenate([kept[part], values]) if kept else values for part, values in added.items()}
        save_answers(path, **kept)
    print(f"{len(new)} new answers")


def keys_of(texts: Sequence[str]) -> NDArray[np.uint64]:
    return np.array([int(key_of(text), 16) for text in texts], np.uint64)


def save_answers(path: Path, **arrays: np.ndarray) -> None:
    with whole(path) as draft:
        np.savez(draft, allow_pickle=False, **arrays)


class Answers(NamedTuple):
    values: Tensor  # a row for each text
    known: Tensor  # the cells in which any teacher spoke
    expert: Tensor  # those in which a specialist did


def answers(paths: Sequence[Path], texts: Sequence[str], part: str = "logits") -> Answers:
    """The teachers' mean `part` for each text.

    A teacher that is silent (NaN) in some columns is a specialist. Where one speaks, the others are not heard.
    """
    wanted = keys_of(texts)
    totals = votes = None  # of the other teachers, then of the specialists
    for path in paths:
        with np.load(path) as saved:
            if part not in saved:
                continue
            keys, values = saved["keys"], saved[part]
        if totals is None or votes is None:
            totals = np.zeros((2, len(texts), values.shape[1]), np.float32)
            votes = np.zeros(totals.shape, np.uint8)
        order = keys.argsort()
        at = order[np.searchsorted(keys, wanted, sorter=order) % len(keys)]
        silent = np.isnan(values[0])
        spoke = (keys[at] == wanted)[:, None] & ~silent
        totals[int(silent.any())] += np.where(spoke, values[at], 0)
        votes[int(silent.any())] += spoke
    if totals is None or votes is None:
        raise TrainingError("there are no teachers' answers: run the teach or ask step first")
    totals /= votes.clip(1)
    arrays = np.where(votes[1], totals[1], totals[0]), votes.any(0), votes[1] > 0
    return Answers(*(torch.from_numpy(array).to(DEVICE) for array in arrays))
