"""The Python API. It stores nothing: no history and no cache."""

import os
from functools import cache
from pathlib import Path
from typing import get_args

from greenlens import pipeline
from greenlens.errors import GreenlensError
from greenlens.files import Upload, analyse_file, analyse_source
from greenlens.infer.encoder import Encoder
from greenlens.infer.model import Model
from greenlens.paths import MODEL_DIR
from greenlens.read import load, whole
from greenlens.read.text import text_blocks
from greenlens.records.claims import Region
from greenlens.records.report import Report

StrPath = str | os.PathLike[str]


def analyse(
    source: StrPath | bytes, *, region: Region = "EU", password: str | None = None, model_dir: StrPath = MODEL_DIR
) -> Report:
    """Analyse a PDF, HTML or text file, given its path or its bytes.

    Raises:
        GreenlensError: The file cannot be read. The message names the cause.
    """
    _check(region)
    if isinstance(source, bytes):
        data, name, url = source, "", None
    else:
        path = Path(source)
        data, name, url = load(path), path.name, path.resolve().as_uri()
    return analyse_file(Upload(data, name, url, region, password), _encoder(Path(model_dir))).report


def analyse_text(
    text: str, *, region: Region = "EU", language: str | None = None, model_dir: StrPath = MODEL_DIR
) -> Report:
    """Analyse plain text. `language` is a hint such as "de", for text too short to tell."""
    _check(region)
    origin = pipeline.Origin(kind="text", title="Text", region=region, language=language)
    analysis = pipeline.Analysis(origin, _encoder(Path(model_dir)))
    return analyse_source(whole("text", text_blocks(text)), analysis).report


def _check(region: str) -> None:
    if region not in get_args(Region):
        raise GreenlensError("bad-request", f"The region must be one of {', '.join(get_args(Region))}.")


@cache
def _encoder(folder: Path) -> Encoder:
    return Encoder(Model(folder))
