"""The training loop that teachers, students and fine-tuning share."""

# Types are checked without torch installed.
# mypy: allow-untyped-decorators

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor, nn

from training.files import whole
from training.heads import WINDOW

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
BFLOAT16 = DEVICE == "cuda" or torch.cpu.get_capabilities().get("avx512_bf16", False)  # else it is emulated, slowly
PAD = 1
ALIGN = 8 if DEVICE == "cuda" else 1  # GPU kernels are fastest on multiples of 8 tokens
WARM_UP = 0.06
SAVE_EVERY = 300.0  # seconds of work that an interruption can cost
READ_TOKENS = 65_536 if DEVICE == "cuda" else 2_048
ENCODE_TEXTS = 50_000  # at a time: an encoding takes far more memory than its ids
Indices = NDArray[np.int64]

torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for each batch shape, which takes longer than the batch
torch.backends.cuda.enable_flash_sdp(DEVICE == "cuda")  # the CPU obeys this too, and trains half as fast with it


@dataclass(frozen=True, slots=True)
class Schedule:
    epochs: int
    tokens: int  # in a batch, padding included
    rate: float
    seed: int


class Corpus:
    """Texts, tokenised once and kept on the device."""

    def __init__(self, tokenizer: Tokenizer, texts: Sequence[str]) -> None:
        padded = np.full((len(texts), WINDOW), PAD, np.int32)
        self.lengths = np.zeros(len(texts), np.int64)
        slices = (tokenizer.encode_batch_fast(texts[i : i + ENCODE_TEXTS]) for i in range(0, len(texts), ENCODE_TEXTS))
        for i, encoding in enumerate(chain.from_iterable(slices)):
            ids = encoding.ids
            ids = ids if len(ids) <= WINDOW else [*ids[: WINDOW - 1], ids[-1]]
            padded[i, : len(ids)], self.lengths[i] = ids, len(ids)
        self.ids = torch.from_numpy(padded).to(DEVICE)

    def batches(self, rows: Indices, tokens: int, rng: np.random.Generator | None = None) -> list[Indices]:
        """Group rows of like length. With `rng`, the groups differ from call to call and come in any order."""
        lengths = self.lengths[rows]
        rows = rows[np.argsort(lengths * (rng.uniform(0.92, 1.08, len(rows)) if rng else 1), kind="stable")]
        # A row is charged for more than its length, lest a batch of headings outnumber one of paragraphs fortyfold.
        numbers = np.cumsum(self.lengths[rows] + 24) // tokens
        groups = np.split(rows, np.flatnonzero(np.diff(numbers)) + 1)
        return [groups[i] for i in rng.permutation(len(groups))] if rng else groups

    def inputs(self, group: Indices) -> tuple[Tensor, Tensor]:
        width = -(-self.lengths[group].max() // ALIGN) * ALIGN
        ids = self.ids[on_device(group), :width].long()
        return ids, ids != PAD


def on_device(group: np.ndarray) -> Tensor:
    return torch.from_numpy(group).to(DEVICE, non_blocking=True)


def mixed_precision() -> torch.autocast:
    return torch.autocast(DEVICE, torch.bfloat16, enabled=BFLOAT16)


@torch.no_grad()
def predict(model: nn.Module, corpus: Corpus) -> list[Tensor]:
    """Each of the model's outputs, for every text."""
    model.to(DEVICE).eval()
    groups = corpus.batches(np.arange(len(corpus.lengths)), READ_TOKENS)
    with mixed_precision():
        outputs = [model(*corpus.inputs(group)) for group in groups]
    order = on_device(np.argsort(np.concatenate(groups)))
    return [torch.cat(parts)[order] for parts in zip(*outputs, strict=True)]


def fit(
    model: nn.Module,
    corpus: Corpus,
    repeats: NDArray[np.float64],
    batch_loss: Callable[[Indices], Tensor],
    *,
    schedule: Schedule,
    rates: Mapping[str, float],
    progress: Path,
) -> None:
    """Train with a linear warm-up and decay, going on from `progress` if an earlier run left it.

    `repeats` says how often each row is seen in an epoch; a fraction is a chance, drawn anew for each epoch.
    `rates` gives the parameters whose names start with a key their own learning rate; 0 freezes them.
    """
    optimisers = _optimisers(model.to(DEVICE).train(), schedule.rate, rates)
    rng = np.random.default_rng(schedule.seed)
    draws = [(repeats + rng.random(len(repeats))).astype(np.int64) for _ in range(schedule.epochs)]
    epochs = [np.repeat(np.arange(len(repeats)), times) for times in draws]
    groups = [group for rows in epochs for group in corpus.batches(rows, schedule.tokens, rng)]
    first = _resume(model, optimisers, progress)
    started = saved = time.monotonic()
    for step in range(first, len(groups)):
        done = (step + 0.5) / len(groups)
        for parameters in (group for optimiser in optimisers for group in optimiser.param_groups):
            parameters["lr"] = parameters["peak"] * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
        torch.manual_seed(schedule.seed * len(groups) + step)  # so that dropout is the same after an interruption
        loss = batch_loss(groups[step])
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_([each for group in optimisers[0].param_groups for each in group["params"]], 2.0)
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad()
        if (step + 1) % max(len(groups) // 10, 1) == 0:
            print(f"step {step + 1} of {len(groups)}, {time.monotonic() - started:.0f} s, loss {loss:.3f}", flush=True)
        if time.monotonic() - saved >= SAVE_EVERY:
            with whole(progress) as draft:
                states = [optimiser.state_dict() for optimiser in optimisers]
                torch.save({"step": step + 1, "model": model.state_dict(), "optimisers": states}, draft)
            saved = time.monotonic()
    progress.unlink(missing_ok=True)


def _optimisers(model: nn.Module, default: float, rates: Mapping[str, float]) -> list[torch.optim.Optimizer]:
    """The first is for dense weights. A sparse table gets its own, which touches only the words of a batch."""
    tables = {module.weight for module in model.modules() if isinstance(module, nn.Embedding) and module.sparse}
    by_rate: dict[float, list[nn.Parameter]] = {}
    for name, parameter in model.named_parameters():
        rate = next((rate for prefix, rate in rates.items() if name.startswith(prefix)), default)
        parameter.requires_grad = rate > 0
        by_rate.setdefault(rate, []).append(parameter)
    dense, sparse = (
        [
            {"params": chosen, "peak": rate}
            for rate, parameters in by_rate.items()
            if rate and (chosen := [each for each in parameters if (each in tables) == is_table])
        ]
        for is_table in (False, True)
    )
    main = torch.optim.AdamW(dense, betas=(0.9, 0.98), eps=1e-6, fused=True)
    return [main, torch.optim.SparseAdam(sparse, betas=(0.0, 0.9), eps=1e-3)] if sparse else [main]


def _resume(model: nn.Module, optimisers: Sequence[torch.optim.Optimizer], progress: Path) -> int:
    if not progress.exists():
        return 0
    saved = torch.load(progress, map_location=DEVICE)
    model.load_state_dict(saved["model"])
    for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
        optimiser.load_state_dict(state)
    print(f"going on from step {saved['step']}")
    return int(saved["step"])
