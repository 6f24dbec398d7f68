"""The `mine` step: find the lines of everyday text that a model comes close to marking.

A model that has mostly seen green text is erratic on recipes, manuals and chat. Such lines are rare, and reading
is far faster than learning, so a great deal of text is read and little is kept.
"""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from greenlens.errors import GreenlensError
from greenlens.infer.model import Model
from greenlens.language import own_language
from greenlens.read import load, read
from greenlens.segment import segment
from training.ask import add_answers, answers
from training.files import TrainingError, key_of, read_records
from training.heads import LANGUAGES, SPANS
from training.labels import TAGS, claim, none_of
from training.rows import TOPICAL, Row
from training.sources import EVERYDAY

SOURCE = "everyday"
TEMPTED = 0.02  # a line is kept if the probability of a claim is at least this
MARKED = 0.2  # from here on, it is seen `REPEAT` times in an epoch
REPEAT = 3
CALM_SHARE = 0.03  # of the other lines


def lines_of(folder: Path) -> list[str]:
    """The sentences of every page, PDF and text file in the folder, as the product reads them."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
    lines = dict.fromkeys(line for path in paths for line in _sentences(path))
    if not lines:
        raise TrainingError(f"{folder} holds no text: put saved pages or text files there")
    return [line for line in lines if own_language(line, LANGUAGES) in (None, *LANGUAGES)]


def _sentences(path: Path) -> Iterator[str]:
    try:
        blocks = [block for part in read(load(path), name=path.name).parts for block in part.blocks]
    except GreenlensError as error:
        raise TrainingError(f"{path}: {error}") from error
    return (sentence.text for block in blocks for sentence in segment(block))


def claim_probabilities(model: Model, lines: Sequence[str], path: Path) -> list[float]:
    """`path` keeps the answers, so a second run reads only new lines."""
    add_answers(path, lines, lambda some: {"logits": model.first_window(some)[0][:, SPANS["claim"]]})
    probabilities: list[float] = answers([path], lines).values[:, 0].sigmoid().tolist()
    return probabilities


def mined(
    lines: Sequence[str], probabilities: Sequence[float], own: Path, *, seed: int, rest: float = 0.0
) -> Iterator[Row]:
    """A line with no label is taken to claim nothing, unless it has a topical word or a label of null.

    With `rest`, the other lines that tempt, and that share of those that do not, are kept for teachers to answer.
    """
    records = read_records(own / EVERYDAY) if (own / EVERYDAY).exists() else []
    labelled = {record["key"]: record["claim"] for record in records}
    rng = random.Random(seed)
    for line, p in zip(lines, probabilities, strict=True):
        is_claim = labelled.get(key_of(line), None if TOPICAL.search(line) else False)
        if is_claim is not None and (p >= TEMPTED or is_claim or rng.random() < CALM_SHARE):
            labels = claim(is_claim) | ({} if is_claim else none_of(*TAGS))
            lang = own_language(line, LANGUAGES) or "und"
            yield Row(line, lang, SOURCE, "train", labels, REPEAT if p >= MARKED else 1, overrules=True)
        elif rest and (p >= TEMPTED or rng.random() < rest):
            yield Row(line, own_language(line, LANGUAGES) or "und", SOURCE)
