"""The int8 encoder: one pass gives every head and an embedding."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from greenlens.errors import GreenlensError
from greenlens.infer.heads import Floats, Heads, HeadSpec
from greenlens.paths import MODEL_DIR
from greenlens.records.labels import Labels
from greenlens.segment.boundaries import cut

Outputs = NDArray[np.float16]
"""A row a text: its probabilities, then its unit embedding. The cache keeps these very rows."""

_START, _END = 0, 2  # the ids of <s> and </s>
_OVERLAP = 24  # tokens that neighbouring windows share, so that a short claim is whole in one of them
_MOST_THREADS = 8  # beyond this, threads mostly wait for the interpreter lock


class Reading(msgspec.Struct, frozen=True):
    labels: Labels
    confidence: dict[str, float]
    p: Floats
    embedding: NDArray[np.float16]


class Manifest(msgspec.Struct, frozen=True):
    version: str
    window: int
    languages: tuple[str, ...]
    heads: dict[str, HeadSpec]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _open_session(path: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a core for each sentence beats all cores on one
    options.enable_mem_pattern = False  # it would keep a plan for every sentence length
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


class Model:
    """A model folder, loaded. Safe to share between threads."""

    def __init__(self, folder: Path | str = MODEL_DIR) -> None:
        folder = Path(folder)
        try:
            manifest = msgspec.json.decode((folder / "heads.json").read_bytes(), type=Manifest)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._session = _open_session(folder / "model.onnx")
        except Exception as error:  # tokenizers and ONNX Runtime raise plain Exception
            raise GreenlensError("bad-model", f"{folder} does not hold a usable model: {error}") from error
        self._tokenizer.encode_special_tokens = True  # "</s>" in a user's text is text
        self._room = manifest.window - 2
        self._threads = min(_cores(), _MOST_THREADS)
        self._pool = ThreadPoolExecutor(self._threads, thread_name_prefix="infer")
        self.version = manifest.version
        self.languages = manifest.languages
        self.heads = Heads(manifest.heads)
        self.columns = self.heads.columns
        self.width: int = self._session.get_outputs()[1].shape[-1]

    def read(self, texts: Sequence[str]) -> list[Reading]:
        return self.decode(self.run(texts))

    def embed(self, texts: Sequence[str]) -> Floats:
        return self.embeddings(self.run(texts))

    def embeddings(self, outputs: Outputs) -> Floats:
        return outputs[:, len(self.columns) :].astype(np.float32)

    def decode(self, outputs: Outputs) -> list[Reading]:
        n = len(self.columns)
        p = outputs[:, :n].astype(np.float32)
        return [Reading(*decision, p[i], outputs[i, n:]) for i, decision in enumerate(self.heads.decide(p))]

    def run(self, texts: Sequence[str]) -> Outputs:
        groups = [self._stretches(text, ids) for text, ids in zip(texts, self._ids(texts), strict=True)]
        logits, vectors = self._run_windows([window for group in groups for window in group])
        p = self.heads.probabilities(logits)
        if len(p) > len(groups):
            cuts = np.cumsum([len(group) for group in groups])[:-1]
            p = np.stack([part[0] if len(part) == 1 else self.heads.merge(part) for part in np.split(p, cuts)])
            vectors = np.add.reduceat(vectors, np.concatenate([[0], cuts]))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return np.hstack([p, vectors]).astype(np.float16)

    def first_window(self, texts: Sequence[str]) -> tuple[Floats, Floats]:
        """The raw logits and embedding of as much of each text as training reads."""
        return self._run_windows([[_START, *ids[: self._room], _END] for ids in self._ids(texts)])

    def _ids(self, texts: Sequence[str]) -> list[list[int]]:
        return [encoding.ids for encoding in self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)]

    def _stretches(self, text: str, ids: list[int]) -> list[list[int]]:
        """A text too long for one window is read by the sentence, since a claim drowns in a window of other matter."""
        if len(ids) <= self._room:
            return self._windows(ids)
        sentences = self._ids([text[start:end] for start, end in cut(text)]) or [ids]
        return [window for sentence in sentences for window in self._windows(sentence)]

    def _windows(self, ids: list[int]) -> list[list[int]]:
        """Overlapping stretches of equal length that cover all of `ids`."""
        if len(ids) <= self._room:
            return [[_START, *ids, _END]]
        count = -(-(len(ids) - _OVERLAP) // (self._room - _OVERLAP))
        step = -(-(len(ids) - _OVERLAP) // count)
        return [[_START, *ids[i * step : (i + 1) * step + _OVERLAP], _END] for i in range(count)]

    def _run_windows(self, windows: list[list[int]]) -> tuple[Floats, Floats]:
        """One unpadded window a call: dynamic int8 picks its scales per call, so batch-mates change a result."""
        logits = np.empty((len(windows), len(self.columns)), np.float32)
        vectors = np.empty((len(windows), self.width), np.float32)
        waiting = iter(sorted(range(len(windows)), key=lambda i: -len(windows[i])))  # short ones last even out the end

        def work() -> None:
            for i in waiting:
                logits[i], vectors[i] = self._session.run(None, {"ids": np.array([windows[i]], np.int64)})

        others = [self._pool.submit(work) for _ in range(min(self._threads, len(windows)) - 1)]
        work()
        for other in others:
            if not other.cancel():
                other.result()
        return logits, vectors
