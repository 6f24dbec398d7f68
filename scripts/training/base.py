"""The `base` step: a public BERT sentence encoder in the student's form, from which students are cut."""

from collections.abc import Sequence
from dataclasses import replace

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
    shape = Shape(
        len(kept), config.hidden_size, config.num_hidden_layers, config.intermediate_size, config.num_attention_heads
    )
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


def shrunk(base: Student, *, layers: int, inner: int) -> Student:
    """Keep evenly spaced layers, and in each the feed-forward units with the largest weights."""
    student = Student(replace(base.shape, layers=layers, inner=min(inner, base.shape.inner)), base.tokenizer)
    new = {name: value for name, value in base.state_dict().items() if not name.startswith("layers.")}
    for i, source in enumerate(torch.linspace(0, base.shape.layers - 1, layers).round().int().tolist()):
        layer = base.layers[source].state_dict()
        units = (layer["up.weight"].norm(dim=1) * layer["down.weight"].norm(dim=0)).topk(student.shape.inner).indices
        layer |= {name: layer[name][units] for name in ("up.weight", "up.bias")}
        layer["down.weight"] = layer["down.weight"][:, units]
        new |= {f"layers.{i}.{name}": value for name, value in layer.items()}
    student.load_state_dict(new)
    return student
