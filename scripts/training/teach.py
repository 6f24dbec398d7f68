"""The `teach` step: fine-tune a large model on every head, and keep its answer to every row."""

# Types are checked without torch installed.
# mypy: allow-subclassing-any

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel

from training.ask import keys_of, save_answers
from training.fitting import Corpus, Indices, Schedule, fit, mixed_precision, on_device, predict
from training.heads import COLUMNS
from training.losses import as_tensors, loss_of
from training.rows import Row
from training.student import masked_mean
from training.vocabulary import base_tokenizer

# The word embeddings stay as they are, which keeps languages with few labelled rows aligned with English.
RATES = {"encoder.embeddings.word_embeddings": 0.0, "heads": 1e-3}


class Teacher(nn.Module):
    def __init__(self, base: str) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(base, add_pooling_layer=False, dtype=torch.float32)
        width = self.encoder.config.hidden_size
        hidden, last = nn.Linear(width, width), nn.Linear(width, len(COLUMNS))
        self.heads = nn.Sequential(hidden, nn.GELU(), nn.Dropout(0.1), last)
        nn.init.constant_(last.bias, -3.0)  # most labels are rare

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor]:
        return (self.heads(masked_mean(self.encoder(ids, mask)[0], mask)).float(),)


def teach(rows: Sequence[Row], base: str, path: Path, *, english: bool, schedule: Schedule) -> None:
    torch.manual_seed(schedule.seed)
    teacher, tokenizer = Teacher(base), base_tokenizer(base)
    rows = [row for row in rows if row.lang == "en" or not english]
    taught = [row for row in rows if row.split == "train"]
    corpus = Corpus(tokenizer, [row.text for row in taught])
    targets, weights = as_tensors([row.labels for row in taught])

    def batch_loss(group: Indices) -> Tensor:
        with mixed_precision():
            (logits,) = teacher(*corpus.inputs(group))
        at = on_device(group)
        return loss_of(logits, targets[at], weights[at])

    progress = path.with_suffix(".progress")
    repeats = np.array([row.repeat for row in taught])
    fit(teacher, corpus, repeats, batch_loss, schedule=schedule, rates=RATES, progress=progress)
    questions = list(dict.fromkeys(row.question for row in rows))
    (logits,) = predict(teacher, Corpus(tokenizer, questions))
    save_answers(path, keys=keys_of(questions), logits=logits.half().cpu().numpy())
