"""The `teach` step: fine-tune a large model, and keep its answers to the rows."""

# Types are checked without torch installed.
# mypy: allow-subclassing-any

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel

from training.ask import add_answers, answers
from training.files import whole
from training.fitting import DEVICE, Corpus, Indices, Schedule, fit, mixed_precision, on_device, predict
from training.heads import COLUMNS, SPANS
from training.losses import as_tensors, loss_of
from training.rows import Row
from training.student import masked_mean
from training.vocabulary import base_tokenizer

CLAIM_HEADS = ("claim", "kinds", "shade")  # the rows that label the first mostly label all three
# The word embeddings stay as they are, which keeps languages with few labelled rows aligned with English.
RATES = {"encoder.embeddings.word_embeddings": 0.0, "heads": 1e-3}
# On a CPU, PyTorch's fused attention is slower than the plain one, and so is drawing the encoder's dropout.
_ON_CPU = {"attn_implementation": "eager", "hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}


class Teacher(nn.Module):
    def __init__(self, base: str) -> None:
        super().__init__()
        options: dict[str, Any] = _ON_CPU if DEVICE == "cpu" else {}
        self.tokenizer = base_tokenizer(base)
        self.encoder = AutoModel.from_pretrained(base, add_pooling_layer=False, dtype=torch.float32, **options)
        width = self.encoder.config.hidden_size
        hidden, last = nn.Linear(width, width), nn.Linear(width, len(COLUMNS))
        self.heads = nn.Sequential(hidden, nn.GELU(), nn.Dropout(0.1), last)
        nn.init.constant_(last.bias, -3.0)  # most labels are rare

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor]:
        return (self.heads(masked_mean(self.encoder(ids, mask)[0], mask)).float(),)


def taught(rows: Sequence[Row], base: str, path: Path, *, frozen: int, schedule: Schedule) -> Teacher:
    """The teacher that `path` holds, trained first if it holds none. Its lowest `frozen` layers do not learn."""
    torch.manual_seed(schedule.seed)
    teacher = Teacher(base)
    if path.exists():
        teacher.load_state_dict(torch.load(path, map_location="cpu"), strict=False)
        return teacher
    corpus = Corpus(teacher.tokenizer, [row.text for row in rows])
    targets, weights = as_tensors([row.labels for row in rows])

    def batch_loss(group: Indices) -> Tensor:
        with mixed_precision():
            (logits,) = teacher(*corpus.inputs(group))
        at = on_device(group)
        return loss_of(logits, targets[at], weights[at])

    lower = ["encoder.embeddings", *(f"encoder.encoder.layer.{i}." for i in range(frozen))] if frozen else []
    rates, repeats = RATES | dict.fromkeys(lower, 0.0), np.array([row.repeat for row in rows])
    fit(teacher, corpus, repeats, batch_loss, schedule=schedule, rates=rates, progress=path.with_suffix(".progress"))
    with whole(path) as draft:
        torch.save({name: each for name, each in teacher.named_parameters() if each.requires_grad}, draft)
    return teacher


def on_claims(rows: Sequence[Row]) -> list[Row]:
    """What two cores have time for: each sentence with a firm claim label, once, less the copies made of it."""
    return [replace(row, repeat=1) for row in rows if row.has_claim_label and not row.is_copy]


def doubtful(texts: Sequence[str], others: Sequence[Path], most: int) -> list[str]:
    """The texts of which the `others` are least sure whether they are claims."""
    texts = list(dict.fromkeys(texts))
    sureness = answers(others, texts).values[:, SPANS["claim"].start].abs()
    return [texts[i] for i in sureness.argsort(stable=True)[:most].tolist()]


def keep_answers(teacher: Teacher, texts: Sequence[str], path: Path, heads: Sequence[str]) -> None:
    """The teacher has no say on the other heads."""
    silent = np.full(len(COLUMNS), np.nan)
    for head in heads:
        silent[SPANS[head]] = 0

    def answer(some: Sequence[str]) -> dict[str, np.ndarray]:
        return {"logits": predict(teacher, Corpus(teacher.tokenizer, some))[0].cpu().numpy() + silent}

    add_answers(path, texts, answer)
