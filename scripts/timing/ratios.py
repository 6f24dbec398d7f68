"""greenlens beside its peers, from bytes to finished scores, with models loaded and no cache."""

import json
import random
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any, cast

import greenlens
from environment import python_with
from greenlens.infer.model import Model
from greenlens.judge import wording
from timing.clock import Figures, seconds

_TRIAL = 400  # sentences on which the tuned peer's best setting is found


def measure(inputs: dict[str, list[Path]], *, with_stock: bool) -> Figures:
    command = [str(python_with("benchmark")), str(Path(__file__).with_name("peers.py"))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as peers:
        figures = {name: _compare(files, peers, with_stock=with_stock) for name, files in inputs.items()}
    return {f"{name}: {what}": value for name, found in figures.items() for what, value in found.items()}


def _ask(peers: subprocess.Popen[str], *task: object) -> Any:
    print(json.dumps(task), file=peers.stdin, flush=True)
    return json.loads(cast(IO[str], peers.stdout).readline())


def _analyse_afresh(contents: Sequence[bytes]) -> None:
    wording._known_matches.cache_clear()  # or later runs would not pay for the rules
    for data in contents:
        greenlens.analyse(data)


def _compare(files: Sequence[Path], peers: subprocess.Popen[str], *, with_stock: bool) -> Figures:
    contents = [path.read_bytes() for path in files]
    documents = [[sentence.text for sentence in greenlens.analyse(data).sentences] for data in contents]
    sentences = [text for texts in documents for text in texts]
    setting = _ask(peers, "best_setting", random.Random(0).sample(sentences, min(_TRIAL, len(sentences))))
    ours = seconds(lambda: _analyse_afresh(contents), times=3)
    model = Model()
    bare = seconds(lambda: [model.run(list(dict.fromkeys(texts))) for texts in documents], times=3)
    tuned = _ask(peers, "tuned", sentences, setting)["seconds"]
    usual = _ask(peers, "tuned", sentences, [*setting[:3], True])["seconds"]
    figures: Figures = {
        "sentences": len(sentences),
        "greenlens, s": ours,
        "share outside the model, %": 100 * (1 - bare / ours),
        "tuned (calls, threads, batch, fused norms)": str(setting),
        "tuned, s": tuned,
        "times tuned": tuned / ours,
        "times tuned with ONNX Runtime's usual fusions": usual / ours,
    }
    if with_stock:
        stock = _ask(peers, "stock", [str(path) for path in files])
        figures |= {"stock's sentences": stock["sentences"], "stock, s": stock["seconds"]}
        figures["times stock"] = stock["seconds"] / ours
    return figures
