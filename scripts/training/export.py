"""The `export` step, which writes a model folder, and its reverse, which lets training go on from one."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from onnxruntime.quantization import quantize_dynamic
from tokenizers import Tokenizer

from training.files import TrainingError, whole
from training.graph import is_matrix, to_onnx
from training.heads import SPEC
from training.student import Shape, Student

LEVELS = 64  # on each side of zero, in ONNX Runtime's reduced int8 range


def round_fairly(student: Student) -> None:
    """Put the weights on the int8 grid, rounding up or down at random in proportion to nearness.

    A network from `from_folder` starts on that grid, so rounding to the nearest level would undo a light fine-tuning.
    """
    for name, weights in student.state_dict().items():
        if is_matrix(name, weights.ndim):
            step = weights.abs().amax(1, keepdim=True) / LEVELS
            weights.copy_((weights / step + torch.rand_like(weights)).floor().clamp(-LEVELS, LEVELS) * step)


def export(student: Student, folder: Path) -> None:
    model = to_onnx(student)
    onnx.helper.set_model_props(model, {"shape": json.dumps(asdict(student.shape))})
    with whole(folder / "model.onnx") as draft:
        quantize_dynamic(
            model,
            draft,
            per_channel=True,
            reduce_range=True,  # full-range int8 saturates on CPUs without VNNI
            nodes_to_exclude=[node.name for node in model.graph.node if "pools" in node.input],
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
        version = hashlib.sha256(draft.read_bytes()).hexdigest()[:12]
    with whole(folder / "tokenizer.json") as draft:
        student.tokenizer.save(str(draft), pretty=False)
    heads = {head: spec | {"threshold": student.thresholds[head]} for head, spec in SPEC["heads"].items()}
    with whole(folder / "heads.json") as draft:
        draft.write_text(json.dumps(SPEC | {"version": version, "heads": heads}, indent=2) + "\n", encoding="utf-8")


def from_folder(folder: Path) -> Student:
    """Rebuild the torch network from an exported one. Its weights stay rounded as int8 left them."""
    if not (folder / "model.onnx").exists():
        raise TrainingError(f"{folder} is no model folder: it has no model.onnx")
    model = onnx.load(folder / "model.onnx")
    shape = next(json.loads(entry.value) for entry in model.metadata_props if entry.key == "shape")
    stored = {tensor.name: numpy_helper.to_array(tensor).astype(np.float32) for tensor in model.graph.initializer}
    shape["head_width"] = stored["layers.0.qkv.bias"].size // (3 * shape["attention_heads"])
    student = Student(Shape(**shape), Tokenizer.from_file(str(folder / "tokenizer.json")))
    weights = {}
    for name in student.state_dict():
        array = stored.get(name)
        if array is None:
            array = (stored[f"{name}_quantized"] - stored[f"{name}_zero_point"]) * stored[f"{name}_scale"]
        weights[name] = torch.from_numpy(array.T if is_matrix(name, array.ndim) else array)
    student.load_state_dict(weights)
    heads = json.loads((folder / "heads.json").read_text(encoding="utf-8"))["heads"]
    student.thresholds = {head: spec["threshold"] for head, spec in heads.items()}
    return student
