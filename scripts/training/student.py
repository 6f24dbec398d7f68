"""The network that ships: a few BERT layers, pooled once for every head and for the embedding."""

# Types are checked without torch installed.
# mypy: allow-subclassing-any

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from training.files import TrainingError, whole
from training.heads import COLUMNS, LABELS, WINDOW

EPSILON = 1e-12
# The heads read the mean, the first token and this many learned weightings, which can pick out a word or two.
POOLS = 2


@dataclass(frozen=True, slots=True)
class Shape:
    pieces: int
    width: int
    layers: int
    inner: int
    attention_heads: int
    head_width: int


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.attention_heads = shape.attention_heads
        self.qkv = nn.Linear(shape.width, 3 * shape.attention_heads * shape.head_width)
        self.mix = nn.Linear(shape.attention_heads * shape.head_width, shape.width)
        self.mix_norm = nn.LayerNorm(shape.width, EPSILON)
        self.up = nn.Linear(shape.width, shape.inner)
        self.down = nn.Linear(shape.inner, shape.width)
        self.down_norm = nn.LayerNorm(shape.width, EPSILON)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        query, key, value = self.qkv(states).unflatten(-1, (3, self.attention_heads, -1)).permute(2, 0, 3, 1, 4)
        seen = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None])
        states = self.mix_norm(states + self.mix(seen.transpose(1, 2).flatten(2)))
        out: Tensor = self.down_norm(states + self.down(functional.gelu(self.up(states))))
        return out


class Student(nn.Module):
    """Token ids and their mask in; one logit per column and a sentence embedding out. graph.py mirrors it."""

    def __init__(self, shape: Shape, tokenizer: Tokenizer) -> None:
        super().__init__()
        self.shape, self.tokenizer = shape, tokenizer
        self.thresholds = dict.fromkeys(LABELS, 0.5)
        self.dropout = nn.Dropout(0.0)  # at both ends only, since drawing it is slow on a CPU
        self.words = nn.Embedding(shape.pieces, shape.width, sparse=True)
        self.positions = nn.Parameter(torch.zeros(WINDOW, shape.width))
        self.norm = nn.LayerNorm(shape.width, EPSILON)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))
        self.pools = nn.Parameter(0.02 * torch.randn(shape.width, POOLS))
        self.hidden = nn.Linear((2 + POOLS) * shape.width, 2 * shape.width)
        self.logits = nn.Linear(2 * shape.width, len(COLUMNS))
        self.embedding = nn.Linear(shape.width, shape.width)
        nn.init.constant_(self.logits.bias, -3.0)  # most labels are rare
        nn.init.eye_(self.embedding.weight)
        nn.init.zeros_(self.embedding.bias)

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        states = self.dropout(self.norm(self.words(ids) + self.positions[: ids.shape[1]]))
        for layer in self.layers:
            states = layer(states, mask)
        mean = masked_mean(states, mask)
        weights = (states @ self.pools).masked_fill(~mask[..., None], -torch.inf).softmax(1)
        pooled = torch.cat([mean, states[:, 0], (weights.transpose(1, 2) @ states).flatten(1)], -1)
        hidden = functional.gelu(self.hidden(self.dropout(pooled)))
        return self.logits(hidden).float(), self.embedding(mean).float()


def masked_mean(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def averaged(students: Sequence[Student]) -> Student:
    """The mean of the weights, which works for students that went on from one another."""
    first, states = students[0], [student.state_dict() for student in students]
    if any(student.shape != first.shape for student in students):
        raise TrainingError("students of different shapes cannot be averaged")
    mean = Student(first.shape, first.tokenizer)
    mean.load_state_dict({name: torch.stack([state[name] for state in states]).mean(0) for name in states[0]})
    return mean


def save_student(student: Student, path: Path) -> None:
    parts = {"shape": asdict(student.shape), "tokenizer": student.tokenizer.to_str(), "thresholds": student.thresholds}
    with whole(path) as draft:
        torch.save({**parts, "weights": student.state_dict()}, draft)


def load_student(path: Path) -> Student:
    if not path.exists():
        raise TrainingError(f"{path} is missing: run the step that makes it first")
    saved = torch.load(path, map_location="cpu")
    student = Student(Shape(**saved["shape"]), Tokenizer.from_str(saved["tokenizer"]))
    student.load_state_dict(saved["weights"])
    student.thresholds = saved["thresholds"]
    return student
