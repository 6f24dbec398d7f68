"""The `ask` step, which makes a teacher of an existing model, and the files in which all teachers' answers are kept."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from greenlens.infer.model import Model
from training.files import TrainingError, key_of, whole
from training.fitting import DEVICE, SAVE_EVERY, on_device

_AT_ONCE = 131_072 if DEVICE == "cuda" else 16_384


def ask(model: Model, texts: Sequence[str], path: Path) -> None:
    add_answers(path, texts, lambda some: dict(zip(("logits", "meaning"), model.first_window(some), strict=True)))


def add_answers(path: Path, texts: Sequence[str], answer: Callable[[Sequence[str]], dict[str, np.ndarray]]) -> None:
    """Add an answer for each text that `path` does not hold yet."""
    kept = dict(np.load(path)) if path.exists() else {}
    texts = list(dict.fromkeys(texts))
    new = [text for text, held in zip(texts, np.isin(keys_of(texts), kept.get("keys", [])), strict=True) if not held]
    chunks, saved = [kept] if kept else [], time.monotonic()
    for start in range(0, len(new), _AT_ONCE):
        some = new[start : start + _AT_ONCE]
        chunks.append({"keys": keys_of(some)} | {part: values.astype("f2") for part, values in answer(some).items()})
        if start + _AT_ONCE >= len(new) or time.monotonic() - saved >= SAVE_EVERY:
            save_answers(path, **{part: np.concatenate([chunk[part] for chunk in chunks]) for part in chunks[0]})
            saved = time.monotonic()
    print(f"{len(new)} new answers")


def keys_of(texts: Sequence[str]) -> NDArray[np.uint64]:
    return np.array([int(key_of(text), 16) for text in texts], np.uint64)


def save_answers(path: Path, **arrays: np.ndarray) -> None:
    with whole(path) as draft:
        np.savez(draft, allow_pickle=False, **arrays)


class Answers(NamedTuple):
    values: Tensor  # a row for each text
    known: Tensor  # the cells in which any teacher spoke
    expert: Tensor  # those in which an expert did


def answers(paths: Sequence[Path], texts: Sequence[str], part: str = "logits") -> Answers:
    """The teachers' mean `part` for each text.

    A teacher that gives no embeddings was made by the `teach` step and is an expert. Where one speaks, the others
    are not heard. A teacher is silent where it has NaN.
    """
    teachers = [teacher for path in paths if (teacher := _kept(path, part))]
    if not teachers:
        raise TrainingError("there are no teachers' answers: run the teach or ask step first")
    slices = np.array_split(keys_of(texts), len(texts) // _AT_ONCE + 1)  # at once, the sums would not fit in memory
    return Answers(*map(torch.cat, zip(*(_heard(teachers, keys) for keys in slices), strict=True)))


class _Kept(NamedTuple):
    keys: NDArray[np.uint64]  # sorted
    values: Tensor
    is_expert: bool


def _kept(path: Path, part: str) -> _Kept | None:
    with np.load(path) as saved:
        if part not in saved:
            return None
        order = saved["keys"].argsort()
        return _Kept(saved["keys"][order], on_device(saved[part][order]), "meaning" not in saved)


def _heard(teachers: Sequence[_Kept], wanted: NDArray[np.uint64]) -> Answers:
    totals = torch.zeros(2, len(wanted), teachers[0].values.shape[1], device=DEVICE)  # of the others, of the experts
    votes = torch.zeros_like(totals, dtype=torch.uint8)
    for keys, kept, is_expert in teachers:
        at = np.searchsorted(keys, wanted) % len(keys)
        values = kept[on_device(at)]
        spoke = on_device(keys[at] == wanted)[:, None] & ~values.isnan()
        totals[int(is_expert)] += values.where(spoke, 0)
        votes[int(is_expert)] += spoke
    totals /= votes.clamp(min=1)
    others, experts = votes > 0
    return Answers(totals[1].where(experts, totals[0]), others | experts, experts)
