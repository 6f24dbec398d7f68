"""Make a network cheaper before it is trained: fewer layers, units and attention heads."""

# Types are checked without torch installed.
# mypy: allow-untyped-decorators

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor, nn

from training.fitting import Corpus, predict
from training.student import Layer, Student

SAMPLE = 2_000  # texts on which the units' activity is measured
DAMPING = 1e-3


def _layers(student: Student) -> list[Layer]:
    return [layer for layer in student.layers if isinstance(layer, Layer)]


def _rebuilt(student: Student, changed: dict[str, Tensor], **shape: int) -> Student:
    new = Student(replace(student.shape, **shape), student.tokenizer)
    weights = student.state_dict() | changed
    new.load_state_dict({name: weights[name] for name in new.state_dict()})
    return new


def with_layers(student: Student, layers: int) -> Student:
    """Keep evenly spaced layers."""
    kept = torch.linspace(0, student.shape.layers - 1, layers).round().int().tolist()
    return _rebuilt(student, nn.ModuleList(student.layers[i] for i in kept).state_dict(prefix="layers."), layers=layers)


@torch.no_grad()
def narrowed(student: Student, texts: Sequence[str], *, inner: int, attention_heads: int) -> Student:
    """Drop the feed-forward units and attention heads that the others can best stand in for on `texts`."""
    shape = student.shape
    changed: dict[str, Tensor] = {}
    if (inner, attention_heads) == (shape.inner, shape.attention_heads):
        return student
    moments = _input_moments(student, texts[:: max(len(texts) // SAMPLE, 1)])
    for i, layer in enumerate(_layers(student)):
        units, down = _fewer_inputs(layer.down, moments[layer.down], keep=inner, group=1)
        seen, mix = _fewer_inputs(layer.mix, moments[layer.mix], keep=attention_heads, group=shape.head_width)
        qkv = torch.cat([seen + part * layer.mix.in_features for part in range(3)])
        for name, weight, bias in [
            ("qkv", layer.qkv.weight[qkv], layer.qkv.bias[qkv]),
            ("mix", mix[:, :-1], mix[:, -1]),
            ("up", layer.up.weight[units], layer.up.bias[units]),
            ("down", down[:, :-1], down[:, -1]),
        ]:
            changed |= {f"layers.{i}.{name}.weight": weight, f"layers.{i}.{name}.bias": bias}
    return _rebuilt(student, changed, inner=inner, attention_heads=attention_heads)


def _input_moments(student: Student, texts: Sequence[str]) -> dict[nn.Module, Tensor]:
    """The sum of x xᵀ over the inputs of each layer's two output matrices, with a last input of 1 for the bias."""
    moments: dict[nn.Module, Tensor] = {}

    def note(linear: nn.Module, inputs: tuple[Tensor]) -> None:
        x = nn.functional.pad(inputs[0].flatten(0, 1).float(), (0, 1), value=1.0)
        with torch.autocast(x.device.type, enabled=False):
            moments[linear] = moments.get(linear, 0) + (x.T @ x).double()

    linears = [linear for layer in _layers(student) for linear in (layer.mix, layer.down)]
    hooks = [linear.register_forward_pre_hook(note) for linear in linears]
    predict(student, Corpus(student.tokenizer, texts))
    for hook in hooks:
        hook.remove()
    return moments


def _fewer_inputs(linear: nn.Linear, moments: Tensor, *, keep: int, group: int) -> tuple[Tensor, Tensor]:
    """Optimal Brain Surgeon on groups of inputs. Returns those kept, and their refitted weights with the bias last."""
    weights = torch.cat([linear.weight, linear.bias[:, None]], 1).double()
    damped = moments + DAMPING * moments.diagonal().mean() * torch.eye(len(moments), device=moments.device)
    inverse = torch.linalg.inv(damped)
    left = torch.arange(linear.in_features, device=moments.device).view(-1, group)
    while len(left) > keep:
        blocks = torch.linalg.inv(inverse[left[:, :, None], left[:, None]])
        columns = weights.T[left]
        cheapest = int((columns * (blocks @ columns)).sum((1, 2)).argmin())
        gone = left[cheapest]
        stand_ins = blocks[cheapest] @ inverse[gone]
        weights.addmm_(weights[:, gone], stand_ins, alpha=-1)
        inverse.addmm_(inverse[:, gone], stand_ins, alpha=-1)
        left = torch.cat([left[:cheapest], left[cheapest + 1 :]])
    kept = left.flatten()
    return kept, torch.cat([weights[:, kept], weights[:, -1:]], 1).float()
