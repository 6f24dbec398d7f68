"""The `fine-tune` step: teach a model a user's corrections without undoing what it knows."""

import random
from pathlib import Path

import numpy as np
from torch import Tensor

from training.distil import imitation_loss, meaning_loss
from training.export import round_fairly
from training.files import TrainingError, read_records
from training.fitting import Corpus, Indices, Schedule, fit, mixed_precision, on_device, predict
from training.labels import claim
from training.losses import as_tensors, loss_of
from training.student import Student

CORRECTED_SHARE = 0.15  # of the rows in an epoch, reached by repeating the corrections
CORRECTION_WEIGHT = 5.0


def read_corrections(path: Path) -> dict[str, bool]:
    """Where a sentence was corrected twice, the later row holds."""
    corrections = {}
    for number, record in enumerate(read_records(path), 1):
        match record:
            case {"text": str(text), "claim": bool(is_claim)} if text.strip():
                corrections[text] = is_claim
            case _:
                raise TrainingError(f'{path}, row {number}: a correction needs "text" and "claim" (true or false)')
    if not corrections:
        raise TrainingError(f"{path} holds no corrections")
    return corrections


def sample_anchors(own_data: Path, count: int, *, seed: int) -> list[str]:
    written = sorted({record["text"] for path in own_data.glob("written/*.jsonl") for record in read_records(path)})
    return random.Random(seed).sample(written, min(count, len(written)))


def fine_tune(
    student: Student, corrections: dict[str, bool], anchors: list[str], *, schedule: Schedule, progress: Path
) -> None:
    """Training on a few labels alone costs points on every head, so the model is held to its answers on `anchors`."""
    anchors = [text for text in anchors if text not in corrections]
    corpus = Corpus(student.tokenizer, [*corrections, *anchors])
    wanted, meaning = predict(student, corpus)
    targets, weights = as_tensors([*map(claim, corrections.values()), *[{}] * len(anchors)])
    corrected = weights[:, 0] > 0

    def batch_loss(group: Indices) -> Tensor:
        with mixed_precision():
            logits, embedding = student(*corpus.inputs(group))
        at = on_device(group)
        held = imitation_loss(logits, wanted[at], ~corrected[at, None]) + meaning_loss(embedding, meaning[at]).mean()
        return held + CORRECTION_WEIGHT * loss_of(logits, targets[at], weights[at])

    repeat = int(np.clip(CORRECTED_SHARE * len(anchors) / len(corrections), 1, 20))
    repeats = np.array([repeat] * len(corrections) + [1] * len(anchors))
    fit(student, corpus, repeats, batch_loss, schedule=schedule, rates={"words": 0.0}, progress=progress)
    round_fairly(student)
    said = predict(student, corpus)[0][:, 0].sigmoid() >= student.thresholds["claim"]
    before = wanted[:, 0].sigmoid() >= student.thresholds["claim"]
    print(f"follows {int((said == targets[:, 0])[corrected].sum())} of {len(corrections)} corrections")
    print(f"changed its mind on {int((said != before)[~corrected].sum())} of {len(anchors)} other sentences")
