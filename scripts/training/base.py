"""The `base` step: a public BERT sentence encoder in the student's form, from which students are cut."""

from collections.abc import Sequence

import torch
from transformers import AutoModel

from training.heads import WINDOW
from training.student import Shape, Student
from training.vocabulary import base_tokenizer, student_vocabulary

_PARTS = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}


def from_public(name: str, texts: Sequence[str]) -> Student:
    """Keep every layer, and the pieces that `texts` use."""
    tokenizer, kept = student_vocabulary(base_tokenizer(name), texts)
    bert = AutoModel.from_pretrained(name, add_pooling_layer=False)
    config, old = bert.config, bert.state_dict()
    width, heads = config.hidden_size, config.num_attention_heads
    shape = Shape(len(kept), width, config.num_hidden_layers, config.intermediate_size, heads, width // heads)
    new = {
        "words.weight": old["embeddings.word_embeddings.weight"][kept],
        "positions": old["embeddings.position_embeddings.weight"][:WINDOW]
        + old["embeddings.token_type_embeddings.weight"][0],
    }
    for kind in ("weight", "bias"):
        new[f"norm.{kind}"] = old[f"embeddings.LayerNorm.{kind}"]
        for i in range(shape.layers):
            at = f"encoder.layer.{i}"
            new |= {f"layers.{i}.{ours}.{kind}": old[f"{at}.{theirs}.{kind}"] for ours, theirs in _PARTS.items()}
            qkv = [old[f"{at}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            new[f"layers.{i}.qkv.{kind}"] = torch.cat(qkv)
    student = Student(shape, tokenizer)
    student.load_state_dict(student.state_dict() | new)
    return student
