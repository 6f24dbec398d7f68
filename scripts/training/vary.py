"""The `vary` step: reword rows with a masked language model, so that teachers have more to say on them."""

# Types are checked without torch installed.
# mypy: allow-untyped-decorators

import math
import random
from collections.abc import Sequence
from typing import cast

import numpy as np
import torch
from transformers import AutoModelForMaskedLM

from training.augment import with_twins
from training.fitting import DEVICE, READ_TOKENS, Corpus, mixed_precision
from training.rows import Row
from training.vocabulary import SPECIAL, base_tokenizer

# Pieces that are redrawn together cannot agree with each other, so few are at a time. Each round gives a variant.
ROUNDS = 3
MASKED = 0.25
CHOICES = 20
HEAT = 1.5  # at 1, most draws give back the piece that was there


@torch.no_grad()
def vary(rows: Sequence[Row], base: str, *, seed: int) -> list[Row]:
    """Rewording can change what a row means, so the variants carry no labels."""
    torch.manual_seed(seed)
    tokenizer = base_tokenizer(base)
    model = AutoModelForMaskedLM.from_pretrained(base).to(DEVICE).eval()
    originals = [row for row in rows if row.split != "dev" for _ in range(math.ceil(row.variants / ROUNDS))]
    corpus = Corpus(tokenizer, [row.text for row in originals])
    drafts: list[list[str]] = [[] for _ in originals]
    for group in corpus.batches(np.arange(len(originals)), READ_TOKENS):
        ids, mask = corpus.inputs(group)
        for _ in range(ROUNDS):
            hidden = (torch.rand(ids.shape, device=DEVICE) < MASKED) & (ids >= SPECIAL)
            with mixed_precision():
                states = model.base_model(ids.masked_fill(hidden, cast(int, tokenizer.token_to_id("<mask>"))), mask)[0]
                best = model.lm_head(states[hidden]).topk(CHOICES)
            drawn = (best.values.float() / HEAT).softmax(-1).multinomial(1)
            ids[hidden] = best.indices.gather(1, drawn)[:, 0]
            for i, text in zip(group, tokenizer.decode_batch(ids.tolist()), strict=True):
                drafts[i].append(text.strip())
    variants = {text: row.lang for row, texts in zip(originals, drafts, strict=True) for text in texts}
    known = {"", *(row.text for row in rows)}
    fresh = [Row(text, lang, "variant", is_copy=True) for text, lang in variants.items() if text not in known]
    return with_twins(fresh, random.Random(seed))
