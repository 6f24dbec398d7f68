"""The two stacks that greenlens is compared with. It runs beside torch, in a process of its own.

Each line on standard input is a task in JSON, and its answer is a line on standard output. Heads are untrained: a
classifier takes the same time whatever its weights.
"""

import json
import logging
import os
import sys
import tempfile
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import lxml.html
import numpy as np
import onnxruntime
import pypdf
import spacy
import torch
from onnx import helper
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from readability import Document
from transformers import AutoModelForSequenceClassification, AutoTokenizer

BASE = "distilbert/distilroberta-base"
TASKS = 5
CORES = os.cpu_count() or 1
Setting = tuple[int, int, int, bool]
"""Calls side by side, threads in each, sentences a call, and whether layer norms are fused."""
_SHARES = [(CORES, 1, 1), (CORES, 1, 4), (CORES, 1, 16), (1, CORES, 1), (1, CORES, 16)]
SETTINGS = [(*share, fuse_norms) for share in _SHARES for fuse_norms in (True, False)]
TOKENIZER = AutoTokenizer.from_pretrained(BASE)


def _batches(sentences: list[str], size: int) -> list[Any]:
    """Sorted by length, so that little of a batch is padding."""
    rows = sorted(TOKENIZER(sentences, truncation=True)["input_ids"], key=len)
    batches = []
    for start in range(0, len(rows), size):
        group = rows[start : start + size]
        ids = np.array([row + [TOKENIZER.pad_token_id] * (len(group[-1]) - len(row)) for row in group], np.int64)
        batches.append({"input_ids": ids, "attention_mask": (ids != TOKENIZER.pad_token_id).astype(np.int64)})
    return batches


def stock(files: list[str]) -> dict[str, float]:
    """pypdf or readability, then spaCy, then an fp32 classifier for each task."""
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    models = [AutoModelForSequenceClassification.from_pretrained(BASE).eval() for _ in range(TASKS)]
    start, count = time.perf_counter(), 0
    for path in map(Path, files):
        if path.suffix == ".pdf":
            texts = [page.extract_text() for page in pypdf.PdfReader(path).pages]
        else:
            texts = [lxml.html.fromstring(Document(path.read_text("utf-8", "replace")).summary()).text_content()]
        sentences = [text for doc in nlp.pipe(texts) for span in doc.sents if (text := " ".join(span.text.split()))]
        count += len(sentences)
        with torch.inference_mode():
            for batch in _batches(sentences, 16) if sentences else ():
                for model in models:
                    model(**{name: torch.from_numpy(array) for name, array in batch.items()})
    return {"seconds": time.perf_counter() - start, "sentences": count}


def _part_norms(graph: Any) -> None:
    """ONNX Runtime's fused SkipLayerNormalization can be slower than its parts. Ours avoids it, so the peer may too."""
    nodes = []
    for node in graph.node:
        if node.op_type == "SkipLayerNormalization":
            (left, right, scale, shift, *bias), total = node.input, f"{node.name}_sum"
            nodes.append(helper.make_node("Sum", [left, right, *bias], [total]))
            nodes.append(helper.make_node("LayerNormalization", [total, scale, shift], node.output[:1]))
        else:
            nodes.append(node)
    graph.ClearField("node")
    graph.node.extend(nodes)


@cache
def _int8(fuse_norms: bool) -> bytes:
    model = AutoModelForSequenceClassification.from_pretrained(BASE, attn_implementation="eager").eval()
    batch = _batches(["A short one.", "And one that is a little longer."], 2)[0]
    with tempfile.TemporaryDirectory() as folder:
        plain, small = f"{folder}/plain.onnx", Path(folder, "int8.onnx")
        inputs = tuple(torch.from_numpy(array) for array in batch.values())
        axes = {name: {0: "batch", 1: "tokens"} for name in batch}
        torch.onnx.export(model, inputs, plain, input_names=list(batch), dynamic_axes=axes, dynamo=False)
        fused = optimize_model(plain, "bert", num_heads=12, hidden_size=768)
        if not fuse_norms:
            _part_norms(fused.model.graph)
        quantize_dynamic(
            fused.model, small, per_channel=True, reduce_range=True, extra_options={"DefaultTensorType": 1}
        )
        return small.read_bytes()


def tuned(sentences: list[str], setting: Setting) -> dict[str, float]:
    """One int8 classifier on sentences that are already cut."""
    side_by_side, threads, size, fuse_norms = setting
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(_int8(fuse_norms), options, providers=["CPUExecutionProvider"])
    session.run(None, _batches(sentences[:size], size)[0])
    start = time.perf_counter()
    with ThreadPoolExecutor(side_by_side) as pool:
        list(pool.map(lambda batch: session.run(None, batch), _batches(sentences, size)))
    return {"seconds": time.perf_counter() - start, "sentences": len(sentences)}


def best_setting(sentences: list[str]) -> Setting:
    return min(SETTINGS, key=lambda setting: tuned(sentences, setting)["seconds"])


def main() -> None:
    logging.getLogger("transformers").setLevel(logging.ERROR)  # it would warn of the untrained heads
    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it would print the tables of hundreds of fonts
    warnings.simplefilter("ignore")
    answers, sys.stdout = sys.stdout, sys.stderr  # the libraries print
    tasks: dict[str, Any] = {"stock": stock, "tuned": tuned, "best_setting": best_setting}
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(json.dumps(tasks[name](*arguments)), file=answers, flush=True)


if __name__ == "__main__":
    main()
