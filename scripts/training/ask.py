"""The `ask` step, which makes a teacher of an existing model, and the files in which all teachers' answers are kept."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from greenlens.infer.model import Model
from training.files import TrainingError, key_of, whole
from training.fitting import DEVICE

_AT_ONCE = 4_096


def ask(model: Model, texts: Sequence[str], path: Path) -> None:
    """Add the model's logits and embedding for each text that `path` does not hold yet."""
    kept = dict(np.load(path)) if path.exists() else {}
    texts = list(dict.fromkeys(texts))
    new = [text for text, held in zip(texts, np.isin(keys_of(texts), kept.get("keys", [])), strict=True) if not held]
    parts = [kept] if kept else []
    for start in range(0, len(new), _AT_ONCE):
        some = new[start : start + _AT_ONCE]
        logits, meaning = model.first_window(some)
        parts.append({"keys": keys_of(some), "logits": logits.astype("f2"), "meaning": meaning.astype("f2")})
    save_answers(path, **{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})
    print(f"{len(new)} new answers")


def keys_of(texts: Sequence[str]) -> NDArray[np.uint64]:
    return np.array([int(key_of(text), 16) for text in texts], np.uint64)


def save_answers(path: Path, **arrays: np.ndarray) -> None:
    with whole(path) as draft:
        np.savez(draft, allow_pickle=False, **arrays)


def answers(paths: Sequence[Path], texts: Sequence[str], part: str = "logits") -> tuple[Tensor, Tensor]:
    """The mean `part` of the teachers that read each text, and whether any did."""
    wanted = keys_of(texts)
    total: np.ndarray | None = None
    votes = np.zeros((len(texts), 1), np.float32)
    for path in paths:
        with np.load(path) as saved:
            if part not in saved:
                continue
            keys, values = saved["keys"], saved[part]
        order = keys.argsort()
        at = order[np.searchsorted(keys, wanted, sorter=order) % len(keys)]
        found = (keys[at] == wanted)[:, None]
        total = values[at].astype(np.float32) * found + (0 if total is None else total)
        votes += found
    if total is None:
        raise TrainingError("there are no teachers' answers: run the teach or ask step first")
    return torch.from_numpy(total / votes.clip(1)).to(DEVICE), torch.from_numpy(votes[:, 0] > 0).to(DEVICE)
