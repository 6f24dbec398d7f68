"""What the labelled sets do not show: whole pages, silence on unrelated text, calibration and invariance."""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import greenlens
from greenlens.infer.model import Model
from greenlens.records.report import Report
from training import names
from training.files import Record
from training.labels import TAGS
from training.measures import Score, calibration_error, score, share, weighted_f1
from training.scored_sets import claim_pair

Result = tuple[str, str, Score]
# None of these is in data/companies.txt, so training never swapped them in.
UNSEEN_NAMES = ["Woodside", "Lukoil", "Whitehaven Coal", "Nordex", "SunPower", "Ecotricity", "Kering", "Wizz Air"]
UNSEEN_NAMES += ["Hasbro", "Migros", "Commerzbank", "Fujitsu", "Marlowe & Finch", "Greenleaf", "Acme Corp", "Kestrel"]


def _letters(text: str) -> str:
    return re.sub(r"[\W\d_]", "", text.casefold())


def _marked(report: Report, text: str) -> bool:
    """Whether a reader sees a mark on the labelled text, which we may have cut into sentences in another way."""
    wanted = _letters(text)
    read = [(_letters(sentence.text), sentence.labels.claim) for sentence in report.sentences]
    same = [claim for letters, claim in read if letters == wanted]
    around = [claim for letters, claim in read if wanted in letters]
    within = [claim for letters, claim in read if letters in wanted and 3 * len(letters) > len(wanted)]
    return any(same or around or within)


def whole_pages(rows: Sequence[Record], pages: Path, model_dir: Path) -> Iterator[Result]:
    """A labelled claim that the pipeline never read counts as missed."""
    reports = {page: greenlens.analyse(pages / page, model_dir=model_dir) for page in {row["page"] for row in rows}}
    pairs = [(row["lang"], claim_pair(row["label"], _marked(reports[row["page"]], row["text"]))) for row in rows]
    for title, chosen in {
        "all": [pair for _, pair in pairs],
        "English": [pair for lang, pair in pairs if lang == "en"],
        "other languages": [pair for lang, pair in pairs if lang != "en"],
    }.items():
        if chosen:
            yield "web-claims", f"whole pipeline, F1 of claims, {title}", score(chosen, weighted_f1)


def silence(title: str, paths: Sequence[Path], model_dir: Path) -> Iterator[Result]:
    labels = [s.labels for path in paths for s in greenlens.analyse(path, model_dir=model_dir).sentences]
    if labels:
        marks = sum(each.claim for each in labels)
        yield title, f"not marked as a claim ({marks} marked)", share([not each.claim for each in labels])
        for head in TAGS:
            yield title, f"{head} is empty", share([not getattr(each, head) for each in labels])


def calibration(model: Model, title: str, rows: Sequence[Record]) -> Result:
    p = [reading.confidence["claim"] for reading in model.read([row["text"] for row in rows])]
    return title, "expected calibration error", calibration_error(p, [row["label"] for row in rows])


def invariance(model: Model, rows: Sequence[Record]) -> Iterator[Result]:
    texts = [row["text"] for row in rows]
    rng = random.Random(0)
    found = [names.without_name(row["text"], "", set()) or names.without_speaker(row["text"]) for row in rows]
    renamed = [[frame.replace(names.SLOT, name) for name in rng.sample(UNSEEN_NAMES, 2)] for frame in found if frame]
    changes = {
        "another company's name": renamed,
        "upper case": [[text, text.upper()] for text in texts],
        "no full stop": [[text, text[:-1]] for text in texts if text.endswith((".", "。"))],
    }
    for title, pairs in changes.items():
        if not pairs:
            continue
        before, after = ([reading.labels for reading in model.read(side)] for side in zip(*pairs, strict=True))
        same = [
            {head: getattr(a, head) == getattr(b, head) for head in model.heads.specs}
            for a, b in zip(before, after, strict=True)
        ]
        yield title, "decisions unchanged, all heads", share([sum(each.values()) / len(each) for each in same])
        yield title, "claim unchanged", share([each["claim"] for each in same])
        yield title, "sentences with no head changed", share([all(each.values()) for each in same])
