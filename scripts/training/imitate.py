"""The `imitate` step: have a language model write on from labelled rows.

Written rows are tidier than real pages, and real claims are few. A model that learned from the web writes as
the web does: loosely, in passing, and often near the line between a claim and a remark.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import torch
from transformers import AutoModelForCausalLM

from training.augment import with_twins
from training.files import TrainingError
from training.fitting import BFLOAT16, DEVICE
from training.general import sentences_in
from training.rows import TOPICAL, Row
from training.vocabulary import base_tokenizer

SOURCE = "imitation"
PROMPT = 40  # tokens. Prompts of one length need no padding, which makes attention far cheaper
WRITTEN = 64  # tokens: further on, the text drifts off the topic
CHOICES = 60
HEAT = 0.9
PAGE_WEIGHT = 8  # of the real lines of pages, against any other set
AT_ONCE = 4_096 if DEVICE == "cuda" else 64
_LENGTHS = range(12, 320)
_MARKUP = re.compile(r"^[\s#>*•·-]+|\*\*")


def imitate(rows: Sequence[Row], base: str, *, passages: int, seed: int) -> list[Row]:
    """The sentences carry no labels. They are English, as the model is."""
    torch.manual_seed(seed)
    rng = random.Random(seed)
    prompts = list(_prompts(rows, passages, rng))
    tokenizer = base_tokenizer(base)
    model = AutoModelForCausalLM.from_pretrained(base, dtype=torch.bfloat16 if BFLOAT16 else torch.float32).to(DEVICE)
    end = model.config.eos_token_id
    manner = {"do_sample": True, "top_k": CHOICES, "temperature": HEAT, "suppress_tokens": [end], "pad_token_id": end}
    sentences: list[str] = []
    for start in range(0, passages, AT_ONCE):
        encoded = tokenizer.encode_batch_fast(prompts[start : start + AT_ONCE], add_special_tokens=False)
        ids = torch.tensor([each.ids[-PROMPT:] for each in encoded], device=DEVICE)
        ids = model.generate(ids, attention_mask=torch.ones_like(ids), max_new_tokens=WRITTEN, **manner)
        for passage in tokenizer.decode_batch(ids[:, PROMPT:].tolist()):
            sentences += whole_sentences(passage)
    known = {row.text for row in rows}
    fresh = [Row(text, "en", SOURCE, is_copy=True) for text in dict.fromkeys(sentences) if text not in known]
    return with_twins(fresh, rng)


def _prompts(rows: Sequence[Row], count: int, rng: random.Random) -> Iterator[str]:
    """Each is a run of topical rows of one set, all claims or all not, with at least a word for each token."""
    groups = defaultdict(list)
    for row in rows:
        usable = row.split == "train" and row.lang == "en" and row.has_claim_label and not row.is_copy
        if usable and row.variants and TOPICAL.search(row.text):
            groups[row.source, row.labels["claim"][0]].append(row.text)
    if not groups:
        raise TrainingError("there is nothing to imitate: no English training row has a claim label")
    weights = [(1 + is_claim) * (PAGE_WEIGHT if "web-claims" in source else 1) for source, is_claim in groups]
    for texts in rng.choices(list(groups.values()), weights, k=count):
        prompt = ""
        while len(prompt.split()) < PROMPT:
            prompt += rng.choice(["\n", "\n\n", " "]) + rng.choice(texts)
        yield prompt


def whole_sentences(passage: str) -> list[str]:
    """The last sentence was cut off. The first may only finish the prompt's, and then has no capital."""
    sentences = sentences_in(_MARKUP.sub("", line) for line in passage.splitlines())[:-1]
    return [text for text in sentences if len(text) in _LENGTHS and (text[0].isupper() or text[0] in '0123456789"“')]
