"""The student as an ONNX graph, written with ONNX Runtime's fused operators.

Tracing the torch module leaves fusion to a pattern matcher, which misses attention without saying so. Written out,
the graph also keeps the module's names for its weights, so that export.py can read a shipped file back.
"""

from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from training.heads import COLUMNS
from training.student import EPSILON, Student

_FUSED = {"Attention", "BiasGelu"}


def is_matrix(name: str, dimensions: int) -> bool:
    """torch stores a linear layer's weights transposed."""
    return dimensions == 2 and name.endswith(".weight") and name != "words.weight"


class _Builder:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []

    def add(self, op: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"{op}_{len(self.nodes)}"
        domain = "com.microsoft" if op in _FUSED else ""
        self.nodes.append(helper.make_node(op, inputs, [output], f"node_{output}", domain=domain, **attributes))
        return output

    def times(self, x: str, linear: str) -> str:
        return self.add("MatMul", x, f"{linear}.weight")

    def linear(self, x: str, linear: str, output: str = "") -> str:
        return self.add("Add", self.times(x, linear), f"{linear}.bias", output=output)

    def norm(self, x: str, skip: str, norm: str) -> str:
        # Sum, not Add, which ONNX Runtime would fuse into SkipLayerNormalization. In 1.32 that kernel is five times
        # slower than these two, and took a third of the model's time.
        summed = self.add("Sum", x, skip)
        return self.add("LayerNormalization", summed, f"{norm}.weight", f"{norm}.bias", epsilon=EPSILON)

    def layer(self, x: str, at: str, attention_heads: int) -> str:
        seen = self.add("Attention", x, f"{at}.qkv.weight", f"{at}.qkv.bias", num_heads=attention_heads)
        x = self.norm(self.linear(seen, f"{at}.mix"), x, f"{at}.mix_norm")
        inner = self.add("BiasGelu", self.times(x, f"{at}.up"), f"{at}.up.bias")
        return self.norm(self.linear(inner, f"{at}.down"), x, f"{at}.down_norm")


def to_onnx(student: Student) -> ModelProto:
    """One unpadded sentence a call, so there is no mask and no result can depend on a batch."""
    g = _Builder()
    positions = g.add("Slice", "positions", "zero", g.add("Shape", "ids", start=1))
    x = g.norm(g.add("Gather", "words.weight", "ids"), positions, "norm")
    for i in range(student.shape.layers):
        x = g.layer(x, f"layers.{i}", student.shape.attention_heads)
    mean = g.add("ReduceMean", x, axes=[1], keepdims=0)
    weights = g.add("Softmax", g.add("Transpose", g.add("MatMul", x, "pools"), perm=[0, 2, 1]))
    first = g.add("Flatten", g.add("Gather", x, "zero", axis=1))
    pooled = g.add("Concat", mean, first, g.add("Flatten", g.add("MatMul", weights, x)), axis=1)
    hidden = g.add("BiasGelu", g.times(pooled, "hidden"), "hidden.bias")
    g.linear(hidden, "logits", output="logits")
    g.linear(mean, "embedding", output="embedding")

    arrays = {name: value.cpu().numpy() for name, value in student.state_dict().items()}
    arrays = {name: array.T if is_matrix(name, array.ndim) else array for name, array in arrays.items()}
    arrays["zero"] = np.zeros(1, np.int64)
    graph = helper.make_graph(
        g.nodes,
        "greenlens",
        [helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "tokens"])],
        [
            helper.make_tensor_value_info("logits", TensorProto.FLOAT, [1, len(COLUMNS)]),
            helper.make_tensor_value_info("embedding", TensorProto.FLOAT, [1, student.shape.width]),
        ],
        [numpy_helper.from_array(array, name) for name, array in arrays.items()],
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=8)
